"""Parse a sentence's words by the affix tables, and build them again with other features."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain, count, product
from typing import NamedTuple

from reinflect.corpus.words import WORD
from reinflect.grammar.affixes import Morph, Slot, Template, filler
from reinflect.grammar.conditions import ABSENT, Conditions, Values, both, hold
from reinflect.grammar.sounds import BOUNDARY, Rule, applied

# A parse scores a point for each letter that the tables account for.
LISTED_STEM, NAMED_VALUE, ALREADY_SO, MISSPELT = 1.5, 0.4, 3, 3
"""What a listed stem adds, and the costs of each value supposed, of supposing that the source has a value
that the change asks for, and of a parse that does not give back the source's spelling."""
UNMARKED = 1
"""The cost of each category of the change that no parsed word can show."""
MIN_STEM, BEAM, MAX_BEHIND = 2, 12, 5

Cheapest = Callable[[str, frozenset[str]], tuple[float, str]]
"""Of a category and some of its values, the least cost and the value that has it."""


class Parse(NamedTuple):
    """A stretch of the sentence as a word of one template."""

    template: Template
    start: int
    end: int
    stem: Slot


class Reading(NamedTuple):
    """Parses that agree with each other."""

    score: float
    conditions: Conditions
    excluded: tuple[Conditions, ...] = ()
    """Those of the morphs that would have filled a slot first."""
    parses: tuple[Parse, ...] = ()


class Built(NamedTuple):
    text: str
    probability: float
    grounds: list[Morph | Rule]
    """The morphs that the source lacked, and the rules that applied."""


class Morphology:
    """`o-ni-c-pi-x` is past and first person, so with the future's morphs it is `ni-c-pi-ya-s`."""

    def __init__(self, templates: Sequence[Template], rules: Sequence[Rule]) -> None:
        self._templates, self._rules = templates, rules
        self.morphs = [morph for template in templates for morph in template.morphs]
        self.spellings = {morph: _spellings(morph.form, rules) for morph in self.morphs}
        self.named: dict[str, frozenset[str]] = {}
        """The values of each category."""
        for each in chain[Morph | Rule](self.morphs, rules):
            self.named |= {c: self.named.get(c, frozenset([ABSENT])) | v for c, v in each.conditions.items()}
        self._plain = _pricing({})
        self._readings = lru_cache(1 << 12)(self._read)

    def inflect(
        self, text: str, change: Values, is_source: bool = True, without: Rule | None = None
    ) -> list[Built]:
        """The text, in small letters, under each reading with the change made. The likeliest is first."""
        change = {c: v if v in self.named[c] else ABSENT for c, v in change.items() if c in self.named}
        rules = [rule for rule in self._rules if rule is not without]

        cheapest = _pricing(change if is_source else {})
        found: dict[str, Built] = {}
        for reading in (readings := self._readings(text)):
            if reading.score < readings[0].score - MAX_BEHIND:
                break
            if (solved := self._solve(reading, cheapest)) is None:
                continue
            price, values = solved
            _, had = _rebuilt(text, reading.parses, values, rules)
            new, used = _rebuilt(text, reading.parses, values | change, rules)
            price += UNMARKED * len(set(change).difference(*(p.template.categories for p in reading.parses)))
            odds = math.exp(reading.score - price)
            if new and (new not in found or odds > found[new].probability):
                found[new] = Built(new, odds, [each for each in used if each not in had and each.where])
        total = sum(built.probability for built in found.values())
        shares = (built._replace(probability=built.probability / total) for built in found.values())
        return sorted(shares, key=lambda built: -built.probability)

    def _read(self, text: str) -> list[Reading]:
        """Each template is used at most once in a sentence."""
        readings = [Reading(0, {})]
        for template in self._templates:
            parsed = self._best(self._parses(template, text))
            parsed = self._best(spelt for each in parsed for spelt in self._spelt(each, text))
            joined = (
                Reading(
                    one.score + other.score, agreed, one.excluded + other.excluded, one.parses + other.parses
                )
                for one, other in product(readings, parsed)
                if all(a.end <= b.start or b.end <= a.start for a, b in product(one.parses, other.parses))
                and (agreed := both(one.conditions, other.conditions)) is not None
            )
            readings = [*self._best(chain(readings[:-1], joined)), readings[-1]]
        return readings[:-1]

    def _spelt(self, reading: Reading, text: str) -> Iterator[Reading]:
        """People spell an affix in more ways than the rules do, but a stem must be as the rules have it."""
        _, values = self._solve(reading, self._plain) or (0, {})
        if _rebuilt(text, reading.parses, values, self._rules)[0] == text:
            yield reading
        elif any(morph.form in text for parse in reading.parses for morph in parse.stem):
            yield reading._replace(score=reading.score - MISSPELT)

    def _best(self, readings: Iterable[Reading]) -> list[Reading]:
        possible = (r for r in sorted(readings, key=lambda r: -r.score) if self._solve(r, self._plain))
        return [reading for _, reading in zip(range(BEAM), possible, strict=False)]

    def _parses(self, template: Template, text: str) -> Iterator[Reading]:
        words = list(WORD.finditer(text))
        ends, listed = {word.end() for word in words}, defaultdict(list)
        for lexeme in template.lexemes:
            for spelling in {spelling for morph in lexeme for spelling in self.spellings[morph]}:
                listed[spelling].append(lexeme)

        @cache
        def ends_well(start: int) -> bool:
            return any(end in ends for end, _ in self._fill(template.suffixes, text, start, Reading(0, {})))

        for word in words:
            for start, prefixed in self._fill(template.prefixes, text, word.start(), Reading(0, {})):
                rest = WORD.match(text, start)
                for end in range(start + 1, rest.end() + 1) if rest else ():
                    form = text[start:end]
                    stems = [(LISTED_STEM, lexeme) for lexeme in listed.get(form, ())]
                    if len(form) >= MIN_STEM:
                        stems += [(-len(form), [Morph(form, row.conditions)]) for row in template.open_stems]
                    for gain, stem in stems if ends_well(end) else ():
                        for last, found in self._fill([stem, *template.suffixes], text, start, prefixed):
                            if last in ends:
                                parse = Parse(template, word.start(), last, stem)
                                yield found._replace(score=found.score + gain, parses=(parse,))

    def _fill(
        self, slots: Sequence[Slot], text: str, start: int, so_far: Reading
    ) -> Iterator[tuple[int, Reading]]:
        """Each way to read on from `start` through these slots, and where it ends."""
        if not slots:
            yield start, so_far
            return
        first, *rest = slots
        for index, morph in enumerate(first):
            for form in filter(text[start:].startswith, self.spellings.get(morph) or [morph.form]):
                if (agreed := both(so_far.conditions, morph.conditions)) is None:
                    continue
                rivals = [
                    each.conditions for each in first[:index] if both(agreed, each.conditions) is not None
                ]
                if not any(both(agreed, rival) == agreed for rival in rivals):
                    reading = Reading(so_far.score + len(form), agreed, (*so_far.excluded, *rivals))
                    yield from self._fill(rest, text, start + len(form), reading)

    def _solve(self, reading: Reading, cheapest: Cheapest) -> tuple[float, Values] | None:
        """The cheapest values that meet a reading's conditions and none that it excludes."""
        queue: list[tuple[float, int, Conditions]] = [(0, 0, self.named | reading.conditions)]
        order = count(-1, -1)
        while queue:
            allowed = heapq.heappop(queue)[2]
            prices, chosen = zip(*map(cheapest, allowed, allowed.values(), strict=True), strict=True)
            values = dict(zip(allowed, chosen, strict=True))
            if (met := next((each for each in reading.excluded if hold(each, values)), None)) is None:
                return sum(prices), values
            for category, options in met.items():
                if others := allowed[category] - options:
                    rise = cheapest(category, others)[0] - cheapest(category, allowed[category])[0]
                    heapq.heappush(queue, (sum(prices) + rise, next(order), allowed | {category: others}))
                allowed = allowed | {category: allowed[category] & options}
        return None


