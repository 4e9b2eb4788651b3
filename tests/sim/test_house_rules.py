"""House rules in the engine: what they do, what they may not do, and how a mistake is told."""

import copy
import pickle
import random
from pathlib import Path

import pytest
from helpers import BOTH, PASS, elections
from house_rules import ALL, GOLD, RICH, SECRETS, written
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import play_beside_the_reference
from strategies import any_rules

from sim import Action, Batch, Game, InputError, Rules, load_rules, trust_house_rule
from sim.errors import EngineError
from sim.files.rules_file import rules_toml
from sim.observations import all_actions

pytestmark = pytest.mark.slow
OWN = ("starting_gold", "income", "recruit_price", "gold_per_point", "bribe_price", "district_cap")


def finished(rules, seed=0, choose=None):
    game, rng = Game(rules, seed=seed), random.Random(seed)
    while not game.is_over:
        game.apply((choose or rng.choice)(game.legal_actions()))
    return game


@pytest.mark.any_rules
@settings(max_examples=40)
@given(any_rules(), st.lists(st.integers(0, 5), min_size=6, max_size=6), st.integers(0, 1000))
def test_the_examples_agree_with_the_reference_move_for_move(rules, values, seed):
    own = dict(zip(OWN, values, strict=True))
    play_beside_the_reference(rules.replace(house_rules=ALL.house_rules, **own), seed)


def test_a_rule_is_its_contents_and_takes_its_settings_along():
    Path("Or é.py").write_bytes(b"\xef\xbb\xbf" + GOLD.read_bytes().replace(b"\n", b"\r\n"))
    rules = Rules(house_rules=["Or é.py"], income=2)
    assert rules == Rules(house_rules=[GOLD], income=2) != rules.replace(income=1)
    assert RICH.replace(house_rules=[]) == BOTH and "rumour" in RICH.super_joker_effects
    assert pickle.loads(pickle.dumps(RICH)) == copy.deepcopy(RICH) == RICH
    Path("r.toml").write_text(rules_toml(changed := RICH.replace(**{"effect.rumour.cost": 1})))
    assert load_rules("r.toml") == changed
    with pytest.raises(InputError, match="income must be a whole number from 0 to 99"):
        rules.replace(income=-1)


def test_a_file_that_a_rules_file_names_runs_only_once_the_user_names_it_too():
    Path("in").mkdir()
    written("open('ran', 'w').close()", "in/mine.py")
    Path("in/r.toml").write_text('house_rules = ["mine.py"]')
    with pytest.raises(InputError, match=r"mine\.py is a house rule.*--house-rule"):
        load_rules("in/r.toml")
    trust_house_rule(written("# other contents", "mine.py"))
    with pytest.raises(InputError, match="is a house rule"):
        load_rules("in/r.toml")
    assert not Path("ran").exists()
    assert load_rules("in/r.toml", house_rules=["in/mine.py"]) == load_rules("in/r.toml")
    assert Path("ran").exists()


def test_indices_and_observations_cover_the_new_actions_and_hide_the_secrets():
    rules = BOTH.replace(house_rules=[written(SECRETS)])
    game, batch, listed = Game(rules), Batch(rules, games=1), all_actions(rules)
    legal = {listed[i] for i in batch.action_masks()[0].nonzero()[0]}
    assert legal == set(game.legal_actions()) and Action("steal", rival=2) in legal
    assert game.view(2).house["goal"] == {2: game.house["goal"][2]}
    assert not any(each.to == game.house["strike"] for each in legal if each.kind == "move")
    before = game.view(1)._state.tobytes(), game._observation(1).tobytes()
    game._state["house"]["cell"][0, 1:4] += 1  # the others' goals
    game._state["house"]["chance"] += 1
    assert (game.view(1)._state.tobytes(), game._observation(1).tobytes()) == before
    game.apply(Action("steal", rival=2))
    assert game.seat == 1 and game.house["dice"] == {1: 2, 2: 0, 3: 1, 4: 1}


def test_its_chance_leaves_the_deal_and_the_lots_alone():
    plain, own = Game(BOTH, seed=3), Game(BOTH.replace(house_rules=[written(SECRETS)]), seed=3)
    assert (plain.militants, plain.secret_parties) == (own.militants, own.secret_parties)
    assert plain._s.chance == own._s.chance and len(set(own.house["goal"].values())) > 1


