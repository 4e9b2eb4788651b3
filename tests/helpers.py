"""What several test files share."""

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from typer.testing import CliRunner

from agents.selfplay.lineup import Lineup
from agents.selfplay.playing import play
from experiments.cli import app
from sim import Action, Election, Game, Rules
from sim.kernels import layout

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "docs" / "examples"
CAID = [sys.executable, "-m", "experiments"]
BOTH = Rules(opinion=True, super_joker=True)
# A verdict plays each effect alone at each seat, so this card halves a small study's time.
TWO_EFFECTS = {"super_joker_effects": ["move", "ballot"]}
TABLES = ("games", "players", "elections", "super_jokers")
PASS = Action("pass")
# A test waits for what must happen. This limit only ends a hang: no busy machine comes near it.
HUNG_SECONDS = 900


def caid(*words, **options):
    """Run the real command."""
    return subprocess.run(
        [*CAID, *map(str, words)], capture_output=True, text=True, timeout=HUNG_SECONDS, **options
    )


def invoke(*words, **options):
    """Run a command in this process, which is quicker. Its errors are raised."""
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False, **options)


def assert_same_tables(a, b, tables=TABLES):
    for table in tables:
        first, second = (pd.read_parquet(Path(folder) / table) for folder in (a, b))
        assert first.equals(second), table  # assert_frame_equal takes minutes on categoricals


def snapshot(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def wins(lineup, games, rules=BOTH, seed=0):
    """The first agent's share of each game."""
    played = play(rules, Lineup.parse(lineup).seated(rules.players), seed, 1, games)
    return played.outcomes["win"][:, : rules.players][played.seatings == 0]


def lower_bound(shares):
    return shares.mean() - 1.96 * shares.std(ddof=1) / np.sqrt(len(shares))


def stage(militants, agenda=("Banks",), deck=(), held=None, parties=(), **settings):
    """A game at the start of a round, with the pieces where a scenario wants them."""
    rules = Rules(**{"players": 2, "starting_militants": 0, "movement_laps": 1} | settings)
    game = Game(rules.replace(starting_militants=1, supply=99, movement_laps=1))
    fresh = Game(rules)
    fresh._state[:], fresh._events, fresh._draws = game._state, [], {}
    game, s, names = fresh, fresh._s, rules.board.names
    s.militants[:] = s.present[:] = 0
    for district, crowd in militants.items():
        for party, count in crowd.items():
            s.militants[names.index(district), rules.parties.index(party)] = count
            s.present[names.index(district)] |= 1 << rules.parties.index(party)
    s.reserve[: len(rules.parties)] = rules.supply - s.militants.sum(axis=0)[: len(rules.parties)]
    s.in_reserve = sum(1 << i for i, left in enumerate(s.reserve) if left)
    s.agenda[: len(agenda)], s.agenda_size = [names.index(name) for name in agenda], len(agenda)
    s.deck[: len(deck)], s.deck_top = [names.index(name) for name in deck], 0
    s.deck_size = s.deck_unseen = len(deck)
    s.announced, s.in_deck = (
        sum(1 << names.index(name) for name in each) for each in (agenda, deck)
    )
    for district, party in (held or {}).items():
        s.representative[names.index(district)] = rules.parties.index(party)
        s.representatives[rules.parties.index(party)] += 1
        s.represented |= 1 << names.index(district)
    for seat, pair in enumerate(parties):
        s.main[seat], s.ally[seat] = map(rules.parties.index, pair)
    s.turns_left = rules.movement_laps * rules.players
    assert s.phase == layout.MOVEMENT
    return game


def pass_until(game, phase):
    while not game.is_over and game.view().phase != phase:
        game.apply(PASS)
    return game


def elections(game):
    return [event for event in game.events if isinstance(event, Election)]


def finish_election(game, *plays):
    """Make these plays in the next election, pass to its count, and return it."""
    before = len(elections(game))
    if plays:
        pass_until(game, "election")
    for action in plays:
        game.apply(action)
    while len(elections(game)) == before:
        game.apply(PASS)
    return elections(game)[before]


def wait_for(condition, seconds=HUNG_SECONDS):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return found


def other_readings():
    """A change for each value worth trying of each setting that leaves the deal alone."""
    return [
        {key: value}
        for key, about in Rules.about().items()
        if key not in ("players", "starting_militants")
        for value in about.other_values(getattr(BOTH, key), plausible=True)
    ]


def shared_folder(tmp_path_factory):
    """Of this run, for all its processes."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