def _pricing(asked: Values) -> Cheapest:
    """A source does not have the values that its change asks for, but has others in their place."""

    def cost(category: str, value: str) -> float:
        if category in asked:
            return ALREADY_SO if value == asked[category] else NAMED_VALUE * (value == ABSENT)
        return NAMED_VALUE * (value != ABSENT)

    return cache(lambda category, options: min((cost(category, value), value) for value in options))


def _rebuilt(
    text: str, parses: Sequence[Parse], values: Mapping[str, str], rules: Sequence[Rule]
) -> tuple[str, list[Morph | Rule]]:
    """Nothing, if a stem has no form for these values."""
    used: list[Morph | Rule] = []
    for template, start, end, stem in sorted(parses, key=lambda parse: -parse.start):
        slots = [*template.prefixes, stem, *template.suffixes]
        morphs = [morph for slot in slots if (morph := filler(slot, values))]
        if len(morphs) < len(slots):
            return "", []
        joined = re.sub(r"\+? \+?", " ", BOUNDARY.join(morph.form for morph in morphs if morph.form))
        word, fired = applied(rules, joined, values)
        text, used = text[:start] + word + text[end:], [*morphs, *fired, *used]
    return text, used


def _spellings(form: str, rules: Sequence[Rule]) -> list[str]:
    """All that the rules could make of a form whatever its neighbours."""
    found = [form]
    for rule in rules if form else ():
        for spelling, (old, new) in product(found[:BEAM], rule.replacements.items()):
            if spelling.startswith(old):
                found.append(new + spelling.removeprefix(old))
            if spelling.endswith(old):
                found.append(spelling.removesuffix(old) + new)
        found = list(dict.fromkeys([*found, rule(form)]))
    return found
