from statistics import mean

import numpy as np

from reinflect import Example, read_examples
from reinflect.learner.model import Learner
from reinflect.learner.reranker.model import (
    ALWAYS,
    CONFIDENCE,
    confidence_features,
    default_weights,
    shares,
)
from tests.learner import toy


def test_the_shipped_weights_name_exactly_the_features_and_contexts_that_are_computed(two_networks):
    computed, weights = set(), default_weights()
    composing = [toy.rows([stem], 1, changes=(1, 2, 3), seed=n)[0] for n, stem in enumerate(toy.STEMS[:24])]
    words = [
        Example(r.source.split()[-2], r.change, r.target.split()[-2]) for r in toy.rows(toy.STEMS[:16], 4)
    ]
    for rows in (toy.rows(toy.STEMS[:6], 5), composing, words):
        [answered] = Learner(rows[1:]).answer_all([rows[0].query], [()])
        computed |= confidence_features(answered.nbest, shares(answered.nbest, weights)).keys()
        assert list(weights[ALWAYS]) == [ALWAYS, *answered.nbest.context, CONFIDENCE]
    assert computed == weights.keys()


def test_reranking_beats_the_proposers_alone(data):
    train, dev = (read_examples([data / "words" / f"welsh-{split}.tsv"]) for split in ("train", "dev"))
    learner = Learner(train)
    answers = list(learner.answer_all([row.query for row in dev], [()] * len(dev)))

    def accuracy(scores):
        best = (each.candidates[np.argmax(scores(each.nbest))] for each in answers)
        write = learner.orthography.write
        return 100 * mean(
            write(words, row.source) == row.target for words, row in zip(best, dev, strict=True)
        )

    reranked = accuracy(lambda nbest: shares(nbest, default_weights()))
    assert reranked >= accuracy(lambda nbest: nbest.features["any proposer"]) + 4
