"""The checks: challengers alone at each table that would give a status."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from agents.spec import AgentSpec
from experiments.plan.lineups import GREEDY, LEARNED, identity_of, judging_tables, leading_tables
from experiments.plan.model import Cell, Design, Need
from experiments.questions.stages import play_in_stages
from experiments.running.planner import Planner
from experiments.running.roster import Roster
from experiments.stats.estimator import FEWEST_GAMES
from experiments.storage.folder import Folder
from experiments.verdict import house_checks
from experiments.verdict.challenges import challenge, lone_win, lone_wins, of_challenges
from experiments.verdict.checks import EARLY_WIDTH

Games = Mapping[Cell, int]  # that a design's cells have, or will have

_GAMES = 1200  # enough to show that greedy wins 29% where par is 25%
_STAGES = (120, 400)
_SLOW = 10.0  # microseconds for a decision


def _most_games(agents: Sequence[AgentSpec], own: int, leads: bool) -> int:
    if max(agent.microseconds() for agent in agents) > _SLOW:
        wanted = own // 4
    else:
        wanted = 4 * own if leads else own // 2
    return min(max(wanted, FEWEST_GAMES + 2), _GAMES if leads else _GAMES // 2)


def _challenges(
    design: Design, games: Games, versions: Sequence[str], roster: Roster, thorough: bool
) -> Iterator[Need]:
    """`greedy` challenges every table. If `thorough`, `learned` challenges the first one too."""
    for place, variant in enumerate(versions):
        tables = judging_tables(design, games, variant)
        for rank, label in enumerate(tables):
            table, own = design.lineups[label], games[Cell(variant, label)]
            if own < FEWEST_GAMES or not (lineup := roster.lineup(table)):
                continue
            most = _most_games(lineup.agents, own, leads=label in leading_tables(design, tables))
            yield challenge(design, variant, identity_of(GREEDY), table, most)
            yield from house_checks.needs(design, variant, table, most)
            if thorough and place == rank == 0 and lineup.agents[0].kind != LEARNED:
                yield challenge(design, variant, identity_of(LEARNED), table, min(most, own) // 2)


def foresee_challengers(
    design: Design, games: Games, versions: Sequence[str], roster: Roster, thorough: bool = False
) -> list[Design]:
    """The most that `play_challengers` may need."""
    return [of_challenges(design, _challenges(design, games, versions, roster, thorough))]


def play_challengers(
    planner: Planner, folder: Folder, versions: Sequence[str], thorough: bool = False
) -> None:
    """Challenge the tables that have played these versions.

    Each challenger plays until it is plainly above or below a fair share.
    """
    needs = _challenges(folder.design, folder.stored(), versions, planner.roster, thorough)
    design = replace(of_challenges(folder.design, needs), record=0)

    def still_open(played: Folder) -> Iterator[Cell]:
        wins = lone_wins(played)
        for cell in design.games:
            par = 1 / design.outline.variants[cell.variant].players
            win = lone_win(wins, cell.variant, design.lineups[cell.lineup])
            if win is None or abs(win.value - par) <= EARLY_WIDTH * (win.high - win.low) / 2:
                yield cell

    play_in_stages(planner, design, _STAGES, still_open)
