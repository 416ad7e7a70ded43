import io
import unicodedata
import zipfile
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

import reinflect
from reinflect import SAMPLE, Change, Example, InputError, read_examples, read_table
from reinflect.corpus.io.cells import format_cells
from reinflect.corpus.io.table import parse_table
from reinflect.corpus.limits import MAX_BYTES, MAX_ROWS
from reinflect.corpus.training import TrainingSet
from tests.corpus.io.forms import FORMS, text, workbook

COLUMNS = ["Source", "Change", "Target"]
HEADER = b"Source\tChange\tTarget\n"


def learnt(path):
    return [(row.query, row.target) for row in TrainingSet(read_examples([path])).examples]


@pytest.fixture(params=["sample", "maya"])
def clean(request):
    if request.param == "sample":
        return SAMPLE / "spanish-train.tsv"
    return request.getfixturevalue("official") / "maya-train.tsv"


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_systems_the_clean_files_rows(clean, form):
    table = read_table(clean)
    Path("saved").write_bytes(FORMS[form]([list(row) for row in (table.columns, *table.rows)]))
    assert learnt("saved") == learnt(clean)


@pytest.mark.parametrize("save", [text, lambda rows: text(rows, ","), workbook])
def test_cells_that_look_like_something_else_stay_text(save):
    rows = [
        ["NA", "NA", "null"],
        ["nan", "X", "007"],
        ["'a", "X", "\"Ko'ox,\" tu ya'alaj"],
        ["-a", "X", "1e3"],
    ]
    assert list(map(list, parse_table(save([COLUMNS, *rows]), "t").rows)) == rows


@pytest.mark.parametrize(
    ("delimiter", "rows"),
    [
        ("\t", [['"Ven", dijo', "X", '"Vengan", dijo']]),
        ("\t", [['"Ven', "X", 'Vengan"'], ["a", "X", "b"]]),
        ("\t", [["a", "X", '"abre'], ["c", "X", 'cierra"']]),
        (",", [['"Ven" dijo', "X", '"Vengan" dijo']]),
        (";", [['"Ven", dijo', "X, Y", 'dijo "vengan"']]),
    ],
)
def test_a_typed_quotation_mark_is_part_of_the_sentence(delimiter, rows):
    data = "\n".join(map(delimiter.join, [COLUMNS, *rows])).encode()
    assert list(map(list, parse_table(data, "t").rows)) == rows


@pytest.mark.parametrize("name", ["t.tsv", "t.csv", "t.xlsx"])
@given(
    st.lists(
        st.tuples(*[st.text("aë̀ñ' ,;\"0=-\n\r<r>", min_size=1).filter(str.strip)] * 3), min_size=1, max_size=3
    )
)
def test_cells_survive_each_format(name, rows):
    assert list(parse_table(format_cells(COLUMNS, rows, name), name).rows) == rows


@given(st.binary(max_size=60), st.sampled_from([b"", HEADER, b"Source,Change\n", b"PK\x03\x04"]))
def test_any_bytes_give_a_square_table_or_a_message(noise, start):
    try:
        table = parse_table(start + noise, "noise")
    except InputError as error:
        assert str(error).startswith("noise")
    else:
        assert {len(row) for row in table.rows} == {len(table.columns)}


def test_long_words_with_many_accents_are_still_text():
    rows = [COLUMNS, ["kirjastohoitajapääsihteeri", "PL", "kirjastohoitajapääsihteerit"]]
    assert parse_table(text(rows, encoding="cp1252"), "t").rows == (tuple(rows[1]),)


def test_valid_utf_8_is_never_taken_for_windows_1252():
    data = "ID\tSource\tChange\tTarget\n1\tiBola\tLOC\tēBola\n".encode()
    assert parse_table(data, "t").column("Target") == ["ēBola"]


def test_a_row_has_the_line_on_which_it_starts():
    assert parse_table(b'Title\n\nSource,Change\n"a\nb",X\n\nc,X\n', "t").lines == (4, 7)


def test_queries_need_no_header_and_no_target():
    for data in (b"vula\tV, PST\n", b"q1\tvula\tV, PST\n", b"vula;v:pst\n"):
        assert [query.source for query in parse_table(data, "t").queries()] == ["vula"]


def test_a_workbooks_cells_are_read_as_they_were_typed():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["ID", *COLUMNS])
    book.active.append([7, "a'al", 3.0, "=b"])
    book.active["A2"].number_format = "000"
    book.active["D2"].data_type = "s"
    book.active["B2"].quotePrefix = book.active["D2"].quotePrefix = True
    book.save(buffer)
    assert parse_table(buffer.getvalue(), "t").rows == (("007", "'a'al", "3", "=b"),)


