"""A fine-tuning run's folder: the same run goes on in it, and a different one is kept out."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from reinflect.corpus.io.table import Table
from reinflect.errors import InputError
from reinflect.experiments.folder import FILE_NAME, RunFolder
from reinflect.files import PathLike, is_among
from reinflect.finetune.copies import Copies
from reinflect.finetune.recipe import Recipe
from reinflect.systems.settings import Settings
lazy from reinflect.finetune.training import Training

CHECKPOINT = "checkpoint.pt"


class TrainingFolder(RunFolder):
    """Nothing is written until there is work to keep, so a mistyped option does not claim the folder."""

    def __init__(
        self,
        options: Mapping[str, Any],
        recipe: Recipe,
        inputs: Sequence[Path | Table],
        out: PathLike | None,
        overwrite: bool,
    ) -> None:
        # In this order, the key is that of the folders that users have.
        chosen = {
            name: getattr(recipe, name)
            for name in ("model", "steps", "batch_size", "learning_rate", "shots", "seed")
        }
        options = {"command": "finetune", **options, **chosen}
        super().__init__("finetune", options, Settings(seed=recipe.seed), inputs, out, overwrite)
        others = [path for path in self.path.glob("*") if not is_among(path, self._inputs)]
        if others and not overwrite and not (self.path / FILE_NAME).exists():
            raise InputError(f"{others[0]} exists already; choose another --out, or pass --overwrite")
        # The inputs' order decides the sequences, so keys are not sorted.
        self.key = hashlib.sha256(json.dumps(self.manifest).encode()).hexdigest()[:16]

    def train(self, examples: Copies, recipe: Recipe, name: str = "") -> Training:
        """Train to the end, from the checkpoint if it is this training's."""
        training = Training(examples, recipe, self.path / CHECKPOINT, self.key + name, self.begin)
        training.finish()
        return training

    def begin(self) -> None:
        """Make the folder this run's."""
        if not self.holds_this_run():
            self.write()

    def drop_checkpoint(self) -> None:
        (self.path / CHECKPOINT).unlink(missing_ok=True)
