"""Which rules `learned` must practise first, and a folder's record of that practice."""

from typing import NamedTuple

from experiments.plan.model import Outline
from sim.packing import pack, without_idle_settings
from sim.rules import Rules

PRACTICE = "practice"  # a note of an outline, and the sub-folder that holds the stages


class Practice(NamedTuple):
    """One network's."""

    agent: str  # the label that it plays under
    variants: list[str]  # that it plays
    name: str  # of its folder
    effort: int  # the most games that it was allowed for one version
    stages: list[int]  # the games that it had practised after each
    settled: bool  # whether it stopped because play had stopped changing


def practices(outline: Outline) -> list[Practice]:
    """The oldest first."""
    return [Practice(**each) for each in outline.notes.get(PRACTICE, ())]


def _game(rules: Rules) -> bytes:
    return pack(without_idle_settings(rules).replace(opinion=True, super_joker=True)).tobytes()


def is_proved(rules: Rules) -> bool:
    """Whether it is the default game, with any options. Only there were all challengers tried."""
    return _game(rules) == _game(Rules())
