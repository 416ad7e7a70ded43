"""The paper's exemplar selection, written plainly on sacrebleu: the reference for tests and timings."""

from collections.abc import Sequence

from sacrebleu import BLEU, CHRF

from reinflect import Example, Query

_METRICS = BLEU(force=True), CHRF()


def similarity(hypothesis: str, reference: str) -> float:
    return round(sum(metric.corpus_score([hypothesis], [[reference]]).score for metric in _METRICS), 9)


def select(rows: Sequence[Example], query: Query, similarity=similarity) -> list[int]:
    """Scores only the rows that a step can take, and each of them once."""
    taken: list[int] = []
    scores: dict[int, float] = {}
    wanted = query.change.features

    def take(most, fits) -> None:
        pool = [n for n, row in enumerate(rows) if n not in taken and fits(row.change.features)]
        scores.update({n: similarity(rows[n].source, query.source) for n in pool if n not in scores})
        taken.extend(sorted(pool, key=lambda n: -scores[n])[:most])

    take(10, lambda change: change == wanted)
    if len(taken) < 3:
        for tag in query.change:
            if any(row.change.features == {tag} for row in rows):
                take(3, lambda change, tag=tag: change == {tag})
            else:
                take(1, lambda change, tag=tag: tag in change)
        take(8, lambda change: change & wanted)
    if not taken:
        take(8, lambda change: True)
    return taken
