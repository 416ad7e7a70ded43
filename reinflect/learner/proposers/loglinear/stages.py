"""The model of each kind of decision: which options are open, and how likely each is."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from reinflect.learner.proposers.loglinear import contexts
from reinflect.learner.proposers.loglinear.crossing import Crossing
from reinflect.learner.proposers.loglinear.edits import (
    AFFIX,
    CUT,
    DROP,
    END,
    INFLECT,
    KEEP,
    MAX_CUT,
    NEW_WORD,
    WORD,
    Choice,
    State,
)
from reinflect.learner.proposers.loglinear.fitting import Decisions, fit, learning_rates
from reinflect.learner.proposers.loglinear.sentence import ECHOES, Sentence
from reinflect.learner.text.numbering import Floats, Ints
from reinflect.learner.text.pairs import Pair

_CONTEXTS = {
    WORD: contexts.word_contexts,
    AFFIX: contexts.affix_contexts,
    NEW_WORD: contexts.new_word_contexts,
}
_FIRST_LABELS: dict[int, list[Choice]] = {WORD: [KEEP, DROP, INFLECT], CUT: list(range(MAX_CUT + 1))}


class Step(NamedTuple):
    sentence: Sentence
    bundles: tuple[int, ...]
    """For each tier, a row of the pool."""
    state: State


class View(NamedTuple):
    """What a decision looks like, whatever the change. Queries with one source share most of these."""

    contexts: Ints
    """One row of numbers, or one for each length of cut."""
    lengths: list[int]
    echoes: tuple[str, ...]


class Stage:
    """A spelling stage's first options are numbers, which copy the letter that `Sentence.echoes` gives."""

    def __init__(
        self,
        kind: int,
        steps: Sequence[Step],
        pool: sparse.csr_array,
        choices: Sequence[Choice],
        pairs: Sequence[Pair],
        families: Ints,
        seed: int,
    ) -> None:
        self._kind = kind
        self._crossing = Crossing()
        self._views: dict[tuple[Sentence, State], View] = {}
        self._labels = list(dict.fromkeys([*_FIRST_LABELS.get(kind, [*range(ECHOES), END]), *choices]))
        paradigms = np.array([pair.paradigm for pair in pairs])
        decisions, views = self._decisions(steps, pool, paradigms)
        index = {label: n for n, label in enumerate(self._labels)}
        named = np.array([index[choice] for choice in choices])
        right = named[:, None] == np.arange(len(self._labels))
        if kind in (AFFIX, NEW_WORD):
            copied = [
                [echo == choice for echo in view.echoes] for view, choice in zip(views, choices, strict=True)
            ]
            right[:, :ECHOES] = copied & decisions.allowed[:, :ECHOES]
        # Many pairs can lead to one target, which is still only one observation of that target.
        repeats = Counter(target for _, target in {(id(pair), pair.target) for pair in pairs})
        novelty = np.array([1 / repeats[pair.target] for pair in pairs], np.float32)
        outcomes = named if kind != CUT else (named[decisions.owners] == decisions.options).astype(int)
        rates = learning_rates(decisions, outcomes, novelty, paradigms, self._crossing.columns, families)
        self._weights = fit(
            decisions, right, np.array([pair.weight for pair in pairs], np.float32), rates, seed
        )
        self.forget()

    def options(
        self, steps: Sequence[Step], pool: sparse.csr_array, margin: float
    ) -> list[dict[Choice, float]]:
        """For each step, the probability of each choice that is not negligible."""
        decisions, views = self._decisions(steps, pool)
        odds: Floats = decisions.log_probabilities(self._weights)
        rows, columns = np.nonzero(odds > -margin)
        found: list[dict[Choice, float]] = [{} for _ in steps]
        for row, column, probability in zip(
            rows.tolist(), columns.tolist(), np.exp(odds[rows, columns]).tolist(), strict=True
        ):
            echoes = views[row].echoes
            choice = echoes[column] if column < len(echoes) else self._labels[column]
            found[row][choice] = found[row].get(choice, 0) + probability
        return found

    def forget(self) -> None:
        self._views = {}

    def _decisions(
        self, steps: Sequence[Step], pool: sparse.csr_array, paradigms: Ints | None = None
    ) -> tuple[Decisions, list[View]]:
        views = [self._view(sentence, state) for sentence, _, state in steps]
        owners = np.repeat(np.arange(len(steps)), [len(view.contexts) for view in views])
        numbers = np.concatenate([view.contexts for view in views])
        sides = np.array([step.state.side for step in steps])[owners]
        bundles = np.array([step.bundles for step in steps])[owners]
        if paradigms is not None:
            self._crossing.learn(numbers, sides, bundles, pool, paradigms[owners])
        matrix = self._crossing.matrix(numbers, sides, bundles, pool)
        allowed, options = np.full((len(steps), len(self._labels)), self._kind != CUT), None
        if self._kind == WORD:
            allowed[
                [state.position == len(sentence.source) for sentence, _, state in steps], DROP : INFLECT + 1
            ] = False
        elif self._kind == CUT:
            options = np.array([length for view in views for length in view.lengths])
            allowed[owners, options] = True
        else:
            allowed[:, :ECHOES] = [list(map(bool, view.echoes)) for view in views]
        return Decisions(matrix, owners, options, allowed), views

    def _view(self, sentence: Sentence, state: State) -> View:
        if (view := self._views.get((sentence, state))) is None:
            lengths = sentence.cut_lengths(state) if self._kind == CUT else []
            rows = [contexts.cut_contexts(sentence, state, n) for n in lengths] or [
                _CONTEXTS[self._kind](sentence, state)
            ]
            echoes = sentence.echoes(state) if self._kind in (AFFIX, NEW_WORD) else ()
            view = View(np.array([self._crossing.number(row, state.side) for row in rows]), lengths, echoes)
            self._views[sentence, state] = view
        return view
