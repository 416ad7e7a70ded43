"""The field's own files, and files that were spoilt in saving."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import reinflect
from reinflect import SAMPLE, Change, InputError, read_examples, read_table
from reinflect.corpus.io.cells import format_cells
from reinflect.corpus.io.damage import garbled_word
from reinflect.corpus.io.table import parse_table
from tests.conftest import CASES
from tests.corpus.io.forms import text, workbook


def triples(table):
    return [(row.source, row.change, row.target) for row in table.examples()]


def kinds(path):
    return {finding.kind: finding.lines for finding in reinflect.check(path, quick=True)}


def test_semicolons_between_tags_are_no_delimiter():
    system = reinflect.train(CASES / "semicolon-train.tsv", "edit-trees")
    predicted = system.predict_table(read_table(CASES / "semicolon-query.tsv"))
    assert predicted.column("Predicted Target") == ["tisumak"]


def test_unimorph_has_the_tags_third():
    assert triples(read_table(CASES / "unimorph-order.tsv"))[2] == (
        "kani",
        Change.parse("N,PSS4,OBV"),
        "yikani",
    )


def test_a_comma_in_brackets_is_part_of_its_tag():
    table = read_table(path := CASES / "bracket-tags.tsv")
    assert table.queries()[0].change.written == ("V", "NOM(1,SG)", "ACC(3,PL)")
    predicted = reinflect.train(path, "edit-trees").predict_table(table)
    assert predicted.column("Predicted Target") == table.column("Target")
    assert Change.parse("n; nom(pl; pss(1, sg))").written == ("N", "NOM(PL;PSS(1,SG))")


@pytest.mark.parametrize("order", [(0, 1, 2), (0, 2, 1)])
@pytest.mark.parametrize(
    "rows",
    [
        [("go", "V;PST", "went")],
        [("ona", "IND;PST;NOM(1,SG);ACC(3,PL)", "sikuwaona, je?"), ("ona", "IMP;NOM(2,SG)", "ona!")],
        [("ku4", "V;PFV;1;SG", "nku42"), ("ta1", "V;PFV;2;SG", "nta14")],
        [("ev", "N;non{NOM};SG", "evi"), ("ev", "N;{GEN/DAT}", "evin")],
        [("KOME", "V;PST", "KOMEL"), ("SEN", "V;PRS", "SENS")],
        [("age", "V;PST", "wa:ge"), ("ade", "V;PRS", "wa:de")],
        [("frase", "N;PL", "frases"), ("meta", "N;PL", "metas")],
        [("kani", "PL", "kanit")],
    ],
)
def test_three_columns_without_a_header_are_read_in_either_order(rows, order):
    table = parse_table(text([[row[n] for n in order] for row in rows]), "t")
    assert triples(table) == [(lemma, Change.parse(tags), form) for lemma, tags, form in rows]


def test_an_id_is_no_lemma_and_a_fourth_cell_is_no_target():
    assert parse_table(b"kani1\tkani\tV;PL\n", "t").column("Source") == ["kani"]
    assert parse_table(b"kani\tkanit\tV;PL\t\n", "t").column("Target") == ["kanit"]
    with pytest.raises(InputError, match="4 cells"):
        parse_table(b"kani\tkanit\tV;PL\tkani|t\n", "t")


def test_every_shared_set_is_read_whole_and_as_the_field_writes_it(data):
    for path in (path for path in data.rglob("*.tsv") if "lexicon" not in path.name):
        table = read_table(path)
        assert len(table.queries()) == len(path.read_bytes().strip().splitlines()) - (
            "pilot" not in path.parts
        )
        if path.stem.endswith("-train") and path.parent.name in ("words", "words-700"):
            rows = [(row.source, row.target, ";".join(row.change)) for row in table.examples()[:60]]
            for saved in (rows, [(lemma, tags, form) for lemma, form, tags in rows]):
                assert triples(parse_table(text(saved), path.name)) == triples(table.head(60))


@pytest.mark.parametrize(
    "content", [(CASES / "price.txt").read_text(), "Vivo en Washington, D.C.\n", "Yo canto.\nLlegó; 10:30\n"]
)
def test_a_list_of_sentences_keeps_every_line_whole(content):
    Path("list.txt").write_text(content)
    made = reinflect.make_queries(SAMPLE / "spanish-train.tsv", "list.txt", changes=["TYPE:NEG"])
    assert made.column("Source") == content.splitlines()


@pytest.mark.parametrize(
    "content",
    [
        (CASES / "unquoted-tags.csv").read_text(),
        "Source,Change,Target\nYo canto.,type:neg,type:int\n",
        "Source,Change,Target\nvula,V, PST\n",
        "Source;Change;Target\nvula;V;PST\n",
        "Title\nYo canto.,TYPE:NEG, PERSON:1_PL\n",
        "Title\nYo canto.,TYPE:NEG, PERSON:1_PL,No cantamos.\n",
    ],
)
def test_an_unquoted_second_tag_is_refused(content):
    with pytest.raises(InputError, match=r"line 2: .* unquoted comma"):
        parse_table(content.encode(), "t.csv")


def test_a_target_that_only_resembles_a_tag_is_read():
    rows = [["usa", "PL", "USAS"], ["KOME", "V", "SEN"], ["age", "V", "wa:ge"], ["a", "NA", "NA"]]
    assert list(map(list, parse_table(text([["Source", "Change", "Target"], *rows], ","), "t").rows)) == rows


@pytest.mark.parametrize("headings", [["Hypothesis"], ["output"], ["Predictions"], ["Prediction", "Output"]])
def test_other_teams_headings_are_scored(cli, headings):
    Path("p.tsv").write_bytes(text([["Source", "Change", "Target", *headings], ["a", "X", "b", "b"]]))
    assert cli("score", "p.tsv", "--json").json()[0]["accuracy"] == 100


@pytest.mark.parametrize(("name", "line"), [("macroman.csv", 4), ("mixed-encodings.tsv", 2)])
def test_garbled_text_is_refused_with_its_line(cli, name, line):
    result = cli("check", CASES / name)
    assert result.code == 2 and f"line {line}: " in result.err and "CSV UTF-8" in result.err


@pytest.mark.parametrize("word", ["dibujó", "él", "¿Qué?", "Ñande", "ye’", "kë̀", "āma", "мало", "ខ្ញុំ", "ɨa"])
def test_utf_8_that_was_read_as_windows_1252_is_garbled_in_any_format(word):
    spoilt = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in word.encode())
    with pytest.raises(InputError, match=r"line 2: .* garbled"):
        parse_table(workbook([["Source", "Change"], [f"a {spoilt}", "X"]]), "t")


@pytest.mark.parametrize("word", ["está", "canté", "¿Ella", "pingüino"])
def test_mac_roman_is_garbled(word):
    assert garbled_word(word.encode("mac_roman").decode("cp1252"))


@pytest.mark.parametrize(
    "sentence",
    ["SÉ¸ SEN", "MOKÃ’", "IRMÃ", "VÍŠ Úžas", "“está…”", "‡Khoe", "tsã³ Á¹", "daß“", "sí—dijo", "À Paris"],
)
def test_real_words_are_not_garbled(sentence):
    assert garbled_word(sentence) is None


@given(st.text(st.characters(codec="ascii")))
def test_ascii_is_never_garbled(sentence):
    assert garbled_word(sentence) is None


def test_check_reports_lost_letters_and_swapped_headings():
    Path("t.tsv").write_text("Source\tChange\tTarget\n¿Sí? No\tX\tb?\nk?pa\tX\tb\nni–o\tX\tb\n")
    assert kinds("t.tsv")["lost-letter"] == (3, 4)
    assert kinds(CASES / "swapped-headings.tsv")["tags-as-source"] == (2, 3, 4)
    assert "tags-as-source" not in kinds(CASES / "all-capitals-train.tsv")


@pytest.mark.parametrize("name", ["t.tsv", "t.csv", "t.xlsx"])
@given(
    st.lists(st.tuples(*[st.text("'=+-@ 07a/\t", min_size=1).filter(str.strip)] * 2), min_size=1, max_size=3)
)
def test_what_a_spreadsheet_would_evaluate_survives_each_format(name, rows):
    rows = [
        (source, "X", target) for source, target in rows if "\t" not in source + target or "tsv" not in name
    ]
    rows.append(("a", "X", "b"))
    assert list(parse_table(format_cells(["Source", "Change", "Target"], rows, name), name).rows) == rows


def test_csv_guards_its_cells_and_tsv_is_exact():
    cells = ["=1+1", "-ak", "007", "1/2", "'=a", "'ala", "0.953"]
    Path("t.tsv").write_bytes(
        exact := text([["Source", "Change", "Target"], *([c, "X", "b"] for c in cells)])
    )
    read_table("t.tsv").write("t.csv")
    written = [line.partition(",")[0] for line in Path("t.csv").read_text().splitlines()[1:]]
    assert written == ["'=1+1", "'-ak", "'007", "'1/2", "''=a", "'ala", "0.953"]
    read_table("t.csv").write("again.tsv")
    assert Path("again.tsv").read_bytes() == exact and len(read_examples(["t.csv"])) == len(cells)
