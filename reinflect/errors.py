"""The two ways in which work stops with a message for the user."""

import re

_FLAG = re.compile(r"“[^”]*”|`[^`]*`|(?<!\S)--([a-z]+(?:-[a-z]+)*)(?![\w/\\-]|\.\w)")
"""A flag, unless it is in the user's own text, a whole command or a file's name."""
_IN_PYTHON = {"overwrite": "overwrite=True", "unchecked": "unchecked=True", "sample": "reinflect.SAMPLE"}


class ReinflectError(Exception):
    """A message is written once, with flags. Python shows `--per-source` as `per_source`."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.with_flags = message

    def __str__(self) -> str:
        return _FLAG.sub(_as_argument, self.with_flags)


class InputError(ReinflectError, ValueError):
    """A file or an option is wrong. The command line exits with 2."""


class RunError(ReinflectError, RuntimeError):
    """The input was fine, but the work failed. The command line exits with 1."""


def _as_argument(match: re.Match[str]) -> str:
    flag = match[1]
    return f"`{_IN_PYTHON.get(flag, flag.replace('-', '_'))}`" if flag else match[0]
