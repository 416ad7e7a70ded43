import html
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from reinflect import SAMPLE
from reinflect.reports.grid import Cell, Grid
from reinflect.reports.plots import Point, Series, line_plot
from reinflect.scoring.interval import Interval
from tests.scoring.test_metrics import RECORDED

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


def test_the_recorded_runs_and_the_baseline_have_their_known_accuracies(cli, data, official):
    text = words(report(cli, data / "recorded", "--data", official))
    for system, expected in {**RECORDED, "edit-trees (baseline)": [5.66, 22.78, 26.17, 0]}.items():
        found = re.findall(rf"\| {re.escape(system)} \| \**([\d.]+)", text)
        assert list(map(float, found)) == pytest.approx([*expected, sum(expected) / 4], abs=0.01)
    assert re.findall(r"Change not seen (\d+)", text) == ["43", "4", "158"]


def test_breakdowns_count_rows_and_right_answers(cli):
    write("mine.tsv")
    text = words(report(cli, "mine.tsv"))
    for expected in (
        "1 change 2 100.0 (2) 2 changes 1 0.0 (0)",
        "X 2 50.0 (1)",
        "100% of 2 rows",
        "too few rows to tell",
    ):
        assert expected in text


def test_identical_systems_do_not_differ(cli):
    for name in ("one.tsv", "two.tsv"):
        write(name, [f"s{n}\tX\tt{n}\tt{n - n % 2}\thigh" for n in range(12)])
    assert "| one | two |" + " +0.00 [+0.0, +0.0] |" * 3 in report(cli, "one.tsv", "two.tsv")


def test_a_submission_has_a_report_with_the_baseline_and_runs_can_be_compared(cli):
    for folder, seed in (("runs/monday", 0), ("runs/tuesday", 1)):
        Path("toy-train.tsv").write_text("Source\tChange\tTarget\nab\tX\tabc\n")
        Path("toy-dev.tsv").write_text("Source\tChange\tTarget\nde\tX\tdec\n")
        assert cli("submit", "--data", ".", "--seed", seed, "--out", folder).code == 0
    assert "edit-trees (baseline) 100.00" in words(Path("runs/monday/report.html").read_text())
    systems = re.findall('class="answer" data-system="(.*?)"', report(cli, "runs"))
    assert systems == ["monday/learner", "tuesday/learner", "edit-trees"]


def test_a_file_of_any_name_joins_the_language_whose_rows_it_has(cli):
    assert cli("submit", "--sample", "--system", "edit-trees", "--out", "run").code == 0
    shutil.copy("run/edit-trees/spanish-dev.tsv", "ours.tsv")
    assert "| spanish | ours |" in report(cli, "run", "ours.tsv")
    assert "edit-trees (baseline) 8.33" in words(report(cli, "ours.tsv", "--data", SAMPLE))


@pytest.mark.parametrize("names", [("a.tsv", "b.tsv"), ("a/x-dev.tsv", "b/x-dev.tsv")])
@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (ROWS[:2], ": 2 rows, but"),
        (ROWS[::-1], ", line 2: not the same source"),
        ([*ROWS[:2], "e\tY\tother\tef"], ", line 4: not the same Target"),
        ([*ROWS[:2], "e\tY\t\tef"], ", line 4: Target is empty"),
    ],
)
def test_files_whose_rows_differ_are_refused(cli, names, rows, cause):
    write(names[0])
    write(names[1], rows)
    result = cli("report", *names, "--output", "r.html")
    assert result.code == 2 and names[1] + cause in result.err and not Path("r.html").exists()


def test_what_cannot_be_reported_or_written_is_refused(cli):
    write("a.tsv")
    for arguments, cause in (
        (["a.tsv", "--output", "a.tsv"], "also an input"),
        (["a.tsv", "--output", "b.tsv"], ".html"),
        ([SAMPLE, "--output", "r.html"], "no table here"),
        ([SAMPLE / "spanish-dev.tsv", "--output", "r.html"], "no Predicted Target column"),
    ):
        result = cli("report", *arguments)
        assert result.code == 2 and cause in result.err


def test_names_stay_text_in_markdown_and_latex():
    rows = [[Cell("a|b_c & 5%"), Cell.of(Interval(-1, -2, 0.5), bold=True, signed=True)]]
    grid = Grid("95%", ["Language", "System", "Accuracy"], [("[x]", rows)])
    assert r"| \[x\] | a\|b\_c \& 5% | **−1.00** [−2.0, +0.5] |" in grid.markdown()
    assert (
        r"{[}x{]} & a\textbar{}b\_c \& 5\% & \textbf{$-$1.00} {\scriptsize [$-$2.0, +0.5]} \\" in grid.latex()
    )


def test_a_logarithmic_axis_spaces_powers_of_ten_evenly():
    series = Series(MARKUP, [Point(1, 5), Point(10, 9), Point(100, 30)], "red")
    line = ElementTree.fromstring(line_plot([series], "Size", "BLEU", log_x=True)).find("{*}polyline")
    first, second, third = (float(point.split(",")[0]) for point in line.get("points").split())
    assert second - first == pytest.approx(third - second, abs=0.2) and first < second


@pytest.mark.heavy
@pytest.mark.parametrize("width", [1280, 360])
def test_the_report_works_in_a_browser(cli, data, width):
    from playwright.sync_api import sync_playwright

    write('<i>"/<u>-dev.tsv', [f"{MARKUP}\t<s>\t{MARKUP} x\t{MARKUP} y\t0.5"])
    report(cli, data / "recorded", '<i>"')
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": width, "height": 800})
        requests, complaints = [], []
        page.on("request", lambda request: requests.append(request.url))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda complaint: complaints.append(complaint))
        page.goto(address := Path("r.html").resolve().as_uri())
        rows, answers = page.locator("article:visible"), page.locator(".answer:visible")
        assert page.evaluate("document.documentElement.scrollWidth") <= width

        page.select_option("#language", "maya")
        page.select_option("#system", "gpt-4-csv-prompt")
        page.select_option("#kind", "correct")
        page.click("#more")
        assert rows.count() == answers.count() == round(0.5369 * 149)

        page.click('#errors a[data-language=bribri][data-system^=deepseek][data-kind="only encoding"]')
        assert answers.count() == round((0.2217 - 0.1887) * 212)

        for name in ("#language", "#system", "#kind"):
            page.select_option(name, "")
        page.fill("#search", "pus KAPE'")
        assert rows.count() > 0 and all("Pûs kap" in text for text in rows.all_inner_texts())
        page.fill("#search", "onerror")
        assert answers.locator("bdi").all_inner_texts() == [f"{MARKUP} y", f"{MARKUP} x"]
        assert page.locator("img, u, s").count() == 0

        with page.expect_download() as download:
            page.locator("[data-save]").first.click()
        assert "<u>" in "".join(ElementTree.parse(download.value.path()).getroot().itertext())
        page.locator("#signature [data-copy]").click()
        assert "resamples:10000" in page.evaluate("getSelection().toString()")
        assert (requests, complaints) == ([address], [])
