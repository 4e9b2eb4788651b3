"""Who had which place in the turn order of a game's last round."""

import numpy as np

from experiments.stats.draws import DEALT_AT_ONCE
from sim.batch import dealt
from sim.kernels import entries
from sim.packing import pack
from sim.rules import Rules


def last_place(rules: Rules) -> int:
    """The place that has a round's last movement turn, where the starter's place is 1."""
    runs_back = rules.turn_order == "snake" and rules.movement_laps % 2 == 0
    return 1 if runs_back and rules.movement_laps else rules.players


def last_starters(
    rules: Rules, seed: int, first: int, rounds: np.ndarray, mains: np.ndarray
) -> np.ndarray | None:
    """The seat, from 0, that started the last round of each game from `first` on.

    `rounds` has each game's length, and `mains` its main parties, as [seat, game]. Lots are not
    stored, so the engine draws them again. The answer is None if another engine dealt the games.
    """
    if rules.turn_order != "lot":
        return (rounds - 1) % rules.players
    packed, starters = pack(rules), []
    for start in range(0, len(rounds), DEALT_AT_ONCE):
        some = slice(start, start + DEALT_AT_ONCE)
        states = dealt(packed, seed, first + start, len(rounds[some]))
        if not np.array_equal(states["main"][:, : rules.players], mains.T[some]):
            return None
        # A round's lot depends on the deal and the round's number alone, so play can be skipped.
        states["round_number"] = rounds[some] - 1
        entries.proceed(states, packed)
        starters.append(states["starter"].astype(np.int32))
    return np.concatenate(starters)
