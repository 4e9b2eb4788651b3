"""A table of agents plays a range of games."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from agents.bots import Player
from agents.habits import ABSTAINING
from agents.registry import AGENT
from agents.runtime.layout import RECORDED, Workspace
from agents.runtime.policies import Packed, decide, pack_agents
from agents.selfplay import loop
from agents.selfplay.journal import ELECTION_ROW, HOUSE_ROW, OUTCOME, SUPER_JOKER_ROW
from agents.selfplay.lineup import seatings
from agents.spec import AgentSpec
from sim.actions import codebook
from sim.errors import EngineError, IllegalActionError
from sim.faults import fault_error
from sim.game import Game
from sim.kernels.layout import ENDLESS, ILLEGAL_ACTION, STATE, TURN, Array, Record, doubled, records
from sim.language import say
from sim.limits import MAX_DECISIONS
from sim.packing import pack, without_idle_pieces, without_idle_settings
from sim.records import field
from sim.rules import Rules
from sim.sizes import many_elections, many_super_jokers, usual_decisions


@dataclass(frozen=True)
class Played:
    """Rows in the order of play, laid out as in `journal`."""

    seatings: Array
    outcomes: Array
    elections: Array
    super_jokers: Array
    actions: Array  # empty unless they were asked for
    house: Array  # a row for each game, under house rules


class GameError(EngineError):
    """A fault, with the number of the game that met it."""

    game: int


def play(
    rules: Rules,
    agents: tuple[AgentSpec, ...],
    seed: int,
    first: int,
    games: int,
    record: bool = False,
) -> Played:
    """Play games `first` onwards. The result depends on the arguments alone."""
    plain_rules = without_idle_settings(rules)
    labels, packed = [agent.label for agent in agents], pack_agents(agents, plain_rules)
    seating = seatings(labels, first, games)
    if not any(agent.bot for agent in agents):
        return _journal(plain_rules, packed, labels, seating, seed, first, [], record)
    # Python plays the games, and the compiled loop then goes over them to keep the journal.
    workspace = Workspace.for_agents(packed.agents)
    actions = [
        _play_with_bots(Game(rules, seed=seed, number=first + i), agents, packed, order, workspace)
        for i, order in enumerate(seating)
    ]
    return play_again(rules, labels, seed, first, actions, record)


def lone_wins(
    rules: Rules, challenger: AgentSpec, opponent: AgentSpec, seed: int, first: int, games: int
) -> Array:
    """One agent's share of each game, alone among copies of another."""
    played = play(rules, (challenger, *[opponent] * (rules.players - 1)), seed, first, games)
    return played.outcomes["win"][:, : rules.players][played.seatings == 0]


def play_again(
    rules: Rules,
    labels: Sequence[str],
    seed: int,
    first: int,
    actions: Sequence[ArrayLike],
    record: bool = False,
) -> Played:
    """Go over each game's recorded actions, checking every one. No agent is called."""
    packed = Packed(records(AGENT, len(labels)), np.zeros(0, np.float32))
    packed.agents["policy"] = RECORDED
    seating = seatings(labels, first, len(actions))
    return _journal(rules, packed, labels, seating, seed, first, actions, record)


def _end_to_end(recorded: Sequence[ArrayLike]) -> tuple[Array, Array]:
    """All the codes, and where each game's begin; both empty if nothing is recorded."""
    games = [np.asarray(codes, np.int32) for codes in recorded]
    starts = np.cumsum([0, *map(len, games)] if games else [], dtype=np.int64)
    return np.concatenate([np.zeros(0, np.int32), *games]), starts


def _journal(
    rules: Rules,
    packed: Packed,
    labels: Sequence[str],
    seating: Array,
    seed: int,
    first: int,
    recorded: Sequence[ArrayLike],
    record: bool,
) -> Played:
    games, decisions = len(seating), 2 * int(usual_decisions(rules))
    seated, codes = (pack(rules), *packed, seating), _end_to_end(recorded)
    state, workspace = records(STATE), Workspace.for_agents(packed.agents)
    outcomes, progress = records(OUTCOME, games), records(loop.PROGRESS)
    house = records(HOUSE_ROW, games if rules.house_rules else 1)
    room = {
        loop.HISTORY: records(TURN, decisions),
        loop.ELECTIONS: records(ELECTION_ROW, games * many_elections(rules)),
        loop.SUPER_JOKERS: records(SUPER_JOKER_ROW, games * many_super_jokers(rules)),
        loop.ACTIONS: np.empty(games * decisions * record, np.int32),
    }
    while True:
        history, elections, super_jokers, actions = room.values()
        scratch, journal = (
            (state, history, *workspace),
            (outcomes, elections, super_jokers, actions, house),
        )
        stop = loop.play_games(seated, seed, first, codes, scratch, journal, progress)
        done = progress[0]
        if stop == loop.DONE:
            rows = elections[: done.elections], super_jokers[: done.super_jokers]
            return Played(seating, outcomes, *rows, actions[: done.actions], house)
        if stop == loop.FAULT or (stop == loop.HISTORY and len(history) >= MAX_DECISIONS):
            label = labels[seating[done.games, state[0].seat]]
            raise _error(rules, state[0], history, first + int(done.games), label)
        # A game depends on nothing but its number, so the unfinished one simply starts again.
        room[stop], outcomes[done.games] = doubled(room[stop]), records(OUTCOME)[0]
        house[done.games if rules.house_rules else 0] = records(HOUSE_ROW)[0]


def _error(rules: Rules, s: Record, history: Array, number: int, label: str) -> GameError:
    where = say("game {number}, round {round}", number=number, round=s.round_number)
    if s.fault == ILLEGAL_ACTION:
        where += f", {_attempt(rules, label, int(history[s.decisions].action))}"
    error = GameError(str(fault_error(s.fault or ENDLESS, where, rules, s.house.fault_line)))
    error.game = number
    return error


def _attempt(rules: Rules, label: str, code: int) -> str:
    try:
        return f"{label} tried to {codebook(rules)[code]}"
    except IllegalActionError:
        return f"{label} tried the code {code}"


def _play_with_bots(
    game: Game, agents: tuple[AgentSpec, ...], packed: Packed, order: Array, workspace: Workspace
) -> Array:
    players = {
        seat: Player(agents[place].label, bot, game, seat, agents[place].habit == ABSTAINING)
        for seat, place in enumerate(order, 1)
        if (bot := agents[place].bot)
    }
    plain_rules = without_idle_settings(game.rules)
    rules = pack(plain_rules)
    deal_key = rules[0].deal_key
    while (seat := game.seat) is not None:
        if seat in players:
            players[seat].take_turn()
            continue
        place, done = order[seat - 1], field(game._state, "decisions")
        key = np.uint64(loop.decision_key(deal_key, game.seed, game.number, done))
        agent = (packed.agents[place : place + 1], packed.weights)
        state = without_idle_pieces(game._state, plain_rules)
        game._apply_code(decide(state, rules, *agent, game._turns, *workspace, key))
    return game._turns["action"][: game._s.decisions].copy()
