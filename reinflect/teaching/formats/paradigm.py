"""A paradigm as a page to print, or as a sheet for a speaker to correct."""

from reinflect.corpus.io.answers import DECLINED
from reinflect.corpus.io.cells import format_cells, format_of
from reinflect.corpus.io.header import SUGGESTED
from reinflect.corpus.io.paradigm_sheet import ANSWER, NO_FORM, UNCHECKED, sheet_cells
from reinflect.corpus.io.workbook import NARROWEST, Sheet, format_workbook
from reinflect.files import PathLike
from reinflect.fonts import font_css
from reinflect.teaching.formats.templates import fill_template
from reinflect.teaching.grid import ATTESTED, CHECKED, GUESSED, MARKS, Paradigm, blocks
from reinflect.teaching.wording import wording

_ANSWERS = {ATTESTED: "", CHECKED: "1", GUESSED: UNCHECKED}
_FONTS: dict[str, dict[str, object]] = {
    ATTESTED: {"bold": True},
    CHECKED: {"font_color": "#17692F"},
    GUESSED: {"font_color": "#8A5A00", "italic": True},
}


def render_page(paradigm: Paradigm, language: str) -> bytes:
    return fill_template(
        "paradigm.html", language, paradigm=paradigm, blocks=blocks(paradigm), font=font_css(), marks=MARKS
    )


def render_sheet(paradigm: Paradigm, output: PathLike, language: str) -> bytes:
    headings = [*paradigm.headings, *(h for name in paradigm.columns for h in (SUGGESTED, name, ANSWER))]
    rows, fonts = [], {}
    for index, (labels, cells) in enumerate(paradigm.rows):
        rows.append(row := list(labels))
        for cell in cells:
            fonts[index, len(row) + 1] = _FONTS[cell.status]
            answer = DECLINED if (cell.status, cell.text) == (CHECKED, NO_FORM) else _ANSWERS[cell.status]
            row += sheet_cells(paradigm.source, cell.change, cell.text, answer)
    if format_of(output) != "xlsx":
        return format_cells(headings, rows, str(output))
    words = wording(language)
    grid = Sheet(words["paradigm"], headings, rows, ANSWER, words["paradigm_hint"], NARROWEST, fonts)
    lines = [*(words[status] for status in _FONTS), *words["paradigm_hint"].split("\n")]
    legend = {(index, 0): font for index, font in enumerate(_FONTS.values())}
    guide = Sheet(words["help"], [words["help_heading"]], [[line] for line in lines], fonts=legend)
    return format_workbook([grid, guide])
