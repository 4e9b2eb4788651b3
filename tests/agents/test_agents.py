import copy
import os
import pickle
from collections import Counter
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest
from editing import python
from helpers import BOTH, PASS, lower_bound, pass_until, stage, wins
from hypothesis import given, settings
from measure import fit_inference, more_choices, tune_greedy
from strategies import any_rules

from agents import make_agent
from agents.options import STYLES
from agents.registry import REGISTRY
from agents.scripted.tables import CARD_WORTH
from agents.selfplay import playing
from agents.selfplay.lineup import Lineup, seatings
from agents.selfplay.playing import play
from agents.spec import parse_agent
from sim import Action, Game, InputError, Rules
from sim.rules import EFFECTS

SEARCHERS = ["montecarlo", "ismcts"]


def test_greedy_crushes_random():
    assert lower_bound(wins("greedy,random,random,random", 2000)) > 0.9


@pytest.mark.slow
@pytest.mark.parametrize("name", ["montecarlo", "ismcts:rollouts=100"])
def test_search_beats_greedy(name):
    assert lower_bound(wins(f"{name},greedy,greedy,greedy", 60)) > 0.25


def test_the_novice_is_weak():
    assert wins("novice,greedy,greedy,greedy", 1000).mean() < 0.15


@pytest.mark.slow
def test_more_choices_never_hurt_greedy():
    def worth(effects):
        tables = [
            BOTH.replace(super_joker_seats=[seat + 1], super_joker_effects=effects)
            for seat in range(4)
        ]
        agents = Lineup.parse("greedy").seated(4)
        return np.mean(
            [play(r, agents, 0, 1, 2500).outcomes["win"][:, seat] for seat, r in enumerate(tables)]
        )

    singles = [worth([effect]) for effect in EFFECTS]
    assert min(singles) > 0.25
    assert worth(EFFECTS) > max(singles) - 0.015


@pytest.mark.parametrize("name", SEARCHERS)
def test_searchers_do_not_gang_up_on_the_holder_of_a_useless_card(name):
    seated = Lineup.parse(f"{name}:rollouts=16").seated(4)
    useless, none = (
        play(BOTH.replace(super_joker_seats=seats, super_joker_effects=[]), seated, 0, 1, 3, True)
        for seats in ([1], [])
    )
    assert np.array_equal(useless.actions, none.actions)


@pytest.mark.parametrize("effect", EFFECTS)
def test_searchers_rate_a_card_at_its_measured_worth(effect):
    leads = []
    for seat in range(4):
        rules = BOTH.replace(super_joker_seats=[seat + 1], super_joker_effects=[effect])
        points = play(rules, Lineup.parse("greedy").seated(4), 0, 1, 1000).outcomes["points"][:, :4]
        leads.append(np.mean(points[:, seat] - np.delete(points, seat, axis=1).mean(axis=1)))
    rounds = len(BOTH.board.names) / BOTH.districts_per_round
    assert np.mean(leads) / BOTH.main_points / rounds == pytest.approx(CARD_WORTH[effect], abs=0.02)


@pytest.mark.slow
def test_the_choices_script_gives_the_card_to_the_agent_that_it_checks():
    won = [more_choices.holder_wins("greedy", number) for number in range(1, 201)]
    by_card = dict(zip(more_choices.CARDS, np.mean(won, axis=0), strict=True))
    assert by_card["all four"] > 0.5 > by_card["no card"]
    # With an opponent in the holder's seat, these would be the wins of a greedy holder.
    assert np.mean([more_choices.holder_wins("random", number) for number in range(1, 41)]) < 0.1


def test_greedy_uses_every_effect():
    outcomes = play(BOTH, Lineup.parse("greedy").seated(4), 0, 1, 500).outcomes
    assert outcomes["super_jokers"][:, :4].mean(axis=0).min() > 0.1


@pytest.mark.slow
def test_greedy_heeds_the_vignettes():
    board = BOTH.board.with_vignettes(
        {name: (party, 3 * value) for name, (party, value) in BOTH.board.vignettes.items()}
    )
    lineup = "greedy" + ",greedy:vignette=0" * 3
    assert lower_bound(wins(lineup, 30_000, BOTH.replace(board=board))) > 0.25


