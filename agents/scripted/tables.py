"""What the script works out once for a set of rules."""

import functools
import math

import numpy as np

from sim.kernels.layout import NOBODY, Record
from sim.limits import MAX_VALUE
from sim.packing import pack
from sim.rules import Rules
from sim.standings import supposed_standings

# A sole holder's measured lead over the other seats at a table of `greedy`, in main Representatives
# a round. Searchers gang up on whoever seems ahead, so overrating a card would hide its worth.
CARD_WORTH = {"move": 0.21, "recruit": 0.04, "ballot": 0.07, "assassination": 0.04}


@functools.lru_cache(maxsize=256)
def _worths(rules: Rules) -> np.ndarray:
    """The points for one Representative, as [main or ally, party, district].

    They are asked of the kernel that scores the game, so the script follows any edit to it.
    """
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


def prepare_worths(a: Record, rules: Rules) -> None:
    """What Representatives and cards are worth, whoever plays."""
    worths = _worths(rules)
    _, parties, districts = worths.shape
    a.main_worth[:parties], a.ally_worth[:parties] = by_party = worths.mean(axis=2)
    a.points_unit = np.abs(by_party).max() or 1.0
    by_district = np.abs(worths).sum(axis=(0, 1))
    a.districts_differ = len(set(by_district)) > 1
    a.district_worth[:districts] = by_district / by_district.mean() if a.districts_differ else 1.0
    positive = [card for card in rules.hand if card > 0] or [1]
    a.typical_card = sum(positive) / len(positive)


def prepare(a: Record, rules: Rules) -> None:
    prepare_worths(a, rules)
    a.card_worth = max((CARD_WORTH[effect] for effect in rules.super_joker_effects), default=0.0)
    # Single precision hides last-digit differences between platforms' maths libraries.
    pulls = [math.exp(a.vignette * value) for value in range(-MAX_VALUE, MAX_VALUE + 1)]
    a.vignette_pull[:] = np.array(pulls, np.float32)[pack(rules)[0].opinion + MAX_VALUE]
    a.power[:] = (np.arange(len(a.power)) ** a.numbers).astype(np.float32)
