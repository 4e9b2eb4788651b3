"""The assumed paces."""

from typing import Any

from sim.language import lazily
from sim.settings import Settings, number


def _pace(default: float, meaning: str) -> Any:
    return number(default, 0.0, 86400.0, meaning)


class Seconds(Settings):
    """The paces that turn a game's counts into estimated minutes. Each keyword is one pace.

    Example:
        Rules(seconds=Seconds(card=10, count=45))
    """

    setup: float = _pace(300.0, lazily("Seconds for each game"))
    round: float = _pace(30.0, lazily("Seconds for each round"))
    movement: float = _pace(
        15.0, lazily("Seconds for each decision in the movement phase, other than a step")
    )
    step: float = _pace(4.0, lazily("Seconds for each carry, stop or place"))
    card: float = _pace(
        8.0, lazily("Seconds for each decision in an election, but for an idle pass")
    )
    super_joker: float = _pace(
        10.0, lazily("Seconds for each Super Joker played, on top of its decisions")
    )
    count: float = _pace(30.0, lazily("Seconds for each election with a candidate"))
    opinion: float = _pace(
        5.0, lazily("Seconds for each election with a candidate, when opinion is on")
    )
    house_rule: float = _pace(
        1.0, lazily("Seconds for each second that a house rule gives to one of its actions")
    )
