"""A few scripted games, played in memory, to see how long some rules take."""

from agents.selfplay.lineup import Lineup
from agents.selfplay.table import play
from experiments.plan.model import Cell
from experiments.running.warm import Need, warm
from experiments.storage.minutes import Counts
from experiments.storage.tables import result_tables
from sim.rules import Rules

QUICK_AGENT, QUICK_GAMES = "greedy", 400


def mean_counts(rules: Rules, seed: int) -> Counts:
    warm([QUICK_AGENT], Need.PLAYING)
    agents = Lineup.parse(QUICK_AGENT).seated(rules.players)
    played = play(rules, agents, seed, 1, QUICK_GAMES)
    games = result_tables(played, Cell("", ""), rules, [QUICK_AGENT] * len(agents), 1)["games"]
    return lambda name: games[name].to_numpy().mean()
