"""Fixtures that keep the tests of reports quick. A test file imports those that it wants."""

import functools

import pytest
from matplotlib.figure import Figure

import experiments
from experiments.design import scenarios
from experiments.reporting import page

GAMES = {"super-joker": 300, "vignettes": 600, "table-size": 300, "sensitivity": 400}


def _draw_only(say, chart):
    chart.draw(Figure())
    return b"", b""


@pytest.fixture(autouse=True)
def charts_drawn_but_not_saved(monkeypatch):
    """Saving charts takes most of a small study's time. Their files are left empty."""
    monkeypatch.setattr(page, "render", _draw_only)


@functools.cache
def _played(folder, name):
    few = {"districts_per_round": [1, 12], "board": ["ring of 12"]}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(page, "render", _draw_only)
        patch.setattr(scenarios, "JOINT_SAMPLES", 1)
        patch.setattr(scenarios, "plausible_values", lambda _: few)
        return experiments.study(
            name, games=GAMES[name], agents="greedy", record=0, out=folder / name, progress=False
        )


@pytest.fixture
def shipped(tmp_path_factory):
    """A shipped study by name, small, and played once for all files. Do not change its folder."""
    return functools.partial(_played, tmp_path_factory.getbasetemp())
