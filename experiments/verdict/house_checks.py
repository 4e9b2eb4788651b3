"""Whether a lineup plays a house rule well enough for its games to say anything of that rule.

A player who may choose must not lose to one who follows a blind habit. So each lineup is challenged
by its own agent, which never takes a kind of action that the rule touches, or always takes one that
the rule adds.
"""

from collections.abc import Sequence

from agents.registry import REGISTRY
from experiments.plan.details import Seats
from experiments.plan.model import Design, Need, with_habit
from experiments.verdict.challenges import PRINTED, Challenge, challenge
from experiments.words.names import KINDS
from experiments.words.say import Words
from sim.kernels.super_joker import KINDS as KINDS_OF_ACTION

_AVOID, _PREFER = "avoid_", "prefer_"
_LEAST_GAIN = 0.02  # of the wins, so that chance alone seldom silences a lineup


def needs(like: Design, variant: str, opponents: Seats, games: int) -> list[Need]:
    """A Python bot has no such habits, so it is taken at its word."""
    rules, (agent, *others) = like.outline.variants[variant], opponents
    if others or agent["name"] not in REGISTRY or "habit" in agent["options"]:
        return []
    printed = {kind.name for kind in KINDS_OF_ACTION.values()}
    followed = {name for file in rules.house_rules for name in file.declared.followed} & printed
    added = [each for each in rules.house.actions if rules.offers(each)]
    habits = [(variant + end, _AVOID + name) for name in sorted(followed) for end in ("", PRINTED)]
    habits += [(variant, _AVOID + each.name) for each in added]
    habits += [(variant, _PREFER + each.name) for each in added if each.takes_turn]
    return [
        challenge(like, name, with_habit(agent, each), opponents, games) for name, each in habits
    ]


def worst_misplay(found: Sequence[Challenge]) -> Challenge | None:
    """A habit that beats par without the house rules too counts only if it now gains more."""
    before = {each.challenger: each.high for each in found if each.variant.endswith(PRINTED)}
    beating = (
        each
        for each in found
        if each.beats_par and each.low > max(each.par, before.get(each.challenger, 0)) + _LEAST_GAIN
    )
    return max(beating, key=lambda each: each.low, default=None)


def misplay_said(say: Words, found: Challenge, lineup: str) -> str:
    habit = found.challenger.rpartition("habit=")[2]
    action = say(KINDS[habit.partition("_")[2]])
    player = say("never chooses “{action}”", action=action)
    if habit.startswith(_PREFER):
        player = say("chooses “{action}” whenever it can", action=action)
    return say(
        "The {lineup} bots play a house rule too badly to give a status: one among them that "
        "{habit} wins {win} of games, where a fair share is {par}.",
        lineup=lineup,
        habit=player,
        win=say.percent(found.win),
        par=say.percent(found.par),
    )
