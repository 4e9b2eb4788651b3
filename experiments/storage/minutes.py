"""Estimated minutes, from a game's counts and the assumed paces."""

from collections.abc import Callable
from typing import Any

from sim.kernels.effects import EFFECTS
from sim.rules import Seconds

SUPER_JOKER_COLUMNS = tuple(effect.column for effect in EFFECTS)
OTHER_COUNTS = (
    "movement_decisions",
    "step_decisions",
    "card_decisions",
    "counted_elections",
    "opinion_elections",
)
IDLE_PASSES = "idle_passes"  # where a folder lacks this count, it is taken as 0
HOUSE_SECONDS = "house_seconds"  # and this: the time that house rules give their own actions
Counts = Callable[[str], Any]  # a column of the games table, by name


def play_minutes(counts: Counts, seconds: Seconds) -> Any:
    """Set-up, rounds, decisions and counts: what any game spends its time on."""
    return (
        seconds.setup
        + seconds.round * counts("rounds")
        + seconds.movement * counts("movement_decisions")
        + seconds.step * counts("step_decisions")
        + seconds.card * (counts("card_decisions") - counts(IDLE_PASSES))
        + seconds.count * counts("counted_elections")
    ) / 60


def handling_minutes(counts: Counts, seconds: Seconds) -> Any:
    """Time that is simply assumed for a Super Joker, a vignette or a house rule's action."""
    super_jokers = sum(counts(column) for column in SUPER_JOKER_COLUMNS)
    options = seconds.super_joker * super_jokers + seconds.opinion * counts("opinion_elections")
    return (options + seconds.house_rule * counts(HOUSE_SECONDS)) / 60


def minutes(counts: Counts, seconds: Seconds) -> Any:
    return play_minutes(counts, seconds) + handling_minutes(counts, seconds)
