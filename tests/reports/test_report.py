import re
import shutil
from pathlib import Path
from statistics import stdev
from xml.etree import ElementTree

import pytest

from reinflect import SAMPLE
from reinflect.reports.grid import Cell, Grid
from reinflect.reports.latex import latex
from reinflect.reports.plots import Estimate, Point, Series, interval_plot, line_plot
from reinflect.scoring.interval import Interval
from tests.loopback import serve
from tests.reports.files import MARKUP, ROWS, exported, report, words, write
from tests.scoring.test_metrics import RECORDED


def test_the_recorded_runs_and_the_baseline_have_their_known_accuracies(cli, data, official):
    text = words(report(cli, data / "recorded", "--data", official))
    for system, expected in {**RECORDED, "edit-trees (baseline)": [5.66, 22.78, 26.17, 0]}.items():
        found = re.findall(rf"\| {re.escape(system)} \| \**(\d+\.\d+)", text)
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
    for folder, team in (("runs/monday", "a"), ("runs/tuesday", "b")):
        Path("toy-train.tsv").write_text("Source\tChange\tTarget\nab\tX\tabc\n")
        Path("toy-dev.tsv").write_text("Source\tChange\tTarget\nde\tX\tdec\n")
        assert cli("submit", "--data", ".", "--team", team, "--out", folder).code == 0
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


def test_repeats_that_agree_have_the_score_of_each(cli):
    rows = [f"s{n}\tX\tel perro {n} come pan\tpan {n} el perro\t" for n in range(9)]
    for name in ("m/x-dev.tsv", "m/x-dev.repeat-1.tsv"):
        write(name, rows)
    report(cli, "m", "--export", "out")
    [found], [expected] = exported("scores"), cli("score", "m/x-dev.tsv", "--json").json()
    assert float(found["BLEU"]) == pytest.approx(expected["bleu"], abs=1e-4) and found["BLEU SD"] == "0"
    assert float(found["BLEU low"]) <= float(found["BLEU"]) <= float(found["BLEU high"])


def right_in(count):
    return [f"s{n}\tX\tt{n}\t{'t' if n < count else 'u'}{n}\t" for n in range(10)]


def test_files_of_one_name_are_runs_of_one_system(cli):
    for name, count in {"seeds/0": 2, "seeds/1": 4, "late": 9, "theirs": 3}.items():
        write(f"{name}/x-dev.tsv", right_in(count))
    page = report(cli, "Our system=seeds", "Our system=late", "theirs", "--export", "out")
    ours, theirs = exported("scores")
    assert (ours["System"], ours["Accuracy"], theirs["Accuracy SD"]) == ("Our system", "50", "")
    assert float(ours["Accuracy SD"]) == pytest.approx(stdev([20, 40, 90]), abs=1e-4)
    assert "50.00 ± 36.06" in page and "3 runs of Our system" in page
    assert "report 'Our system=PATH' 'Our system=PATH' PATH --resamples" in words(page)


def test_runs_that_differ_only_in_their_seed_are_one_system(cli):
    with serve(lambda request: "hola") as server:
        for seed in (1, 2):
            command = "submit", "--sample", "--limit", 3, "--system", "openai/m", "--base-url", server.url
            assert cli(*command, "--seed", seed, "--out", f"runs/{seed}").code == 0
        assert cli(*command, "--system", "openai/m", "openai/n", "--out", "two").code == 0
    assert "deviation of 2 runs of openai/m." in report(cli, "runs")
    assert "deviation of 2 runs of M." in (page := report(cli, "M=runs")) and "edit-trees (baseline)" in page
    assert "several systems" in cli("report", "M=two", "--output", "r.html").err


def test_the_signature_gives_the_report_again(cli):
    assert cli("submit", "--sample", "--system", "edit-trees", "--out", "run").code == 0
    shutil.copy("run/edit-trees/spanish-dev.tsv", "ours.tsv")
    page = report(cli, "Ours=ours.tsv", "--data", SAMPLE, "--resamples", 200, "--seed", 3)
    command = re.search("<pre>reinflect (report .*)", page)[1].replace("PATH", "ours.tsv").split()
    assert cli(*(SAMPLE if word == "DIR" else word for word in command)).code == 0
    assert Path("report.html").read_text() == page


