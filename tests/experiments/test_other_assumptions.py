"""The sensitivity study's scenarios, its contests and its ranking."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from experiments.stats.claims import Claims
from experiments.stats.priorities import priorities
from experiments.stats.readings import only, suffix
from experiments.stats.robustness import Status, judge
from small_studies import charts_drawn_but_not_saved, few_scenarios  # noqa: F401

import experiments
from agents.options import STYLES
from agents.selfplay.lineup import Lineup
from experiments.plan import scenarios
from experiments.plan.layouts import uneven_points
from experiments.plan.model import Design, Outline
from experiments.plan.plan import make_plan
from experiments.stats.analysis import Analysis
from experiments.stats.intervals import with_intervals, with_tests
from experiments.stats.row_table import RowTable
from experiments.stats.rows import Level
from experiments.studies import SHIPPED, sensitivity
from experiments.studies.scenarios import AS_ASSUMED
from sim import Rules, Seconds


def test_every_reading_is_played_alone_and_mixed_and_no_dial_is():
    found = scenarios.scenarios(Rules())
    dials = {key for key, about in Rules.about().items() if about.given}
    for key in {*Rules._later_keys(), "points"} - dials:
        alone = [changes for changes, _ in found.values() if list(changes) == [key]]
        mixed = [name for name, (changes, _) in found.items() if key in changes and "mixed" in name]
        assert alone and mixed, key
    assert not dials & {key for changes, _ in found.values() for key in changes}
    assert found["hinted"][1] == Rules(
        militants_per_move=99,
        joker_return="election",
        goals="open",
        ally_points=0,
        announce="after_movement",
    )
    points = [district.points for district in found["points=uneven"][1].board.districts]
    assert sorted(points) == [1] * 4 + [2] * 4 + [3] * 4


def test_a_future_plausible_value_is_an_addition_that_redraws_nothing(monkeypatch):
    before, values = scenarios.scenarios(Rules()), scenarios.plausible_values(Rules())
    values |= {"majority": [4, 5, 6], "card_laps": [1, 3, 4]}
    monkeypatch.setattr(scenarios, "plausible_values", lambda _: values)
    after = scenarios.scenarios(Rules())
    assert {name: after[name] for name in before} == before
    new = after.keys() - before.keys()
    assert len(new) == 2 and all(scenarios.is_added(name, after[name][0]) for name in new)


def test_a_reading_that_could_have_no_effect_is_not_played():
    found = scenarios.scenarios(Rules(movement_laps=0))
    assert "goals=open" in found and "announce=after_movement" not in found


@pytest.mark.parametrize("name", SHIPPED)
def test_no_study_drops_the_districts_points(name, monkeypatch):
    few_scenarios(monkeypatch)
    monkeypatch.setattr(scenarios, "plausible_values", lambda _: {"board": ["grid of 9"]})
    outline = SHIPPED[name](Rules(board=uneven_points(Rules().board))).outline
    for rules in outline.variants.values():
        assert {district.points for district in rules.board.districts} == {1, 2, 3}


def planted(**figures):
    """By finding, then by scenario: minutes added, seats' win rates, or the move's lead."""
    names = dict.fromkeys(name for each in figures.values() for name in each)
    changes = {name: dict([name.split("=")]) if "=" in name else {} for name in names}
    outline, levels, effects = Outline("sensitivity", "", notes={"scenarios": changes}), [], []
    for name in names:
        rules = Rules(turn_order="lot" if name == "turn_order=lot" else "rotate")
        rules = rules.replace(players=2 if name == "players=2" else 4)
        outline.variants |= {f"{arm}{suffix(name)}": rules for arm in ("base", "both")}
    for name, added in figures.get("minutes", {}).items():
        arms = f"both{suffix(name)}", f"base{suffix(name)}"
        effects.append(("a", *arms, "minutes", "", 30, 30 + added, 0.1, 10**4, True, ""))
    for name, rates in figures.get("seats", {}).items():
        for seat, rate in enumerate(rates, 1):
            levels.append(
                ("a", f"both{suffix(name)}", "seat_win_rate", str(seat), rate, 0.004, 10**4)
            )
    for name, lead in figures.get("lead", {}).items():
        arms, metric = (only("ballot", name), only("move", name)), "holder_win_rate"
        levels += [
            ("a", arm, metric, "", 0.4 + i * lead, 0.01, 10**4) for i, arm in enumerate(arms)
        ]
        effects.append(("a", *arms, metric, "", 0.4 + lead, 0.4, 0.01, 10**4, True, ""))
    design = Design(outline, 0, {"a": [{"label": "a"}]}, {}, 0, Seconds(), [], 1)
    frames = RowTable(Level, with_intervals(levels)), with_tests([effects])
    return Analysis(SimpleNamespace(design=design), Seconds(), *frames)


THIRD, FIRST, CLOSE = [0.2, 0.2, 0.4, 0.2], [0.4, 0.2, 0.2, 0.2], [0.24, 0.24, 0.27, 0.25]


def test_the_favoured_seat_holds_reverses_vanishes_or_is_not_at_the_table():
    seats = {AS_ASSUMED: THIRD, "supply=9": THIRD, "card_laps=1": FIRST, "card_laps=3": CLOSE}
    analysis = planted(seats=seats | {"turn_order=lot": THIRD, "players=2": [0.6, 0.4]})
    (unconfirmed,) = judge(Claims(analysis), "a")
    assert (unconfirmed.suspects, unconfirmed.reversals) == (["card_laps=1"], {})
    (verdict,) = judge(Claims(analysis), "a", [planted(seats={"card_laps=1": FIRST})])
    assert (verdict.finding.subject, verdict.kept) == ("3", [AS_ASSUMED, "supply=9"])
    assert {name: each.rival for name, each in verdict.reversals.items()} == {"card_laps=1": "1"}
    assert (verdict.vanished, verdict.unclear) == (["turn_order=lot"], ["card_laps=3"])
    (fluke,) = judge(Claims(analysis), "a", [planted(seats={"card_laps=1": THIRD})])
    assert not fluke.reversals and "card_laps=1" in fluke.unclear


def test_a_seat_that_leads_by_what_picking_the_best_explains_is_not_favoured():
    # 2.6 standard errors would pass, were this pair of seats not picked from six.
    seats = {AS_ASSUMED: [0.2455, 0.2455, 0.2635, 0.2455], "card_laps=1": FIRST}
    (verdict,) = judge(Claims(planted(seats=seats)), "a")
    assert verdict.readings[AS_ASSUMED]._replace(subjects=1).side(0, 2) == 1
    assert (verdict.status, verdict.suspects) == (Status.NO_LEADER, [])


def test_the_strongest_effect_is_the_assumed_rules_and_can_be_overtaken():
    analysis = planted(lead={AS_ASSUMED: 0.2, "supply=9": 0.1, "card_laps=1": -0.1})
    (verdict,) = judge(Claims(analysis), "a", [analysis])
    assert (verdict.finding.subject, verdict.kept) == ("move", [AS_ASSUMED, "supply=9"])
    assert verdict.reversals["card_laps=1"].rival == "ballot"


def test_questions_are_ranked_by_the_mean_share_that_their_furthest_answer_moves():
    minutes = {AS_ASSUMED: 12, "supply=9": 12.3, "card_laps=1": 9, "card_laps=3": 18}
    minutes |= {"hand=x": 120, "joint 1": 500}
    lead = dict.fromkeys(minutes, 0.2) | {"card_laps=3": -0.1, "supply=9": 0.22}
    claims = Claims(analysis := planted(minutes=minutes, lead=lead))
    found = priorities(claims, judge(claims, "a", [analysis]))
    assert [each.key for each in found] == ["card_laps", "hand", "supply"]
    assert [each.score for each in found] == pytest.approx([(0.5 + 1) / 2, 1 / 2, 0])
    most, least = found[0].alternatives
    assert (most.value, least.score) == ("3", pytest.approx(0.25 / 2))
    assert [move.after for move in most.moves] == pytest.approx([-0.1, 18])
    assert [each.name for each in most.overturns] == ["strongest"]


@pytest.mark.slow
def test_a_folder_without_the_later_variants_says_what_it_lacks_and_is_extended(monkeypatch):
    def first_release(rules):
        proposal = sensitivity.propose(rules)
        new = proposal.outline
        kept = new.variants.keys() - new.added
        arms = kept | {name for name, members in new.groups.items() if kept.issuperset(members)}
        old = proposal.outline = sensitivity._part(new, arms)
        stored = {n: c for n, c in new.notes["scenarios"].items() if f"base{suffix(n)}" in kept}
        old.kind, old.notes = new.kind, {"scenarios": stored}
        return replace(proposal, lineups=proposal.lineups[1:], added=())

    def play():
        return experiments.study("sensitivity", games=4, record=0, workers=1, progress=False)

    monkeypatch.setattr(scenarios, "JOINT_SAMPLES", 0)
    monkeypatch.setattr(scenarios, "MIXED_SAMPLES", 0)
    monkeypatch.setattr(scenarios, "plausible_values", lambda _: {"goals": ["open"]})
    with monkeypatch.context() as patch:
        patch.setitem(SHIPPED, "sensitivity", first_release)
        old = play()
    said = " ".join(experiments.report(old.path).findings["sentence"])
    assert "whom each player backs; which of the Super Joker's effects" in said
    files = {path: path.read_bytes() for path in old.path.rglob("*.parquet")}
    new = play()
    assert new.path == old.path and all(path.read_bytes() == files[path] for path in files)
    assert {"both @ goals=open", "only_move_seat1"} <= set(new.games["variant"])
    assert "has no games on" not in " ".join(new.findings["sentence"])


def test_a_users_own_lineups_play_the_added_variants_in_the_studys_proportions():
    proposal = sensitivity.propose(Rules())
    usual, own = make_plan(proposal), make_plan(proposal, [Lineup.parse(name) for name in STYLES])
    for variant in proposal.outline.added:
        assert own.design.games[variant, "novice"] == usual.design.games[variant, "greedy"]
    assert own.design.games["sole_holder_seat1", "novice"] == sensitivity.GAMES
