"""No agent may see what its seat cannot."""

import pickle

import numba
import numpy as np
import pytest
from helpers import BOTH

from agents import make_agent
from agents.registry import ON_LEARNED, REGISTRY
from agents.runtime.layout import Workspace
from agents.runtime.policies import decide, pack_agents
from agents.search.worlds import look, sample_world
from agents.spec import parse_agent
from sim import Draw, Game
from sim.kernels import entries, kinds, layout

RULES = [
    BOTH,
    BOTH.replace(players=6, cards_return="round", super_joker_takes_turn=False, card_laps=3),
    BOTH.replace(announce="after_movement", turn_order="lot", militants_per_move=3, goals="open"),
    BOTH.replace(announce="after_movement", card_faces="up", majority=4, super_joker_uses=2),
    BOTH.replace(card_deck=[[-1, 7], [1, 11], [2, 6], [5, 2]], voting="until_pass", hand_size=4),
    BOTH.replace(card_deck=[[-1, 7], [1, 11], [2, 6]], hand_size=3, card_faces="up"),
]
IDS = ["default", "six players", "open goals", "cards up", "shared pile", "drawn cards up"]


def positions(rules, games=2, every=5):
    agent, rng = make_agent("novice"), np.random.default_rng(0)
    for number in range(1, games + 1):
        game = Game(rules, number=number)
        while not game.is_over:
            if game._s.decisions % every == 0:
                yield game
            game.apply(agent.choose(game.view(), game.legal_actions(), rng))


def deal_again(s, rules, others, rng):
    """The pile and the others' unseen cards are shuffled together."""
    unseen = s.hands.copies if rules.card_faces == "up" else s.opening_hands.copies
    unseen = unseen[others].astype(int)
    cards = list(rng.permutation(np.arange(layout.RANKS).repeat(unseen.sum(0) + s.pile.cards)))
    for seat, before in zip(others, unseen, strict=True):
        drawn = np.bincount([cards.pop() for _ in range(before.sum())], minlength=layout.RANKS)
        s.opening_hands.copies[seat] += drawn - before
        s.hands.copies[seat] = drawn
        s.pile.drawn[seat], s.pile.at_most[seat, 0] = 9, 9
    s.pile.cards[:], s.pile.chance = np.bincount(cards, minlength=layout.RANKS), rng.integers(2**63)


def lay_other_cards(game, others, rng):
    s = game._s
    s.hands.copies[others], s.face_down_total[others] = s.opening_hands.copies[others], 0
    for turn in game._turns[s.face_down_since : s.decisions]:
        if turn.action & 15 == kinds.CARD and turn.seat in others:
            rank = rng.choice(np.flatnonzero(s.hands.copies[turn.seat]))
            value = game.rules.card_values[rank]
            s.hands.copies[turn.seat, rank] -= 1
            s.face_down_total[turn.seat, turn.action >> 4 & 7] += value
            for tally in (game._tally[0].game, game._tally[0].election):
                tally[turn.seat, turn.action >> 4 & 7, -1] += value - (turn.action >> 7) + 9
            turn.action = int(turn.action) & 127 | (value + 9) << 7


