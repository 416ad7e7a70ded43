"""The shared task's metrics, in points from 0 to 100."""

from collections.abc import Sequence
from dataclasses import dataclass

from reinflect.corpus.spelling import forgiving
from reinflect.corpus.table import PREDICTED, TARGET, Table, read_table
from reinflect.files import PathLike


@dataclass(frozen=True)
class Scores:
    rows: int
    accuracy: float
    """Strict equality of the cells as they stand."""
    bleu: float
    chrf: float
    normalized_accuracy: float
    """Also forgives Unicode form, outer spaces and the kind of apostrophe."""


def score(predictions: PathLike | Table) -> Scores:
    """Score a table's `Predicted Target` against its `Target`."""
    table = predictions if isinstance(predictions, Table) else read_table(predictions)
    return score_texts(table.filled(TARGET), table.column(PREDICTED))


def score_texts(targets: Sequence[str], predicted: Sequence[str]) -> Scores:
    from sacrebleu import BLEU, CHRF

    pairs = list(zip(targets, predicted, strict=True))
    return Scores(
        rows=len(pairs),
        accuracy=100 * sum(target == text for target, text in pairs) / len(pairs),
        bleu=BLEU(force=True).corpus_score(predicted, [targets]).score,
        chrf=CHRF().corpus_score(predicted, [targets]).score,
        normalized_accuracy=100 * sum(forgiving(a) == forgiving(b) for a, b in pairs) / len(pairs),
    )


def signatures() -> dict[str, str]:
    """How to get each score again."""
    from sacrebleu import BLEU, CHRF

    found = {"accuracy": "strict string equality"}
    for name, metric in (("bleu", BLEU()), ("chrf", CHRF())):
        metric.corpus_score([""], [[""]])  # A signature exists only once a metric has seen references.
        found[name] = str(metric.get_signature())
    return found
