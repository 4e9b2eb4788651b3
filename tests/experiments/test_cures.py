"""A gain must be real, and "no price" must have been shown. The figures here are made up."""

from dataclasses import replace

import pytest
from helpers import BOTH
from made_up import judged

from experiments.verdict import trying
from experiments.verdict.changes import changes, side_by_side
from experiments.verdict.checks import Check
from experiments.verdict.cures import Weighing, guts, why_hollow
from experiments.verdict.measures import Measure
from experiments.verdict.topics.effects import USE
from experiments.words.say import Words

CAPPED, LATEST = BOTH.replace(super_move_militants=2), BOTH.replace(win_tie_break="latest")


def uses(**shares):
    return [
        Check(USE, USE.limit, (), (Measure("learned", v, v - 0.002, v + 0.002, 5000),), effect)
        for effect, v in shares.items()
    ]


def weighed(before, after):
    return Weighing(before, after, changes(before, after, 1))


@pytest.fixture
def tried(monkeypatch):
    def tried(topic, before, *versions):
        by_case = {id(each.case): each for each in (before, *versions)}
        monkeypatch.setattr(trying, "Judged", lambda case: by_case[id(case)])
        before.case.others = lambda _: {str(n): each.case for n, each in enumerate(versions)}
        trials = trying.Trials(Words(), before)
        return trials.of(before.topics[topic]) if topic else trials.first

    return tried


@pytest.mark.parametrize(
    ("key", "before", "after", "reason"),
    [
        ("seat_gap", {"seat_gap": 0.18}, {"turn_gap": 0.3}, "As large an advantage"),
        ("turn_gap", {"turn_gap": 0.18}, {"seat_gap": 0.18}, "As large an advantage"),
        ("added_minutes", {"added_minutes": 20}, {"minutes": 46}, "no shorter"),
        ("added_minutes", {"added_minutes": 20}, {"minutes": 35, "vacant": 0.2}, "no Repres"),
        (
            "effect_use",
            {"more": uses(move=0.9, recruit=0.09, ballot=0.01)},
            {"more": uses(move=0.9, recruit=0.1)},
            "taken off the card",
        ),
        (
            "effect_use",
            {"more": uses(move=0.99, ballot=0.01)},
            {"more": uses(move=0.8, ballot=0.2), "plays": 10},
            "no more than before",
        ),
        (
            "shared_wins",
            {"shared_wins": 0.3, "turn_gap": 0.2},
            {"rules": LATEST, "shared_wins": 0, "turn_gap": 0.21},
            "only hands these games",
        ),
    ],
)
def test_a_figure_that_is_better_only_on_paper_is_no_gain(key, before, after, reason):
    before, after = judged(**before), judged(**after)
    assert reason in why_hollow(before, after, key) and key not in weighed(before, after).gains


def test_a_real_gain_is_not_taken_for_a_hollow_one():
    before = judged(seat_gap=0.18, turn_gap=0.2, shared_wins=0.3, added_minutes=20, minutes=55)
    after = judged(LATEST, shared_wins=0)
    assert set(weighed(before, after).gains) == set(before.figures) - {"party_gap"}


def test_a_tie_break_that_is_shown_to_leave_the_gap_as_it_was_is_a_gain():
    before = judged(shared_wins=0.3, turn_gap=0.2, margin=0.002)
    after = judged(LATEST, shared_wins=0, turn_gap=0.2, margin=0.002)
    assert not why_hollow(before, after, "shared_wins")


def test_an_effect_is_compared_with_itself_when_the_rarest_changes():
    before = judged(more=uses(move=0.5, ballot=0.07, assassination=0.06))
    after = judged(more=uses(move=0.5, ballot=0.01, assassination=0.2))
    change = side_by_side(before, after, "effect_use")
    assert "for the Super Ballot falls from 7% to 1.0%" in change.said(Words())
    assert weighed(before, after).broken == ["effect_use"]
    assert weighed(after, after).broken == []


@pytest.mark.parametrize(
    ("figures", "said"),
    [
        ({"margin": 0.002}, "No price was seen."),
        ({"margin": 0.01}, "cannot rule out a price (shared wins)."),
        ({"margin": 0.002, "shared_wins": 0.07}, "The price: more shared wins (from 5% to 7%)"),
    ],
)
def test_no_price_is_claimed_only_where_one_would_have_been_seen(figures, said):
    before = judged(turn_gap=0.2, margin=figures["margin"])
    assert said in weighed(before, judged(**figures)).price_said(Words())


