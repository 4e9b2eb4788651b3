"""What a changed version of the rules does to the problems that a verdict finds."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import pandas as pd

from experiments.analysis import measures
from experiments.analysis.analysis import Analysis
from experiments.analysis.measures import Measure
from experiments.analysis.thresholds import Thresholds
from experiments.analysis.verdict import AT_LEAST, Check, Status, judge
from experiments.storage.minutes import SUPER_JOKER_COLUMNS
from sim.rules import Rules

METRICS = (*measures.NEEDED, *SUPER_JOKER_COLUMNS)
# A figure goes by the name of its threshold.
MINUTES, USE, STRENGTH, SKILL = "added_minutes", "effect_use", "effect_gap", "skill_edge"
FIGURES = ("seat_gap", "party_gap", USE, STRENGTH, "shared_wins", SKILL, MINUTES)
# A card is gutted below this share of its plays, or when its best effect gains a sole holder less.
FEWEST_PLAYS, LEAST_WORTH = 1 / 3, 0.05


@dataclass(frozen=True)
class Health:
    """One set of rules, as some tables find it. Its plain numbers are the leading table's."""

    rules: Rules
    checks: Mapping[str, Check]  # by figure, for those that were measured
    minutes: float
    plays: float  # of the Super Joker, in a game
    worth: float | None  # of its best effect alone, to a sole holder's win rate

    @property
    def problems(self) -> list[str]:
        return [name for name, c in self.checks.items() if c.says(c.lead) == Status.PROBLEM]

    @property
    def suspects(self) -> list[str]:
        """Over their thresholds, but on too few games to be called problems."""
        over = [name for name, check in self.checks.items() if not passes(check, check.lead)]
        return [name for name in over if name not in self.problems]

    @property
    def mainstay(self) -> str | None:
        """The effect that the card is most played for."""
        use = self.checks.get(USE)
        return use.lead.best if use and use.lead.rates else None

    def guts(self, start: "Health") -> bool:
        """Weakening the card until it hardly matters would cure much, and is no cure."""
        if self.plays < FEWEST_PLAYS * start.plays:
            return True
        if self.worth is None or start.worth is None:
            return False
        return self.worth < min(LEAST_WORTH, start.worth / 2)


def examine(
    analysis: Analysis, variant: str, thresholds: Thresholds, lineups: Sequence[str]
) -> Health:
    """The verdict's own checks. Those of the effects' use become one, of the least used."""
    judged = judge(analysis, variant, thresholds, lineups)
    found = [check for each in judged.topics.values() for check in each.checks if check.measures]
    checks = {}
    for name in FIGURES:
        if alike := [check for check in found if check.name == name]:
            tables = zip(*(check.measures for check in alike), strict=True)
            least = tuple(min(table, key=lambda each: each.value) for table in tables)
            checks[name] = replace(alike[0], measures=least, subject="")

    def level(metric: str) -> float:
        return analysis.level_rows(lineups[0], variant, metric)[0].value

    rules, worth = analysis.outline.rules(variant), None
    if strength := checks.get(STRENGTH):
        worth = strength.lead.rates[strength.lead.best].value - 1 / rules.players
    return Health(rules, checks, level("minutes"), sum(map(level, SUPER_JOKER_COLUMNS)), worth)


def excess(check: Check, value: float) -> float:
    """How far a value is on the wrong side of the threshold; negative on the right side."""
    return check.threshold - value if check.name in AT_LEAST else value - check.threshold


def estimate(measure: Measure) -> float:
    return 0.0 if measure.exact else measure.value


def passes(check: Check, measure: Measure) -> bool:
    """By its estimate alone."""
    return excess(check, estimate(measure)) <= 0


class Outcome(StrEnum):
    CURED = "cured"
    FAILED = "failed"  # the search took it for cured, and a table still shows the problem
    UNSETTLED = "unsettled"  # the same, but the games cannot tell
    DISPUTED = "disputed"  # the leading table passes, as the search foresaw that another would not
    EASED = "eased"
    REMAINS = "remains"
    WORSE = "worse"
    BROKEN = "broken"  # a new problem
    FINE = "fine"  # no problem was shown, before or after


class Standing(StrEnum):
    CONFIRMED = "confirmed"
    PARTLY = "partly"  # it cures something, but not all that the search expected
    HARMFUL = "harmful"  # it cures something, and brings a new problem
    UNSETTLED = "unsettled"  # no cure is shown, and none is refuted
    FAILED = "failed"
    TOO_LONG = "too_long"
    GUTTED = "gutted"


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    after: Measure  # at the table that decided it


def ailing(check: Check) -> list[Measure]:
    """The tables that show a problem."""
    return [each for each in check.measures if check.says(each) == Status.PROBLEM]


def needs_cure(check: Check, aimed: bool) -> bool:
    """A problem that the search saw counts only if the confirming games give some sign of it."""
    if check.says(check.lead) == Status.PROBLEM:
        return True
    return aimed and (bool(ailing(check)) or not passes(check, check.lead))


