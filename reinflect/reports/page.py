"""Put a report's tables, plots and rows into its template."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

import jinja2

from reinflect.reports import main_tables, mistakes
from reinflect.reports.breakdowns import Breakdown
from reinflect.reports.plots import (
    COLOURS,
    GREY,
    Estimate,
    Point,
    Series,
    interval_plot,
    line_plot,
)
from reinflect.scoring.answers import BASELINE
from reinflect.scoring.comparison import Comparison
from reinflect.scoring.effect import MARGIN, Effect
from reinflect.scoring.interval import MIN_GROUPS
from reinflect.scoring.metrics import signatures
from reinflect.scoring.row_statistics import METRICS
from reinflect.version import VERSION

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def page(comparisons: Sequence[Comparison], manifests: Sequence[Mapping[str, Any]]) -> str:
    systems = list(dict.fromkeys(system for comparison in comparisons for system in comparison.shown))
    colours = {**dict(zip(systems, cycle(COLOURS))), BASELINE: GREY}
    scores = main_tables.scores_with_mean(comparisons)
    effects = [effect for comparison in comparisons for effect in comparison.effects]
    breakdowns = list(map(Breakdown, comparisons))
    return _TEMPLATES.get_template("report.html").render(
        comparisons=comparisons,
        systems=systems,
        has_baseline=BASELINE in systems,
        repeated=any(answers.repeat for comparison in comparisons for answers in comparison.answers),
        cross_validated=any(manifest["options"].get("command") == "evaluate" for manifest in manifests),
        scores=main_tables.score_grid(scores),
        score_plots=_score_plots(scores, colours),
        differences=main_tables.difference_grid(comparisons),
        effects=effects,
        ablation=main_tables.ablation_grid(effects),
        ablation_plots=_ablation_plots(effects, colours) if effects else [],
        breakdowns=breakdowns,
        confidence_plots=_confidence_plots(breakdowns, colours),
        kinds=mistakes.KINDS,
        signature=_signature(comparisons, manifests),
        margin=MARGIN,
        fewest_groups=MIN_GROUPS,
    )


def _score_plots(scores: main_tables.Scores, colours: Mapping[str, str]) -> list[str]:
    return [
        interval_plot(
            [
                (
                    language,
                    [
                        Estimate(main_tables.label(s), found[index], colours[s])
                        for s, found in systems.items()
                    ],
                )
                for language, systems in scores.items()
            ],
            metric,
        )
        for index, metric in enumerate(METRICS)
    ]


def _ablation_plots(effects: Sequence[Effect], colours: Mapping[str, str]) -> list[str]:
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
    return [
        interval_plot(pairs, "Accuracy"),
        interval_plot(list(differences.items()), "Permuted minus original"),
    ]


def _confidence_plots(breakdowns: Sequence[Breakdown], colours: Mapping[str, str]) -> list[str]:
    plots = []
    for breakdown in breakdowns:
        series = []
        for system in breakdown.verdicts:
            if points := [
                Point(x, y, 1.5 + 7 * (rows / len(breakdown.rows)) ** 0.5, f"{y:.0f}% of {rows} rows")
                for x, y, rows in breakdown.calibration(system)
            ]:
                series.append(Series(system, points, colours[system]))
        if series:
            plots.append(line_plot(series, "Confidence", "Accuracy", breakdown.language, diagonal=True))
    return plots


def _signature(comparisons: Sequence[Comparison], manifests: Sequence[Mapping[str, Any]]) -> str:
    """What it takes to get the tables again. It holds no path, because reports get shared."""
    resamples, seed = comparisons[0].resamples, comparisons[0].seed
    lines = [
        f"reinflect report PATH... --resamples {resamples} --seed {seed} --output report.html",
        f"intervals: version:{VERSION}|unit:paradigm|level:95|resamples:{resamples}|seed:{seed}",
        *(f"{metric}: {signature}" for metric, signature in signatures().items()),
        *(f"run: {json.dumps(manifest, ensure_ascii=False)}" for manifest in manifests),
    ]
    for comparison in comparisons:
        for system in comparison.shown:
            cells = [answers.table.rows for answers in comparison.answers if answers.system == system]
            digest = hashlib.sha256(json.dumps(cells).encode()).hexdigest()[:12]
            lines.append(f"cells: language:{comparison.language}|system:{system}|sha256:{digest}")
    return "\n".join(lines) + "\n"
