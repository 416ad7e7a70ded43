"""One self-contained HTML report, for any team's prediction files or for a run's folder."""

import logging
from pathlib import Path

from reinflect.corpus.io.table import Table, Tables, table_list
from reinflect.errors import InputError
from reinflect.experiments.gathering import baselines, gather, split_name
from reinflect.files import PathLike, Paths, path_list, refuse_to_overwrite, write_all
from reinflect.scoring.interval import RESAMPLES
lazy from reinflect.reports.contents import Contents
lazy from reinflect.reports.page import render
lazy from reinflect.scoring.comparison import compare

RESAMPLE_LIMITS = (100, 100_000)

log = logging.getLogger(__name__)


def report(
    paths: Tables,
    output: PathLike,
    *,
    data: PathLike | None = None,
    permuted: Paths = (),
    export: PathLike | None = None,
    resamples: int = RESAMPLES,
    seed: int | None = None,
    overwrite: bool = False,
) -> Path:
    """Write the report on run folders and tables of predictions.

    Each keyword is the option of `reinflect report`. A path may be `NAME=PATH`; other tables are numbered.
    """
    fewest, most = RESAMPLE_LIMITS
    if not fewest <= resamples <= most:
        raise InputError(f"--resamples must be from {fewest} to {most:,}")
    given = table_list(paths)
    answers, manifests = gather(given, path_list(permuted))
    inputs = [found.table.name for found in answers]
    refuse_to_overwrite(output, inputs, overwrite)
    if export is not None and Path(export).is_file():
        raise InputError(f"{export}: this is a file; --export takes a folder")
    if Path(output).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{output}: a report is a web page; give it a name that ends in .html")
    if data is not None:
        answers += baselines(answers, data)
    if seed is None:
        seed = manifests[0]["seed"] if manifests else 0
    contents = Contents(compare(answers, resamples, seed))
    arguments = _without_paths([each.name if isinstance(each, Table) else each for each in given])
    arguments += ["--permuted", *_without_paths(permuted)] if permuted else []
    arguments += ["--data", "DIR"] if data is not None else []
    files = {} if export is None else {Path(export, name): content for name, content in contents.files()}
    for path in files:
        refuse_to_overwrite(path, inputs, overwrite)
    write_all({Path(output): render(contents, manifests, arguments), **files}, overwrite)
    for effect in contents.effects:
        log.info(
            "%s, %s: %s (%+.2f points, 95%% interval %+.2f to %+.2f)",
            effect.language,
            effect.system,
            effect.verdict,
            *effect.difference[0],
        )
    if files:
        log.info("Tables and figures: %d files in %s", len(files), export)
    return Path(output)


def _without_paths(paths: Paths) -> list[str]:
    return [f"{name}=PATH" if name else "PATH" for name, _ in map(split_name, path_list(paths))]
