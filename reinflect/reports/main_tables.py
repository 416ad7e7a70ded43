"""The tables that a paper would print: scores, paired differences and the ablation."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations

from reinflect.corpus.prediction import FALLBACK
from reinflect.reports.grid import Cell, Grid
from reinflect.scoring.answers import BASELINE
from reinflect.scoring.bootstrap import Resampled
from reinflect.scoring.comparison import Comparison
from reinflect.scoring.effect import Effect
from reinflect.scoring.interval import Interval
from reinflect.scoring.row_statistics import METRICS

MEAN = "Mean of languages"
Scores = Mapping[str, Mapping[str, tuple[list[Interval], list[float] | None]]]
"""By language, then by system: each metric, and its spread if there were several runs."""


def label(system: str) -> str:
    return f"{system} (baseline)" if system == BASELINE else system


def scores_with_mean(comparisons: Sequence[Comparison]) -> Scores:
    scores = {
        c.language: {system: (c.scores(system), found.spreads()) for system, found in c.original.items()}
        for c in comparisons
    }
    if means := _means(comparisons):
        scores[MEAN] = {system: (mean.intervals(), mean.spreads()) for system, mean in means.items()}
    return scores


def score_grid(comparisons: Sequence[Comparison], scores: Scores) -> Grid:
    groups = []
    for language, systems in scores.items():
        columns = zip(*(found for found, _ in systems.values()), strict=True)
        best = [max(score.value for score in column) if len(systems) > 1 else None for column in columns]
        rows = [
            [Cell(label(system))]
            + [
                Cell.of(s, s.value == best[n], spread=spreads[n] if spreads else None)
                for n, s in enumerate(found)
            ]
            for system, (found, spreads) in systems.items()
        ]
        groups.append((language, rows))
    caption = "Scores in points, with 95% intervals from resampling whole paradigms. The highest is in bold."
    counts = (
        (system, sum(a.system == system and a.permutation is None for a in c.answers))
        for c in comparisons
        for system in c.shown
    )
    if runs := [f"{count} runs of {system}" for system, count in dict.fromkeys(counts) if count > 1]:
        caption += f" Mean ± standard deviation of {', '.join(runs)}."
    return Grid(" ".join([caption, *fallbacks(comparisons)]), ["Language", "System", *METRICS], groups)


def fallbacks(comparisons: Sequence[Comparison]) -> list[str]:
    """A sentence for each system whose scores are not all its own."""
    counts: Counter[tuple[str, str]] = Counter()
    for comparison in comparisons:
        for found in comparison.answers:
            if FALLBACK in found.table.columns:
                counts[found.system, found.language] += sum(map(bool, found.table.column(FALLBACK)))
    return [
        f"The learner gave {count} of the answers of {system} in {language}."
        for (system, language), count in counts.most_common()
        if count
    ]


def difference_grid(comparisons: Sequence[Comparison]) -> Grid:
    groups = []
    for language, systems in {
        MEAN: _means(comparisons),
        **{c.language: c.original for c in comparisons},
    }.items():
        ranked = sorted(systems, key=lambda system: -systems[system].values[0])
        if rows := [
            [Cell(better), Cell(worse), *_differences((systems[better] - systems[worse]).intervals())]
            for better, worse in combinations(ranked, 2)
        ]:
            groups.append((language, rows))
    caption = (
        "System A minus system B on the same resampled paradigms, with 95% intervals. Bold: the interval "
        "excludes zero. There is no correction for the number of comparisons."
    )
    return Grid(caption, ["Language", "System A", "System B", *METRICS], groups)


def ablation_grid(effects: Sequence[Effect]) -> Grid:
    """Table 2 of Haley (2024), with intervals and the difference."""
    groups: dict[str, list[list[Cell]]] = {}
    for effect in effects:
        groups.setdefault(effect.language, []).extend(
            [
                [Cell(effect.system), Cell("original"), *map(Cell.of, effect.original)],
                [Cell(""), Cell("permuted"), *map(Cell.of, effect.permuted)],
                [Cell(""), Cell("difference"), *_differences(effect.difference)],
            ]
        )
    caption = (
        "Scores on the original and on permuted text, and permuted minus original, with 95% intervals from "
        "resampling paradigms and permutations. Bold: the interval excludes zero."
    )
    return Grid(caption, ["Language", "System", "Data", *METRICS], list(groups.items()))


def verdict_grid(effects: Sequence[Effect]) -> Grid:
    groups: dict[str, list[list[Cell]]] = {}
    for effect in effects:
        counts = map(Cell.count, (effect.paradigms, effect.permutations))
        verdict = Cell(effect.verdict, bold=True), Cell.of(effect.difference[0], signed=True)
        groups.setdefault(effect.language, []).append([Cell(effect.system), *verdict, *counts])
    caption = "The difference is accuracy on permuted text minus that on the original, with its 95% interval."
    headings = ["Language", "System", "Verdict", "Difference", "Paradigms", "Permutations"]
    return Grid(caption, headings, list(groups.items()))


def _differences(differences: Sequence[Interval]) -> list[Cell]:
    return [Cell.of(difference, difference.excludes_zero, signed=True) for difference in differences]


def _means(comparisons: Sequence[Comparison]) -> dict[str, Resampled]:
    """For the systems that answered in every language, if there are several."""
    return {
        system: Resampled.mean([c.original[system] for c in comparisons])
        for system in comparisons[0].shown
        if len(comparisons) > 1 and all(system in c.shown for c in comparisons)
    }
