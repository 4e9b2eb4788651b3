"""What `caid extend` does, as a Python call."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from agents.selfplay.lineup import Lineup, listed
from experiments.analysis.thresholds import ThresholdsLike
from experiments.api.choosing import Flags, with_paces
from experiments.api.exploiting import confirm
from experiments.api.following import follow_up
from experiments.api.kinds import Exploit, results_of
from experiments.api.results import Results
from experiments.design.first_look import PROVISIONAL
from experiments.design.model import Cell, Design
from experiments.design.plan import Plan
from experiments.running.runner import PathLike, Runner
from experiments.storage import manifest
from experiments.storage.choices import read_choices
from experiments.storage.request import LineupLike, RulesRequest, Settings
from sim.errors import InputError, noted_warnings, unknown, whole_number
from sim.files.paths import user_path
from sim.limits import MAX_GAME


def _cells(design: Design, lineup: str, arms: Sequence[str]) -> list[Cell]:
    if lineup not in design.lineups:
        raise InputError(f"--agents: {unknown('lineup', lineup, design.lineups)}")
    outline = design.outline
    played = [arm for arm in (*outline.groups, *outline.variants) if design.has(arm, lineup)]
    for arm in (each for each in arms if each not in played):
        raise InputError(f"--variant, for {lineup}: {unknown('variant', str(arm), played)}")
    return [Cell(variant, lineup) for arm in arms or played for variant in outline.members(arm)]


@noted_warnings()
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
    path, runner = user_path(path), Runner(workers, scheduler, progress)
    design, games = manifest.read(path), whole_number("--games", games, 1, MAX_GAME)
    choices = with_paces(read_choices(path, design), RulesRequest(None, settings), design.outline)
    choices = Flags(lang, thresholds, judge, playtests, timed).over(choices, design.outline)
    lineup = Lineup.parse(agents)
    label = lineup.label
    cells = _cells(design, label, listed(variants))
    lineup = Lineup(lineup.agents[: len(design.lineups[label])])
    design = replace(
        design,
        games=design.games | {cell: max(games, design.games[cell]) for cell in cells},
        lineups=design.lineups | {label: [agent.identity() for agent in lineup.agents]},
    )
    # After a first look, the rest of the study's own games still wait.
    asked = dict.fromkeys(cells, games) if PROVISIONAL in design.outline.notes else None
    plan = Plan(design, {label: lineup}, first_look=asked)
    results = results_of(runner.play(plan, path, choices))
    runner.say("Analysing the games.")
    if isinstance(results, Exploit):
        confirm(results, lineup.agents[-1], runner)
    follow_up(results, plan, runner)
    with runner.analysing():
        results._write_report()
    return results
