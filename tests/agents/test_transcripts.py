"""Stored games of each built-in agent. `make transcripts` rewrites them."""

import os
from pathlib import Path

import pytest
from editing import INTERPRETED, python
from helpers import BOTH, ROOT

from agents.registry import REGISTRY
from agents.selfplay.lineup import Lineup
from agents.selfplay.playing import play
from experiments.watching.narration import Narrator
from experiments.words.say import Words
from sim import Game
from sim.rules import ENGINE_VERSION

STORED = Path(__file__).with_name("transcripts")
OTHERWISE = BOTH.replace(
    players=3,
    super_joker_takes_turn=False,
    re_election="deck",
    cards_return="round",
    negative_totals="zero",
    tie_break="none",
    max_rounds=3,
)


def told(name, rules, title):
    table = Lineup.parse(name).seated(rules.players)
    game = Game(rules)
    for code in play(rules, table, 0, 1, 1, record=True).actions.tolist():
        game._apply_code(code)
    return "\n".join([title, *Narrator(Words(), rules).transcript(game, [name] * rules.players)])


@pytest.mark.parametrize("name", REGISTRY)
def test_an_agent_plays_as_it_did(name):
    """If a change is meant, raise the agent's version, or ENGINE_VERSION."""
    versions = f"Engine version {ENGINE_VERSION}, {name} version {REGISTRY[name].version}"
    games = [told(name, BOTH, "Both options"), told(name, OTHERWISE, "Other settings")]
    text, path = "\n".join([versions, "", *games]), STORED / f"{name}.txt"
    if os.environ.get("CAID_REWRITE_TRANSCRIPTS"):
        path.write_text(text)
    assert text == path.read_text()


@pytest.mark.slow
def test_plain_python_plays_the_same_games_and_a_debugger_reaches_a_rule():
    lineup = "random,greedy,montecarlo:rollouts=4,ismcts:rollouts=4"
    script = f"""
import sys
from helpers import BOTH
from agents.selfplay.lineup import Lineup
from agents.selfplay.playing import play
from sim import Batch

print(play(BOTH, Lineup.parse({lineup!r}).agents, 0, 1, 1, record=True).actions.tolist())
batch, reached = Batch(BOTH, games=1), set()
sys.settrace(lambda frame, *_: reached.add(frame.f_code.co_name))
batch.step_indices(batch.action_masks()[:, 3:].argmax(axis=1) + 3)
print(batch.observations().sum() > 0, "move_militant" in reached)
"""
    compiled = play(BOTH, Lineup.parse(lineup).agents, 0, 1, 1, record=True).actions.tolist()
    environment = os.environ | INTERPRETED | {"PYTHONPATH": f"{ROOT}{os.pathsep}{ROOT / 'tests'}"}
    assert python(script, environment).splitlines() == [str(compiled), "True True"]
