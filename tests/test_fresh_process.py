"""What a shared process hides, since an earlier test may have filled a cache."""

import json
import os

import pytest
from editing import python
from helpers import caid

import experiments

pytestmark = pytest.mark.slow


def test_replay_prints_every_event_as_json():
    experiments.run(agents="greedy", games=1, out="g", progress=False)
    done = caid("replay", "g", "--game", 1, "--json")
    events = [json.loads(line) for line in done.stdout.splitlines()]
    assert events[-1]["event"] == "end", done.stderr
    assert any(event.get("kind") == "card" for event in events)


def test_a_person_plays_cards_through_a_whole_game():
    done = caid("play", "--seed", 3, "--agents", "greedy", input="card\n1\n1\npass\n" * 200)
    assert done.returncode == 0 and "Which card?" in done.stdout, done.stderr
    assert "Points:" in done.stdout


def test_an_index_error_in_an_agents_kernel_is_raised(tmp_path):
    script = tmp_path / "wrong.py"
    script.write_text("""
import numba, numpy as np
from agents.runtime.jit import address_of, call_at

def choose(codes, i):
    return codes[i]

decide = numba.njit(lambda address, codes, i: call_at(address, (codes, i)))
address = address_of(choose, (numba.int64[::1], numba.int64))
print(decide(address, np.arange(3), 2))
try:
    decide(address, np.arange(3), 5)
except IndexError:
    print("raised")
""")
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "1", "CAID_CACHE_DIR": str(tmp_path)}
    assert python("import wrong", environment).split() == ["2", "raised"]
