"""How often a grid or a verdict claims what is not so. Each promises one time in twenty at most."""

import copy
import itertools
from dataclasses import replace

import numpy as np
import pytest
from planners import played_plan
from scipy import stats

from agents.selfplay.lineup import Lineup
from experiments.plan.model import Outline
from experiments.plan.plan import Proposal, make_plan
from experiments.stats.analysis import Analysis
from experiments.stats.estimator import Moments, half_width
from experiments.stats.gaps import least_excess
from experiments.stats.metrics import Sample
from experiments.stats.rows import SYMMETRY, Effect, Level
from experiments.storage import ranges
from experiments.verdict import grid, measures
from experiments.verdict.changes import is_clear
from experiments.verdict.checks import Check, Status
from experiments.verdict.grid import Grid, Version
from experiments.verdict.judge import METRICS, Judge
from experiments.verdict.measures import Measure, is_above
from experiments.verdict.thresholds import FIGURES
from sim import Rules, Seconds

BOTH = Rules(opinion=True, super_joker=True)


def is_rare(claims):
    """No more than one in twenty, with an allowance for the size of the sample."""
    return sum(claims) <= stats.binom.ppf(0.99, len(claims), 0.05)


def played(outline, games, out, lineups=("greedy",)):
    tables = [(Lineup.parse(each), outline.each(games)) for each in lineups]
    return played_plan(make_plan(Proposal(outline, tables, record=0)), out)


def reordered(count):
    """Versions that differ only in the order in which the parties are listed."""
    outline, rng = Outline("study", "", {"0": BOTH}), np.random.default_rng(0)
    for number in range(1, count):
        parties = rng.permutation(BOTH.parties).tolist()
        outline.add(str(number), BOTH.replace(parties=parties), "0")
    return outline


def part(folder, number, games):
    """A stretch of a folder's games, analysed as if it were a study with a seed of its own."""
    own, span = copy.copy(folder), [(number * games + 1, (number + 1) * games)]
    own.design = replace(folder.design, seed=number)
    own.coverage = lambda cell, table="games": ranges.common(folder.coverage(cell, table), span)
    return Analysis.of(own, Seconds(), METRICS)


def grid_of(first, *others):
    return Grid([Version("", "", first), *(Version("", "", each, first) for each in others)])


@pytest.fixture(scope="module")
def repeats(tmp_path_factory):
    folder = played(reordered(2), 60 * 200, tmp_path_factory.mktemp("repeats") / "out")
    return [Judge(part(folder, number, 200), {}) for number in range(60)]


@pytest.mark.slow
def test_versions_that_are_truly_alike_are_seldom_marked(repeats):
    same_deals = [grid_of(judge("0"), judge("1")) for judge in repeats]
    pairs = zip(repeats[::2], repeats[1::2], strict=True)
    other_deals = [grid_of(a(name), b(name)) for a, b in pairs for name in "01"]
    for grids in (same_deals, other_deals):
        assert is_rare([bool(each.changed) for each in grids])


@pytest.mark.slow
def test_every_figure_of_every_version_shares_the_one_risk(repeats, monkeypatch):
    looks = []
    monkeypatch.setattr(grid, "changes", lambda before, after, count: looks.append(count) or {})
    grid_of(*(judge("0") for judge in repeats[:8]))
    figures = len(repeats[0]("0").figures)
    assert figures > 6 and looks == [7 * figures] * 7


def effect(difference, games=10_000, note=""):
    blank = Effect._make([None] * len(Effect._fields))
    return blank._replace(difference=difference, error=1.0, games=games, note=note)


@pytest.mark.parametrize("looks", [1, 7, 49])
def test_each_further_look_raises_the_bar(looks):
    bar = stats.t.isf(0.025 / looks, 9_999)
    assert is_clear(effect(-bar - 0.01), looks) and not is_clear(effect(bar - 0.01), looks)

    def measure(value):
        return Measure("", value, value - 1.96, value + 1.96, 10_000)

    above = [is_above(measure(2**0.5 * bar + more), measure(0), looks) for more in (0.01, -0.01)]
    assert above == [True, False]


