"""Does a system learn from the examples, or did it know the language? Permute the alphabet and see."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from unicodedata import is_normalized, normalize

from permute import VOWELS, Permutation
from reinflect.corpus.example import Example, Query
from reinflect.corpus.folders import find_languages
from reinflect.corpus.table import TARGET, Table, read_examples, read_table
from reinflect.errors import InputError
from reinflect.evaluation.answers import BASELINE, Answers, answered, baseline, changes_seen
from reinflect.evaluation.effect import Effect
from reinflect.evaluation.permuted import alphabet_of
from reinflect.evaluation.run import REPORT, Run
from reinflect.files import PathLike
from reinflect.systems.protocol import Settings
from reinflect.systems.registry import DEFAULT_SYSTEM
from reinflect.systems.trained import TrainedSystem

PERMUTATIONS = 5

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Ablation:
    folder: Path
    report: Path
    effects: list[Effect]


def ablate(
    data: PathLike,
    systems: Sequence[str] = (DEFAULT_SYSTEM,),
    *,
    permutations: int = PERMUTATIONS,
    repeats: int = 1,
    vowels: str = VOWELS,
    out: PathLike | None = None,
    languages: Sequence[str] = (),
    overwrite: bool = False,
    settings: Settings | None = None,
) -> Ablation:
    """Run each system `repeats` times on each dev set, as it is and under each permutation."""
    settings = settings or Settings()
    if permutations < 1 or repeats < 1:
        raise InputError("--permutations and --repeats must be at least 1")
    found = find_languages(data, languages)
    devs = {language: read_table(language.dev) for language in found if language.dev}
    if lacking := [language.name for language in found if not language.dev]:
        if languages or not devs:
            raise InputError(f"{data}: no dev file to score for {', '.join(lacking)}")
        log.warning("%s: left out %s, for want of a dev file", data, ", ".join(lacking))
    # Everything is read first, so that bad input stops the run before any work is paid for.
    for dev in devs.values():
        dev.queries()
        dev.filled(TARGET)
    examples = {language: read_examples([language.train]) for language in devs}
    alphabets = {
        language: alphabet_of(language.name, map(read_table, language.files), vowels) for language in devs
    }
    options = {"command": "ablate", "permutations": permutations, "repeats": repeats, "vowels": vowels}
    inputs = [path for language in devs for path in language.files]
    run = Run("ablation", systems, options, settings, inputs, out, overwrite)

    seeds = range(settings.seed, settings.seed + permutations)

    def answer_all() -> None:
        for language, dev in devs.items():
            dev = dev.head(settings.limit)
            log.info(
                "%s: %d runs of %d rows for each system",
                language.name,
                (permutations + 1) * repeats,
                len(dev.rows),
            )
            for name, seed, repeat in product(systems, [None, *seeds], range(repeats)):
                permutation = Permutation({}) if seed is None else alphabets[language].permutation(seed)
                system = run.train([_permuted(row, permutation) for row in examples[language]], name, repeat)
                run.add(Answers(language.name, name, _answer(system, dev, permutation), seed, repeat))
            if BASELINE not in systems:
                run.add(baseline(language.name, examples[language], dev))

    run.perform(answer_all)
    effects = [effect for comparison in run.write() for effect in comparison.effects]
    return Ablation(run.folder, run.folder / REPORT, effects)


def _permuted(row: Example, permutation: Permutation) -> Example:
    return replace(row, source=permutation(row.source), target=permutation(row.target))


def _answer(system: TrainedSystem, dev: Table, permutation: Permutation) -> Table:
    """Ask in the permuted alphabet, and map the predictions back."""
    queries = [Query(permutation(query.source), query.change) for query in dev.queries()]
    predictions = system.predict_all(queries, dev.name)
    if permutation.mapping:
        predictions = [replace(found, text=_mapped_back(found.text, permutation)) for found in predictions]
    return answered(dev, predictions, changes_seen(system.training, queries))


def _mapped_back(text: str, permutation: Permutation) -> str:
    """A word with loose accents keeps them loose. Mending it would make permuting seem to help."""
    return " ".join(
        normalize("NFC" if is_normalized("NFC", word) else "NFD", permutation.inverse(word))
        for word in text.split(" ")
    )
