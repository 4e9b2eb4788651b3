"""One batch under one set of rules."""

from agents.selfplay.lineup import Lineup
from experiments.design.model import Outline
from experiments.design.plan import Proposal
from sim.rules import Rules

GAMES = 10_000


def propose(rules: Rules) -> Proposal:
    outline = Outline("run", "One batch of games", {"run": rules})
    return Proposal(outline, [(Lineup.parse("greedy"), GAMES)])