def test_few_games_and_differences_that_the_rules_exclude_are_never_clear():
    assert is_clear(effect(50, games=30), 1) and not is_clear(effect(50, games=29), 1)
    assert not is_clear(effect(50, note=SYMMETRY), 1)


@pytest.mark.parametrize("kept", [0, 0.7, 0.98])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([0.25] * 4, [0.25] * 4),
        ([0.35, 0.25, 0.25, 0.15], [0.35, 0.25, 0.25, 0.15]),
        ([0.4, 0.2, 0.2, 0.2], [0.35, 0.35, 0.15, 0.15]),
    ],
)
def test_equal_gaps_are_seldom_told_apart_however_closely_they_are_paired(before, after, kept):
    """In a share of the games that is `kept`, one throw names the winner in both versions."""
    rng, games, claims = np.random.default_rng(0), 400, []
    for _ in range(200):
        first, second = rng.random((2, games))
        throws = first, np.where(rng.random(games) < kept, first, second)
        winners = map(np.searchsorted, map(np.cumsum, (before, after)), throws)
        wins = np.concatenate([each == np.arange(4)[:, None] for each in winners])
        joint = wins.mean(axis=1), np.cov(wins) / games
        sides = itertools.permutations([range(4), range(4, 8)])
        claims.append(any(least_excess(*joint, *each, games, 1) > 0 for each in sides))
    assert is_rare(claims)


def simulated_rates(outcomes, kinds):
    """Of outcomes that exclude one another, by the estimator of real games."""
    games, moments = len(outcomes), Moments([1])
    moments.add([Sample(range(kinds), outcomes == np.arange(kinds)[:, None])])
    found = moments.estimate(is_rate=True)
    rows = zip(found.means[0], found.error, half_width(found.error, found.games), strict=True)
    return {i: Level("", "", "", "", v, v - w, v + w, e, games) for i, (v, e, w) in enumerate(rows)}


def simulated_status(key, truth, stages, rng):
    """It stops at the first stage whose answer is plain."""
    outcomes, figure = rng.choice(len(truth), stages[-1], p=truth), FIGURES[key]
    for games in stages:
        rates = simulated_rates(outcomes[:games], len(truth))
        found = Measure("", rates[0].value, rates[0].low, rates[0].high, games)
        if key == "seat_gap":
            found = measures.gap("", rates, measures.rivals_error, games)
        if (check := Check(figure, figure.limit, (), (found,))).is_plain:
            break
    return check.status


AT_THE_LIMIT = [
    ("shared_wins", [0.1, 0.9]),
    ("seat_gap", [0.525, 0.475]),
    ("seat_gap", [0.275, 0.275, 0.225, 0.225]),
    ("seat_gap", [0.275, 0.25, 0.25, 0.225]),
    ("seat_gap", [0.2875, 0.2375, 0.2375, 0.2375]),
]


@pytest.mark.parametrize("stages", [[100], [3000], [900, 2700, 4500]], ids=str)
@pytest.mark.parametrize(("key", "truth"), AT_THE_LIMIT)
def test_a_figure_right_at_its_limit_seldom_gets_a_status(key, truth, stages):
    rng = np.random.default_rng(0)
    statuses = [simulated_status(key, truth, stages, rng) for _ in range(400)]
    assert is_rare([status != Status.UNCLEAR for status in statuses])


def test_only_a_figure_three_errors_from_its_limit_is_plain():
    def is_plain(errors):
        value = 0.1 + 0.01 * errors
        found = Measure("", value, value - 0.0196, value + 0.0196, 5000)
        return Check(FIGURES["shared_wins"], 0.1, (), (found,)).is_plain

    assert [is_plain(errors) for errors in (-3.1, -2.9, 2.9, 3.1)] == [True, False, False, True]
