import json
from pathlib import Path

import pytest

import reinflect
from reinflect.corpus.example import Change, Query
from reinflect.corpus.io.cells import format_cells
from reinflect.grammar.lexicon import Index, entries
from reinflect.grammar.reading import read_grammar, read_grammars
from reinflect.grammar.tables import respelt
from reinflect.learner.analysis.listed_forms import of_this_language
from reinflect.learner.analysis.listed_words import ListedWords
from reinflect.learner.model import Learner, Ranked
from reinflect.learner.principal_parts import PrincipalParts
from reinflect.learner.text.orthography import Orthography
from reinflect.systems import edit_trees, offline
from tests.loopback import serve

VERBS = ["kal", "mit", "pun", "ser", "dok", "lab"]
ENDINGS = {"WHEN:THEN": "esh", "WHEN:SOON": "ol", "WHEN:THEN, WHO:3": "eshmi", "WHO:3": "ami"}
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


def test_one_word_rows_teach_sentences_with_no_grammar(cli):
    words = [["gona", "WHEN:THEN", "gonu"], ["Gona.", "WHEN:THEN", "wepi."], ["bira", "WHEN:THEN", "tuko"]]
    asked = [
        [f"ene {verb}{end}", "MOOD:ASK", f"ke ene {verb}{end}"] for verb in VERBS for end in ("a", "esh")
    ]
    rows = [*training(), *asked, *words, ["ene bira", "WHEN:THEN", "ene said so"]]
    system = reinflect.train(write("train.tsv", rows))
    assert system.predict("ene gona", "WHEN:THEN").text == "ene wepi"
    assert system.predict("ene gona", "WHEN:THEN, MOOD:ASK").text == "ke ene wepi"
    assert system.predict("ene gona", "MOOD:ASK").text == "ke ene gona"
    assert system.predict("ene bira", "WHEN:THEN").text == "ene said so"
    shown = cli("explain", "--train", "train.tsv", "--source", "ene gona", "--change", "WHEN:THEN").out
    assert "Gona. → wepi." in shown


def principal_parts(lexicon, rows):
    examples = reinflect.read_examples(write("train.tsv", rows))
    index = Index(entries(read_grammar(write("verbs.csv", lexicon))))
    listed = ListedWords(index, examples, Orthography(row.source for row in examples))
    return listed, PrincipalParts(listed, examples, lambda source: [])


def proposed(lexicon, rows, source, change):
    listed, parts = principal_parts(lexicon, rows)
    return [each.form for each in parts.propose(listed.match(source), Query(source, change))]


def test_of_two_listed_words_the_one_in_the_sources_usual_column_is_inflected():
    listed, _ = principal_parts([*LEXICON, ["", "wola", "soon"]], training())
    assert listed.match("ene soon bira").word == listed.match("ene bira soon").word == "bira"


def test_an_ending_goes_inside_a_particle():
    lexicon = [*LEXICON, ["", "kalaup", "kaleshup"], ["", "fesaup", "foshup"], ["", "bup", "sup"]]
    assert proposed(lexicon, training(), "ene fesaup", "WHEN:THEN, WHO:3")[0] == "foshmiup"
    lexicon.remove(["", "kalaup", "kaleshup"])
    assert proposed(lexicon, training(), "ene fesaup", "WHEN:THEN, WHO:3")[0] == "foshupmi"


def test_rows_that_only_resemble_an_entry_have_no_say_on_its_words():
    lexicon = [HEADER, ["", "kamota", "kifu"], ["", "bira", "tuko"]]
    assert principal_parts(lexicon, training())[0].precedents
    assert not proposed(lexicon, training(), "ene bira", "WHEN:THEN")


def test_a_tagged_form_is_not_offered_for_a_cell_that_needs_more():
    lexicon = [["WHEN:NOW", "WHEN:THEN"], ["bywo", "tuxo"]]
    rows = [*training(), *([f"ene {verb}a", "WHO:2", f"ene {verb}at"] for verb in VERBS)]
    rows += [[f"ene {verb}a", "WHO:2, WHEN:THEN", f"ene {verb}esht"] for verb in VERBS]
    rows = [row for row in rows if row[1] != "WHO:3"]
    assert proposed(lexicon, rows, "ene bywo", "WHEN:THEN") == ["tuxo"]
    assert not proposed(lexicon, rows, "ene bywo", "WHEN:THEN, WHO:2")


