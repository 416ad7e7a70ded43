"""Analysis by synthesis: keep the feature values from which a generator most readily writes the sentence."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from reinflect.learner.analysis.classifier import BELIEVED, Analyser, Beliefs
from reinflect.learner.text.numbering import Floats
from reinflect.learner.text.pairs import Words

PRIOR_WEIGHT = 0.5
"""The classifier is overconfident, so its probabilities are raised to this power."""
PRESENCE = 0.1, 0.7
"""The classifier's belief that a category applies is kept within these."""
MAX_ALTERNATIVES, MIN_CHANCE = 32, 0.01
"""Only so many other values are tried for a sentence, and only those that are still so probable."""
UNTRIED = -30.0

Likelihood = Callable[[Mapping[Words, Sequence[Beliefs]]], Mapping[Words, Floats]]
"""The log probability of writing each sentence from its stems and each set of values, the current first."""


class Synthesis:
    """`hubiera` looks indicative to the classifier, but the generator writes it only for the subjunctive.

    Arrays have a column for each of the analyser's tags, and then one for the absence of each category.
    """

    def __init__(self, analyser: Analyser, likelihood: Likelihood) -> None:
        self._analyser, self._likelihood = analyser, likelihood
        self._category = np.concatenate([analyser.category, np.arange(len(analyser.starts))])
        self._members = self._category[:, None] == np.arange(len(analyser.starts))

    def analyse(self, sentences: Sequence[Words]) -> list[Beliefs]:
        """Each sentence by itself."""
        prior = self._prior(sentences)
        return self._beliefs(self._normalised(np.log(prior) + self._gains(sentences, prior)))

    def reanalyse(self, before: Floats | None) -> tuple[Floats, dict[Words, Beliefs]]:
        """The training sentences, given the last result. Those that must agree pool their evidence."""
        sentences, found = self._analyser.sentences, self._analyser.constraints
        possible = np.hstack(
            [*(c.possible for c in found), *(c.possible.all(1, keepdims=True) for c in found)]
        )
        groups = np.stack([each.group for each in found], 1)[:, self._category]
        cells = groups * len(self._category) + np.arange(len(self._category))

        def pooled(scores: Floats, overlap: float) -> Floats:
            """Sentences of one paradigm are not independent, so they count for less than their number."""
            totals, sizes = np.bincount(cells.ravel(), scores.ravel()), np.bincount(cells.ravel())
            return totals[cells] / sizes[cells] ** overlap

        scores = np.where(possible, pooled(np.log(self._prior(sentences)), 0.7), -np.inf)
        current = self._normalised(scores) if before is None else before
        after = self._normalised(scores + pooled(self._gains(sentences, current), 0.3))
        return after, dict(zip(sentences, self._beliefs(after), strict=True))

    def _prior(self, sentences: Sequence[Words]) -> Floats:
        analyser = self._analyser
        present, values = (
            analyser.presence(sentences).clip(*PRESENCE),
            analyser.values(sentences) ** PRIOR_WEIGHT,
        )
        values *= (present / analyser.by_category(values))[:, analyser.category]
        return np.hstack([values, 1 - present]).astype(float) + 1e-9

    def _gains(self, sentences: Sequence[Words], current: Floats) -> Floats:
        """How much likelier each sentence becomes when one of its current values gives way to another."""
        tags, gains = self._analyser.tags, np.full(current.shape, UNTRIED)
        best = np.stack([np.where(members, current, -1).argmax(1) for members in self._members.T], 1)
        columns, trials = [], {}
        for words, own, chances in zip(sentences, best.tolist(), current, strict=True):
            others = [n for n in np.argsort(-chances, kind="stable").tolist() if n not in own]
            columns.append([own[0], *(n for n in others[:MAX_ALTERNATIVES] if chances[n] > MIN_CHANCE)])
            trials[words] = [
                [(tags[n], 1.0) for n in (*own[:place], column, *own[place + 1 :]) if n < len(tags)]
                for column, place in zip(columns[-1], self._category[columns[-1]].tolist(), strict=True)
            ]
        scores = self._likelihood(trials)
        for row, words in enumerate(sentences):
            gains[row, columns[row]] = scores[words] - scores[words][0]
        np.put_along_axis(gains, best, 0, 1)
        return gains

    def _normalised(self, scores: Floats) -> Floats:
        tops = np.stack([scores[:, members].max(1) for members in self._members.T], 1)
        odds = np.exp(scores - tops[:, self._category])
        return odds / (odds @ self._members)[:, self._category]

    def _beliefs(self, posterior: Floats) -> list[Beliefs]:
        tags = self._analyser.tags
        return [
            [(tags[n], float(row[n])) for n in np.flatnonzero(row > BELIEVED)]
            for row in posterior[:, : len(tags)]
        ]