def test_a_figure_that_the_trial_did_not_measure_may_hide_a_price():
    before, after = judged(turn_gap=0.2, skill_edge=0.5, margin=0.002), judged(margin=0.002)
    assert "a price (skill or luck)" in weighed(before, after).price_said(Words())


@pytest.mark.parametrize(
    ("harm", "objection"),
    [
        ({"turn_gap": (0.01, 0.2)}, "Other bots do not find"),
        ({"plays": 2}, "hardly matter"),
        ({"party_gap": (0.01, 0.2)}, "makes a problem of the gap between parties"),
        ({"shared_wins": 0.9}, "as much harm as good"),
    ],
)
def test_the_lead_is_a_change_that_every_table_gains_by(harm, objection, tried):
    before = judged(turn_gap=0.2, shared_wins=0.3)
    seeming = judged(BOTH.replace(super_joker_uses=1), **{"shared_wins": 0.3} | harm)
    best, in_vain = tried("seats", before, seeming)
    assert best is None and "only seems to work" in in_vain and objection in in_vain

    modest = judged(CAPPED, turn_gap=(0.03, 0.1), shared_wins=0.3)
    best, _ = tried("seats", before, seeming, modest)
    assert best.settings == {"super_move_militants": 2} and "still 10 percentage" in best.text


def test_a_problem_with_no_lead_names_what_was_tried_in_vain(tried):
    best, in_vain = tried("seats", judged(turn_gap=0.2), judged(CAPPED, turn_gap=0.2))
    assert best is None
    assert in_vain == "Tried, with no clear gain: “A Super Move carries at most 2 militants”."
    assert tried("seats", judged(turn_gap=0.2)).in_vain == "No change was tried for this."


def test_the_first_change_cures_several_problems_or_else_spares_the_base_game(tried):
    before = judged(turn_gap=0.2, shared_wins=0.3)
    card = judged(CAPPED, turn_gap=0.04, shared_wins=0.3)
    guess = judged(BOTH.replace(turn_order="snake"), turn_gap=0.0, shared_wins=0.3)
    assert tried(None, before, guess, card).startswith("A Super Move carries at most 2")
    assert tried("seats", before, guess, card).best.settings == {"super_move_militants": 2}

    first = tried(None, before, guess, card, judged(BOTH.replace(majority_bonus=1)))
    assert "It helps with “Seats” and “Shared wins”" in first and "a rule that we guessed" in first


def test_added_luck_is_a_price_beside_any_loss_of_skill():
    before = judged(turn_gap=0.2, luck=0.1, skill_edge=0.5)
    price = weighed(before, judged(luck=0.2, skill_edge=0.4)).price_said(Words())
    assert "more luck (from 10% to 20%)" in price and "a smaller edge for a good player" in price


def test_a_leads_worth_is_a_price_only_beyond_its_limits():
    before = judged(lead_edge=0.4, lead_held=0.6)
    assert not weighed(before, judged(lead_edge=0.2, lead_held=0.8)).price
    assert set(weighed(before, judged(lead_edge=0.02, lead_held=0.6)).price) == {"lead_edge"}
    assert set(weighed(before, judged(lead_edge=0.9, lead_held=0.97)).price) == {"lead_held"}


def test_lots_are_no_gain_for_the_seats_even_if_the_turn_order_is_unknown():
    before, after = judged(seat_gap=0.18), judged(BOTH.replace(turn_order="lot"))
    _, gap = after.topics["seats"].checks
    exact = tuple(replace(each, exact=True) for each in gap.measures)
    vars(after.topics["seats"])["checks"] = [replace(gap, measures=exact)]
    assert "Lots make the seats alike" in why_hollow(before, after, "seat_gap")


@pytest.mark.parametrize(("worth", "is_gutted"), [(0.03, True), (0.045, False), (0.2, False)])
def test_a_card_is_gutted_only_if_it_is_clearly_too_weak(worth, is_gutted):
    assert guts(judged(worth=0.2), judged(worth=worth, margin=0.01)) == is_gutted
