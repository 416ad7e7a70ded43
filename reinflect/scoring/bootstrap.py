"""95% intervals for any score that is a function of summed row statistics, when rows come in groups."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtrit

from reinflect.scoring.interval import MIN_GROUPS, RESAMPLES, Interval

Floats = NDArray[np.float64]

TAIL = 0.025
_NORMAL_QUANTILE = NormalDist().inv_cdf(1 - TAIL)
_CELLS_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class Resampled:
    """Some metrics, in points, and how far each resample strays from them.

    The difference of two that come from one call of `bootstrap` is paired.
    """

    values: Floats
    deviations: Floats
    """A row a resample, and a column a metric."""
    groups: int
    lowest: float = 0
    runs: Floats | None = None
    """The scores that `values` is the mean of: a row a run."""

    def __sub__(self, other: Resampled) -> Resampled:
        return Resampled(self.values - other.values, self.deviations - other.deviations, self.groups, -100)

    @classmethod
    def mean(cls, parts: Sequence[Resampled]) -> Resampled:
        runs = [part.runs for part in parts if part.runs is not None]
        aligned = len(runs) == len(parts) and len(set(map(len, runs))) == 1
        return cls(
            np.mean([part.values for part in parts], axis=0),
            np.mean([part.deviations for part in parts], axis=0),
            min(part.groups for part in parts),
            parts[0].lowest,
            np.mean(runs, axis=0) if aligned else None,
        )

    def spreads(self) -> list[float] | None:
        """Each metric's standard deviation over the runs, if there are several."""
        return None if self.runs is None or len(self.runs) < 2 else self.runs.std(axis=0, ddof=1).tolist()

    def intervals(self) -> list[Interval]:
        """One a metric. With too few groups to say anything, it is the whole scale."""
        # Rounding keeps floating-point dust from making equal scores differ.
        values = self.values.round(9) + 0.0
        if self.groups < MIN_GROUPS:
            return [Interval(value, self.lowest, 100) for value in values.tolist()]
        below, above = np.quantile(self.deviations, [TAIL, 1 - TAIL], axis=0)
        ends = (values + [np.minimum(below, 0), np.maximum(above, 0)]).clip(self.lowest, 100).round(9) + 0.0  # noqa: RUF005
        return list(map(Interval, values.tolist(), *ends.tolist(), strict=True))


def bootstrap(
    systems: Sequence[ArrayLike],
    score: Callable[[Floats], Floats],
    groups: ArrayLike,
    resamples: int = RESAMPLES,
    seed: int = 0,
    conditions: Sequence[ArrayLike] | None = None,
) -> list[Resampled]:
    """Resample whole groups, such as paradigms or sentences, in the same way for every system.

    A system is an array of rows by statistics, such as `[right, 1]` for accuracy. `score` turns an array of
    totals by statistics into one of totals by metrics. A system that was run under several random
    conditions, such as permutations, is a stack of such arrays: it gets their mean score, and the conditions
    are resampled too. `conditions` numbers each system's runs, where some are repeats of one condition.
    """
    rng = np.random.default_rng(seed % 2**64)
    _, group_of, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    stacks = [np.array(system, dtype=float, ndmin=3) for system in systems]
    runs = np.concatenate(stacks)
    by_group = np.zeros((len(sizes), len(runs), runs.shape[-1]))
    np.add.at(by_group, group_of, runs.swapaxes(0, 1))

    observed = score(by_group.sum(axis=0))
    step = max(1, _CELLS_AT_ONCE // max(len(sizes), by_group[0].size))
    resampled = np.empty((resamples, *observed.shape))
    for start in range(0, resamples, step):
        batch = resampled[start : start + step]
        totals = _counts(len(batch), len(sizes), rng) @ by_group.reshape(len(sizes), -1)
        batch[:] = score(totals.reshape(-1, runs.shape[-1])).reshape(batch.shape)
    # Groups of unequal size are worth fewer equal ones (Kish's effective sample size).
    strays = (resampled - observed) * _widening(sizes.sum() ** 2 / (sizes**2).sum())

    found = []
    for index, end in enumerate(np.cumsum([len(stack) for stack in stacks])):
        own = slice(end - len(stacks[index]), end)
        numbers = conditions[index] if conditions else range(len(stacks[index]))
        members = np.unique(numbers)[:, None] == numbers
        weights, count = members / members.sum(axis=1, keepdims=True), len(members)
        means = weights @ observed[own]
        values = means.mean(axis=0)
        deviations = weights.mean(axis=0) @ strays[:, own]
        if count > 1:
            deviations += _counts(resamples, count, rng) @ (means - values) / count * _widening(count)
        found.append(Resampled(values, deviations, len(sizes), runs=observed[own]))
    return found


def widened_to_wilson(accuracy: Interval, rows: int) -> Interval:
    """Widen to the interval of independent rows. Resampling alone is sure of an accuracy of 0 or 100."""
    share, weight = accuracy.value / 100, _NORMAL_QUANTILE**2 / rows
    centre = 100 * (share + weight / 2) / (1 + weight)
    reach = 100 * (weight * share * (1 - share) + weight**2 / 4) ** 0.5 / (1 + weight)
    low, high = min(accuracy.low, centre - reach), max(accuracy.high, centre + reach)
    return Interval(accuracy.value, max(0.0, low), min(100.0, high))


def _counts(resamples: int, items: int, rng: np.random.Generator) -> Floats:
    """How often each resample draws each item."""
    cells = rng.integers(items, size=(resamples, items)) + items * np.arange(resamples)[:, None]
    return np.bincount(cells.ravel(), minlength=cells.size).reshape(cells.shape).astype(float)


def _widening(items: float) -> float:
    """Resamples of few items stray too little. This is the factor that turns a z interval into Student's."""
    items = max(items, 2)
    return float((items / (items - 1)) ** 0.5 * stdtrit(items - 1, 1 - TAIL) / _NORMAL_QUANTILE)
