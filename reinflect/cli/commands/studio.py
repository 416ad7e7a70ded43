"""Open the studio: from a spreadsheet to a checked lesson, in the browser.

It serves this computer only. The first line of output is its address; Ctrl-C stops it.
"""

import logging
import webbrowser
from dataclasses import dataclass
from pathlib import Path
from threading import Thread

from reinflect.options import WithSeed, option
lazy from reinflect.studio.server import serve

PROJECT = Path("project.reinflect")


@dataclass(frozen=True, kw_only=True)
class Options(WithSeed):
    project: Path = option(
        f"made if it is missing (default: {PROJECT})",
        PROJECT,
        args=["project"],
        nargs="?",
        type=Path,
        metavar="PROJECT",
    )
    port: int = option("0 picks a free one (default: 0)", 0, metavar="N")
    no_browser: bool = option("only print the address", False)


def run(options: Options) -> None:
    def announce(address: str) -> None:
        print(address, flush=True)
        logging.getLogger(__name__).info(
            "The project is %s. Keep this window open while you work.", options.project.resolve()
        )
        if not options.no_browser:
            Thread(target=webbrowser.open, args=[address], daemon=True).start()

    serve(options.project, options.port, options.seed, announce)
    raise KeyboardInterrupt("Every answer is saved.")  # The server ends only on Ctrl-C, which it swallows.
