"""Nudges to `learned`."""

import numpy as np
import pytest
from helpers import BOTH

from agents.learned.nudges import Nudge
from agents.selfplay.playing import play
from agents.spec import parse_agent
from sim import Game
from sim.errors import InputError
from sim.kernels import kinds


def recruits(nudge):
    """For each recruit of a table's games: its round, and whether it was for the main party."""
    table, found = (parse_agent(f"learned:nudge={nudge}"),) * 4, []
    for number in range(1, 7):
        game = Game(BOTH, number=number)
        for code in play(BOTH, table, 0, number, 1, record=True).actions.tolist():
            if code & 15 == kinds.RECRUIT:
                view = game.view()
                found.append((view.round, BOTH.parties[code >> 4 & 7] == view.main))
            game._apply_code(code)
    return found


def test_a_nudge_holds_only_for_its_party_and_its_round():
    found = recruits("recruit-99 recruit.main@2+198")
    assert set(found) == {(2, True)} and len(found) > 20


def test_one_for_the_last_round_holds_in_no_earlier_one():
    assert min(recruits("recruit-99 recruit@last+198"))[0] >= 4


def test_a_nudge_of_nothing_changes_no_game():
    plain, nudged = (
        play(BOTH, (parse_agent(name),) * 4, 0, 1, 5, record=True).actions
        for name in ("learned", "learned:nudge=pass+0")
    )
    assert np.array_equal(plain, nudged)


def test_a_nudged_agents_label_names_it():
    agent = parse_agent("learned:training=2").nudged([Nudge("card", -1.5, "ally", "last")])
    assert agent.label == "learned:nudge=card.ally@last-1.5:training=2"
    assert parse_agent(agent.label).identity() == agent.identity()


@pytest.mark.parametrize(
    ("nudge", "message"),
    [
        ("recruit", "write a nudge as"),
        ("recrut+2", "recruit"),
        ("recruit.mine+2", "main"),
        ("pass.main+2", "names no party"),
    ],
)
def test_a_wrong_one_is_named(nudge, message):
    with pytest.raises(InputError, match=message):
        parse_agent(f"learned:nudge={nudge}")
