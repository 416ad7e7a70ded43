"""Sum up a training's losses, which are noisy from step to step."""

import math
from collections.abc import Sequence
from statistics import fmean

STRETCHES = 20


def loss_curve(losses: Sequence[float]) -> list[tuple[int, float]]:
    """The last step and the mean loss of each twentieth of the training."""
    size = math.ceil(len(losses) / STRETCHES)
    ends = reversed(range(len(losses), 0, -size))
    return [(end, fmean(losses[max(0, end - size) : end])) for end in ends]


def loss_record(losses: Sequence[float]) -> dict[str, float]:
    curve = loss_curve(losses)
    return {"first_loss": curve[0][1], "last_loss": curve[-1][1]}
