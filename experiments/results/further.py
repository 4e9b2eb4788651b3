"""Playing what puts a verdict in its place: other base games, each option alone, and cures."""

import hashlib
from collections.abc import Collection, Iterator
from dataclasses import replace

from experiments.plan.lineups import GREEDY
from experiments.plan.model import Cell
from experiments.plan.other_games import changed, other_games
from experiments.plan.plan import Plan
from experiments.results.bench import Ask, proposal
from experiments.results.challenging import play_checks
from experiments.results.companions import play_beside_earlier, side_plan
from experiments.running.runner import Runner
from experiments.storage.companions import FURTHER
from experiments.verdict.checks import Status
from experiments.verdict.judge import Judged
from experiments.verdict.thresholds import FIGURES
from experiments.verdict.topic import Role
from experiments.verdict.topics import effects, length, skill, vignettes
from experiments.verdict.twins import SWITCHES, with_only
from sim.language import say
from sim.packing import pack

_FEWEST, _MOST = 200, 12_000  # games of the judged version, and of any other
_OTHER_GAME, _ONE_OPTION, _BACKERS, _CURE = 0.45, 0.3, 0.5, 0.25  # shares of its games
_EFFECT_ARMS = 6  # enough, in the default study, to show that a gap between effects is halved


def _asks(judged: Judged, stated: Collection[str] | None) -> Iterator[tuple[str, str, Ask]]:
    """Each with its role and its label."""
    case, rules = judged.case, judged.case.rules
    for label, other in ({} if stated is None else other_games(rules, stated)).items():
        yield Role.OTHER_GAME, label, Ask(other, FIGURES, _OTHER_GAME, second_opinions=False)
    if vignettes.PULL.key in judged.figures and (uneven := vignettes.for_backers(rules)):
        yield Role.BACKERS, "", Ask(uneven, (), _BACKERS, second_opinions=False)
    for option in SWITCHES if rules.opinion and rules.holders else ():
        if not case.twins.with_only(case.variant, option):
            figures = length.ADDED.key, skill.EDGE.key
            ask = Ask(with_only(rules, option), figures, _ONE_OPTION, second_opinions=False)
            yield Role.ONE_OPTION, option, ask
    for problem in judged.having(Status.PROBLEM):
        keys = [skill.EDGE.key, *(figure.key for figure in problem.topic.figures)]
        arms = _EFFECT_ARMS if effects.STRENGTH.key in problem.figures else 1
        for number, changes in enumerate(problem.topic.cures(problem)):
            if cured := changed(rules, changes):
                yield problem.topic.name, str(number), Ask(cured, keys, _CURE, arms=arms)


def play_further(
    judged: Judged, plan: Plan, runner: Runner, stated: Collection[str] | None
) -> None:
    """At its main table, on its deals. With the keys that are `stated`, the others are varied.

    `greedy` plays the cures too, if it played the version. A table that has not practised a change
    may seem to be cured only because it plays that change badly.
    """
    case, table = judged.case, plan.lineups.get(next(iter(judged.case.tables), ""))
    if table is None or not table.is_uniform or case.distrust:
        return
    if (games := min(*case.analysis.played(table.label, [case.variant]), _MOST)) < _FEWEST:
        return
    asks: dict[str, Ask] = {}
    roles: dict[str, dict[str, str]] = {}
    for role, label, ask in _asks(judged, stated):
        # Named after its rules, since a later study of this folder may ask for others.
        name = hashlib.sha256(pack(ask.rules).tobytes()).hexdigest()[:8]
        earlier = asks.get(name, ask)
        asks[name] = Ask(
            ask.rules,
            {*ask.figures, *earlier.figures},
            max(ask.share, earlier.share, _FEWEST / games),
            ask.second_opinions or earlier.second_opinions,
            max(ask.arms, earlier.arms),
        )
        roles.setdefault(role, {})[label] = name
    if not asks:
        return
    tables = [(table, games)]
    if GREEDY in case.tables[1:] and GREEDY in plan.lineups:
        own = min(*case.analysis.played(GREEDY, [case.variant]), _MOST)
        tables.append((plan.lineups[GREEDY], max(own, games)))
    proposed = proposal(asks, tables)
    lineups = {lineup.label: lineup for lineup, _ in proposed.lineups}
    notes = proposed.outline.notes | {"roles": {case.variant: roles}, "lineups": list(lineups)}
    cells = {Cell(v, t.label): n for t, counts in proposed.lineups for v, n in counts.items()}
    more = side_plan(plan, replace(proposed.outline, kind=FURTHER, notes=notes), lineups, cells)
    runner.tell(say("Playing the versions that the verdict is set against."))
    folder = play_beside_earlier(more, case.analysis.folder.path / FURTHER, runner)
    play_checks(folder, more, list(asks), runner)
