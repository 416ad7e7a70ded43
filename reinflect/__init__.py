"""Change the grammar of sentences in any language, from a few hundred examples.

system = reinflect.train("maya-train.tsv")
system.predict("Táan a bin ich kool", "TYPE:NEG")
"""

from reinflect.corpus.example import Change, Example, Query
from reinflect.corpus.folders import SAMPLE
from reinflect.corpus.official import fetch
from reinflect.corpus.prediction import Evidence, Prediction
from reinflect.corpus.table import Table, read_examples, read_table
from reinflect.errors import InputError, RunError
from reinflect.evaluation.checks import check
from reinflect.evaluation.metrics import Scores, score
from reinflect.evaluation.submission import submit
from reinflect.systems.protocol import Settings
from reinflect.systems.trained import TrainedSystem, train
from reinflect.version import VERSION as __version__

__all__ = [
    "SAMPLE",
    "Change",
    "Evidence",
    "Example",
    "InputError",
    "Prediction",
    "Query",
    "RunError",
    "Scores",
    "Settings",
    "Table",
    "TrainedSystem",
    "__version__",
    "check",
    "fetch",
    "read_examples",
    "read_table",
    "score",
    "submit",
    "train",
]
