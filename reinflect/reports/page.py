"""Put a report's tables, plots and rows into its template."""

import hashlib
import json
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2

from reinflect.fonts import font_css
from reinflect.reports import main_tables, mistakes
from reinflect.reports.contents import Contents
from reinflect.reports.latex import latex
from reinflect.scoring.answers import BASELINE
from reinflect.scoring.comparison import Comparison
from reinflect.scoring.effect import MARGIN
from reinflect.scoring.interval import MIN_GROUPS
from reinflect.scoring.metrics import signatures
from reinflect.version import VERSION

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["latex"] = latex


def page(comparisons: Sequence[Comparison], manifests: Sequence[Mapping[str, Any]]) -> str:
    """The report that a run writes for itself."""
    return render(Contents(comparisons), manifests, ["PATH"])


def render(contents: Contents, manifests: Sequence[Mapping[str, Any]], arguments: Sequence[str]) -> str:
    """`arguments` are those of `reinflect report` that name its input, with every path left out."""
    return _TEMPLATES.get_template("report.html").render(
        comparisons=contents.comparisons,
        systems=contents.systems,
        breakdowns=contents.breakdowns,
        tables=contents.tables,
        plots=contents.figures,
        has_baseline=BASELINE in contents.systems,
        has_confidence=any(name.startswith("confidence") for name in contents.figures),
        fallbacks=main_tables.fallbacks(contents.comparisons),
        cross_validated=any(manifest["options"].get("command") == "evaluate" for manifest in manifests),
        kinds=mistakes.KINDS,
        signature=_signature(contents.comparisons, manifests, arguments),
        font=font_css(),
        margin=MARGIN,
        fewest_groups=MIN_GROUPS,
    )


def _signature(
    comparisons: Sequence[Comparison], manifests: Sequence[Mapping[str, Any]], arguments: Sequence[str]
) -> str:
    """What it takes to get the tables again. It holds no path, because reports get shared."""
    resamples, seed = comparisons[0].resamples, comparisons[0].seed
    options = f"--resamples {resamples} --seed {seed} --output report.html"
    lines = [
        f"reinflect report {shlex.join(arguments)} {options}",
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
