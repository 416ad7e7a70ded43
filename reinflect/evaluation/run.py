"""A run: the one place where `submit`, `ablate` and `evaluate` train systems and write their folder."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from reinflect.corpus.example import Example
from reinflect.corpus.table import Table
from reinflect.errors import InputError
from reinflect.evaluation.answers import Answers
from reinflect.evaluation.manifest import Manifest
from reinflect.files import PathLike, refuse_to_overwrite, safe_name, write_atomically
from reinflect.llm import reply_log
from reinflect.llm.calls import calling_models
from reinflect.systems.protocol import Settings
from reinflect.systems.registry import module_for
from reinflect.systems.trained import TrainedSystem, train

if TYPE_CHECKING:
    from reinflect.evaluation.comparison import Comparison

REPORT = "report.html"

Result = TypeVar("Result")


class Run:
    """Gathers results, and writes nothing until all are in."""

    def __init__(
        self,
        name: str,
        systems: Sequence[str],
        options: Mapping[str, Any],
        settings: Settings,
        inputs: Sequence[Path],
        out: PathLike | None,
        overwrite: bool,
    ) -> None:
        if not systems or len(set(map(safe_name, systems))) != len(systems):
            raise InputError("name at least one system, and each only once")
        for system in systems:
            module_for(system)
        self._settings = settings
        self._inputs = inputs
        self._manifest = Manifest.of({**options, "systems": list(systems)}, settings, inputs)
        self.folder = self._manifest.folder(out, name, overwrite)
        self._tables: dict[Path, Table] = {}
        self._answers: dict[Path, Answers] = {}

    def perform(self, work: Callable[[], Result]) -> Result:
        """Do all the predicting. `work` writes nothing, and may be done more than once."""
        return calling_models(work, self._settings, log_to=self.folder / reply_log.FILE_NAME)

    def train(self, examples: Sequence[Example], system: str, repeat: int = 0) -> TrainedSystem:
        """Each repeat has a seed and replies of its own."""
        settings = replace(self._settings, seed=self._settings.seed + repeat, repeat=repeat)
        return train(examples, system, settings)

    def add_table(self, system: str, stem: str, table: Table) -> Path:
        path = Path(safe_name(system), f"{stem}.tsv")
        self._tables[path] = table
        return path

    def add(self, answers: Answers, split: str = "dev") -> None:
        """Keep answers for the folder and for the report."""
        stem = f"{answers.language}-{split}"
        stem += "" if answers.permutation is None else f".permutation-{answers.permutation}"
        stem += f".repeat-{answers.repeat}" if answers.repeat else ""
        self._answers[self.add_table(answers.system, stem, answers.table)] = answers

    @property
    def report(self) -> Path | None:
        """None if no answer can be scored."""
        return self.folder / REPORT if self._answers else None

    def write(self, **results: Any) -> list["Comparison"]:
        """Write the tables, the manifest with `results` in it, and the report."""
        for path in self._tables:
            refuse_to_overwrite(self.folder / path, self._inputs)
        for path, table in self._tables.items():
            table.write(self.folder / path)
        self._manifest.write(self.folder, self._answers, **results)
        (self.folder / REPORT).unlink(missing_ok=True)
        if not self.report:
            return []
        from reinflect.evaluation.comparison import compare
        from reinflect.evaluation.reports.page import page

        comparisons = compare(list(self._answers.values()), seed=self._settings.seed)
        write_atomically(self.report, page(comparisons, [self._manifest]))
        return comparisons
