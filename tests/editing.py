"""Editing a copy of the sources, as a designer would edit a checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from helpers import HUNG_SECONDS, ROOT

INTERPRETED = {"NUMBA_DISABLE_JIT": "1"}  # which spares an edited copy its compilation


def copy_of_the_sources():
    """Returns the environment in which Python imports the copy."""
    for folder in ("sim", "agents", "experiments", "tests"):
        shutil.copytree(
            ROOT / folder, Path("copy", folder), ignore=shutil.ignore_patterns("__pycache__")
        )
    paths = os.pathsep.join(str(Path(each).absolute()) for each in ("copy", "copy/tests"))
    return os.environ | {
        "PYTHONPATH": paths,
        "PYTHONDONTWRITEBYTECODE": "1",
        "CAID_CACHE_DIR": "cache",
        "NUMBA_OPT": "1",  # it plays few games, so compiling is most of its time
    }


def edit(name, old, new):
    source = Path("copy", name).read_text()
    assert source.count(old) == 1, (name, old)
    Path("copy", name).write_text(source.replace(old, new))


def python(script, environment):
    """What a script prints. It must end well and warn of nothing."""
    done = subprocess.run(
        [sys.executable, "-c", script],
        env=environment,
        capture_output=True,
        text=True,
        timeout=HUNG_SECONDS,
    )
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return done.stdout
