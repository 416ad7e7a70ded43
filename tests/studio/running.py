"""Start the real `reinflect studio`."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]


@contextmanager
def studio(project="project.reinflect"):
    """Gives the process, with its `address`. It is killed at the end, with no time to tidy up."""
    command = [sys.executable, "-m", "reinflect", "studio", str(project), "--port", "0", "--no-browser"]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            process.address = process.stdout.readline().strip()
            yield process
        finally:
            process.kill()
