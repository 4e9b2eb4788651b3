"""Whole games, played inside compiled code."""

import numpy as np

from agents.runtime.jit import entry
from agents.runtime.layout import RANDOM, RECORDED
from agents.runtime.policies import choose
from agents.selfplay.journal import (
    is_idle_pass,
    note_end,
    note_house_action,
    note_super_joker,
    proceed_and_note,
    super_jokers_played,
)
from sim.kernels.bits import seldom
from sim.kernels.chance import AGENTS_STREAM, draw, game_key
from sim.kernels.deal import deal
from sim.kernels.knowledge import remember
from sim.kernels.layout import GAME_OVER, ILLEGAL_ACTION, NO_ACTION, Array, Key
from sim.kernels.legality import is_legal
from sim.kernels.rounds import act, is_automatic
from sim.kernels.super_joker import plays_super_joker

# Why the loop stopped: it is done, the game has a fault, or the array of this name is full.
DONE, FAULT, HISTORY, ELECTIONS, SUPER_JOKERS, ACTIONS = range(6)
# The rows of finished games so far.
PROGRESS = np.dtype([(name, "i8") for name in ("games", "elections", "super_jokers", "actions")])
# Every action is checked in the first games, and then in one game of so many.
_FIRST_CHECKED, _ONE_CHECKED_IN = 200, 1000


@entry
def decision_key(deal_key: Key, seed: int, game: int, decision: int) -> Key:
    """The key that `play_games` gives an agent, for games that are driven from Python."""
    return draw(draw(game_key(deal_key, seed, game), AGENTS_STREAM), decision)


@entry
def play_games(
    packed: tuple[Array, Array, Array, Array],
    seed: int,
    first_game: int,
    recorded: tuple[Array, Array],
    scratch: tuple[Array, Array, Array, Array],
    journal: tuple[Array, Array, Array, Array, Array],
    progress: Array,
) -> int:
    """Play a game for each row of `outcomes` that `progress` has not reached.

    RECORDED agents take game i's actions from `codes[starts[i]:starts[i + 1]]`. Actions are kept
    unless `actions` is empty. If an array is full, call again with a longer one.
    """
    rules, agents, weights, seatings = packed
    codes, starts = recorded
    states, history, pads, tree = scratch
    outcomes, all_elections, all_super_jokers, actions, house_rows = journal
    s, r, pad, done = states[0], rules[0], pads[0], progress[0]
    has_house_rules = r.house.files > 0
    remembered = len(actions) > 0 or has_house_rules
    for place in range(len(agents)):
        remembered |= agents[place].reads_history != 0
    for i in range(done.games, len(outcomes)):
        outcome, seating, number = outcomes[i], seatings[i], first_game + i
        house_row = house_rows[i * has_house_rules]
        elections = all_elections[done.elections :]
        super_jokers = all_super_jokers[done.super_jokers :]
        key = game_key(r.deal_key, seed, number)
        agents_key = draw(key, AGENTS_STREAM)
        checked = number <= _FIRST_CHECKED or number % _ONE_CHECKED_IN == 0 or len(starts) > 0
        deal(s, r, key)
        pad.reading.noted = 0
        while s.phase != GAME_OVER and not s.fault:
            if is_automatic(s):
                if not proceed_and_note(s, r, pad.judgement.held, outcome, elections, house_row):
                    return ELECTIONS
                continue
            a = agents[seating[s.seat]]
            if a.policy == RECORDED:
                at = starts[i] + s.decisions
                action = codes[at] if at < starts[i + 1] else -1
            else:
                action = choose(s, r, a, weights, pad, history, tree, draw(agents_key, s.decisions))
            if s.decisions >= len(history):
                return HISTORY
            if remembered or checked:
                remember(history, s, r, action)
            # A random choice is made among the legal actions themselves.
            if checked and a.policy != RANDOM and not is_legal(s, r, action):
                s.fault = s.fault or (ILLEGAL_ACTION if action >= 0 else NO_ACTION)
                break
            if seldom(has_house_rules) and not note_house_action(s, r, action, house_row):
                break
            outcome.decisions_in[s.phase] += 1
            outcome.idle_passes += is_idle_pass(s, r, action)
            plays_card = plays_super_joker(action)
            if plays_card and not note_super_joker(s, action, outcome, elections, super_jokers):
                return SUPER_JOKERS
            act(s, r, action)
        if not s.fault:
            note_end(s, r, pad.judgement.held, outcome)
        if s.fault:  # which scoring may have brought
            return FAULT
        if len(actions):
            if done.actions + s.decisions > len(actions):
                return ACTIONS
            for decision in range(s.decisions):
                actions[done.actions + decision] = history[decision].action
            done.actions += s.decisions
        done.super_jokers += super_jokers_played(outcome)
        done.elections += outcome.elections
        done.games += 1
    return DONE
