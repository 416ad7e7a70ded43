"""From a data folder to dev scores, test predictions and the zip."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import product
from pathlib import Path

from reinflect.corpus.folders import find_languages
from reinflect.corpus.io import archive
from reinflect.corpus.io.table import TARGET, Table, read_examples, read_table
from reinflect.corpus.prediction import Prediction
from reinflect.errors import InputError
from reinflect.experiments.packing import checked_predictions, prediction_file
from reinflect.experiments.run import Run
from reinflect.files import PathLike, Paths, path_list, safe_name
from reinflect.grammar.reading import read_grammars
from reinflect.llm.session import Pending
from reinflect.scoring.answers import BASELINE
from reinflect.scoring.metrics import Scores, score
from reinflect.systems.registry import DEFAULT_SYSTEM, Systems, find_all
from reinflect.systems.settings import Settings, with_grammar

DEFAULT_TEAM = "reinflect"
LANGUAGES_AHEAD = 2


@dataclass(frozen=True)
class Submission:
    """What `submit` wrote."""

    folder: Path
    zip: Path | None
    """None if no language has a test file, or if a limit cut the rows short."""
    scores: dict[tuple[str, str], Scores]
    """Dev scores by language and system."""
    report: Path | None
    """None if no language has a dev file."""

    def score_records(self) -> list[dict[str, object]]:
        """One dictionary for each language and system, as `--json` prints them."""
        return [
            {"language": language, "system": system, **asdict(scores)}
            for (language, system), scores in self.scores.items()
        ]


def submit(
    data: PathLike,
    systems: Systems | None = None,
    *,
    predictions: Paths = (),
    team: str = DEFAULT_TEAM,
    out: PathLike | None = None,
    languages: Sequence[str] = (),
    add_dev: bool = False,
    grammar: Paths = (),
    overwrite: bool = False,
    settings: Settings | None = None,
) -> Submission:
    """Run each system on each language. With `add_dev`, the test predictions also learn from dev.

    Each folder in `predictions` holds one more system's `<language>-test.tsv`. In the zip, these follow
    `systems`. With neither, the system is the learner.
    """
    settings, folders = with_grammar(settings, grammar), list(map(Path, path_list(predictions)))
    chosen = {} if systems is None and folders else find_all(DEFAULT_SYSTEM if systems is None else systems)
    if len(chosen) + len(folders) > archive.MAX_SYSTEMS:
        raise InputError(f"a submission takes 1 to {archive.MAX_SYSTEMS} different systems")
    found = find_languages(data, languages)
    # Everything is read first, so that bad input stops the run before any work is paid for.
    examples = {language: read_examples([language.train]) for language in found}
    tables = {path: read_table(path) for language in found for path in (language.dev, language.test) if path}
    for table in tables.values():
        table.queries()
    for language in found:
        if language.dev:
            tables[language.dev].filled(TARGET)
    grammars, grammar_files = read_grammars(settings.grammar, [language.name for language in found])
    inputs = [path for language in found for path in language.files] + grammar_files
    given: dict[str, list[Table]] = {language.name: [] for language in found if language.test}
    if folders and not given:
        raise InputError(f"{data}: there is no <language>-test file to check --predictions against")
    for language, folder in product(found, folders):
        if language.test:
            inputs.append(prediction_file(folder, language.name))
            given[language.name].append(checked_predictions(inputs[-1], tables[language.test]))
    options = {"command": "submit", "team": team, "add_dev": add_dev}
    run = Run(team, chosen, options, settings, inputs, out, overwrite)

    zip_name = Path(f"{safe_name(team)}.zip")
    has_zip = settings.limit is None and bool(given)
    with run.reserved(*[zip_name] if has_zip else []):
        devs: dict[tuple[str, str], Path] = {}
        tests: dict[str, list[Path]] = {name: [] for name in given}
        systems_of = (
            {name: run.train(examples[language], grammars[language.name], name) for name in chosen}
            for language in found
        )
        for language, trained in zip(found, _ahead(systems_of), strict=True):
            dev = tables[language.dev].head(settings.limit) if language.dev else None
            for name, system in trained.items():
                if dev:
                    devs[language.name, name] = run.add(language.name, name, run.answer(system, dev))
                if language.test:
                    if add_dev and language.dev:
                        both = examples[language] + tables[language.dev].examples()
                        system = run.train(both, grammars[language.name], name)
                    test = tables[language.test].head(settings.limit)
                    predicted = partial(_predicted, test, run.request(system, test.queries(), test.name))
                    tests[language.name].append(run.add_table(name, f"{language.name}-test", predicted))
            if dev and chosen and BASELINE not in chosen:
                run.add_baseline(language.name, examples[language], dev)
        run.complete()

        scores = {key: score(run.tables[path]) for key, path in devs.items()}
        result = Submission(run.folder, run.folder / zip_name if has_zip else None, scores, run.report)
        submitted = {
            name: [run.tables[path] for path in paths] + given[name] for name, paths in tests.items()
        }
        run.write({zip_name: archive.pack(submitted)} if has_zip else {}, scores=result.score_records())
    return result


def _ahead[Item](items: Iterable[Item]) -> Iterator[Item]:
    """Make each some turns early, so that a language's networks train while the one before it predicts."""
    waiting: deque[Item] = deque()
    for item in items:
        waiting.append(item)
        if len(waiting) > LANGUAGES_AHEAD:
            yield waiting.popleft()
    yield from waiting


def _predicted(table: Table, predictions: Pending[list[Prediction]]) -> Table:
    return table.with_predictions(predictions())
