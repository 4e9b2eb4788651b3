"""How often intervals miss a known truth."""

from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from small_studies import charts_drawn_but_not_saved  # noqa: F401

import experiments
from experiments.stats.estimator import GapMoments, Moments, half_width
from experiments.stats.metrics import Sample


def intervals(*arms, weights=None, is_rate=True):
    """Each row of the arrays is one run. Two arms are a paired difference."""
    signs = np.array([1, -1][: len(arms)])
    moments = Moments(signs)
    moments.add([Sample(range(len(arm)), arm, weights) for arm in arms])
    estimate = moments.estimate(is_rate, is_count=not is_rate)
    return signs @ estimate.means, half_width(estimate.error, estimate.games)


def coverage(truth, *arms, **how):
    value, width = intervals(*arms, **how)
    return np.mean(np.abs(value - truth) <= width)


@pytest.mark.parametrize("games", [30, 100, 540, 2000])
def test_the_exact_coverage_of_a_yes_or_no_at_every_rate(games):
    events = np.arange(games + 1)
    value, width = intervals(np.arange(games) < events[:, None])
    rare = np.geomspace(0.05 / games, 0.5, 300)
    rates = np.concatenate([rare, 1 - rare])[:, None]
    covered = (stats.binom.pmf(events, games, rates) * (np.abs(value - rates) <= width)).sum(axis=1)
    assert covered.min() >= 0.94
    assert games < 540 or covered[299] < 0.96  # and no wider than need be at a common rate


@pytest.mark.parametrize("gained", [0.002, 0.01, 0.02, 0.3])
@pytest.mark.parametrize(("lost", "both"), [(0, 0), (0.002, 0.01), (0.01, 0.5), (0.2, 0.2)])
def test_the_coverage_of_a_paired_difference(gained, lost, both):
    draws = np.random.default_rng(0).random((3000, 540))
    after = draws < both + gained
    before = (draws < both) | (draws > 1 - lost)
    assert coverage(gained - lost, after, before) >= 0.935


@pytest.mark.parametrize("rate", [0.005, 0.02, 0.25, 0.98])
def test_the_coverage_of_shared_wins_over_the_games_that_a_party_played(rate):
    rng, shape = np.random.default_rng(0), (3000, 540)
    seats = 1.0 * (rng.random(shape) < 2 / 3)
    wins = seats * (rng.random(shape) < rate) * np.where(rng.random(shape) < 0.02, 0.5, 1)
    assert coverage(0.99 * rate, wins, weights=seats) >= 0.935


@pytest.mark.parametrize("mean", [0.002, 0.009, 0.02, 2])
def test_the_coverage_of_a_rare_count(mean):
    counts = np.random.default_rng(0).poisson(mean, (3000, 540))
    assert coverage(mean, counts, is_rate=False) >= 0.935


@pytest.mark.slow
def test_intervals_cover_a_known_truth_95_times_in_100():
    """By symmetry, the Super Joker changes no party's win rate under `random`."""
    runs, size = 300, 200
    tables = [
        experiments.run(
            games=runs * size,
            agents="random",
            settings={"super_joker": on},
            record=0,
            progress=False,
        ).players
        for on in (True, False)
    ]
    samples = []
    for table in tables:
        backs = (
            table["main_party"].cat.codes.to_numpy().reshape(-1, 4) == np.arange(6)[:, None, None]
        )
        samples.append(
            ((backs * table["win"].to_numpy().reshape(-1, 4)).sum(axis=2), backs.sum(axis=2) * 1.0)
        )
    covered = []
    for start in range(0, runs * size, size):
        moments = Moments([1, -1])
        moments.add(
            [
                Sample("abcdef", won[:, start : start + size], seats[:, start : start + size])
                for won, seats in samples
            ]
        )
        e = moments.estimate(is_rate=True)
        covered += list(np.abs(e.means[0] - e.means[1]) <= half_width(e.error, e.games))
    assert 0.935 < np.mean(covered) < 0.965


def test_a_gaps_interval_allows_for_both_sides_sharing_one_win():
    rng, runs, games = np.random.default_rng(0), 2000, 300
    won = 1.0 * (rng.random((runs, games)) < 0.6)  # one player has the trait, and three do not
    seats = np.repeat([1.0, 3.0], runs)[:, None] * np.ones(games)
    moments = GapMoments([1.0])
    moments.add([Sample(range(runs), np.concatenate([won, 1 - won]), seats)])
    found = moments.estimate(is_rate=True)
    covered = np.abs(found.means[0] - (0.6 - 0.4 / 3)) <= half_width(found.error, found.games)
    assert 0.935 < covered.mean() < 0.97


def test_no_interval_leaves_the_values_that_are_possible():
    Path("s.toml").write_text("[variants.short]\nmax_rounds = 1\n[variants.pair]\nplayers = 2\n")
    results = experiments.study("s.toml", games=3, agents="random", record=0, progress=False)
    rates = "metric.str.endswith('rate') or metric == 'truncated'"
    levels, effects = results.summary.query(rates), results.effects.query(rates)
    assert (levels["low"].min(), levels["high"].max()) == (0, 1)
    assert (effects["low"].min(), effects["high"].max()) == (-1, 1)
    par = effects.query("reference == '1/players'")
    assert (par["low"].min(), par["high"].max()) == (-0.5, 0.5)
    never = results.summary.query("metric == 'super_moves'")  # the rules leave it out
    assert len(never) == 3 and not never[["low", "high"]].any(axis=None)
