"""Read the interlinear text that FieldWorks (FLEx) exports."""

import re
from xml.etree import ElementTree

from reinflect.corpus.io.importers.interlinear import GlossedSentence, Morph
from reinflect.corpus.spelling import normalize
from reinflect.errors import InputError


def is_flex(data: bytes) -> bool:
    return b"<interlinear-text" in data


def read_flex(data: bytes, name: str) -> list[GlossedSentence]:
    try:
        document = ElementTree.fromstring(data)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"{name}: its XML is damaged ({error}); export it from FLEx again") from None
    return list(map(_sentence, document.iterfind(".//phrases/*")))


def _sentence(phrase: ElementTree.Element) -> GlossedSentence:
    words = phrase.findall("words/word")
    text = "".join(_item(word, "punct") or f" {_item(word, 'txt')}" for word in words)
    glossed = [(_item(word, "txt"), list(map(_morph, word.iterfind("morphemes/morph")))) for word in words]
    return GlossedSentence(_item(phrase, "txt") or normalize(text), _item(phrase, "gls"), glossed)


def _morph(morph: ElementTree.Element) -> Morph:
    """A stem's citation form joins its allomorphs."""
    is_affix = bool(re.search("fix|clitic", morph.get("type", "")))
    return Morph(
        _item(morph, "cf") or _item(morph, "txt"), _item(morph, "gls"), _item(morph, "msa"), is_affix
    )


def _item(element: ElementTree.Element, kind: str) -> str:
    """In the first writing system that has it."""
    return next(
        filter(None, (normalize(item.text or "") for item in element.iterfind(f"item[@type='{kind}']"))), ""
    )
