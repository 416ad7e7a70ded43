"""Try a grammar's lexicons, affixes and rules on the rows of a table."""

from collections.abc import Iterator

from reinflect.checks.oddities import Numbered, Oddity
from reinflect.corpus.saved import Grammar
from reinflect.corpus.training import TrainingSet
from reinflect.grammar.affixes import Morph
from reinflect.grammar.lexicon import entries
from reinflect.grammar.sketch import Sketch
from reinflect.grammar.sounds import Rule
from reinflect.grammar.tables import respelt
lazy from reinflect.checks.lexicons import lexicon_trials


def trials(grammar: Grammar, rows: Numbered) -> Iterator[Oddity]:
    """For each lexicon, affix and rule, the lines that it explains and those that contradict it."""
    if not (rows := [(line, row) for line, row in rows if row.target]):
        return
    training = TrainingSet([row for _, row in rows])
    grammar = respelt(grammar, training.spelling.apply)
    if listed := entries(grammar):
        yield from lexicon_trials(listed, training.examples, [line for line, _ in rows])
    sketch = Sketch(grammar, training.examples)
    affixes = (morph for morph in sketch.morphology.morphs if morph.form)
    stated: list[Morph | Rule] = [*affixes, *sketch.rules]
    for each in stated:
        explained, contradicted = sketch.explained[each], sketch.contradicted[each]
        counts = f"explains {len(explained)} rows and contradicts {len(contradicted)}"
        if each in sketch.rules and each not in sketch.trusted:
            counts += ", so it is not applied to the learner's answers"
        if explained:
            yield Oddity("explained", tuple(rows[n][0] for n in explained), f"explained by {each} ({counts})")
        if contradicted:
            yield Oddity(
                "contradicted", tuple(rows[n][0] for n in contradicted), f"against {each} ({counts})"
            )
        if not explained and not contradicted and each in sketch.rules:
            yield Oddity("untried", (), f"no row tries {each}")
    if wrong := [index for index, is_right in sketch.built.items() if not is_right]:
        row = training.examples[wrong[0]]
        remark = (
            f"the affix tables miss {len(wrong)} of the {len(sketch.built)} rows that they answer, as with "
            f"“{sketch.inflect(row.source, row.change)[0].text}” for “{row.target}”"
        )
        yield Oddity("missed", tuple(rows[n][0] for n in wrong), remark)
