"""From a data folder to dev scores, test predictions and the zip."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from reinflect.corpus.folders import find_languages
from reinflect.corpus.table import TARGET, Table, read_examples, read_table
from reinflect.errors import InputError
from reinflect.evaluation import archive
from reinflect.evaluation.answers import BASELINE, Answers, answered, baseline, changes_seen
from reinflect.evaluation.metrics import Scores, score
from reinflect.evaluation.run import Run
from reinflect.files import PathLike, safe_name, write_atomically
from reinflect.systems.protocol import Settings
from reinflect.systems.registry import DEFAULT_SYSTEM

DEFAULT_TEAM = "reinflect"


@dataclass(frozen=True)
class Submission:
    folder: Path
    zip: Path | None
    """None if no language has a test file, or if a limit cut the rows short."""
    scores: dict[tuple[str, str], Scores]
    """Dev scores by language and system."""
    report: Path | None
    """None if no language has a dev file."""

    def score_records(self) -> list[dict[str, object]]:
        return [
            {"language": language, "system": system, **asdict(scores)}
            for (language, system), scores in self.scores.items()
        ]


def submit(
    data: PathLike,
    systems: Sequence[str] = (DEFAULT_SYSTEM,),
    *,
    team: str = DEFAULT_TEAM,
    out: PathLike | None = None,
    languages: Sequence[str] = (),
    add_dev: bool = False,
    overwrite: bool = False,
    settings: Settings | None = None,
) -> Submission:
    """Run each system on each language. With `add_dev`, the test predictions also learn from dev."""
    settings = settings or Settings()
    if len(systems) > archive.MOST_SYSTEMS:
        raise InputError(f"a submission takes 1 to {archive.MOST_SYSTEMS} different systems")
    found = find_languages(data, languages)
    # Everything is read first, so that bad input stops the run before any work is paid for.
    examples = {language: read_examples([language.train]) for language in found}
    tables = {path: read_table(path) for language in found for path in (language.dev, language.test) if path}
    for table in tables.values():
        table.queries()
    for language in found:
        if language.dev:
            tables[language.dev].filled(TARGET)
    inputs = [path for language in found for path in language.files]
    options = {"command": "submit", "team": team, "add_dev": add_dev}
    run = Run(team, systems, options, settings, inputs, out, overwrite)

    def answer_all() -> tuple[dict[tuple[str, str], Scores], dict[str, list[Table]]]:
        scores: dict[tuple[str, str], Scores] = {}
        tests: dict[str, list[Table]] = {}
        for language in found:
            dev = tables[language.dev].head(settings.limit) if language.dev else None
            for name in systems:
                system = run.train(examples[language], name)
                if dev:
                    queries = dev.queries()
                    table = answered(
                        dev, system.predict_all(queries, dev.name), changes_seen(system.training, queries)
                    )
                    run.add(Answers(language.name, name, table))
                    scores[language.name, name] = score(table)
                if language.test:
                    if add_dev and language.dev:
                        system = run.train(examples[language] + tables[language.dev].examples(), name)
                    table = system.predict_table(tables[language.test])
                    run.add_table(name, f"{language.name}-test", table)
                    tests.setdefault(language.name, []).append(table)
            if dev and BASELINE not in systems:
                run.add(baseline(language.name, examples[language], dev))
        return scores, tests

    scores, tests = run.perform(answer_all)
    zip_path = run.folder / f"{safe_name(team)}.zip"
    result = Submission(
        run.folder, zip_path if tests and settings.limit is None else None, scores, run.report
    )
    zip_path.unlink(missing_ok=True)
    run.write(scores=result.score_records())
    if result.zip:
        write_atomically(result.zip, archive.pack(tests))
    return result
