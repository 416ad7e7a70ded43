"""`python -m reinflect`."""

import sys

from reinflect.cli import main

sys.exit(main())
