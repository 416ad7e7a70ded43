"""Find the training rows that the learner, trained on the rest, most confidently disagrees with."""

import random
from collections.abc import Iterator, Sequence

from reinflect.checks.oddities import Numbered, Oddity
from reinflect.corpus.example import Example
from reinflect.corpus.paradigms import folds
from reinflect.corpus.training import TrainingSet
from reinflect.progress import track
from reinflect.systems.offline import learner

FOLDS = 3
MIN_ROWS = 20
"""With fewer to learn from, the learner's opinion is worth nothing."""
MAX_TRAINING_ROWS = 1_000
"""The learner trains on no more rows than this, to keep the wait short. Every row is still judged."""
MAX_SUSPECTS = 10
MIN_CONFIDENCE = 0.5
MAX_OWN_PROBABILITY = 0.005
"""A right row that the learner gets wrong is usually among its next guesses, and a slip is not."""


def suspects(rows: Numbered, seed: int) -> Iterator[Oddity]:
    """The least likely first."""
    rows = [(line, row) for line, row in rows if row.target]
    if len(rows) <= MIN_ROWS:
        return
    examples = TrainingSet([row for _, row in rows]).examples
    found = []
    for index, ranking in track(_held_out(examples, seed), "Looking for slips", len(examples)):
        row, (text, confidence) = examples[index], ranking[0]
        own = dict(ranking)[row.target]
        # To copy the source is to have no opinion.
        if text != row.source and confidence >= MIN_CONFIDENCE and own < MAX_OWN_PROBABILITY:
            found.append((own / confidence, index, text, confidence))
    for _, index, text, confidence in sorted(found)[:MAX_SUSPECTS]:
        line, row = rows[index]
        remark = (
            f"“{row.source}” with {row.change} has the target “{row.target}”, "
            f"but the other rows suggest “{text}” (confidence {confidence:.2f}); "
            "if the target is right, leave it"
        )
        yield Oddity("suspect", (line,), remark)


def _held_out(examples: Sequence[Example], seed: int) -> Iterator[tuple[int, list[tuple[str, float]]]]:
    """Whole paradigms are held out, or a slip that was copied down a paradigm would vouch for itself."""
    fold_of = folds(examples, FOLDS, seed)
    for fold in set(fold_of):
        rest = [row for row, its_fold in zip(examples, fold_of, strict=True) if its_fold != fold]
        held = {index: row for index, row in enumerate(examples) if fold_of[index] == fold}
        if len(rest) > MAX_TRAINING_ROWS:
            rest = random.Random(seed).sample(rest, MAX_TRAINING_ROWS)
        if len(rest) >= MIN_ROWS:
            queries, targets = [row.query for row in held.values()], [[row.target] for row in held.values()]
            for index, ranked in zip(held, learner(rest, seed).rank_all(queries, targets), strict=True):
                yield index, ranked.ranking
