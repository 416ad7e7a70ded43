"""Find the training rows that the learner, trained on the rest, most confidently disagrees with."""

import random
from collections.abc import Iterator, Sequence

from reinflect.corpus.example import Example
from reinflect.corpus.paradigms import folds
from reinflect.corpus.training import TrainingSet
from reinflect.evaluation.oddities import Numbered, Oddity
from reinflect.progress import track
from reinflect.systems.offline import learner

FOLDS = 3
FEWEST_ROWS = 20
"""With fewer to learn from, the learner's opinion is worth nothing."""
MOST_TRAINING_ROWS = 1_000
"""The learner trains on no more rows than this, to keep the wait short. Every row is still judged."""
MOST_SUSPECTS = 10
LEAST_CONFIDENCE = 0.5
MOST_OWN_CHANCE = 0.001
"""A right row that the learner gets wrong is usually among its next guesses, and a slip is not."""


def suspects(rows: Numbered, seed: int) -> Iterator[Oddity]:
    """The least likely first."""
    rows = [(line, row) for line, row in rows if row.target]
    if len(rows) <= FEWEST_ROWS:
        return
    examples = TrainingSet([row for _, row in rows]).examples
    found = []
    for place, ranking in track(_held_out(examples, seed), "Looking for slips", len(examples)):
        row, (text, confidence) = examples[place], ranking[0]
        own = dict(ranking)[row.target]
        # To copy the source is to have no opinion.
        if text != row.source and confidence >= LEAST_CONFIDENCE and own < MOST_OWN_CHANCE:
            found.append((own / confidence, place, text, confidence))
    for _, place, text, confidence in sorted(found)[:MOST_SUSPECTS]:
        line, row = rows[place]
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
        held = {place: row for place, row in enumerate(examples) if fold_of[place] == fold}
        if len(rest) > MOST_TRAINING_ROWS:
            rest = random.Random(seed).sample(rest, MOST_TRAINING_ROWS)
        if len(rest) >= FEWEST_ROWS:
            queries, targets = [row.query for row in held.values()], [[row.target] for row in held.values()]
            yield from zip(held, learner(rest, seed).rank_all(queries, targets), strict=True)
