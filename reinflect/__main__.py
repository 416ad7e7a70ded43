"""`python -m reinflect`, and the `reinflect` command."""

import sys


def main(*first_arguments: str) -> int:
    """The command line is loaded only here, so that Ctrl-C while it loads ends as it does later."""
    try:
        from reinflect.cli import main as run

        return run([*first_arguments, *sys.argv[1:]])
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
