"""Understanding what a person types for a move, as in "move elves docks market"."""

from collections.abc import Sequence

from experiments.watching.narration import Narrator
from experiments.words.names import KINDS
from sim import Action
from sim.names import without_accents

FIELDS = ("kind", "value", "party", "origin", "to", "district", "rival")
_FILLERS = {"from", "to", "in", "on", "the", "de", "des", "a", "vers", "dans", "sur", "les", ">"}
_MOST_WORDS = 40


def label(narrator: Narrator, action: Action, field: str) -> str:
    value, say = getattr(action, field), narrator.say
    if field == "value":
        return f"{value:+}"
    if field == "rival":
        return say("Seat {seat}", seat=value)
    if field == "kind":
        return say(KINDS[value])
    return narrator.party(value) if field == "party" else narrator.district(value)


def _fit(words: Sequence[str], labels: Sequence[str]) -> int | None:
    """The words must begin some of the labels, in order. Whole labels make a better fit."""
    if not words:
        return 0
    fits = [_fit(words[1:], labels)] if words[0] in _FILLERS else []
    for place, name in enumerate(labels):
        for count in range(1, len(words) + 1):
            if not name.startswith(start := " ".join(words[:count])):
                break
            if (rest := _fit(words[count:], labels[place + 1 :])) is not None:
                fits.append(rest + 1 + (name == start))
    return max((each for each in fits if each is not None), default=None)


def meant(narrator: Narrator, line: str, actions: Sequence[Action]) -> list[Action]:
    """Those that fit the line best."""
    words, fits = without_accents(line).split()[:_MOST_WORDS], {}
    for action in actions:
        fields = (each for each in FIELDS if getattr(action, each) is not None)
        fits[action] = (
            _fit(words, [without_accents(label(narrator, action, each)) for each in fields]) or 0
        )
    best = max(fits.values())
    return [action for action, fit in fits.items() if fit == best > 0]
