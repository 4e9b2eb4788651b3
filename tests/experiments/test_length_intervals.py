"""How often the interval of a length holds the truth, however few games differ."""

from pathlib import Path

import numpy as np
import pytest

import experiments
from experiments.analysis.estimator import Moments, half_width, with_unseen_steps
from experiments.analysis.metrics import Sample

RUNS = 2000
LENGTHS = ["rounds", "elections", "decisions", "minutes"]


def estimate(*arms):
    """Each row of the arrays is one run. Two arms are a paired difference."""
    moments = Moments([1, -1][: len(arms)])
    moments.add([Sample(range(RUNS), arm) for arm in arms])
    return moments.estimate(is_rate=False)


@pytest.mark.parametrize("games", [30, 540])
@pytest.mark.parametrize("chance", [0.002, 0.006, 0.02, 0.1, 0.5])
@pytest.mark.parametrize(("per_round", "scatter"), [(1, 0), (8, 2)], ids=["rounds", "minutes"])
def test_the_coverage_where_some_games_last_a_round_longer(games, chance, per_round, scatter):
    rng, shape = np.random.default_rng(0), (RUNS, games)
    longer = rng.random(shape) < chance
    before = 4 * per_round + rng.normal(0, scatter, shape)
    after = before + longer * rng.normal(per_round, scatter, shape)
    arms = [(estimate(after), estimate(4 + longer)), (estimate(before), estimate(4 + 0 * longer))]
    for lengths, truth in (([after], 4 + chance), ([after, before], chance)):
        figure = estimate(*lengths)
        value = figure.means[0] - figure.means[1:].sum(axis=0)
        error = with_unseen_steps(figure, arms[: len(lengths)])
        assert np.mean(abs(value - truth * per_round) <= half_width(error, figure.games)) >= 0.935
        if games * chance > 200:  # and it is no wider than need be
            assert error == pytest.approx(figure.error, rel=0.01)


@pytest.mark.slow
def test_a_study_in_which_no_game_differed_still_holds_what_a_longer_one_finds():
    Path("s.toml").write_text("[variants.a]\npostponements = 2\n")
    short, long = (
        experiments.study("s.toml", games=games, agents="greedy", record=0, progress=False)
        .effects.set_index("metric")
        .loc[LENGTHS]
        for games in (12, 2000)
    )
    assert not short["difference"].any() and (long["low"] > 0).all()
    assert (short["high"] > long["high"]).all()
