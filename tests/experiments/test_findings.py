"""Typed findings, from figures that are made up so that the right finding is known."""

from functools import partial
from types import SimpleNamespace

import pytest
from experiments.stats.cautions import Truncated, truncation
from experiments.stats.claims import Claims, Outcome
from experiments.stats.dominance import dominance
from experiments.stats.gaps import Fit, Remainder, Trend, improvements
from experiments.stats.layouts import spread
from experiments.stats.lengths import BesideRulebook, added_length, rulebook_paces
from experiments.stats.seats import Balance, seat_balance
from experiments.stats.skill import Figure, agreements, skill_or_luck

from experiments.plan.model import Design, Outline
from experiments.stats.analysis import Analysis
from experiments.stats.intervals import with_intervals, with_tests
from experiments.stats.row_table import RowTable
from experiments.stats.rows import SYMMETRY, Effect, Level
from experiments.storage.minutes import OTHER_COUNTS, SUPER_JOKER_COLUMNS
from sim import Rules, Seconds

SEAT, PARTY, AGENT = "seat_win_rate", "party_win_rate", "agent_win_rate"


def effect(metric, difference, error, subject="", games=10_000, lineup="a", variant="v", note=""):
    before = 0.25 if metric.endswith("rate") else 40.0
    after = before + difference
    return lineup, variant, "base", metric, subject, before, after, error, games, True, note


def level(metric, value, error, subject="", games=10_000, lineup="a", variant="base"):
    return lineup, variant, metric, subject, value, error, games


def made_up(effects=(), levels=()):
    lineups = list(dict.fromkeys(row[0] for row in (*effects, *levels)))
    variants = dict.fromkeys(["base", *(row[1] for row in (*effects, *levels))], Rules())
    agents = {name: [{"label": a, "name": a} for a in name.split(",")] for name in lineups}
    design = Design(Outline("study", "", variants), 0, agents, {}, 0, Seconds(), [], 1)
    levels = [*levels, *(level("rounds", 4, 0, lineup=name) for name in lineups)]
    return Analysis(
        SimpleNamespace(design=design),
        Seconds(),
        RowTable(Level, with_intervals(levels)),
        with_tests([list(effects)]),
    )


def claims_on(effects=(), levels=(), others=0):
    analysis = made_up(effects, levels)
    return Claims(
        analysis, map(Effect._make, analysis.effects.frame().itertuples(index=False)), others
    )


@pytest.mark.parametrize(
    ("row", "outcome"),
    [
        (effect(SEAT, 0.03, 0.01), Outcome.RISES),
        (effect(SEAT, -0.03, 0.01), Outcome.FALLS),
        (effect(SEAT, 0.01, 0.01), Outcome.RULED_OUT),
        (effect(SEAT, 0.01, 0.03), Outcome.TOO_FEW),
        (effect(SEAT, 0.5, 0.01, games=29), Outcome.TOO_FEW),
        (effect(SEAT, 0.0, float("nan"), games=1), Outcome.TOO_FEW),
        (effect(PARTY, 0.05, 0.01, note=SYMMETRY), Outcome.SYMMETRY),
        (effect("minutes", 0.0, 0.0), Outcome.IDENTICAL),
        (effect("minutes", 0.5, 0.5), Outcome.RULED_OUT),
        (effect("minutes", 0.5, 1.0), Outcome.TOO_FEW),
    ],
)
def test_the_outcome_of_one_effect(row, outcome):
    assert claims_on([row]).change("a", "v", row[3]).outcome == outcome


def test_the_bound_and_the_games_that_would_settle_it():
    bounded = claims_on([effect(SEAT, -0.01, 0.01)]).change("a", "v", SEAT)
    assert bounded.bound == pytest.approx(0.0296, abs=1e-5)
    # To bring a half-width of 5.88 points down to 2.5 takes 5.53 times the games.
    unsettled = claims_on([effect(SEAT, 0.0, 0.03)]).change("a", "v", SEAT)
    assert (unsettled.games, unsettled.games_needed) == (10_000, 56_000)


