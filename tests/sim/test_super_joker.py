"""A scenario for each clause of the Super Joker."""

from functools import partial

import helpers
import pytest
from helpers import PASS, elections, finish_election, pass_until

from sim import Action

stage = partial(helpers.stage, super_joker=True)
CITY = {"Banks": {"Orcs": 1, "Elves": 1}, "Docks": {"Orcs": 2, "Trolls": 1}, "Arena": {"Orcs": 1}}
SUPER = {"super_move", "super_recruit", "super_ballot", "assassinate"}
MOVE, RECRUIT = Action("super_move", origin="Docks"), Action("super_recruit")
KILL, BALLOT = Action("assassinate", district="Arena"), Action("super_ballot", "Elves")


def effects(game):
    return {action.kind for action in game.legal_actions()} & SUPER


def test_each_effect_has_its_phase():
    game = stage(CITY, held={"Arena": "Orcs"})
    assert effects(game) == SUPER - {"super_ballot"}
    assert effects(pass_until(game, "election")) == {"super_ballot"}


def test_the_option_its_effects_and_its_seats_can_be_restricted():
    assert not effects(stage(CITY, super_joker=False))
    assert effects(stage(CITY, super_joker_effects=["recruit"])) == {"super_recruit"}
    game = stage(CITY, super_joker_seats=[2])
    assert not effects(game)
    game.apply(PASS)
    assert effects(game)


@pytest.mark.parametrize(
    ("reach", "targets"),
    [
        (1, {"Market", "Guilds"}),
        (2, {"Market", "Guilds", "Temple", "Banks", "University", "Arena"}),
    ],
)
def test_super_move_reaches_its_range_and_cannot_stop_at_once(reach, targets):
    game = stage(CITY, super_move_range=reach)
    game.apply(MOVE)
    assert set(game.legal_actions()) == {
        Action("carry", p, to=to) for p in ("Orcs", "Trolls") for to in targets
    }


def test_super_move_scatters_and_may_leave_some():
    game = stage(CITY)
    for action in (
        MOVE,
        Action("carry", "Orcs", to="Market"),
        Action("carry", "Trolls", to="Temple"),
        Action("stop"),
    ):
        assert game.seat == 1
        game.apply(action)
    assert [game.militants[name] for name in ("Docks", "Market", "Temple")] == [
        {"Orcs": 1},
        {"Orcs": 1},
        {"Trolls": 1},
    ]
    assert game.seat == 2


def test_super_move_ends_by_itself_and_needs_an_occupied_district():
    game = stage(CITY)
    assert {a.origin for a in game.legal_actions() if a.kind == "super_move"} == set(CITY)
    game.apply(Action("super_move", origin="Arena"))
    game.apply(Action("carry", "Orcs", to="Banks"))
    assert (game.seat, game.view().phase) == (2, "movement")


def test_super_recruit_places_two_of_any_colours_anywhere():
    game = stage(CITY)
    for action in (
        RECRUIT,
        Action("place", "Humans", to="Palace"),
        Action("place", "Goblins", to="Taverns"),
    ):
        game.apply(action)
    assert (game.militants["Palace"], game.militants["Taverns"], game.seat) == (
        {"Humans": 1},
        {"Goblins": 1},
        2,
    )


def test_super_recruit_ends_early_only_when_every_reserve_is_empty():
    everyone = dict.fromkeys(("Elves", "Dwarves", "Orcs", "Goblins", "Trolls"), 1)
    game = stage({"Banks": everyone}, supply=1)
    game.apply(RECRUIT)
    game.apply(Action("place", "Humans", to="Docks"))
    assert game.seat == 2 and "super_recruit" not in effects(game)


def test_super_ballot_is_worth_three_face_up_and_stays_out_for_the_round():
    game = pass_until(stage(CITY, ["Banks", "Docks"], ["Arena"]), "election")
    game.apply(BALLOT)
    assert game.view(2).table[0].action == BALLOT
    assert {c.party: c.score for c in finish_election(game).candidates} == {"Elves": 3, "Orcs": 0}
    assert game.seat == 1 and not effects(game)
    finish_election(game)
    assert game.view().super_jokers == (1, 2)


def test_one_effect_a_round():
    game = stage(CITY, movement_laps=2)
    for action in (MOVE, Action("carry", "Orcs", to="Market"), Action("stop"), PASS):
        game.apply(action)
    assert game.seat == 1 and not effects(game)
    assert not effects(pass_until(game, "election"))


def test_assassination_brings_a_new_vote_and_costs_the_card_for_good():
    game = stage(CITY, deck=["Docks"], held={"Arena": "Trolls"})
    game.apply(KILL)
    assert (game.view().representatives, game.view().agenda) == ({}, ("Banks", "Arena"))
    finish_election(game)
    assert finish_election(game).winner == "Orcs"
    assert (game.view().round, game.view().super_jokers) == (2, (2,))


def test_re_election_from_the_deck_is_no_postponement():
    game = stage({"Arena": {"Orcs": 1, "Elves": 1}}, held={"Arena": "Trolls"}, re_election="deck")
    game.apply(KILL)
    assert (game.view().agenda, game.view().under_deck) == (("Banks",), ("Arena",))
    assert [e.postponed for e in elections(pass_until(game, "over")) if e.district == "Arena"] == [
        True,
        False,
    ]


@pytest.mark.parametrize("takes_turn", [True, False])
@pytest.mark.parametrize(
    "actions",
    [
        [MOVE, Action("carry", "Orcs", to="Market"), Action("stop")],
        [RECRUIT, *[Action("place", "Orcs", to="Docks")] * 2],
        [KILL],
        [PASS, PASS, BALLOT],
    ],
)
def test_whether_it_takes_the_turn(takes_turn, actions):
    game = stage(CITY, held={"Arena": "Trolls"}, super_joker_takes_turn=takes_turn)
    for action in actions:
        game.apply(action)
    assert game.seat == (2 if takes_turn else 1)