def test_xlsx_holds_no_formulas(cli):
    cells = ["=1+1", "+a", "-a", "@a", "'a", "<r>a</r>", "http://a", "007"]
    Path("in.tsv").write_bytes(text([COLUMNS, *([cell, "X", cell] for cell in cells)]))
    assert (
        cli(
            "predict",
            "--system",
            "edit-trees",
            "--train",
            "in.tsv",
            "--input",
            "in.tsv",
            "--output",
            "o.XLSX",
        ).code
        == 0
    )
    column = openpyxl.load_workbook(io.BytesIO(Path("o.XLSX").read_bytes())).active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in column] == [(cell, "s") for cell in cells]
    assert read_table("o.XLSX").column("Source") == cells


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


ROW = ["a", "X", "b"]
BROKEN = {
    "line 2: there is no Change column": lambda: b"Title\nSource\tTarget\na\tb\n",
    "line 1: more than one column means Source": lambda: b"Fuente\tFrase\tCambio\na\tb\tX\n",
    "line 2: 4 cells": lambda: b"Source,Change,Target,,\na,X, Y,b,,\n",
    "line 3: 4 cells": lambda: workbook([COLUMNS, ROW, [*ROW, "note"]]),
    "line 2: Source is empty": lambda: workbook([COLUMNS, ["\u200b", "X", "b"]]),
    'line 2: a cell opens with "': lambda: b'Source,Change,Target\na,"X, Y,b\nc,X,d\n',
    "line 1: expected a table with a header": lambda: b"uno\tdos\ttres\tcuatro\n1\ta\tX\tb\n",
    "line 2: Target is the spreadsheet's error": lambda: HEADER + "a\tX\t#¿NOMBRE?\n".encode(),
    "each hold a table": lambda: workbook([COLUMNS, ROW], [COLUMNS, ROW]),
    "not a table": lambda: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    "not a table that": lambda: b"%PDF-1.4\n1 0 obj\n",
    "save it as XLSX": lambda: zipped({"content.xml": "<a/>"}),
    "save it as XLSX, CSV": lambda: workbook([COLUMNS, ROW])[:900],
    "line 2: Source is longer than the limit of 1,000": lambda: HEADER + b"a" * 1001 + b"\tX\tb\n",
    "line 2: a cell is longer than the limit of 1,000": lambda: HEADER + b"a\tX\t" + b"b" * 10**6,
    "limit of 200,000 rows": lambda: HEADER + b"a\tX\tb\n" * (MAX_ROWS + 1),
    "200,000 rows; split": lambda: zipped(
        {"xl/worksheets/sheet1.xml": "<row><v>1</v></row>" * (MAX_ROWS + 2)}
    ),
    "unpacked: larger than the limit of 100 MB": lambda: zipped({"xl/a.xml": bytes(MAX_BYTES + 1)}),
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_file_gets_its_message(cli, cause):
    Path("bad").write_bytes(BROKEN[cause]())
    result = cli("predict", "--train", "bad", "--input", SAMPLE / "spanish-dev.tsv", "--output", "out.tsv")
    assert result.code == 2 and result.err.startswith("error: bad") and cause in result.err
    assert not Path("out.tsv").exists()


def test_a_file_past_the_limit_is_refused():
    with open("large.tsv", "wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(InputError, match="limit of 100 MB"):
        read_table("large.tsv")


@pytest.mark.parametrize("shared_strings", [True, False])
def test_a_long_sentence_is_refused_before_a_workbook_is_parsed_but_a_long_note_is_kept(shared_strings):
    def saved(*last):
        book = xlsxwriter.Workbook(buffer := io.BytesIO(), {"constant_memory": not shared_strings})
        page = book.add_worksheet()
        for index, row in enumerate([["Title"], [], [*COLUMNS, "Notes"], *[ROW] * 95, [*ROW, 77777], last]):
            page.write_row(index, 0, row)
        book.close()
        return buffer.getvalue()

    assert parse_table(saved(*ROW, "n" * 2000), "t").rows[-1] == (*ROW, "n" * 2000)
    with zipfile.ZipFile(io.BytesIO(saved("a", "X", "b" * 1001))) as archive:
        # Parsing would stop at this row, with another message.
        broken = {name: archive.read(name).replace(b">77777<", b"><<") for name in archive.namelist()}
    with pytest.raises(InputError, match="line 100: Target is longer"):
        parse_table(zipped(broken), "t")


def test_the_sentence_limit_counts_composed_letters():
    sentence = unicodedata.normalize("NFD", "á" * 1000)
    assert parse_table(text([COLUMNS, [sentence, "X", "b"]]), "t").examples()[0].source == "á" * 1000


def test_the_sentence_limit_holds_for_python_callers():
    with pytest.raises(InputError, match="1,000 characters"):
        reinflect.train([Example("a", Change.parse("X"), "b" * 1001)], "edit-trees")
    with pytest.raises(InputError, match="1,000 characters"):
        reinflect.train([Example("a", Change.parse("X"), "b")], "edit-trees").predict("a" * 1001, "X")


def test_an_extension_that_cannot_be_written_is_refused():
    with pytest.raises(InputError, match=r"\.xlsx"):
        read_table(SAMPLE / "spanish-dev.tsv").write("out.ods")
