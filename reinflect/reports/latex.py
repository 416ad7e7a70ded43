"""A table as LaTeX that pdflatex sets within a page, whatever letters it holds."""

import textwrap
import unicodedata
from functools import cache

import regex

from reinflect.reports.grid import Cell, Grid

MAX_LINES = 44
"""A float cannot break across pages. So many lines, and a caption, fit on A4 in an 11-point article."""
HEADING_WIDTH = 12

_SYMBOLS = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "`": r"\`{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"},
    **{"−": "$-$", "±": r"$\pm$", "→": r"$\rightarrow$", "∅": r"$\emptyset$", "␣": r"\textvisiblespace{}"},
    **{"¿": "?`", "¡": "!`", "‘": "`", "’": "'", "ʼ": "'", "“": "``", "”": "''", "–": "--", "—": "---"},
    **{"ß": r"\ss{}", "æ": r"\ae{}", "œ": r"\oe{}", "ø": r"\o{}", "ł": r"\l{}", "ı": r"\i{}"},
}
_ABOVE = {
    "\u0300": ("`", "grave"),
    "\u0301": ("'", "acute"),
    "\u0302": ("^", "hat"),
    "\u0303": ("~", "tilde"),
    "\u0304": ("=", "bar"),
    "\u0306": ("u", "breve"),
    "\u0307": (".", "dot"),
    "\u0308": ('"', "ddot"),
    "\u030a": ("r", "mathring"),
    "\u030c": ("v", "check"),
}
"""Each mark as a text accent and as a maths accent. Only the second can stand on another accent."""
_BELOW = {"\u0320": "b", "\u0331": "b", "\u0323": "d", "\u0327": "c"}
_CODE_POINT = r"""\providecommand{\codepoint}[1]{\ifdefined\Umathchar\symbol{"#1}\else{\tiny[U+#1]}\fi}"""
"""XeLaTeX and LuaLaTeX set the letter itself. pdflatex has no font for it."""


def latex(grid: Grid) -> str:
    """One float, or several if the table is long. A table that is too wide is scaled down."""
    parts: list[list[str]] = [[]]
    for name, rows in grid.groups:
        heading = rf"\midrule\multicolumn{{{len(grid.numeric)}}}{{l}}{{\textit{{{escaped(name)}}}}} \\"
        if parts[-1] and len(parts[-1]) + len(rows) >= MAX_LINES:
            parts.append([])
        parts[-1].append(heading)
        for row in rows:
            if len(parts[-1]) == MAX_LINES:
                parts.append([heading])
            parts[-1].append(" & ".join(map(_cell, row)) + r" \\")
    text = "".join(_float(grid, lines, continued=index > 0) for index, lines in enumerate(parts))
    definition = f"{_CODE_POINT}\n" if r"\codepoint" in text else ""
    return f"% Needs \\usepackage{{booktabs,graphicx}}\n{definition}{text}"


@cache
def escaped(text: str) -> str:
    r"""Bribri `ë̀` is `$\grave{\mbox{\"{e}}}$`."""
    return "".join(map(_letter, regex.findall(r"\X", unicodedata.normalize("NFD", text))))


def _float(grid: Grid, lines: list[str], continued: bool) -> str:
    lines = [
        r"\begin{table*}[tp]",
        r"\centering\small",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{''.join('r' if numeric else 'l' for numeric in grid.numeric)}}}",
        r"\toprule",
        " & ".join(map(_heading, grid.headings[1:])) + r" \\",
        *lines,
        r"\bottomrule",
        r"\end{tabular}}",
        rf"\caption{{{'Continued. ' if continued else ''}{escaped(grid.caption)}}}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def _heading(text: str) -> str:
    lines = list(map(escaped, textwrap.wrap(text, HEADING_WIDTH, break_long_words=False)))
    return r"\shortstack[r]{" + r"\\".join(lines) + "}" if len(lines) > 1 else escaped(text)


def _cell(cell: Cell) -> str:
    text = rf"\textbf{{{escaped(cell.text)}}}" if cell.bold else escaped(cell.text)
    return text + (rf" {{\scriptsize {cell.detail.replace('−', '$-$')}}}" if cell.detail else "")


def _letter(letter: str) -> str:
    base, marks = letter[0], letter[1:]
    is_plain = " " <= base <= "~"
    if marks and not (is_plain and base.isalpha() and all(m in _ABOVE or m in _BELOW for m in marks)):
        return _letter(base) + "".join(map(_code_point, marks))
    text = _SYMBOLS.get(base, base if is_plain else _code_point(base))
    if above := [_ABOVE[mark] for mark in marks if mark in _ABOVE]:
        text = "\\" + above[0][0] + "{" + ("\\" if base in "ij" else "") + base + "}"
    for _, accent in above[1:]:
        text = rf"$\{accent}{{\mbox{{{text}}}}}$"
    for mark in filter(_BELOW.__contains__, marks):
        text = rf"\{_BELOW[mark]}{{{text}}}"
    return text


def _code_point(character: str) -> str:
    return rf"\codepoint{{{ord(character):04X}}}"
