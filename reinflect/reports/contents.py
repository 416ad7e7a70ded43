"""A report's tables and figures, each under the name of the file that it is exported to."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import cycle

lazy from vl_convert import svg_to_pdf

from reinflect.corpus.io.cells import format_cells
from reinflect.files import safe_name
from reinflect.reports import main_tables, row_tables
from reinflect.reports.breakdowns import Breakdown
from reinflect.reports.grid import Grid
from reinflect.reports.latex import latex
from reinflect.reports.plots import COLOURS, GREY, Estimate, Point, Series, interval_plot, line_plot
from reinflect.scoring.answers import BASELINE
from reinflect.scoring.comparison import Comparison
from reinflect.scoring.effect import Effect
from reinflect.scoring.row_statistics import METRICS

FIRST_RUN = " A system with several runs is represented by its first."


class Contents:
    def __init__(self, comparisons: Sequence[Comparison]) -> None:
        self.comparisons = comparisons
        self.systems = list(dict.fromkeys(system for c in comparisons for system in c.shown))
        self.effects = [effect for comparison in comparisons for effect in comparison.effects]
        self.breakdowns = list(map(Breakdown, comparisons))
        self._colours = {**dict(zip(self.systems, cycle(COLOURS))), BASELINE: GREY}
        self._scores = main_tables.scores_with_mean(comparisons)
        self.tables = {name: grid for name, grid in self._tables().items() if grid.groups}
        self.figures = {
            **_score_plots(self._scores, self._colours),
            **(_ablation_plots(self.effects, self._colours) if self.effects else {}),
            **_confidence_plots(self.breakdowns, self._colours),
        }
        """As SVG."""

    def files(self) -> Iterator[tuple[str, str | bytes]]:
        """Every table as LaTeX and CSV, and every figure as PDF."""
        for name, grid in self.tables.items():
            yield f"{safe_name(name)}.tex", latex(grid)
            yield (file := f"{safe_name(name)}.csv"), format_cells(*grid.sheet(), file)
        for name, plot in self.figures.items():
            yield f"{safe_name(name)}.pdf", svg_to_pdf(plot)

    def _tables(self) -> dict[str, Grid]:
        counted = {
            "mends-and-breaks": row_tables.mending_grid(self.breakdowns),
            "error-kinds": row_tables.kind_grid(self.breakdowns),
        }
        for breakdown in self.breakdowns:
            counted[f"changes-{breakdown.language}"] = row_tables.change_grid(breakdown)
            counted[f"tags-{breakdown.language}"] = row_tables.tag_grid(breakdown)
            counted[f"edits-{breakdown.language}"] = row_tables.edit_grid(breakdown)
        if any(found.repeat for comparison in self.comparisons for found in comparison.answers):
            counted = {
                name: replace(grid, caption=grid.caption + FIRST_RUN) for name, grid in counted.items()
            }
        return {
            "scores": main_tables.score_grid(self.comparisons, self._scores),
            "differences": main_tables.difference_grid(self.comparisons),
            "verdicts": main_tables.verdict_grid(self.effects),
            "ablation": main_tables.ablation_grid(self.effects),
            **counted,
        }


def _score_plots(scores: main_tables.Scores, colours: Mapping[str, str]) -> dict[str, str]:
    plots = {}
    for index, metric in enumerate(METRICS):
        groups = [
            (
                language,
                [Estimate(main_tables.label(s), found[index], colours[s]) for s, (found, _) in own.items()],
            )
            for language, own in scores.items()
        ]
        plots[f"scores-{metric.lower()}"] = interval_plot(groups, metric)
    return plots


def _ablation_plots(effects: Sequence[Effect], colours: Mapping[str, str]) -> dict[str, str]:
    pairs = []
    differences: dict[str, list[Estimate]] = {}
    for effect in effects:
        colour = colours[effect.system]
        both = [
            Estimate("original", effect.original[0], colour),
            Estimate("permuted", effect.permuted[0], colour, True),
        ]
        pairs.append((f"{effect.language}: {effect.system}", both))
        differences.setdefault(effect.language, []).append(
            Estimate(effect.system, effect.difference[0], colour)
        )
    return {
        "ablation-accuracy": interval_plot(pairs, "Accuracy"),
        "ablation-difference": interval_plot(list(differences.items()), "Permuted minus original"),
    }


def _confidence_plots(breakdowns: Sequence[Breakdown], colours: Mapping[str, str]) -> dict[str, str]:
    plots = {}
    for breakdown in breakdowns:
        series = []
        for system in breakdown.verdicts:
            if points := [
                Point(x, y, 1.5 + 7 * (rows / len(breakdown.rows)) ** 0.5, f"{y:.0f}% of {rows} rows")
                for x, y, rows in breakdown.calibration(system)
            ]:
                series.append(Series(system, points, colours[system]))
        if series:
            plot = line_plot(series, "Confidence", "Accuracy", breakdown.language, diagonal=True)
            plots[f"confidence-{breakdown.language}"] = plot
    return plots
