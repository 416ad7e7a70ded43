"""How a model is fine-tuned. The paper names its model and its sizes; the other defaults are ours."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Optional

from reinflect.errors import InputError
from reinflect.options import WithSeed, option

MODEL = "google/byt5-small"
COPIES = 1_000
"""The size at which the paper's scores peak."""
MAX_COPIES = 2_000
STEPS, BATCH_SIZE, LEARNING_RATE = 3_000, 8, 3e-4
MAX_SEQUENCES = 10_000_000


@dataclass(frozen=True, kw_only=True)
class Recipe(WithSeed):
    """How to fine-tune. Each field is the option of `reinflect finetune` of the same name."""

    model: str = option(
        f"a Hugging Face model, a folder, or tiny, which is built in and untrained (default: {MODEL})",
        MODEL,
        metavar="NAME",
    )
    steps: int = option(f"updates of the weights (default: {STEPS})", STEPS, metavar="N")
    batch_size: int = option(f"sequences an update (default: {BATCH_SIZE})", BATCH_SIZE, metavar="N")
    learning_rate: float = option(f"at its peak (default: {LEARNING_RATE})", LEARNING_RATE, metavar="RATE")
    shots: Optional[int] = option(
        "solved pairs before each question (default: all of a puzzle's, or a table row's exemplars)",
        None,
        metavar="N",
    )

    def __post_init__(self) -> None:
        if self.steps < 1 or self.batch_size < 1:
            raise InputError("--steps and --batch-size must be at least 1")
        if self.steps * self.batch_size > MAX_SEQUENCES:
            raise InputError(f"--steps times --batch-size is past the limit of {MAX_SEQUENCES:,}")
        if not 0 < self.learning_rate < math.inf:
            raise InputError("--learning-rate must be a number above 0")
        if self.shots is not None and self.shots < 0:
            raise InputError("--shots cannot be negative")


def limit_copies(sizes: Iterable[int]) -> list[int]:
    """Each size once, the smallest first."""
    ordered = sorted(set(sizes))
    if not ordered or ordered[0] < 1 or ordered[-1] > MAX_COPIES:
        raise InputError(f"--copies must be from 1 to {MAX_COPIES:,}")
    return ordered
