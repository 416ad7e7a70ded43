"""Train a model on copies, with a checkpoint from which the same run goes on exactly."""

import io
import logging
import math
import random
import time
from collections.abc import Callable
from pathlib import Path
from statistics import fmean

lazy import torch

from reinflect.errors import RunError
from reinflect.files import write_atomically
from reinflect.finetune.copies import Copies
from reinflect.finetune.recipe import Recipe
from reinflect.llm.local.seq2seq import Seq2Seq
from reinflect.progress import track

CHECKPOINT_SECONDS = 300
WARM_UP = 0.05
"""The share of the steps in which the learning rate rises. It then falls in a line to zero."""
LARGEST_GRADIENT = 1.0
REMARKS = 10
RESUME = "Run the same command again to resume from the checkpoint."

log = logging.getLogger(__name__)


class Training:
    """`key` tells this training's checkpoint from another's. `before_saving` prepares its folder."""

    def __init__(
        self, examples: Copies, recipe: Recipe, checkpoint: Path, key: str, before_saving: Callable[[], None]
    ) -> None:
        self.model = Seq2Seq(recipe.model, _seed(recipe.seed, "weights"))
        self.losses: list[float] = []
        self._examples, self._recipe = examples, recipe
        self._checkpoint, self._key, self._before_saving = checkpoint, key, before_saving
        self._optimizer = torch.optim.AdamW(self.model.network.parameters(), fused=True)
        self._order = _order(len(examples), recipe)
        if checkpoint.exists():
            self._resume()

    def finish(self) -> None:
        steps = self._recipe.steps
        passes = len(self._order) / len(self._examples)
        log.info(
            "%s on %s: %s steps, %.2f passes over %s sequences",
            *(self._recipe.model, self.model.device, f"{steps:,}", passes, f"{len(self._examples):,}"),
        )
        saved, every = time.monotonic(), math.ceil(steps / REMARKS)
        for step in track(range(len(self.losses), steps), "Training"):
            try:
                loss = self._find_gradients(step)
            except KeyboardInterrupt:
                if not self.losses:
                    raise
                # The weights are whole here. In the middle of an update, the last checkpoint has to do.
                self.save()
                raise KeyboardInterrupt(RESUME) from None
            self._optimizer.param_groups[0]["lr"] = self._recipe.learning_rate * _schedule(step, steps)
            with self.model.needing_memory("choose a smaller model"):
                self._optimizer.step()
            self.losses.append(loss)
            if len(self.losses) % every == 0:
                log.info("  step %s: loss %.3f", f"{len(self.losses):,}", fmean(self.losses[-every:]))
            if time.monotonic() - saved >= CHECKPOINT_SECONDS:
                self.save()
                saved = time.monotonic()
        self.save()

    def save(self) -> None:
        state = {
            "key": self._key,
            "losses": self.losses,
            "weights": self.model.network.state_dict(),
            "optimizer": self._optimizer.state_dict(),
        }
        torch.save(state, content := io.BytesIO())
        self._before_saving()
        write_atomically(self._checkpoint, content.getvalue(), overwrite=True)

    def _resume(self) -> None:
        try:
            state = torch.load(self._checkpoint, map_location="cpu", weights_only=True)
        except Exception as error:  # Damage shows as an error of zip, of pickle or of torch.
            raise RunError(f"{self._checkpoint} is damaged; delete it to train from the start") from error
        if state.get("key") == self._key:
            self.model.network.load_state_dict(state["weights"])
            self._optimizer.load_state_dict(state["optimizer"])
            self.losses = state["losses"]
            log.info("Resuming after step %s", f"{len(self.losses):,}")

    def _find_gradients(self, step: int) -> float:
        size = self._recipe.batch_size
        batch = [self._examples[number] for number in self._order[step * size : (step + 1) * size]]
        torch.manual_seed(_seed(self._recipe.seed, step))  # Dropout is then the same after a resumption.
        self._optimizer.zero_grad()
        with self.model.needing_memory("lower --batch-size or --shots"):
            loss = self.model.loss(
                [example.input for example in batch], [example.answer for example in batch]
            )
            loss.backward()
        if not torch.nn.utils.clip_grad_norm_(self.model.network.parameters(), LARGEST_GRADIENT).isfinite():
            raise RunError(f"training diverged at step {step + 1:,}; lower --learning-rate")
        return loss.item()


def _order(count: int, recipe: Recipe) -> list[int]:
    """Shuffled passes over the sequences, for as long as the steps last."""
    rng = random.Random(str(recipe.seed))
    order: list[int] = []
    while wanted := recipe.steps * recipe.batch_size - len(order):
        order += rng.sample(range(count), min(count, wanted))
    return order


def _schedule(step: int, steps: int) -> float:
    rise = math.ceil(WARM_UP * steps)
    return min((step + 1) / rise, (steps - step) / (steps - rise + 1))


def _seed(seed: int, purpose: object) -> int:
    return random.Random(f"{seed} {purpose}").getrandbits(63)
