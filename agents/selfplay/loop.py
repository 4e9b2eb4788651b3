"""Whole games, played inside compiled code."""

from agents.runtime.jit import entry
from agents.runtime.layout import RECORDED
from agents.runtime.policies import choose
from agents.selfplay.journal import note_end, note_super_joker, proceed_and_note
from sim.kernels.chance import AGENTS_STREAM, draw, game_key
from sim.kernels.deal import deal
from sim.kernels.knowledge import remember
from sim.kernels.layout import GAME_OVER, SUPER_MOVE, Array, Key
from sim.kernels.rounds import act, is_automatic


@entry
def decision_key(deal_key: Key, seed: int, game: int, decision: int) -> Key:
    """The key that `play_games` gives an agent, for games that are driven from Python."""
    return draw(draw(game_key(deal_key, seed, game), AGENTS_STREAM), decision)


@entry
def play_games(
    table: tuple[Array, Array, Array],
    seed: int,
    first_game: int,
    scratch: tuple[Array, Array, Array, Array, Array],
    journal: tuple[Array, Array, Array, Array],
    progress: Array,
) -> None:
    """Play a game for each row of `outcomes`, from `first_game` on.

    Actions are kept if `actions` has room, and RECORDED agents take theirs from it.
    `progress` counts the games, elections, Super Jokers and actions so far.
    """
    rules, agents, seatings = table
    states, history, pads, worlds, tree = scratch
    outcomes, all_elections, all_super_jokers, actions = journal
    s, r, pad = states[0], rules[0], pads[0]
    for i in range(len(outcomes)):
        outcome, seating = outcomes[i], seatings[i]
        elections, super_jokers = all_elections[progress[1] :], all_super_jokers[progress[2] :]
        key = game_key(r.deal_key, seed, first_game + i)
        agents_key = draw(key, AGENTS_STREAM)
        deal(s, r, key)
        while s.phase != GAME_OVER:
            if is_automatic(s):
                proceed_and_note(s, r, outcome, elections)
                continue
            a = agents[seating[s.seat]]
            if a.policy == RECORDED:
                action = actions[progress[3] + s.decisions]
            else:
                action = choose(s, r, a, history, pad, worlds, tree, draw(agents_key, s.decisions))
            outcome.decisions_in[s.phase] += 1
            if action & 15 >= SUPER_MOVE:
                note_super_joker(s, action, outcome, elections, super_jokers)
            remember(history, s, action)
            act(s, r, action)
        note_end(s, r, outcome)
        if len(actions):
            for decision in range(s.decisions):
                actions[progress[3] + decision] = history[decision].action
            progress[3] += s.decisions
        for effect in range(4):
            progress[2] += outcome.super_jokers[effect]
        progress[1] += outcome.elections
        progress[0] += 1
