"""Whether an effect depends on the players, and whether an option rewards skill."""

import itertools
from collections.abc import Sequence

import numpy as np

from experiments.analysis.analysis import Analysis, Row
from experiments.analysis.estimator import ALPHA, holm, p_value
from experiments.reporting import wording
from experiments.reporting.charts import forest, point
from experiments.reporting.common import KEY
from experiments.reporting.content import Answer, Content, Section, Table

Headline = tuple[str, str, str, str]  # label, variant, metric, subject


def disagreements(headlines: dict[str, Sequence[Row | None]]) -> dict[str, list[str]]:
    """For each headline, the pairs of tables whose effects differ, by Holm over all the pairs."""
    pairs = [
        (label, a, b)
        for label, rows in headlines.items()
        for a, b in itertools.combinations(
            [r for r in rows if r and r.games >= wording.FEWEST_GAMES], 2
        )
    ]
    p = p_value(
        np.array([a.difference - b.difference for _, a, b in pairs]),
        np.array([np.hypot(a.error, b.error) for _, a, b in pairs]),
        np.array([min(a.games, b.games) for _, a, b in pairs]),
    )
    found: dict[str, list[str]] = {label: [] for label in headlines}
    for (label, a, b), adjusted in zip(pairs, holm(p), strict=True):
        if adjusted < ALPHA:
            found[label].append(f"{a.lineup} and {b.lineup}")
    return found


def add_tables_side_by_side(
    content: Content, analysis: Analysis, headlines: Sequence[Headline]
) -> None:
    effects: dict[str, Sequence[Row | None]] = {
        label: found
        for label, *key in headlines
        if any(found := [analysis.effect(lineup, *key) for lineup in analysis.tables])
    }
    if len(analysis.tables) < 2 or not effects:
        return
    differing = disagreements(effects)
    rows = [
        [
            label,
            *map(wording.effect_cell, found),
            f"\u2691 {'; '.join(differing[label])}" if differing[label] else "none detected",
        ]
        for label, found in effects.items()
    ]
    flagged = [label for label in effects if differing[label]]
    sentence = (
        f"The tables disagree on {len(flagged)} of {len(effects)} headline effects, so the size of "
        "those depends on how people play. They are flagged in the table below."
        if flagged
        else (
            "No disagreement between the tables is detected. The table below shows how much "
            "room the intervals leave for one."
        )
    )
    content.answers.append(Answer("Do weak and strong players agree?", [sentence]))
    content.sections.insert(
        0,
        Section(
            "Headline effects, table by table",
            [
                "Each column is a table of one kind of agent: novice is weak, greedy is scripted, "
                "and montecarlo and ismcts search. A flag marks tables whose effects differ by a "
                f"test of that difference. Rates are in percentage points. {KEY}"
            ],
            tables=[
                Table(
                    "Change from the baseline", ["Effect", *analysis.tables, "Disagreement"], rows
                )
            ],
        ),
    )


def _verdict(analysis: Analysis, row: Row, option: str, strong: str) -> str:
    clause = wording.change(analysis, row, f"{strong}'s win rate")
    verdict = (
        ", so it rewards skill" if row.difference > 0 else ", so it adds luck"
    ) * wording.detected(row)
    return f"With {option} on, at the table {row.lineup}, {clause}{verdict}."


def add_skill_or_luck(content: Content, analysis: Analysis, variants: Sequence[str]) -> None:
    leads, rest, series = list[str](), list[str](), {}
    for lineup in analysis.lineups:
        before = analysis.level_rows(lineup, analysis.outline.baseline, "agent_win_rate")
        if len(before) < 2:
            continue
        strong = max(before, key=lambda row: row.value)
        rows = {
            v: row
            for v in variants
            if (row := analysis.effect(lineup, v, "agent_win_rate", strong.subject))
        }
        series[f"{strong.subject} in {lineup}"] = {
            variant: point(row) for variant, row in rows.items()
        }
        if not strong.low > 1 / analysis.outline.rules(analysis.outline.baseline).players:
            leads.append(
                f"At the table {lineup} no agent is clearly the strongest, so it cannot say."
            )
            continue
        verdicts = [
            _verdict(analysis, row, wording.option_name(v), strong.subject)
            for v, row in rows.items()
        ]
        leads += verdicts[:1]
        rest += verdicts[1:]
    if leads:
        question = "Do the options reward skill or luck?"
        content.answers.append(Answer(question, leads + rest, len(leads)))
        caption = (
            "The strongest agent's edge over weaker ones, option on against off. To the "
            "right, skill counts for more."
        )
        content.sections.append(
            Section(
                "Skill or luck",
                charts=forest(
                    "skill", caption, series, "Change in its win rate, percentage points"
                ),
            )
        )
