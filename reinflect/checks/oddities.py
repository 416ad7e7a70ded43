"""Find what is odd in a table by looking at its rows, with no learning."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

lazy from rapidfuzz import process
lazy from rapidfuzz.distance import OSA

from reinflect.corpus.example import Example, Query
from reinflect.corpus.io.answers import is_doubtful
from reinflect.corpus.io.header import are_tags, is_named_tag
from reinflect.corpus.io.table import CHANGE, TARGET, Table
from reinflect.corpus.spelling import APOSTROPHES, comparison_form
from reinflect.corpus.tags import TagNames
from reinflect.corpus.training import TrainingSet

MAX_LINES_SHOWN = 12
TYPO_RATIO = 3
"""A typo is at least this many times rarer than the tag that was meant."""
_LOST_LETTER = re.compile(r"(?<!\w)\w*(?:\?+[^\W\d]|[a-z]–[a-z]|[a-z]—(?!\w))\w*")


@dataclass(frozen=True)
class Oddity:
    kind: str
    lines: tuple[int, ...]
    remark: str

    def message(self, name: str) -> str:
        shown, rest = self.lines[:MAX_LINES_SHOWN], len(self.lines) - MAX_LINES_SHOWN
        lines = ", ".join(map(str, shown)) + (f" and {rest} more" if rest > 0 else "")
        where = f"{name}, line{'s' if len(shown) > 1 else ''} {lines}" if shown else name
        return f"{where}: {self.remark}"


Numbered = Sequence[tuple[int, Example]]


def numbered(table: Table) -> Numbered:
    if TARGET not in table.columns:
        table = table.with_columns({TARGET: [""] * len(table.rows)})
    return list(zip(table.lines, table.examples(), strict=True))


def comparable(row: Example) -> Query:
    return Query(comparison_form(row.source), row.change)


def irregular_cells(table: Table, rows: Numbered) -> Iterator[Oddity]:
    counts = Counter(row.id for _, row in rows if row.id)
    if repeated := [(line, row.id) for line, row in rows if counts[row.id] > 1]:
        lines = tuple(line for line, _ in repeated)
        yield Oddity("repeated-id", lines, f"IDs that occur more than once, such as {repeated[0][1]}")
    if 0 < len(empty := tuple(line for line, row in rows if not row.target)) < len(rows):
        yield Oddity("no-target", empty, f"{len(empty)} of {len(rows)} rows have no {TARGET}")
    targets = zip(table.lines, table.column(TARGET), strict=True) if TARGET in table.columns else []
    if padded := tuple(line for line, text in targets if text != text.strip()):
        yield Oddity("outer-space", padded, f"{TARGET} starts or ends with a space")


def lost_letters(rows: Numbered) -> Iterator[Oddity]:
    """Excel saves `?` for a letter that its encoding lacks. Mac Roman's ñ and ó are read as dashes."""
    found = {
        line: word[0] for line, row in rows if (word := _LOST_LETTER.search(f"{row.source} {row.target}"))
    }
    if found:
        first = next(iter(found.values()))
        remark = f"a letter may have been lost in saving, as in “{first}”; save the original as XLSX"
        yield Oddity("lost-letter", tuple(found), remark)


def tags_as_sources(table: Table, rows: Numbered) -> Iterator[Oddity]:
    """A source in capitals passes for bare tags, so it counts only if its change does not."""
    lines = tuple(
        line
        for (line, row), change in zip(rows, table.column(CHANGE), strict=True)
        if is_named_tag(row.source)
        or (row.source.isupper() and are_tags(row.source) and not are_tags(change))
    )
    if lines:
        yield Oddity("tags-as-source", lines, "the sources look like tags; are two headings swapped?")


def doubtful_answers(table: Table, rows: Numbered) -> Iterator[Oddity]:
    """Reading refuses these, except where the source is one word."""
    for (line, row), cells in zip(rows, table.records(), strict=True):
        if is_doubtful(row.target, cells):
            remark = (
                f"“{row.target}” is unlike “{row.source}” and the suggestions; if it is a remark, remove it"
            )
            yield Oddity("doubtful-answer", (line,), remark)


