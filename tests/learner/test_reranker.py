from statistics import mean

from reinflect import read_examples
from reinflect.learner.model import Learner
from reinflect.learner.ranking import DOUBT, default_weights, shares, signs
from tests.learner import toy


def test_the_shipped_weights_name_exactly_the_features_that_are_computed():
    computed = set()
    for rows in (toy.rows(toy.STEMS[:1], 5), toy.rows(toy.STEMS[:20], 3, changes=(1,))):
        [pool] = Learner(rows[1:]).pools([rows[0].query], [()])
        computed |= signs(pool, shares(pool, default_weights())).keys()
    assert computed == default_weights()[DOUBT].keys()


def test_reranking_beats_the_proposers_alone(data):
    train, dev = (read_examples([data / "clauses" / f"eng-{split}.tsv"]) for split in ("train", "dev"))
    learner, dev = Learner(train), dev[:200]
    pools = learner.pools([row.query for row in dev], [()] * len(dev))

    def accuracy(scores):
        best = (pool.candidates[scores(pool).argmax()] for pool in pools)
        return 100 * mean(
            learner.orthography.write(w) == row.target for w, row in zip(best, dev, strict=True)
        )

    reranked = accuracy(lambda pool: shares(pool, default_weights()))
    assert reranked >= accuracy(lambda pool: pool.verdicts["any proposer"]) + 4
