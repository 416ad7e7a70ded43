"""A score or a difference with its 95% interval."""

from typing import NamedTuple

RESAMPLES = 10_000
MIN_GROUPS = 5
"""Resamples of fewer groups than this say nothing about the groups that were not seen."""


class Interval(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0
