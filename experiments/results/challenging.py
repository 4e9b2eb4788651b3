"""Playing the checks: challengers alone at each table that would give a status."""

from collections.abc import Mapping, Sequence

from agents.selfplay.lineup import Lineup
from agents.spec import AgentSpec, parse_agent
from experiments.plan.lineups import GREEDY, LEARNED, listened_to, ranked
from experiments.plan.model import Cell, Outline
from experiments.plan.plan import Plan, other_seed
from experiments.results.companions import play_beside_earlier, side_plan
from experiments.results.nudging import nudged_table
from experiments.running.runner import Runner
from experiments.running.warm import Need, warm
from experiments.stats.effects import tabulate
from experiments.stats.estimator import FEWEST_GAMES
from experiments.stats.scan import Arm
from experiments.storage.companions import CHECKS, inner_folder
from experiments.storage.folder import Folder
from experiments.verdict.thresholds import Thresholds
from experiments.verdict.topics.effects import SHARE, USE, rival_effects
from experiments.verdict.trust import NUDGED
from sim.language import say

_GAMES = 1200  # enough to show that greedy wins 29% where par is 25%
_SLOW = 10.0  # microseconds for a decision
_MOST_PRICED, _FEWEST_TO_PRICE = 12, 200  # versions, and games of each
# An effect is priced in so many times fewer games beside a script, and after the first version.
_SCRIPT_GAMES, _OTHER_VERSIONS = 5, 3
_MOST_PRICING_GAMES = 10_000  # which give a price to within its step
_PILOT = 6  # the purpose of its seed


def _tables(folder: Folder, variant: str) -> list[str]:
    """Those that a verdict on it would listen to, the leading one first."""
    design = folder.design
    cells = (Cell(variant, each) for each in ranked(design, design.lineups))
    played = [cell.lineup for cell in cells if cell in design.games and folder.coverage(cell)]
    return listened_to(design, played)


def _games(table: Lineup, own: int, leads: bool) -> int:
    if max(agent.microseconds() for agent in table.agents) > _SLOW:
        wanted = own // 4
    else:
        wanted = 4 * own if leads else own // 2
    return min(max(wanted, FEWEST_GAMES + 2), _GAMES if leads else _GAMES // 2)


def _rare_effects(folder: Folder, cell: Cell, limit: float) -> list[str]:
    levels, _ = tabulate([Arm(folder, *cell)], [], folder.design.seconds, [SHARE])
    shares = levels.by_metric(cell.lineup, cell.variant).get(SHARE, [])
    common = {row.subject for row in shares if row.low > limit}
    return [each for each in rival_effects(folder.design.rules(cell)) if each not in common]


def play_checks(
    folder: Folder,
    plan: Plan,
    versions: Sequence[str],
    runner: Runner,
    thresholds: Mapping[str, float] | None = None,
) -> None:
    """`greedy` challenges every table. With a verdict's `thresholds`, there is more.

    `learned` then challenges the first version's, and a player is nudged to play each rare effect.
    """
    design, stored, earlier = folder.design, folder.stored(), inner_folder(folder.path / CHECKS)
    games: dict[Cell, int] = {}
    lineups: dict[str, Lineup] = {}
    nudged = dict(earlier.design.outline.notes[NUDGED]) if earlier else {}

    def ask(variant: str, seats: Sequence[AgentSpec], count: int) -> None:
        if not (lineup := Lineup(tuple(seats))).is_uniform:
            games[Cell(variant, lineup.label)], lineups[lineup.label] = count, lineup

    def price_effects(cell: Cell, limit: float) -> None:
        agent, rules = plan.seated(cell)[0], design.rules(cell)
        count = stored[cell] if cell.variant == versions[0] else stored[cell] // _OTHER_VERSIONS
        if agent.kind != LEARNED or agent.habit:
            agent, count = parse_agent(LEARNED), count // _SCRIPT_GAMES
        if count < _FEWEST_TO_PRICE:
            return
        for effect in _rare_effects(folder, cell, limit):
            warm([LEARNED], Need.PLAYING)
            seats = nudged_table(rules, agent, effect, other_seed(design.seed, _PILOT))
            labels = [each.label for each in seats]
            nudged[cell.variant] = nudged.get(cell.variant, {}) | {effect: labels}
            if seats:
                ask(cell.variant, seats, min(count, _MOST_PRICING_GAMES))

    for place, variant in enumerate(versions):
        for rank, table in enumerate(_tables(folder, variant)):
            cell = Cell(variant, table)
            if table not in plan.lineups or stored[cell] < FEWEST_GAMES:
                continue
            seats, count = plan.seated(cell), _games(plan.lineups[table], stored[cell], rank == 0)
            ask(variant, [parse_agent(GREEDY), *seats[:-1]], count)
            if thresholds is None or rank > 0:
                continue
            if place == 0 and seats[0].kind != LEARNED:
                ask(variant, [parse_agent(LEARNED), *seats[:-1]], min(count, stored[cell]) // 2)
            if place < _MOST_PRICED:
                price_effects(cell, dict(Thresholds(**thresholds))[USE.key])
    if not (games or nudged):
        return
    variants = {
        name: design.outline.variants[name] for name in [*(c.variant for c in games), *nudged]
    }
    outline = Outline(CHECKS, "Challengers", variants, notes={NUDGED: nudged})
    runner.tell(say("Checking how well the tables play."))
    play_beside_earlier(side_plan(plan, outline, lineups, games), folder.path / CHECKS, runner)
