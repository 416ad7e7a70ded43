"""A table saved as people save it. The writers are the standard library's and openpyxl's, not ours."""

import csv
import io
import unicodedata

import openpyxl


def text(rows, delimiter="\t", end="\n", encoding="utf-8", **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter, lineterminator=end, **dialect).writerows(rows)
    return buffer.getvalue().encode(encoding)


def workbook(*sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for rows in sheets:
        page = book.create_sheet()
        for row in rows:
            page.append(row)
    book.save(buffer)
    return buffer.getvalue()


def edited(rows, edit, indices=(1, 3), step=1):
    """Edit the sentences, or the cells at `indices`, of every `step`th row below the header."""
    return [
        [edit(cell) if n and n % step == 0 and index in indices else cell for index, cell in enumerate(row)]
        for n, row in enumerate(rows)
    ]


def tags(edit):
    return lambda rows: text(edited(rows, edit, [2]))


def headed(*header):
    return lambda rows: text([header, *rows[1:]], ";")


TITLE = [["Oraciones, cambios y respuestas; 2025"], []]

FORMS = {
    "commas": lambda rows: text(rows, ","),
    "semicolons": lambda rows: text(rows, ";"),
    "all quoted": lambda rows: text(rows, ",", quoting=csv.QUOTE_ALL),
    "typed with spaces": lambda rows: "".join(
        ", ".join(f'"{cell}"' if "," in cell else cell for cell in row) + "\n" for row in rows
    ).encode(),
    "sep line": lambda rows: b"sep=;\r\n" + text(rows, ";", "\r\n"),
    "xlsx": workbook,
    "xlsx with a title and margins": lambda rows: workbook([[None, *row, None] for row in TITLE + rows]),
    "xlsx after a sheet of notes": lambda rows: workbook([["Notas"], ["Fuente", "cuaderno"]], rows),
    "bom": lambda rows: text(rows, encoding="utf-8-sig"),
    "utf-16": lambda rows: text(rows, end="\r\n", encoding="utf-16"),
    "windows-1252": lambda rows: text(rows, ";", "\r\n", "cp1252"),
    "crlf": lambda rows: text(rows, end="\r\n"),
    "cr": lambda rows: text(rows, end="\r"),
    "blank rows": lambda rows: text([part for row in rows for part in ([], row, ["", " ", "", ""])]),
    "empty trailing columns": lambda rows: text([[*row, "", ""] for row in rows], ","),
    "title": lambda rows: text(TITLE + rows),
    "title in csv": lambda rows: text([[*row, "", "", "", ""][:4] for row in TITLE + rows], ";"),
    "columns reordered, with extras": lambda rows: text([["Original", *row[::-1]] for row in rows]),
    "header repeated": lambda rows: text(rows[:3] + rows[:1] + rows[3:]),
    "headers in any case": headed(" id", "SOURCE ", "change", " tArget "),
    "spanish headers": headed("Id", "Fuente", "Cambio", "Objetivo"),
    "other spanish headers": headed("N.º", "Oración original", "Etiquetas", "Resultado"),
    "no id": lambda rows: text([row[1:] for row in rows]),
    "no header": lambda rows: text(rows[1:]),
    "no header, commas": lambda rows: text(rows[1:], ","),
    "no header or id, semicolons": lambda rows: text([row[1:] for row in rows[1:]], ";"),
    "decomposed": lambda rows: text(edited(rows, lambda cell: unicodedata.normalize("NFD", cell))),
    "no-break spaces": lambda rows: text(edited(rows, lambda cell: cell.replace(" ", "\xa0"), range(4))),
    "zero-width spaces": lambda rows: text(edited(rows, lambda cell: f"\u200b{cell}\u200b", (1, 2, 3))),
    "some apostrophes curled": lambda rows: text(edited(rows, lambda cell: cell.replace("'", "’"), step=3)),
    "tags in lower case": tags(str.lower),
    "tags reversed": tags(lambda cell: ", ".join(cell.split(", ")[::-1])),
    "tags with semicolons": tags(lambda cell: cell.replace(", ", ";")),
    "tags with spaces": tags(lambda cell: cell.replace(",", " ,").replace(":", ": ")),
}
