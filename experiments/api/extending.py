"""What `caid extend` does, as a Python call."""

from collections.abc import Sequence
from dataclasses import replace

from agents.selfplay.lineup import Lineup, listed
from experiments.api.kinds import reading_of, results_of
from experiments.command import takes
from experiments.options import ExtendOptions
from experiments.plan.model import Cell, Design
from experiments.plan.plan import Plan, seats_of
from experiments.questions.verdicts import complete, foresee
from experiments.results.choosing import Flags, with_paces
from experiments.results.results import Results
from experiments.running.outlook import Step
from experiments.running.planner import planning
from experiments.running.runner import Runner
from experiments.storage.choices import read_choices
from experiments.storage.folder import Folder
from experiments.storage.request import RulesRequest
from experiments.verdict.cautions import is_provisional
from sim.errors import InputError, unknown, whole_number
from sim.limits import MAX_GAME


def _cells(design: Design, lineup: str, arms: Sequence[str]) -> list[Cell]:
    if lineup not in design.lineups:
        raise InputError(f"--agents: {unknown('lineup', lineup, design.lineups)}")
    outline = design.outline
    played = [arm for arm in (*outline.groups, *outline.variants) if design.has(arm, lineup)]
    if strangers := [each for each in arms if each not in played]:
        raise InputError(
            f"--variant, for {lineup}: {unknown('variant', str(strangers[0]), played)}"
        )
    return [Cell(variant, lineup) for arm in arms or played for variant in outline.members(arm)]


def _plan(folder: Folder, lineup: Lineup, cells: Sequence[Cell], games: int) -> Plan:
    """For those of the cells that are the study's own."""
    design, seats = folder.design, seats_of(lineup)
    own = [cell for cell in cells if cell in design.games]
    design = replace(
        design,
        games=design.games | {cell: max(games, design.games[cell]) for cell in own},
        lineups=design.lineups | ({lineup.label: seats} if own else {}),
    )
    # After a first look, the rest of the study's own games still wait.
    asked = folder.stored() | dict.fromkeys(own, games) if is_provisional(folder) else None
    return Plan(design, {lineup.label: Lineup(lineup.agents[: len(seats)])}, first_look=asked)


@takes(ExtendOptions)
def extend(options: ExtendOptions) -> Results:
    """Bring one lineup of a folder up to `games`, in some variants or all, and write the report.

    It then plays all that a study of that size would. The rules come from the folder. The agents
    are named again, since a folder runs no bot.
    """
    folder = Folder.open(options.path)
    runner = Runner(options.workers, options.scheduler, options.progress)
    design, games = folder.design, whole_number("--games", options.games, 1, MAX_GAME)
    choices = read_choices(folder.path, design)
    choices = with_paces(choices, RulesRequest(None, options.settings), design.outline)
    flags = Flags(options.lang, options.thresholds, options.judge, options.playtests, options.timed)
    choices = flags.over(choices, design.outline)
    lineup, arms, reading = (
        Lineup.parse(options.agents),
        listed(options.variants),
        reading_of(folder),
    )
    whole = design if lineup.label in design.lineups and not arms else reading.whole.design
    cells = _cells(whole, lineup.label, arms)
    companions = replace(whole, games={cell: games for cell in cells if cell not in design.games})
    plan = _plan(folder, lineup, cells, games)
    with planning(runner, plan, folder.path, choices) as planner:
        forecast = foresee(plan, reading.study, choices, planner.roster)
        planner.expect(forecast | {Step.COMPANIONS: [companions, *forecast[Step.COMPANIONS]]})
        planner.play_study(plan)
        planner.play(companions)
        named = [arm for arm in arms if arm in design.outline.ungrouped()]
        results = results_of(complete(planner, reading.study, choices, named))
    results._publish(runner)
    return results
