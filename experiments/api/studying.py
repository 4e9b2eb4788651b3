"""What `caid study` does, and what `--dry-run` says that it would, as Python calls."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from agents.bots import bots_not_run
from agents.options import STYLES
from agents.spec import parse_agent
from experiments.command import command, takes
from experiments.options import StudyOptions
from experiments.plan.details import Practice
from experiments.plan.first_look import first_look
from experiments.plan.lineups import LEARNED
from experiments.plan.model import Design
from experiments.plan.plan import Plan, Proposal, make_plan
from experiments.plan.practice import is_proved
from experiments.plan.study_file import read_study
from experiments.questions.verdicts import foresee, play_in_full
from experiments.results import precision
from experiments.results.choosing import Flags, for_plan
from experiments.results.results import Results
from experiments.results.study import Study
from experiments.running import sizing
from experiments.running.outlook import Forecast, Step, Work, work_ahead
from experiments.running.planner import Planner, planning
from experiments.running.roster import Roster
from experiments.running.runner import Runner
from experiments.storage.choices import Choices
from experiments.storage.claiming import check_usable, difference, stored_manifest
from experiments.storage.naming import folder_for
from experiments.storage.request import RulesRequest, parse_lineups
from experiments.storage.revising import revise
from experiments.storage.store import Store
from experiments.studies import SHIPPED, from_file
from experiments.training.adapting import Adapting, adapted, for_practice
from experiments.verdict.companions import with_companions
from sim.advice import warn_of_settings
from sim.errors import InputError, unknown, whole_number
from sim.files.paths import user_path
from sim.limits import MAX_GAME

_SHIPPED = {each.name: each for each in SHIPPED}


def _proposed(options: StudyOptions, request: RulesRequest) -> tuple[Study, Proposal]:
    name, keys = options.name, ("variants", "sweep", "grid")
    varied = {key: getattr(options, key) for key in keys if getattr(options, key) is not None}
    if varied and str(name) in _SHIPPED:
        raise InputError("the study {name} has its own variants. Leave its name out.", name=name)
    kind = SHIPPED[0] if name is None and not varied else _SHIPPED.get(str(name), from_file.STUDY)
    if kind.propose:
        proposal = kind.propose(request.resolved())
    elif name is None or Path(name).suffix or user_path(name).is_file():
        proposal = read_study(Path(name) if name else None, request.under, request.over, varied)
    else:
        raise InputError(
            "{problem} Or name a .toml file.", problem=unknown("study", str(name), _SHIPPED)
        )
    if key := next((key for key in request.settings or () if key in proposal.overrides), None):
        raise InputError(
            "--set {key}: every variant of this study sets {key} itself, so this would change "
            "nothing. Leave it out, or use `caid run` or a study file.",
            key=key,
        )
    if kind is SHIPPED[0]:
        proposal.outline.note(stated=sorted(request.stated))
    return kind, proposal


def _to_practise(study: Study, plan: Plan, adapt: int | None, judge: str | None) -> list[str]:
    """The versions that `learned` is to practise, if it is to practise at all."""
    outline, has_pupil = plan.design.outline, LEARNED in plan.lineups
    if adapt is not None and whole_number("--adapt", adapt, 0, MAX_GAME // 2) and not has_pupil:
        raise InputError(
            "--adapt: only learned practises, in a lineup of its own. Leave it or --agents out."
        )
    versions = study.compared(outline) or [outline.usually_judged()]
    if judge in outline.variants and judge not in versions:
        versions.append(judge)
    is_new = not all(is_proved(outline.variants[name]) for name in versions)
    return versions if adapt or (adapt is None and plan.adapts and has_pupil and is_new) else []


class _Asked:
    """A study's options, checked and resolved."""

    def __init__(self, options: StudyOptions) -> None:
        self.quick, self.precision = options.quick, precision.checked(options.precision or {})
        if options.max_games is not None and not self.precision:
            raise InputError("--max-games caps --precision. Without that, use --games.")
        if self.quick and self.precision:
            raise InputError(
                "--quick plays a few games, and --precision all that it takes. Drop one."
            )
        self.cap = options.games
        if options.max_games is not None:
            self.cap = whole_number("--max-games", options.max_games, 1, MAX_GAME)
        self.request = RulesRequest(options.rules, options.settings)
        self.kind, proposal = _proposed(options, self.request)
        lineups = parse_lineups(options.agents)
        self.plan = make_plan(
            proposal, lineups, games=options.games, seed=options.seed, record=options.record
        )
        versions = _to_practise(self.kind, self.plan, options.adapt, options.judge)
        self.path = folder_for(self.plan, options.out, "-adapted" if versions else "")
        self.adapting: Adapting | None = None
        if versions:
            self.plan = for_practice(self.plan, options.games or proposal.fixed_games)
            self.adapting = Adapting(
                self.plan.design, parse_agent(LEARNED), versions, options.adapt
            )

    def warn(self, choices: Choices) -> None:
        outline = self.plan.design.outline
        warn_of_settings(*self.kind.warned_of(outline, choices.judged(outline)))

    def budgeted(self, plan: Plan) -> Plan:
        return first_look(plan) if self.quick else plan

    def practice(self, done: Sequence[Practice]) -> Forecast:
        """The most that the networks may still have to practise."""
        to_do = self.adapting.to_do(done) if self.adapting and not self.quick else []
        return {Step.PRACTICE: [stages.foreseen() for _, stages in to_do]}

    def forecast(self, plan: Plan, choices: Choices, roster: Roster) -> Forecast:
        """Of all that is still to come for this plan, after any practice."""
        forecast: Forecast = {}
        if self.precision:
            forecast[Step.PILOT] = [precision.pilot(plan.design)]
            plan = precision.at_most(plan, self.cap)
        forecast[Step.STUDY] = [replace(plan.design, games=plan.wanted)]
        return forecast | foresee(plan, self.kind, choices, roster)


