import pytest
from hypothesis import HealthCheck, settings

import experiments
from experiments.running.warm import warm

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


@pytest.fixture(scope="session", autouse=True)
def compiled():
    """Compile once, so that the commands that tests start find the cache full."""
    warm()


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def studied(tmp_path_factory):
    """The default study, small. Tests must not change its folder."""
    lineups = ["greedy", "novice", "greedy,novice,novice,novice"]
    out = tmp_path_factory.mktemp("studied") / "out"
    return experiments.study(games=2000, agents=lineups, record=300, out=out, progress=False)
