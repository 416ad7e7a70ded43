"""Read Toolbox interlinear text: lines that open with a marker, such as `\\tx`."""

import logging
import re
from collections.abc import Iterator, Mapping

from reinflect.corpus.io.importers.interlinear import GlossedSentence, Morph
from reinflect.corpus.spelling import normalize
from reinflect.corpus.words import PUNCTUATION
from reinflect.errors import InputError

MARKERS = {
    "text": ("tx", "t"),
    "morphemes": ("mb", "m", "mr"),
    "glosses": ("ge", "g", "gl", "gn"),
    "parts of speech": ("ps", "p"),
    "translation": ("ft", "l", "f", "fte", "fn"),
}
"""The usual markers of each tier. The first that a file has is used."""

_FIELD = re.compile(r"(?<![^\r\n])\\(\S+)")
_MORPH = re.compile(r"(?<!\S)[-=][^\s=-]+|[^\s=-]+[-=](?!\S)|[^\s=-]+")

log = logging.getLogger(__name__)


def is_toolbox(text: str) -> bool:
    return len(_FIELD.findall(text[:10_000])) > 1


def read_toolbox(text: str, name: str) -> list[GlossedSentence]:
    records = toolbox_records(text, name, ("text", "morphemes", "glosses"))
    sentences = [GlossedSentence(tiers["text"], tiers["translation"], _words(tiers)) for tiers in records]
    if skipped := [sentence.text for sentence in sentences if not sentence.words]:
        log.warning(
            "%s: left out %d of %d sentences, whose text and glosses do not line up, such as “%s”",
            *(name, len(skipped), len(sentences), skipped[0][:60]),
        )
    return sentences


def toolbox_records(text: str, name: str, required: tuple[str, ...]) -> list[dict[str, str]]:
    """Each sentence's tiers. A long sentence repeats the markers, until the next `\\ref`."""
    pieces = _FIELD.split(text)
    present = dict.fromkeys(pieces[1::2])
    used = {tier: next(filter(present.__contains__, markers), None) for tier, markers in MARKERS.items()}
    for tier in required:
        if not used[tier]:
            usual, found = (
                " ".join(f"\\{m}" for m in markers) for markers in (MARKERS[tier], [*present][:20])
            )
            raise InputError(
                f"{name}: no marker holds the {tier} (found: {found}); rename it to one of {usual}"
            )
    first = "ref" if "ref" in present else used["text"]
    records: list[dict[str | None, list[str]]] = [{}]
    for marker, value in zip(pieces[1::2], pieces[2::2], strict=True):
        if marker == first:
            records.append({})
        records[-1].setdefault(marker, []).append(value)
    joined = (
        {tier: normalize(" ".join(r.get(marker, []))) for tier, marker in used.items()} for r in records
    )
    return [tiers for tiers in joined if tiers["text"]]


def _words(tiers: Mapping[str, str]) -> list[tuple[str, list[Morph]]]:
    """No words, if the tiers differ in their number of words."""
    text, morphemes, glosses, parts = (list(_split(tiers[tier])) for tier in list(MARKERS)[:4])
    if not len(text) == len(morphemes) == len(glosses):
        return []
    parts = parts if len(parts) == len(text) else [""] * len(text)
    return [
        (word, _morphs(*analysis)) for word, *analysis in zip(text, morphemes, glosses, parts, strict=True)
    ]


def _split(tier: str) -> Iterator[str]:
    """Words, of which `m- esi -yan` is one."""
    return (word for word in re.split(r"(?<![-=]) (?![-=])", tier) if word.strip(PUNCTUATION) or "??" in word)


def _morphs(*word: str) -> list[Morph]:
    """An affix that stands apart keeps its hyphen, which shows that it is one."""
    morphemes, glosses, parts = map(_MORPH.findall, word)
    if len(morphemes) != len(glosses):
        return []
    parts = parts if len(parts) == len(glosses) else [word[2]] * len(glosses)
    return [
        Morph(text.strip("-=" + PUNCTUATION), gloss.strip("-="), part, text != text.strip("-="))
        for text, gloss, part in zip(morphemes, glosses, parts, strict=True)
    ]
