"""Pair the forms of each lexeme as sources and targets."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from reinflect.corpus.io.importers.form import ABSENT, Form

ROW_BUDGET = 1_500
"""Every form is a source while the rows stay under this: a little over twice an official training file."""


def paradigms_of(forms: Iterable[Form]) -> list[list[Form]]:
    """Each lexeme's forms, one a cell, the commonest first. Ties keep the order in which they came.

    The fullest paradigm comes first, so that it sets the order in which the tags first appear.
    """
    cells: dict[Hashable, list[Form]] = defaultdict(list)
    for form in forms:
        cells[form.cell].append(form)
    paradigms: dict[tuple[str, str], list[Form]] = defaultdict(list)
    for attested in sorted(cells.values(), key=len, reverse=True):
        [(text, _)] = Counter(form.text for form in attested).most_common(1)
        usual = (form for form in attested if form.text == text)
        briefest = min(usual, key=lambda form: (not form.translation, len(form.translation)))
        paradigms[briefest.lexeme, briefest.part_of_speech].append(briefest)
    varied = (paradigm for paradigm in paradigms.values() if len({form.text for form in paradigm}) > 1)
    return sorted(varied, key=len, reverse=True)


def pairs(paradigms: Sequence[Sequence[Form]]) -> Iterator[tuple[Form, str, Form]]:
    """Source, change and target. Each form leads to its paradigm's first, and the first few to every form.

    Rows go by target, so each category's values first appear in the order of the paradigm's cells.
    """
    source_count = max(1, ROW_BUDGET // sum(map(len, paradigms)))
    for paradigm in paradigms:
        # `cantamos` is both present and past. As a source it could not be both, so it is the first.
        firsts = {form.text: form for form in reversed(paradigm)}
        sources = [form for form in paradigm if firsts[form.text] is form]
        for target in paradigm:
            for source in sources if target is paradigm[0] else sources[:source_count]:
                if source is not target:
                    yield source, _change(source, target), target


def _change(source: Form, target: Form) -> str:
    features = {**dict.fromkeys(source.features, ABSENT), **target.features}
    return ", ".join(f"{key}:{value}" for key, value in features.items() if source.features.get(key) != value)
