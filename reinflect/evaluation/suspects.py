"""Find the training rows that the learner, trained on the rest, most confidently disagrees with."""

from collections.abc import Iterator

from reinflect.corpus.paradigms import folds
from reinflect.corpus.training import TrainingSet
from reinflect.evaluation.oddities import Numbered, Oddity
from reinflect.systems.offline import learner

FOLDS = 4
FEWEST_ROWS = 20
"""With fewer to learn from, the learner's opinion is worth nothing."""
MOST_SUSPECTS = 10
LEAST_CONFIDENCE = 0.5


def suspects(rows: Numbered, seed: int) -> Iterator[Oddity]:
    """Whole paradigms are held out, or a slip that was copied down a paradigm would vouch for itself."""
    rows = [(line, row) for line, row in rows if row.target]
    if len(rows) <= FEWEST_ROWS:
        return
    examples = TrainingSet([row for _, row in rows]).examples
    fold_of = folds(examples, FOLDS, seed)
    found = []
    for fold in set(fold_of):
        rest = [row for row, its_fold in zip(examples, fold_of, strict=True) if its_fold != fold]
        held = [place for place, its_fold in enumerate(fold_of) if its_fold == fold]
        if len(rest) >= FEWEST_ROWS:
            predictions = learner(rest, seed).predict_all([examples[place].query for place in held])
            for place, prediction in zip(held, predictions, strict=True):
                confidence, row = prediction.confidence or 0, examples[place]
                # To copy the source is to have no opinion.
                if prediction.text not in (row.source, row.target) and confidence >= LEAST_CONFIDENCE:
                    found.append((confidence, place, prediction.text))
    for confidence, place, text in sorted(found, key=lambda item: (-item[0], item[1]))[:MOST_SUSPECTS]:
        line, row = rows[place]
        remark = (
            f"“{row.source}” with {row.change} has the target “{row.target}”, "
            f"but the other rows suggest “{text}” (confidence {confidence:.2f})"
        )
        yield Oddity("suspect", (line,), remark)
