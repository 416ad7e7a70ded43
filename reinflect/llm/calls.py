"""Run any work that calls models, and give it dry runs, batches, a token count and a reply log.

A reply that is not to be had yet is replaced by a stand-in, so that the work goes on and shows what else it
needs. A result that rests on a stand-in is never returned: a dry run ends with its estimate, a batch run
sends all that was wanted and does the work again, and any other run fails, counting the rows unanswered.
"""

import logging
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from reinflect.errors import RunError
from reinflect.files import PathLike
from reinflect.llm.cost import DryRun, Estimate
from reinflect.llm.model import ModelOptions, Request
from reinflect.llm.reply_log import Exchange, write_log

if TYPE_CHECKING:
    from reinflect.llm.sender import Sender
    from reinflect.llm.supply import Supply

RESUME = "Run the same command again to resume: the replies so far are saved."

Result = TypeVar("Result")

log = logging.getLogger(__name__)


@dataclass
class Attempt:
    """One pass through the work."""

    options: ModelOptions
    supply: "Supply"
    exchanges: list[Exchange] = field(default_factory=list)
    wanted: "defaultdict[Sender, dict[str, Request]]" = field(default_factory=lambda: defaultdict(dict))
    estimates: dict[str, Estimate] = field(default_factory=dict)
    counted: set[str] = field(default_factory=set)
    stand_ins: int = 0


@dataclass
class Scope:
    attempt: Attempt
    about: Mapping[str, object]
    guessing: bool = False
    """It has been given a stand-in. Its later prompts may be built from that, so they are not sent."""


current: ContextVar[Scope] = ContextVar("current")


def provisional() -> bool:
    """Whether the results so far will be thrown away, so that there is no point in warning about them."""
    scope = current.get(None)
    return scope is not None and scope.attempt.stand_ins > 0


def calling_models(
    work: Callable[[], Result],
    options: ModelOptions,
    *,
    log_to: PathLike | None = None,
    about: Mapping[str, object] | None = None,
) -> Result:
    """The result of `work`, which must write nothing and may be run more than once.

    Raises `DryRun` if the options ask for one. `about` is added to each line of the log.

    Inside other such work, it marks a part whose replies no later prompt depends on, such as one language's
    rows. All those parts go into one batch, and only the outermost call's options and log count.
    """
    if outer := current.get(None):
        return _within(Scope(outer.attempt, {**outer.about, **(about or {})}, outer.guessing), work)
    from reinflect.llm.supply import Supply

    supply = Supply(options)
    try:
        while True:
            attempt = Attempt(options, supply)
            result = _within(Scope(attempt, about or {}), work)
            if options.dry_run:
                raise DryRun(list(attempt.estimates.values()))
            if not attempt.stand_ins:
                break
            if not (attempt.wanted and supply.send_batches(attempt.wanted)):
                rows = f"{attempt.stand_ins:,} of {attempt.stand_ins + len(attempt.exchanges):,} rows"
                reason = (supply.reason or "").rstrip(".")
                raise RunError(f"{rows} are unanswered, so nothing was written: {reason}. {RESUME}")
    except KeyboardInterrupt:
        raise KeyboardInterrupt(RESUME if supply.usage and not options.dry_run else "") from None
    finally:
        supply.close()
        for model, usage in supply.usage.items():
            if usage and not options.dry_run:
                log.info("%s: %s.", model, usage)
    # A replay of some rows must not replace the log of them all.
    replayed = log_to and options.replay and Path(log_to).resolve() == Path(options.replay).resolve()
    if log_to and attempt.exchanges and not replayed:
        write_log(log_to, attempt.exchanges)
    return result


def _within(scope: Scope, work: Callable[[], Result]) -> Result:
    token = current.set(scope)
    try:
        return work()
    finally:
        current.reset(token)
