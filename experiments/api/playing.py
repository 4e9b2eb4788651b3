"""Playing games: what `caid run`, `study` and `tournament` do, as Python calls."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from agents.selfplay.lineup import Lineup, split_agents
from agents.spec import parse_agent
from experiments.analysis.thresholds import ThresholdsLike
from experiments.api.choosing import Flags, for_plan
from experiments.api.following import follow_up
from experiments.api.kinds import Tournament
from experiments.api.precision import check_precision, sized
from experiments.api.results import Results
from experiments.design.first_look import first_look
from experiments.design.plan import Plan, make_plan
from experiments.design.study_file import read_study
from experiments.running import sizing
from experiments.running.runner import PathLike, Runner, fitted, folder_for
from experiments.running.warm import warm
from experiments.storage.folder import check_usable
from experiments.storage.request import LineupLike, RulesLike, RulesRequest, Settings, parse_lineups
from experiments.studies import SHIPPED, single_run
from experiments.studies import tournament as tournaments
from sim.errors import InputError, noted_warnings, unknown
from sim.files.paths import user_path


@noted_warnings()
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
) -> Results:
    """Play one batch under one set of rules. The arguments are the flags of `caid run`.

    `rules` is a `Rules` or a file's path, `settings` a dict that stands for `--set`, and
    `scheduler` a Dask address or `Client`.
    """
    request, runner = RulesRequest(rules, settings), Runner(workers, scheduler, progress)
    proposal = single_run.propose(request.resolved())
    command = ["caid", "run", *request.words()]
    plan = make_plan(
        proposal, [Lineup.parse(agents)], games=games, seed=seed, record=record, command=command
    )
    choices = for_plan(plan, request, folder_for(plan, out))
    return Results(runner.play(plan, out, choices))


def _study_plan(
    name: PathLike | None,
    request: RulesRequest,
    agents: str | Sequence[LineupLike] | None,
    games: int | None,
    seed: int | None,
    record: int | None,
) -> Plan:
    if name is None or name in SHIPPED:
        proposal = SHIPPED[str(name or "options")](request.resolved())
    elif Path(name).suffix or user_path(name).is_file():
        proposal = read_study(Path(name), request.under, request.over)
    else:
        raise InputError(f"{unknown('study', str(name), SHIPPED)} Or name a .toml file.")
    for key in proposal.overrides & set(request.settings or ()):
        raise InputError(
            f"--set {key}: every variant of this study sets {key} itself, so this would change "
            "nothing. Leave it out, or use `caid run` or a study file."
        )
    command = ["caid", "study", *([str(name)] if name else []), *request.words()]
    return make_plan(
        proposal, parse_lineups(agents), games=games, seed=seed, record=record, command=command
    )


@noted_warnings()
def study(
    name: PathLike | None = None,
    *,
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
    progress: bool = True,
    lang: str | None = None,
    thresholds: ThresholdsLike = None,
    judge: str | None = None,
    quick: bool = False,
    playtests: PathLike | None = None,
    timed: Sequence[float] = (),
) -> Results:
    """Compare variants and write the report. `name` is a shipped study's, or a study file's path.

    `agents` is a list of lineups, as in `["greedy", "ismcts,greedy,greedy,greedy"]`, and
    `precision` maps metrics to half-widths. `quick` plays only the first games, for a
    provisional verdict. See `run` and `report` for the rest.
    """
    runner, precision = (
        Runner(workers, scheduler, progress),
        check_precision(precision or {}),
    )
    if max_games is not None and not precision:
        raise InputError("--max-games caps --precision. Without that, use --games.")
    if quick and precision:
        raise InputError("--quick plays a few games, and --precision all that it takes. Drop one.")
    request = RulesRequest(rules, settings)
    plan = _study_plan(name, request, agents, games, seed, record)
    plan = first_look(plan) if quick else plan
    has_file = name is not None and name not in SHIPPED
    choices = for_plan(plan, request, folder_for(plan, out), has_file)
    choices = Flags(lang, thresholds, judge, playtests, timed).over(choices, plan.design.outline)
    if precision:
        if out is not None:
            fitted(plan, user_path(out))
        plan = sized(plan, precision, games if max_games is None else max_games, runner)
    results = Results(runner.play(plan, out, choices))
    runner.say("Analysing the games.")
    if not quick:
        follow_up(results, plan, runner)
    with runner.analysing():
        results._write_report()
    return results


def dry_run(
    name: PathLike | None = None,
    *,
    games: int | None = None,
    agents: str | Sequence[LineupLike] | None = None,
    rules: RulesLike = None,
    settings: Settings = None,
    record: int | None = None,
    seed: int | None = None,
    quick: bool = False,
) -> pd.DataFrame:
    """A study's cells, with estimated `core_seconds` and `megabytes`. Nothing is stored."""
    plan = _study_plan(name, RulesRequest(rules, settings), agents, games, seed, record)
    return sizing.estimate(first_look(plan) if quick else plan)


@noted_warnings()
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
) -> Tournament:
    """Rank any agents. `games` is for each table, and `rollouts` lists the budgets to chart."""
    request, runner = RulesRequest(rules, settings), Runner(workers, scheduler, progress)
    entrants, resolved = [parse_agent(name) for name in split_agents(agents)], request.resolved()
    proposal = tournaments.propose(resolved, entrants, rollouts)
    command = ["caid", "tournament", *request.words()]
    plan = make_plan(proposal, games=games, seed=seed, record=record, command=command)
    if out is not None:
        check_usable(Path(out), plan.design)
    warm(plan.built_in, pool=runner.local_pool())
    plan.design.outline.notes["seconds_per_decision"] = {
        agent.label: sizing.seconds_per_decision(agent, resolved, plan.design.seed)
        for agent in entrants
    }
    choices = for_plan(plan, request, folder_for(plan, out))
    results = Tournament(runner.play(plan, out, choices))
    with runner.analysing():
        results._write_report()
    return results
