"""Training sequences from deranged copies of a puzzle or a table. The original is not among them."""

import random
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple, Protocol

from permute import Alphabet, Permutation
from reinflect.corpus.example import Query
from reinflect.corpus.paradigms import folds
from reinflect.corpus.training import TrainingSet
from reinflect.errors import InputError
from reinflect.finetune.recipe import MAX_COPIES
from reinflect.puzzles.puzzle import Puzzle, alternatives
from reinflect.systems.finetuned import Exemplars, question, sequence

FOLDS = 10


class TrainingExample(NamedTuple):
    input: str
    answer: str


class Original(Hashable, Protocol):
    """One language's solved rows."""

    alphabet: Alphabet

    def __len__(self) -> int: ...

    def pair(self, permutation: Permutation, row: int) -> tuple[str, str]:
        """The row's question and answer, in another alphabet."""

    def context(self, row: int, seed: int | str) -> Sequence[int]:
        """The other rows that come before this one's question."""


class PuzzlePairs:
    """A puzzle's given pairs, each in its fullest reading. Its questions are never trained on."""

    def __init__(self, puzzle: Puzzle, shots: int | None) -> None:
        self.pairs = [(alternatives(row.foreign)[0], alternatives(row.english)[0]) for row in puzzle.examples]
        self.alphabet = _alphabet(puzzle.language, (foreign for foreign, _ in self.pairs))
        self._shots = shots

    def __len__(self) -> int:
        return len(self.pairs)

    def pair(self, permutation: Permutation, row: int) -> tuple[str, str]:
        foreign, english = self.pairs[row]
        return permutation(foreign), english

    def context(self, row: int, seed: int | str) -> Sequence[int]:
        """Rows past the last are the questions, which may be shown any pair."""
        others = [*range(min(row, len(self))), *range(row + 1, len(self))]
        if self._shots is None or self._shots >= len(others):
            return others
        # A fixed choice would name the answer, and the model could ignore the question.
        return sorted(random.Random(f"{seed} {row}").sample(others, self._shots))


class TableRows:
    """A table's rows. Exemplars come from other paradigms, as they will for a new sentence."""

    def __init__(self, language: str, training: TrainingSet, shots: int | None) -> None:
        self.rows = rows = training.examples
        self.alphabet = _alphabet(language, (text for row in rows for text in (row.source, row.target)))
        self._folds = folds(rows, FOLDS)
        self._numbers = {row: number for number, row in enumerate(rows)}
        self._exemplars = {
            fold: Exemplars(others, shots)
            for fold in set(self._folds)
            if (others := [row for row, own in zip(rows, self._folds, strict=True) if own != fold])
        }

    def __len__(self) -> int:
        return len(self.rows)

    def pair(self, permutation: Permutation, row: int) -> tuple[str, str]:
        example = self.rows[row]
        return question(Query(permutation(example.source), example.change)), permutation(example.target)

    def context(self, row: int, seed: int | str) -> Sequence[int]:
        exemplars = self._exemplars.get(self._folds[row])
        return [self._numbers[other] for other in exemplars.of(self.rows[row].query)] if exemplars else []


class Copies:
    """Every row of every copy, asked in turn. Sequences are made when they are wanted.

    With g → t, a → o, t → s, o → g and s → a, the pairs `gato = cat` and `gatos = cats` give
    `tosga = cats; tosg` → `cat` and `tosg = cat; tosga` → `cats`. More copies only add to fewer.
    """

    def __init__(self, originals: Sequence[Original], copies: int, seed: int = 0) -> None:
        self._rows = [(original, row) for original in originals for row in range(len(original))]
        self._seeds = range(seed * MAX_COPIES, seed * MAX_COPIES + copies)
        self._copy = lru_cache(maxsize=1)(_copy)

    def __len__(self) -> int:
        return len(self._seeds) * len(self._rows)

    def __getitem__(self, number: int) -> TrainingExample:
        copy, index = divmod(number, len(self._rows))
        (original, row), seed = self._rows[index], self._seeds[copy]
        pair = self._copy(original, seed)
        asked, answer = pair(row)
        return TrainingExample(sequence(map(pair, original.context(row, seed)), asked), answer)

    def __iter__(self) -> Iterator[TrainingExample]:
        return map(self.__getitem__, range(len(self)))


def _copy(original: Original, seed: int) -> Callable[[int], tuple[str, str]]:
    return cache(partial(original.pair, original.alphabet.permutation(seed)))


def _alphabet(language: str, texts: Iterable[str]) -> Alphabet:
    alphabet = Alphabet.plain(texts)
    if not any(len(letters) > 1 for letters in alphabet.classes):
        raise InputError(f"{language}: there are too few different letters to derange")
    return alphabet
