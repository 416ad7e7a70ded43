"""Write the command reference from each command's `--help`."""

import argparse
from functools import partial

from reinflect.cli import command_names, parser_for


def reference() -> str:
    pages = ["# Commands\n\n`make reference` generates this page from `--help`.\n"]
    for name in command_names():
        parser = parser_for(name)
        parser.formatter_class = partial(argparse.HelpFormatter, width=100)
        pages.append(f"## {name}\n\n```\n{parser.format_help()}```\n")
    return "\n".join(pages)


if __name__ == "__main__":
    print(reference(), end="")
