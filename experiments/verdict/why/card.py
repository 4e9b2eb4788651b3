"""Explanations that turn on how the Super Joker is played."""

from collections.abc import Iterator, Sequence

import numpy as np

from experiments.stats.rows import mean_of
from experiments.verdict.topic import Judgement
from experiments.verdict.why.evidence import Evidence, Why, bars, is_more
from experiments.words.names import EFFECT_LABELS, EFFECTS
from experiments.words.say import Words
from sim.events import Announcement, Election, Event, Turn
from sim.kernels import effects

_OFTEN, _MOSTLY = 1 / 3, 2 / 3


def _elections(events: Sequence[Event]) -> Iterator[tuple[int | None, bool]]:
    """Each election's Super Move out of its district, if any, and whether it had no contest."""
    super_moves: dict[str | None, int] = {}
    for at, event in enumerate(events):
        if isinstance(event, Announcement):
            super_moves = {}
        elif isinstance(event, Turn) and event.action.kind == "super_move":
            super_moves[event.action.origin] = at
        elif isinstance(event, Election):
            yield super_moves.get(event.district), len(event.candidates) < 2


def cleared_districts(say: Words, judgement: Judgement, evidence: Evidence) -> Why | None:
    if not any(check.lead.rates and check.lead.best == "move" for check in judgement.checks[:1]):
        return None
    found = [(i, *each) for i, game in enumerate(evidence.watched) for each in _elections(game)]
    after = mean_of(np.array([is_clear for _, at, is_clear in found if at]))
    others = mean_of(np.array([is_clear for _, at, is_clear in found if not at]))
    if not (is_more(after, _OFTEN) and is_more(after, others)):
        return None
    text = say(
        "A Super Move clears rivals out. After one, {share} of a district's elections have one "
        "candidate or none, against {others} otherwise.",
        share=say.percent(after.value),
        others=say.percent(others.value),
    )
    rows = {str(say("After a Super Move")): after, str(say("Otherwise")): others}
    example = evidence.example({i: at for i, at, is_clear in found if at and is_clear})
    return Why("cleared", text, bars(say("Elections with no contest"), rows), example)


def kept_for_the_end(say: Words, judgement: Judgement, evidence: Evidence) -> Why | None:
    block = evidence.block
    game, played, round_ = (block.column("super_jokers", c) for c in ("game", "effect", "round"))
    is_late = round_ == block.games("rounds")[game - block.first]
    shares = {each: mean_of(is_late[played == i]) for i, each in enumerate(effects.EFFECTS)}
    effect = max(shares, key=lambda each: shares[each].low)
    others = mean_of(is_late[played != effects.EFFECTS.index(effect)])
    if not (is_more(shares[effect], _MOSTLY) and is_more(shares[effect], others)):
        return None
    text = say(
        "Players keep {effect} for the last round, which has {share} of its plays.",
        effect=say(EFFECTS[effect.name]),
        share=say.percent(shares[effect].value),
    )
    rows = {str(say(EFFECT_LABELS[effect.name])): shares[effect], str(say("The others")): others}
    late_games = game[is_late & (played == effects.EFFECTS.index(effect))] - block.first
    moments = {
        i: at
        for i in late_games[late_games < len(evidence.watched)][:1].tolist()
        for at, event in enumerate(evidence.watched[i])
        if isinstance(event, Turn) and event.action.kind == effect.kind.name
    }
    picture = bars(say("Plays in the last round"), rows)
    return Why("last-round", text, picture, evidence.example(moments))
