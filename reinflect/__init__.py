"""Change the grammar of sentences in any language, from a few hundred examples.

system = reinflect.train("maya-train.tsv")
system.predict("Táan a bin ich kool", "TYPE:NEG")

The names are listed in `api`. They load at first use, so that the command line starts at once.
"""

import importlib

TYPE_CHECKING = False  # `typing` itself takes some milliseconds to load.
if TYPE_CHECKING:
    from reinflect.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        return getattr(importlib.import_module("reinflect.api"), name)

    def __dir__() -> list[str]:
        return __getattr__("__all__")
