import csv
import itertools
import json
import shutil
from pathlib import Path

import pytest

from permute import Permutation
from reinflect import SAMPLE, read_table
from reinflect.scoring.effect import Effect
from reinflect.scoring.interval import Interval
from tests.loopback import serve

BASELINE = ("ablate", "--sample", "--system", "edit-trees")


def asked(request):
    [(source, change, _)] = csv.reader(request.prompt.splitlines()[-1:])
    return source, change


def test_a_model_that_memorised_maya_relies_on_prior_exposure_and_the_baseline_does_not(cli, official):
    memory = {
        (r.source, "; ".join(r.change)): r.target for r in read_table(official / "maya-dev.tsv").examples()
    }
    with serve(lambda request: memory.get(asked(request), asked(request)[0])) as server:
        model, baseline = cli(
            *(
                "ablate",
                "--data",
                official,
                "--languages",
                "maya",
                "--permutations",
                2,
                "--out",
                "run",
                "--json",
            ),
            *("--system", "openai/m", "edit-trees", "--base-url", server.url),
        ).json()
    assert model["verdict"] == "relies on prior exposure" and model["high"] < -80
    assert baseline["verdict"] == "learns from the examples" and baseline["low"] <= 0 <= baseline["high"]
    assert (baseline["original"], baseline["paradigms"]) == (pytest.approx(26.17, abs=0.005), 45)
    assert "<b>relies on prior exposure</b>" in Path("run/report.html").read_text()


def test_a_model_is_sent_what_the_permuted_files_would_send_and_is_mapped_back(cli):
    assert cli("permute", "--sample", "--seed", 4, "--out", "p").code == 0
    lines = cli("prompts", "--train", "p/spanish-train.tsv", "--input", "p/spanish-dev.tsv").out.splitlines()
    prompts = [json.loads(line)["prompt"] for line in lines[:8]]
    key = {(r.source, "; ".join(r.change)): r.target for r in read_table("p/spanish-dev.tsv").examples()}
    with serve(lambda request: key.get(asked(request), "")) as server:
        [effect] = cli(
            *("ablate", "--sample", "--seed", 4, "--permutations", 1, "--limit", 8, "--json", "--out", "run"),
            *("--system", "openai/m", "--base-url", server.url),
        ).json()
    sent = {request.prompt for request in server.requests}
    assert sent > set(prompts) and len(sent) == 2 * len(prompts)
    assert (effect["original"], effect["permuted"], effect["verdict"]) == (0, 100, "too few rows to tell")
    assert read_table("run/openai-m/spanish-dev.tsv").column("Unparsed") == ["yes"] * 8


def test_repeats_are_fresh_samples(cli):
    numbers = itertools.count()
    with serve(lambda request: f"{asked(request)[0]} {next(numbers)}") as server:
        result = cli(
            *("ablate", "--sample", "--permutations", 1, "--repeats", 3, "--limit", 2, "--out", "run"),
            *("--system", "openai/m", "--base-url", server.url),
        )
    assert result.code == 0 and len(server.requests) == 2 * 3 * 2
    files = list(Path("run/openai-m").glob("*.tsv"))
    assert len({text for path in files for text in read_table(path).column("Predicted Target")}) == 12


def test_people_get_table_2_with_the_interval_and_the_verdict(cli):
    out = " ".join(cli(*BASELINE, "--permutations", 2).out.split())
    assert "spanish edit-trees original 8.33" in out and "spanish edit-trees permuted 8.33" in out
    assert "learns from the examples +0.00 points, 95% interval +0.00 to +0.00 (paradigms: 10" in out


def test_the_report_of_a_runs_folder_is_the_runs_own_even_after_overwriting(cli):
    assert cli(*BASELINE, "--permutations", 3, "--out", "run").code == 0
    assert cli(*BASELINE, "--permutations", 2, "--seed", 7, "--out", "run", "--overwrite").code == 0
    assert cli("report", "run", "--output", "again.html").code == 0
    assert Path("again.html").read_bytes() == Path("run/report.html").read_bytes()