def scrambled(game, rng):
    """Other secret parties, cards, deck order and random stream."""
    twin, rules = game.copy(), game.rules
    s, me = twin._s, game.seat - 1
    others = [seat for seat in range(rules.players) if seat != me]
    mains = rng.permutation([party for party in range(len(rules.parties)) if party != s.main[me]])
    for seat, main in zip(others, mains, strict=False):
        if rules.goals == "secret":
            ally = (main + rng.integers(1, len(rules.parties))) % len(rules.parties)
            s.main[seat], s.ally[seat] = main, ally
    if rules.card_deck:
        deal_again(s, rules, others, rng)
    if rules.card_faces == "down":
        lay_other_cards(twin, others, rng)
    for hands in (s.hands, s.opening_hands):
        hands.ranks[:] = (hands.copies > 0) @ (1 << np.arange(layout.RANKS))
    rng.shuffle(s.deck[s.deck_top : s.deck_top + s.deck_unseen])
    s.chance = rng.integers(2**63)
    return twin


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULES, ids=IDS)
@pytest.mark.parametrize("name", [*REGISTRY, *(f"{n}:policy=learned" for n in ON_LEARNED)])
def test_scrambling_what_is_hidden_changes_no_decision(name, rules):
    label = f"{name}:rollouts=40:horizon=2" if name in ON_LEARNED else name
    label += ":rollouts=6" * ("policy" in name)
    agent, rng = pack_agents((parse_agent(label),), rules), np.random.default_rng(1)
    workspace, changed = Workspace.for_agents(agent.agents), set()
    for game in positions(rules):
        twin, key = scrambled(game, rng), rng.integers(2**64, dtype=np.uint64)
        changed |= {
            f for f in layout.STATE.names if not np.array_equal(game._state[f], twin._state[f])
        }
        # The true state goes in, as it does in the compiled game loop.
        first, second = (
            decide(g._state, g._packed, *agent, g._turns, *workspace, key) for g in (game, twin)
        )
        assert first == second
    secrets = {"deck", "chance", *["main", "ally"] * (rules.goals == "secret")}
    secrets |= {"hands", "opening_hands", "pile"} if rules.card_deck else set()
    assert changed == {*secrets, *["hands", "face_down_total"] * (rules.card_faces == "down")}


@pytest.mark.parametrize("rules", RULES, ids=IDS)
def test_a_view_holds_no_secret(rules):
    rng = np.random.default_rng(2)
    for game in positions(rules, games=1):
        twin = scrambled(game, rng)
        real, other = game.view(), twin.view()
        assert np.array_equal(game._observation(game.seat), twin._observation(game.seat))
        assert all(np.array_equal(real._state[f], other._state[f]) for f in layout.STATE.names)
        assert np.array_equal(real._turns, other._turns)
        seen = [turn.action.value for turn in real.table if turn.seat != real.seat]
        assert rules.card_faces == "up" or set(seen) <= {None}
        draws = [event for event in real.history if isinstance(event, Draw)]
        assert bool(draws) == bool(rules.card_deck)
        assert all((set(each.cards) == {None}) == (each.seat != real.seat) for each in draws)
        assert b"sim.game" not in pickle.dumps(real)


@pytest.mark.slow
def test_each_sampled_world_is_possible_and_looks_like_the_real_one():
    @numba.njit
    def sample(states, rules, agents, weights, history, pads, key):
        look(states[0], rules[0], agents[0], weights, pads[0], history)
        sample_world(rules[0], agents[0], pads[0], key)

    for rules in RULES:
        (agent, weights), seen = pack_agents((parse_agent("ismcts"),), rules), set()
        pads, _ = Workspace.for_agents(agent)
        for i, game in enumerate(positions(rules)):
            sample(game._state, game._packed, agent, weights, game._turns, pads, np.uint64(i))
            world = np.array(pads["world"], game._state.dtype)
            w, n = world[0], rules.players
            assert (
                len(set(w.main[:n])) == n
                and (w.main[:n] != w.ally[:n]).all()
                and min(w.ally[:n]) >= 0
            )
            assert w.hands.copies.min() >= 0
            assert (w.hands.copies.sum(axis=1) == w.hands.count).all()
            out = (w.opening_hands.copies - w.hands.copies)[:, : len(rules.card_values)]
            if rules.card_faces == "down":
                assert (out.sum(axis=1) == w.face_down.sum(axis=1)).all()
                assert (out @ rules.card_values == w.face_down_total.sum(axis=1)).all()
            if rules.card_deck:
                assert w.pile.cards.sum() == w.pile.count
                assert (w.pile.cards <= w.pile.at_most[w.seat]).all()
                every = w.pile.cards + w.pile.discards + w.opening_hands.copies.sum(axis=0)
                assert (every == game._packed[0].card_deck).all()
            seen.add((*w.ally[:n], *w.deck[:12]))
            entries.show(world, game._packed, game._turns, game.seat - 1, game._seen, game._told)
            shown = game._seen.copy()
            assert all(np.array_equal(shown[f], game.view()._state[f]) for f in layout.STATE.names)
        assert len(seen) > 30
