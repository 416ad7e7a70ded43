"""How often the 95% interval of a difference covers the truth, in a simulation with grouped rows."""

import numpy as np
from numpy.typing import ArrayLike

from reinflect.scoring.bootstrap import Floats, bootstrap

TRUE_DIFFERENCE = -10


def counted(right: ArrayLike) -> Floats:
    return np.stack([right, np.ones(np.shape(right))], axis=-1)


def accuracy(totals: Floats) -> Floats:
    return 100 * totals[:, :1] / totals[:, 1:]


def coverage(paradigms: int, permutations: int, trials: int, resamples: int, by_row: bool = False) -> float:
    """Paradigms differ in size, in difficulty and in what they lose; several permutations differ too."""
    chance = np.random.default_rng(0)
    covered = 0
    for trial in range(trials):
        groups = np.repeat(range(paradigms), chance.integers(2, 40, paradigms))
        original = chance.uniform(0.5, 0.7, paradigms)
        permuted = original + TRUE_DIFFERENCE / 100 + chance.uniform(-0.3, 0.3, paradigms)
        shifts = chance.uniform(-0.1, 0.1, (permutations, 1)) * (permutations > 1)
        rates = (original[groups], permuted[groups] + shifts)
        systems = [counted(chance.random(rate.shape) < rate) for rate in rates]
        before, after = bootstrap(
            systems, accuracy, range(len(groups)) if by_row else groups, resamples, trial
        )
        [difference] = (after - before).intervals()
        covered += difference.low <= TRUE_DIFFERENCE <= difference.high
    return covered / trials


def main() -> None:
    for paradigms in (5, 15, 45):
        shares = (f"{count}: {coverage(paradigms, count, 1000, 2000):.1%}" for count in (1, 2, 5))
        by_row = coverage(paradigms, 1, 300, 500, by_row=True)
        print(f"{paradigms} paradigms, by permutations: {', '.join(shares)}; resampling rows: {by_row:.0%}")


if __name__ == "__main__":
    main()
