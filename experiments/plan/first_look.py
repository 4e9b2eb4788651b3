"""`caid study --quick`: the first games of a study, which the full one goes on from."""

from dataclasses import replace

from agents.selfplay.lineup import Lineup
from experiments.plan.model import Cell, Design
from experiments.plan.plan import Plan

_ONE_IN, _FEWEST, _MOST = 4, 100, 600  # of each cell's games


def _can_wait(lineup: Lineup) -> bool:
    """Searchers take most of a study's time."""
    return any(hasattr(agent.options, "rollouts") for agent in lineup.agents)


def _first_games(design: Design, cell: Cell) -> int:
    """A cell's games in a first look. A panel's networks divide the bounds between them."""
    count, networks = design.games[cell], design.networks(cell.lineup)
    return min(max(count // _ONE_IN, -(-_FEWEST // networks)), _MOST // networks, count)


def first_look(plan: Plan) -> Plan:
    """The design stays whole, so the folder is that of an unfinished study."""
    design = plan.design
    waiting = {label for label, each in plan.lineups.items() if _can_wait(each)}
    served = {cell.variant for cell in design.games if cell.lineup not in waiting}
    games = {
        cell: _first_games(design, cell)
        for cell in design.games
        if cell.lineup not in waiting or cell.variant not in served
    }
    playing = {cell.lineup for cell in games}
    lineups = {label: each for label, each in plan.lineups.items() if label in playing}
    return replace(
        plan,
        design=design.with_details(first_look=sum(games.values())),
        lineups=lineups,
        first_look=games,
    )
