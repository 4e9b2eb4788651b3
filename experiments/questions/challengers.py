"""The checks: before a lineup may give a status, a challenger takes one of its seats."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from agents.selfplay.lineup import Lineup
from experiments.plan.lineups import GREEDY, LEARNED, identity_of, judging_lineups, leading_lineups
from experiments.plan.model import Cell, Design, Need
from experiments.questions.stages import play_in_stages
from experiments.running.planner import Planner
from experiments.running.roster import Roster
from experiments.stats.estimator import FEWEST_GAMES
from experiments.stats.rows import Level
from experiments.storage.folder import Folder
from experiments.verdict import house_checks
from experiments.verdict.challenges import challenge, lone_win, lone_wins, of_challenges
from experiments.verdict.checks import EARLY_WIDTH

Games = Mapping[Cell, int]  # that a design's cells have, or will have

_LEAD = 0.04  # over par: the smallest lead of a challenger that a check sets out to find
_GAMES = 1200  # enough to show a lead of that size
_STAGES = (120, 400)


def _most_games(lineup: Lineup, own: int, leads: bool) -> int:
    if lineup.is_slow:
        wanted = own // 4
    elif leads:
        wanted = 4 * own
    else:
        wanted = own // 2
    return min(max(wanted, FEWEST_GAMES + 2), _GAMES if leads else _GAMES // 2)


def _challenges(
    design: Design, games: Games, versions: Sequence[str], roster: Roster, thorough: bool
) -> Iterator[Need]:
    """`greedy` challenges every lineup. If `thorough`, `learned` challenges the first one too."""
    for place, variant in enumerate(versions):
        lineups = judging_lineups(design, games, variant)
        for rank, label in enumerate(lineups):
            opponents, own = design.lineups[label], games[Cell(variant, label)]
            if own < FEWEST_GAMES or not (lineup := roster.lineup(opponents)):
                continue
            most = _most_games(lineup, own, leads=label in leading_lineups(design, lineups))
            yield challenge(design, variant, identity_of(GREEDY), opponents, most)
            yield from house_checks.needs(design, variant, opponents, most)
            if thorough and place == rank == 0 and lineup.agents[0].kind != LEARNED:
                yield challenge(
                    design, variant, identity_of(LEARNED), opponents, min(most, own) // 2
                )


def foresee_challengers(
    design: Design, games: Games, versions: Sequence[str], roster: Roster, thorough: bool = False
) -> list[Design]:
    """The most that `play_challengers` may need."""
    return [of_challenges(design, _challenges(design, games, versions, roster, thorough))]


def _is_plain(win: Level, par: float) -> bool:
    margin = EARLY_WIDTH * (win.high - win.low) / 2
    return win.value - margin > par or win.value + margin < par + _LEAD


def play_challengers(
    planner: Planner, folder: Folder, versions: Sequence[str], thorough: bool = False
) -> None:
    """Challenge the lineups that have played these versions.

    A challenger stops early once it is plainly above par, or plainly short of the lead that its
    games are meant to show.
    """
    needs = _challenges(folder.design, folder.stored(), versions, planner.roster, thorough)
    design = replace(of_challenges(folder.design, needs), record=0)

    def still_open(played: Folder) -> Iterator[Cell]:
        wins = lone_wins(played)
        for cell in design.games:
            par = 1 / design.outline.variants[cell.variant].players
            win = lone_win(wins, cell.variant, design.lineups[cell.lineup])
            if win is None or not _is_plain(win, par):
                yield cell

    play_in_stages(planner, design, _STAGES, still_open)
