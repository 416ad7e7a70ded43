"""Score systems on a training file alone, holding out whole paradigms in turn."""

from dataclasses import dataclass
from pathlib import Path

from reinflect.corpus import paradigms
from reinflect.corpus.example import Example
from reinflect.corpus.io.table import OFFICIAL_COLUMNS, Table, Tables, read_examples, read_tables, table_list
from reinflect.corpus.training import TrainingSet
from reinflect.errors import InputError
from reinflect.experiments.run import REPORT, Run
from reinflect.files import PathLike, Paths
from reinflect.grammar.reading import read_grammar
from reinflect.grammar.tables import grammar_files
from reinflect.llm.session import Pending
from reinflect.scoring.answers import BASELINE, answered, changes_seen
from reinflect.scoring.interval import Interval
from reinflect.systems.registry import DEFAULT_SYSTEM, Systems, find_all
from reinflect.systems.settings import Settings, with_grammar

FOLDS = 5


@dataclass(frozen=True)
class Evaluation:
    """What `evaluate` found, and where it wrote it."""

    folder: Path
    report: Path
    rows: int
    paradigms: int
    scores: dict[str, list[Interval]]
    """Accuracy, BLEU and chrF of each system, and of the baseline."""

    def score_records(self) -> list[dict[str, object]]:
        """One dictionary a system, as `--json` prints them."""
        return [
            {
                "system": system,
                "rows": self.rows,
                "paradigms": self.paradigms,
                **dict(zip(("accuracy", "low", "high"), accuracy, strict=True)),
                "bleu": bleu.value,
                "chrf": chrf.value,
            }
            for system, (accuracy, bleu, chrf) in self.scores.items()
        ]


def evaluate(
    train: Tables,
    systems: Systems = DEFAULT_SYSTEM,
    *,
    folds: int = FOLDS,
    out: PathLike | None = None,
    grammar: Paths = (),
    overwrite: bool = False,
    settings: Settings | None = None,
) -> Evaluation:
    """Answer every row with a system that was trained on the other folds."""
    settings, chosen = with_grammar(settings, grammar), find_all(systems)
    if folds < 2:
        raise InputError("--folds must be at least 2")
    inputs = table_list(train)
    tables = read_tables(inputs)
    # In one spelling, so that a curled apostrophe neither splits a paradigm nor fails a right answer.
    training = TrainingSet(read_examples(tables), read_grammar(settings.grammar))
    write = training.spelling.write
    examples = [
        Example(write(row.source), row.change, write(row.target), row.id) for row in training.examples
    ]
    fold_of = paradigms.folds(examples, folds, settings.seed)
    if len(set(fold_of)) < 2:
        raise InputError(
            f"{tables[0].name}: shared sentences link all the rows into one paradigm, "
            "so none can be held out; add rows about another sentence"
        )
    language = Path(tables[0].name).stem.strip("<>").removesuffix("-train")
    options = {"command": "evaluate", "folds": folds}
    inputs += grammar_files(settings.grammar)
    run = Run(f"{language}-evaluation", chosen, options, settings, inputs, out, overwrite)

    asked = examples[: settings.limit]
    cells = tuple((row.id, row.source, str(row.change), row.target) for row in asked)
    table = Table(tables[0].name, OFFICIAL_COLUMNS, cells, tuple(range(2, len(cells) + 2)))
    table = table.with_columns({"Fold": [str(fold + 1) for fold in fold_of[: len(asked)]]})

    def answer(name: str) -> Pending[Table]:
        held_out = {}
        seen: dict[int, bool] = {}
        for fold in sorted(set(fold_of[: len(asked)])):
            rest = [row for row, its in zip(examples, fold_of, strict=True) if its != fold]
            system = run.train(rest, training.grammar, name)
            indices = tuple(index for index in range(len(asked)) if fold_of[index] == fold)
            queries = [asked[index].query for index in indices]
            held_out[indices] = run.request(system, queries, f"fold {fold + 1}")
            seen.update(zip(indices, changes_seen(system.training, queries), strict=True))

        def in_order() -> Table:
            found = {n: p for some, pending in held_out.items() for n, p in zip(some, pending(), strict=True)}
            return answered(table, [found[n] for n in sorted(found)], [seen[n] for n in sorted(seen)])

        return in_order

    with run.reserved():
        for name in dict.fromkeys([*chosen, BASELINE]):
            run.add(language, name, answer(name), split="folds")
        run.complete()
        [comparison] = run.write()
    scores = {name: comparison.scores(name) for name in comparison.shown}
    return Evaluation(run.folder, run.folder / REPORT, len(asked), comparison.paradigms, scores)
