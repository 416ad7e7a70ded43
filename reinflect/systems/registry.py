"""Find a system by its name."""

import importlib
import re

from reinflect.corpus.training import TrainingSet
from reinflect.errors import InputError
from reinflect.systems.protocol import System
from reinflect.systems.settings import Settings

DEFAULT_SYSTEM = "learner"

SYSTEMS = {
    "learner": "offline",
    "edit-trees": "edit_trees",
    "openai/MODEL": "hosted",
    "cohere/MODEL": "hosted",
    "learner+openai/MODEL": "consulting",
    "learner+cohere/MODEL": "consulting",
    "finetuned/DIR": "finetuned",
}
"""The shape of each name, in which capitals stand for anything, and the module whose `build` makes it."""


def module_for(name: str) -> str:
    for shape, module in SYSTEMS.items():
        if re.fullmatch(re.sub("[A-Z]+", ".+", re.escape(shape)), name):
            return f"{__package__}.{module}"
    raise InputError(f"there is no system called {name}; choose from {', '.join(SYSTEMS)}")


def build(name: str, training: TrainingSet, settings: Settings) -> System:
    system: System = importlib.import_module(module_for(name)).build(name, training, settings)
    return system
