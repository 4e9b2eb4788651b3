"""What `caid extend` does, as a Python call."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from agents.selfplay.lineup import Lineup, listed
from experiments.api.kinds import results_of
from experiments.command import command
from experiments.plan.first_look import PROVISIONAL
from experiments.plan.model import Cell, Design
from experiments.plan.plan import Plan, identities
from experiments.results.challenging import play_checks
from experiments.results.choosing import Flags, with_paces
from experiments.results.results import Results
from experiments.running.runner import PathLike, Runner
from experiments.storage.choices import read_choices, write_choices
from experiments.storage.companions import Joined, companions_of
from experiments.storage.folder import Folder
from experiments.storage.request import LineupLike, RulesRequest, Settings
from experiments.verdict.thresholds import ThresholdsLike
from sim.errors import InputError, unknown, whole_number
from sim.language import say
from sim.limits import MAX_GAME


def _cells(design: Design, lineup: str, arms: Sequence[str]) -> list[Cell]:
    if lineup not in design.lineups:
        raise InputError(f"--agents: {unknown('lineup', lineup, design.lineups)}")
    outline = design.outline
    played = [arm for arm in (*outline.groups, *outline.variants) if design.has(arm, lineup)]
    for arm in (each for each in arms if each not in played):
        raise InputError(f"--variant, for {lineup}: {unknown('variant', str(arm), played)}")
    return [Cell(variant, lineup) for arm in arms or played for variant in outline.members(arm)]


def _plan(design: Design, lineup: Lineup, cells: Sequence[Cell], games: int) -> Plan | None:
    """For those of the cells that this design has."""
    if not (own := [cell for cell in cells if cell in design.games]):
        return None
    lineups = {lineup.label: Lineup(lineup.agents[: len(design.lineups[lineup.label])])}
    design = replace(
        design,
        games=design.games | {cell: max(games, design.games[cell]) for cell in own},
        lineups=design.lineups | identities(lineups),
    )
    # After a first look, the rest of the study's own games still wait.
    asked = dict.fromkeys(own, games) if PROVISIONAL in design.outline.notes else None
    return Plan(design, lineups, first_look=asked)


@command
def extend(
    path: PathLike,
    agents: LineupLike,
    games: int,
    *,
    variants: Sequence[str] = (),
    lang: str | None = None,
    thresholds: ThresholdsLike = None,
    judge: str | None = None,
    workers: int | None = None,
    scheduler: Any = None,
    progress: bool = True,
    settings: Settings = None,
    playtests: PathLike | None = None,
    timed: Sequence[float] = (),
) -> Results:
    """Bring one lineup of a folder up to `games`, in some variants or all, and write the report.

    The rules come from the folder. The agents are named again, since a folder runs no bot.
    """
    folder, runner = Folder(path), Runner(workers, scheduler, progress)
    design, games = folder.design, whole_number("--games", games, 1, MAX_GAME)
    choices = read_choices(folder.path, design)
    choices = with_paces(choices, RulesRequest(None, settings), design.outline)
    choices = Flags(lang, thresholds, judge, playtests, timed).over(choices, design.outline)
    lineup, companions = Lineup.parse(agents), companions_of(folder)
    is_own = lineup.label in design.lineups and not variants
    whole = design if is_own or not companions else Joined(folder, companions).design
    cells = _cells(whole, lineup.label, listed(variants))
    if plan := _plan(design, lineup, cells, games):
        folder = runner.play(plan, folder.path)
    if companions and (more := _plan(companions.design, lineup, cells, games)):
        runner.play(more, companions.path)
    write_choices(folder.path, choices)
    results = results_of(folder)
    study = results._reading.study
    if plan and study.judges:
        named = [each for each in listed(variants) if each in design.outline.variants]
        judged = study.judged(design.outline, *named, choices.judged(design.outline))
        play_checks(folder, plan, judged, runner, choices.threshold)
    runner.tell(say("Analysing the games."))
    if plan and study.follow_up:
        study.follow_up(results._reading, plan, runner)
    with runner.analysing():
        results._write_report()
    runner.finish()
    return results
