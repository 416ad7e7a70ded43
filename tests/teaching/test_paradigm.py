"""From a teacher's verb table to a new verb's grid, and back as training."""

import csv
import io
import subprocess
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import reinflect
from reinflect.corpus.io.importers import pairs
from reinflect.corpus.io.table import parse_table
from reinflect.teaching.cells import Cells, by_category
from reinflect.teaching.formats.paradigm import render_page, render_sheet
from reinflect.teaching.grid import Cell

ENDINGS = {"yo": ("o", "é", None), "tú": ("as", "aste", "a"), "ella": ("a", "ó", "e")}
PARADIGM = "paradigm", "--train", "train.tsv"
SALTAR = [
    ["YO", "yo salto", "yo salté", "—"],
    ["TÚ", "tú saltas", "tú saltaste", "tú salta"],
    ["ELLA", "ella salta", "ella saltó", "ella salte"],
]


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(autouse=True)
def table(own_folder, cache, monkeypatch, request):
    """The tests share a cache, so the learner is trained on this table once."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache))
    if not request.node.get_closest_marker("heavy"):
        request.getfixturevalue("two_networks")
    rows = [
        f"{stem}ar,{person}," + ",".join(f"{person} {stem}{end}" if end else "—" for end in endings)
        for stem in ("cant", "lav", "mir", "bail")
        for person, endings in ENDINGS.items()
    ]
    Path("verbs.csv").write_text("\n".join(["Verbo,Persona,Presente,Pasado,Imperativo", *rows]))
    reinflect.import_examples("verbs.csv", "train.tsv")


def texts(paradigm):
    return [[*labels, *(cell.text for cell in cells)] for labels, cells in paradigm.rows]


def printed(result):
    assert result.code == 0, result.err
    return [[cell.strip() for cell in line.split("   ") if cell.strip()] for line in result.out.splitlines()]


def corrected(**typed):
    """The forms of `yo salto` are in the columns C, F and I, with the answers to their right."""
    reinflect.make_paradigm("train.tsv", "yo salto", "sheet.xlsx", overwrite=True)
    book = openpyxl.load_workbook("sheet.xlsx")
    for place, value in typed.items():
        book.active[place] = value
    book.save("sheet.xlsx")
    return "sheet.xlsx"


def answers(sheet):
    return {str(row.example.change): row.example.target for row in reinflect.read_table(sheet).answers()}


@pytest.mark.parametrize("source", ["yo salto", "tú saltaste"])
def test_any_form_gives_the_grid_in_the_tables_order_with_its_gaps(cli, source):
    lines = printed(cli(*PARADIGM, "--source", source))
    assert lines[2] == ["PERSONA", "PRESENTE", "PASADO", "IMPERATIVO"]
    assert lines[4:7] == [
        [person, *(form if form in (source, "—") else f"{form} (?)" for form in forms)]
        for person, *forms in SALTAR
    ]


@pytest.mark.heavy
def test_the_imported_conjugations_give_the_whole_paradigm_of_yo_salto(cli, data):
    table = data.parent / "cases" / "conjugations.csv"
    assert cli("import", table, "--output", "train.tsv").code == 0
    saltar = list(csv.reader(table.read_text().replace("cant", "salt").splitlines()))[1:6]
    for source in ("yo salto", "nosotros saltamos"):  # The second fills two cells.
        assert cli(*PARADIGM, "--source", source, "--output", "saltar.csv").code == 0
        written = list(csv.reader(Path("saltar.csv").read_text("utf-8-sig").splitlines()))
        assert [row[2::3] for row in written[1:]] == [row[2:] for row in saltar]


def test_a_verb_of_a_large_table_is_attested_from_any_of_its_forms(monkeypatch):
    monkeypatch.setattr(pairs, "ROW_BUDGET", 1)
    paradigm = reinflect.make_paradigm(reinflect.import_examples("verbs.csv").table, "ella lavó")
    assert texts(paradigm) == [[form.replace("salt", "lav") for form in row] for row in SALTAR]
    assert {cell.status for _, cells in paradigm.rows for cell in cells} == {"attested"}


def test_the_user_may_choose_the_categories_and_the_sources_cell():
    turned = reinflect.make_paradigm("train.tsv", "yo salto", categories=["tiempo", "persona"])
    assert turned.columns == ("YO", "TÚ", "ELLA")
    assert texts(turned)[1] == ["PASADO", "yo salté", "tú saltaste", "ella saltó"]
    moved = reinflect.make_paradigm("train.tsv", "yo salto", source_tags="persona:ella")
    assert texts(moved) == [*SALTAR[:2], ["ELLA", "yo salto", "ella saltó", "ella salte"]]
    listed = reinflect.make_paradigm("train.tsv", "yo salto", categories="PERSONA")
    assert texts(listed) == [
        ["as given", "yo salto"],
        ["PERSONA:TÚ", "tú saltas"],
        ["PERSONA:ELLA", "ella salta"],
    ]


def test_sentence_pairs_give_every_combination_of_few_tags_and_only_their_own_changes_of_many(official):
    sample = Cells(reinflect.read_examples(reinflect.SAMPLE / "spanish-train.tsv"))
    assert list(sample.tags)[-2:] == ["PERSON", "TENSE"]
    assert sample.tags["PERSON"] == [f"PERSON:{p}" for p in ("1_SI", "2_SI", "3_SI", "1_PL", "3_PL")]
    assert len(sample.around({category: tags[0] for category, tags in sample.tags.items()})) == 2 * 2 * 5 * 4
    rows = reinflect.read_examples(official / "bribri-train.tsv")
    cells = Cells(rows)
    found = [reinflect.Change.parse(cell.values()) for cell in cells.around(dict.fromkeys(cells.tags, ""))]
    assert not found[0] and set(found[1:]) == {row.change for row in rows}


def test_bare_tags_stay_together():
    assert by_category(["V", "PST", "CASE:NOM"]) == {"": "V, PST", "CASE": "CASE:NOM"}


def test_only_what_the_speaker_answered_comes_back_and_then_looks_checked(cli):
    assert answers(corrected()) == {}
    expected = {
        "PERSONA:TÚ": "tú saltas",
        "PERSONA:TÚ, TIEMPO:PASADO": "tú saltastes",
        "PERSONA:ELLA, TIEMPO:PASADO": "ella saltóo",
        "PERSONA:TÚ, TIEMPO:IMPERATIVO": "",
        "PERSONA:ELLA, TIEMPO:IMPERATIVO": "",
        "TIEMPO:IMPERATIVO": "yo salte",
    }
    typed = {
        "D2": 1,
        "D3": 1,
        "F3": "tú saltastes",
        "G4": "ella saltóo",
        "J3": 0,
        "I4": "-",
        "I2": "yo salte",
    }
    assert answers(corrected(**typed, G2="", L2="a note", B1="ORIGINAL SUGGESTION ")) == expected
    lines = printed(cli(*PARADIGM, "sheet.xlsx", "--source", "yo salto", "--output", "again.xlsx"))
    assert lines[5] == ["TÚ", "tú saltas ✓", "tú saltastes ✓", "— ✓"]
    assert answers("again.xlsx") == expected
    page = openpyxl.load_workbook("again.xlsx").active
    attested, checked, guessed = (page[place].font for place in ("C2", "C3", "C4"))
    assert attested.b and guessed.i and not (checked.b or checked.i) and page.column_dimensions["B"].hidden


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"D3": "ok"}, "line 3: “ok” is unlike “tú saltas”"),
        ({"C3": "no se dice"}, "line 3: “no se dice” is unlike"),
        ({"C2": "yo salteo"}, "line 2: “yo salto” is the source"),
        ({"C5": "vos saltás"}, "line 5: “vos saltás” is not in a cell"),
        ({"D1": "Notas"}, "guesses cannot be told from answers"),
    ],
)
def test_a_sheet_that_cannot_be_trusted_is_refused_with_its_cause(cli, typed, cause):
    result = cli(*PARADIGM, corrected(**typed), "--source", "yo salto")
    assert result.code == 2 and cause in result.err


def test_import_refuses_the_sheet_even_without_its_hidden_columns(cli):
    for typed in ({}, {"B1": "", "E1": "", "H1": ""}):
        result = cli("import", corrected(**typed), "--output", "out.tsv")
        assert result.code == 2 and "holds guesses" in result.err


def one_guess(text):
    rows = (((text,), (Cell(reinflect.Change("X:Y"), text, "guessed"),)),)
    return reinflect.Paradigm(text, reinflect.Change(()), ("A",), ("B",), rows)


@given(st.text("a'=+-\",;\\<ë̀ 0", min_size=1).map("{}b".format), st.sampled_from(["xlsx", "csv", "tsv"]))
def test_no_guess_comes_back_whatever_its_letters(text, extension):
    table = parse_table(render_sheet(one_guess(text), f"a.{extension}", "es"), "a")
    assert table.column("Source") == [text] and not table.answers()


def test_users_text_stays_text_on_the_page_and_the_sheet():
    page = render_page(one_guess("=<b>a</b>"), "es").decode()
    assert '<td class="guessed" lang="" dir="auto">=&lt;b&gt;a&lt;/b&gt;<small> (?)' in page
    assert "<b>" not in page and "sin revisar" in page
    sheet = openpyxl.load_workbook(io.BytesIO(render_sheet(one_guess("=1+1"), "a.xlsx", "en"))).active
    assert (sheet["C2"].value, sheet["C2"].data_type) == ("=1+1", "s")


@pytest.mark.heavy
@pytest.mark.parametrize("to", ["xlsx", "csv:Text - txt - csv (StarCalc):59,34,76"])
def test_libreoffices_copy_of_the_sheet_reads_back(to):
    profile = f"-env:UserInstallation={Path('profile').resolve().as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", to, "--outdir", "saved", corrected(D3=1)]
    subprocess.run(command, check=True, capture_output=True)
    assert answers(next(Path("saved").iterdir())) == {"PERSONA:TÚ": "tú saltas"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--source", " "], "--source is empty"),
        (["--source", "a" * 1001], "1,000 characters"),
        (["--source", "a", "--categories", "MODO"], "no category MODO; it has PERSONA, TIEMPO"),
        (["--source", "a", "--source-tags", "PERSONA:VOS"], "PERSONA:VOS never occurs"),
        (["--source", "a", "--output", "a.pdf"], "end the name in .html"),
    ],
)
def test_bad_options_are_refused(cli, options, cause):
    result = cli(*PARADIGM, *options)
    assert result.code == 2 and cause in result.err


def test_queries_ask_for_every_cell_or_say_that_they_do_not(cli):
    Path("list.txt").write_text("yo salto\ntú saltaste\n")
    queries = "queries", "--train", "train.tsv", "--input", "list.txt", "--output", "q.tsv"
    assert "--all-cells" in cli(*queries).err
    assert cli(*queries, "--all-cells").code == 0
    forms = [form for row in SALTAR for form in row[1:] if form != "—"]
    assert [prediction.text for prediction in reinflect.train("train.tsv").predict_all("q.tsv")] == [
        form for source in ("yo salto", "tú saltaste") for form in forms if form != source
    ]
    assert cli(*queries, "--all-cells", "--changes", "TIEMPO:PASADO").code == 2
