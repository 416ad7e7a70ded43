"""Find a system: a built-in one, a file, another package's entry point, or a Python object."""

import hashlib
import importlib
import inspect
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
lazy from importlib.metadata import entry_points

from reinflect.corpus.training import TrainingSet
from reinflect.errors import InputError
from reinflect.files import PathLike, safe_name
from reinflect.llm.providers.plugin import plugins
from reinflect.systems.custom import Custom, HasTrain, Trainer, run_file, running
from reinflect.systems.protocol import System
from reinflect.systems.settings import Settings

DEFAULT_SYSTEM = "learner"
ENTRY_POINTS = "reinflect.systems"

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

SystemLike = PathLike | Trainer | HasTrain
Systems = SystemLike | Iterable[SystemLike]


@dataclass(frozen=True)
class UntrainedSystem:
    name: str
    build: Callable[[TrainingSet, Settings], System]
    source_sha256: str | None = None
    """Of someone else's code, so that a run of an edited system is a different run."""


def find(system: SystemLike) -> UntrainedSystem:
    if not isinstance(system, str | os.PathLike):
        name = str(getattr(system, "name", None) or getattr(system, "__name__", type(system).__name__))
        return _custom(f"custom-{name}" if _module_for(name) else name, system)
    name = os.fspath(system)
    if name.endswith(".py"):
        return _custom(name, run_file(Path(name).expanduser()))
    if module := _module_for(name):
        return UntrainedSystem(name, partial(importlib.import_module(f"{__package__}.{module}").build, name))
    installed = entry_points(group=ENTRY_POINTS)
    if name not in installed.names:
        choices = ", ".join([*SYSTEMS, *sorted(installed.names), "FILE.py"])
        raise InputError(f"there is no system called {name}; choose from {choices}")
    with running(f"{name} could not be loaded", InputError):
        loaded = installed[name].load()
    return _custom(name, loaded)


def find_all(systems: Systems) -> dict[str, UntrainedSystem]:
    """One system or several, by their names."""
    several = isinstance(systems, Iterable) and not isinstance(systems, str) and not hasattr(systems, "train")
    given: Any = systems if several else [systems]
    found = list(map(find, given))
    if not found or len({safe_name(system.name) for system in found}) != len(found):
        raise InputError("name at least one system, and each only once")
    return {system.name: system for system in found}


def _module_for(name: str) -> str | None:
    for shape, module in SYSTEMS.items():
        if re.fullmatch(re.sub("[A-Z]+", ".+", re.escape(shape)), name):
            return module
    provider, _, model = name.removeprefix("learner+").partition("/")
    if model and provider in plugins().names:
        return "consulting" if name.startswith("learner+") else "hosted"
    return None


def _custom(name: str, system: Any) -> UntrainedSystem:
    train = getattr(system, "train", system)
    if not callable(train):
        raise InputError(f"{name} is not a system: it must define train(examples)")
    try:
        source = inspect.getsource(system if inspect.ismodule(system) else train)
    except OSError, TypeError:
        source = ""  # As for a function that was typed at a prompt.
    return UntrainedSystem(name, partial(Custom, name, train), hashlib.sha256(source.encode()).hexdigest())
