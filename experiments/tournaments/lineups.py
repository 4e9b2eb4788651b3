"""Agents against each other, on shared deals with the seats rotated."""

import itertools
import math
from collections.abc import Sequence

from agents.selfplay.lineup import Lineup
from agents.spec import AgentSpec, parse_agent
from experiments.plan.details import TournamentDetails
from experiments.plan.lineups import alone
from experiments.plan.model import Outline
from experiments.plan.plan import Proposal, check_cells, default_games
from sim.errors import InputError, whole_number
from sim.rules import Rules

VARIANT, YARDSTICK = "tournament", "greedy"
GAMES, RECORD = 4_800, 100


def details_of(outline: Outline) -> TournamentDetails:
    assert outline.details.tournament
    return outline.details.tournament


def _mixed_lineups(agents: Sequence[AgentSpec], players: int) -> list[tuple[AgentSpec, ...]]:
    """Every way to fill the lineup as evenly as possible, so that all agents meet alike."""
    copies, extra = divmod(players, len(agents))
    check_cells(math.comb(len(agents), extra))
    return [tuple(agents) * copies + more for more in itertools.combinations(agents, extra)]


def _ladder(agents: Sequence[AgentSpec], budgets: Sequence[int]) -> dict[str, dict[int, AgentSpec]]:
    """Each searching agent at several budgets: by default its own, a quarter and a sixteenth."""
    families: dict[str, set[int]] = {}
    for agent in agents:
        if rollouts := getattr(agent.options, "rollouts", 0):
            family = ":".join(
                part for part in agent.label.split(":") if not part.startswith("rollouts=")
            )
            families.setdefault(family, set()).add(rollouts)
    ladders: dict[str, dict[int, AgentSpec]] = {}
    for family, own in families.items():
        steps = budgets or own | {max(min(own) // share, 1) for share in (4, 16)}
        ladders[family] = {}
        for n in sorted(steps):
            rung = parse_agent(f"{family}:rollouts={whole_number('--rollouts', n, 1, 1_000_000)}")
            ladders[family][n] = next((a for a in agents if a.options == rung.options), rung)
    return ladders


def propose(rules: Rules, agents: Sequence[AgentSpec], budgets: Sequence[int] = ()) -> Proposal:
    if len({agent.label for agent in agents}) < max(len(agents), 2):
        raise InputError("a tournament needs two or more agents, each named once.")

    def duel(challenger: AgentSpec, opponent: AgentSpec) -> Lineup:
        return Lineup(tuple(alone(challenger, [opponent], rules.players)))

    mixed = [Lineup(seats) for seats in _mixed_lineups(agents, rules.players)]
    duels = [duel(a, b) for a, b in itertools.permutations(agents, 2)]
    ladders, yardstick = _ladder(agents, budgets), parse_agent(YARDSTICK)
    rungs = [duel(agent, yardstick) for each in ladders.values() for agent in each.values()]
    outline = Outline(VARIANT, "Tournament", {VARIANT: rules})
    budgets_of = {
        family: [(n, a.label) for n, a in each.items()] for family, each in ladders.items()
    }
    labels = [agent.label for agent in agents]
    outline.note(tournament=TournamentDetails(labels, [each.label for each in mixed], budgets_of))
    # Mixed lineups play equal numbers of games, so that no agent meets easier company more often.
    fewest = min(default_games(lineup, GAMES) for lineup in mixed)
    lineups = [(each, outline.each(default_games(each, GAMES))) for each in duels + rungs]
    lineups += [(each, outline.each(fewest)) for each in mixed]
    return Proposal(outline, lineups, record=RECORD)
