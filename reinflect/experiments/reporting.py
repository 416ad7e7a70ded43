"""One self-contained HTML report, for any team's prediction files or for a run's folder."""

from collections.abc import Sequence
from pathlib import Path

from reinflect.errors import InputError
from reinflect.experiments.gathering import baselines, gather
from reinflect.files import PathLike, refuse_to_overwrite, write_atomically
from reinflect.scoring.interval import RESAMPLES

RESAMPLE_LIMITS = (100, 100_000)


def report(
    paths: PathLike | Sequence[PathLike],
    output: PathLike,
    *,
    data: PathLike | None = None,
    resamples: int = RESAMPLES,
    seed: int | None = None,
) -> Path:
    """`data` is a data folder: its training files add the baseline, and which changes were seen."""
    from reinflect.reports.page import page
    from reinflect.scoring.comparison import compare

    fewest, most = RESAMPLE_LIMITS
    if not fewest <= resamples <= most:
        raise InputError(f"--resamples must be from {fewest} to {most:,}")
    given = paths if isinstance(paths, Sequence) and not isinstance(paths, str) else [paths]
    answers, manifests = gather(list(map(Path, given)))
    refuse_to_overwrite(output, [found.table.name for found in answers])
    if Path(output).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{output}: a report is a web page; give it a name that ends in .html")
    if data is not None:
        answers += baselines(answers, data)
    if seed is None:
        seed = manifests[0]["seed"] if manifests else 0
    write_atomically(output, page(compare(answers, resamples, seed), manifests))
    return Path(output)
