"""The entries and affixes of a grammar that concern one query, as lines for its prompt."""

from reinflect.corpus.example import Query
from reinflect.corpus.training import TrainingSet
from reinflect.corpus.words import WORD
from reinflect.grammar.affixes import templates
from reinflect.grammar.conditions import values_of
from reinflect.grammar.lexicon import Index, entries, folded
from reinflect.grammar.tables import respelt

MIN_LIKENESS, MAX_ENTRIES, MAX_AFFIXES = 0.5, 5, 20


class Excerpts:
    def __init__(self, training: TrainingSet) -> None:
        grammar = respelt(training.grammar, training.spelling.apply)
        self._index = Index(entries(grammar))
        self._affixes = [
            morph
            for template in templates(grammar)
            for slot in (*template.prefixes, *template.suffixes)
            for morph in slot
            if morph.form
        ]

    def __call__(self, query: Query) -> list[str]:
        """The entries of the source's words, and the affixes of the change's tags. No file is named."""
        found = [match for word in WORD.findall(folded(query.source)) for match in self._index.similar(word)]
        found.sort(key=lambda match: -match[0])
        listed = dict.fromkeys(str(entry) for likeness, entry in found if likeness >= MIN_LIKENESS)
        asked = values_of(query.change).items()
        affixes = [m.text for m in self._affixes if any(v in m.conditions.get(c, ()) for c, v in asked)]
        return [*list(listed)[:MAX_ENTRIES], *affixes[:MAX_AFFIXES]]
