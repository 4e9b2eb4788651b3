"""A verdict's statuses, on games with planted faults, on fair games and on made-up figures."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from planners import played_plan

from agents.selfplay.lineup import Lineup
from experiments.plan.model import Outline
from experiments.plan.plan import Proposal, make_plan
from experiments.stats.analysis import Analysis
from experiments.stats.rows import Level
from experiments.studies import SHIPPED
from experiments.verdict import scorecard
from experiments.verdict.checks import Check, Doubt, Status
from experiments.verdict.judge import METRICS, Judge
from experiments.verdict.measures import Measure
from experiments.verdict.thresholds import FIGURES, thresholds_of
from experiments.verdict.twins import Twins
from sim import Board, InputError, Rules, Seconds

PROBLEM, UNCLEAR, OK = Status
MIXED = "greedy,novice,novice,novice"


def analysed(outline, games, lineups=("greedy",)):
    tables = [(Lineup.parse(each), outline.each(games)) for each in lineups]
    folder = played_plan(make_plan(Proposal(outline, tables, record=0)), Path("out"))
    return Analysis.of(folder, Seconds(), list(dict.fromkeys([*METRICS, *scorecard.METRICS])))


def check_of(key, threshold, *measures):
    return Check(FIGURES[key], threshold, (), measures)


def against_base(**variants):
    outline = Outline("study", "", {"base": Rules()})
    for name, rules in variants.items():
        outline.add(name, rules, "base")
    return outline


def topic(analysis, variant, name, **thresholds):
    return Judge(analysis, thresholds)(variant).topics[name]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:main_points")
def test_planted_faults_are_found_and_their_culprits_named():
    board = Rules().board
    rigged = board.with_vignettes(dict.fromkeys(board.names, ("Orcs", 9)))
    outline = against_base(
        seats=Rules(super_joker=True, super_joker_seats=[2]),
        parties=Rules(opinion=True, board=rigged),
        ties=Rules(main_points=0, ally_points=0),
        skill=Rules(movement_laps=0, card_laps=0),
        length=Rules(movement_laps=8),
    )
    analysis = analysed(outline, 600, ["greedy", MIXED])
    found = {name: topic(analysis, name, name) for name in list(outline.variants)[1:]}
    assert {name: each.status for name, each in found.items()} == dict.fromkeys(found, PROBLEM)
    assert found["seats"].deciding.lead.best == "2"
    assert found["parties"].deciding.lead.best == "Orcs"
    assert found["parties"].without.status == OK
    assert topic(analysis, "length", "length", added_minutes=60).status == OK
    assert topic(analysis, "base", "skill").status == OK


def test_a_fair_game_passes():
    # Districts of many worths make ties rare.
    worths = [replace(each, points=1 + i % 9) for i, each in enumerate(Rules().board.districts)]
    fair = Rules(turn_order="lot", board=Board(worths), main_points=7, ally_points=2)
    judged = Judge(analysed(against_base(fair=fair), 8000, ["greedy", MIXED]), {})("fair")
    assert {each.status for each in judged.topics.values()} == {OK}


def test_an_effect_is_judged_by_use_and_apart_by_strength():
    rules = Rules(super_joker=True, super_joker_effects=["move", "ballot"], super_ballot_value=1)
    outline = against_base(card=rules)
    for effect in rules.super_joker_effects:
        outline.add_sole_holder(effect, rules.replace(super_joker_effects=[effect]))
    analysis = analysed(outline, 400, ["greedy", "greedy:habit=never_super_joker"])
    strength, move, ballot = topic(analysis, "card", "effects").checks
    assert (strength.status, strength.lead.best) == (PROBLEM, "move")
    assert move.is_within_limit and not ballot.is_within_limit and ballot.status == PROBLEM
    assert topic(analysis, "card", "effects", effect_gap=0.9, effect_use=0).status == OK

    cell = "variant == 'card' and lineup == 'greedy'"
    row = scorecard.scorecard(analysis, analysis.folder).query(cell).iloc[0]
    games, players, elections = (
        analysis.folder.table(name).to_pandas().query(cell)
        for name in ("games", "players", "elections")
    )
    moves, ballots = games["super_moves"].sum(), games["super_ballots"].sum()
    assert (row["move_share"], row["recruit_share"]) == pytest.approx(
        (moves / (moves + ballots), 0)
    )
    assert row["undecided"] == pytest.approx(elections["winner"].isna().mean())
    assert row["shared_wins"] == pytest.approx((players.groupby("game")["win"].max() < 1).mean())
    for name, column in {"seat_gap": "seat", "party_gap": "main_party"}.items():
        rates = players.groupby(column, observed=True)["win"].mean()
        assert row[name] == pytest.approx(np.ptp(rates), abs=1e-6)


def test_a_gap_that_is_measured_to_be_small_passes():
    analysis = analysed(against_base(opinion=Rules(opinion=True)), 5000)
    check = topic(analysis, "opinion", "parties").deciding
    assert check.status == OK and not check.lead.exact


def test_tables_may_favour_different_seats_but_must_agree_on_the_strongest_effect():
    def table(name, *rates):
        rows = [
            Level(name, "v", "", "", rate, rate - 0.02, rate + 0.02, 0.01, 999) for rate in rates
        ]
        return Measure(name, 0.2, 0.15, 0.25, 999, dict(zip("123", rows, strict=True)))

    lead, alike = table("a", 0.4, 0.39, 0.2), table("b", 0.39, 0.4, 0.2)
    other = table("c", 0.35, 0.45, 0.2)
    assert other.favours_another(lead) and not alike.favours_another(lead)
    assert check_of("seat_gap", 0.05, lead, alike, other).status == PROBLEM
    assert check_of("effect_gap", 0.05, lead, alike).status == PROBLEM
    assert check_of("effect_gap", 0.05, lead, alike, other).doubt == Doubt.DISAGREE


def test_a_few_games_or_equal_players_decide_nothing():
    outline = against_base(both=Rules(opinion=True, super_joker=True))
    analysis = analysed(outline, 20, ["novice", "random", "greedy,builder,builder,builder"])
    judged = Judge(analysis, {})("both")
    assert judged.case.listened_to == ["novice"]
    doubts = {name: each.deciding.doubt for name, each in judged.topics.items()}
    assert doubts == dict.fromkeys(doubts, Doubt.TOO_FEW) | dict.fromkeys(
        ["effects", "skill"], Doubt.NOT_PLAYED
    )


@pytest.mark.parametrize(
    ("lead", "other", "status", "doubt"),
    [
        ((0.16, 0.13, 0.19), (0.09, 0.0, 0.2), PROBLEM, None),
        ((0.16, 0.13, 0.19), (0.04, 0.0, 0.15), PROBLEM, None),
        ((0.16, 0.13, 0.19), (0.01, 0.0, 0.02), UNCLEAR, Doubt.DISAGREE),
        ((0.16, 0.13, 0.19), (0.03, 0.0, 0.07), UNCLEAR, Doubt.DISAGREE),
        ((0.02, 0.0, 0.04), (0.12, 0.0, 0.25), OK, None),
        ((0.02, 0.0, 0.04), (0.2, 0.1, 0.3), UNCLEAR, Doubt.DISAGREE),
        ((0.06, 0.02, 0.1), (0.08, 0.07, 0.09), UNCLEAR, Doubt.TOO_FEW),
    ],
)
def test_only_a_table_that_contradicts_unsettles_a_status(lead, other, status, doubt):
    check = check_of("seat_gap", 0.05, Measure("a", *lead, 3000), Measure("b", *other, 300))
    assert (check.status, check.doubt) == (status, doubt)


@pytest.mark.parametrize(
    ("study", "variant", "reference"),
    [
        ("options", "both", "base"),
        ("super-joker", "all_card", "base"),
        ("vignettes", "opinion", "base"),
        ("table-size", "both_4p", "base_4p"),
    ],
)
def test_a_study_is_judged_by_the_rules_that_it_is_about(study, variant, reference):
    outline = next(each for each in SHIPPED if each.name == study).propose(Rules()).outline
    assert (outline.usually_judged(), Twins(outline).reference(variant)) == (variant, reference)


def test_a_threshold_at_the_end_of_its_range_switches_the_check_off():
    assert check_of("effect_use", 0, Measure("a", 0.0, 0.0, 0.01, 300)).status == OK
    assert check_of("shared_wins", 1, Measure("a", 1.0, 0.99, 1.0, 300)).status == OK


def test_a_handful_of_games_asks_for_no_absurd_number():
    for key in ("added_minutes", "seat_gap", "shared_wins"):
        assert 5_000 < check_of(key, 0.1, Measure("a", 0.1, 0, 1, 12)).games_needed < 60_000


def test_thresholds_are_checked_and_only_the_unusual_are_kept():
    given, remembered = {"seat_gap": "7,5%", "party_gap": 0.05}, {"added_minutes": 5}
    assert thresholds_of(given, remembered) == {"seat_gap": 0.075, "added_minutes": 5}
    for wrong, cause in [({"seat_gap": 8}, "as 8%"), ({"seats_gap": 0.1}, "seat_gap"), (3, "dict")]:
        with pytest.raises(InputError, match=cause):
            thresholds_of(wrong, {})
