"""Any text can be an option's value."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.learned.weights_file import SHIPPED, shipped
from agents.selfplay.lineup import Lineup
from agents.spec import parse_agent, quoted


@settings(max_examples=60)
@given(st.text("ab1e.,:=\"'\\/[]{}# \n\x7fé«»", max_size=8) | st.text(max_size=5))
def test_a_value_is_read_back_from_a_lineup_and_from_its_label(value):
    Path("bot.py").write_text("class Bot:\n    choose = print\n    def __init__(self, a, b): pass")
    name = f"bot.py:Bot:a={quoted(value)}:b={quoted(value)}"
    lineup = Lineup.parse(f"{name},random,{name}")
    for read in (lineup, Lineup.parse(lineup.label)):
        assert len(read.agents) == 3 and read.agents[2].bot.options == {"a": value, "b": value}


@pytest.mark.parametrize("name", ["1.50", "true", "a.py", " b ", "[c", "d,e", "it's", "«f»"])
def test_any_file_can_hold_weights(name):
    shutil.copy(SHIPPED / "2.weights", name)
    assert parse_agent(f"learned:weights={quoted(name)}:temperature=1").weights == shipped(2)


def test_an_ordinary_path_needs_no_quotes():
    assert quoted("sub/mes règles.weights") == "sub/mes règles.weights"
