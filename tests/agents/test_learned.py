"""The agent `learned`: what it is offered, what it treats alike, and how well it plays."""

import os
from dataclasses import replace

import numpy as np
import pytest
from editing import INTERPRETED, python
from helpers import BOTH, ROOT, lower_bound, wins
from hypothesis import given, settings
from strategies import any_rules

from agents.learned.layers import BIAS
from agents.learned.learner import Learner, new_loss
from agents.learned.network import CITY_OUT, STEPS
from agents.learned.weights_file import shipped
from agents.runtime.layout import Workspace
from agents.runtime.policies import decide, pack_agents
from agents.selfplay.lineup import Lineup
from agents.selfplay.loop import decision_key
from agents.selfplay.playing import play
from agents.spec import parse_agent
from experiments.training.trainer import as_agent
from sim import Board, Game, Rules
from sim.errors import InputError
from sim.kernels import kinds
from sim.kernels.super_joker import KINDS

pytestmark = pytest.mark.slow


def actions(lineup, rules, first=1, games=1):
    table = Lineup.parse(lineup).seated(rules.players)
    return play(rules, table, 0, first, games, record=True).actions.tolist()


class Asker:
    def __init__(self, rules, name="learned"):
        self.packed = pack_agents((parse_agent(name),), rules)
        self.workspace = Workspace.for_agents(self.packed.agents)

    def choice(self, game, key=0):
        position = (game._state, game._packed, *self.packed, game._turns)
        return decide(*position, *self.workspace, np.uint64(key))

    def scores(self, game):
        self.choice(game)
        offers = self.workspace.pads[0].offers
        codes, scores = offers.action[: offers.count], offers.score[: offers.count]
        assert len(set(codes)) == offers.count
        return dict(zip(codes.tolist(), scores.tolist(), strict=True))


@pytest.mark.any_rules
@settings(max_examples=30)
@given(any_rules())
def test_it_weighs_every_legal_action_and_no_other(rules):
    game, asker = Game(rules), Asker(rules)
    for code in actions("random", rules)[:150]:
        scores, view = asker.scores(game), game.view()
        settled = view.phase == "election" and len(view.militants[view.district]) == 1
        if not (settled and rules.winning_score == "any"):
            assert sorted(scores) == sorted(game._listed()[1])
        assert np.isfinite(list(scores.values())).all()
        game._apply_code(code)


@pytest.mark.any_rules
@settings(max_examples=20)
@given(any_rules())
def test_it_searches_and_learns_under_any_rules(rules):
    pupil, searcher = map(parse_agent, ("learned", "montecarlo:policy=learned:rollouts=2"))
    table = (searcher, *[pupil] * (rules.players - 1))
    played = play(rules, table, 0, 1, 1, record=True)  # which checks every action of game 1
    loss = new_loss(gae_lambda=0.9, entropy_bonus=0.01, effect_barrier=0.01)
    gradient = Learner(pupil).gradient(rules, table, played, 0, 1, loss)
    assert np.isfinite(gradient).all()
    assert gradient.any() or len(played.actions) < 200  # only some decisions are learnt from


@pytest.mark.parametrize("drift", [-500, 500])
def test_scores_that_all_drift_one_way_are_pulled_back(drift):
    rules = BOTH.replace(super_joker_effects=["recruit"])
    city = next(each for each in STEPS if each.at == CITY_OUT.at and each.operation == BIAS)
    weights, of_every_place = shipped().values.copy(), city.weights + kinds.PLACE
    weights[of_every_place] += drift
    table = (as_agent(weights, "pupil"),) * rules.players
    played = play(rules, table, 0, 1, 4, record=True)
    gradient = Learner(table[0]).gradient(rules, table, played, 0, 1, new_loss(gae_lambda=0.9))
    assert gradient[of_every_place] / drift > 0.01


def reordered(game, parties, districts):
    """The same position, where party i is now `parties[i]`, and district i `districts[i]`."""
    rules, by_party, by_district = game.rules, np.argsort(parties), np.argsort(districts)
    board = Board(rules.board.districts[i] for i in by_district)
    twin = Game(rules.replace(parties=[rules.parties[i] for i in by_party], board=board))
    twin._state[:], twin._turns = game._state, game._turns.copy()
    s, p, d = twin._s, len(parties), len(districts)

    def moved(members, places):
        return sum(1 << int(to) for i, to in enumerate(places) if int(members) >> i & 1)

    def renamed(code):
        kind, party, origin, target = code & 15, code >> 4 & 7, code >> 7 & 31, code >> 12
        fields = KINDS[kind].fields
        party = parties[party] if fields[0] or kind == kinds.ASSASSINATE else 0
        origin = districts[origin] if fields[1] == "origin" or kind == kinds.CARRY else origin
        return int(kind | party << 4 | origin << 7 | (districts[target] if fields[2] else 0) << 12)

    for name in ("face_up_total", "ballots", "face_down", "face_down_total", "reserve"):
        s[name][..., :p] = s[name][..., by_party]
    s.vignette[:d, :p] = s.vignette[by_district][:, by_party]
    s.representatives[:p], s.militants[:, :p] = (
        s.representatives[by_party],
        s.militants[:, by_party],
    )
    for name in ("militants", "representative", "postponed", "present"):
        s[name][:d] = s[name][by_district]
    for name in ("main", "ally", "representative"):
        s[name][:] = np.where(s[name] < 0, -1, parties[s[name]])
    s.present[:], s.in_reserve = (
        [moved(x, parties) for x in s.present],
        moved(s.in_reserve, parties),
    )
    for name in ("announced", "in_deck", "represented"):
        s[name] = moved(s[name], districts)
    s.agenda[:], s.deck[:], s.district = (
        districts[s.agenda],
        districts[s.deck],
        districts[s.district],
    )
    for turn in twin._turns[: s.decisions]:
        turn.action, turn.voting = renamed(int(turn.action)), moved(turn.voting, districts)
        turn.candidates = moved(turn.candidates, parties)
    return twin, renamed


