"""The other readings of the base game and the Super Joker's dials, a scene each."""

from collections import Counter
from dataclasses import replace

import pytest
from helpers import BOTH, PASS, elections, finish_election, other_readings, pass_until, stage

from sim import Action, Announcement, Board, Game, LateAnnouncement, Rules

CROWD = {"Banks": {"Elves": 3, "Orcs": 2}}
STOP = Action("stop")


def kinds(game):
    return {action.kind for action in game.legal_actions()}


def carry(party):
    return Action("carry", party, to="Market")


@pytest.mark.parametrize("change", other_readings(), ids=str)
def test_no_reading_changes_the_deal(change):
    usual, other = (Game(rules, seed=4) for rules in (BOTH, BOTH.replace(**change)))
    assert (other.secret_parties, other.militants) == (usual.secret_parties, usual.militants)
    first_votes = [elections(pass_until(game, "over"))[0].district for game in (usual, other)]
    assert first_votes[0] == first_votes[1]


@pytest.mark.parametrize(
    ("re_election", "announced", "agenda"),
    [
        ("same_round", ("Banks",), ("Banks", "Docks")),
        ("deck", ("Banks", "Docks"), ("Banks", "Docks")),
    ],
)
def test_a_late_announcement_takes_the_deck_as_it_then_stands(re_election, announced, agenda):
    game = stage(
        CROWD,
        agenda=[],
        deck=["Banks"],
        held={"Docks": "Orcs"},
        announce="after_movement",
        super_joker=True,
        re_election=re_election,
    )
    game.apply(Action("assassinate", district="Docks"))
    game.apply(PASS)
    assert game.events[-1] == LateAnnouncement(announced) and game.view().agenda == agenda


def test_nothing_is_announced_before_a_late_announcement():
    game = Game(Rules(announce="after_movement"))
    assert game.events == (Announcement(1, ()),) and len(game.view().unannounced) == 12


def test_a_move_goes_on_to_its_limit_and_always_ends_the_turn():
    game = stage(CROWD, militants_per_move=3, super_joker=True, super_joker_takes_turn=False)
    game.apply(Action("move", "Elves", "Banks", "Market"))
    assert (game.view().phase, kinds(game)) == ("move", {"carry", "stop"})
    assert {a.to for a in game.legal_actions()} == {
        None,
        *game.rules.board.district("Banks").neighbours,
    }
    stopped = game.copy()
    stopped.apply(STOP)
    game.apply(carry("Orcs"))
    game.apply(carry("Elves"))
    assert (game.seat, stopped.seat, game.view().super_jokers) == (2, 2, (1, 2))


def test_moving_the_last_militant_leaves_nothing_to_carry():
    game = stage({"Banks": {"Elves": 1}}, militants_per_move=99)
    game.apply(Action("move", "Elves", "Banks", "Market"))
    assert game.seat == 2


@pytest.mark.parametrize(("recruiting", "count"), [("beside", 2), ("anywhere", 72), ("none", 0)])
def test_recruiting(recruiting, count):
    legal = Counter(
        a.kind for a in stage(CROWD, recruiting=recruiting, super_joker=True).legal_actions()
    )
    assert (legal["recruit"], legal["super_recruit"]) == (count, 1)


def test_open_goals_and_face_up_cards_are_seen_and_otherwise_not():
    for goals, faces, seats, value in [("open", "down", [1, 2], None), ("secret", "up", [2], 2)]:
        game = pass_until(stage(CROWD, goals=goals, card_faces=faces), "election")
        game.apply(Action("card", "Orcs", value=2))
        view = game.view()
        assert view.goals == {seat: game.secret_parties[seat - 1] for seat in seats}
        assert view.table[0].action.value == value


@pytest.mark.parametrize(("joker_return", "jokers"), [("round", (2,)), ("election", (1, 2))])
def test_the_joker_comes_back(joker_return, jokers):
    city = CROWD | {"Docks": {"Orcs": 1}}
    game = stage(city, agenda=["Banks", "Docks"], joker_return=joker_return)
    finish_election(game, Action("joker", "Orcs"))
    assert game.view().jokers == jokers


def test_only_a_positive_score_wins_and_no_lot_is_drawn_without_one():
    game = stage(CROWD, winning_score="positive")
    first, second = finish_election(game), finish_election(game)
    assert (first.postponed, second.postponed, second.winner) == (True, False, None)
    assert second.too_low and game.is_over and not game.truncated
    game = stage(CROWD, winning_score="positive")
    assert finish_election(game, Action("card", "Orcs", value=1)).winner == "Orcs"


def test_snake_order():
    game, seats = (
        Game(Rules(turn_order="snake", players=3, movement_laps=3, districts_per_round=1)),
        [],
    )
    for _ in range(9 + 6 + 3):
        seats.append(game.seat)
        game.apply(PASS)
    assert seats == [1, 2, 3, 3, 2, 1, 1, 2, 3] + [1, 2, 3, 3, 2, 1] + [2, 3, 1]  # noqa: RUF005


def test_each_rounds_starter_is_drawn_afresh_from_every_seat():
    rules, pairs = Rules(turn_order="lot", movement_laps=0, card_laps=0, max_rounds=2), Counter()
    for number in range(1, 801):
        events = Game(rules, number=number).events
        pairs[tuple(e.starter for e in events if isinstance(e, Announcement))] += 1
    assert len(pairs) == 16 and min(pairs.values()) > 28 and max(pairs.values()) < 75


def test_a_majority_ends_the_game_only_if_it_stands_at_the_end_of_the_round():
    scene = {"deck": ["Arena"], "held": {"Docks": "Elves"}, "majority": 2, "super_joker": True}
    game = stage(CROWD, **scene)
    finish_election(game)
    assert game.is_over and not game.truncated
    game = stage(CROWD, **scene)
    game.apply(Action("assassinate", district="Docks"))
    finish_election(game)
    assert game.view().round == 2


def test_militants_break_a_tie_on_points_and_a_district_multiplies_them():
    board = Board(replace(d, points=3 if d.name == "Banks" else 1) for d in BOTH.board.districts)
    held = {"Docks": "Orcs", "Arena": "Orcs", "Palace": "Orcs"}
    parties = [("Orcs", "Trolls"), ("Elves", "Trolls")]
    for tie_break, wins in [("none", (0.5, 0.5)), ("militants", (0, 1))]:
        game = stage(CROWD, held=held, parties=parties, board=board, win_tie_break=tie_break)
        assert (pass_until(game, "over").points, game.wins) == ((6, 6), wins)


@pytest.mark.parametrize(
    "dial", [{"super_move_militants": 2}, {"super_move_parties": "one"}], ids=["two", "one party"]
)
def test_a_limited_super_move_ends_by_itself(dial):
    game = stage(CROWD, super_joker=True, **dial)
    game.apply(Action("super_move", origin="Banks"))
    game.apply(carry("Orcs"))
    assert (carry("Elves") in game.legal_actions()) == ("super_move_militants" in dial)
    game.apply(carry("Orcs"))
    assert game.seat == 2


def test_a_super_joker_is_lost_after_its_last_use():
    game, held = Game(BOTH.replace(super_joker_uses=2, super_joker_effects=["ballot"])), {}
    while not game.is_over:
        view = game.view()
        held.setdefault(view.round, view.super_jokers)
        ballots = [a for a in game.legal_actions() if a.kind == "super_ballot" and view.seat == 3]
        game.apply(ballots[0] if ballots else PASS)
    assert [held[1], held[2], held[3]] == [(1, 2, 3, 4), (1, 2, 3, 4), (1, 2, 4)]
