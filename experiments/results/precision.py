"""`--precision`: a pilot finds how many games the intervals asked for need."""

import math
from collections.abc import Mapping
from dataclasses import replace

from experiments.plan.model import Design
from experiments.plan.plan import Plan
from experiments.plan.seeds import Deals, other_seed
from experiments.reporting.content import Section
from experiments.running.outlook import Step
from experiments.running.planner import Planner
from experiments.stats.analysis import Analysis
from experiments.stats.effects import analyse
from experiments.stats.metrics import METRICS
from experiments.words.say import Words
from sim.errors import InputError, unknown
from sim.language import say

_PILOT_GAMES, _FEWEST_GAMES = 1_200, 120
_CAP = 10  # times a lineup's usual games, unless the user gives one
_MARGIN = 1.15  # for the pilot's own noise


def checked(precision: Mapping[str, float]) -> dict[str, float]:
    for metric, width in precision.items():
        if metric not in METRICS or not METRICS[metric].compared:
            known = [name for name, each in METRICS.items() if each.compared]
            raise InputError(f"--precision: {unknown('metric', metric, known)}")
        is_a_number = isinstance(width, int | float) and not isinstance(width, bool)
        if not (is_a_number and 0 < width < math.inf):
            raise InputError(
                "--precision {metric}: the half-width must be a number above 0, not {width!r}.",
                metric=metric,
                width=width,
            )
    return dict(precision)


def _usual_games(design: Design) -> dict[str, int]:
    return {
        lineup: max(n for cell, n in design.games.items() if cell.lineup == lineup)
        for lineup in design.lineups
    }


def pilot(design: Design) -> Design:
    usual = _usual_games(design)
    games = {c: min(max(usual[c.lineup] // 10, _FEWEST_GAMES), _PILOT_GAMES) for c in design.games}
    return replace(design, seed=other_seed(design.seed, Deals.PILOT), games=games, record=0)


def at_most(plan: Plan, cap: int | None) -> Plan:
    """The plan with the most games that `sized` may give it."""
    usual = _usual_games(plan.design)
    games = {cell: cap or _CAP * usual[cell.lineup] for cell in plan.wanted}
    return plan.changed(games=plan.design.games | games)


def sized(planner: Planner, plan: Plan, precision: dict[str, float], cap: int | None) -> Plan:
    """The plan with enough games, for each lineup, to bring every interval within the widths."""
    design, runner, trial = plan.design, planner.runner, pilot(plan.design)
    most, pilot_games = _usual_games(at_most(plan, cap).design), _usual_games(trial)
    with planner.step(Step.PILOT):
        _, table = analyse(planner.play(trial), design.seconds, list(precision))
    effects = table.frame()
    if metric := next((each for each in precision if each not in set(effects["metric"])), None):
        raise InputError(
            "--precision {metric}: this study has no such effect. Choose another metric.",
            metric=metric,
        )
    ratio = (effects["high"] - effects["low"]) / 2 / effects["metric"].map(precision)
    worst = ratio.clip(upper=1e6).groupby(effects["lineup"]).max().fillna(0)
    needed = {}
    for lineup, n in pilot_games.items():
        wanted = max(math.ceil(n * worst.get(lineup, 0) ** 2 * _MARGIN), _FEWEST_GAMES)
        needed[lineup] = min(wanted, most[lineup])
        runner.tell(say("{lineup} needs about {n:,} games a variant.", lineup=lineup, n=wanted))
        if needed[lineup] < wanted:
            runner.tell(say("That is capped at {n:,}: --max-games raises it.", n=needed[lineup]))
    games = {cell: needed[cell.lineup] for cell in design.games if cell.lineup in plan.lineups}
    return replace(plan, design=design.with_details(precision=precision)).changed(
        games=design.games | games
    )


def precision_section(say: Words, analysis: Analysis) -> list[Section]:
    met, missed = list[str](), list[str]()
    for metric, wanted in analysis.outline.details.precision.items():
        for lineup, rows in analysis.effects.frame(metric).groupby("lineup", sort=False):
            reached = float(((rows["high"] - rows["low"]) / 2).max())
            sentence = say(
                "With {lineup}, {metric} is known to within {reached}; you asked for {wanted}.",
                lineup=str(lineup),
                metric=metric,
                reached=say.significant(reached),
                wanted=say.significant(wanted, 6),
            )
            (met if reached <= wanted else missed).append(sentence)
    title = say("How precise is it?")
    return [Section(title, met + missed, printed=True, warnings=missed)] if met or missed else []
