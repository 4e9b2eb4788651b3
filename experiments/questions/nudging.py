"""Finding the gentlest nudge that has `learned` play an effect of the Super Joker."""

from agents.learned.nudges import LAST, Nudge
from agents.selfplay.table import play
from agents.spec import AgentSpec
from sim.kernels.effects import EFFECTS
from sim.kernels.effects.effect import Effect
from sim.kernels.layout import MOVEMENT
from sim.rules import Rules

# A nudged player plays the effect in this share of the rounds, but not in every game.
_SHARE, _MOST_PLAYS = 0.15, 0.7
_GAMES, _HALVINGS = 60, 6
_WEAKEST, _STRONGEST = -1.0, 7.0  # as powers of two


def _nudges(effect: Effect, by: float, when: str) -> list[Nudge]:
    """An effect of the elections needs the card to be kept until then."""
    if effect.phase == MOVEMENT:
        return [Nudge(effect.kind.name, by, round=when)]
    kept = (Nudge(each.kind.name, -by, round=when) for each in EFFECTS if each.phase == MOVEMENT)
    return [Nudge(effect.kind.name, by / 2, round=when), *kept]


def _progress(rules: Rules, table: list[AgentSpec], effect: Effect, seed: int) -> float:
    """The first agent's plays of it, as a share of those wanted."""
    played = play(rules, tuple(table), seed, 1, _GAMES)
    games, rows = played.outcomes, played.super_jokers
    own_seats = (played.seatings.argmin(axis=1) + 1).repeat(games["super_jokers"].sum(axis=1))
    plays = ((rows["seat"] == own_seats) & (rows["effect"] == EFFECTS.index(effect))).sum()
    wanted = min(_SHARE * games["rounds"].mean(), _MOST_PLAYS) * len(rules.holders) / rules.players
    return plays / _GAMES / wanted


def nudged_table(rules: Rules, agent: AgentSpec, name: str, seed: int) -> list[AgentSpec]:
    """A nudged player among others like it. Empty if no nudge gets the effect played."""
    effect = next(each for each in EFFECTS if each.name == name)

    def table(power: float, when: str) -> list[AgentSpec]:
        nudged = agent.nudged(_nudges(effect, round(2**power, 1), when))
        return [nudged, *[agent] * (rules.players - 1)]

    # The best moment for an effect that rests the card is the last round, if that is enough.
    for when, enough in ((LAST, 1.0), ("", 0.5)) if rules.effect[name].rest else (("", 0.5),):
        weak, strong = _WEAKEST, _STRONGEST
        for _ in range(_HALVINGS):
            middle = (weak + strong) / 2
            if _progress(rules, table(middle, when), effect, seed) >= 1:
                strong = middle
            else:
                weak = middle
        if _progress(rules, table(strong, when), effect, seed) >= enough:
            return table(strong, when)
    return []
