"""The paper's experiment: train on each number of deranged copies, and score on the original puzzle."""

import json
import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from itertools import cycle, product
from pathlib import Path
from statistics import fmean

from reinflect.errors import InputError
from reinflect.experiments.folder import FILE_NAME
from reinflect.files import PathLike, Paths, path_list, write_atomically
from reinflect.finetune.copies import Copies, PuzzlePairs
from reinflect.finetune.evaluator import Evaluator
from reinflect.finetune.folder import TrainingFolder
from reinflect.finetune.losses import loss_curve, loss_record
from reinflect.finetune.recipe import COPIES, Recipe, limit_copies
from reinflect.puzzles.puzzle import read_puzzle
from reinflect.scoring import sacre
lazy from reinflect.reports.plots import COLOURS, Point, Series, line_plot

SCORE_PLOT, LOSS_PLOT = "bleu-2.svg", "loss.svg"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Trial:
    """One training, and what the model then answered."""

    run: str
    losses: list[float]
    questions: list[str]
    given_pairs: list[str]


@dataclass(frozen=True)
class Size:
    """The mean of the repeats at one number of copies."""

    copies: int
    bleu_2: float
    """On the puzzle's questions into English, which no copy holds."""
    given_bleu_2: float
    """On its given pairs in their own alphabet. Their copies were trained on, unless it was held out."""
    losses: list[float]


@dataclass(frozen=True)
class Sweep:
    folder: Path
    setting: str
    sizes: list[Size]

    @property
    def plot(self) -> Path:
        return self.folder / SCORE_PLOT

    def records(self) -> list[dict[str, object]]:
        return [
            {
                "setting": self.setting,
                "copies": size.copies,
                "bleu_2": size.bleu_2,
                "given_bleu_2": size.given_bleu_2,
                **loss_record(size.losses),
            }
            for size in self.sizes
        ]


def finetune_puzzle(
    puzzle: PathLike,
    *,
    add: Paths = (),
    hold_out: bool = False,
    copies: int | Sequence[int] = COPIES,
    repeats: int = 1,
    recipe: Recipe | None = None,
    out: PathLike | None = None,
    overwrite: bool = False,
) -> Sweep:
    """Train on `puzzle` and those in `add`; with `hold_out`, only on those of `add` in other languages."""
    recipe = recipe or Recipe()
    counts = limit_copies([copies] if isinstance(copies, int) else copies)
    if repeats < 1:
        raise InputError("--repeats must be at least 1")
    tested = read_puzzle(puzzle)
    evaluator = Evaluator(tested, str(puzzle), recipe.shots)
    taught = [
        other
        for other in dict.fromkeys([tested, *map(read_puzzle, path_list(add))])
        if not (hold_out and other.language.casefold() == tested.language.casefold())
    ]
    if not taught:
        raise InputError(
            f"with {tested.language} held out, nothing is left; --add puzzles in other languages"
        )
    originals = [PuzzlePairs(other, recipe.shots) for other in taught]
    options = {"puzzle": Path(puzzle).name, "hold_out": hold_out, "copies": counts, "repeats": repeats}
    run = TrainingFolder(options, recipe, list(map(Path, [puzzle, *path_list(add)])), out, overwrite)

    paths = {
        key: run.path / "copies-{}.repeat-{}.json".format(*key) for key in product(counts, range(repeats))
    }

    def trial(count: int, repeat: int) -> Trial:
        path = paths[count, repeat]
        if done := _finished(path, run.key):
            log.info("Copies: %d, repeat %d of %d, finished earlier", count, repeat + 1, repeats)
            return done
        log.info("Copies: %d, repeat %d of %d", count, repeat + 1, repeats)
        seeded = replace(recipe, seed=recipe.seed + repeat)
        training = run.train(Copies(originals, count, seeded.seed), seeded, path.stem)
        done = Trial(run.key, training.losses, *evaluator.answers(training.model, seeded.seed))
        write_atomically(path, json.dumps(asdict(done), indent=2, ensure_ascii=False) + "\n", overwrite)
        run.drop_checkpoint()
        return done

    setting = f"{tested.language} held out" if hold_out else " + ".join(other.language for other in taught)
    with run.reserved():
        unfinished = [path.name for path in paths.values() if not _finished(path, run.key)]
        run.claim([FILE_NAME, SCORE_PLOT, LOSS_PLOT, *unfinished])
        sizes = [_mean(n, [trial(n, repeat) for repeat in range(repeats)], evaluator) for n in counts]
        sweep = Sweep(run.path, setting, sizes)
        signatures = {"bleu_2": sacre.signature("bleu_2", references_vary=True)}
        run.write(_plots(sweep), scores=sweep.records(), signatures=signatures)
    return sweep


def _finished(path: Path, run: str) -> Trial | None:
    with suppress(OSError, ValueError, TypeError):
        if (done := Trial(**json.loads(path.read_bytes()))).run == run:
            return done
    return None


def _mean(copies: int, trials: Sequence[Trial], evaluator: Evaluator) -> Size:
    on_questions, on_given = zip(
        *(evaluator.scores(done.questions, done.given_pairs) for done in trials), strict=True
    )
    losses = list(map(fmean, zip(*(done.losses for done in trials), strict=True)))
    return Size(copies, fmean(on_questions), fmean(on_given), losses)


def _plots(sweep: Sweep) -> dict[Path, str]:
    def line(label: str, values: Sequence[tuple[int, float]], colour: str) -> Series:
        return Series(label, [Point(x, y, note=f"{x}: {y:.2f}") for x, y in values], colour)

    scores = [
        line("Questions", [(size.copies, size.bleu_2) for size in sweep.sizes], COLOURS[0]),
        line("Given pairs", [(size.copies, size.given_bleu_2) for size in sweep.sizes], COLOURS[1]),
    ]
    losses = [
        line(f"Copies: {size.copies}", loss_curve(size.losses), colour)
        for size, colour in zip(sweep.sizes, cycle(COLOURS))
    ]
    return {
        Path(SCORE_PLOT): line_plot(scores, "Deranged copies", "BLEU-2", sweep.setting, log_x=True),
        Path(LOSS_PLOT): line_plot(losses, "Step", "Training loss", sweep.setting),
    }
