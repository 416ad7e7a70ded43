"""The two ways in which work stops with a message for the user."""


class InputError(ValueError):
    """A file or an option is wrong. The command line exits with 2."""


class RunError(RuntimeError):
    """The input was fine, but the work failed. The command line exits with 1."""
