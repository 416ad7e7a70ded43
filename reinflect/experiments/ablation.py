"""Does a system learn from the examples, or did it know the language? Permute the alphabet and see."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from permute import VOWELS, Permutation
from reinflect.corpus.example import Example
from reinflect.corpus.folders import find_languages
from reinflect.corpus.io.table import TARGET, read_examples, read_table
from reinflect.corpus.spelling import as_typed
from reinflect.corpus.training import TrainingSet
from reinflect.errors import InputError
from reinflect.experiments.permuted import alphabet_of
from reinflect.experiments.run import REPORT, Run
from reinflect.files import PathLike, Paths
from reinflect.grammar.reading import read_grammars
from reinflect.grammar.tables import respelt
from reinflect.scoring.answers import BASELINE
from reinflect.scoring.effect import Effect
from reinflect.systems.registry import DEFAULT_SYSTEM, Systems, find_all
from reinflect.systems.settings import Settings, with_grammar

PERMUTATIONS = 5

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Ablation:
    """What `ablate` found, and where it wrote it. There is one effect for each language and system."""

    folder: Path
    report: Path
    effects: list[Effect]


def ablate(
    data: PathLike,
    systems: Systems = DEFAULT_SYSTEM,
    *,
    permutations: int = PERMUTATIONS,
    repeats: int = 1,
    vowels: str = VOWELS,
    out: PathLike | None = None,
    languages: Sequence[str] = (),
    grammar: Paths = (),
    overwrite: bool = False,
    settings: Settings | None = None,
) -> Ablation:
    """Run each system `repeats` times on each dev set, as it is and under each permutation."""
    settings, chosen = with_grammar(settings, grammar), find_all(systems)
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
    grammars, grammar_files = read_grammars(settings.grammar, [language.name for language in devs])
    inputs = [path for language in devs for path in language.files] + grammar_files
    run = Run("ablation", chosen, options, settings, inputs, out, overwrite)

    seeds = range(settings.seed, settings.seed + permutations)
    with run.reserved():
        for language, dev in devs.items():
            dev, spelling = dev.head(settings.limit), TrainingSet(examples[language]).spelling
            runs = (permutations + 1) * repeats
            log.info("%s: %d runs of %d rows for each system", language.name, runs, len(dev.rows))
            for name, seed, repeat in product(chosen, [None, *seeds], range(repeats)):
                permutation = None if seed is None else alphabets[language].permutation(seed)
                rows = [_permuted(row, permutation) for row in examples[language]]
                system = run.train(rows, respelt(grammars[language.name], permutation or str), name, repeat)
                run.add(language.name, name, run.answer(system, dev, permutation, spelling), seed, repeat)
            if BASELINE not in chosen:
                run.add_baseline(language.name, examples[language], dev)
        run.complete()
        effects = [effect for comparison in run.write() for effect in comparison.effects]
    return Ablation(run.folder, run.folder / REPORT, effects)


def _permuted(row: Example, permutation: Permutation | None) -> Example:
    if permutation is None:
        return row
    typed = as_typed(row.source, row.typed_source), as_typed(row.target, row.typed_target)
    return Example(permutation(typed[0]), row.change, permutation(typed[1]), row.id)
