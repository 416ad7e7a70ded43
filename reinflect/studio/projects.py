"""The projects that one studio serves: the one that it was given, and the others in its folder."""

import threading
from collections import Counter
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path

from reinflect.errors import InputError
from reinflect.files import reserved, safe_name
from reinflect.teaching.project.intake import MAX_NAME_CHARACTERS
from reinflect.teaching.project.schema import is_project
from reinflect.teaching.project.store import Project
from reinflect.teaching.project.suggester import Suggester

SUFFIX = ".reinflect"


@dataclass(frozen=True)
class OpenProject:
    project: Project
    suggester: Suggester
    skips: Counter[int] = field(default_factory=Counter)


class Projects(ExitStack):
    """Each is opened when it is first asked for, and stays open until the end."""

    def __init__(self, first: Path, seed: int) -> None:
        super().__init__()
        self.first, self._seed = first, seed
        self._open: dict[str, OpenProject] = {}
        self._lock = threading.Lock()

    def names(self) -> list[str]:
        # An open project is not read: closing a file drops the locks that SQLite has on it.
        others = (path for path in self.first.parent.glob(f"*{SUFFIX}") if path.name not in self._open)
        return sorted({*self._open, *(path.name for path in others if is_project(path))})

    def find(self, name: str) -> OpenProject | None:
        return self._open.get(name) or (self.open(name) if name in self.names() else None)

    def create(self, title: str) -> str:
        name = safe_name(title[:MAX_NAME_CHARACTERS]) + SUFFIX
        self.open(name)
        return name

    def open(self, name: str) -> OpenProject:
        path = self.first.with_name(name)
        with self._lock, ExitStack() as stack:
            if name not in self._open:
                try:
                    stack.enter_context(reserved(path))
                except InputError:
                    raise InputError(f"{path}: this project is open in another studio") from None
                project = stack.enter_context(closing(Project(path)))
                suggester = stack.enter_context(closing(Suggester(project, self._seed)))
                self._open[name] = OpenProject(project, suggester)
                self.enter_context(stack.pop_all())
            return self._open[name]
