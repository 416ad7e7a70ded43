"""The affix tables and sound rules together, and how they fare on the training rows."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from reinflect.corpus.example import Change, Example
from reinflect.corpus.paradigms import paradigms
from reinflect.corpus.saved import Grammar
from reinflect.corpus.words import WORD, word_set
from reinflect.grammar.affixes import Morph, templates
from reinflect.grammar.conditions import hold, values_of
from reinflect.grammar.morphology import Built, Morphology
from reinflect.grammar.sounds import Rule, applied, sound_rules

STATED_ODDS = 5
"""A rule is set aside once this many times more paradigms contradict it than bear it out, and one."""


class Sketch:
    def __init__(self, grammar: Grammar, examples: Sequence[Example]) -> None:
        self.rules = sound_rules(grammar)
        self.morphology = Morphology(templates(grammar), self.rules)
        self.explained: dict[Morph | Rule, list[int]] = defaultdict(list)
        """The indices of the rows that each bears out."""
        self.contradicted: dict[Morph | Rule, list[int]] = defaultdict(list)
        self.built: dict[int, bool] = {}
        """For each row that the affix tables can answer alone, whether they are right."""
        self._changes = [values_of(row.change) for row in examples]
        for index, row in enumerate(examples):
            for each, is_right in self._verdicts(index, row).items():
                (self.explained if is_right else self.contradicted)[each].append(index)
        groups = paradigms(examples)
        self.trusted = [
            rule
            for rule in self.rules
            if len({groups[row] for row in self.contradicted[rule]})
            < STATED_ODDS * (1 + len({groups[row] for row in self.explained[rule]}))
        ]

    def covers(self, change: Change) -> bool:
        return values_of(change).keys() <= self.morphology.named.keys()

    def trust(self, change: Change) -> float:
        """How often the tables are right on the rows that change one of the same categories.

        A value that they do not name may be unmarked or just left out, so it is also judged by its own rows.
        """
        values = values_of(change)
        groups = [[row for row in self.built if not values.keys().isdisjoint(self._changes[row])]]
        groups += (
            [row for row in self.built if self._changes[row].get(category) == value]
            for category, value in values.items()
            if value not in self.morphology.named.get(category, ())
        )
        return min(fmean([True, *(self.built[row] for row in rows)]) for rows in groups)

    def inflect(self, text: str, change: Change, is_source: bool = True) -> list[Built]:
        if values_of(change).keys().isdisjoint(self.morphology.named):
            return []
        return self.morphology.inflect(text.lower(), values_of(change), is_source)

    def mend(self, source: str, text: str, values: Mapping[str, str]) -> tuple[str, list[Rule]]:
        """The rules, applied to the words that are not the source's."""
        kept, pieces, used = word_set(source), WORD.split(text), []
        for index in range(1, len(pieces), 2):
            if (word := pieces[index].lower()) not in kept:
                mended, fired = applied(self.trusted, word, values)
                if fired:
                    pieces[index] = cased(mended, pieces[index])
                    used += fired
        return "".join(pieces), used

    def _verdicts(self, index: int, row: Example) -> dict[Morph | Rule, bool]:
        """An affix is at fault if the target lacks it, and a rule if it would spoil the target."""
        values, target = values_of(row.change), row.target.lower()
        found: dict[Morph | Rule, bool] = {}
        for built in self.inflect(row.source, row.change)[:1] if self.covers(row.change) else ():
            self.built[index] = built.text == target
            for each in built.grounds:
                if self.built[index]:
                    found[each] = True
                elif isinstance(each, Morph):
                    if not any(form in target for form in self.morphology.spellings[each]):
                        found[each] = False
                elif any(
                    other.text == target
                    for other in self.morphology.inflect(row.source.lower(), values, without=each)[:1]
                ):
                    found[each] = False
        words = word_set(row.target) - word_set(row.source)
        for rule in self.rules:
            if hold(rule.conditions, values):
                if any(rule(word) != word for word in words):
                    found[rule] = False
                elif any(map(rule.after.search, words)):
                    found[rule] = True
        return found


def cased(text: str, model: str) -> str:
    """Small letters, with the capitals that the model has: on the same words, and at the start."""
    capitals = {word.lower(): word for word in WORD.findall(model)[1:]}
    text = WORD.sub(lambda word: capitals.get(word[0], word[0]), text)
    first = next(filter(str.isalpha, model), "")
    start = next((index for index, letter in enumerate(text) if letter.isalpha()), 0)
    return text[:start] + text[start : start + 1].upper() + text[start + 1 :] if first.isupper() else text