def test_the_learner_frames_a_new_verb_as_it_does_a_known_one(monkeypatch):
    def rank_all(self, queries, offered=()):
        for query in queries:
            verb = query.source.split()[1]
            ranking = [(f"olo {verb}mi", 0.9)] if verb[:-1] in VERBS else [(f"ene {verb}mi", 0.2)]
            yield Ranked(ranking, [], ())

    monkeypatch.setattr(Learner, "rank_all", rank_all)
    system = reinflect.train(write("train.tsv", training()), grammar=write("verbs.csv", LEXICON))
    assert system.predict("ene bira", "WHEN:THEN, WHO:3").text == "olo tukomi"


@pytest.mark.parametrize("header", [HEADER, ["Gloss", "WHEN:NOW", "WHEN:THEN"]])
def test_check_counts_the_rows_for_a_lexicon_and_names_the_cell_that_one_contradicts(cli, header):
    rows = [*training(), ["ene bira", "WHEN:THEN", "ene tuka"]]
    if header == HEADER:  # The user's own heading means what the rows show, so they must agree on it.
        rows = [[source, change, target.removesuffix("mi")] for source, change, target in rows]
    grammar = write("verbs.csv", [header, *LEXICON[1:]]), write("nouns.csv", [HEADER, ["", "xy", "xyz"]])
    found = cli("check", write("train.tsv", rows), "--quick", "--json", "--grammar", *grammar).json()
    explained, against, untried = (each for each in found if ".csv" in each["message"])
    assert "verbs.csv (explains 12 rows and contradicts 1)" in explained["message"]
    assert (against["level"], against["lines"]) == ("warning", [20])
    assert f"verbs.csv, line 8: {header[2]} = tuko" in against["message"]
    assert "no row tries nouns.csv" in untried["message"]


def test_queries_for_every_cell_train_with_the_grammar(cli, monkeypatch):
    seen = []
    monkeypatch.setattr(offline, "build", lambda *given: seen.append(given[1]) or edit_trees.build(*given))
    Path("list.txt").write_text("ene bira\n")
    files = "--train", write("train.tsv", training()), "--grammar", write("verbs.csv", LEXICON)
    queries = "queries", *files, "--input", "list.txt", "--all-cells", "--output"
    assert cli(*queries, "q.tsv").code == 0
    assert [list(each.grammar) for each in seen] == [["verbs.csv"]]
    assert cli(*queries, "verbs.csv", "--overwrite").code == 2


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


@pytest.fixture
def taught(monkeypatch):
    """A learner with slips in its tagged lexicon, and the rows that it was trained on."""
    rows, train = [], Learner.__init__
    monkeypatch.setattr(Learner, "__init__", lambda *given: rows.extend(given[1]) or train(*given))
    given = [[verb + "a", change, verb + end] for verb in VERBS for change, end in ENDINGS.items()]
    lexicon = [
        ["Lemma", "WHEN:THEN", "WHEN:SOON"],
        ["fuza", "gywa", "fuzol"],
        ["gywa", "gywesh", "gywol"],
        ["bira", "tuko", "birol"],
    ]
    train_file = write("train.tsv", [["Source", "Change", "Target"], *given])
    return reinflect.train(train_file, grammar=write("verbs.csv", lexicon)), rows


def test_a_form_that_is_unlike_its_entry_is_not_trained_on(taught):
    system, rows = taught
    assert system.predict("bira", "WHEN:THEN").text == "tuko"
    assert {row.target for row in rows if not row.source.startswith(tuple(VERBS))} == {"gywesh", "gywol"}


def test_another_entrys_form_answers_only_for_its_own_cell(taught):
    system, _ = taught
    assert system.predict("fuza", "WHEN:THEN").text == "gywa"
    assert system.predict("fuza", "WHEN:THEN, WHO:3").text == "fuzeshmi"
    assert system.predict("gywa", "WHEN:SOON").text == "gywol"


def test_entries_that_share_a_form_do_not_let_one_query_teach_another():
    lexicon = [["Lemma", "WHEN:THEN", "WHO:3"], ["bira", "tuko", ""], ["wexa", "tuko", "zozo"]]
    rows = [[verb + "a", change, verb + end] for verb in VERBS for change, end in ENDINGS.items()]
    train = write("train.tsv", [["Source", "Change", "Target"], *rows])
    informed = offline.learner(reinflect.read_examples(train), 0, read_grammar(write("verbs.csv", lexicon)))
    queries = [Query(source, Change.parse("WHO:3")) for source in ("bira", "wexa")]
    assert informed.predict_all(queries)[:1] == informed.predict_all(queries[:1])
