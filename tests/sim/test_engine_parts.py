"""Each rule, kind of action and buffer has one place."""

import re
from typing import Literal, get_args, get_origin

import numpy as np
import pytest
from helpers import BOTH, ROOT, stage

from sim import Action, Game, Rules, packers
from sim.errors import EngineError
from sim.kernels import entries, kinds, layout
from sim.kernels.super_joker import KINDS
from sim.packing import pack
from sim.settings import setting
from sim.standings import supposed_standings

RULE_KEYS = [key for key in Rules.model_fields if key not in ("seconds", "house_rules")]


def other_values(key):
    field, about, value = Rules.model_fields[key], Rules.about()[key], getattr(BOTH, key)
    if get_origin(field.annotation) is Literal:
        return [word for word in get_args(field.annotation) if word != value]
    if isinstance(value, int):
        return [not value if isinstance(value, bool) else (value + 1) % about.bounds[1]]
    return {
        "super_joker_effects": [["move"]],
        "super_joker_seats": [[2]],
        "board": [BOTH.board.with_vignettes({})],
        "parties": [[*BOTH.parties, "Gnomes"]],
        "hand": [[3]],
        "card_deck": [[[1, 20]]],
    }[key]


@pytest.mark.parametrize("key", RULE_KEYS)
def test_every_value_of_a_setting_reaches_the_kernels_and_the_reference(key):
    records = [pack(BOTH.replace(**{key: value})) for value in other_values(key)] + [pack(BOTH)]
    as_lists = {repr([r[field].tolist() for field in layout.RULES.names]) for r in records}
    assert len(as_lists) == len(records)
    used = rf"\]\.{key.rpartition('.')[2]}\b" if "." in key else rf"rules\.{key}\b"
    assert re.search(used, (ROOT / "tests/reference.py").read_text())


def test_some_kernel_reads_every_field_of_the_rules():
    files = [*(ROOT / "sim/kernels").rglob("*.py"), ROOT / "sim/house/game.py"]
    source = "".join(path.read_text() for path in files)
    assert set(layout.RULES.names) - set(re.findall(r"(?:\br|game\[1\])\.(\w+)", source)) == set()


@pytest.mark.parametrize(
    ("packer", "message"),
    [
        (None, "not a whole number"),
        (packers.flags({"calm": None}), "weather = 'storm' would change nothing"),
        (packers.flags({"storm": "stormy"}), "no field stormy"),
    ],
)
def test_a_word_is_never_packed_as_nothing(packer, message):
    class WithWeather(Rules):
        weather: str = setting("storm", "The weather", "a word", pack=packer)

    with pytest.raises(EngineError, match=message):
        pack(WithWeather())


def test_the_stored_codes_stay():
    assert {code: kind.name for code, kind in KINDS.items()} == dict(
        enumerate(
            "pass move recruit card joker carry stop place "  # noqa: SIM905
            "super_move super_recruit super_ballot assassinate".split()
        )
    )
    named = (kinds.SUPER_MOVE, kinds.SUPER_RECRUIT, kinds.SUPER_BALLOT, kinds.ASSASSINATE)
    assert named == (8, 9, 10, 11)


@pytest.mark.parametrize("kind", range(16))
def test_each_kind_has_a_handler_and_only_an_effect_spends_the_card(kind):
    game = stage({"Docks": {"Elves": 2}}, held={"Docks": "Elves"}, super_joker=True)
    entries.act(game._state, game._packed, game._turns, game._tally, kind)
    known = KINDS.get(kind)
    assert game._s.fault == (layout.NO_FAULT if known else layout.UNKNOWN_KIND)
    assert game._s.super_jokers == (0b10 if known and kind >= kinds.FIRST_EFFECT else 0b11)


def test_a_games_history_grows():
    game = Game(Rules(card_laps=9, postponements=0))
    while not game.is_over:
        game.apply(game.legal_actions()[0])
    decisions = 4 * 8 + 12 * 36
    assert game._turns["seat"][:decisions].tolist()[-4:] == [3, 0, 1, 2]
    assert sum(getattr(e, "action", None) == Action("pass") for e in game.events) == decisions


def test_supposed_standings():
    holders = np.full((2, 12), layout.NOBODY)
    holders[0, :4], holders[1, :2] = [0, 0, 1, 2], [0, 1]
    points, wins = supposed_standings(Rules(players=2), holders, [[0, 1]] * 2, [[2, 0], [1, 0]])
    assert points.tolist() == [[5, 4], [3, 3]] and wins.tolist() == [[1, 0], [0.5, 0.5]]
