"""A search plays by the scorer, the evaluator and the weights that it is handed."""

from dataclasses import replace

import numpy as np
import pytest

from agents.learned.network import WEIGHTS
from agents.options import MonteCarloOptions, NoOptions
from agents.registry import REGISTRY
from agents.runtime.guide import Guide, offer
from agents.runtime.weights import WeightArray
from agents.selfplay.playing import play
from agents.spec import parse_agent
from sim import Rules
from sim.kernels import kinds
from sim.kernels.legality import possible_action

pytestmark = pytest.mark.slow
RULES = Rules(players=2, card_laps=0, max_rounds=1, movement_laps=1)


def by_kind(s, r, a, weights, pad):
    """One weight for each kind of action."""
    for n in range(1000):
        if possible_action(s, r, n) >= 0:
            offer(pad.offers, possible_action(s, r, n), weights[possible_action(s, r, n) & 15])
    return 0


def by_reserve(w, r, a, weights, pad):
    """The last weight says how good it is that the Orcs' reserve is drawn down."""
    for seat in range(r.players):
        pad.result[seat] = weights[-1] * (6 - w.reserve[2])
    return 0


def prepare(a, rules):
    a.typical_card = 1


@pytest.fixture
def agent(monkeypatch):
    def make(name, weights):
        registration = replace(
            REGISTRY["montecarlo"],
            defaults=MonteCarloOptions(rollouts=32, width=32),
            guide=Guide(by_kind, by_reserve, NoOptions(), prepare),
            weights=lambda options: WeightArray.of(weights),
        )
        monkeypatch.setitem(REGISTRY, name, registration)
        return parse_agent(name)

    return make


def test_each_seat_follows_its_own_weights_and_the_evaluator(agent):
    table = (agent("passer", [9, 0, 0, 0]), agent("recruiter", [0, 0, 1, 1]))
    first, second = play(RULES, table, 0, 1, 1, record=True).actions.tolist()
    assert first == kinds.PASS
    assert (second & 15, second >> 4 & 7) == (kinds.RECRUIT, 2)


def test_the_weights_are_part_of_an_agents_identity(agent):
    ones = np.ones(WEIGHTS)
    one, same, other = (agent("net", w).identity() for w in (ones, list(ones), 2 * ones))
    assert one == same != other
    assert "weights" not in parse_agent("montecarlo").identity()
