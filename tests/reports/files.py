"""Prediction files, and reports of them."""

import csv
import html
import re
from pathlib import Path

MARKUP = "</script><img src=x onerror=alert(1)> <b>&amp; {{ 7 * 7 }}"
HEADER = "Source\tChange\tTarget\tPredicted Target\tConfidence\n"
ROWS = ["a\tX\tab\tab\t0.9", "c\tX, Y\tcd\tc\t0.1", "e\tY\tef\tef\t0.95"]


def write(path, rows=ROWS):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(HEADER + "\n".join(rows))


def report(cli, *arguments):
    result = cli("report", *arguments, "--output", "r.html")
    assert result.code == 0, result.err
    return Path("r.html").read_text()


def words(page):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page)).split())


def exported(name):
    return list(csv.DictReader(Path("out", f"{name}.csv").read_text("utf-8-sig").splitlines()))
