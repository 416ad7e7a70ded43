"""Read and write CoNLL-U. Only HEAD and DEPREL ever change."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

lazy from conllu import Token, TokenList
lazy from conllu.exceptions import ParseException
lazy from conllu.parser import DEFAULT_FIELDS, parse_id_value, parse_int_value

from reinflect.corpus.limits import fits, limit_bytes, limit_rows, too_long
from reinflect.corpus.spelling import normalize
from reinflect.errors import InputError
from reinflect.files import PathLike, write_atomically
from reinflect.syntax.sentence import ROOT, Arc, Sentence

MALFORMED = "# malformed_reply = "
"""Opens the comment of a sentence whose tree is only a placeholder."""


def read_text(path: PathLike) -> str:
    try:
        limit_bytes(Path(path).stat().st_size, str(path))
        return Path(path).read_text("utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: this is not text in UTF-8; save it so") from None


def read_treebank(path: PathLike) -> list[Sentence]:
    lines = enumerate(read_text(path).split("\n"), 1)
    blocks = [list(block) for filled, block in groupby(lines, lambda line: bool(line[1].strip())) if filled]
    limit_rows(len(blocks), str(path))
    sentences = []
    waiting: list[tuple[int, str]] = []
    for block in blocks:
        # Comments that a blank line parts from their sentence still belong to it.
        waiting += block
        if not all(line.startswith("#") for _, line in block):
            sentences.append(_sentence(waiting, path))
            waiting = []
    if not sentences:
        raise InputError(f"{path}: there are no sentences in it")
    return sentences


def write_treebank(path: PathLike, sentences: Iterable[Sentence], overwrite: bool = False) -> None:
    write_atomically(path, "".join(map(_serialized, sentences)), overwrite)


def _sentence(lines: Sequence[tuple[int, str]], path: PathLike) -> Sentence:
    # conllu would drop a repeated comment, and one without a value, so they are kept as they stand.
    comments = [line for _, line in lines if line.startswith("#")]
    tokens = {n: _token(line, f"{path}, line {n}") for n, line in lines if not line.startswith("#")}
    words = {number: token for number, token in tokens.items() if isinstance(token["id"], int)}
    if not words:
        raise InputError(f"{path}, line {lines[0][0]}: this sentence has no words")
    for index, (number, word) in enumerate(words.items(), 1):
        if word["id"] != index:
            raise InputError(
                f"{path}, line {number}: the ID is {word['id']} where {index} is due; "
                "number each sentence's words from 1, with a blank line between sentences"
            )
        if not ROOT <= (word["head"] or ROOT) <= len(words):
            raise InputError(f"{path}, line {number}: the head {word['head']} is not in the sentence")
    forms = tuple(normalize(word["form"]) or "_" for word in words.values())
    if not fits(" ".join(forms)):
        raise too_long(f"{path}, line {lines[0][0]}: the sentence")
    arcs = tuple(Arc(word["head"], word["deprel"]) for word in words.values())
    fault = next((line.removeprefix(MALFORMED) for line in comments if line.startswith(MALFORMED)), None)
    parsed = fault is None and all(arc.head is not None for arc in arcs)
    kept = tuple(line for line in comments if not line.startswith(MALFORMED))
    return Sentence(forms, arcs if parsed else None, kept, tuple(tokens.values()), fault)


def _token(line: str, where: str) -> dict[str, Any]:
    cells = line.strip().split("\t")
    if len(cells) != len(DEFAULT_FIELDS):
        raise InputError(f"{where}: CoNLL-U has ten columns between tabs, and this line has {len(cells)}")
    # The other columns stay text, so that they are written back exactly.
    token: dict[str, Any] = {name: cell or "_" for name, cell in zip(DEFAULT_FIELDS, cells, strict=True)}
    for name, parse in (("id", parse_id_value), ("head", parse_int_value)):
        try:
            token[name] = parse(token[name].strip())
        except ParseException, ValueError:
            raise InputError(f"{where}: “{token[name][:30]}” is not a valid {name.upper()}") from None
    if token["id"] is None:
        raise InputError(f"{where}: the ID is missing")
    return token


def _serialized(sentence: Sentence) -> str:
    comments, tokens = list(sentence.comments), [Token(token) for token in sentence.tokens]
    arcs = sentence.arcs
    if sentence.fault is not None:
        comments.append(MALFORMED + sentence.fault)
        arcs = _placeholder(len(sentence.words))
    for token in tokens:
        if arcs and isinstance(token["id"], int):
            token["head"], token["deprel"] = arcs[token["id"] - 1]
    return "".join(f"{line}\n" for line in comments) + TokenList(tokens).serialize()


def _placeholder(words: int) -> tuple[Arc, ...]:
    """All hang on the last word. That is mostly punctuation, so other scorers too find the tree wrong."""
    return (*[Arc(words, "dep")] * (words - 1), Arc(ROOT, "root"))
