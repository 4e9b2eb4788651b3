"""What the confirming games say. No figure from the search itself is reported."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from experiments.analysis.analysis import Analysis, Row
from experiments.analysis.estimator import half_width
from experiments.reporting import common, wording
from experiments.reporting.charts import forest, point
from experiments.reporting.content import Answer, Content, Section, Table
from experiments.tuning.search import AIMS, Goal
from sim.rules import Rules

DESIGNS = ("start", "tuned")


def chance_gaps(errors: np.ndarray) -> np.ndarray:
    """Simulated gaps between k win rates that are truly equal, measured with these errors."""
    k = len(errors)
    # The rates sum to a constant, and a gap ignores their mean: hence the factor.
    draws = (
        np.random.default_rng(0).standard_normal((20_000, k)) * errors * np.sqrt(k / max(k - 1, 1))
    )
    return np.ptp(draws, axis=1)


def figures(analysis: Analysis, goal: Goal) -> pd.DataFrame:
    metric, rows = AIMS["seat_gap" if goal.aim == "seat_gap" else "party_gap"], []
    for lineup in analysis.lineups:
        for design in DESIGNS:
            levels, added = (
                analysis.level_rows(lineup, design, metric),
                analysis.rows(lineup, design, "minutes")[0],
            )
            values, errors, games = np.array(
                [(row.value, row.error, row.games) for row in levels]
            ).T
            chance, widths = chance_gaps(errors), half_width(errors, games, 2 * len(levels))
            rows.append(
                {
                    "lineup": lineup,
                    "design": design,
                    "gap": np.ptp(values),
                    "gap_low": max((values - widths).max() - (values + widths).min(), 0),
                    "gap_high": (values + widths).max() - (values - widths).min(),
                    "chance_gap": chance.mean(),
                    "chance_gap_95": np.quantile(chance, 0.95),
                    "added_minutes": added.difference,
                    "added_low": added.low,
                    "added_high": added.high,
                    "games": added.games,
                }
            )
    return pd.DataFrame(rows)


def _sentences(start: Row, tuned: Row, goal: Goal) -> Iterator[str]:
    who = "seat" if goal.aim == "seat_gap" else "party"
    verdict = "These games do not show that it is smaller."
    if tuned.gap_high < start.gap_low:
        verdict = "It is smaller beyond sampling error."
    elif start.gap_high < tuned.gap_low:
        verdict = "It is larger beyond sampling error."
    fair = "more" if tuned.gap > tuned.chance_gap_95 else "no more"
    yield (
        f"{wording.players(tuned.lineup)} ({tuned.games:,} fresh games), the gap between the best "
        f"and the worst {who} goes from {100 * start.gap:.1f} to {100 * tuned.gap:.1f} points. "
        f"{verdict} A perfectly fair board would show {100 * tuned.chance_gap:.1f} by chance "
        f"(under {100 * tuned.chance_gap_95:.1f} in 19 runs of 20), so what is left is {fair} than "
        "chance explains."
    )
    limit, verdict = goal.max_added_minutes, ""
    if limit is not None:
        met = "is NOT met" if tuned.added_low > limit else "is too close to call"
        verdict = f" The limit of {limit:g} {'is met' if tuned.added_high <= limit else met}."
    yield (
        f"The options add an estimated {tuned.added_minutes:.1f} minutes (95% interval "
        f"{tuned.added_low:.1f} to {tuned.added_high:.1f}), against {start.added_minutes:.1f} at "
        f"the start.{verdict}"
    )


def _changes(start: Rules, tuned: Rules) -> Table:
    def shown(rules: Rules, name: str) -> str:
        return (
            "{} {:+}".format(*rules.board.vignettes[name])
            if name in rules.board.vignettes
            else "none"
        )

    rows = [[name, shown(start, name), shown(tuned, name)] for name in start.board.names]
    rows += [
        [key, str(value), str(getattr(tuned, key))]
        for key, value in start
        if isinstance(value, int)
    ]
    rows = [row for row in rows if row[1] != row[2]]
    return Table(f"{len(rows)} changes", ["", "Start", "Tuned"], rows)


def describe(analysis: Analysis, goal: Goal) -> Content:
    rows = list(figures(analysis, goal).itertuples())
    sentences = [
        text for pair in zip(rows[::2], rows[1::2], strict=True) for text in _sentences(*pair, goal)
    ]
    start, tuned = (analysis.outline.rules(design) for design in DESIGNS)
    metric, label = (
        ("seat_win_rate", "seat {}") if goal.aim == "seat_gap" else ("party_win_rate", "{}")
    )
    charts = []
    for i, lineup in enumerate(analysis.lineups, 1):
        series = {
            d: {label.format(r.subject): point(r) for r in analysis.level_rows(lineup, d, metric)}
            for d in DESIGNS
        }
        charts += forest(
            f"win-rates-{i}",
            f"Win rates with {lineup}, on fresh seeds. The line is par.",
            series,
            "Win rate, %",
            zero=100 / start.players,
        )
    return Content(
        [
            Answer("Is the new design better?", sentences, len(sentences)),
            Answer("What changed?", [], table=_changes(start, tuned)),
        ],
        [Section("The confirmation", charts=charts), common.assumptions_section(analysis)],
    )