def conflicts(rows: Numbered) -> Iterator[Oddity]:
    groups: dict[Query, list[tuple[int, Example]]] = defaultdict(list)
    for line, row in rows:
        if row.target:
            groups[comparable(row)].append((line, row))
    for group in groups.values():
        if len(targets := {comparison_form(row.target): row.target for _, row in group}) > 1:
            first, listed = group[0][1], " or ".join(f"“{target}”" for target in targets.values())
            remark = f"different targets for “{first.source}” with {first.change}: {listed}"
            yield Oddity("conflict", tuple(line for line, _ in group), remark)


def tag_typos(rows: Numbered, elsewhere: Iterable[Example] = ()) -> Iterator[Oddity]:
    """A rare tag that is one slip from a common one: `TENSE:PAS_SMI`, `TPYE:NEG`, `PERSON:1PL`.

    `PERSON:1_PL` beside `PERSON:2_PL` is no slip, and nor is an official tag, however rare.
    """
    lines = _lines_by_tag(rows)
    counts = Counter({tag: len(found) for tag, found in lines.items()})
    counts.update(tag for row in elsewhere for tag in row.change)
    official = TagNames.read()
    parts = Counter(part for tag in counts for part in set(_parts(tag)))
    # An official tag needs no majority behind it, so a slip shows even in a file of a few rows.
    weight = {tag: count * (TYPO_RATIO if official.name(tag) else 1) for tag, count in counts.items()}
    meant = sorted((tag for tag in counts if weight[tag] >= TYPO_RATIO), key=lambda tag: -counts[tag])
    for tag in lines:
        # Short tags such as `ACC` and `ACT` are close by chance, so one that recurs is taken as meant.
        if official.name(tag) or len(tag) < (3 if counts[tag] == 1 else 5):
            continue
        slips = 2 if len(tag) > 11 and counts[tag] == 1 else 1
        for other, _, _ in process.extract(tag, meant, scorer=OSA.distance, score_cutoff=slips):
            if weight[other] >= TYPO_RATIO * counts[tag] and _is_slip(tag, other, parts):
                remark = f"{tag} looks like a typo of {other}, which {counts[other]} rows have"
                yield Oddity("tag-typo", tuple(lines[tag]), remark)
                break


def _lines_by_tag(rows: Numbered) -> dict[str, list[int]]:
    lines: dict[str, list[int]] = defaultdict(list)
    for line, row in rows:
        for tag in row.change:
            lines[tag].append(line)
    return lines


def _parts(tag: str) -> list[str]:
    return re.findall(r"[^\W_]+", tag)


def _is_slip(tag: str, other: str, parts: Mapping[str, int]) -> bool:
    """It differs in punctuation alone, or has a part, other than a number, that no other tag has."""
    if "".join(_parts(tag)) == "".join(_parts(other)):
        return True
    differs_in_letters = re.sub(r"\d", "", tag) != re.sub(r"\d", "", other)
    return differs_in_letters and any(parts[part] == 1 for part in set(_parts(tag)) - set(_parts(other)))


def unseen_tags(rows: Numbered, training: TrainingSet) -> Iterator[Oddity]:
    for tag, lines in _lines_by_tag(rows).items():
        if tag not in training.features:
            yield Oddity("unseen-tag", tuple(lines), training.remark(tag, len(lines)))


def mixed_apostrophes(rows: Numbered) -> Iterator[Oddity]:
    texts = [(line, row.source + row.target) for line, row in rows]
    found = {mark: tuple(line for line, text in texts if mark in text) for mark in APOSTROPHES}
    usual = max(found, key=lambda mark: len(found[mark]))
    for mark, lines in found.items():
        if lines and mark != usual:
            remark = (
                f"mixed apostrophes: {_named(mark)} here, but {_named(usual)} in {len(found[usual])} rows"
            )
            yield Oddity("apostrophe", lines, remark)


def _named(mark: str) -> str:
    return f"{mark} (U+{ord(mark):04X})"


def overlap(rows: Numbered, train: Numbered, train_name: str) -> Iterator[Oddity]:
    known = {comparable(row): (line, row) for line, row in train if row.target}
    for line, row in rows:
        if found := known.get(comparable(row)):
            remark = f"“{row.source}” with {row.change} is also in {train_name}, line {found[0]}"
            if row.target and comparison_form(row.target) != comparison_form(found[1].target):
                remark += ", with a different target"
            yield Oddity("overlap", (line,), remark)
