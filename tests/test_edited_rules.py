"""Edits to the engine end in right results or a clear error."""

import re
from pathlib import Path

import pytest
from editing import INTERPRETED, copy_of_the_sources, edit, python
from helpers import caid, snapshot

import experiments

pytestmark = pytest.mark.slow

PLAY = """
import numpy as np
from agents.selfplay.lineup import Lineup
from agents.selfplay import table
from sim import Game, Rules
from sim.faults import EngineError
from sim.kernels import kinds

BOTH = Rules(opinion=True, super_joker=True)

def play(lineup, games=1, rules=BOTH):
    return table.play(rules, Lineup.parse(lineup).seated(rules.players), 0, 1, games, record=True)

def error(lineup, rules=BOTH):
    try:
        play(lineup, rules=rules)
    except EngineError as error:
        return error
"""
MIXED = "greedy,builder,novice,montecarlo:rollouts=2"


@pytest.fixture
def edited():
    return copy_of_the_sources() | INTERPRETED


def test_no_agent_recruits_once_recruiting_is_forbidden(edited):
    script = f"{PLAY}\nprint(np.count_nonzero(play({MIXED!r}).actions & 15 == kinds.RECRUIT))"
    assert int(python(script, edited)) > 5
    edit("sim/kernels/movement.py", "def recruitable(", "def recruitable(*_):\n return 0\ndef _(")
    assert int(python(script, edited)) == 0


def test_a_restriction_that_agents_cannot_see_stops_the_run(edited):
    edit("sim/kernels/movement.py", "recruits = recruitable(s, r, district)", "recruits = 0")
    done = caid("run", "--games", 5, "--out", "out", env=edited)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert re.search(r"game 1, round \d, greedy tried to recruit .* illegal", done.stderr)
    assert not list(Path().glob("out/games/*"))


def test_agents_follow_another_order_of_play_and_a_ban_on_passing(edited):
    edit(
        "sim/kernels/turns.py", "seat + 1 if seat + 1 < r.players else 0", "(seat - 1) % r.players"
    )
    edit("sim/kernels/turns.py", "return True", "return False")
    script = f"""{PLAY}
codes, game, seats = play({MIXED!r}, rules=Rules()).actions, Game(), []
for code in codes[:4]:
    seats.append(game.seat)
    game._apply_code(int(code))
print(seats, kinds.PASS in codes)
"""
    assert python(script, edited).strip() == "[1, 4, 3, 2] False"


@pytest.mark.parametrize("record", [0, 100])
def test_a_folder_is_not_extended_after_an_edit_to_the_shares_of_a_win(edited, record):
    experiments.run(games=20, agents="random", record=record, out="out", progress=False)
    before = snapshot("out")
    first_takes_all = (
        "shares[seat] = shares[seat] > 0 < winners\n        winners *= 1 - shares[seat]"
    )
    edit("sim/kernels/scoring.py", "shares[seat] /= winners", first_takes_all)
    words = ["--games", 30, "--agents", "random", "--record", record, "--out", "out"]
    refusals = [caid("run", *words, env=edited)]
    refusals += [caid("replay", "out", "--game", "1-20", env=edited)] if record else []
    for done in refusals:
        assert done.returncode == 2 and "the column `win` of `players`" in done.stderr
    assert snapshot("out") == before


def test_more_elections_than_foreseen_outgrow_no_buffer(edited):
    """Plain Python checks every index."""
    edit(
        "sim/kernels/effects/assassination.py",
        "    unseat(",
        "    s.back_in[s.seat] = 0\n    unseat(",
    )
    edit("sim/kernels/holding.py", "r.rest[effect] == FOR_GOOD", "False")
    script = f"""{PLAY}
from sim import Election
from sim.sizes import many_elections

rules = BOTH.replace(super_joker_effects=["assassination"], postponements=0, movement_laps=9)
rules = rules.replace(districts_per_round=1)
played = play("random", 12, rules)
assert played.outcomes["elections"].mean() > many_elections(rules)
assert len(played.elections) == played.outcomes["elections"].sum()
game = Game(rules, number=12)
for code in played.actions[-played.outcomes["decisions_in"][-1].sum() :].tolist():
    game._apply_code(code)
winners = [rules.parties.index(e.winner) for e in game.events if isinstance(e, Election)]
assert winners == played.elections["winner"][-len(winners) :].tolist()
assert game.is_over and list(game.wins) == played.outcomes["win"][-1, :4].tolist()
"""
    python(script, edited)


