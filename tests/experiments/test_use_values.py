"""An effect is priced by playing it, and a table that loses by playing one gives no status."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import BOTH, EXAMPLES, TWO_EFFECTS
from pages import page_text
from printed import run_printed
from small_studies import no_charts  # noqa: F401

import experiments
from agents.selfplay.playing import play
from agents.spec import parse_agent
from experiments.plan.model import abstaining
from sim.rules import EFFECTS

pytestmark = pytest.mark.slow
QUIET = {"record": 0, "progress": False, "out": "out"}
SPENDTHRIFT = "greedy:free_move=5"  # it overrates a Super Move that no rival can answer
# It plays the Super Move whenever it is offered, and otherwise falls back on `greedy`.
EAGER = """
from agents import make_agent

class Eager:
    def __init__(self):
        self.greedy = make_agent("greedy")

    def choose(self, view, legal, rng):
        moves = [action for action in legal if action.kind == "super_move"]
        return self.greedy.choose(view, moves or legal, rng)
"""


def effects_of(results):
    return results.verdict.set_index("topic").loc["effects"]


def holder_wins(agent, effects, games):
    rules = BOTH.replace(opinion=False, super_joker_effects=effects)
    tables = ((rules.replace(super_joker_seats=[seat + 1]), seat) for seat in range(4))
    shares = [play(own, (agent,) * 4, 0, 1, games).outcomes["win"][:, seat] for own, seat in tables]
    return np.mean(shares)


def test_a_use_value_is_what_playing_gains_over_holding_and_never_playing(studied):
    rows = studied.summary.query(
        "metric == 'use_value' and variant == 'both' and lineup == 'greedy'"
    )
    found, greedy = rows.set_index("subject"), parse_agent("greedy")
    assert list(found.index) == [*EFFECTS, "card"]
    for subject, effects in (("ballot", ["ballot"]), ("card", EFFECTS)):
        never = holder_wins(parse_agent("greedy:habit=never_super_joker"), effects, 2000)
        gained = holder_wins(greedy, effects, 2000) - never
        assert found.value[subject] == pytest.approx(gained, abs=1e-6) and gained > 0.05
    verdict, alone = effects_of(studied), found.value[list(EFFECTS)]
    assert (verdict.measure, verdict.status) == ("effect_gap", "problem")
    assert verdict.value == pytest.approx(alone.max() - alone.min())
    assert "gang up" in verdict.notes and "Wins gained by playing it" in page_text(studied.path)
    written = pd.read_csv(studied.path / "summary.csv").query("metric == 'use_value'")
    assert len(written) == len(studied.summary.query("metric == 'use_value'"))


def test_the_games_of_those_who_abstain_are_not_among_the_studys_own(studied):
    assert not any("habit" in lineup for lineup in set(studied.games.lineup))
    assert not any("habit" in lineup for lineup in set(studied.summary.lineup))


@pytest.mark.parametrize("name", ["greedy", "learned:training=2", f"{EXAMPLES}/my_bot.py:MyBot"])
def test_any_agent_can_abstain(name):
    agent = parse_agent(name)
    abstainer = agent.with_habit("never_super_joker")
    assert abstainer.identity() == abstaining(agent.identity())
    assert len(play(BOTH, (agent,) * 4, 0, 1, 3).super_jokers) > 0
    assert len(play(BOTH, (abstainer,) * 4, 0, 1, 3).super_jokers) == 0


def test_a_bot_that_plays_the_card_unasked_passes_instead():
    Path("rogue.py").write_text(
        "from sim import Action\n"
        "class Rogue:\n"
        "    def choose(self, view, legal, rng):\n"
        "        may = view.phase == 'movement' and view.seat in view.super_jokers\n"
        "        return Action('super_recruit') if may and view.round == 1 else legal[0]\n"
    )
    agent = parse_agent("rogue.py:Rogue")
    assert len(play(BOTH, (agent,) * 4, 0, 1, 1).super_jokers) == 4
    assert len(play(BOTH, (agent.with_habit("never_super_joker"),) * 4, 0, 1, 1).super_jokers) == 0


def test_a_python_bots_effects_are_priced_too():
    Path("eager.py").write_text(EAGER)
    small = {"players": 2, "max_rounds": 1, "card_laps": 1, "movement_laps": 1}
    card = {"card": {"super_joker": True, **TWO_EFFECTS}}
    results = experiments.study(
        agents="eager.py:Eager", games=120, settings=small, variants=card, **QUIET
    )
    gains = results.summary.query("metric == 'use_value' and variant == 'card'")
    assert gains.set_index("subject").low["move"] > 0


def test_a_table_that_would_do_better_never_to_play_an_effect_gives_no_status_on_them():
    dear = {"effect.move.cost": 3}
    results = experiments.study(agents=SPENDTHRIFT, games=300, settings=dear, **QUIET)
    effects = effects_of(results)
    assert (effects.status, effects.doubt) == ("unclear", "weak_table")
    assert "play the Super Move badly" in effects.text
    assert results.verdict.set_index("topic").status["length"] == "ok"
    run_printed(effects.command, "--dry-run")
    lenient = experiments.load("out", thresholds={"effect_price": 0.9})
    assert effects_of(lenient).status == "problem"


def test_nor_is_such_a_table_heard_as_a_second_opinion():
    dear = {"effect.move.cost": 3}
    results = experiments.study(agents=["greedy", SPENDTHRIFT], games=300, settings=dear, **QUIET)
    strength = results._reading.judge("both").topics["effects"].figures["effect_gap"]
    assert [(each.lineup, each.heard) for each in strength.measures] == [
        ("greedy", True),
        (SPENDTHRIFT, False),
    ]
    assert strength.doubt != "weak_table" and strength.range is None


def test_a_rare_effect_is_idle_only_if_it_gains_nothing_even_alone():
    results = experiments.study(
        agents="greedy", games=600, settings={"effect.recruit.cost": 9}, **QUIET
    )
    uses = results._reading.judge("both").topics["effects"].measured("effect_use")
    assert uses["recruit"].status == "problem"
    assert "useless even alone: the Super Recruit" in effects_of(results).text
    rare = replace(uses["ballot"], threshold=0.9)
    assert rare.status == "ok" and not rare.is_within_limit


def test_effects_that_nobody_abstained_from_have_no_status():
    experiments.study(agents="greedy", games=200, **QUIET)
    manifest = json.loads(Path("out/manifest.json").read_text())
    assert any("never_super_joker" in cell["lineup"] for cell in manifest["evidence"]["cells"])
    for file in Path("out/evidence").rglob("*.parquet"):
        file.unlink()
    effects = effects_of(experiments.load("out"))
    assert (effects.status, effects.doubt) == ("unclear", "not_played")
