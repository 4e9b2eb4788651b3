"""Fixtures that keep the tests of reports quick. A test file imports those that it wants."""

import contextlib
import functools

import pytest
from helpers import TWO_EFFECTS
from matplotlib.figure import Figure

import experiments
from experiments.plan import other_games
from experiments.reporting import charts, page

GAMES = {"super-joker": 300, "vignettes": 600, "table-size": 300, "sensitivity": 200}


def _draw_only(say, chart):
    charts.fill(Figure(), chart)
    return b"", b""


def no_workbooks(patch):
    patch.setattr(page, "workbook", lambda *_: b"")


@contextlib.contextmanager
def unsaved_charts():
    """Saving charts and workbooks takes most of a small study's time. Their files are empty."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(page, "render", _draw_only)
        no_workbooks(patch)
        yield patch


@pytest.fixture(autouse=True)
def charts_drawn_but_not_saved(monkeypatch):
    monkeypatch.setattr(page, "render", _draw_only)
    no_workbooks(monkeypatch)


@pytest.fixture(scope="module", autouse=True)
def no_charts():
    """For a file that writes many reports, and looks at none of their charts."""
    with unsaved_charts() as patch:
        for module in ("reporting.page", "training.curve"):
            patch.setattr(f"experiments.{module}.render", lambda *_: (b"", b""))
        yield


def few_scenarios(patch):
    few = {"districts_per_round": [12], "turn_order": ["lot"]}
    patch.setattr(other_games, "MIXES", 1)
    patch.setattr(other_games, "NAMED", {"hinted": other_games.NAMED["hinted"]})
    patch.setattr(other_games, "plausible_values", lambda _: few)


@functools.cache
def _played(folder, name):
    with unsaved_charts() as patch:
        few_scenarios(patch)
        settings = TWO_EFFECTS if name in ("table-size", "sensitivity") else {}
        small = {"games": GAMES[name], "agents": "greedy", "settings": settings, "record": 0}
        return experiments.study(name, out=folder / name, progress=False, **small)


@pytest.fixture
def shipped(tmp_path_factory):
    """A shipped study by name, small, and played once for all files. Do not change its folder."""
    return functools.partial(_played, tmp_path_factory.getbasetemp())
