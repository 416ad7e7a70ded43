"""Every layout of the same verbs gives the same rows."""

from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import reinflect
from reinflect.corpus.io.importers.importing import import_examples

VERBS, PERSONS, TENSES = ("cantar", "lavar", "mirar"), ("yo", "tú", "ella"), ("Presente", "Pasado", "Futuro")
ENDINGS = (("o", "é", "aré"), ("as", "aste", "arás"), ("a", "ó", "ará"))


def form(verb, person, tense):
    return f"{person} {verb[:-2]}{ENDINGS[PERSONS.index(person)][TENSES.index(tense)]}"


def by_person(verb, *before):
    return [[*before, person, *(form(verb, person, tense) for tense in TENSES)] for person in PERSONS]


def by_tense(verb):
    return [[tense, *(form(verb, person, tense) for person in PERSONS)] for tense in TENSES]


def under(name, rows):
    return [["" if n else name, *row] for n, row in enumerate(rows)]


def each_verb(rows_of):
    return [row for verb in VERBS for row in rows_of(verb)]


def of_tense(tense):
    return [["", *PERSONS], *([verb, *(form(verb, p, tense) for p in PERSONS)] for verb in VERBS)]


HEADER = ["Verbo", "Persona", *TENSES]
PLAIN = [HEADER, *each_verb(lambda v: under(v, by_person(v)))]
LAYOUTS = {
    "blank cells under the verb": PLAIN,
    "the verb on each row": [HEADER, *each_verb(lambda v: by_person(v, v))],
    "a column of remarks": [[*HEADER, "Estado"], *([*row, "revisado"] for row in PLAIN[1:])],
    "tenses down": [["Verbo", "Tiempo", *PERSONS], *each_verb(lambda v: under(v, by_tense(v)))],
    "no headings over the labels": [["", "", *TENSES], *PLAIN[1:]],
    "titles and margins": [["Mis verbos"], [], *(["", *row] for row in PLAIN), [], ["", "Revisado ayer"]],
    "the header again": each_verb(lambda v: [HEADER, *under(v, by_person(v)), []]),
    "the verb on a row of its own": [HEADER, *each_verb(lambda v: [[v], *by_person(v, "")])],
    "titled blocks": each_verb(lambda v: [[v], ["", *TENSES], *by_person(v), []]),
    "blocks that say Verbo": each_verb(lambda v: [["Verbo:", v], ["Persona", *TENSES], *by_person(v)]),
    "the verb in the corner": each_verb(lambda v: [[v, *TENSES], *by_person(v)]),
    "one header and then titles": [["Persona", *TENSES], *each_verb(lambda v: [[v], *by_person(v)])],
    "a title for each tense": each_verb(
        lambda v: [[v], *(row for t in TENSES for row in [[t], *([p, form(v, p, t)] for p in PERSONS)])]
    ),
    "blocks that turn": [
        *[["cantar", *TENSES], *by_person("cantar"), ["lavar", *PERSONS], *by_tense("lavar")],
        *[["mirar", *TENSES], *by_person("mirar")],
    ],
    "side by side": [
        [cell for row in rows for cell in (*row, "")]
        for rows in zip(*([[v, *TENSES], *by_person(v)] for v in VERBS), strict=True)
    ],
    "two header rows": [
        ["Verbo", *(cell for tense in TENSES for cell in (tense, "", ""))],
        ["", *PERSONS * 3],
        *([v, *(form(v, p, t) for t in TENSES for p in PERSONS)] for v in VERBS),
    ],
    "verbs across": [
        ["Tiempo", "Persona", *VERBS],
        *(r for t in TENSES for r in under(t, [[p, *(form(v, p, t) for v in VERBS)] for p in PERSONS])),
    ],
    "one form a row": [
        ["Verbo", "Persona", "Tiempo", "Forma"],
        *([v, p, t, form(v, p, t)] for v in VERBS for p in PERSONS for t in TENSES),
    ],
    "a sheet for each verb": {"Notas": [["a", "b"], ["c", "d"]]}
    | {v: [["", *TENSES], *by_person(v)] for v in VERBS},
    "a sheet for each tense": {tense: of_tense(tense) for tense in TENSES},
    "a block for each tense": [row for tense in TENSES for row in [[tense], *of_tense(tense)]],
}


