"""The observation and the mask, against what a `View` says."""

import random
from collections import Counter

import numpy as np
import pytest
from helpers import BOTH, PASS, other_readings, pass_until, stage
from hypothesis import example, given, settings
from strategies import any_rules

from sim import (
    Action,
    Announcement,
    Batch,
    Draw,
    Election,
    Game,
    IllegalActionError,
    InputError,
    Turn,
)
from sim.observations import all_actions

PHASES = ("movement", "super_move", "super_recruit", "election", "over")
_TALLIED = ("move", "recruit", "card", "joker", "carry", "place", "super_ballot")


def _ranks(names, order):
    return [order.index(name) + 1 if name in order else 0 for name in names]


def _tally(view, turns):
    """[seat, party]: how many actions of each kind, then the sum of the card values seen."""
    tally = np.zeros((view.rules.players, len(view.rules.parties), len(_TALLIED) + 1))
    for turn in turns:
        if isinstance(turn, Turn) and turn.action.party:
            row = tally[turn.seat - 1, view.rules.parties.index(turn.action.party)]
            row[_TALLIED.index(turn.action.kind)] += 1
            row[-1] += turn.action.value or 0
    return tally


def _readings(view):
    rules, carried = view.rules, []
    carrying = view.phase in ("move", "super_move")
    for turn in reversed(view.history if carrying else ()):
        carried += [turn.action.party] * (turn.action.kind != "super_move")
        if turn.action.kind != "carry":
            break
    parties = view.militants[view.district] if carrying else {}
    if (
        rules.last_militant == "stays"
        and view.district in view.agenda
        and sum(parties.values()) == 1
    ):
        parties = {}
    if view.phase == "super_move" and rules.super_move_parties == "one":
        parties = carried or parties
    return [
        [view.phase == "super_move", len(carried), *(party in parties for party in rules.parties)],
        [
            [seat == view.starter, played]
            + [party == goal for party in rules.parties for goal in view.goals.get(seat, ("", ""))]
            for seat, played in view.super_jokers_played.items()
        ],
        [district.points for district in rules.board.districts],
    ]


def _spent(view):
    """The cards seen to leave each hand since it was last whole, or drawn."""
    rules, spent = view.rules, Counter()
    stay_out = rules.cards_return == "round" and not rules.card_deck
    for event in view.history:
        if isinstance(event, Announcement if stay_out else Election):
            spent.clear()
        elif isinstance(event, Turn):
            spent[event.seat, event.action.value] += 1
    return spent


def _may_be_in_the_pile(view):
    """The cards last shuffled into it, less this seat's draws since."""
    shuffled, discards, table = Counter(view.rules.cards if view.rules.card_deck else ()), [], []
    left = shuffled.total()
    for event in view.history if view.rules.card_deck else ():
        if isinstance(event, Turn) and event.action.kind == "card":
            table.append(event.action.value)
        elif isinstance(event, Election):
            discards, table = discards + table, []
        for card in event.cards if isinstance(event, Draw) else ():
            if not left:
                shuffled, left, discards = Counter(discards), len(discards), []
            shuffled[card] -= 1
            left -= 1
    return shuffled if left else Counter()


def _turn(view):
    """Its place in the laps of an election that goes on until all pass, skipped turns included."""
    if view.phase != "election" or view.rules.voting == "laps":
        return 0
    return view._state["turn"][0]


def _cards(view):
    values, spent, possible = view.rules.card_values, _spent(view), _may_be_in_the_pile(view)
    return [
        [
            [size, seat in view.passed, *(spent[seat, value] for value in values)]
            for seat, size in view.hand_sizes.items()
        ],
        [_turn(view), view.pile_size],
        [[view.discards.count(value), possible[value]] for value in values],
    ]


def _effects(view):
    to_place = view.rules.super_recruit_count * (view.phase == "super_recruit")
    for turn in reversed(view.history if to_place else ()):
        if turn.action.kind != "place":
            break
        to_place -= 1
    won = [each.district for each in view.history if isinstance(each, Election) and each.winner]
    order, back = {name: i for i, name in enumerate(won, 1)}, view.super_jokers_back_in
    return [
        [to_place],
        [
            [view.paid[seat], max(back.get(seat, 0) - view.round - 1, 0), *played.values()]
            for seat, played in view.effects_played.items()
        ],
        [order[name] if name in view.representatives else 0 for name in view.rules.board.names],
    ]


