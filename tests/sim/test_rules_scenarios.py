"""A scenario for each rule of the base game and of public opinion."""

from collections import Counter

import pytest
from helpers import PASS, elections, finish_election, pass_until, stage

from sim import Action, Announcement, Game, Rules, Turn


def card(party, value):
    return Action("card", party, value=value)


def scores(election):
    return {candidate.party: candidate.score for candidate in election.candidates}


@pytest.mark.parametrize(("opinion", "elves", "score"), [(True, 1, 4), (True, 2, 8), (False, 1, 3)])
def test_the_rulebooks_banks_example(opinion, elves, score):
    game = stage({"Banks": {"Elves": elves}}, opinion=opinion)
    election = finish_election(game, *(card("Elves", value) for value in (1, 1, -1, 2)))
    assert scores(election) == {"Elves": score}
    assert game.militants["Banks"] == {"Elves": elves}


def test_a_hostile_vignette_counts_against_its_party_alone():
    game = stage({"Market": {"Orcs": 2, "Elves": 1}}, ["Market"], opinion=True)
    assert scores(finish_election(game)) == {"Orcs": -2, "Elves": 0}


def test_a_vignette_makes_no_candidate():
    election = finish_election(stage({"Banks": {"Orcs": 1}}, opinion=True), card("Orcs", -1))
    assert (scores(election), election.winner) == ({"Orcs": -1}, "Orcs")


def test_set_up():
    allies = Counter()
    for number in range(1, 301):
        game = Game(Rules(starting_militants=5), number=number)
        assert len({main for main, _ in game.secret_parties}) == 4
        assert all(main != ally for main, ally in game.secret_parties)
        assert [sum(crowd.values()) for crowd in game.militants.values()] == [3] * 6 + [2] * 6
        assert set(game.view().reserves.values()) == {7}
        allies[game.secret_parties[0][1] in [main for main, _ in game.secret_parties]] += 1
    assert allies[True] / 300 == pytest.approx(3 / 5, abs=0.09)


def test_the_starter_moves_round_the_table_and_opens_every_phase():
    game = pass_until(Game(Rules(players=3, movement_laps=1, card_laps=1)), "over")
    openers, number = [], 0
    for before, event in zip(game.events, game.events[1:], strict=False):
        number = before.round if isinstance(before, Announcement) else number
        if isinstance(event, Turn) and not isinstance(before, Turn):
            openers.append((number, event.seat))
    assert all(seat == (number - 1) % 3 + 1 for number, seat in openers)
    assert {1, 2, 3, 4} <= {number for number, _ in openers}


def test_the_last_announcement_takes_what_is_left():
    game = pass_until(Game(Rules(districts_per_round=5, postponements=0)), "over")
    assert [len(e.districts) for e in game.events if isinstance(e, Announcement)] == [5, 5, 2]


def test_movement_offers_neighbours_and_recruits_even_where_a_representative_sits():
    game = stage({"Docks": {"Orcs": 1}}, held={"Docks": "Elves"})
    moves = {Action("move", "Orcs", "Docks", to) for to in ("Market", "Guilds")}
    assert set(game.legal_actions()) == {PASS, Action("recruit", "Orcs", to="Docks"), *moves}
    game.apply(Action("recruit", "Orcs", to="Docks"))
    assert (game.militants["Docks"], game.view().reserves["Orcs"]) == ({"Orcs": 2}, 10)


def test_no_recruit_from_an_empty_reserve():
    assert "recruit" not in {
        a.kind for a in stage({"Docks": {"Orcs": 2}}, supply=2).legal_actions()
    }


def test_equal_cards_are_one_decision():
    game = pass_until(stage({"Banks": {"Orcs": 1}}), "election")
    assert Counter(a.kind for a in game.legal_actions()) == {"pass": 1, "card": 3, "joker": 1}


@pytest.mark.parametrize(("rule", "expected"), [("multiply", -3), ("zero", 0)])
def test_negative_totals(rule, expected):
    game = stage({"Market": {"Orcs": 3}}, ["Market"], opinion=True, negative_totals=rule)
    assert scores(finish_election(game)) == {"Orcs": expected}


@pytest.mark.parametrize(("tie_break", "winner"), [("militants", "Orcs"), ("none", None)])
def test_equal_scores(tie_break, winner):
    game = stage({"Banks": {"Orcs": 2, "Trolls": 1}}, tie_break=tie_break)
    assert finish_election(game, card("Orcs", 1), card("Trolls", 2)).winner == winner


@pytest.mark.parametrize(
    ("cards_return", "hand"), [("election", (-1, 1, 1, 2)), ("round", (-1, 1, 1))]
)
def test_cards_come_back_but_the_joker_waits_for_the_next_round(cards_return, hand):
    city = {name: {"Orcs": 1} for name in ("Banks", "Docks", "Arena")}
    game = stage(city, ["Banks", "Docks"], ["Arena"], cards_return=cards_return, joker_value=5)
    assert scores(finish_election(game, card("Orcs", 2), PASS, Action("joker", "Orcs"))) == {
        "Orcs": 7
    }
    assert (game.view(1).hand, game.view(1).jokers) == (hand, (2,))
    finish_election(game)
    assert (game.view(1).hand, game.view(1).jokers) == ((-1, 1, 1, 2), (1, 2))


def test_a_joker_worth_nothing_is_not_in_the_game():
    game = pass_until(stage({"Banks": {"Orcs": 1}}, joker_value=0), "election")
    assert "joker" not in {action.kind for action in game.legal_actions()}


def test_a_tie_goes_under_the_deck_and_in_the_end_to_the_lot():
    game = stage(
        {"Banks": {"Orcs": 1, "Trolls": 1}},
        deck=["Docks", "Arena"],
        districts_per_round=1,
        postponements=1,
    )
    assert finish_election(game).postponed
    assert (game.view().agenda, game.view().unannounced, game.view().under_deck) == (
        ("Docks",),
        ("Arena",),
        ("Banks",),
    )
    banks = [e.winner for e in elections(pass_until(game, "over")) if e.district == "Banks"]
    assert banks[0] is None and banks[1] in ("Orcs", "Trolls") and len(banks) == 2


def test_the_lot_is_fair():
    winners = Counter()
    for stream in range(400):
        game = stage({"Banks": {"Orcs": 1, "Trolls": 1}}, postponements=0, card_laps=0)
        game._s.chance = stream
        winners[finish_election(game).winner] += 1
    assert 160 < winners["Orcs"] < 240 and winners["Orcs"] + winners["Trolls"] == 400


def test_a_district_without_candidates_takes_no_cards_and_ends_vacant():
    game = pass_until(stage({}, postponements=2), "election")
    assert game.is_over and not game.truncated
    assert [(e.winner, e.postponed) for e in elections(game)] == [
        (None, True),
        (None, True),
        (None, False),
    ]


def test_a_truncated_game_is_scored_as_it_stands():
    parties = [("Orcs", "Elves"), ("Trolls", "Orcs")]
    game = stage(
        {"Banks": {"Orcs": 1}},
        deck=["Docks"],
        parties=parties,
        max_rounds=1,
        main_points=5,
        ally_points=3,
    )
    pass_until(game, "over")
    assert (game.truncated, game.points, game.wins) == (True, (5, 3), (1, 0))


def test_tied_players_share_the_win():
    parties = [("Orcs", "Elves"), ("Trolls", "Elves"), ("Humans", "Goblins")]
    game = pass_until(stage({"Banks": {"Elves": 1}}, parties=parties, players=3), "over")
    assert game.wins == (0.5, 0.5, 0)
