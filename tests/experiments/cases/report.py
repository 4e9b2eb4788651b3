"""The endings of the keys of report.po that the code builds, as in say(f"effect.{name}")."""

from typing import Literal, get_args, get_origin

from agents.habits import HABITS
from experiments.analysis import (
    challenges,
    conduct,
    draws,
    gaps,
    in_force,
    lengths,
    luck,
    priorities,
    readings,
    robustness,
)
from experiments.analysis.metrics import METRICS
from experiments.design import scenarios
from experiments.reporting import (
    background,
    common,
    settings,
    skill,
    studies,
)
from experiments.reporting.studies import comparison
from experiments.storage.minutes import SUPER_JOKER_COLUMNS
from experiments.studies import exploit, options, vignettes
from experiments.watching import telling_games
from sim import Rules, Seconds
from sim.rules import EFFECTS

FINDINGS = [finding.name for finding in readings.FINDINGS if not finding.is_contest]
CONTESTS = [finding.name for finding in readings.FINDINGS if finding.is_contest]
PLAUSIBLE = scenarios.plausible_values(Rules())
TRIED = [(key, value) for key in PLAUSIBLE if key != "hand" for value in PLAUSIBLE[key]]


def allowed(key):
    """Every value of a setting that is a number, a word or a flag."""
    kind, bounds = Rules.model_fields[key].annotation, Rules.about()[key].bounds
    if bounds:
        return range(bounds[0], bounds[1] + 1)
    return get_args(kind) if get_origin(kind) is Literal else (False, True) * (kind is bool)


ALLOWED = [(key, value) for key in Rules.model_fields for value in allowed(key)]
CASES = {
    "above": FINDINGS,
    "answer.number": {key for key, value in TRIED if not settings.case(key, value)},
    "answer.word": {settings.case(*pair) for pair in TRIED} - {None},
    "ask": PLAUSIBLE,
    "assumed": background.FIXED,
    "below": FINDINGS,
    "count": [*lengths.COUNTS, *SUPER_JOKER_COLUMNS],
    "deal.sway": luck.Sway,
    "draw.label": draws.TRAITS,
    "draw.player": draws.TRAITS,
    "effect": EFFECTS,
    "effect_heading": EFFECTS,
    "exploit.differs": ["count_more", "count_less", "share_more", "share_less"],
    "exploit.does": [*conduct.COUNTS, *conduct.SHARES],
    "exploit.forbids": HABITS,
    "exploit.habit": HABITS,
    "exploit.kind": set(challenges.Kind) - {challenges.Kind.HABIT},
    "exploit.meaning": challenges.Kind,
    "exploit.omitted": exploit.Omission,
    "exploit.price": [challenges.Price.COSTS, challenges.Price.GAINS],
    "exploit.verdict": challenges.Verdict,
    "joker.by_value": ["ballot", "card"],
    "joker.strength": ["best", "too_strong"],
    "layouts.evenness": ["matters", "unclear"],
    "layouts.few_games": vignettes.KINDS,
    "layouts.series": vignettes.KINDS,
    "layouts.spread": vignettes.KINDS,
    "leads": CONTESTS,
    "move.plain": set(priorities.HEADLINES) - set(CONTESTS),
    "name.effect": EFFECTS,
    "no_leader": CONTESTS,
    "metric": [*common.FEEL, *common.LENGTH],
    "option": skill.OPTIONS,
    "options.figure": options.SIDE_BY_SIDE,
    "pace": Seconds.model_fields,
    "plays": SUPER_JOKER_COLUMNS,
    "precision": ["met", "missed"],
    "row": [*comparison.ROWS, *(name for name, metric in METRICS.items() if metric.brief)],
    "rule.number": {key for key, value in ALLOWED if not settings.case(key, value)},
    "rule.word": {settings.case(*pair) for pair in ALLOWED} - {None},
    "rulebook": lengths.BesideRulebook,
    "scenario.all": [scenarios.JOINT, scenarios.MIXED, scenarios.HINTED],
    "scenario.one": [scenarios.JOINT, scenarios.MIXED],
    "scenario.some": [scenarios.JOINT, scenarios.MIXED],
    "size.equal": ["base", "both"],
    "size.unequal": ["base", "both"],
    "source": in_force.Source,
    "status": set(robustness.Status) - {robustness.Status.NO_LEADER},
    "title": studies.KINDS,
    "tournament.short": ["clear", "close"],
    "tune.design": gaps.DESIGNS,
    "tune.gap": ["party_win_rate", "seat_win_rate"],
    "tune.limit": gaps.Fit,
    "tune.remainder": gaps.Remainder,
    "tune.trend": gaps.Trend,
    "watch.game": telling_games.KINDS,
}
