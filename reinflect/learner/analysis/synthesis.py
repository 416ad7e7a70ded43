"""Analysis by synthesis: keep the feature values from which a generator most readily writes the sentence."""

from collections.abc import Callable, Sequence

import numpy as np

from reinflect.learner.analysis.classifier import BELIEVED, Analyser, Beliefs
from reinflect.learner.text.numbering import Floats
from reinflect.learner.text.pairs import Words

PRIOR_WEIGHT = 0.5
"""The classifier is overconfident, so its probabilities are raised to this power."""
PRESENCE = 0.1, 0.7
"""The classifier's belief that a category applies is kept within these."""
MAX_ALTERNATIVES, MIN_PRIOR = 32, 0.001
"""Only so many other values are tried for a sentence, and only those that the classifier allows so far."""
UNTRIED = -30.0

Likelihood = Callable[[Sequence[tuple[Words, Beliefs]]], Floats]
"""The log probability of writing each sentence from its stems and these values."""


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
        return self._beliefs(self._normalised(np.log(prior) + self._gains(sentences, prior, prior)))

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
        prior = self._normalised(scores)
        after = self._normalised(
            scores + pooled(self._gains(sentences, prior, prior if before is None else before), 0.3)
        )
        return after, dict(zip(sentences, self._beliefs(after), strict=True))

    def _prior(self, sentences: Sequence[Words]) -> Floats:
        analyser = self._analyser
        present, values = (
            analyser.presence(sentences).clip(*PRESENCE),
            analyser.values(sentences) ** PRIOR_WEIGHT,
        )
        values *= (present / analyser.by_category(values))[:, analyser.category]
        return np.hstack([values, 1 - present]).astype(float) + 1e-9

    def _gains(self, sentences: Sequence[Words], prior: Floats, current: Floats) -> Floats:
        """How much likelier each sentence becomes when one of its current values gives way to another."""
        tags, gains = self._analyser.tags, np.full(prior.shape, UNTRIED)
        best = np.stack([np.where(members, current, -1).argmax(1) for members in self._members.T], 1)
        trials = []
        for row, own in enumerate(best.tolist()):
            others = [n for n in np.argsort(-prior[row], kind="stable").tolist() if n not in own]
            trials += [
                (row, n)
                for n in (own[0], *others[:MAX_ALTERNATIVES])
                if prior[row, n] > MIN_PRIOR or n == own[0]
            ]

        def values(row: int, column: int) -> Beliefs:
            chosen = best[row].tolist()
            chosen[self._category[column]] = column
            return [(tags[n], 1.0) for n in chosen if n < len(tags)]

        scores = self._likelihood([(sentences[row], values(row, column)) for row, column in trials])
        rows = np.arange(len(sentences))[:, None]
        gains[tuple(zip(*trials, strict=True))] = scores
        unchanged = gains[rows, best[:, :1]]
        tried = np.zeros(prior.shape, bool)
        tried[tuple(zip(*trials, strict=True))] = True
        gains = np.where(tried, gains - unchanged, UNTRIED)
        gains[rows, best] = 0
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
