"""A table of agents plays a range of games."""

from dataclasses import dataclass

import numpy as np

from agents.bots import Player
from agents.runtime.layout import RECORDED, Workspace
from agents.runtime.policies import decide
from agents.selfplay.journal import ELECTION_ROW, OUTCOME, SUPER_JOKER_ROW
from agents.selfplay.lineup import seatings
from agents.selfplay.loop import decision_key, play_games
from agents.spec import AgentSpec, pack_agents
from sim.game import Game
from sim.kernels.layout import STATE, TURN, Array, records
from sim.packing import most_decisions, most_elections, pack
from sim.rules import Rules


@dataclass(frozen=True)
class Played:
    """Rows in the order of play, laid out as in `agents.selfplay.journal`."""

    seatings: Array
    outcomes: Array
    elections: Array
    super_jokers: Array
    actions: Array  # empty unless they were asked for


def play(
    rules: Rules,
    agents: tuple[AgentSpec, ...],
    seed: int,
    first: int,
    games: int,
    record: bool = False,
) -> Played:
    """Play games `first` onwards. The result depends on the arguments alone."""
    packed, seated = pack(rules), pack_agents(agents, rules)
    seating = seatings([agent.label for agent in agents], first, games)
    workspace = Workspace.for_agents(seated)
    if any(agent.bot for agent in agents):
        # Python plays the games, and the compiled loop then goes over them to keep the journal.
        played = [
            _play_with_bots(
                Game(rules, seed=seed, number=first + i), agents, seated, order, workspace
            )
            for i, order in enumerate(seating)
        ]
        actions = np.concatenate(played)
        seated["policy"] = RECORDED
    else:
        actions = np.empty(games * most_decisions(rules) * record, np.int32)
    outcomes = records(OUTCOME, games)
    elections = records(ELECTION_ROW, games * most_elections(rules))
    super_jokers = records(SUPER_JOKER_ROW, games * rules.max_rounds * len(rules.holders))
    scratch = (records(STATE), records(TURN, most_decisions(rules)), *workspace)
    progress = np.zeros(4, np.int64)
    journal = (outcomes, elections, super_jokers, actions)
    play_games((packed, seated, seating), seed, first, scratch, journal, progress)
    return Played(
        seating,
        outcomes,
        elections[: progress[1]],
        super_jokers[: progress[2]],
        actions[: progress[3] * record],
    )


def _play_with_bots(
    game: Game, agents: tuple[AgentSpec, ...], seated: Array, order: Array, workspace: Workspace
) -> Array:
    players = {
        seat: Player(agents[place].label, bot.make, game, seat)
        for seat, place in enumerate(order, 1)
        if (bot := agents[place].bot)
    }
    while (seat := game.seat) is not None:
        if seat in players:
            players[seat].take_turn()
            continue
        place, done = order[seat - 1], int(game._s.decisions)
        key = np.uint64(decision_key(game._packed[0].deal_key, game.seed, game.number, done))
        table = (game._packed, seated[place : place + 1])
        game._apply_code(decide(game._state, *table, game._turns, *workspace, key))
    return game._turns["action"][: game._s.decisions].copy()
