"""Fine-tune on training tables. The result is a system."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from reinflect.corpus.io.table import Table, Tables, read_examples, table_list
from reinflect.corpus.training import TrainingSet
from reinflect.errors import InputError
from reinflect.experiments.folder import FILE_NAME
from reinflect.files import PathLike, refuse_input_as_output, write_all
from reinflect.finetune.copies import Copies, TableRows
from reinflect.finetune.folder import TrainingFolder
from reinflect.finetune.losses import loss_record
from reinflect.finetune.recipe import COPIES, Recipe, limit_copies
from reinflect.systems.finetuned import METADATA, PREFIX, WEIGHTS, Metadata, fingerprint

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Tuned:
    folder: Path
    rows: int
    copies: int
    losses: list[float]
    """One a step."""

    @property
    def system(self) -> str:
        """The name that `--system`, `train`, `submit` and `ablate` take."""
        return f"{PREFIX}{self.folder}"

    def record(self) -> dict[str, object]:
        return {"system": self.system, "rows": self.rows, "copies": self.copies, **loss_record(self.losses)}


def finetune_table(
    train: Tables | Mapping[str, Tables],
    *,
    copies: int = COPIES,
    recipe: Recipe | None = None,
    out: PathLike | None = None,
    overwrite: bool = False,
) -> Tuned:
    """Fine-tune on one language's tables, or on each language's by its name: one model learns them all."""
    recipe = recipe or Recipe()
    limit_copies([copies])
    if isinstance(train, Mapping):
        files = {name: table_list(given) for name, given in train.items()}
    else:
        given = table_list(train)
        files = {", ".join(each.name if isinstance(each, Table) else str(each) for each in given): given}
    if not files:
        raise InputError("name at least one language to train on")
    tables = [
        TableRows(name, TrainingSet(read_examples(paths)), recipe.shots) for name, paths in files.items()
    ]
    options = {"copies": copies, "files_by_language": list(map(len, files.values()))}
    run = TrainingFolder(
        options, recipe, [path for paths in files.values() for path in paths], out, overwrite
    )
    refuse_input_as_output(run.path / WEIGHTS, [Path(recipe.model).expanduser()])
    rows = sum(map(len, tables))

    with run.reserved():
        with suppress(InputError):
            if (metadata := Metadata.read(run.path)).run == run.key:
                log.info("%s holds this run, finished", run.path)
                run.begin()
                return Tuned(run.path, rows, copies, metadata.losses)
        run.claim([FILE_NAME, METADATA, *(Path(WEIGHTS, p.name) for p in (run.path / WEIGHTS).glob("*.*"))])
        training = run.train(Copies(tables, copies, recipe.seed), recipe)
        learnt = sorted({fingerprint(row.query) for table in tables for row in table.rows})
        with TemporaryDirectory(dir=run.path) as name:
            training.model.save((staged := Path(name)) / WEIGHTS)
            Metadata(run.key, recipe.shots, learnt, training.losses).write(staged)
            saved = [*(staged / WEIGHTS).iterdir(), staged / METADATA]
            write_all({run.path / path.relative_to(staged): path.read_bytes() for path in saved}, overwrite)
        run.drop_checkpoint()
    return Tuned(run.path, rows, copies, training.losses)
