"""The fit of the paces, and the evenings that it asks for, against planted truths."""

from dataclasses import replace

import numpy as np
import pytest

from experiments.analysis.pace_fit import ASSUMED_SCATTER, fit_paces
from sim import Seconds

BASE, OPINION, JOKER, BOTH = np.array([[35, 0], [35, 1], [37, 8], [37, 9]], float)
DOZEN = np.array([BASE, BASE, 0.9 * BASE, OPINION, 1.2 * OPINION, JOKER, JOKER, *[BOTH] * 5])
ADDED = BOTH - BASE


def planted(rng, parts, scales, scatter, separate=True):
    """Lengths are skewed, as real ones are."""
    lengths = parts @ scales * rng.gamma(scatter**-2, scatter**2, len(parts))
    return fit_paces(Seconds(), parts, lengths, separate)


def coverage(parts, scales, scatter, figure, separate=True, sheets=1000):
    rng, truth = np.random.default_rng(0), figure @ scales
    fits = (planted(rng, parts, scales, scatter, separate) for _ in range(sheets))
    return np.mean([low <= truth <= high for _, low, high in (f.interval(figure) for f in fits)])


def test_exact_lengths_give_the_planted_paces():
    fit = fit_paces(Seconds(), DOZEN, DOZEN @ [1.5, 3], True)
    assert (fit.seconds.card, fit.seconds.setup) == pytest.approx((12, 450))
    assert (fit.seconds.step, fit.seconds.super_joker) == pytest.approx((12, 30))
    value, low, high = fit.interval(ADDED)
    assert value == pytest.approx(30) and high - low > 5  # agreeing exactly is taken for luck


@pytest.mark.parametrize(
    ("parts", "scales", "scatter", "figure", "separate"),
    [
        (DOZEN, [1.6, 1.6], 0.15, ADDED, True),
        (DOZEN, [1, 4], 0.25, ADDED, True),
        (DOZEN, [2, 0.2], 0.2, ADDED, True),  # often held at zero
        (DOZEN, [1.6, 3], 0.15, BASE, True),
        (np.array([BASE, BASE, BOTH, BOTH]), [1.6, 3], 0.2, ADDED, True),
        (np.array([BASE] * 3), [1.6, 1.6], 0.2, BASE, False),
    ],
)
def test_intervals_cover_the_planted_truth(parts, scales, scatter, figure, separate):
    assert 0.93 <= coverage(parts, np.array(scales), scatter, figure, separate) <= 0.98


def test_one_game_takes_an_assumed_scatter():
    value, _, high = fit_paces(Seconds(), BASE[None], np.array([70.0]), False).interval(BASE)
    assert (value, high) == pytest.approx((70, 70 * (1 + 1.96 * ASSUMED_SCATTER)), rel=1e-3)


def test_no_pace_is_negative_but_the_interval_takes_in_the_games():
    parts = np.array([BASE, BOTH] * 6)
    fit = fit_paces(Seconds(), parts, np.array([70.0, 55] * 6), True)
    value, low, _ = fit.interval(ADDED)
    assert fit.held_at_zero and fit.seconds.step == 0 < fit.seconds.card
    assert low < -15 and value > 0 and fit.p_value(ADDED) == 1


def test_the_evenings_asked_for_give_about_that_margin():
    rng, scales = np.random.default_rng(1), np.array([1.6, 2.5])
    reached = []
    for _ in range(100):
        found = replace(planted(rng, DOZEN, scales, 0.15), evening=np.array([BASE, BOTH]))
        parts = np.vstack([DOZEN, *[BASE, BOTH] * found.evenings(4)])
        reached.append(max(planted(rng, parts, scales, 0.15).reach(ADDED)))
    assert np.median(reached) == pytest.approx(4, rel=0.1)
    assert found.evenings(60) == 0 and found.evenings(0.1) is None
