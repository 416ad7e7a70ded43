"""Make a shared-task submission: the same as `reinflect submit`."""

import sys

from reinflect.__main__ import main

if __name__ == "__main__":
    sys.exit(main("submit"))
