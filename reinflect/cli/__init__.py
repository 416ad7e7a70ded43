"""The command line. Each module in `commands` is one command: its `Options` and its `run`."""

import argparse
import atexit
import gc
import importlib
import io
import logging
import pkgutil
import sys
from collections.abc import Sequence
from dataclasses import asdict, replace
from types import ModuleType
from typing import Any

from argparse_dataclass import ArgumentParser

from reinflect.cli import commands
from reinflect.cli.printing import print_records, until_closed
from reinflect.cli.shared_options import WithSystem, WithSystems, WithTrain
from reinflect.errors import InputError, ReinflectError
from reinflect.llm.cost import DryRun
from reinflect.options import WithSeed
from reinflect.systems.settings import WithGrammar
from reinflect.systems.trained import open_saved, saved_system
from reinflect.version import VERSION

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130

# Python's last garbage collection frees nothing that matters, and is slow once an SDK is loaded.
atexit.register(gc.freeze)


class _Messages(logging.Handler):
    """Prints each message once, to whatever standard error is now, so that it stays above a progress bar."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        level = f"{record.levelname.lower()}: " if record.levelno >= logging.WARNING else ""
        if (message := level + record.getMessage()) not in self._said:
            self._said.add(message)
            with until_closed(sys.stderr):
                print(message, file=sys.stderr)


class _Parser(ArgumentParser):  # type: ignore[misc]
    """Leaves out the fields whose help is suppressed: only code sets those."""

    def add_argument(self, *names: str, **settings: Any) -> None:
        if settings.get("help") != argparse.SUPPRESS:
            super().add_argument(*names, **settings)


def command_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(commands.__path__)]


def command(name: str) -> ModuleType:
    return importlib.import_module(f"{commands.__name__}.{name}")


def parser_for(name: str) -> Any:
    module = command(name)
    return _Parser(module.Options, prog=f"reinflect {name}", description=module.__doc__)


def overview() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="reinflect",
        description="Change the grammar of sentences in any language, from a few hundred examples.",
        epilog="Try: reinflect submit --sample",
    )
    parser.add_argument("--version", action="version", version=f"reinflect {VERSION}")
    choices = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in command_names():
        choices.add_parser(name, help=(command(name).__doc__ or "").partition("\n")[0])
    return parser


def _options(name: str, arguments: Sequence[str]) -> Any:
    """A saved system reads as a training table, so `--model` is `--train` with the file's settings."""
    parser = parser_for(name)
    options: Any = parser.parse_args(arguments)
    if not isinstance(options, WithTrain):
        return options
    if bool(options.train) == bool(options.model):
        parser.error("give either --train or --model")
    if not options.model:
        return options
    saved, path = open_saved(options.model), options.model
    # Parsed again without these defaults, the arguments show whether the user chose a seed or a system.
    parser.set_defaults(**{field: None for field in ("seed", "system") if hasattr(options, field)})
    given = parser.parse_args(arguments)
    taken: dict[str, Any] = {"train": [path]}
    if isinstance(options, WithSeed) and given.seed is None:
        taken["seed"] = saved.seed
    if isinstance(options, WithGrammar) and saved.grammar and not options.grammar:
        taken["grammar"] = [path]
    if isinstance(options, WithSystem | WithSystems) and given.system is None:
        system = saved_system(saved, path)
        taken["system"] = [system] if isinstance(options, WithSystems) else system
    return replace(options, **taken)


def _run(name: str, options: Any) -> None:
    try:
        command(name).run(options)
    except DryRun as dry_run:
        print_records(list(map(asdict, dry_run.estimates)), getattr(options, "json", False))
        remark = (
            "Tokens are estimates, for the requests to send" if dry_run.estimates else "No model is called"
        )
        logging.getLogger(__name__).info("Dry run: nothing was sent or written. %s.", remark)


def _print_any_letter() -> None:
    """A file or a pipe gets UTF-8, as JSON requires. A terminal gets an escape for a letter it lacks."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")


def main(arguments: Sequence[str] | None = None) -> int:
    _print_any_letter()
    # The learner makes millions of small tuples and no cycles. Searching them costs a tenth of its time.
    gc.set_threshold(200_000)
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or arguments[0] not in command_names():
        overview().parse_args(arguments or ["--help"])
    name, *rest = arguments
    log = logging.getLogger("reinflect")
    log.handlers = [_Messages()]
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        with until_closed(sys.stdout):
            _run(name, _options(name, rest))
        return 0
    except (ReinflectError, OSError) as error:
        log.error("%s", error.with_flags if isinstance(error, ReinflectError) else error)
        return BAD_INPUT if isinstance(error, InputError) else FAILED
    except KeyboardInterrupt as interruption:
        log.info("Interrupted. %s", interruption)
        return INTERRUPTED