def test_the_order_of_parties_and_districts_changes_no_score():
    rng, game, asker, kinds_seen = np.random.default_rng(0), Game(BOTH), Asker(BOTH), set()
    parties, districts = rng.permutation(6), rng.permutation(12)
    for i, code in enumerate(actions("novice", BOTH)):
        if i % 3 == 0:
            twin, renamed = reordered(game, parties, districts)
            scores = {renamed(each): score for each, score in asker.scores(game).items()}
            assert Asker(twin.rules).scores(twin) == pytest.approx(scores, abs=1e-3)
            kinds_seen |= {each & 15 for each in scores}
        game._apply_code(code)
    assert len(kinds_seen) >= 10


def test_what_it_remembers_within_a_game_is_what_it_would_work_out_afresh():
    lineup = ["learned", "greedy", "learned:temperature=1", "montecarlo:policy=learned:rollouts=4"]
    table = Lineup.parse(lineup).agents
    played = play(BOTH, table, 0, 1, 2, record=True)
    game, askers = Game(BOTH, number=2), [Asker(BOTH, lineup[i]) for i in played.seatings[1]]
    for code in played.actions[played.outcomes["decisions_in"][0].sum() :].tolist():
        key = decision_key(game._packed[0].deal_key, 0, 2, int(game._s.decisions))
        assert askers[game.seat - 1].choice(game, key) == code
        game._apply_code(code)
    assert game.is_over


@pytest.mark.parametrize(
    ("rules", "idle"),
    [
        (Rules(), {"super_ballot_value": 7, "super_move_range": 1, "super_joker_uses": 1}),
        (Rules(), {"super_joker_takes_turn": False, "re_election": "deck"}),
        (BOTH.replace(super_joker_effects=["ballot"]), {"super_move_militants": 1}),
        (BOTH.replace(super_joker_effects=["move"]), {"super_recruit_count": 5}),
        (Rules(), {"super_joker": True, "super_joker_effects": []}),
    ],
)
def test_a_setting_that_cannot_matter_changes_no_game(rules, idle):
    assert actions("learned", rules, games=3) == actions("learned", rules.replace(**idle), games=3)


def test_plain_python_works_out_the_same_bits():
    """numpy takes the lanes its own way. It also checks that each row gets its number of inputs."""
    script = """
from helpers import BOTH
from agents.runtime.layout import Workspace
from agents.runtime.policies import decide, pack_agents
from agents.spec import parse_agent
from sim import Game
import numpy as np

rules = BOTH.replace(players=2, movement_laps=1, card_laps=1, starting_militants=5)
game = Game(rules)
for name in ("learned", "montecarlo:policy=learned:rollouts=2:width=2") * 2:
    agent = pack_agents((parse_agent(name),), rules)
    space = Workspace.for_agents(agent.agents)
    code = decide(game._state, game._packed, *agent, game._turns, *space, np.uint64(1))
    print(code, space.pads[0].offers.score[:9].tolist(), space.pads[0].result.tolist())
    game._apply_code(0)
"""
    paths = os.environ | {"PYTHONPATH": f"{ROOT}{os.pathsep}{ROOT / 'tests'}"}
    assert python(script, paths | INTERPRETED) == python(script, paths)


def test_it_beats_greedy():
    assert lower_bound(wins("learned,greedy,greedy,greedy", 800)) > 0.25


def test_it_beats_greedy_on_a_board_that_it_never_saw():
    districts = [
        replace(each, neighbours=tuple(BOTH.board.names[i - step] for step in (1, 3)))
        for i, each in enumerate(BOTH.board.districts)
    ]
    rules = BOTH.replace(board=Board(districts), players=3)
    assert lower_bound(wins("learned,greedy,greedy", 600, rules)) > 1 / 3


def test_a_searchers_policy_is_no_part_of_its_released_identity():
    assert parse_agent("ismcts:policy=greedy").identity() == parse_agent("ismcts").identity()
    on_learned = parse_agent("ismcts:policy=learned")
    assert on_learned.identity()["weights"] == parse_agent("learned").identity()["weights"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("montecarlo:policy=lerned", "learned"),
        ("montecarlo:weights=my.weights", "unknown option"),
        ("learned:policy=learned", "unknown option"),
        ("learned:temperature=-1", "temperature must be"),
        ("learned:weights=.", "cannot be read"),
        (r"learned:weights=C:\games\my.weights", r"C:.games.my.weights: cannot be read"),
    ],
)
def test_a_wrong_option_is_named(name, message):
    with pytest.raises(InputError, match=message):
        parse_agent(name)