@pytest.mark.parametrize(
    ("accuracy", "difference", "paradigms", "verdict"),
    [
        (50, (-30, -40, -20), 20, "relies on prior exposure"),
        (50, (-1, -2, -0.5), 20, "learns from the examples"),
        (50, (8, 2, 14), 20, "learns from the examples"),
        (50, (-2, -12, 8), 20, "too few rows to tell"),
        (50, (-50, -100, 100), 4, "too few rows to tell"),
        (3, (-3, -4, -2), 200, "relies on prior exposure"),
        (0, (0, 0, 0), 20, "no right answers to lose"),
    ],
)
def test_the_verdict_follows_the_interval(accuracy, difference, paradigms, verdict):
    original = [Interval(accuracy, 0, 100)]
    assert Effect("l", "s", original, [], [Interval(*difference)], paradigms, 5).verdict == verdict


def test_the_mapping_turns_permuted_files_back(cli, official):
    assert cli("permute", "--data", official, "--seed", 1, "--vowels", "aeiouy", "--out", "p").code == 0
    mappings = json.loads(Path("p/mapping.json").read_text())["mappings"]
    assert mappings["guarani"]["y"] in "aeiou"
    for path in official.iterdir():
        back = Permutation(mappings[path.name.partition("-")[0]]).inverse
        original, permuted = read_table(path), read_table(Path("p", path.name))
        assert [(i, back(s), c, back(t)) for i, s, c, t in permuted.rows] == list(original.rows)
        assert not set(original.column("Source")) & set(permuted.column("Source"))


def test_a_script_without_the_default_vowels_gets_a_warning(cli):
    for split in ("train", "dev"):
        Path(f"toy-{split}.tsv").write_text("Source\tChange\tTarget\nмало\tX\tлама\n")
    assert "--vowels" in cli("permute", "--data", ".", "--out", "mixed").err
    assert not cli("permute", "--data", ".", "--out", "kept", "--vowels", "ао").err
    assert read_table("kept/toy-dev.tsv").column("Source") == ["лома"]


def test_permuting_never_replaces_other_data_unasked(cli):
    shutil.copytree(SAMPLE, "mine")
    assert cli("permute", "--data", "mine", "--out", "mine", "--overwrite").code == 2
    assert cli("permute", "--sample", "--out", "mine").code == 2
    assert Path("mine/spanish-dev.tsv").read_bytes() == (SAMPLE / "spanish-dev.tsv").read_bytes()
    assert [cli("permute", "--sample", "--out", "p", "--seed", seed).code for seed in (0, 0, 1)] == [0, 0, 2]


def test_an_ablation_needs_a_dev_file_and_a_permutation(cli):
    shutil.copytree(SAMPLE, "mine", ignore=shutil.ignore_patterns("*-dev.tsv"))
    for result, cause in (
        (cli("ablate", "--data", "mine"), "no dev file"),
        (cli(*BASELINE, "--permutations", 0), "at least 1"),
    ):
        assert result.code == 2 and cause in result.err


def test_accuracies_are_those_of_submissions_on_the_original_and_the_permuted_files(cli, official):
    bribri = ("--languages", "bribri", "--system", "edit-trees", "--json")
    assert cli("permute", "--data", official, "--out", "p").code == 0
    [effect] = cli("ablate", "--data", official, "--permutations", 1, *bribri).json()
    expected = [cli("submit", "--data", folder, *bribri).json()[0]["accuracy"] for folder in (official, "p")]
    assert [effect["original"], effect["permuted"]] == pytest.approx(expected)


def test_a_dry_run_counts_every_request_and_a_real_one_logs_them(cli):
    with serve(lambda request: "x") as server:
        command = ("ablate", "--sample", "--permutations", 2, "--limit", 4, "--out", "run", "--json")
        command += ("--system", "openai/m", "--base-url", server.url)
        [estimate] = cli(*command, "--dry-run").json()
        assert estimate["requests"] == 12 and not server.requests and not Path("run").exists()
        assert cli(*command).code == 0
    assert len(Path("run/replies.jsonl").read_text().splitlines()) == len(server.requests) == 12