def test_mended_rows_and_edits_are_counted(cli):
    write("a.tsv", [*right_in(7)[:-1], "s9\tX\tt9\tuu\t"])
    write("b.tsv", [*right_in(2)[:-1], right_in(10)[-1]])
    report(cli, "b.tsv", "a.tsv", "--export", "out")
    assert [list(row.values())[1:] for row in exported("mends-and-breaks")] == [["a", "b", "5", "1"]]
    assert [list(row.values()) for row in exported("edits-predictions")] == [
        ["b", "u → t", "7", "7"],
        ["a", "u → t", "2", "2"],
        ["a", "uu → t9", "1", "1"],
    ]


def test_anyones_permuted_files_get_the_verdict_that_ablate_gives(cli, official):
    bribri = "--languages", "bribri", "--system", "edit-trees"
    [effect] = cli("ablate", "--data", official, "--permutations", 2, *bribri, "--json").json()
    folders = {"original": official, "first": "p0", "second": "p1"}
    for seed in (0, 1):
        cli("permute", "--data", official, "--languages", "bribri", "--seed", seed, "--out", f"p{seed}")
    for name, folder in folders.items():
        files = "--train", f"{folder}/bribri-train.tsv", "--input", f"{folder}/bribri-dev.tsv"
        cli("predict", *files, "--system", "edit-trees", "--output", f"bribri/{name}.tsv")
    shutil.copy("bribri/original.tsv", "bribri/bribri-dev.tsv")
    report(
        cli, "bribri/bribri-dev.tsv", "--permuted", "bribri/first.tsv", "bribri/second.tsv", "--export", "out"
    )
    [found] = exported("verdicts")
    assert (found["Verdict"], found["Permutations"]) == (effect["verdict"], "2")
    expected = [effect[key] for key in ("difference", "low", "high")]
    assert [float(found[f"Difference{key}"]) for key in ("", " low", " high")] == pytest.approx(
        expected, abs=1e-3
    )


def test_a_permuted_file_needs_its_original(cli):
    for name in ("a.tsv", "b.tsv"):
        write(name, right_in(10))
    write("p.tsv", [row.translate(str.maketrans("st", "ts")) for row in right_in(0)])
    write("other.tsv")
    result = cli("report", "a.tsv", "b.tsv", "--permuted", "b=p.tsv", "--output", "r.html")
    assert "b: relies on prior exposure (-100.00 points" in result.err
    for permuted, cause in (("p.tsv", "NAME=PATH"), ("b=other.tsv", "no original file")):
        result = cli("report", "a.tsv", "b.tsv", "--permuted", permuted, "--output", "r.html")
        assert result.code == 2 and cause in result.err


def test_long_names_stay_whole_in_plots():
    names = [f"openai/meta-llama/Llama-3.1-{size}-Instruct-Turbo-20-shot" for size in ("8B", "70B")]
    plot = interval_plot([("x", [Estimate(name, Interval(1, 0, 2), "red") for name in names])], "BLEU")
    text = "".join(part.text for part in ElementTree.fromstring(plot).findall("{*}text"))
    assert text.startswith("BLEU") and all(name in text for name in names)


def test_names_stay_text_in_markdown_and_latex():
    rows = [[Cell("a|b_c & 5%"), Cell.of(Interval(-1, -2, 0.5), bold=True, signed=True)]]
    grid = Grid("95%", ["Language", "System", "Accuracy"], [("[x]", rows)])
    assert r"| \[x\] | a\|b\_c \& 5% | **−1.00** [−2.0, +0.5] |" in grid.markdown()
    assert r"a\textbar{}b\_c \& 5\% & \textbf{$-$1.00} {\scriptsize [$-$2.0, +0.5]} \\" in latex(grid)


def test_a_logarithmic_axis_spaces_powers_of_ten_evenly():
    series = Series(MARKUP, [Point(1, 5), Point(10, 9), Point(100, 30)], "red")
    line = ElementTree.fromstring(line_plot([series], "Size", "BLEU", log_x=True)).find("{*}polyline")
    first, second, third = (float(point.split(",")[0]) for point in line.get("points").split())
    assert second - first == pytest.approx(third - second, abs=0.2) and first < second
