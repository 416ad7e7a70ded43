import re
import shlex
from pathlib import Path

import openpyxl
import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.heavy  # It trains the learner on the sample five times.
def test_the_walk_through_works_as_written(cli):
    page = (DOCS / "studio.md").read_text().partition("## The same steps as commands")[2]
    Path(re.search(r"`(\w+\.txt)`", page)[1]).write_text(re.search("```text\n(.*?)```", page, re.S)[1])
    for line in "".join(re.findall("```sh\n(.*?)```", page, re.S)).splitlines():
        program, *arguments = shlex.split(line)
        if program == "python":
            exec(arguments[-1])
            continue
        result = cli(*arguments)
        assert result.code == 0, result.err
        if arguments[0] == "ask":
            book = openpyxl.load_workbook(arguments[-1])
            for cell in book.active["D"][1:]:
                cell.value = 1
            book.save(arguments[-1])
    assert "20 transform" in result.out