def observation(view):
    """Plain counts and flags, in the order written here."""
    rules, parties, districts = view.rules, view.rules.parties, view.rules.board.names
    seats, militants, held = range(1, rules.players + 1), view.militants, view.representatives
    vignettes = rules.board.vignettes if rules.opinion else {}
    postponed = [
        each.district for each in view.history if isinstance(each, Election) and each.postponed
    ]
    lost = {s for s, n in view.super_jokers_played.items() if 0 < rules.super_joker_uses <= n}
    for seat, played in view.effects_played.items():
        lost |= {seat for name, n in played.items() if n and rules.effect[name].rest == 99}
    parts = [
        [view.round, view.turns_left],
        [{"move": "super_move"}.get(view.phase, view.phase) == phase for phase in PHASES],
        [
            [
                seat == view.seat,
                seat == view.to_act,
                seat in view.jokers,
                seat in view.super_jokers,
                seat in lost,
            ]
            for seat in seats
        ],
        [[party == view.main, party == view.ally, view.reserves[party]] for party in parties],
        [view.hand.count(value) for value in rules.card_values],
        [[militants[name].get(party, 0) for party in parties] for name in districts],
        [[held.get(name) == party for party in parties] for name in districts],
        [
            [
                vignettes.get(name, ("", 0))[1] * (party in vignettes.get(name, ()))
                for party in parties
            ]
            for name in districts
        ],
        [
            [name == view.district, name in view.unannounced, postponed.count(name)]
            for name in districts
        ],
        [_ranks(districts, view.agenda), _ranks(districts, view.under_deck)],
        _tally(view, view.table),
        _tally(view, view.history),
    ]
    parts += [*_readings(view), *_cards(view), *_effects(view)]
    return np.concatenate([np.asarray(part, np.float32).ravel() for part in parts])


@pytest.mark.slow
@pytest.mark.any_rules
@settings(max_examples=40)
@given(any_rules())
@example(BOTH)
def test_they_hold_what_the_view_and_the_legal_actions_do(rules):
    game, rng, actions = Game(rules), random.Random(0), all_actions(rules)
    for step in range(160):
        if step % 3 == 0 or game.is_over:
            seat = rng.randint(1, rules.players)
            assert game._observation(seat).tolist() == observation(game.view(seat)).tolist()
        legal = game.legal_actions()
        masked = [actions[index] for index in np.flatnonzero(game._action_mask())]
        assert len(masked) == len(legal) and set(masked) == set(legal)
        if game.is_over:
            break
        kind = rng.choice(sorted({each.kind for each in legal}))
        game.apply(rng.choice([each for each in legal if each.kind == kind]))


def test_no_reading_changes_a_size_but_by_its_cards_or_players():
    sizes = Game()._sizes
    for change in other_readings():
        rules = BOTH.replace(**change)
        assert (Game(rules)._sizes == sizes) == (rules.card_values == [-1, 1, 2]), change


def test_the_default_sizes_and_a_face_down_card():
    assert (Game()._observation(1).shape, Game()._action_mask().shape) == ((849,), (549,))
    game = pass_until(stage({"Banks": {"Elves": 1}}, deck=["Docks"]), "election")
    game.apply(Action("card", "Elves", value=2))
    start = 38 + 12 * (3 * 6 + 5) + 2 * 6 * 8
    first_tally = slice(start, start + 8)  # of the whole game: seat 1, the Elves
    assert game._observation(1)[first_tally].tolist() == [0, 0, 1, 0, 0, 0, 0, 2]
    assert game._observation(2)[first_tally].tolist() == [0, 0, 1, 0, 0, 0, 0, 0]
    for _ in range(3):
        game.apply(PASS)
    assert game._observation(2)[first_tally].tolist() == [0, 0, 1, 0, 0, 0, 0, 2]


def test_a_batch_gives_each_games_own():
    batch, rng, actions = Batch(BOTH, games=3, seed=2), np.random.default_rng(0), all_actions(BOTH)
    games = [Game(BOTH, seed=2, number=number) for number in (1, 2, 3)]
    while not batch.is_over.all():
        rows, masks = batch.observations(), batch.action_masks()
        indices = (masks * rng.uniform(1, 2, masks.shape)).argmax(axis=1)
        for game, row, mask, index in zip(games, rows, masks, indices, strict=True):
            assert np.array_equal(row, game._observation(game.seat or 1))
            assert np.array_equal(mask, game._action_mask())
            if not game.is_over:
                game.apply(actions[index])
        batch.step_indices(np.where(batch.is_over, -7, indices))
    assert batch.wins.tolist() == [list(game.wins) for game in games]


@pytest.mark.parametrize("index", [-1, 1, 549, 2**40])
def test_one_illegal_index_stops_the_whole_step(index):
    batch = Batch(games=3)
    with pytest.raises(IllegalActionError, match="row 2"):
        batch.step_indices([0, 0, index])
    with pytest.raises(InputError, match="3 integer indices"):
        batch.step_indices([0, 0])
    assert list(batch.seats) == [1, 1, 1]


def test_a_mask_is_the_callers_own_and_follows_a_step_by_code():
    batch, game = Batch(games=2), Game()
    first = batch.action_masks().copy()
    batch.action_masks()[:], game._action_mask()[:] = 1, 1
    assert np.array_equal(batch.action_masks(), first)
    assert np.array_equal(game._action_mask(), first[0])
    with pytest.raises(IllegalActionError):
        batch.step_indices([1, 1])
    twin = game.copy()
    batch.step(batch.legal_actions()[:, 1])
    game.apply(game.legal_actions()[1])
    assert np.array_equal(batch.action_masks()[0], game._action_mask())
    assert np.array_equal(twin._action_mask(), first[0]) and (game._action_mask() != first[0]).any()
