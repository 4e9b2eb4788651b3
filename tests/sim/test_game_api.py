import copy
import pickle

import numpy as np
import pytest
from helpers import BOTH, PASS, finish_election, pass_until, stage

from sim import Action, Batch, Game, IllegalActionError, InputError, Rules, Turn
from sim.kernels import entries


@pytest.mark.parametrize(
    "action",
    [Action("joker", "Elves"), Action("move", "Elves", "Docks", "Palace"), "pass", 0, None],
)
def test_an_illegal_action_raises_and_changes_nothing(action):
    game = Game()
    before = game._state.tobytes()
    with pytest.raises(IllegalActionError, match="round 1, movement"):
        game.apply(action)
    assert game._state.tobytes() == before


def test_a_finished_game_takes_no_action():
    game = pass_until(Game(), "over")
    assert game.legal_actions() == [] and game.seat is None
    with pytest.raises(IllegalActionError, match="over"):
        game.apply(PASS)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Game(seed=-1),
        lambda: Game(number=0),
        lambda: Game({}),
        lambda: Game().view(5),
        lambda: Batch(games=0),
    ],
)
def test_bad_arguments(make):
    with pytest.raises(InputError):
        make()


def test_a_view_hides_others_cards_until_the_count():
    game = pass_until(stage({"Banks": {"Orcs": 1}}, deck=["Docks"]), "election")
    game.apply(Action("card", "Orcs", value=2))
    assert game.view(1).table == (Turn(1, Action("card", "Orcs", value=2)),)
    assert game.view(2).table == (Turn(1, Action("card", "Orcs")),)
    finish_election(game)
    assert Turn(1, Action("card", "Orcs", value=2)) in game.view(2).history


def twins(thing):
    return copy.copy(thing), copy.deepcopy(thing), pickle.loads(pickle.dumps(thing))


def test_copies_of_a_batch_a_view_and_the_rules_work_as_their_own():
    batch, view = Batch(BOTH, games=2), Game(BOTH).view()
    batch.legal_actions()
    for twin in twins(batch):
        assert not twin.legal_actions().flags.writeable
        twin.step([0, 0])
        assert (list(batch.seats), list(twin.seats)) == ([1, 1], [2, 2])
    assert all((twin.main, twin.agenda) == (view.main, view.agenda) for twin in twins(view))
    assert {BOTH, *twins(BOTH)} == {BOTH}
    assert len(entries.apply_all.signatures) == 1  # nothing was compiled again


def test_copies_and_pickles_are_independent():
    game = Game(BOTH)
    for twin in (game.copy(), *twins(game)):
        twin.apply(PASS)
        assert (game.seat, twin.seat, len(twin.events) - len(game.events)) == (1, 2, 1)


def test_the_deal_depends_on_the_set_up_rules_alone():
    def deal(rules, **where):
        game = Game(rules, **where)
        return game.secret_parties, game.militants, game.view().agenda[0]

    other = BOTH.replace(hand=[3], supply=20, districts_per_round=2, card_laps=1)
    assert deal(Rules(), seed=3, number=9) == deal(other, seed=3, number=9)
    assert deal(Rules(), seed=3, number=9) not in (
        deal(Rules(), seed=4, number=9),
        deal(Rules(), seed=3, number=8),
    )


def test_a_batch_plays_as_single_games_do():
    batch, rng = Batch(BOTH, games=5, seed=2, first=11), np.random.default_rng(0)
    games = [Game(BOTH, seed=2, number=number) for number in range(11, 16)]
    while not batch.is_over.all():
        legal = batch.legal_actions()
        codes = legal[range(5), (rng.random(5) * (legal >= 0).sum(axis=1)).astype(int)]
        assert list(batch.seats) == [game.seat or 0 for game in games]
        for game, row, code in zip(games, legal, codes, strict=True):
            assert [batch.describe(each) for each in row[row >= 0]] == game.legal_actions()
            if not game.is_over:
                game.apply(batch.describe(code))
        batch.step(codes)
    assert batch.points.tolist() == [list(game.points) for game in games]
    assert batch.wins.tolist() == [list(game.wins) for game in games]


@pytest.mark.parametrize("code", [-1, 4, 2**40])
def test_one_illegal_code_stops_the_whole_step(code):
    batch = Batch(games=3)
    with pytest.raises(IllegalActionError, match="index 2"):
        batch.step([0, 0, code])
    assert list(batch.seats) == [1, 1, 1]


def test_a_batch_with_nothing_to_decide_is_over_at_once():
    assert Batch(Rules(movement_laps=0, card_laps=0), games=4).wins.sum(axis=1) == pytest.approx(1)


def test_a_kept_view_and_a_kept_list_of_actions_never_change():
    def read(view):
        return {name: getattr(view, name) for name in dir(view) if not name.startswith("_")}

    # Long enough for the history to outgrow its first array.
    rules = Rules(opinion=True, super_joker=True, card_laps=5)
    game, rng, kept = Game(rules), np.random.default_rng(0), []
    while not game.is_over:
        legal = game.legal_actions()
        kept.append((game.view(), read(game.view()), legal, tuple(legal)))
        game.legal_actions().clear()
        game.apply(legal[rng.integers(len(legal))])
    assert len(kept) > 256
    for view, then, legal, listed in kept:
        assert read(view) == then and tuple(legal) == listed


def test_an_action_that_was_legal_a_moment_ago_is_refused():
    game = Game(Rules(movement_laps=1, players=2))
    move = next(action for action in game.legal_actions() if action.kind == "move")
    game.apply(Action("pass"))
    game.apply(Action("pass"))
    with pytest.raises(IllegalActionError, match=r"election in .*, decision 3, seat 1 to act"):
        game.apply(move)