def saved(layout, delimiter=None):
    if delimiter:
        Path("grid.csv").write_text("\n".join(map(delimiter.join, layout)))
        return "grid.csv"
    book = openpyxl.Workbook()
    for name, rows in (layout if isinstance(layout, dict) else {"Hoja1": layout}).items():
        page = book.create_sheet(name)
        for row in rows:
            page.append(row)
    book.save("grid.xlsx")
    return "grid.xlsx"


def rows_of(*files):
    return {(row.source, row.change.features, row.target) for row in import_examples(files).table.examples()}


def expected(person_tag="PERSONA:{}", tense_tag="TIEMPO:{}"):
    cells = [(p, t) for p in PERSONS for t in TENSES]
    tags = {(p, t): frozenset([person_tag.format(p.upper()), tense_tag.format(t.upper())]) for p, t in cells}
    return {
        (form(v, *old), tags[new] - tags[old], form(v, *new))
        for v in VERBS
        for old in cells
        for new in cells
        if old != new
    }


@pytest.mark.parametrize("name", LAYOUTS)
def test_each_layout_gives_every_pair_of_forms(name):
    assert rows_of(saved(LAYOUTS[name])) == expected()
    for delimiter in ",;\t" if isinstance(LAYOUTS[name], list) else "":
        assert rows_of(saved(LAYOUTS[name], delimiter)) == expected()


def test_merged_cells_are_read_as_their_label():
    book = openpyxl.load_workbook(saved([HEADER, *each_verb(lambda v: by_person(v, v))]))
    for top in (2, 5, 8):
        book["Hoja1"].merge_cells(f"A{top}:A{top + 2}")
    book.save("merged.xlsx")
    assert rows_of("merged.xlsx") == expected()


def test_a_file_for_each_verb_joins_up():
    for verb in VERBS:
        Path(saved([["", *TENSES], *by_person(verb)])).rename(f"{verb}.xlsx")
    assert rows_of(*(f"{verb}.xlsx" for verb in VERBS)) == expected()


@pytest.mark.parametrize("name", ["blank cells under the verb", "titled blocks", "the verb in the corner"])
def test_labels_may_be_in_the_users_own_language(name):
    own = {label: label + "x" for label in (*PERSONS, *TENSES)} | {"Verbo": "Tzij", "Persona": "Row"}
    layout = [[own.get(cell, cell) for cell in row] for row in LAYOUTS[name]]
    assert rows_of(saved(layout)) == expected("ROW:{}X", "COLUMN:{}X")


def test_names_in_another_language_are_taken_for_verbs_with_a_warning(cli):
    sheets = {
        name: [["", *TENSES], *by_person(v)] for name, v in zip(("sing", "wash", "look"), VERBS, strict=True)
    }
    result = cli("import", saved(sheets), "--output", "out.tsv")
    assert "sing, wash, look were taken for verbs" in result.err and rows_of("grid.xlsx") == expected()


@given(st.permutations(range(3)), st.permutations(range(3)), st.sets(st.integers(0, 8), max_size=4))
def test_values_first_appear_in_the_order_of_the_table_whatever_the_first_verb_lacks(down, across, gaps):
    layout = [["Verbo", "Persona", *(TENSES[t] for t in across)]]
    for verb in VERBS:
        cells = {(p, t): form(verb, PERSONS[p], TENSES[t]) for p in down for t in across}
        cells |= {divmod(gap, 3): "—" for gap in gaps if verb == VERBS[0]}
        layout += under(verb, [[PERSONS[p], *(cells[p, t] for t in across)] for p in down])
    tags = dict.fromkeys(t for row in import_examples(saved(layout, ",")).table.queries() for t in row.change)
    assert [tag for tag in tags if "PERSONA" in tag] == [f"PERSONA:{PERSONS[p].upper()}" for p in down]
    assert [tag for tag in tags if "TIEMPO" in tag] == [f"TIEMPO:{TENSES[t].upper()}" for t in across]


def test_a_note_of_two_cells_above_the_blocks_is_not_their_header():
    blocks = each_verb(lambda v: [[v], ["", *(tense + "x" for tense in TENSES)], *by_person(v)])
    assert rows_of(saved([["Grado", "3"], ["Año", "2024"], *blocks])) == expected(tense_tag="COLUMN:{}X")


