import copy
import pickle

import numpy as np
import pytest
from helpers import BOTH
from pettingzoo.test import api_test, render_test, seed_test

from experiments import pettingzoo_env
from sim import IllegalActionError, Rules


@pytest.mark.filterwarnings("ignore:Observation")  # its advice against masks in a dict
@pytest.mark.parametrize(
    "rules", [Rules(), BOTH, BOTH.replace(players=2, max_rounds=1)], ids=["base", "both", "short"]
)
def test_pettingzoos_own_checks(rules, capsys):
    api_test(pettingzoo_env(rules), num_cycles=300)
    assert "Passed API test" in capsys.readouterr().out
    seed_test(lambda: pettingzoo_env(rules), num_cycles=100)


def test_masks_are_the_legal_actions_and_rewards_the_win():
    env, rng, rewards = pettingzoo_env(BOTH), np.random.default_rng(0), {}
    env.reset(seed=3)
    game = env.unwrapped._game
    for agent in env.agent_iter():
        observation, rewards[agent], over, _, _ = env.last()
        legal = np.flatnonzero(observation["action_mask"])
        assert {env.unwrapped.actions[i] for i in legal} == set(game.legal_actions())
        env.step(None if over else rng.choice(legal))
    assert tuple(rewards[f"seat_{seat}"] for seat in range(1, 5)) == game.wins and sum(
        game.wins
    ) == pytest.approx(1)


def test_agents_that_a_time_limit_truncates_are_retired():
    env = pettingzoo_env()
    env.reset(seed=0)
    env.unwrapped.truncations = dict.fromkeys(env.agents, True)
    for _ in env.agent_iter(10):
        env.step(None)
    assert not env.agents


def test_an_illegal_action_raises():
    env = pettingzoo_env()
    env.reset()
    with pytest.raises(IllegalActionError):
        env.step(1)


def test_human_rendering_prints_each_event_once(capsys):
    render_test(pettingzoo_env)
    capsys.readouterr()
    env = pettingzoo_env(render_mode="human")
    env.reset(seed=0)
    env.step(0)
    assert env.render() is None
    printed = capsys.readouterr().out
    assert (printed.count("Round 1"), printed.count("Seat 1: pass")) == (1, 1)


def test_only_a_seed_makes_two_environments_deal_alike():
    def second_deal(seed):
        env = pettingzoo_env()
        env.reset(seed=seed)
        env.reset()
        return env.last()[0]["observation"].tobytes()

    assert second_deal(5) == second_deal(5) and second_deal(None) != second_deal(None)


def test_a_copy_of_an_environment_goes_its_own_way():
    env = pettingzoo_env()
    env.reset(seed=0)
    for twin in (copy.deepcopy(env), pickle.loads(pickle.dumps(env))):
        twin.step(0)
        assert (env.agent_selection, twin.agent_selection) == ("seat_1", "seat_2")
        assert env.last()[0]["action_mask"].any()
