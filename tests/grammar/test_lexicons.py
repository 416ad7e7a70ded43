import json
from pathlib import Path

import pytest

import reinflect
from reinflect.corpus.io.cells import format_cells
from reinflect.grammar.lexicon import Index, entries
from reinflect.grammar.reading import read_grammar, read_grammars
from reinflect.grammar.tables import respelt
from reinflect.learner.analysis.listed_forms import of_this_language
from reinflect.systems import edit_trees, offline
from tests.loopback import serve

VERBS = ["kal", "mit", "pun", "ser", "dok", "lab"]
HEADER = ["Glosa", "forma corta", "forma larga"]
LEXICON = [HEADER, *([f"to {v}, often", v + "a", v + "esh"] for v in VERBS), ["to go", "bira", "tuko"]]


def write(name, rows):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(format_cells(rows[0], rows[1:], name))
    return name


def training(verbs=VERBS):
    changes = {"WHEN:THEN": "ene {}esh", "WHEN:THEN, WHO:3": "olo {}eshmi", "WHO:3": "olo {}a"}
    rows = [[f"ene {verb}a", change, form.format(verb)] for verb in verbs for change, form in changes.items()]
    return [["Source", "Change", "Target"], *rows]


def forms(path):
    return [(entry.forms, entry.gloss) for entry in entries(read_grammar(path))]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("mark", ["\t", ";"])
def test_a_lexicon_reads_the_same_however_it_was_saved(encoding, mark):
    lines = ["My verbs", "", *(mark.join(f" {cell}\xa0" for cell in row) for row in LEXICON)]
    Path("saved.txt").write_text("\r\n".join(lines), encoding)
    assert forms("saved.txt") == forms(write("a.csv", LEXICON)) == forms(write("a.xlsx", LEXICON))
    assert forms("saved.txt")[-1] == ({"forma corta": "bira", "forma larga": "tuko"}, "to go")
    assert entries(read_grammar("saved.txt"))[-1].where == "saved.txt, line 10"


def test_an_unlisted_form_finds_its_entry():
    index = Index(entries(read_grammar(write("a.csv", LEXICON))))
    [(likeness, entry)] = index.similar("tukomi")
    assert entry.gloss == "to go" and likeness < 1
    assert not index.similar("xyz")


def test_respelling_leaves_headings_and_glosses():
    [cells] = respelt(read_grammar(write("a.csv", LEXICON)), str.upper).values()
    assert (cells[0], cells[-1]) == (HEADER, ["to go", "BIRA", "TUKO"])


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([["kala"], ["mita"]], "a row of headings"),
        ([["Gloss", "Notes"], ["go", "rare"]], "no column holds forms"),
        (training(), "give them to --train"),
    ],
)
def test_a_bad_lexicon_is_refused_with_its_name(cli, rows, cause):
    train = write("train.tsv", training())
    result = cli("train", "--train", train, "--grammar", write("bad.csv", rows), "--output", "out")
    assert result.code == 2 and "bad.csv" in result.err and cause in result.err


def test_each_language_has_its_own_tables():
    write("g/one-lexicon.csv", LEXICON)
    write("g/two/verbs.csv", LEXICON)
    grammars, _ = read_grammars("g", ["one", "two", "three"])
    assert [list(each) for each in grammars.values()] == [["one-lexicon.csv"], ["verbs.csv"], []]
    with pytest.raises(reinflect.InputError, match="no grammar here is named for three"):
        read_grammars("g", ["three"])


def test_the_manifest_records_the_grammar(cli):
    train, lexicon = write("train.tsv", training()), write("verbs.csv", LEXICON)
    arguments = ["evaluate", "--train", train, "--system", "edit-trees", "--out", "run", "--grammar", lexicon]
    assert cli(*arguments).code == 0
    manifest = json.loads(Path("run/manifest.json").read_text())
    assert manifest["options"]["grammar"] == ["verbs.csv"] and "verbs.csv" in manifest["inputs"]
    write(lexicon, LEXICON[:-1])
    assert "a different run" in cli(*arguments).err


def test_words_teach_sentences_and_a_saved_system_keeps_them(cli):
    rows = [*training(), ["gona", "WHEN:THEN", "wepi"], ["ene bira", "WHO:3", "olo said so"]]
    system = reinflect.train(write("train.tsv", rows), grammar=write("verbs.csv", LEXICON))
    assert system.predict("ene bira", "WHEN:THEN, WHO:3").text == "olo tukomi"
    assert system.predict("ene gona", "WHEN:THEN").text == "ene wepi"
    assert system.predict("ene bira", "WHO:3").text == "olo said so"

    system.save("saved")
    Path("verbs.csv").unlink()
    assert reinflect.load("saved").predict("ene bira", "WHEN:THEN").text == "ene tuko"
    shown = cli("explain", "--model", "saved", "--source", "ene bira", "--change", "WHEN:THEN").out
    assert shown.startswith("ene tuko\n") and "verbs.csv, line 8: forma larga = tuko" in shown


def test_a_lexicon_of_another_language_is_left_out():
    foreign = [HEADER, *(["", f"zwy{n}qx", f"zwy{n}fc"] for n in range(40))]
    found = entries(read_grammar([write("own.csv", LEXICON), write("foreign.csv", foreign)]))
    kept = of_this_language(found, reinflect.read_examples(write("train.tsv", training())))
    assert {entry.table for entry in kept} == {"own.csv"}


def test_entries_leave_the_machine_only_when_asked_and_only_for_their_row(cli):
    queries = write("in.tsv", [["Source", "Change"], ["ene bira", "WHEN:THEN"]])
    files = [
        "--train",
        write("train.tsv", training()),
        "--input",
        queries,
        "--grammar",
        write("verbs.csv", LEXICON),
    ]
    with serve(lambda request: "ene tuko") as server:
        for name, flags in ("plain.tsv", []), ("sent.tsv", ["--send-grammar"]):
            model = ["--system", "openai/m", "--base-url", server.url, "--output", name]
            assert cli("predict", *files, *model, *flags).code == 0
    plain, sent = (request.prompt for request in server.requests)
    assert "tuko" not in plain
    assert sent == f"From a grammar of the language:\nto go; forma corta = bira; forma larga = tuko\n{plain}"
    assert json.loads(cli("prompts", *files, "--send-grammar").out)["prompt"] == sent


def test_an_ablation_permutes_the_grammar_with_the_rows(cli, monkeypatch):
    seen = []
    monkeypatch.setattr(offline, "build", lambda *given: seen.append(given[1]) or edit_trees.build(*given))
    write("data/toy-train.tsv", training())
    write("data/toy-dev.tsv", training(["bir"]))
    write("data/toy-lexicon.csv", LEXICON)
    assert cli("ablate", "--data", "data", "--grammar", "data", "--permutations", "1").code == 0
    sources = [each.examples[0].source.split()[1] for each in seen]
    assert [entries(each.grammar)[0].forms["forma corta"] for each in seen] == sources
    assert sources[0] == "kala" != sources[1]


def test_combine_and_paradigm_use_the_grammar(cli):
    files = "--train", write("train.tsv", training()), "--grammar", write("verbs.csv", LEXICON)
    theirs = write("a.tsv", [["Source", "Change", "Predicted Target"], ["ene bira", "WHEN:THEN", ""]])
    assert cli("combine", *files, "--predictions", theirs, "--output", "out.tsv").code == 0
    assert reinflect.read_table("out.tsv").column("Predicted Target") == ["ene tuko"]
    assert "ene tuko" in cli("paradigm", *files, "--source", "ene bira").out
