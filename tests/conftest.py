import gc
import math
import os

import pytest
from filelock import FileLock
from helpers import shared_folder
from hypothesis import HealthCheck, settings

import experiments
from experiments.questions import further
from experiments.reporting import charts, page
from experiments.running import local, runner
from experiments.running.warm import warm

# As the command does: the collector and idle BLAS threads would take a tenth of the time.
gc.set_threshold(50_000)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES"):
    os.environ.pop(name, None)
os.environ["LANG"] = "C.UTF-8"  # the tests read English

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: takes over a second or so; `make quick` skips it")
    config.addinivalue_line("markers", "any_rules: `make checked` runs it with bounds checked")


def pytest_collection_modifyitems(items):
    # The tiny game takes a minute, so it must not be left for one process to run at the end. Tests
    # of the same studies stand together, so that one process plays and reads those studies.
    def place(item):
        shares_a_study = {"studied", "shipped"} & set(getattr(item, "fixturenames", ()))
        return item.path.name != "test_tiny_game.py", not shares_a_study

    items.sort(key=place)
    for item in items:
        if "studied" in getattr(item, "fixturenames", ()):
            item.add_marker("slow")


@pytest.fixture(scope="session", autouse=True)
def compiled():
    """Compile once, so that the commands that tests start find the cache full."""
    warm()


@pytest.fixture(scope="session", autouse=True)
def one_worker_by_default():
    """Pytest's own processes fill the cores. A test of several workers asks for them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(local, "available_cores", lambda: 1)
        patch.setattr(runner, "available_cores", lambda: 1)
        yield


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def studied(tmp_path_factory, without_further_games):
    """The default study, small. Processes share it, so tests must not change its folder."""
    lineups = ["greedy", "novice", "greedy,novice,novice,novice"]
    out = shared_folder(tmp_path_factory) / "studied"
    with FileLock(f"{out}.lock"), pytest.MonkeyPatch.context() as patch:
        patch.setattr(further, "_FEWEST", without_further_games)
        patch.setattr(page, "render", charts.render)  # the module that asks first may draw none
        if (out / "report.html").exists():
            return experiments.load(out)
        return experiments.study(
            games=2000, agents=lineups, record=300, out=out, workers=2, progress=False
        )


@pytest.fixture(scope="session", autouse=True)
def without_further_games():
    """They would double the time of every small study in this process."""
    usual, further._FEWEST = further._FEWEST, math.inf
    return usual


@pytest.fixture(scope="module")
def with_further_games(without_further_games):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(further, "_FEWEST", without_further_games)
        yield
