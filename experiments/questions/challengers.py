"""The checks: challengers alone at each table that would give a status."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from agents.spec import AgentSpec
from experiments.plan.details import Seats
from experiments.plan.lineups import GREEDY, LEARNED, identity_of, judging_tables, nudged_agent
from experiments.plan.model import Cell, Design, Need
from experiments.plan.seeds import Deals, other_seed
from experiments.questions.nudging import nudged_table
from experiments.questions.stages import play_in_stages
from experiments.running.outlook import Step, placeholder
from experiments.running.planner import Planner
from experiments.running.roster import Roster
from experiments.running.warm import Kernels, warm
from experiments.stats.effects import tabulate
from experiments.stats.estimator import FEWEST_GAMES
from experiments.stats.scan import Arm
from experiments.storage.folder import Folder
from experiments.storage.manifest import Nudging
from experiments.verdict.challenges import challenge, lone_win, lone_wins, of_challenges
from experiments.verdict.checks import EARLY_WIDTH
from experiments.verdict.thresholds import Thresholds
from experiments.verdict.topics.effects import PRICE, SHARE, USE, rival_effects

Games = Mapping[Cell, int]  # that a design's cells have, or will have

_GAMES = 1200  # enough to show that greedy wins 29% where par is 25%
_STAGES, _PRICING_STAGES = (120, 400), (400, 1200, 3600)
_SLOW = 10.0  # microseconds for a decision
_MOST_PRICED, _FEWEST_TO_PRICE = 12, 200  # versions, and games of each
# An effect is priced in so many times fewer games beside a script, and after the first version.
_SCRIPT_GAMES, _OTHER_VERSIONS = 5, 3
_MOST_PRICING_GAMES = 10_000  # which give a price to within its step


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
        for rank, label in enumerate(judging_tables(design, games, variant)):
            table, own = design.lineups[label], games[Cell(variant, label)]
            if own < FEWEST_GAMES or not (lineup := roster.lineup(table)):
                continue
            most = _most_games(lineup.agents, own, leads=rank == 0)
            yield challenge(design, variant, identity_of(GREEDY), table, most)
            if thorough and place == rank == 0 and lineup.agents[0].kind != LEARNED:
                yield challenge(design, variant, identity_of(LEARNED), table, min(most, own) // 2)


def _pricings(
    design: Design, games: Games, versions: Sequence[str], roster: Roster
) -> Iterator[tuple[Cell, AgentSpec, int]]:
    """Each main table whose rare effects are priced, with who is nudged, and the most games."""
    for place, variant in enumerate(versions[:_MOST_PRICED]):
        for label in judging_tables(design, games, variant)[:1]:
            cell, table = Cell(variant, label), design.lineups[label]
            count = games[cell] // _OTHER_VERSIONS if place else games[cell]
            if nudged_agent(table) != table[0]:
                count //= _SCRIPT_GAMES
            if count >= _FEWEST_TO_PRICE and (agent := roster.agent(nudged_agent(table))):
                yield cell, agent, min(count, _MOST_PRICING_GAMES)


def foresee_challengers(
    design: Design, games: Games, versions: Sequence[str], roster: Roster, thorough: bool = False
) -> list[Design]:
    """The most that `play_challengers` may need. Every effect but the most played could be rare."""
    found = [of_challenges(design, _challenges(design, games, versions, roster, thorough))]
    for cell, agent, most in _pricings(design, games, versions, roster) if thorough else ():
        rules = design.outline.variants[cell.variant]
        if rare := len(rival_effects(rules)[1:]):
            found.append(placeholder(design, cell.variant, rules, [agent.identity()], rare * most))
    return found


def _play(planner: Planner, design: Design, stages: Sequence[int], below_par: float) -> None:
    """Each challenger plays until it is plainly on one side of a line, so far below par."""

    def still_open(folder: Folder) -> Iterator[Cell]:
        wins = lone_wins(folder)
        for cell in design.games:
            line = 1 / design.outline.variants[cell.variant].players - below_par
            win = lone_win(wins, cell.variant, design.lineups[cell.lineup])
            if win is None or abs(win.value - line) <= EARLY_WIDTH * (win.high - win.low) / 2:
                yield cell

    play_in_stages(planner, replace(design, record=0), stages, still_open)


def _rare_effects(folder: Folder, cell: Cell, limit: float) -> list[str]:
    effects = rival_effects(folder.design.outline.variants[cell.variant])
    if not effects:
        return []
    levels, _ = tabulate([Arm(folder, *cell)], [], folder.design.seconds, [SHARE])
    shares = levels.by_metric(cell.lineup, cell.variant).get(SHARE, [])
    common = {row.subject for row in shares if row.low > limit}
    return [each for each in effects if each not in common]


def _nudged(planner: Planner, design: Design, variant: str, agent: AgentSpec, effect: str) -> Seats:
    """A nudged player among others like it. A search that has been made is not made again."""
    rules, manifest = design.outline.variants[variant], planner.store.manifest
    if (seats := manifest.nudged_seats(rules, effect, agent.identity())) is None:
        warm([LEARNED], Kernels.PLAYING)
        table = nudged_table(rules, agent, effect, other_seed(design.seed, Deals.NUDGES))
        seats = [planner.roster.add(each) for each in table]
        manifest.note(Nudging(rules, effect, agent.identity(), seats))
    return seats


def play_challengers(
    planner: Planner,
    folder: Folder,
    versions: Sequence[str],
    thresholds: Mapping[str, float] | None = None,
) -> None:
    """Challenge the tables that have played these versions.

    With a verdict's `thresholds` it is thorough, and a player is nudged to play each rare effect.
    """
    design, games, roster = folder.design, folder.stored(), planner.roster
    challenges = _challenges(design, games, versions, roster, thorough=thresholds is not None)
    _play(planner, of_challenges(design, challenges), _STAGES, 0.0)
    if thresholds is None:
        return
    limits, needs = dict(Thresholds(**thresholds)), []
    for cell, agent, most in _pricings(design, games, versions, roster):
        for effect in _rare_effects(folder, cell, limits[USE.key]):
            if seats := _nudged(planner, design, cell.variant, agent, effect):
                needs.append(Need(cell.variant, seats, most))
    pricing = of_challenges(design, needs)
    planner.expect({Step.CHECKS: [pricing]})  # in place of what stood for it
    _play(planner, pricing, _PRICING_STAGES, limits[PRICE.key])
