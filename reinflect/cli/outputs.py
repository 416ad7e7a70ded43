"""Check a command's output file, and the reply log beside it, before any model is called."""

from collections.abc import Sequence
from pathlib import Path

from reinflect.errors import InputError
from reinflect.files import is_among, refuse_to_overwrite
from reinflect.llm.options import ModelOptions
from reinflect.llm.reply_log import log_beside


def checked_log(output: Path, inputs: Sequence[Path], options: ModelOptions, overwrite: bool) -> Path:
    """The reply log's path. Neither it nor the output may be an input or the cache."""
    reply_log = log_beside(output)
    if options.cache and options.cache.resolve() in (output.resolve(), reply_log.resolve()):
        raise InputError(f"{options.cache}: the cache is also an output; choose another path")
    replayed = [options.replay] if options.replay else []
    refuse_to_overwrite(output, [*inputs, *replayed], overwrite)
    if not is_among(reply_log, replayed):
        refuse_to_overwrite(reply_log, inputs, overwrite)
    return reply_log
