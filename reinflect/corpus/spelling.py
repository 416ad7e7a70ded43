"""Bring text to one form for the systems, and write their answers as the training data is spelt."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

lazy import regex

TYPED_APOSTROPHES = "'’‘"
"""What keyboards and autocorrect make of one key."""
APOSTROPHES = TYPED_APOSTROPHES + "ʼʻꞌ´`"

_INVISIBLE = re.compile("[\u200b\u2060\ufeff\u00ad]")
WORD_BREAK, NARROW_SPACE = "\u200b", "\u202f"
_KEEPABLE = WORD_BREAK + NARROW_SPACE + "\u2060\u00ad"
"""A script may really use these: Khmer has the first between words, Mongolian the second before a suffix."""
_OTHER_SPACES = NARROW_SPACE + "\u3000"
_ONE_APOSTROPHE = str.maketrans(dict.fromkeys(APOSTROPHES, "'"))


def normalize(text: str) -> str:
    """Remove the differences that nobody can see."""
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).split()))


def as_typed(text: str, typed: str) -> str:
    """`typed`, if that is what `text` was made from."""
    return typed if typed != text and normalize(typed) == normalize(text) else text


def comparison_form(text: str) -> str:
    """The form that `normalized_accuracy` compares."""
    return unicodedata.normalize("NFC", text.strip()).translate(_ONE_APOSTROPHE)


@dataclass(frozen=True)
class Spelling:
    """The conventions of one training set."""

    characters: frozenset[str]
    apostrophes: dict[int, str]
    invisible: str
    """The invisible characters that it uses throughout. They are kept between letters."""
    space: str
    all_capitals: bool
    letters: Mapping[str, str]
    """How each letter with its marks is usually encoded. It is empty if all is composed."""
    decomposes: bool
    """Whether a letter that the data lacks is written with its accents apart."""

    @classmethod
    def of(cls, sentences: Iterable[str]) -> Spelling:
        """Give the sentences as they were typed."""
        sentences = list(sentences)
        counts = Counter("".join(map(normalize, sentences)))
        usual = max(APOSTROPHES, key=counts.__getitem__)
        # A rarer letter that the data really uses, such as ʻ beside ʼ, may be a different sound.
        others = [mark for mark in APOSTROPHES if mark in TYPED_APOSTROPHES or not counts[mark]]
        distinct = list(dict.fromkeys(text.strip() for text in sentences))
        whole = "".join(distinct)
        space = max(_OTHER_SPACES, key=whole.count)
        space = space if space in whole and " " not in whole and "\xa0" not in whole else " "
        loose, composed = (
            sum(not unicodedata.is_normalized(form, text) for text in distinct) for form in ("NFC", "NFD")
        )
        return cls(
            frozenset(counts),
            dict.fromkeys(map(ord, others), usual) if counts[usual] else {},
            "".join(
                mark for mark in _KEEPABLE if mark != space and mark in whole and _is_usual(mark, distinct)
            ),
            space,
            "".join(counts).isupper(),
            _usual_encodings(distinct) if loose else {},
            loose > composed,
        )

    def apply(self, text: str) -> str:
        """The form that systems see: composed accents, plain spaces, and the data's apostrophe."""
        pieces = _between_letters(self.invisible).split(text) if self.invisible else [text]
        pieces[::2] = map(normalize, pieces[::2])
        return "".join(pieces).translate(self.apostrophes)

    def in_case(self, text: str) -> str:
        return unicodedata.normalize("NFC", text.upper()) if self.all_capitals else text

    def write(self, text: str) -> str:
        """A system's answer, as the training data would have it."""
        text = self.in_case(text).replace(" ", self.space)
        return "".join(map(self._encoded, _letters(text))) if self.letters else text

    def _encoded(self, letter: str) -> str:
        usual = self.letters.get(unicodedata.normalize("NFC", letter))
        return usual or unicodedata.normalize("NFD" if self.decomposes else "NFC", letter)


def _between_letters(marks: str) -> re.Pattern[str]:
    letter = f"[^\\s\ufeff{_KEEPABLE}]"
    return re.compile(f"(?<={letter})([{marks}])[{marks}]*(?={letter})")


def _is_usual(mark: str, sentences: Sequence[str]) -> bool:
    return 2 * sum(map(bool, map(_between_letters(mark).search, sentences))) >= max(len(sentences), 3)


def _letters(text: str) -> list[str]:
    return regex.findall(r"(?s).\p{M}*", text)


def _usual_encodings(sentences: Sequence[str]) -> dict[str, str]:
    found: dict[str, list[str]] = defaultdict(list)
    for letter, _ in Counter(_letters(" ".join(sentences))).most_common():
        found[unicodedata.normalize("NFC", letter)].append(letter)
    return {composed: letters[0] for composed, letters in found.items()}
