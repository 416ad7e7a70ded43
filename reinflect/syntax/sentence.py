"""A sentence and its dependency tree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

ROOT = 0


class Arc(NamedTuple):
    head: int
    """The place of the word's head, from 1, or `ROOT`."""
    relation: str


@dataclass(frozen=True)
class Sentence:
    words: tuple[str, ...]
    arcs: tuple[Arc, ...] | None
    """One a word, or None if the sentence has no parse."""
    comments: tuple[str, ...] = ()
    tokens: tuple[Mapping[str, Any], ...] = ()
    """Its CoNLL-U lines, multiword tokens and empty nodes included."""
    fault: str | None = None
    """Why a model's reply gave it no parse."""

    @property
    def text(self) -> str:
        return " ".join(self.words)


def tree_fault(heads: Sequence[int]) -> str | None:
    """Why the heads of words 1, 2, … are not a tree, if they are not."""
    if max(heads) > len(heads):
        return "a head that is not in the sentence"
    if heads.count(ROOT) != 1:
        return "not exactly one root"
    for word in range(1, len(heads) + 1):
        for _ in heads:
            if (word := heads[word - 1]) == ROOT:
                break
        else:
            return "a cycle"
    return None


def is_projective(arcs: Sequence[Arc]) -> bool:
    """Whether no two arcs cross, counting the root's as coming from before the sentence.

    In "A man came who sang", the arc from "man" to "sang" crosses the one to the root, "came".
    """
    spans = [sorted((word, arc.head)) for word, arc in enumerate(arcs, 1)]
    return not any(start < inner < end < outer for start, end in spans for inner, outer in spans)
