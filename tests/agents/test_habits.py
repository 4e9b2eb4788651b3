"""An agent with a habit keeps to it, and otherwise plays as it would have."""

import numpy as np
import pytest

from agents.habits import HABITS
from agents.selfplay.playing import play
from agents.spec import parse_agent
from sim import Game, InputError, Rules
from sim.actions import codebook

RULES = Rules(opinion=True, super_joker=True)
SUPER_JOKERS = {"super_move", "super_recruit", "super_ballot", "assassinate"}


def breaks(habit, view, legal, action):
    if habit == "never_recruit":
        return action.kind in ("recruit", "super_recruit")
    if habit == "never_negative":
        return action.kind == "card" and action.value < 0
    if habit == "never_super_joker":
        return action.kind in SUPER_JOKERS
    if habit == "super_joker_at_once":
        return action.kind not in SUPER_JOKERS and any(each.kind in SUPER_JOKERS for each in legal)
    if action.party != view.ally:
        return False
    if action.kind in ("move", "carry"):
        return action.to in view.agenda
    return action.kind != "card" or action.value > 0


def lapses(agent, habit, games=4):
    """Decisions that broke the habit when another would have kept it."""
    table, book, count = (parse_agent(agent),) * RULES.players, codebook(RULES), 0
    for number in range(1, games + 1):
        game = Game(RULES, seed=0, number=number)
        for code in play(RULES, table, 0, number, 1, record=True).actions.tolist():
            view, legal, action = game.view(), game.legal_actions(), book[code]
            if breaks(habit, view, legal, action):
                count += not all(breaks(habit, view, legal, each) for each in legal)
            game.apply(action)
    return count


@pytest.mark.parametrize("agent", ["random", "greedy", "montecarlo:rollouts=8"])
@pytest.mark.parametrize("habit", HABITS)
def test_a_habit_is_kept(agent, habit):
    assert lapses(agent, habit) > 0
    assert lapses(f"{agent}:habit={habit}", habit) == 0


@pytest.mark.parametrize("agent", ["random", "greedy"])
def test_a_habit_that_forbids_nothing_changes_no_move(agent):
    rules = RULES.replace(hand=(1, 1, 2))
    free, bound = (
        play(rules, (parse_agent(name),) * 4, 0, 1, 20, record=True).actions
        for name in (agent, f"{agent}:habit=never_negative")
    )
    assert np.array_equal(free, bound)


def test_an_overruled_agent_falls_back_on_its_own_judgement():
    table = (parse_agent("greedy:habit=never_recruit"), *[parse_agent("random")] * 3)
    played = play(RULES, table, 0, 1, 200)
    assert played.outcomes["win"][:, :4][played.seatings == 0].mean() > 0.9


def test_a_habit_shows_in_the_label_and_the_identity():
    spec = parse_agent("greedy:habit=never_recruit:rival=1")
    assert spec.label == "greedy:rival=1:habit=never_recruit"
    assert parse_agent(spec.label) == spec
    assert spec.identity()["options"]["habit"] == "never_recruit"
    assert "habit" not in parse_agent("greedy").identity()["options"]


@pytest.mark.parametrize("habit", ["never_recrute", "3", "[1]", ""])
def test_an_unknown_habit_is_answered_with_the_known_ones(habit):
    with pytest.raises(InputError, match=r"unknown habit.*never_recruit"):
        parse_agent(f"greedy:habit={habit}")