def test_hooks_on_the_score_the_winner_and_the_end():
    text = """
    @rule.score
    def flat(game, district, party, score):
        return 10 - party

    @rule.winner
    def last_district_is_vacant(game, district, winner):
        return 0 if district == len(game.districts) else winner

    @rule.ends
    def early(game, is_over):
        return any(game.representatives(party) >= 3 for party in game.parties)
    """
    game = finished(Rules(house_rules=[written(text)]), choose=lambda _: PASS)
    for each in elections(game):
        is_last = each.district == BOTH.board.names[-1]
        assert each.winner == (None if is_last else each.candidates[0].party)
        assert each.candidates[0].score == 9 - BOTH.parties.index(each.candidates[0].party)
    assert not game.truncated and game.view(1).unannounced


HOOK = "@rule.set_up\ndef start(game):\n    "  # its body is on line 6


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("def start(game)\n    pass", "line 4: expected ':'"),
        ("import pandas", "line 4: a house rule is one file"),
        ("rule.state('x', per='player')", "line 4: per: Input should be 'seat'"),
        ("rule.setting('supply', '')", "the name supply is taken"),
        ("rule.setting('x', '{value.real}')", "line 4: only a name"),
        ("rule.action('x', 'go to {were}', '')", "line 4: unknown name 'were'"),
        ("@rule.after('recrut')\ndef f(game, action): pass", "line 4: .*Did you mean 'recruit'"),
        (HOOK + "game.golt[1] = 1", "line 6: unknown name 'golt'. Did you mean 'gold'"),
        (HOOK + "game.gold = 1", r"line 6: write game.gold\[seat\]"),
        (HOOK + "game.crowd()", r"line 6: write game.crowd\(district\)"),
        (HOOK + "game.supply = 1", "line 6: a hook may set only"),
        (HOOK + "start(game)", "line 5: a function may not call itself"),
        (HOOK + "game.gold[1] = {}.size", "line 6: this cannot be compiled"),
        (HOOK + "game.gold[1] = undefined", "line 6: unknown name 'undefined'"),
        (HOOK + "game.crowd(game.district('Bank Street'))", "unknown district 'Bank Street'"),
        ("@rule.points\ndef f(game, seat):\n    return game.roll(6)", "line 6: f only answers"),
        ("@rule.points\ndef f(game):\n    return 1", r"line 4: write f\(game, seat\)"),
        ("@rule.points\ndef f(game, seat):\n    seat + 1", "line 4: f must return"),
    ],
)
def test_a_mistake_is_told_shortly_with_its_line(text, message):
    with pytest.raises(InputError, match=f"mine.py.*{message}") as raised:
        Game(Rules(house_rules=[written(f"rule.state('gold', per='seat')\n{text}")]))
    assert len(str(raised.value)) < 800


BROKEN = """
rule.setting("fault", "")
rule.state("gold", per="seat")
rule.action("wait", "wait", "", takes_turn=False)
PRICES = [1, 2]

@rule.round_start
def start(game):
    if game.fault == 1:
        game.gold[1] -= 1
    if game.fault == 2:
        game.gold[game.players + 1] = 1
    if game.fault == 3:
        game.gold[1] = 1 // game.gold[2]
    if game.fault == 4:
        game.gold[1] = PRICES[game.players]
    while game.fault == 5:
        pass
    if game.fault == 6:
        game.gold[1] = 3 / 2
    for _ in range(99 * (game.fault == 7)):
        game.recruit(1, 1)

@rule.allows("pass", "move", "recruit", "wait")
def nothing(game, action):
    return game.fault != 8
"""


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (1, "line 11: game 1: a count would fall below 0"),
        (2, "line 13: game 1: there is no such seat"),
        (3, "line 15: game 1: a hook failed"),
        (4, "line 17: game 1: a hook failed"),
        (5, "line 18: game 1: a loop never ends"),
        (6, "line 21: game 1: a number must be whole"),
        (7, "line 23: game 1: a count would fall below 0"),
        (8, r"game 1: a player has no legal action. Check mine\.py"),
        (9, "game 1: the game never ends"),
    ],
)
def test_a_rule_that_breaks_the_game_stops_it_and_names_it(fault, message):
    with pytest.raises(EngineError, match=message):
        finished(Rules(house_rules=[written(BROKEN)], fault=fault), choose=lambda legal: legal[-1])
