"""From estimates and their errors to rows with intervals and tests."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from experiments.stats.estimator import half_width, holm, p_value
from experiments.stats.metrics import METRICS
from experiments.stats.row_table import RowTable
from experiments.stats.rows import ADDITIVE, PAR, Effect, Level

LEVEL_COLUMNS, EFFECT_COLUMNS = list(Level._fields), list(Effect._fields)
_FAMILY = ["lineup", "metric"]  # rows that are adjusted together


def with_interval_named(rows: pd.DataFrame) -> pd.DataFrame:
    """A row of effects has two figures, and a reader could take the interval for either's."""
    return rows.assign(interval_of="difference" if "difference" in rows else "value")


def _are_gaps(table: pd.DataFrame) -> pd.Series:
    return table["metric"].isin([name for name, metric in METRICS.items() if metric.is_gap])


def with_intervals(rows: list[tuple[Any, ...]]) -> pd.DataFrame:
    table = pd.DataFrame(rows, columns=[*LEVEL_COLUMNS[:5], "error", "games"])
    table = table.astype({"value": float, "error": float, "games": int}).dropna(subset="value")
    width = half_width(table["error"].to_numpy(), table["games"].to_numpy())
    table = table.assign(low=table["value"] - width, high=table["value"] + width)
    rates = table["metric"].isin([name for name, metric in METRICS.items() if metric.is_rate])
    for bounded, least in ((rates & ~_are_gaps(table), 0), (_are_gaps(table), -1)):
        table.loc[bounded, ["low", "high"]] = table.loc[bounded, ["low", "high"]].clip(least, 1)
    table.loc[~rates, "low"] = table.loc[~rates, "low"].clip(lower=0)  # counts and lengths
    return table[LEVEL_COLUMNS].reset_index(drop=True)


def _possible_differences(table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The least and the most that each difference can be, since a rate lies within 0 to 1."""
    other = ~table["metric"].isin([name for name, metric in METRICS.items() if metric.is_rate])
    cases = [other | _are_gaps(table), table["reference"] == PAR, table["reference"] == ADDITIVE]
    par = table["reference_value"].to_numpy()
    return np.select(cases, [-np.inf, -par, -2], -1), np.select(cases, [np.inf, 1 - par, 2], 1)


def _with_widths(table: pd.DataFrame, low: str, high: str, looks: Any) -> pd.DataFrame:
    width = half_width(table["error"].to_numpy(), table["games"].to_numpy(), looks)
    difference, (least, most) = table["difference"].to_numpy(), _possible_differences(table)
    ends = {low: (difference - width).clip(least), high: (difference + width).clip(max=most)}
    return table.assign(**ends)


def _unadjusted(rows: list[tuple[Any, ...]], earlier: RowTable[Effect]) -> pd.DataFrame:
    """Effects that are not among the `earlier` ones, each with its own p in `p_adjusted`."""
    stored = (earlier.by_metric(*key).values() for key in {row[:2] for row in rows})
    known = {each[:5] for metrics in stored for effects in metrics for each in effects}
    table = pd.DataFrame(
        [row for row in rows if row[:5] not in known],
        columns=[*EFFECT_COLUMNS[:7], "error", "games", "paired", "note"],
    )
    table = table.astype({"value": float, "reference_value": float, "error": float, "games": int})
    table = table.dropna(subset=["value", "reference_value"]).drop_duplicates(EFFECT_COLUMNS[:5])
    difference = (table["value"] - table["reference_value"]).to_numpy()
    p = p_value(difference, table["error"].to_numpy(), table["games"].to_numpy())
    table = _with_widths(table.assign(difference=difference, p_adjusted=p), "low", "high", 1)
    return table.reindex(columns=EFFECT_COLUMNS)


def with_tests(batches: Iterable[list[tuple[Any, ...]]]) -> RowTable[Effect]:
    """A family spans the batches, so the rows are adjusted in a second pass."""
    unadjusted, adjusted, found = RowTable(Effect), RowTable(Effect), defaultdict(list)
    for rows in batches:
        table = _unadjusted(rows, unadjusted)
        unadjusted.add(table)
        for family, p in table.groupby(_FAMILY)["p_adjusted"]:
            found[family].append(p.to_numpy(copy=True))
    families = {family: holm(np.concatenate(each)) for family, each in found.items()}
    done: Counter[tuple[str, str]] = Counter()
    for table in unadjusted.parts():
        p, looks = np.empty(len(table)), np.empty(len(table))
        for family, at in table.groupby(_FAMILY).indices.items():
            p[at], looks[at] = families[family][done[family] :][: len(at)], len(families[family])
            done[family] += len(at)
        adjusted.add(
            _with_widths(table.assign(p_adjusted=p), "low_adjusted", "high_adjusted", looks)
        )
    return adjusted
