"""From a data folder to dev scores, test predictions and the zip."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from reinflect.corpus.folders import find_languages
from reinflect.corpus.table import TARGET, Table, read_examples, read_table
from reinflect.errors import InputError
from reinflect.evaluation import archive
from reinflect.evaluation.manifest import Manifest
from reinflect.evaluation.metrics import Scores, score
from reinflect.files import PathLike, refuse_to_overwrite, safe_name, write_atomically
from reinflect.systems.protocol import Settings
from reinflect.systems.registry import DEFAULT_SYSTEM, module_for
from reinflect.systems.trained import train

DEFAULT_TEAM = "reinflect"


@dataclass(frozen=True)
class Submission:
    folder: Path
    zip: Path | None
    """None if no language has a test file, or if a limit cut the rows short."""
    scores: dict[tuple[str, str], Scores]
    """Dev scores by language and system."""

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
    if len(set(map(safe_name, systems))) != len(systems) or not 0 < len(systems) <= archive.MOST_SYSTEMS:
        raise InputError(f"a submission takes 1 to {archive.MOST_SYSTEMS} different systems")
    for name in systems:
        module_for(name)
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
    manifest = Manifest.of({"team": team, "systems": list(systems), "add_dev": add_dev}, settings, inputs)
    folder = manifest.folder(out, team, overwrite)

    predictions: dict[Path, Table] = {}
    scores: dict[tuple[str, str], Scores] = {}
    tests: dict[str, list[Table]] = {}
    for language in found:
        for name in systems:
            system = train(examples[language], name, settings)
            stem = folder / safe_name(name) / language.name
            if language.dev:
                predictions[Path(f"{stem}-dev.tsv")] = table = system.predict_table(tables[language.dev])
                scores[language.name, name] = score(table)
            if language.test:
                if add_dev and language.dev:
                    system = train(examples[language] + tables[language.dev].examples(), name, settings)
                predictions[Path(f"{stem}-test.tsv")] = table = system.predict_table(tables[language.test])
                tests.setdefault(language.name, []).append(table)

    zip_path = folder / f"{safe_name(team)}.zip"
    result = Submission(folder, zip_path if tests and settings.limit is None else None, scores)
    for path in predictions:
        refuse_to_overwrite(path, inputs)
    zip_path.unlink(missing_ok=True)
    for path, table in predictions.items():
        table.write(path)
    manifest.write(folder, scores=result.score_records())
    if result.zip:
        write_atomically(result.zip, archive.pack(tests))
    return result
