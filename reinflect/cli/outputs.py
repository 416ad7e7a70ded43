"""Check a command's output file, and the reply log beside it, before any model is called."""

from collections.abc import Sequence
from pathlib import Path

from reinflect.errors import InputError
from reinflect.files import refuse_to_overwrite
from reinflect.llm.options import ModelOptions
from reinflect.llm.reply_log import log_beside


def checked_log(output: Path, inputs: Sequence[Path], options: ModelOptions) -> Path:
    """The reply log's path. Neither it nor the output may be an input or the cache."""
    reply_log = log_beside(output)
    for path in (output, reply_log):
        refuse_to_overwrite(path, inputs)
        if options.cache and options.cache.resolve() == path.resolve():
            raise InputError(f"{options.cache}: the cache is also an output; choose another path")
    return reply_log
