"""Try a grammar's lexicons on the rows of a table."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from reinflect.checks.oddities import Oddity
from reinflect.corpus.example import Change, Example
from reinflect.corpus.paradigms import paradigms
from reinflect.grammar.lexicon import Entry, Index
from reinflect.learner.analysis.classifier import Analyser
from reinflect.learner.analysis.listed_forms import of_this_language
from reinflect.learner.analysis.listed_words import ListedWords
from reinflect.learner.principal_parts import PrincipalParts
from reinflect.learner.text.lexicon import Lexicon
from reinflect.learner.text.orthography import Orthography
from reinflect.learner.text.pairs import Pair, TagOrder

SURE = 0.25
"""The support that a form needs, from its heading or from other words' rows, to contradict a row."""


def lexicon_trials(
    entries: Sequence[Entry], examples: Sequence[Example], lines: Sequence[int]
) -> Iterator[Oddity]:
    """A row that alters a listed word bears its entry out if its form is listed, or follows from one that is.

    It contradicts a cell that it calls for and lacks: by the heading's tags, or else by what the other
    paradigms' rows show that column to mean.
    """
    entries = of_this_language(entries, examples)
    listed, parts = _principal_parts(entries, examples)
    known = {tag for row in examples for tag in row.change}
    explained: dict[str, list[int]] = defaultdict(list)
    against: dict[tuple[Entry, str], list[int]] = defaultdict(list)
    for row, paradigm, query, match, form in listed.precedents:
        if match.is_listed and form not in ("", match.word):
            found = parts.supported(match, query, paradigm)
            called_for = {each.form for each in found if each.probability >= SURE}
            missing = called_for.difference(listed.words(examples[row].target))
            bases = {each.heading for each in found if each.form == form}
            cells = [
                heading
                for heading, part in match.parts.items()
                if part in missing
                and heading not in bases
                and (known.isdisjoint(Change.parse(heading)) or parts.states(match, heading, query))
            ]
            if cells:
                against[match.entry, cells[0]].append(row)
            elif bases or form in match.parts.values():
                explained[match.entry.table].append(row)
    for table in dict.fromkeys(entry.table for entry in entries):
        wrong = {(entry, heading): rows for (entry, heading), rows in against.items() if entry.table == table}
        counts = f"explains {len(explained[table])} rows and contradicts {sum(map(len, wrong.values()))}"
        if rows := explained[table]:
            yield Oddity("explained", tuple(lines[n] for n in rows), f"explained by {table} ({counts})")
        elif not wrong:
            yield Oddity("untried", (), f"no row tries {table}")
        for (entry, heading), rows in wrong.items():
            cell, target = f"{heading} = {entry.forms[heading]}", examples[rows[0]].target
            remark = f"against {entry.where}: {cell}, which is not in “{target}”"
            yield Oddity("contradicted", tuple(lines[n] for n in rows), remark)


def _principal_parts(
    entries: Sequence[Entry], examples: Sequence[Example]
) -> tuple[ListedWords, PrincipalParts]:
    """Of the learner, they need only the quick classifier of a source's features."""
    orthography = Orthography(text for row in examples for text in (row.source, row.target))
    read, tags = orthography.read, TagOrder([row.change for row in examples])
    pairs = [
        Pair(read(row.source), tags.read(row.change), read(row.target), paradigm)
        for row, paradigm in zip(examples, paradigms(examples), strict=True)
    ]
    analyser, listed = Analyser(pairs, Lexicon(pairs)), ListedWords(Index(entries), examples, orthography)
    return listed, PrincipalParts(listed, examples, lambda source: analyser.features(read(source)))
