"""The manual's worked edit, compiled and played."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest
from editing import copy_of_the_sources, edit, python
from helpers import ROOT, caid
from pages import page_text

SCRIPT = """
import json
import numpy as np
from agents import make_agent
from helpers import BOTH, stage, wins
from reference import play_beside_the_reference
from sim import Batch
from sim.board import Board, District
from sim.observations import all_actions

for seed in range(5):
    play_beside_the_reference(BOTH.replace(effect={"rumour": {"cost": 1, "uses": 2}}), seed)
assert Batch(BOTH, games=1).action_masks().shape[1] == len(all_actions(BOTH))

def choices(name, main, **settings):
    "The Banks, with its Elves +1, is the last election, and seat 1 can do nothing else about it."
    game = stage(
        {"Banks": {"Elves": 2, "Orcs": 2}},
        board=Board([District("Banks", (), "Elves", 1), District("Docks")]),
        parties=[(main, "Trolls"), ("Orcs" if main == "Elves" else "Elves", "Humans")],
        opinion=True, super_joker=True, super_joker_effects=["rumour"], goals="open",
        super_joker_takes_turn=True, recruiting="none", **settings,
    )
    agent = make_agent(name)
    rngs = map(np.random.default_rng, range(10))
    return [str(agent.choose(game.view(), game.legal_actions(), rng)) for rng in rngs]

names = ("greedy", "montecarlo:rollouts=200", "learned")
dear = {"effect": {"rumour": {"cost": 9}}}
found = {n: [choices(n, "Orcs"), choices(n, "Elves"), choices(n, "Orcs", **dear)] for n in names}
print(json.dumps(found))
"""


def apply_the_manuals_edit():
    page = (ROOT / "docs/editing-rules.md").read_text()
    (diff,) = re.findall(r"```diff\n(.*?)```", page, re.DOTALL)
    for part in diff.split("--- ")[1:]:
        name, *lines = part.splitlines()
        old, new = ("\n".join(x[1:] for x in lines if x[0] in (" ", sign)) for sign in "-+")
        if old:
            edit(name, old, new)
        else:
            Path("copy", name).write_text(new)
        yield name


@pytest.mark.slow
def test_agents_use_a_fifth_effect_sensibly_and_the_report_prices_it():
    edited = copy_of_the_sources()
    assert set(apply_the_manuals_edit()) == {
        "sim/kernels/effects/rumour.py",
        "sim/kernels/effects/__init__.py",
        "tests/reference.py",
    }
    for name, (helped, harmed, too_dear) in json.loads(python(SCRIPT, edited)).items():
        assert helped.count("spread a rumour in Banks") >= 8, (name, helped)
        assert not any("rumour in Banks" in each for each in harmed), (name, harmed)
        assert not any("rumour" in each for each in too_dear), (name, too_dear)
    assert not caid(
        "study", "--games", 190, "--agents", "greedy", "--out", "out", env=edited
    ).returncode
    games = pd.read_parquet("out/games")
    assert games.query("variant == 'both'").rumours.sum() > 0
    alone = games[games.variant.str.contains("only_rumour")]
    assert alone.rumours.mean() > 0.5 and alone.super_moves.sum() == 0
    assert "Rumour" in page_text("out")
