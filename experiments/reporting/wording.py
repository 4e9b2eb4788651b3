"""Putting an effect into words, and only as strongly as the games allow."""

import math
import shlex
from collections.abc import Sequence

from agents.registry import REGISTRY
from experiments.analysis.analysis import Analysis, Row
from experiments.analysis.effects import SYMMETRY
from experiments.analysis.estimator import ALPHA
from experiments.analysis.metrics import METRICS

FEWEST_GAMES = 30  # below this the intervals are not trusted for any claim
RULEBOOK_MINUTES = (10, 15)
# Ruling out only effects larger than this says little, so the text asks for more games instead.
_TELLING_RATE, _TELLING_SHARE = 0.05, 0.05
_UNITS = {"winning_margin": "points", "play_minutes": "minutes", "handling_minutes": "minutes"}
_NAMES = {"opinion": "the vignettes", "super_joker": "the Super Joker", "both": "both options"}


def option_name(variant: str) -> str:
    return _NAMES.get(variant, variant)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def listing(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def players(lineup: str) -> str:
    return f"With {lineup}" if "," in lineup else f"With {lineup} players"


def who_plays(analysis: Analysis) -> str:
    """The agents in a few words each, for a reader who has never met them."""
    names = [agent["name"] for lineup in analysis.design.lineups.values() for agent in lineup]
    known = [f"{name} {REGISTRY[name].about}" for name in dict.fromkeys(names) if name in REGISTRY]
    return f"The players are programs, not people{': ' * bool(known)}{'; '.join(known)}."


def figure(value: float, metric: str, signed: bool = False, width: float = math.inf) -> str:
    """A number in the metric's display scale, where rates are percentages.

    A small value gets more digits, and so does one whose interval is only `width` wide.
    """
    if math.isnan(value):
        return "?"
    scale, small = (100, 0.095) if METRICS[metric].is_rate else (1, 2)
    value, digits = value * scale, 1
    if abs(value) < small or width * scale < 0.2:
        digits = 3 if 0 < abs(value) < 0.0095 else 2
    return f"{value:{'+' if signed else ''}z.{digits}f}"


def _figures(row: Row, value: float, signed: bool) -> list[str]:
    return [figure(x, row.metric, signed, row.high - row.low) for x in (value, row.low, row.high)]


def level(value: float, metric: str) -> str:
    return figure(value, metric) + "%" * METRICS[metric].is_rate


def amount(value: float, metric: str, signed: bool = False) -> str:
    unit = "points" if METRICS[metric].is_rate else _UNITS.get(metric, metric)
    plain = unit in ("points", "minutes", "rounds", "elections", "decisions")
    return f"{figure(value, metric, signed)} {unit if plain else 'a game'}"


def interval(row: Row) -> str:
    low, high = (figure(value, row.metric, True) for value in (row.low, row.high))
    return f"95% interval {low} to {high}"


def effect_cell(row: Row | None) -> str:
    """For a table. A star marks what survives the allowance for many comparisons."""
    if row is None:
        return ""
    difference, low, high = _figures(row, row.difference, True)
    mark = f" ({SYMMETRY})" if row.note == SYMMETRY else " *" * detected(row)
    return f"{difference} [{low}, {high}]{mark}"


def level_cell(row: Row | None) -> str:
    if row is None:
        return ""
    value, low, high = _figures(row, row.value, False)
    return f"{value}{'%' * METRICS[row.metric].is_rate} [{low}, {high}]"


def detected(row: Row) -> bool:
    return row.p_adjusted < ALPHA and row.games >= FEWEST_GAMES and row.note != SYMMETRY


def _bound(rows: Sequence[Row]) -> float:
    bounds = [max(abs(row.low_adjusted), abs(row.high_adjusted)) for row in rows]
    return math.inf if any(map(math.isnan, bounds)) else max(bounds)


def more_games(analysis: Analysis, lineup: str, games: float) -> str:
    """The command that plays enough games, with the number rounded up to two digits."""
    step = 10 ** max(int(math.log10(games)) - 1, 0)
    words = [
        *analysis.design.command,
        "--agents",
        lineup,
        "--games",
        str(math.ceil(games / step) * step),
    ]
    return f"`{shlex.join(words)}`"


def nothing_found(analysis: Analysis, rows: Sequence[Row], what: str) -> str:
    """Say how large an effect is ruled out, or that there were too few games."""
    metric, bound = rows[0].metric, _bound(rows)
    if all(row.note == SYMMETRY for row in rows):
        return f"any change in {what} is {SYMMETRY}"
    scale = max(abs(rows[0].reference_value), 1.0)
    telling = _TELLING_RATE if METRICS[metric].is_rate else _TELLING_SHARE * scale
    games = min(row.games for row in rows)
    if games >= FEWEST_GAMES and bound <= telling:
        if bound < 1e-9:
            return f"no game differed in {what}"
        return (
            f"no change in {what} is detected, and one of more than {amount(bound, metric)} "
            "is ruled out"
        )
    needed = 5000.0
    if games >= FEWEST_GAMES and math.isfinite(bound):
        needed = max(
            row.games * ((row.high_adjusted - row.difference) / (telling / 2)) ** 2 for row in rows
        )
    command = more_games(analysis, rows[0].lineup, max(needed, 2 * max(row.games for row in rows)))
    return f"there were too few games ({games:,}) to tell about {what}; {command} would settle it"


def change(analysis: Analysis, row: Row, what: str) -> str:
    """A clause such as "its win rate rises from 25.0% to 31.2% (+6.2 points, ...)"."""
    if not detected(row):
        return nothing_found(analysis, [row], what)
    before, after = (level(value, row.metric) for value in (row.reference_value, row.value))
    verb = "rises" if row.difference > 0 else "falls"
    return (
        f"{what} {verb} from {before} to {after} ({amount(row.difference, row.metric, True)}, "
        f"{interval(row)})"
    )


def shifts(analysis: Analysis, rows: Sequence[Row], what: str, name: str = "{}") -> str:
    """A clause on the win rates of several subjects: those that moved, or that none did."""
    moved = sorted(filter(detected, rows), key=lambda row: -abs(row.difference))
    if not moved:
        return nothing_found(analysis, rows, f"any {what}'s win rate")
    parts = [
        f"{name.format(r.subject)} by {amount(r.difference, r.metric, True)}" for r in moved[:4]
    ]
    parts[0] += f" ({interval(moved[0])})"
    others = [f"{len(moved) - 4} more by less"] * (len(moved) > 4)
    return f"the win rate changes for {listing(parts + others)}"


def added_length(
    analysis: Analysis, lineup: str, variant: str, reference: str | None = None
) -> str | None:
    """A clause with the counts, then a sentence with the minutes and what they are made of."""
    counts = [
        analysis.effect(lineup, variant, m, "", reference)
        for m in ("rounds", "elections", "decisions")
    ]
    minutes, play, handling = (
        analysis.effect(lineup, variant, metric, "", reference)
        for metric in ("minutes", "play_minutes", "handling_minutes")
    )
    if minutes is None or play is None or handling is None:
        return None
    moved = [amount(row.difference, row.metric, True) for row in counts if row and detected(row)]
    text = (
        f"a game changes by {listing(moved)}"
        if moved
        else nothing_found(analysis, counts[2:], "the number of decisions")
    )
    if not detected(minutes):
        if minutes.games < FEWEST_GAMES:
            return f"{text}."
        return f"{text}. At the assumed paces, {nothing_found(analysis, [minutes], 'the minutes')}."
    return (
        f"{text}. At the assumed paces that is {amount(minutes.difference, 'minutes', True)} on "
        f"{minutes.reference_value:.0f} ({interval(minutes)}): "
        f"{figure(play.difference, 'minutes', True)} from extra play and "
        f"{figure(handling.difference, 'minutes', True)} of assumed handling time."
    )


def beside_rulebook(row: Row) -> str:
    low, high = RULEBOOK_MINUTES
    quote = f"the rulebook's \u201c{low} or {high} minutes\u201d"
    if row.games >= FEWEST_GAMES:
        if row.high_adjusted < low:
            return f"That is less than {quote}."
        if row.low_adjusted > high:
            return f"That is more than {quote}."
        if low <= row.low_adjusted and row.high_adjusted <= high:
            return f"That is within {quote}, which proves nothing."
    return f"These games cannot say how that compares with {quote}."