def test_a_setting_that_nothing_packs_is_an_error_and_a_packed_one_renames_no_folder(edited):
    script = f"""{PLAY}
from experiments.plan.plan import make_plan
from experiments.storage.manifest import experiment_hash
from experiments.studies.sensitivity import propose

print(error("random", Rules(max_rounds=1)), experiment_hash(make_plan(propose(Rules())).design))
"""
    before = python(script, edited)
    edit(
        "sim/declared/ending.py",
        "    majority: int =",
        '    toll: int = amount("A toll", 0, (0, 9))\n    majority: int =',
    )
    assert "the setting toll would change nothing" in python(script, edited)
    edit("sim/kernels/layout.py", '("supply", "i4"),', '("supply", "i4"), ("toll", "i4"),')
    assert python(script, edited) == before


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("movement", "encode(MOVE, nth(parties", "encode(12, nth(parties", "does not know"),
        ("turns", "return True", "return False", "no legal action"),
        ("election", "s.agenda_done += 1", "add_to_agenda(s, district)", "more than 32 elections"),
        ("pieces", "s.deck_size += 1", "s.deck_size += 4", "more than 32 cards"),
        ("rounds", "s.turns_left -= 1\n    if s.turns_left == 0", "if False", "not over after"),
    ],
)
def test_a_broken_rule_is_named(edited, name, old, new, message):
    edit(f"sim/kernels/{name}.py", old, new)
    edit("sim/kernels/election.py", "import elect,", "import add_to_agenda, elect,")
    script = f"""{PLAY}
table.MAX_DECISIONS = 1000
print(error("random", Rules(hand=[], joker_value=0)))
"""
    assert re.match(f"game 1, .*{message}", python(script, edited))


def test_agents_and_standings_follow_a_restriction_and_a_bonus(edited):
    """Nobody recruits beside a Representative, and the Docks give their main backer 3 more."""
    edit(
        "sim/kernels/movement.py",
        "no_recruiting:",
        "no_recruiting or s.representative[district] >= 0:",
    )
    edit("sim/kernels/scoring.py", "- s.paid[seat]", "+ 3 * held.share[0, s.main[seat]]")
    script = f"""{PLAY}
from collections import Counter
import experiments
from agents import make_agent
from experiments.stats.block import Block
from experiments.plan.model import Cell
from helpers import stage

# Stored points, replays and standings. Every action of these games is checked too.
results = experiments.run(games=6, agents="greedy,builder,builder,random", progress=False)
bonuses = 0
for number in range(1, 7):
    game = results.game(number)
    holders = game.view(1).representatives
    held = Counter(holders.values())
    for (main, ally), points in zip(game.secret_parties, game.points):
        bonus = 3 * (holders.get("Docks") == main)
        assert points == 2 * held[main] + held[ally] + bonus
        bonuses += bonus
folder = results._folder
block = Block.of(folder, next(iter(folder.design.games)), 1, 6, BOTH.seconds)
assert bonuses and np.array_equal(block.standings[-1], block.players("points"))

# Of two like elections, agents now go for the Docks.
city = {{name: {{"Elves": 1, "Orcs": 1}} for name in ("Docks", "Palace")}}
parties = [("Elves", "Trolls"), ("Orcs", "Humans")]
game = stage(city, agenda=["Palace", "Docks"], parties=parties)
for name in ("greedy", "montecarlo:rollouts=8:width=2"):
    for seed in range(6):
        rng = np.random.default_rng(seed)
        action = make_agent(name).choose(game.view(), game.legal_actions(), rng)
        assert "Docks" in (action.origin, action.to), (name, action)
"""
    python(script, edited)