def test_the_games_asked_for_allow_for_those_without_the_party():
    rows = [effect(PARTY, 0, 0.03, games=250), effect("minutes", 0, 0.1, games=1000)]
    assert claims_on(rows).change("a", "v", PARTY).games_needed == 7400


def test_each_further_headline_raises_the_bar_for_all():
    row = effect(SEAT, 0.025, 0.01)
    assert claims_on([row], others=3).change("a", "v", SEAT).outcome == Outcome.RISES
    assert claims_on([row], others=4).change("a", "v", SEAT).outcome != Outcome.RISES
    with pytest.raises(ValueError, match="not among the report's headlines"):
        Claims(made_up([row])).change("a", "v", SEAT)


def test_of_several_effects_those_that_moved_come_largest_first():
    rows = [effect(SEAT, d, 0.01, str(i)) for i, d in enumerate([0.04, 0.021, -0.06, 0.0], 1)]
    change = claims_on(rows).any_change("a", "v", SEAT)
    assert [each.subject for each in change.moved] == ["3", "1"] and change.effect.subject == "3"


def lengths(minutes, error=0.1):
    counts = dict.fromkeys([*OTHER_COUNTS, *SUPER_JOKER_COLUMNS, "rounds", "elections"], 0.0)
    counts |= {"decisions": 60, "card_decisions": 60, "play_minutes": minutes - 1}
    rows = [effect(name, value, 0.1) for name, value in counts.items()]
    return claims_on([*rows, effect("minutes", minutes, error), effect("handling_minutes", 1, 0)])


@pytest.mark.parametrize(
    ("minutes", "expected"), [(9, "less"), (10.1, "unclear"), (12, "within"), (16, "more")]
)
def test_added_minutes_beside_the_rulebook(minutes, expected):
    found = added_length(lengths(minutes), "a", "v")
    assert found.rulebook == BesideRulebook(expected)
    assert [each.metric for each in found.counts] == ["decisions"]
    assert (found.play, found.handling) == pytest.approx((minutes - 1, 1))


def test_the_paces_at_which_the_rulebook_is_right():
    paces = rulebook_paces(lengths(5), "a", "v")
    assert (paces.factors, paces.base_minutes) == ((2, 3), (80, 120))
    now = Seconds().card  # 60 more cards: each second on one adds a minute
    assert paces.alone == (("card", now + 5, now + 10, now),)
    assert rulebook_paces(lengths(5, error=4), "a", "v") is None


def test_tables_disagree_only_by_a_test_of_the_difference():
    # In the first, one effect is detected and one is not; that is no disagreement.
    rows = [
        *(effect("rounds", 1, 0.1), effect("rounds", 0.9, 1, lineup="b")),
        *(effect("minutes", 1, 0.1), effect("minutes", 2, 0.1, lineup="b")),
    ]
    found = agreements(claims_on(rows), [Figure("v", "rounds"), Figure("v", "minutes")])
    assert [each.differing for each in found] == [(), (("a", "b"),)]


@pytest.mark.parametrize(("wins", "clearly"), [(0.4, True), (0.26, False)])
def test_skill_is_read_from_the_strongest_agent(wins, clearly):
    table = "a,b,b,b"
    levels = [level(AGENT, v, 0.01, name, lineup=table) for name, v in (("b", 0.2), ("a", wins))]
    rows = [effect(AGENT, d, 0.01, name, lineup=table) for name, d in (("b", 0.02), ("a", -0.06))]
    (found,) = skill_or_luck(claims_on(rows, levels), ["v"])
    assert (found.agent, found.clearly_strongest) == ("a", clearly)
    assert [change.outcome for change in found.changes] == [Outcome.FALLS]


