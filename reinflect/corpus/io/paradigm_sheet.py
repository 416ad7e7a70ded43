"""A paradigm's sheet is a review sheet folded into a grid.

Each form has three cells: a hidden record of its source, its change and the form as it was written; the form,
which the speaker may type over; and the speaker's answer.
"""

import json

from reinflect.corpus.example import Change
from reinflect.corpus.io.answers import DECLINED, answer
from reinflect.corpus.io.header import CHANGE, PREDICTED, SOURCE, SUGGESTED, TARGET, Rows
from reinflect.corpus.limits import MAX_TITLE_ROWS
from reinflect.corpus.spelling import normalize
from reinflect.errors import InputError

ANSWER, UNCHECKED, NO_FORM = "1 / 0", "?", "—"
"""The heading over the answers, the answer beside a guess, and the form of a cell that has none."""
_COLUMNS = (SOURCE, CHANGE, TARGET, PREDICTED, SUGGESTED)


def sheet_cells(source: str, change: Change, text: str, typed: str) -> list[str]:
    return [json.dumps([source, str(change), text], ensure_ascii=False), text, typed]


def holds_guesses(rows: Rows) -> bool:
    """It is a paradigm's sheet or a review sheet, or what is left of one."""
    return any(ANSWER in cells or SUGGESTED in cells for _, cells in rows)


def unfolded(rows: Rows, name: str) -> Rows:
    """A review sheet's rows, one for each form. Any other sheet stays as it is."""
    head = [[normalize(cell).title() for cell in cells] for _, cells in rows[:MAX_TITLE_ROWS]]
    if not (header := next((cells for cells in head if {ANSWER, SUGGESTED} <= set(cells)), None)):
        return rows
    line, _ = rows[index := head.index(header)]
    starts = [n for n, heading in enumerate(header) if heading == SUGGESTED]
    if [n + 2 for n in starts] != [n for n, heading in enumerate(header) if heading == ANSWER]:
        raise InputError(
            f"{name}, line {line}: each column of forms needs its hidden column just before it and "
            f"“{ANSWER}” just after it, or guesses cannot be told from answers. Undo what moved them"
        )
    review = [(line, list(_COLUMNS))]
    for line, cells in rows[index + 1 :]:
        for start in starts:
            record, form, typed = (*cells[start : start + 3], "", "", "")[:3]
            if record != SUGGESTED and (record or form or typed):
                row = _review_row(record, form, typed, f"{name}, line {line}")
                review += [(line, row)] if row else []
    return review


def _review_row(record: str, form: str, typed: str, where: str) -> list[str] | None:
    try:
        source, change, written = map(str, json.loads(record))
    except ValueError, TypeError:
        raise InputError(f"{where}: “{form or typed}” is not in a cell of the paradigm") from None
    typed = "" if normalize(typed) in ("", UNCHECKED) else typed
    is_typed_over, is_accepted = normalize(form) != normalize(written), normalize(typed) == "1"
    if not change:
        if is_typed_over or (typed and not is_accepted):
            raise InputError(f"{where}: “{source}” is the source; to correct it, make the paradigm again")
        return None
    if normalize(form) in (NO_FORM, "-", "–") and (is_accepted or not typed):
        return [source, change, DECLINED, "", written] if is_typed_over or is_accepted else None
    row = [source, change, typed, form, written]
    try:
        answer(dict(zip(_COLUMNS, row, strict=True)), where)
    except InputError:
        raise InputError(
            f"{where}: “{typed if typed and not is_accepted else form}” is unlike “{written}”. Under "
            f"“{ANSWER}”, type 1 if the form is right and 0 if there is none. If this is the whole right "
            "form, type it both over the old one and beside it"
        ) from None
    return row