def test_a_person_without_forms_is_not_a_title():
    layout = each_verb(lambda v: [[v], ["", *TENSES], by_person(v)[0], ["vos"], *by_person(v)[1:]])
    assert rows_of(saved(layout)) == expected()


def test_a_form_of_two_cells_has_one_answer_to_each_change():
    rows = rows_of(
        saved([["Verb", "TYPE:AFF", "TENSE:PAST", "TYPE:NEG, TENSE:PAST"], ["put", "put", "put", "no / not"]])
    )
    assert {(", ".join(sorted(change)), target) for source, change, target in rows if source == "put"} == {
        ("TENSE:PAST, TYPE:NA", "put"),
        ("TENSE:PAST, TYPE:NEG", "no"),
    }


@pytest.mark.parametrize(
    ("grid", "translations"),
    [
        ("Verb,Meaning,Person,Present,Past\nir,go,I,voy,fui\n,,you,vas,fuiste", ["go"] * 4),
        ("ir (go)\n,Present,Past\nI,voy,fui\nyou,vas,fuiste", ["go"] * 4),
        ("ir,go\n,Present,Past\nI,voy,fui\nyou,vas,fuiste", ["go"] * 4),
        ("Person,Present,Past,English\nI,voy,fui,I go\nyou,vas,fuiste,you go", ["I go", "", "you go", ""]),
        (",Present,English,Past,English\nI,voy,a,fui,b\nyou,vas,c,fuiste,d", ["a", "b", "c", "d"]),
    ],
)
def test_translations_stay_with_the_forms_that_they_translate(grid, translations):
    Path("grid.csv").write_text(grid)
    found = {row["Source"]: row["Translation"] for row in import_examples("grid.csv").table.records()}
    assert found == dict(zip(["voy", "fui", "vas", "fuiste"], translations, strict=True))


@pytest.mark.parametrize(
    ("grid", "cause"),
    [
        ("Persona,go,eat\nyo,voy,como\ntú,vas,comes", "not clear whether go, eat are verbs"),
        ("Verbo,Persona,Presente,Presente\nir,yo,voy,fui", "line 2: “fui” has the same labels as “voy”"),
        ("Verbo,Persona,Presente,Pasado\n,yo,voy,fui\nir,tú,vas,fuiste", "line 2: no verb's name"),
        ("Verbo,Presente\nir,voy\nver,veo", "too little to learn from"),
        ("Source,Change,Target\nvoy,X,fui", "--train"),
        ("Yo canto.\nTú cantas.", "not a conjugation grid"),
        ("Verbo,Presente,Pasado\ndar,doy,diÃ³", "“diÃ³” is garbled"),
        ("", "not a conjugation grid"),
        ("Verbo,Presente,Pasado\nir,voy," + "a" * 1001, "1,000 characters"),
    ],
)
def test_what_is_ambiguous_or_no_grid_is_refused_with_its_cause(cli, grid, cause):
    Path("grid.csv").write_text(grid)
    result = cli("import", "grid.csv", "--output", "out.tsv")
    assert result.code == 2 and cause in result.err and not Path("out.tsv").exists()


@given(
    st.lists(
        st.lists(st.sampled_from(["", "", "a", "b", "yo", "Verbo", "Pasado", "Notas", "Glosa", "Tiempo:"]))
    )
)
def test_any_cells_give_a_table_or_a_message(layout):
    try:
        assert import_examples(saved(layout, ",")).table.examples()
    except reinflect.InputError as error:
        assert "grid.csv" in str(error)


@pytest.mark.usefixtures("two_networks")
def test_the_imported_table_teaches_the_paradigm_of_a_new_verb(cli):
    result = cli("import", saved(PLAIN, ","), "--output", "train.xlsx")
    assert "cantar, lavar, mirar" in result.out and "TIEMPO: PRESENTE, PASADO, FUTURO" in result.out
    assert "yo canté" in result.out and "216 rows" in result.out and not result.err
    system = reinflect.train("train.xlsx")
    rows = [row for row in reinflect.read_examples(["train.xlsx"]) if row.source == "yo canto"]
    assert [system.predict("yo salto", str(row.change)).text for row in rows] == [
        form("saltar", person, tense) for person in PERSONS for tense in TENSES
    ][1:]
