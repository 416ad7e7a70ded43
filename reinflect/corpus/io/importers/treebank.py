"""Forms from a CoNLL-U treebank, by lemma and features."""

import re
from collections.abc import Iterator

lazy from conllu.parser import DEFAULT_FIELDS, parse_comment_line, parse_dict_value

from reinflect.corpus.io.importers.form import Form, as_tag, word_translation
from reinflect.corpus.spelling import normalize
from reinflect.corpus.words import Alphabet
from reinflect.errors import InputError

_FIRST_WORD = re.compile(r"(?<![^\r\n])1\t(?:[^\t\n]*\t){2}[A-Z_]+\t(?:[^\t\n]*\t){2}[\d_]+\t")
_TRANSLATION_KEY = re.compile(r"text_[a-z]{2,3}|text\[[a-z]{2,3}\]|translation|english")
_NOT_INFLECTION = {"Typo", "Foreign", "Abbr"}


def is_treebank(text: str) -> bool:
    return bool(_FIRST_WORD.search(text))


def treebank_forms(text: str, name: str) -> Iterator[Form]:
    """The words that have a lemma. Where a token is split into several words, each stands alone."""
    alphabet = Alphabet.of([(text, text)])
    sentence = translation = ""
    for number, line in enumerate(re.split(r"\r*\n|\r", text), 1):
        if not line.strip():
            sentence = translation = ""
        elif line.startswith("#"):
            for key, value in parse_comment_line(line):
                if key == "text":
                    sentence = normalize(value or "")
                elif _TRANSLATION_KEY.fullmatch(key):
                    translation = translation or normalize(value or "")
        elif len(cells := line.strip().split("\t")) != len(DEFAULT_FIELDS):
            raise InputError(
                f"{name}, line {number}: {len(cells)} columns, where CoNLL-U has ten between tabs"
            )
        elif cells[0].isdigit():
            word, lemma, part_of_speech = map(normalize, cells[1:4])
            features = parse_dict_value(cells[5]) or {}
            if {word, lemma} & {"_", ""} or features.keys() & _NOT_INFLECTION:
                continue
            gloss = (parse_dict_value(cells[9]) or {}).get("Gloss") or ""
            yield Form(
                alphabet.lower(word) if lemma.islower() else word,
                lemma,
                {as_tag(category): as_tag(value) for category, value in features.items() if value},
                word_translation(gloss, sentence, translation),
                part_of_speech,
            )
