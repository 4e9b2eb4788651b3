"""What the script works out once for a set of rules."""

import functools
import math

import numpy as np

from sim.kernels.kinds import FIRST_EFFECT
from sim.kernels.layout import NOBODY, Record
from sim.limits import MAX_VALUE
from sim.rules import Rules
from sim.standings import supposed_standings

# A sole holder's measured lead over the other seats at a table of `greedy`, in main Representatives
# a round. Searchers gang up on whoever seems ahead, so overrating a card would hide its worth.
CARD_WORTH = {"move": 0.21, "recruit": 0.04, "ballot": 0.07, "assassination": 0.04}


@functools.lru_cache(maxsize=256)
def _worths(rules: Rules) -> np.ndarray:
    """The points for one Representative, as [main or ally, party, district]."""
    parties, districts = len(rules.parties), len(rules.board.districts)
    # The city is empty where the district is one past the last.
    as_ally, party, district = np.indices((2, parties, districts + 1)).reshape(3, -1, 1)
    holders = np.where(district == np.arange(districts), party, NOBODY)
    other = (party + 1) % parties
    mains, allies = (
        np.where(as_ally == role, party, other).repeat(rules.players, axis=1) for role in (0, 1)
    )
    points = supposed_standings(rules, holders, mains, allies)[0][:, 0].reshape(2, parties, -1)
    return points[..., :-1] - points[..., -1:]


def _prepare_worths(a: Record, rules: Rules) -> None:
    """What Representatives and cards are worth."""
    worths = _worths(rules.replace(majority_bonus=0) if rules.majority_bonus else rules)
    _, parties, districts = worths.shape
    a.main_worth[:parties], a.ally_worth[:parties] = by_party = worths.mean(axis=2)
    a.points_unit = np.abs(by_party).max() or 1.0
    by_district = np.abs(worths).sum(axis=(0, 1))
    a.districts_differ = len(set(by_district)) > 1
    a.district_worth[:districts] = by_district / by_district.mean() if a.districts_differ else 1.0
    positive = [card for card in rules.cards if card > 0] or [1]
    a.typical_card = sum(positive) / len(positive)


def prepare(a: Record, rules: Rules) -> None:
    _prepare_worths(a, rules.without_house_rules)  # `agents.house` weighs those
    for kind, (name, dials) in enumerate(rules.effect.items(), FIRST_EFFECT):
        worth = CARD_WORTH.get(name, 0.0) * (name in rules.super_joker_effects)
        a.effect_worth[kind] = worth / (1.0 + 2.0 * dials.cost / a.points_unit)
    a.has_prices = any(dials.cost for dials in rules.effect.values())
    a.card_worth = a.effect_worth.max()
    values = np.arange(-MAX_VALUE, MAX_VALUE + 1)
    # Single precision hides last-digit differences between platforms' maths libraries.
    a.vignette_pull[values] = np.array([math.exp(a.vignette * v) for v in values], np.float32)
    a.power[:] = (np.arange(len(a.power)) ** a.numbers).astype(np.float32)
