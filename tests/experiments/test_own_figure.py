"""The interval of a user's own figure follows its unit, and holds the truth however rare it is."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

import experiments
from experiments.stats.estimator import half_width
from experiments.stats.own_figure import estimate_of
from sim import InputError

ENDS = ["low", "high"]
FIGURES = {
    "minutes": lambda games: games.minutes,
    "rare": lambda games: games.game == 7,
    "some games": lambda games: (games.rounds > 4).where(games.game % 3 > 0),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Three players are dealt other games, so that variant is compared unpaired."""
    variants = {"opinion": {"opinion": True}, "three": {"players": 3}}
    out = tmp_path_factory.mktemp("own") / "out"
    return experiments.study(
        variants=variants, agents="greedy", games=40, workers=1, progress=False, out=out
    )


@pytest.mark.parametrize("name", FIGURES)
@pytest.mark.parametrize(("unit", "origin"), [(1 / 60, 0), (100, 0), (-1, 1), (1, 1e9)])
def test_an_interval_is_the_same_in_any_unit_and_from_any_origin(results, name, unit, origin):
    def ends(unit, origin, differences):
        def figure(tables):
            return FIGURES[name](tables.games).astype(float) * unit + origin

        return results.estimate(figure, differences=differences)[ENDS].to_numpy()

    for differences, shift in ((True, 0), (False, origin)):
        converted = np.sort((ends(unit, origin, differences) - shift) / unit)
        assert np.isfinite(converted).all()
        assert converted == pytest.approx(ends(1, 0, differences), abs=1e-5)


def test_a_column_is_not_swayed_by_the_others_and_a_share_matches_its_percentage(results):
    def figure(tables):
        long = tables.games.rounds > 4
        return pd.DataFrame({"share": long, "percent": 100 * long, "minutes": tables.games.minutes})

    found = results.estimate(figure, variant="opinion").set_index("subject")[ENDS]
    assert list(100 * found.loc["share"]) == pytest.approx(list(found.loc["percent"]))
    with pytest.raises(InputError, match="two columns"):
        results.estimate(lambda tables: tables.games[["rounds", "rounds"]])


def test_what_never_happened_is_not_ruled_out(results):
    never = results.estimate(lambda tables: tables.games.rounds < 0, variant="base").iloc[0]
    assert never.low == 0 and 3 / 40 < never.high < 5 / 40
    constant = results.estimate(lambda tables: tables.games.rounds * 0 + 0.1).iloc[0]
    assert (constant.low, constant.high, constant.p_adjusted) == (-np.inf, np.inf, 1)


def test_a_chosen_variant_is_set_against_its_reference_if_it_has_one(results):
    def rounds(**choice):
        return results.estimate(lambda tables: tables.games.rounds, **choice)

    columns = ["variant", "reference", "difference", *ENDS]
    assert rounds(variant="opinion")[columns].equals(rounds()[columns][:1])
    assert rounds(variant=["opinion", "three"]).equals(rounds())
    assert rounds(variant="base").equals(rounds(differences=False)[:1])
    assert list(rounds(variant="opinion", differences=False)["variant"]) == ["opinion"]


@pytest.mark.parametrize("size", [0.01, 1, -60])
def test_the_coverage_of_a_rare_event_of_any_size(size):
    games, counts = 200, np.arange(40)
    found = [estimate_of([pd.DataFrame(size * (np.arange(games) < n))], [1]) for n in counts]
    means = np.array([each.means[0, 0] for each in found])
    widths = np.array([half_width(each.error, each.games)[0] for each in found])
    for chance in np.linspace(0.001, 0.08, 80):
        assert binom.pmf(counts, games, chance) @ (abs(means - size * chance) <= widths) > 0.945
    assert widths[20] < 1.2 * 1.96 * abs(size) * np.sqrt(0.1 * 0.9 / games)
