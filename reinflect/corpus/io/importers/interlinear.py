"""Forms from glossed sentences, by stem and glosses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from reinflect.corpus.io.importers.form import PRESENT, Form, as_tag, word_translation
from reinflect.corpus.words import PUNCTUATION, Alphabet

_UNGLOSSED = re.compile(r"[*?]*")
"""FLEx and Toolbox write `***` for a missing gloss, and people `???`."""


@dataclass(frozen=True)
class Morph:
    text: str
    gloss: str
    part_of_speech: str
    is_affix: bool
    """Whether the file says so. If not, the gloss decides."""

    @property
    def is_stem(self) -> bool:
        """By the Leipzig rules, grammatical glosses are in capitals and figures."""
        return not (self.is_affix or self.gloss.isupper() or self.gloss[0].isdigit())


@dataclass(frozen=True)
class GlossedSentence:
    text: str
    translation: str
    words: Sequence[tuple[str, Sequence[Morph]]]


def interlinear_forms(sentences: Sequence[GlossedSentence]) -> Iterator[Form]:
    """`xtok`, as `x-tok` and `COM-buscar`, is the form of `tok ‘buscar’` that has `COM`."""
    alphabet = Alphabet.of([(sentence.text, sentence.text) for sentence in sentences])
    for sentence in sentences:
        for word, morphs in sentence.words:
            if any(_UNGLOSSED.fullmatch(morph.gloss) for morph in morphs):
                continue
            stems = [morph for morph in morphs if morph.is_stem]
            text = word.strip(PUNCTUATION)
            if stems and text:
                stem, gloss = "-".join(m.text for m in stems), "-".join(m.gloss for m in stems)
                yield Form(
                    alphabet.lower(text) if stem.islower() else text,
                    f"{stem} ‘{gloss}’",
                    {as_tag(morph.gloss): PRESENT for morph in morphs if not morph.is_stem},
                    word_translation(gloss, sentence.text, sentence.translation),
                    stems[0].part_of_speech,
                )
