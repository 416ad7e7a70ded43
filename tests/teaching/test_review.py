from collections import Counter
from pathlib import Path

import openpyxl
import pytest

from reinflect import SAMPLE, Change, Prediction, Query, export_exercises, read_examples, read_table
from reinflect.corpus.io.cells import format_cells, read_cells
from reinflect.corpus.io.header import COLUMN_NAMES
from reinflect.teaching.choice import choose
from reinflect.teaching.queries import make_queries

TRAIN = """Source\tChange\tTarget
na palo\tTYPE:NEG\tma na palo
na palo\tTENSE:PAS_SIM\tna paloke
na palo\tPERSON:3_PL\tyu palo
na timo\tTYPE:NEG\tma na timo
na timo\tTENSE:PAS_SIM\tna timoke
ma na suno\tTYPE:AFF\tna suno
"""
ASK = ("ask", "--train", "train.tsv", "--input", "in.tsv", "--output")
SHEET = "Source\tChange\tTarget\tPredicted Target\tAlternative 2\tAlternative 3\n"


@pytest.fixture(autouse=True)
def files(own_folder):
    Path("train.tsv").write_text(TRAIN)
    changes = ("TYPE:NEG", "TENSE:PAST", "PERSON:3_PL")
    rows = (f"na {verb}\t{change}\tsecret\tgloss\n" for verb in ("kelo", "rimo") for change in changes)
    Path("in.tsv").write_text("Source\tChange\tTarget\tGloss\n" + "".join(rows))


def fill(path, *answers, column="Target"):
    book = openpyxl.load_workbook(path)
    column = [cell.value for cell in book.active[1]].index(column) + 1
    for row, answer in enumerate(answers, 2):
        book.active.cell(row, column, answer)
    book.save(path)


def test_queries_come_from_a_plain_list_and_the_named_changes(cli):
    Path("list.txt").write_text('Sí, na kelo; na\n\n"Ven", dijo\nSí, na kelo; na\n')
    options = ("--train", "train.tsv", "--input", "list.txt", "--output", "q.xlsx")
    assert cli("queries", *options, "--changes", "type:neg", "TYPE:NEG;PERSON:3_PL").code == 0
    assert [(query.source, str(query.change)) for query in read_table("q.xlsx").queries()] == [
        (source, change)
        for source in ("Sí, na kelo; na", '"Ven", dijo')
        for change in ("TYPE:NEG", "TYPE:NEG, PERSON:3_PL")
    ]


def test_a_sentence_gets_the_changes_asked_of_sentences_like_it():
    Path("list.csv").write_text("Oración,Nota\nna kalo,\nma na sunu,\n")
    assert make_queries("train.tsv", "list.csv", per_source=1).column("Change") == ["TYPE:NEG", "TYPE:AFF"]
    attested = {row.change for row in read_examples([SAMPLE / "spanish-train.tsv"])}
    made = make_queries(SAMPLE / "spanish-train.tsv", "list.csv", per_source=1000).queries()
    assert Counter(query.change for query in made) == dict.fromkeys(attested, 2)


def test_a_sentence_is_not_asked_for_what_it_already_is():
    Path("list.txt").write_text("¿Yo no limpio la casa?\n")
    made = make_queries(SAMPLE / "spanish-train.tsv", "list.txt", per_source=20).queries()
    assert not {tag for query in made for tag in query.change} & {"PERSON:1_SI", "TYPE:NEG", "SUBTYPE:INT"}


def test_the_sheet_has_so_many_rows_a_source_and_none_of_the_inputs_targets(cli):
    assert cli(*ASK, "sheet.xlsx", "--per-source", 2, "--instructions", "es").code == 0
    sheet = read_table("sheet.xlsx")
    assert Counter(sheet.column("Source")) == {"na kelo": 2, "na rimo": 2}
    assert set(sheet.column("Target")) == {""} and set(sheet.column("Gloss")) == {"gloss"}
    assert all(sheet.column("Predicted Target")) and ":" not in "".join(sheet.column("Instruction"))
    page = openpyxl.load_workbook("sheet.xlsx").active
    assert page.freeze_panes == "A2" and "1:" in page.data_validations.dataValidation[0].prompt


def test_a_half_filled_sheet_trains_and_is_not_asked_again(cli):
    cli(*ASK, "sheet.xlsx", "--per-source", 3)
    suggested = read_table("sheet.xlsx").column("Predicted Target")
    fill("sheet.xlsx", 1, "na keluku", 0)
    assert [row.target for row in read_examples(["sheet.xlsx"])] == [suggested[0], "na keluku"]
    again = cli("ask", "--train", "train.tsv", "sheet.xlsx", *ASK[3:], "next.csv", "--per-source", 3)
    assert "skipped 4 of 6 rows" in again.err and "TENSE:PAST (2 rows) is read as TENSE:PAS_SIM" in again.err
    assert read_table("next.csv").column("Source") == ["na rimo"] * 3


def test_a_speakers_answer_wins_through_the_whole_loop(cli):
    cli(*ASK, "sheet.xlsx", "--per-source", 3)
    fill("sheet.xlsx", None, "nu kelowa")
    predict = ("predict", "--input", "in.tsv", "--train", "train.tsv")
    assert cli(*predict, "sheet.xlsx", "--output", "after.tsv").code == 0
    assert read_table("after.tsv").column("Predicted Target")[1] == "nu kelowa"


def test_nothing_is_written_when_nothing_is_left_to_ask(cli):
    result = cli("ask", "--train", "train.tsv", "--input", "train.tsv", "--output", "sheet.xlsx")
    assert result.code == 0 and "has been answered" in result.out and not Path("sheet.xlsx").exists()


