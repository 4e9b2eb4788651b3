"""The games asked for to confirm a seat, against the exact chance that they do."""

import bisect

import numpy as np
import pytest

from experiments.playtests.fitting import GAMES_AN_EVENING
from experiments.playtests.seats import (
    FavouredSeat,
    SeatWins,
    Support,
    games_to_show,
    rate_interval,
)

LEADS = [0.06, 0.09, 0.13, 0.2, 0.3, 0.45]
# The part of a seat's wins that comes from games which it wins alone, with one other, and so on.
SHARING = {"never": [1], "seldom": [0.98, 0.02], "often": [0.7, 0.15, 0.1, 0.05], "always": [0, 1]}
TWELFTHS = 12  # every such share is a whole number of these


def chances(rate, par, most, sharing=(1,), wins=0, played=0):
    """Of confirming the seat, after each number of games in all."""
    one_game = np.zeros(TWELFTHS + 1)
    for winners, part in enumerate(sharing, 1):
        one_game[TWELFTHS // winners] = rate * part * winners
    one_game[0] = 1 - one_game.sum()
    further, found = np.ones(1), {}
    for games in range(played + 1, most + 1):
        further = np.convolve(further, one_game)

        def confirms(twelfths, games=games):
            return rate_interval(wins + twelfths / TWELFTHS, games)[0] > par

        found[games] = further[bisect.bisect(range(len(further)), False, key=confirms) :].sum()
    return found


def least_from(games, found):
    return min(chance for total, chance in found.items() if total >= games)


@pytest.mark.parametrize("players", range(2, 7))
@pytest.mark.parametrize("sharing", SHARING)
def test_from_the_games_asked_for_the_chance_stays_at_four_in_five(players, sharing):
    par, parts = 1 / players, SHARING[sharing]
    games_a_win = sum(part * winners for winners, part in enumerate(parts, 1))
    for rate in (par + lead for lead in LEADS if (par + lead) * games_a_win <= 1):
        games = games_to_show(rate, par)
        found = chances(rate, par, games + 40, parts)
        assert least_from(games, found) >= 0.8, rate
        if sharing == "never":  # and it asks for few more than it must
            assert least_from(0.95 * games - 5, found) < 0.8, rate


@pytest.mark.parametrize(
    ("wins", "played"), [(0, 8), (2, 20), (5.5, 12), (9, 20), (36 + 1 / 3, 120)]
)
@pytest.mark.parametrize(("rate", "players"), [(0.38, 4), (0.5, 3), (0.45, 4)])
@pytest.mark.parametrize("sharing", ["never", "often"])
def test_the_evenings_asked_for_allow_for_the_wins_so_far(wins, played, rate, players, sharing):
    par, real = 1 / players, SeatWins(players, True, played, [wins], None)
    needed = games_to_show(rate, par, wins, played)
    seat = FavouredSeat(1, rate, real, *rate_interval(wins, played), Support.OPEN, needed)
    games = played + GAMES_AN_EVENING * seat.evenings
    assert least_from(games, chances(rate, par, games + 40, SHARING[sharing], wins, played)) >= 0.8


def test_a_good_start_needs_fewer_games_and_a_bad_one_more():
    good, bad = (games_to_show(0.38, 0.25, wins, 20) for wins in (9, 2))
    assert good < games_to_show(0.38, 0.25) < bad
