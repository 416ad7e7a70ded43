"""Report what is wrong or odd in a table, a data folder or a submission zip.

It looks for conflicting targets, typos in tags, mixed apostrophes, swapped words, and rows
that the learner doubts. Give a zip together with its data folder to compare it with the test files.
With --grammar, it says which rows each lexicon, affix and rule explains, and which contradict it.
"""

import sys
from dataclasses import asdict, dataclass
from pathlib import Path

from reinflect.checks.findings import findings
from reinflect.cli.printing import print_json, until_closed
from reinflect.cli.shared_options import WithJson
from reinflect.errors import InputError
from reinflect.options import option
from reinflect.systems.settings import LearnerSettings


@dataclass(frozen=True, kw_only=True)
class Options(LearnerSettings, WithJson):
    paths: list[Path] = option("tables, data folders and zips", args=["paths"], nargs="+", metavar="PATH")
    quick: bool = option("leave out the learner's opinion of the training rows", False)


def run(options: Options) -> None:
    found = []
    for finding in findings(options.paths, grammar=options.grammar, quick=options.quick, seed=options.seed):
        found.append(finding)
        if not options.json:
            with until_closed(sys.stdout):
                print(f"{finding.level}: {finding.message}")
    with until_closed(sys.stdout):
        if options.json:
            print_json([asdict(finding) for finding in found])
        elif not found:
            print("Nothing is wrong.")
    if errors := [finding.message for finding in found if finding.level == "error"]:
        raise InputError(errors[0] + (f" (and {len(errors) - 1} more)" if errors[1:] else ""))