@pytest.mark.parametrize(
    ("gap", "games", "balance"),
    [(0.04, 5000, "unequal"), (0.022, 5000, "ruled_out"), (0.2, 29, "too_few")],
)
def test_the_balance_of_the_seats(gap, games, balance):
    rows = [level(SEAT, 0.25 + d, 0.01, str(i), games) for i, d in enumerate([0, -gap, gap, 0], 1)]
    seats = seat_balance(claims_on([], rows, others=4), "a", "base")
    assert (seats.balance, seats.best.subject, seats.worst.subject) == (Balance(balance), "3", "2")
    assert seats.bound == pytest.approx(gap + 0.025, abs=0.002)


def test_the_spread_of_layouts_is_net_of_noise():
    def layouts(games):
        rows = [
            level(PARTY, 0.25 + d, 0.03, str(d), games, variant=v)
            for v in "xy"
            for d in (-0.05, 0.05)
        ]
        return spread(made_up([], rows), "a", "xy")

    assert layouts(300).value == pytest.approx(0.04) and layouts(299) is None


def test_which_effect_is_too_strong_and_which_are_idle():
    def change(difference, error=0.01):
        return claims_on([effect(SEAT, difference, error)]).change("a", "v", SEAT)

    alone = {"x": change(0.1), "y": change(0.3), "z": change(0.0)}
    duels = {("x", "y"): change(-0.2), ("x", "z"): change(0.1), ("y", "z"): change(0.3)}
    without = {"x": change(0.0), "y": change(-0.2), "z": change(-0.002, 0.0005)}
    judged = partial(dominance, claims_on())
    found = judged(alone, without, duels)
    assert (found.best, found.too_strong, list(found.useless)) == ("y", True, ["z"])
    assert found.idle == pytest.approx({"x": 0.0196, "z": 0.003}, abs=1e-4) and not found.needed
    missed = judged(alone, without | {"x": change(-0.05), "z": change(0.0, 0.04)}, duels)
    assert missed.needed == pytest.approx({"x": 0.05})
    assert not missed.idle and missed.undecided == ["z"]
    close = judged(alone | {"x": change(0.14)}, without, duels)
    assert close.best == "y" and not close.too_strong
    assert judged(alone, without, duels | {("x", "y"): change(-0.01)}).best is None


@pytest.mark.parametrize(
    ("before", "after", "limit", "expected"),
    [
        (0.2, 0.01, 11, (Trend.SMALLER, Remainder.NO_MORE, Fit.MET)),
        (0.01, 0.2, 9, (Trend.LARGER, Remainder.MORE, Fit.MISSED)),
        (0.2, 0.045, 10.22, (Trend.SMALLER, Remainder.UNCLEAR, Fit.UNCLEAR)),
        (0.12, 0.1, 10.1, (Trend.UNCLEAR, Remainder.MORE, Fit.UNCLEAR)),
    ],
)
def test_a_tuned_design_against_its_start(before, after, limit, expected):
    levels = [
        level(PARTY, 0.25 + side * gap / 2, 0.01, str(side), variant=design)
        for design, gap in (("start", before), ("tuned", after))
        for side in (-1, 1)
    ]
    rows = [effect("minutes", 10, 0.1, variant=design) for design in ("start", "tuned")]
    (found,) = improvements(claims_on(rows, levels, others=4), PARTY, limit)
    assert (found.trend, found.remainder, found.limit.fit) == expected
    assert (found.start.gap, found.tuned.gap) == pytest.approx((before, after))


def test_the_worst_truncation_is_the_one_named():
    rows = [level("truncated", share, 0.01, variant=v) for v, share in (("x", 0.1), ("y", 0.3))]
    assert truncation(made_up([], rows).levels.frame()) == [Truncated("y", "a", 3000, 10_000)]


def test_seats_are_never_unequal_when_starters_are_drawn_by_lot():
    claims = claims_on([], [level(SEAT, 0.5 + d, 0.01, str(d)) for d in (-0.04, 0.04)])
    claims.analysis.outline.variants["base"] = Rules(turn_order="lot")
    assert seat_balance(claims, "a", "base").balance == Balance.RULED_OUT
