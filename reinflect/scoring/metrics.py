"""The shared task's metrics, in points from 0 to 100."""

from collections.abc import Sequence
from dataclasses import dataclass

from reinflect.corpus.io.table import PREDICTED, TARGET, TableLike, read_table
from reinflect.corpus.spelling import comparison_form
from reinflect.scoring import sacre


@dataclass(frozen=True)
class Scores:
    """The shared task's metrics, in points from 0 to 100."""

    rows: int
    accuracy: float
    """Strict equality of the cells as they stand."""
    bleu: float
    chrf: float
    normalized_accuracy: float
    """Also forgives Unicode form, outer spaces and the kind of apostrophe."""


def score(predictions: TableLike) -> Scores:
    """Score a table's `Predicted Target` against its `Target`."""
    table = read_table(predictions)
    return score_texts(table.filled(TARGET), table.column(PREDICTED))


def score_texts(targets: Sequence[str], predicted: Sequence[str]) -> Scores:
    references = [[target] for target in targets]
    pairs = list(zip(targets, predicted, strict=True))
    return Scores(
        rows=len(pairs),
        accuracy=100 * sum(target == text for target, text in pairs) / len(pairs),
        bleu=sacre.corpus_score("bleu", predicted, references),
        chrf=sacre.corpus_score("chrf", predicted, references),
        normalized_accuracy=100
        * sum(comparison_form(a) == comparison_form(b) for a, b in pairs)
        / len(pairs),
    )


def signatures() -> dict[str, str]:
    """How to get each score again."""
    return {
        "accuracy": "strict string equality",
        "bleu": sacre.signature("bleu"),
        "chrf": sacre.signature("chrf"),
    }