def _keeping(design: Design, stored: Design) -> Design:
    """A folder never drops games, so those of lineups that no longer play stay as they are."""
    left = {cell: games for cell, games in stored.games.items() if cell not in design.games}
    design = design.with_details(panels=stored.panels | design.panels)
    return replace(design, lineups=stored.lineups | design.lineups, games=design.games | left)


def _before_its_games(asked: _Asked) -> Plan:
    """What the folder holds until practice, or a pilot, has decided the study's cells."""
    design, stored = asked.plan.design, stored_manifest(asked.path)
    if stored is None:
        return asked.plan.changed(lineups={}, games={})
    kept = stored.design
    check_usable(asked.path, _keeping(design, kept) if asked.adapting else design)
    design = design.with_details(practices=kept.outline.details.practices, panels=kept.panels)
    return replace(asked.plan, design=replace(design, lineups=kept.lineups, games=kept.games))


def _practised(planner: Planner, plan: Plan, adapting: Adapting) -> Plan:
    design = adapted(planner, adapting)
    lineups = {each.label: each for each in planner.roster.lineups(design.lineups.values())}
    played = replace(planner.store.design, games=planner.study.stored())
    return replace(plan, design=_keeping(design, played), lineups=lineups)


def of_scripts(design: Design) -> Design:
    """A design with only those of its lineups that are scripts, which play in no time."""
    lineups = {
        label: seats
        for label, seats in design.lineups.items()
        if all(agent["name"] in STYLES for agent in seats)
    }
    games = {cell: count for cell, count in design.games.items() if cell.lineup in lineups}
    return replace(design, lineups=lineups, games=games)


def _play_scripts(planner: Planner, asked: _Asked) -> None:
    """Play the scripts' games and their companions, which give each version its first figures."""
    scripts = of_scripts(asked.plan.design)
    if scripts.games and scripts.games != asked.plan.design.games:
        stored = planner.store.design
        design = replace(
            stored, lineups=stored.lineups | scripts.lineups, games=stored.games | scripts.games
        )
        planner.play_study(
            Plan(design, {each: asked.plan.lineups[each] for each in scripts.lineups})
        )
        versions = asked.kind.compared(scripts.outline)
        planner.play(with_companions(scripts, versions, scripts.games))


