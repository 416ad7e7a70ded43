"""A fine-tuning run's folder: the same run goes on in it, and a different one is kept out."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reinflect.errors import InputError
from reinflect.evaluation.manifest import FILE_NAME, Manifest
from reinflect.files import PathLike
from reinflect.finetune.copies import Copies
from reinflect.finetune.recipe import Recipe
from reinflect.systems.protocol import Settings

if TYPE_CHECKING:
    from reinflect.finetune.training import Training

CHECKPOINT = "checkpoint.pt"


class RunFolder:
    """Nothing is written until there is work to keep, so a mistyped option does not claim the folder."""

    def __init__(
        self,
        options: Mapping[str, Any],
        recipe: Recipe,
        inputs: Sequence[PathLike],
        out: PathLike | None,
        overwrite: bool,
    ) -> None:
        chosen = {field.name: getattr(recipe, field.name) for field in fields(Recipe)}
        self._manifest = Manifest.of(
            {"command": "finetune", **options, **chosen}, Settings(seed=recipe.seed), list(map(Path, inputs))
        )
        self.path = self._manifest.folder(out, "finetune", overwrite)
        if not overwrite and any(self.path.glob("*")) and not (self.path / FILE_NAME).exists():
            raise InputError(f"{self.path} holds other files; choose another --out, or pass --overwrite")
        # The inputs' order decides the sequences, so keys are not sorted.
        self.key = hashlib.sha256(json.dumps(self._manifest.run).encode()).hexdigest()[:16]

    def train(self, lessons: Copies, recipe: Recipe, name: str = "") -> "Training":
        """Train to the end, from the checkpoint if it is this training's."""
        from reinflect.finetune.training import Training

        training = Training(lessons, recipe, self.path / CHECKPOINT, self.key + name, self.record)
        training.finish()
        return training

    def record(self, **results: Any) -> None:
        self._manifest.write(self.path, {}, **results)

    def drop_checkpoint(self) -> None:
        (self.path / CHECKPOINT).unlink(missing_ok=True)
