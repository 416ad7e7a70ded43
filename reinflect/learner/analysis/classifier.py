"""Infer a sentence's own features, which no row states."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import chain, pairwise

import numpy as np
from scipy import sparse

from reinflect.learner.analysis.constraints import Constraints, constraints
from reinflect.learner.text.lexicon import COMMON, Lexicon
from reinflect.learner.text.numbering import Flags, Floats, Ints, Numbering, indicators, spread
from reinflect.learner.text.pairs import UNNAMED, Pair, Tag, Words, value_parts

EPOCHS, STATED_ONLY_EPOCHS, BATCHES = 16, 6, 4
RATE = 0.3
NAMED_VALUES_SUFFICE = 0.62
"""If named values explain less of the sources than this, the category has an unnamed value too."""
UNNAMED_ODDS, NEVER = 1.5, -20.0
BELIEVED = 0.25
FOLDS = 3

Beliefs = Sequence[tuple[Tag, float]]
"""A sentence's likely values, each with its probability."""


class Analyser:
    """Learns which words and runs of letters show which values: `no` the negative, `aba` the imperfect.

    A change gives its target's values and rules them out for its source, so most labels are partial. A
    feature learns about a category only as far as it comes and goes in the pairs that change that category.
    """

    def __init__(self, pairs: Sequence[Pair], lexicon: Lexicon) -> None:
        self._pairs, self._lexicon = pairs, lexicon
        named = dict.fromkeys(tag for pair in pairs for tag in pair.change if tag[0])
        categories = list(dict.fromkeys(category for category, _ in named))
        self.tags = [tag for c in categories for tag in [(c, UNNAMED), *(t for t in named if t[0] == c)]]
        self.column = {tag: index for index, tag in enumerate(self.tags)}
        self.starts = np.array([self.column[category, UNNAMED] for category in categories], int)
        self.category = np.cumsum([value == UNNAMED for _, value in self.tags], dtype=int) - 1
        self._known: dict[Words, Floats] = {}
        self._word_columns = lru_cache(1 << 16)(lambda word: self._columns(self._word_features(word)))
        self.features = lru_cache(1 << 14)(self._features)
        if not self.tags:
            return

        self.sentences = sentences = list(
            dict.fromkeys(words for pair in pairs for words in (pair.source, pair.target))
        )
        index = {words: n for n, words in enumerate(sentences)}
        links = np.array([(index[pair.source], index[pair.target]) for pair in pairs])
        paradigms = np.zeros(len(sentences), int)
        paradigms[links] = np.array([pair.paradigm for pair in pairs])[:, None]
        matrix, spreads = self._choose_features(sentences, paradigms)
        changes = [dict(pair.change) for pair in pairs]
        self.constraints = found = [
            constraints(
                links,
                [self.column[name, change[name]] - start if name in change else None for change in changes],
                len(sentences),
                int(np.sum(self.category == self.category[start])),
            )
            for name, start in zip(categories, self.starts, strict=True)
        ]
        possible = np.hstack([each.possible for each in found])
        informed = self.by_category(~possible) > 0
        changed = np.array([[name in change for name in categories] for change in changes], np.float32)
        toggled = abs(matrix[links[:, 0]] - matrix[links[:, 1]])
        relevance = (toggled.T @ changed + 0.2) / (toggled.sum(axis=0)[:, None] + 2)
        rates = RATE * (relevance / relevance.max(axis=0)) ** 3 * (spreads / (spreads + 2))[:, None]
        self._fit_values(matrix, possible, informed, rates)
        self._fit_presence(matrix, spreads, informed)
        presence = np.maximum(self.presence(sentences), informed)[:, self.category]
        self._known = dict(zip(sentences, self._pooled(sentences, found) * presence, strict=True))

    def values(self, sentences: Sequence[Words]) -> Floats:
        """For each sentence, the probability of each of `tags` among the values of its category."""
        return self._softmax(self._matrix(sentences) @ self._weights)

    def presence(self, sentences: Sequence[Words]) -> Floats:
        """How far each category applies to each sentence. One with no indirect object has no value for it."""
        return np.clip((self._matrix(sentences) @ self._presence + self._usual_presence - 0.1) / 0.15, 0, 1)

    def _features(self, sentence: Words) -> Beliefs:
        if not self.tags:
            return []
        if (beliefs := self._known.get(sentence)) is None:
            beliefs = (self.values([sentence]) * self.presence([sentence])[:, self.category])[0]
        return [(self.tags[index], float(beliefs[index])) for index in np.flatnonzero(beliefs > BELIEVED)]

    def held_out(self) -> Callable[[Words], Beliefs]:
        """Like `features` for a training sentence, but by a classifier that has not seen its paradigm."""
        folds = {words: p.paradigm % FOLDS for p in self._pairs for words in (p.source, p.target)}
        others = [
            Analyser([pair for pair in self._pairs if pair.paradigm % FOLDS != fold], self._lexicon)
            for fold in range(FOLDS)
        ]
        return lambda sentence: others[folds[sentence]].features(sentence)

    def by_category(self, numbers: Floats | Flags) -> Floats:
        return np.add.reduceat(numbers, self.starts, axis=1, dtype=np.float32)

    def _fit_values(self, matrix: sparse.csr_array, possible: Flags, informed: Flags, rates: Floats) -> None:
        """Raise the probability of the possible values, by Adagrad. Values share their parts' weights."""
        parts = Numbering()
        cells = [
            (parts[part], index)
            for index, (category, value) in enumerate(self.tags)
            for part in [index, *((category, part) for part in value_parts(value) or [value])]
        ]
        sharing = sparse.csr_array((np.ones(len(cells), np.float32), tuple(zip(*cells, strict=True))))
        rates = rates[:, self.category[sharing.indices[sharing.indptr[:-1]]]].astype(np.float32)
        weights, squares = np.zeros_like(rates), np.full_like(rates, 5)
        self._prior = np.zeros(len(self.tags), np.float32)
        self._prior[self.starts] = NEVER
        stated = informed & ~possible[:, self.starts]
        batches = [
            (rows := slice(n, None, BATCHES), matrix[rows]) for n in range(min(BATCHES, len(possible)))
        ]
        for epoch in range(EPOCHS):
            if epoch == STATED_ONLY_EPOCHS:
                explained = self.by_category(self._softmax(matrix @ weights @ sharing) * possible)
                partial = informed & ~stated
                share = ((explained * partial).sum(axis=0) + 1) / (partial.sum(axis=0) + 1)
                self._prior[self.starts] = np.where(share < NAMED_VALUES_SUFFICE, UNNAMED_ODDS, NEVER)
            for rows, part in batches:
                beliefs = self._softmax(part @ weights @ sharing)
                error = self._normalised(beliefs * possible[rows]) - beliefs
                if epoch < STATED_ONLY_EPOCHS:
                    error *= stated[rows][:, self.category]
                gradient = part.T @ (error @ sharing.T)
                squares += gradient * gradient
                weights += rates / np.sqrt(squares) * gradient
        self._weights = np.ascontiguousarray(weights @ sharing)

    def _fit_presence(self, matrix: sparse.csr_array, spreads: Floats, informed: Flags) -> None:
        """Ridge regression, from the commonest words to whether any row ever changes the category."""
        words = np.flatnonzero(
            [feature in self._lexicon.spread for feature in self._columns_by_feature] & (spreads >= 3)
        )
        words = words[np.argsort(-spreads[words], kind="stable")[:400]]
        held = matrix[:, words].toarray().astype(float)
        centred = held - held.mean(axis=0)
        fitted = np.linalg.solve(centred.T @ centred + 15 * np.eye(len(words)), centred.T @ informed)
        self._presence = np.zeros((matrix.shape[1], len(self.starts)), np.float32)
        # Rounding hides the last bits, which can depend on the number of cores.
        self._presence[words] = fitted.round(4)
        self._usual_presence = informed.mean(axis=0) - (matrix @ self._presence).mean(axis=0)

    def _pooled(self, sentences: list[Words], found: list[Constraints]) -> Floats:
        """The training sentences' values: those that must agree pool their evidence."""
        evidence = np.log(self.values(sentences))
        for category, (_, group) in enumerate(found):
            columns = self.category == category
            totals = np.zeros((group.max() + 1, np.count_nonzero(columns)))
            np.add.at(totals, group, evidence[:, columns])
            evidence[:, columns] = (totals / np.sqrt(np.bincount(group))[:, None])[group].clip(-60)
        return self._normalised(np.exp(evidence) * np.hstack([each.possible for each in found]))

    def _softmax(self, scores: Floats) -> Floats:
        return self._normalised(np.exp(np.clip(scores + self._prior, -30, 30)))

    def _normalised(self, odds: Floats) -> Floats:
        return odds / self.by_category(odds)[:, self.category]

    def _choose_features(self, sentences: list[Words], paradigms: Ints) -> tuple[sparse.csr_array, Floats]:
        """Keep the features that occur in more than one paradigm."""
        words = dict.fromkeys(word for sentence in sentences for word in sentence)
        every = list(
            dict.fromkeys(chain(*map(self._order_features, sentences), *map(self._word_features, words)))
        )
        self._columns_by_feature = {feature: index for index, feature in enumerate(every)}
        matrix = self._matrix(sentences)
        spreads = spread(matrix, paradigms)
        useful = np.flatnonzero(spreads >= np.minimum(2, spreads.max()))
        self._columns_by_feature = {every[old]: index for index, old in enumerate(useful)}
        self._word_columns.cache_clear()
        return matrix[:, useful], spreads[useful]

    def _matrix(self, sentences: Sequence[Words]) -> sparse.csr_array:
        rows = [
            self._columns(self._order_features(words)).union(*map(self._word_columns, words))
            for words in sentences
        ]
        return indicators(list(map(sorted, rows)), len(self._columns_by_feature))

    def _columns(self, features: Iterable[Hashable]) -> set[int]:
        return {
            self._columns_by_feature[feature] for feature in features if feature in self._columns_by_feature
        }

    def _order_features(self, words: Words) -> list[Hashable]:
        neighbours = list(pairwise(("", *words, "")))
        return [
            None,
            *neighbours,
            *(("first", word[:size], size) for word in words[:1] for size in (1, 2, 3, 4)),
            *(("ending after", word, following[-size:]) for word, following in neighbours for size in (1, 2)),
            *((min(index, 3), word) for index, word in enumerate(words)),
        ]

    def _word_features(self, word: str) -> list[Hashable]:
        """The `n` that starts a pronoun is not the `n` that negates a verb, so common words stand apart."""
        kind = "c" if self._lexicon.familiarity(word, True) == COMMON else "r"
        padded = f" {word} "
        runs = (
            padded[start : start + size] for size in range(2, 6) for start in range(len(padded) - size + 1)
        )
        return [word, *(f" {letter}" for letter in word), *(f" {kind}{run}" for run in runs)]
