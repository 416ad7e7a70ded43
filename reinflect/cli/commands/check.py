"""Report what is wrong or odd in a table, a data folder or a submission zip.

Give a zip together with its data folder to compare it with the test files.
"""

from dataclasses import asdict, dataclass
from pathlib import Path

from reinflect.cli.printing import print_json
from reinflect.cli.shared_options import WithJson
from reinflect.errors import InputError
from reinflect.evaluation.checks import check
from reinflect.options import option


@dataclass(frozen=True, kw_only=True)
class Options(WithJson):
    paths: list[Path] = option("tables, data folders and zips", args=["paths"], nargs="+", metavar="PATH")


def run(options: Options) -> None:
    findings = check(options.paths)
    if options.json:
        print_json([asdict(finding) for finding in findings])
    else:
        print("\n".join(f"{finding.level}: {finding.message}" for finding in findings) or "Nothing is wrong.")
    if errors := [finding.message for finding in findings if finding.level == "error"]:
        raise InputError(errors[0] + (f" (and {len(errors) - 1} more)" if errors[1:] else ""))
