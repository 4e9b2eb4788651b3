"""How often intervals miss a known truth, and how often headlines claim what is not there."""

import dataclasses
from pathlib import Path

import numpy as np
import pytest
from experiments.stats.claims import Change
from experiments.stats.lengths import AddedLength
from experiments.stats.robustness import Status, judge
from experiments.stats.seats import Balance, Seats
from experiments.stats.skill import Agreement
from scipy import stats
from small_studies import charts_drawn_but_not_saved, shipped  # noqa: F401

import experiments
from experiments.stats.analysis import Analysis
from experiments.stats.estimator import Moments, half_width
from experiments.stats.metrics import Sample
from experiments.stats.row_table import RowTable
from experiments.stats.rows import Effect, Level
from experiments.studies import custom, options, sensitivity, super_joker, table_size, vignettes

NO_REAL_DIFFERENCE = """
agents = ["random"]
record = 0
[rules]
opinion = true
super_joker = true
[variants.same]
parties = ["Humans", "Trolls", "Goblins", "Orcs", "Dwarves", "Elves"]
"""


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


def claims_in(found):
    """How many times some findings say that there is an effect."""
    if isinstance(found, Change):
        return len(found.moved)
    if isinstance(found, AddedLength):
        return len(found.counts) + claims_in(found.minutes)
    if isinstance(found, Seats):
        return int(found.balance == Balance.UNEQUAL)
    if isinstance(found, Agreement):
        return len(found.differing)
    if dataclasses.is_dataclass(found):
        found = vars(found)
    if isinstance(found, dict):
        found = list(found.values())
    return sum(map(claims_in, found)) if type(found) in (list, tuple) else 0


def with_scores(analysis, effects, levels):
    """The same report, with each effect and seat advantage so many standard errors from zero.

    Holm's test is made to pass always, so that only the allowance for the headlines is left.
    """
    own, compared = analysis.levels.frame(), analysis.effects.frame()
    par = 1 / own.groupby(["lineup", "variant", "metric"])["value"].transform("size")
    figures = {"error": 0.01, "games": 10**6}
    return Analysis(
        analysis.folder,
        analysis.seconds,
        RowTable(Level, own.assign(value=par + 0.01 * levels, **figures)),
        RowTable(Effect, compared.assign(difference=0.01 * effects, p_adjusted=0.0, **figures)),
    )


def assert_every_claim_has_its_share_of_the_risk(study, analysis):
    far_apart = 100.0 * np.arange(1, len(analysis.effects.frame()) + 1)
    possible = claims_in(study.find(with_scores(analysis, far_apart, 100)))
    # So many claims must each be this unlikely by chance, to keep them to 5% together.
    score = stats.norm.isf(0.05 / 2 / possible)
    assert not claims_in(study.find(with_scores(analysis, score - 0.01, score - 0.01)))
    assert claims_in(study.find(with_scores(analysis, score + 0.6, 0)))


@pytest.mark.slow
def test_the_default_studys_headlines_share_one_risk(studied):
    assert_every_claim_has_its_share_of_the_risk(options, studied._analysis)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("study", "name"),
    [(super_joker, "super-joker"), (table_size, "table-size"), (vignettes, "vignettes")],
    ids=["super-joker", "table-size", "vignettes"],
)
def test_a_shipped_studys_headlines_share_one_risk(study, name, shipped):
    assert_every_claim_has_its_share_of_the_risk(study, shipped(name)._analysis)


def test_variants_picked_for_their_figures_allow_for_those_passed_over():
    Path("s.toml").write_text(f"[sweep]\nmax_rounds = {list(range(10, 22))}\n")
    analysis = experiments.study("s.toml", games=8, agents="random", progress=False)._analysis
    assert_every_claim_has_its_share_of_the_risk(custom, analysis)
    found = custom.find(analysis)
    assert (len(found.changes), found.claims.tests) == (8, 12 * (6 + 4))


@pytest.mark.slow
def test_with_no_real_difference_one_report_in_twenty_at_most_claims_one():
    Path("s.toml").write_text(NO_REAL_DIFFERENCE)
    results = experiments.study("s.toml", games=500, seed=13, progress=False)
    analysis, rng = results._analysis, np.random.default_rng(0)
    # At this seed, one metric taken alone passes by chance.
    assert results.effects.query("metric != 'district_hold_rate'")["p_adjusted"].min() < 0.05
    assert "changes" not in " ".join(results.findings["sentence"])
    noises = rng.standard_normal((200, len(analysis.effects.frame())))
    false = [claims_in(custom.find(with_scores(analysis, noise, 0))) > 0 for noise in noises]
    # Independent noise is the worst case, at 4.9%. The limit allows for this sample's size.
    assert 0 < sum(false) <= stats.binom.ppf(0.99, len(false), 0.05)


@pytest.mark.slow
def test_a_finding_reverses_only_with_an_allowance_for_the_other_findings(shipped):
    analysis = shipped("sensitivity")._analysis
    reversed_in = analysis.effects.frame()["variant"].str.endswith("@ joint 1")

    def holder(score):
        scored = with_scores(analysis, np.where(reversed_in, -score, 10), 0)
        verdicts = judge(sensitivity.find(scored).claims, "greedy", [scored])
        return next(each.status for each in verdicts if each.finding.name == "holder")

    assert [holder(score) for score in (2.5, 3, -2.7, -3.2)] == [
        *(Status.UNRESOLVED, Status.REVERSES, Status.UNRESOLVED, Status.HOLDS)
    ]
