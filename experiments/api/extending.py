"""What `caid extend` does, as a Python call."""

from collections.abc import Sequence
from dataclasses import replace

from agents.selfplay.lineup import Lineup, listed, split_agents
from experiments.api.kinds import reading_of, results_of
from experiments.command import takes
from experiments.options import ExtendOptions
from experiments.plan.model import Cell, Design, abstaining_label
from experiments.plan.plan import Plan, identities, seats_of
from experiments.questions.verdicts import complete, foresee
from experiments.results.choosing import Flags, with_paces
from experiments.results.results import Results
from experiments.running.outlook import Step
from experiments.running.planner import planning
from experiments.running.runner import Runner
from experiments.storage.choices import read_choices
from experiments.storage.folder import Folder
from experiments.storage.request import LineupLike, RulesRequest
from experiments.verdict.cautions import is_provisional
from sim.errors import InputError, unknown, whole_number
from sim.limits import MAX_GAME


def _lineups(folder: Folder, agents: LineupLike) -> list[Lineup]:
    """The lineup that is named, or those of a panel's networks."""
    named = ",".join(str(each).strip() for each in split_agents(agents))
    if (lineups := folder.design.unpooled(named)) == [named]:
        return [Lineup.parse(agents)]
    return [Lineup.parse(lineup, folder.path) for lineup in lineups]


def _cells(design: Design, lineup: str, arms: Sequence[str]) -> list[Cell]:
    if lineup not in design.lineups:
        raise InputError(f"--agents: {unknown('lineup', lineup, design.lineups)}")
    outline = design.outline
    played = [arm for arm in (*outline.groups, *outline.variants) if design.has(arm, lineup)]
    if strangers := [each for each in arms if each not in played]:
        raise InputError(
            f"--variant, for {lineup}: {unknown('variant', str(strangers[0]), played)}"
        )
    return [cell for arm in arms or played for cell in design.cells(arm, lineup)]


def _companions(whole: Design, own: Design, cells: Sequence[Cell], games: int) -> Design:
    """A design of the asked cells that only serve the verdict, and are not the study's own.

    It also has the cells in which their sole holders never play the card.
    """
    others = [cell for cell in cells if cell not in own.games]
    others += [Cell(variant, abstaining_label(lineup)) for variant, lineup in others]
    return replace(whole, games={cell: games for cell in others if cell in whole.games})


def _plan(folder: Folder, lineups: Sequence[Lineup], cells: Sequence[Cell], games: int) -> Plan:
    """For those of the cells that are the study's own."""
    design, own = folder.design, [cell for cell in cells if cell in folder.design.games]
    seated = {each.label: Lineup(each.agents[: len(seats_of(each))]) for each in lineups}
    design = replace(
        design,
        games=design.games | {cell: max(games, design.games[cell]) for cell in own},
        lineups=design.lineups | (identities(seated) if own else {}),
    )
    # After a first look, the rest of the study's own games still wait.
    asked = folder.stored() | dict.fromkeys(own, games) if is_provisional(folder) else None
    return Plan(design, seated, first_look=asked)


@takes(ExtendOptions)
def extend(options: ExtendOptions) -> Results:
    """Add games to a results folder, write its report again, and return the `Results`.

    It brings one lineup or panel up to `games`, and then plays all that a study of that size would.
    The rules come from the folder. You name the agents again, since a folder never runs a bot.

    Example:
        results = extend("results/quick", "greedy", 20_000)
    """
    folder = Folder.open(options.path)
    runner = Runner(options.workers, options.scheduler, options.progress)
    design, games = folder.design, whole_number("--games", options.games, 1, MAX_GAME)
    choices = read_choices(folder.path, design)
    choices = with_paces(choices, RulesRequest(None, options.settings), design.outline)
    choices = Flags.of(options).over(choices, design.outline)
    lineups, arms = _lineups(folder, options.agents), listed(options.variants)
    reading, is_own = reading_of(folder), all(each.label in design.lineups for each in lineups)
    whole = design if is_own and not arms else reading.whole.design
    cells = [cell for each in lineups for cell in _cells(whole, each.label, arms)]
    companions = _companions(whole, design, cells, games)
    plan = _plan(folder, lineups, cells, games)
    with planning(runner, plan, folder.path, choices) as planner:
        forecast = foresee(plan, reading.study, choices, planner.roster)
        planner.expect(forecast | {Step.COMPANIONS: [companions, *forecast[Step.COMPANIONS]]})
        planner.play_study(plan)
        planner.play(companions)
        named = [arm for arm in arms if arm in design.outline.ungrouped()]
        results = results_of(complete(planner, reading.study, choices, named))
    results._publish(runner)
    return results