def _played(options: StudyOptions, asked: _Asked, scripts_first: bool = False) -> Results:
    runner = Runner(options.workers, options.scheduler, options.progress)
    has_file = bool(options.name) and not asked.kind.propose
    choices = for_plan(asked.plan, asked.request, Flags.of(options), asked.path, has_file)
    asked.warn(choices)
    adapting, stored = asked.adapting, stored_manifest(asked.path) if asked.quick else None
    if asked.quick and not (stored and stored.design.outline.details.practices):
        adapting = None  # a first look waits for no practice
    plan = asked.budgeted(asked.plan)
    opening = _before_its_games(asked) if adapting or asked.precision or scripts_first else plan
    with planning(runner, opening, asked.path, choices) as planner:
        if scripts_first:
            practice = asked.practice(planner.store.design.outline.details.practices)
            planner.expect(practice | asked.forecast(plan, choices, planner.roster))
            _play_scripts(planner, asked)
        if adapting:
            planner.expect(asked.forecast(plan, choices, planner.roster))
            plan = asked.budgeted(_practised(planner, asked.plan, adapting))
        if asked.precision:
            planner.expect(asked.forecast(plan, choices, planner.roster))
            plan = precision.sized(planner, plan, asked.precision, asked.cap)
        results = Results(play_in_full(planner, plan, asked.kind, choices))
    results._publish(runner)
    return results


@takes(StudyOptions)
def study(options: StudyOptions) -> Results:
    """Compare variants of the rules, write the verdict and the report, and return the `Results`.

    Under changed rules `learned` practises first, unless you name the agents.

    Example:
        results = study(sweep={"card_laps": [1, 3]}, agents=["greedy"], games=1000)
    """
    return _played(options, _Asked(options))


@command
def revised_study(options: StudyOptions) -> Results:
    """As `study`, for a study file that is edited and watched while its one folder fills.

    The folder follows variants that were changed or removed, and the scripts play first.
    """
    asked = _Asked(options)
    stored, design = stored_manifest(asked.path), asked.plan.design
    if stored and stored.design.engine_version == design.engine_version:
        kept = stored.design
        fits = not difference(kept, _keeping(design, kept) if asked.adapting else design)
        revise(asked.path, kept, design, keeps_its_cells=fits)
    return _played(options, asked, scripts_first=True)


@takes(StudyOptions)
def dry_run(options: StudyOptions) -> pd.DataFrame:
    """Return all that `study` may play with the same arguments. It stores nothing and runs no bot.

    Columns:
        variant, lineup: The rules and the players of these games.
        games: How many. It is exact for the purpose `study`, and otherwise the most that is needed.
        core_seconds: Their estimated time on one core.
        megabytes: Their estimated size on disk.
        purpose: `study` for the study's own games. The verdict's are `practice`, `companions`,
            `checks`, `other_rules`, `cures` or `confirmation`.

    Example:
        dry_run("lineup-size").core_seconds.sum()
    """
    if options.precision:
        raise InputError("--dry-run plays no pilot, so it cannot size --precision. Give --games.")
    with bots_not_run():
        asked = _Asked(replace(options, out=os.devnull))
    plan, flags = asked.budgeted(asked.plan), Flags(options.lang, options.thresholds, options.judge)
    choices, roster = flags.over(Choices(), plan.design.outline), Roster(asked.path, plan.agents)
    asked.warn(choices)
    forecast = asked.practice([]) | foresee(plan, asked.kind, choices, roster)
    store, work = Store.new(asked.path, plan.design), []
    for cell, games in plan.wanted.items():
        rules = plan.design.outline.variants[cell.variant]
        work.append(
            Work(Step.STUDY, cell, rules, plan.lineups[cell.lineup].seated(rules.players), games)
        )
    # The store has only the study's own cells, which no need adds to.
    return sizing.estimate(plan.design, work + work_ahead(store, roster, forecast, lambda *_: 0))