def test_greedy_treats_parties_alike():
    played = play(Rules(super_joker=True), Lineup.parse("greedy").seated(4), 0, 1, 12_000).outcomes
    rates = [played["win"][:, :4][played["main"][:, :4] == party].mean() for party in range(6)]
    assert rates == pytest.approx([0.25] * 6, abs=0.015)


def test_the_styles_live_up_to_their_names():
    def kinds(style, rules):
        actions = play(rules, Lineup.parse(style).seated(4), 0, 1, 200, record=True).actions
        return Counter((actions & 15).tolist())

    recruit, assassinate = 2, 11
    plenty = Rules(supply=30)
    assert kinds("builder", plenty)[recruit] > kinds("spoiler", plenty)[recruit]
    assert kinds("spoiler", BOTH)[assassinate] > kinds("builder", BOTH)[assassinate]


@pytest.mark.slow
def test_inference_reads_greedy_better_than_the_bluffer():
    from agents.search.inference import ALLY_COEFFICIENTS, MAIN_COEFFICIENTS

    fitted = np.concatenate([MAIN_COEFFICIENTS, ALLY_COEFFICIENTS])
    greedy, bluffer = (
        fit_inference.accuracy(fitted, *fit_inference.observations(40, 0, [s]))
        for s in ("greedy", "bluffer")
    )
    assert greedy > 0.8 and bluffer < greedy - 0.1


@pytest.mark.slow
def test_inference_wins_games():
    informed, blind = (
        wins(f"montecarlo:infer={flag},greedy,greedy,greedy", 300) for flag in ("true", "false")
    )
    assert lower_bound(informed - blind) > 0


def test_the_tuning_script_moves_the_weights(monkeypatch):
    monkeypatch.setattr(tune_greedy, "GAMES", {BOTH: 8})
    tuned = tune_greedy.tune(1)
    assert tuned != STYLES["greedy"] and tuned.error == 0


@pytest.mark.slow
@pytest.mark.any_rules
@settings(max_examples=60)
@given(any_rules())
def test_agents_play_only_legal_actions_under_any_rules(rules):
    names = [f"{name}:rollouts=6" if name in SEARCHERS else name for name in reversed(REGISTRY)]
    played = play(rules, Lineup.parse(names[: rules.players]).agents, 0, 1, 1, record=True)
    game = Game(rules)
    for code in played.actions.tolist():
        assert code in game._listed()[1]
        game._apply_code(code)
    assert game.is_over
    assert list(game.points) == list(played.outcomes["points"][0, : rules.players])


@pytest.mark.parametrize("estimate", ["usual_decisions", "many_elections", "many_super_jokers"])
def test_a_journal_that_starts_too_small_grows(estimate, monkeypatch):
    def played():
        return [each.tolist() for each in vars(play(BOTH, agents, 0, 1, 9, True)).values()]

    agents = Lineup.parse("greedy,random,novice,montecarlo:rollouts=2").agents
    roomy = repr(played())
    monkeypatch.setattr(playing, estimate, lambda rules: 1)
    assert repr(played()) == roomy


def choice(name, game):
    return make_agent(name).choose(game.view(), game.legal_actions(), np.random.default_rng(0))


@pytest.mark.parametrize("name", ["greedy", *SEARCHERS])
def test_finds_the_only_winning_ballot(name):
    parties = [("Orcs", "Humans"), ("Elves", "Trolls")]
    game = stage(
        {"Banks": {"Orcs": 1, "Elves": 1}},
        parties=parties,
        super_joker=True,
        card_laps=1,
        hand=[1],
        max_rounds=1,
    )
    pass_until(game, "election").apply(Action("joker", "Orcs"))
    assert choice(name, game) == Action("super_ballot", "Elves")


@pytest.mark.parametrize("name", SEARCHERS)
def test_finds_the_decisive_assassination(name):
    # The Trolls hold the Arena, where only Elves are left, and the last election is theirs too.
    city = {"Banks": {"Trolls": 9}, "Arena": {"Elves": 9}, "Palace": {"Trolls": 9}}
    held = {"Arena": "Trolls", "Palace": "Trolls", "Docks": "Elves", "Temple": "Elves"}
    parties = [("Trolls", "Humans"), ("Elves", "Goblins")]
    effects = ["assassination", "ballot"]
    game = stage(
        city,
        held=held,
        parties=parties,
        super_joker=True,
        super_joker_effects=effects,
        supply=19,
        card_laps=0,
    )
    game.apply(Action("recruit", "Trolls", to="Banks"))
    assert choice(name, game) == Action("assassinate", district="Arena")