def test_a_correction_typed_over_a_suggestion_is_an_answer(cli):
    cli(*ASK, "sheet.xlsx", "--per-source", 3)
    fill("sheet.xlsx", "na keluku", "na kelomi", None, column="Predicted Target")
    fill("sheet.xlsx", None, 1)
    assert [row.target for row in read_examples(["sheet.xlsx"])] == ["na keluku", "na kelomi"]
    assert cli(*ASK, "sheet.xlsx").code == 2
    # New predictions for the sheet's rows are nobody's corrections.
    assert cli("predict", "--system", "edit-trees", *ASK[1:4], "sheet.xlsx", "--output", "out.tsv").code == 0
    assert read_table("out.tsv").column("Target") == ["na keluku", "na kelomi", "", "", "", ""]
    fill("sheet.xlsx", "correcto", column="Predicted Target")
    assert "line 2: Predicted Target is “correcto”" in cli("check", "sheet.xlsx").err


def test_a_sheet_that_cannot_be_read_is_not_overwritten(cli):
    Path("sheet.csv").write_text(broken := 'Source,Change,Target\na,X,"b\nc,X,d\n')
    assert cli(*ASK, "sheet.csv").code == 2 and Path("sheet.csv").read_text() == broken


def test_predicting_a_sheet_again_does_not_change_what_was_accepted(cli):
    Path("sheet.tsv").write_text(
        SHEET + "na kelo\tTYPE:NEG\t2\tuno\tdos\ttres\nna rimo\tTYPE:NEG\t1\tuno\t\t\n"
    )
    options = (
        "--system",
        "edit-trees",
        "--train",
        "train.tsv",
        "--input",
        "sheet.tsv",
        "--output",
        "out.tsv",
    )
    assert cli("predict", *options).code == cli("predict", *options).code == 0
    assert read_table("out.tsv").column("Target") == ["dos", "uno"]


@pytest.mark.parametrize(("typed", "cause"), [("3", "no Alternative 3"), ("x", "Type 1"), ("?", "Type 1")])
def test_a_mark_that_is_no_answer_is_refused(cli, typed, cause):
    Path("sheet.tsv").write_text(SHEET + f"a\tX\t{typed}\tb\tc\t\n")
    result = cli("exercises", "--input", "sheet.tsv", "--output", "e.html")
    assert result.code == 2 and "sheet.tsv, line 2" in result.err and cause in result.err


def test_the_choice_takes_one_row_from_each_doubtful_family():
    rows = {
        "NEG": ("no tiene", 0.95),
        "PAST": ("tenió", 0.2),
        "PAST, NEG": ("no tenió", 0.2),
        "PAST, PL": ("tenieron", 0.2),
        "FUT": ("tenerá", 0.3),
        "FUT, NEG": ("no tenerá", 0.3),
    }
    queries = [Query("tiene", Change.parse(change)) for change in rows]
    first, second = choose(queries, [Prediction(*row) for row in rows.values()], 2)
    assert "PAST" in queries[first].change and "FUT" in queries[second].change


def test_a_doubtful_row_is_asked_before_a_hopeless_or_a_sure_one():
    queries = [Query("tiene", Change.parse(change)) for change in ("ODD", "PAST", "FUT")]
    predictions = [Prediction("tiene", 0.01), Prediction("tenió", 0.3), Prediction("tendrá", 0.95)]
    assert choose(queries, predictions, 1) == [1]


@pytest.mark.parametrize("sheet", ["hoja.xlsx", "hoja.csv"])
def test_a_translation_goes_through_a_spanish_sheet_to_the_exercises(cli, sheet):
    Path("list.csv").write_text("Oración;Traducción\nna kelo;yo corro\nna rimo;\n")
    make_queries("train.tsv", "list.csv", "q.xlsx", per_source=1)
    cli("ask", "--train", "train.tsv", "--input", "q.xlsx", "--instructions", "es", "--output", sheet)
    rows = [
        cells for _, cells in next(iter(read_cells(Path(sheet).read_bytes(), sheet, COLUMN_NAMES).values()))
    ]
    assert ", ".join(rows[0]) == (
        "ID, Oración, Traducción, Instrucción, Respuesta, Respuesta sugerida, Alternativa 2, Alternativa 3, "
        "Confianza, Notas, Cambio, Sugerencia original"
    )
    rows[1][4], rows[2][5] = "1", "na rimuku"
    Path(sheet).write_bytes(format_cells(rows[0], rows[1:], sheet))
    made = export_exercises(sheet, "e.html").exercises
    assert [(item.translation, *item.targets) for item in made] == [
        ("yo corro", rows[1][5]),
        ("", "na rimuku"),
    ]


def test_a_spanish_sheet_reads_back_beside_extra_columns_of_the_same_meaning(cli):
    Path("q.tsv").write_text("Source\tChange\tOriginal\tRespuesta\tTarget\nna kelo\tTYPE:NEG\ta\tb\t\n")
    cli("ask", "--train", "train.tsv", "--input", "q.tsv", "--instructions", "es", "--output", "hoja.xlsx")
    [row] = read_table("hoja.xlsx").records()
    assert [row[name] for name in ("Source", "Original", "Respuesta", "Target")] == ["na kelo", "a", "b", ""]


def test_a_glossary_beside_a_sheet_is_not_a_second_table(cli):
    cli(*ASK, "sheet.xlsx")
    before, book = read_table("sheet.xlsx").rows, openpyxl.load_workbook("sheet.xlsx")
    book.create_sheet("Glosario", 0).append(["Oración", "Traducción", "Notas"])
    book.save("sheet.xlsx")
    assert read_table("sheet.xlsx").rows == before
