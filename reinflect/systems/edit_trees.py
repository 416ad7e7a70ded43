"""The official baseline: the most frequent edit tree (Chrupała 2008) of the query's change."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from reinflect.corpus.example import Change, Example, Query
from reinflect.corpus.prediction import Prediction
from reinflect.corpus.training import TrainingSet
from reinflect.systems.settings import LearnerSettings


class Replace(NamedTuple):
    old: str
    new: str


class Keep(NamedTuple):
    """Keep all but so many characters at each end, and edit the ends."""

    before: int
    after: int
    left: Keep | Replace
    right: Keep | Replace


def edit_tree(source: str, target: str) -> Keep | Replace:
    """Split around the longest common substring, and recurse on both sides.

    `gegooid` → `gooien` keeps all but two characters before and one after, then `ge` → `` and `d` → `en`.
    """
    i, j, size = SequenceMatcher(None, source, target, autojunk=False).find_longest_match()
    if not size:
        return Replace(source, target)
    left, right = edit_tree(source[:i], target[:j]), edit_tree(source[i + size :], target[j + size :])
    return Keep(i, len(source) - i - size, left, right)


def apply(tree: Keep | Replace, text: str) -> str | None:
    if isinstance(tree, Replace):
        return tree.new if text == tree.old else None
    end = len(text) - tree.after
    if tree.before > end:
        return None
    left, right = apply(tree.left, text[: tree.before]), apply(tree.right, text[end:])
    return None if left is None or right is None else left + text[tree.before : end] + right


class EditTrees:
    def __init__(self, examples: Sequence[Example]) -> None:
        counts: dict[Change, Counter[Keep | Replace]] = defaultdict(Counter)
        for row in examples:
            counts[row.change][
                edit_tree(_spaced(row.source, row.typed_source), _spaced(row.target, row.typed_target))
            ] += 1
        self._trees = {change: [tree for tree, _ in trees.most_common()] for change, trees in counts.items()}

    def predict_all(self, queries: Sequence[Query]) -> list[Prediction]:
        return [Prediction(self._answer(query)) for query in queries]

    def _answer(self, query: Query) -> str:
        source = _spaced(query.source, query.typed_source)
        results = (apply(tree, source) for tree in self._trees.get(query.change, ()))
        return next(filter(None, results), source)


def _spaced(text: str, typed: str) -> str:
    """With the double spaces that it was typed with, which the organisers' code keeps."""
    words, gaps = text.split(" "), re.findall(" +", typed.strip())
    return "".join(map(str.__add__, words, [*gaps, ""], strict=True)) if len(gaps) == len(words) - 1 else text


def build(name: str, training: TrainingSet, settings: LearnerSettings) -> EditTrees:
    return EditTrees(training.examples)