@pytest.mark.parametrize("name", ["greedy", *SEARCHERS])
def test_carries_a_winning_super_move_through_its_steps(name):
    parties = [("Orcs", "Humans"), ("Elves", "Trolls")]
    city = {"Banks": {"Orcs": 4, "Elves": 1}}
    game = stage(
        city,
        parties=parties,
        super_joker=True,
        super_joker_effects=["move"],
        card_laps=0,
        ally_points=0,
        max_rounds=1,
    )
    game.apply(PASS)
    while not game.is_over:
        game.apply(choice(name, game))
    assert game.wins == (0, 1)


@pytest.mark.parametrize("lineup", ["abcd", "abbb", "aabb", "abc", "ab"])
def test_seating(lineup):
    n = len(lineup)
    orders = ["".join(lineup[place] for place in row) for row in seatings(lineup, 1, 24)]
    for block in range(0, 24, n):
        assert all(
            sorted(seat) == sorted(lineup) for seat in zip(*orders[block : block + n], strict=True)
        )
    assert set(orders) == {"".join(order) for order in permutations(lineup)}
    assert (seatings(lineup, 8, 5) == seatings(lineup, 1, 24)[7:12]).all()


def test_a_decimal_comma_is_not_taken_for_the_end_of_an_agent():
    with pytest.raises(InputError, match=r"write 0\.5, with a point"):
        Lineup.parse("greedy:ally=0,5")


def test_labels_show_options_in_one_form():
    assert parse_agent(" ismcts:rollouts=50:infer=False").label == "ismcts:infer=false:rollouts=50"
    assert Lineup.parse("greedy,greedy,greedy,greedy").label == "greedy"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("gredy", "Did you mean 'greedy'"),
        ("ismcts:rolouts=5", "Did you mean 'rollouts'.*infer"),
        ("ismcts:rollouts=0", "from 1 to 1000000.*Valid options: rollouts"),
        ("ismcts:rollouts=true", "from 1 to 1000000"),
        ("greedy:error=nan", "from 0 to 1"),
        ("greedy:error", "key=value.*Valid options"),
        ("random:x=1", "Valid: habit"),
    ],
)
def test_bad_agents(name, message):
    with pytest.raises(InputError, match=message):
        parse_agent(name)


@pytest.mark.parametrize("name", ["random", "greedy", "ismcts:rollouts=20"])
def test_an_agent_keeps_to_the_shortlist_that_it_is_handed(name):
    game, agent = Game(BOTH), make_agent(name)
    legal, rng = game.legal_actions(), np.random.default_rng(0)
    for kind in ("pass", "super_move", "move"):
        shortlist = [action for action in legal if action.kind == kind]
        assert agent.choose(game.view(), shortlist, rng) in shortlist
    with pytest.raises(InputError, match="at least one action"):
        agent.choose(game.view(), [Action("stop")], rng)


def test_denied_its_choice_greedy_takes_the_next_best():
    game = stage({"Banks": {"Elves": 1, "Orcs": 1}}, parties=[("Elves", "Humans")])
    shortlist = [PASS, *(a for a in game.legal_actions() if a.to == "Market")]
    chosen = make_agent("greedy").choose(game.view(), shortlist, np.random.default_rng(0))
    assert chosen == Action("move", "Orcs", "Banks", "Market")


@pytest.mark.slow
def test_an_agent_that_has_played_can_be_sent_to_another_process():
    game, agent = Game(BOTH), make_agent("montecarlo")
    here = agent.choose(game.view(), game.legal_actions(), np.random.default_rng(0))
    Path("sent").write_bytes(pickle.dumps((game, copy.deepcopy(agent), agent)))
    script = """
import pickle, numpy as np
game, *agents = pickle.load(open("sent", "rb"))
for agent in agents:
    print(agent.choose(game.view(), game.legal_actions(), np.random.default_rng(0)))
"""
    assert python(script, os.environ).splitlines() == [str(here)] * 2
