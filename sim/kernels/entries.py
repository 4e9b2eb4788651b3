"""The kernels that the Python API calls. `states` is an array of games, `rules` of one record."""

from sim.kernels import election, knowledge, rounds, scoring
from sim.kernels.chance import game_key
from sim.kernels.deal import deal
from sim.kernels.jit import entry
from sim.kernels.layout import GAME_OVER, Array


@entry
def deal_games(states: Array, rules: Array, seed: int, first_game: int) -> None:
    r = rules[0]
    for i in range(len(states)):
        deal(states[i], r, game_key(r.deal_key, seed, first_game + i))


@entry
def list_legal(states: Array, rules: Array, actions: Array) -> int:
    """Fill each game's row of `actions`, padded with -1. Returns the width that is needed."""
    widest = 0
    for i in range(len(states)):
        widest = max(widest, rounds.count_legal(states[i], rules[0]))
        for n in range(actions.shape[1]):
            actions[i, n] = max(rounds.nth_legal(states[i], rules[0], n), -1)
    return widest


@entry
def act(states: Array, rules: Array, history: Array, action: int) -> None:
    knowledge.remember(history, states[0], action)
    rounds.act(states[0], rules[0], action)


@entry
def proceed(states: Array, rules: Array) -> None:
    for i in range(len(states)):
        rounds.proceed(states[i], rules[0])


@entry
def apply_all(states: Array, rules: Array, actions: Array) -> None:
    for i in range(len(states)):
        if states[i].phase != GAME_OVER:
            rounds.apply(states[i], rules[0], actions[i])


@entry
def tally(states: Array, rules: Array, totals: Array, scores: Array) -> None:
    """Each party's card total and score in the election about to be counted."""
    s, r = states[0], rules[0]
    for party in range(r.parties):
        totals[party] = election.card_total(s, party)
        total = totals[party] + r.opinion[s.district, party]
        scores[party] = election.score(r, total, s.militants[s.district, party])


@entry
def has_ended(states: Array, rules: Array) -> bool:
    return scoring.has_ended(states[0], rules[0])


@entry
def standings(states: Array, rules: Array, points: Array, shares: Array) -> None:
    r = rules[0]
    for i in range(len(states)):
        scoring.share_win(states[i], r, shares[i])
        for seat in range(r.players):
            points[i, seat] = scoring.points(states[i], r, seat)


@entry
def hide(states: Array, rules: Array, viewer: int) -> None:
    knowledge.hide(states[0], rules[0], viewer)
