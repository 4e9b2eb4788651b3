"""Playing games: what `caid run`, `study` and `tournament` do, as Python calls."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from agents.bots import bots_not_run
from agents.selfplay.lineup import Lineup, split_agents
from agents.spec import parse_agent
from experiments.api.kinds import reading_of, results_of
from experiments.command import command
from experiments.plan.first_look import first_look
from experiments.plan.lineups import LEARNED
from experiments.plan.plan import Plan, Proposal, make_plan
from experiments.plan.practice import is_proved
from experiments.plan.study_file import read_study
from experiments.results.challenging import play_checks
from experiments.results.choosing import Flags, for_plan
from experiments.results.companions import companions, play_companions
from experiments.results.further import play_further
from experiments.results.precision import check_precision, sized
from experiments.results.results import Results
from experiments.results.study import Study
from experiments.running import sizing
from experiments.running.progress import Shown
from experiments.running.runner import PathLike, Runner, folder_for
from experiments.running.warm import warm
from experiments.storage.folder import check_usable
from experiments.storage.request import LineupLike, RulesLike, RulesRequest, Settings, parse_lineups
from experiments.studies import SHIPPED, from_file, single_run
from experiments.tournaments import tables as tournaments
from experiments.tournaments.study import Tournament
from experiments.training.adapting import (
    adapted,
    has_practised,
    most_practice,
    without_other_trainings,
)
from experiments.verdict.thresholds import ThresholdsLike
from sim.advice import warn_of_settings
from sim.errors import InputError, unknown, whole_number
from sim.files.paths import user_path
from sim.language import say
from sim.limits import MAX_GAME

_SHIPPED = {each.name: each for each in SHIPPED}
Varied = Mapping[str, Any] | None


@command
def run(
    *,
    games: int | None = None,
    agents: LineupLike = "greedy",
    rules: RulesLike = None,
    settings: Settings = None,
    record: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: Any = None,
    out: PathLike | None = None,
    progress: bool = True,
    lang: str | None = None,
) -> Results:
    """Play one batch under one set of rules. The arguments are the flags of `caid run`.

    `rules` is a `Rules` or a file's path, `settings` a dict that stands for `--set`, and
    `scheduler` a Dask address or `Client`.
    """
    request, runner = RulesRequest(rules, settings), Runner(workers, scheduler, progress)
    proposal = single_run.propose(request.resolved())
    plan = make_plan(proposal, [Lineup.parse(agents)], games=games, seed=seed, record=record)
    choices = for_plan(plan, request, Flags(lang), folder_for(plan, out))
    warn_of_settings(plan.design.outline.variants.values())
    plan = replace(plan, reported=False)
    folder = runner.play(plan, out, choices)
    play_checks(folder, plan, list(plan.design.outline.variants), replace(runner, progress=False))
    return results_of(folder)


def _practised(study: Study, plan: Plan, adapt: int | None, judge: str | None) -> list[str]:
    """The versions that `learned` is to practise, if it is to practise at all."""
    outline, has_pupil = plan.design.outline, LEARNED in plan.lineups
    if adapt is not None and whole_number("--adapt", adapt, 0, MAX_GAME // 2) and not has_pupil:
        raise InputError("--adapt: only a table of learned practises. Leave it or --agents out.")
    versions = study.compared(outline) or [outline.usually_judged()]
    if judge in outline.variants and judge not in versions:
        versions.append(judge)
    is_new = not all(is_proved(outline.variants[name]) for name in versions)
    return versions if adapt or (adapt is None and plan.adapts and has_pupil and is_new) else []


def _proposed(
    name: PathLike | None, request: RulesRequest, **tables: Varied
) -> tuple[Study, Proposal]:
    varied = {key: table for key, table in tables.items() if table is not None}
    if varied and str(name) in _SHIPPED:
        raise InputError(f"the study {name} has its own variants. Leave its name out.")
    kind = SHIPPED[0] if name is None and not varied else _SHIPPED.get(str(name), from_file.STUDY)
    if kind.propose:
        proposal = kind.propose(request.resolved())
    elif name is None or Path(name).suffix or user_path(name).is_file():
        proposal = read_study(Path(name) if name else None, request.under, request.over, varied)
    else:
        raise InputError(f"{unknown('study', str(name), _SHIPPED)} Or name a .toml file.")
    for key in proposal.overrides & set(request.settings or ()):
        raise InputError(
            f"--set {key}: every variant of this study sets {key} itself, so this would change "
            "nothing. Leave it out, or use `caid run` or a study file."
        )
    return kind, proposal


@command
def study(
    name: PathLike | None = None,
    *,
    variants: Varied = None,
    sweep: Varied = None,
    grid: Varied = None,
    games: int | None = None,
    agents: str | Sequence[LineupLike] | None = None,
    rules: RulesLike = None,
    settings: Settings = None,
    precision: Mapping[str, float] | None = None,
    max_games: int | None = None,
    record: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: Any = None,
    out: PathLike | None = None,
    progress: Shown = True,
    lang: str | None = None,
    thresholds: ThresholdsLike = None,
    judge: str | None = None,
    quick: bool = False,
    playtests: PathLike | None = None,
    timed: Sequence[float] = (),
    adapt: int | None = None,
) -> Results:
    """Compare variants and write the report. `name` is a shipped study's, or a study file's path.

    `variants`, `sweep` and `grid` are dicts like a study file's tables.
    `agents` is a list of lineups, as in `["greedy", "ismcts,greedy,greedy,greedy"]`, and
    `precision` maps metrics to half-widths. `quick` plays only the first games, for a
    provisional verdict. Under changed rules `learned` practises first, for at most `adapt` games,
    unless `agents` are named. See `run` and `report` for the rest.
    """
    runner, precision = Runner(workers, scheduler, progress), check_precision(precision or {})
    if max_games is not None and not precision:
        raise InputError("--max-games caps --precision. Without that, use --games.")
    if quick and precision:
        raise InputError("--quick plays a few games, and --precision all that it takes. Drop one.")
    request = RulesRequest(rules, settings)
    kind, proposal = _proposed(name, request, variants=variants, sweep=sweep, grid=grid)
    plan = make_plan(proposal, parse_lineups(agents), games=games, seed=seed, record=record)
    practised = _practised(kind, plan, adapt, judge)
    path = folder_for(plan, out, "-adapted" if practised else "")
    flags = Flags(lang, thresholds, judge, playtests, timed)
    choices = for_plan(plan, request, flags, path, has_file=bool(name) and not kind.propose)
    warn_of_settings(*kind.warned_of(proposal.outline, choices.judged(proposal.outline)))
    if practised:
        plan = without_other_trainings(plan)
        if not quick or has_practised(path):
            plan = adapted(plan, parse_agent(LEARNED), practised, adapt, path, runner)
    plan = first_look(plan) if quick else plan
    if precision:
        check_usable(path, plan.design)
        plan = sized(plan, precision, games if max_games is None else max_games, runner)
    folder, outline = runner.play(plan, path, choices), plan.design.outline
    play_companions(folder, plan, kind.compared(outline), runner)
    judged = kind.judged(outline, choices.judged(outline))
    play_checks(folder, plan, judged, runner, choices.threshold)
    reading = reading_of(folder)
    runner.tell(say("Analysing the games."))
    with runner.analysing():
        _ = reading.evidence
    if kind.judges:
        stated = request.stated if kind is SHIPPED[0] and not quick else None
        play_further(reading.judge(reading.variant), plan, runner, stated)
    if kind.follow_up and not quick:
        kind.follow_up(reading, plan, runner)
    results = Results(reading)
    with runner.analysing():
        results._write_report()
    runner.finish()
    return results


def dry_run(
    name: PathLike | None = None,
    *,
    variants: Varied = None,
    sweep: Varied = None,
    grid: Varied = None,
    games: int | None = None,
    agents: str | Sequence[LineupLike] | None = None,
    rules: RulesLike = None,
    settings: Settings = None,
    record: int | None = None,
    seed: int | None = None,
    quick: bool = False,
    adapt: int | None = None,
) -> pd.DataFrame:
    """A study's cells, with estimated `core_seconds` and `megabytes`. Nothing is stored.

    `attrs["companions"]` has those two and `games`, for the further games that its verdicts need.
    `attrs["practice"]` has the most games that `learned` would practise first.
    """
    request = RulesRequest(rules, settings)
    with bots_not_run():
        kind, proposal = _proposed(name, request, variants=variants, sweep=sweep, grid=grid)
        plan = make_plan(proposal, parse_lineups(agents), games=games, seed=seed, record=record)
    warn_of_settings(*kind.warned_of(proposal.outline, proposal.outline.usually_judged()))
    practised = _practised(kind, plan, adapt, None)
    plan = without_other_trainings(plan) if practised else plan
    practice = most_practice(plan, parse_agent(LEARNED), practised, adapt) if practised else 0
    plan = first_look(plan) if quick else plan
    cells, more = sizing.estimate(plan), companions(plan, kind.compared(plan.design.outline))
    totals = (sizing.estimate(more) if more else cells[:0])[["games", "core_seconds", "megabytes"]]
    cells.attrs["companions"] = totals.sum().to_dict()
    cells.attrs["practice"] = 0 if quick else practice
    return cells


@command
def tournament(
    agents: LineupLike = "random,novice,greedy,montecarlo,ismcts",
    *,
    games: int | None = None,
    rollouts: Sequence[int] = (),
    rules: RulesLike = None,
    settings: Settings = None,
    record: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: Any = None,
    out: PathLike | None = None,
    progress: bool = True,
    lang: str | None = None,
) -> Tournament:
    """Rank any agents. `games` is for each table, and `rollouts` lists the budgets to chart."""
    request, runner = RulesRequest(rules, settings), Runner(workers, scheduler, progress)
    entrants, resolved = [parse_agent(name) for name in split_agents(agents)], request.resolved()
    proposal = tournaments.propose(resolved, entrants, rollouts)
    plan = make_plan(proposal, games=games, seed=seed, record=record)
    warn_of_settings([resolved])
    if out is not None:
        check_usable(Path(out), plan.design)
    warm(plan.built_in, pool=runner.local_pool())
    plan.design.outline.notes["seconds_per_decision"] = {
        agent.label: sizing.seconds_per_decision(agent, resolved, plan.design.seed)
        for agent in entrants
    }
    choices = for_plan(plan, request, Flags(lang), folder_for(plan, out))
    results = Tournament(reading_of(runner.play(plan, out, choices)))
    with runner.analysing():
        results._write_report()
    return results
