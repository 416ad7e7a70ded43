"""The public Python API. Users reach it as `reinflect`."""

from reinflect.checks.findings import check
from reinflect.corpus.example import Change, Example, Query
from reinflect.corpus.folders import SAMPLE
from reinflect.corpus.io.importers.importing import import_examples
from reinflect.corpus.io.table import Table, read_examples, read_table
from reinflect.corpus.official import fetch
from reinflect.corpus.prediction import Evidence, Prediction
from reinflect.errors import InputError, RunError
from reinflect.experiments.ablation import ablate
from reinflect.experiments.combination import combine
from reinflect.experiments.cross_validation import evaluate
from reinflect.experiments.permuted import permute
from reinflect.experiments.reporting import report
from reinflect.experiments.submission import submit
from reinflect.finetune.recipe import Recipe
from reinflect.finetune.sweep import finetune_puzzle
from reinflect.finetune.tables import finetune_table
from reinflect.llm.cost import DryRun
from reinflect.puzzles.settings import PuzzleSettings
from reinflect.puzzles.solving import solve_puzzles
from reinflect.scoring.metrics import Scores, score
from reinflect.syntax.parsing import parse_treebank
from reinflect.syntax.settings import ParseSettings
from reinflect.systems.settings import Settings
from reinflect.systems.trained import TrainedSystem, load, train
from reinflect.teaching.export import export_exercises
from reinflect.teaching.grid import Paradigm
from reinflect.teaching.paradigm import make_paradigm
from reinflect.teaching.queries import make_queries
from reinflect.teaching.review import ask
from reinflect.version import VERSION as __version__

__all__ = [
    "SAMPLE",
    "Change",
    "DryRun",
    "Evidence",
    "Example",
    "InputError",
    "Paradigm",
    "ParseSettings",
    "Prediction",
    "PuzzleSettings",
    "Query",
    "Recipe",
    "RunError",
    "Scores",
    "Settings",
    "Table",
    "TrainedSystem",
    "__version__",
    "ablate",
    "ask",
    "check",
    "combine",
    "evaluate",
    "export_exercises",
    "fetch",
    "finetune_puzzle",
    "finetune_table",
    "import_examples",
    "load",
    "make_paradigm",
    "make_queries",
    "parse_treebank",
    "permute",
    "read_examples",
    "read_table",
    "report",
    "score",
    "solve_puzzles",
    "submit",
    "train",
]
