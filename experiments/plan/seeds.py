"""Seeds whose games share nothing with a study's own."""

from enum import IntEnum

from sim.limits import MAX_SEED


class Deals(IntEnum):
    """What some other deals are for. Stored games are found by these numbers."""

    PILOT = 1
    FRESH = 3  # to confirm what was picked as the best of many
    LAYOUTS = 4
    PRACTICE = 7
    DUEL = 8
    SEARCH = 10  # and the next ones, for each batch of a search


def other_seed(seed: int, deals: int) -> int:
    return (seed + deals * 1_000_000_007) % (MAX_SEED + 1)
