"""Fit a log-linear choice, in which the few features that explain a decision learn fastest."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import gammaln

from reinflect.learner.text.numbering import Flags, Floats, Ints, spread

EPOCHS, BATCHES, DROPOUT = 3, 20, 0.2
IMPOSSIBLE = -1e4
PLAIN_RATE, CROSSED_RATE = 0.28, 0.18
"""The learning rates for a context by itself, and at least for one that is crossed with a query feature."""
RATE_A_NAT = 0.74
"""More for each nat by which the query feature helps to predict the choice in that context."""
HALF_RATE_PARADIGMS = 2
"""A feature that is in so many paradigms learns at half speed."""


class Decisions(NamedTuple):
    """Either a row a decision and a weight for each of its options, or a row an option and one weight."""

    matrix: sparse.csr_array
    owners: Ints
    """Each row's decision."""
    options: Ints | None
    """Each row's option, if it has one."""
    allowed: Flags

    def log_probabilities(self, weights: Floats) -> Floats:
        return log_softmax(self.scores(weights), self.allowed)

    def scores(self, weights: Floats) -> Floats:
        if self.options is None:
            return self.matrix @ weights
        scores = np.zeros(self.allowed.shape, np.float32)
        scores[self.owners, self.options] = self.matrix @ weights[:, 0]
        return scores

    def by_row(self, table: Floats) -> Floats:
        return table if self.options is None else table[self.owners, self.options, None]


def log_softmax(scores: Floats, allowed: Flags) -> Floats:
    scores = np.where(allowed, scores, np.float32(IMPOSSIBLE))
    scores -= scores.max(axis=1, keepdims=True)
    return scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))


def learning_rates(
    decisions: Decisions,
    outcomes: Ints,
    novelty: Floats,
    paradigms: Ints,
    crossed: sparse.csr_array,
    families: Ints,
) -> Floats:
    """A rate for each feature, from how much its query feature adds to its context in predicting the outcome.

    With a few hundred pairs, every tag is correlated with everything. The measure is a Bayes factor for each
    occurrence, shrunk towards that of the query feature's family: if tense decides what follows `cant`, then
    a tense that is seen there only once is believed too.
    """
    matrix, owners = decisions.matrix, decisions.owners
    present = sparse.csr_array((np.ones(matrix.nnz, np.float32), matrix.indices, matrix.indptr), matrix.shape)
    counts = (sparse.csr_array((novelty[owners], (outcomes, np.arange(len(owners))))) @ present).T.tocsr()
    totals = counts.sum(axis=1)
    column = np.repeat(np.arange(crossed.nnz), np.diff(counts.indptr))
    context, feature = crossed.tocoo().coords
    alone = crossed.indptr[context[column]]
    usual = counts[alone, counts.indices] / totals[alone]
    evidence = gammaln(counts.data + 2 * usual) - gammaln(2 * usual) - counts.data * np.log(usual)
    gain = np.bincount(column, evidence, crossed.nnz) - gammaln(totals + 2)
    _, family = np.unique(context * np.int64(families.max() + 1) + families[feature], return_inverse=True)
    family_gain = np.bincount(family, gain) / (np.bincount(family, totals) + 2)
    informative = np.clip((gain + 5 * family_gain[family]) / (totals + 5), 0, 0.7)
    spreads = spread(matrix, paradigms[owners])
    rates = np.where(feature == 0, PLAIN_RATE, CROSSED_RATE + RATE_A_NAT * informative)
    return (rates * spreads / (spreads + HALF_RATE_PARADIGMS)).astype(np.float32)


def fit(decisions: Decisions, right: Flags, importance: Floats, rates: Floats, seed: int) -> Floats:
    """Raise the probability of the options that are right, by Adagrad with dropout."""
    rng = np.random.default_rng(seed % 2**64)
    batch_of = rng.permutation(len(right)) % BATCHES
    batches = [_batch(decisions, batch_of == batch) for batch in range(min(BATCHES, len(right)))]
    weights = np.zeros((len(rates), right.shape[1] if decisions.options is None else 1), np.float32)
    squares = np.ones(len(rates), np.float32)
    for _ in range(EPOCHS):
        for batch, members, columns, strengths in batches:
            batch.matrix.data = strengths * (rng.random(len(strengths), np.float32) > DROPOUT)
            current = weights.take(columns, axis=0)
            scores = batch.scores(current)
            error = np.exp(log_softmax(scores, right[members])) - np.exp(log_softmax(scores, batch.allowed))
            gradient = batch.matrix.T @ batch.by_row(error * importance[members, None])
            squares[columns] += np.einsum("ij,ij->i", gradient, gradient)
            gradient *= (rates[columns] / np.sqrt(squares[columns]))[:, None]
            current += gradient
            weights[columns] = current
    weights *= 1 - DROPOUT
    return weights


def _batch(decisions: Decisions, members: Flags) -> tuple[Decisions, Flags, Ints, Floats]:
    """Some decisions, over only the columns that they have."""
    rows = np.flatnonzero(members[decisions.owners])
    part = decisions.matrix[rows]
    used = np.zeros(part.shape[1], bool)
    used[part.indices] = True
    local = np.cumsum(used, dtype=np.int32) - 1
    matrix = sparse.csr_array(
        (part.data, local[part.indices], part.indptr.astype(np.int32)), (len(rows), local[-1] + 1)
    )
    owners = (np.cumsum(members) - 1)[decisions.owners[rows]]
    options = None if decisions.options is None else decisions.options[rows]
    return (
        Decisions(matrix, owners, options, decisions.allowed[members]),
        members,
        np.flatnonzero(used),
        part.data,
    )
