"""`--precision`: a pilot finds how many games the intervals asked for need."""

import math
import tempfile
from collections.abc import Mapping
from dataclasses import replace

from experiments.plan.plan import Plan, other_seed
from experiments.reporting.content import Section
from experiments.running.runner import Runner
from experiments.stats.analysis import Analysis
from experiments.stats.effects import analyse
from experiments.stats.metrics import METRICS
from experiments.words.say import Words
from sim.errors import InputError, unknown, whole_number
from sim.language import say
from sim.limits import MAX_GAME

_PILOT_GAMES, _FEWEST_GAMES = 1_200, 120
_CAP = 10  # times a lineup's usual games, unless the user gives one
_MARGIN = 1.15  # for the pilot's own noise


def check_precision(precision: Mapping[str, float]) -> dict[str, float]:
    for metric, width in precision.items():
        if metric not in METRICS or not METRICS[metric].compared:
            known = [name for name, each in METRICS.items() if each.compared]
            raise InputError(f"--precision: {unknown('metric', metric, known)}")
        is_a_number = isinstance(width, int | float) and not isinstance(width, bool)
        if not (is_a_number and 0 < width < math.inf):
            raise InputError(
                f"--precision {metric}: the half-width must be a number above 0, not {width!r}."
            )
    return dict(precision)


def sized(plan: Plan, precision: dict[str, float], cap: int | None, runner: Runner) -> Plan:
    """The plan with enough games, for each lineup, to bring every interval within the widths."""
    design = plan.design
    cap = None if cap is None else whole_number("--max-games", cap, 1, MAX_GAME)
    usual = {
        lineup: max(n for cell, n in design.games.items() if cell.lineup == lineup)
        for lineup in design.lineups
    }
    pilot_games = {
        lineup: min(max(n // 10, _FEWEST_GAMES), _PILOT_GAMES) for lineup, n in usual.items()
    }
    games = {cell: pilot_games[cell.lineup] for cell in design.games}
    runner.tell(say("Playing a pilot on other seeds, to size the run."))
    with tempfile.TemporaryDirectory(prefix="caid-pilot-") as scratch:
        pilot = plan.changed(seed=other_seed(design.seed, 1), games=games, record=0)
        _, table = analyse(
            replace(runner, progress=False).play(pilot, scratch), design.seconds, list(precision)
        )
    effects = table.frame()
    for metric in precision.keys() - set(effects["metric"]):
        raise InputError(
            f"--precision {metric}: this study has no such effect. Choose another metric."
        )
    ratio = (effects["high"] - effects["low"]) / 2 / effects["metric"].map(precision)
    worst = ratio.clip(upper=1e6).groupby(effects["lineup"]).max().fillna(0)
    needed = {}
    for lineup, n in pilot_games.items():
        wanted = max(math.ceil(n * worst.get(lineup, 0) ** 2 * _MARGIN), _FEWEST_GAMES)
        needed[lineup] = min(wanted, cap or _CAP * usual[lineup])
        runner.tell(say("{lineup} needs about {n:,} games a variant.", lineup=lineup, n=wanted))
        if needed[lineup] < wanted:
            runner.tell(say("That is capped at {n:,}: --max-games raises it.", n=needed[lineup]))
    outline = replace(design.outline, notes=design.outline.notes | {"precision": precision})
    games = {cell: needed[cell.lineup] for cell in design.games if cell.lineup in plan.lineups}
    return plan.changed(outline=outline, games=design.games | games)


def precision_section(say: Words, analysis: Analysis) -> list[Section]:
    met, missed = list[str](), list[str]()
    for metric, wanted in analysis.outline.notes.get("precision", {}).items():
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