def _result(before: Check, after: Check, aimed: bool, expected: bool) -> Result:
    """Both checks list the same kinds of table, in the same order."""
    was, now, ill = before.lead, after.lead, ailing(after)
    if not needs_cure(before, aimed):
        tables = zip(before.measures, after.measures, strict=False)
        new = [each for old, each in tables if each in ill and passes(before, old)]
        return Result(Outcome.BROKEN, new[0]) if new else Result(Outcome.FINE, now)
    unconvinced = [each for each in after.measures if not passes(after, each)]
    if after.status == Status.OK and not unconvinced:
        return Result(Outcome.CURED, now)
    if expected or passes(after, now):
        if ill:
            return Result(Outcome.FAILED if expected else Outcome.DISPUTED, ill[0])
        return Result(Outcome.UNSETTLED, [*unconvinced, now][0])
    if now.high < was.low or was.high < now.low:
        better = excess(after, now.value) < excess(before, was.value)
        return Result(Outcome.EASED if better else Outcome.WORSE, now)
    return Result(Outcome.REMAINS, now)


@dataclass(frozen=True)
class Version:
    """A version on fresh seeds, beside the starting rules."""

    number: int
    health: Health
    results: Mapping[str, Result]  # by figure
    standing: Standing

    def figures(self, *outcomes: Outcome) -> list[str]:
        return [name for name, result in self.results.items() if result.outcome in outcomes]


def confirmed(
    number: int,
    start: Health,
    health: Health,
    aims: Collection[str],
    expected: Collection[str],
    strict_minutes: bool,
) -> Version:
    """`aims` are the problems that the search set out to cure, and `expected` those it did."""
    results = {
        name: _result(start.checks[name], check, name in aims, name in expected)
        for name, check in health.checks.items()
        if name in start.checks
    }
    outcomes = {result.outcome for result in results.values()}
    length = health.checks.get(MINUTES)
    if strict_minutes and length and not passes(length, length.lead):
        standing = Standing.TOO_LONG
    elif health.guts(start):
        standing = Standing.GUTTED
    elif Outcome.CURED not in outcomes:
        unsettled = all(results[name].outcome == Outcome.UNSETTLED for name in expected)
        standing = Standing.UNSETTLED if unsettled else Standing.FAILED
    elif Outcome.BROKEN in outcomes:
        standing = Standing.HARMFUL
    elif any(results[name].outcome in (Outcome.FAILED, Outcome.UNSETTLED) for name in expected):
        standing = Standing.PARTLY
    else:
        standing = Standing.CONFIRMED
    return Version(number, health, results, standing)


def changed_keys(start: Rules, version: Rules) -> list[str]:
    return [key for key, value in version if value != getattr(start, key)]


@dataclass(frozen=True)
class Terms:
    """How the search was run."""

    searcher: str
    adapting_games: int
    most_changes: int
    kept: Sequence[str]  # the settings that it was not to touch


@dataclass(frozen=True)
class Rebalancing:
    """All that `caid rebalance` found."""

    start: Health  # on the same fresh seeds as the versions
    versions: Sequence[Version]
    aims: Sequence[str]  # the problems that the searching agent saw
    tried: int
    # For each aim that no version was expected to cure: the search's best try, if any helped.
    nearest: Mapping[str, Health | None]

    @property
    def recommended(self) -> Version | None:
        """It cures most. Among equals, it has no failed cure, harms least and changes least."""

        def rank(version: Version) -> tuple[int, ...]:
            changes = len(changed_keys(self.start.rules, version.health.rules))
            cured, worse = map(version.figures, (Outcome.CURED, Outcome.WORSE))
            return -len(cured), version.standing != Standing.CONFIRMED, len(worse), changes

        sound = (Standing.CONFIRMED, Standing.PARTLY)
        return min((v for v in self.versions if v.standing in sound), key=rank, default=None)

    def closest(self, name: str) -> Version | None:
        """The version that does most for a problem, if the search saw no design do more."""

        def left(health: Health) -> float:
            return excess(health.checks[name], estimate(health.checks[name].lead))

        helping = [v for v in self.versions if name in v.figures(Outcome.EASED, Outcome.UNSETTLED)]
        best, other = (
            min(helping, key=lambda v: left(v.health), default=None),
            self.nearest.get(name),
        )
        return None if best and other and left(other) < left(best.health) else best

    def frame(self) -> pd.DataFrame:
        """The rows of confirmation.csv. The starting rules are version 0."""
        return pd.DataFrame(
            row
            for version in (None, *self.versions)
            for row in _rows(version.health if version else self.start, version)
        )


def _rows(health: Health, version: Version | None) -> Iterator[dict[str, object]]:
    for name, check in health.checks.items():
        result = version.results.get(name) if version else None
        for each in check.measures:
            yield {
                "version": version.number if version else 0,
                "lineup": each.lineup,
                "figure": name,
                "value": each.value,
                "low": each.low,
                "high": each.high,
                "threshold": check.threshold,
                "status": check.says(each).value,
                "outcome": result.outcome.value if result else "",
                "games": each.games,
            }
