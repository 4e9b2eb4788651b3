"""House rules in the commands: consent, a folder's copy, the tables, the verdict and the pages."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from helpers import assert_same_tables, caid
from house_rules import ALL, GOLD, RICH, written
from pages import page_text
from pettingzoo.test import api_test
from small_studies import no_charts  # noqa: F401

import experiments
from experiments.rl import pettingzoo_env
from experiments.stats.analysis import Analysis
from experiments.storage.folder import Folder
from experiments.studio.requests import Editing, Playing
from experiments.studio.versions import Versions
from experiments.watching.viewer import Side, _data
from experiments.words.rulebook import Rulebook
from experiments.words.say import Words
from sim import Announcement, Game, InputError, Turn, load_rules

pytestmark = pytest.mark.slow
QUIET = {"workers": 1, "progress": False}


def test_a_folder_is_reported_without_running_its_rule_and_extended_only_with_consent():
    Path("mine.py").write_text(GOLD.read_text() + "\nopen('ran', 'w').close()\n")
    Path("s.toml").write_text(
        '[rules]\nstarting_gold = 4\ngold_per_point = 1\nhouse_rules = ["mine.py"]\n'
        "[sweep]\nbribe_price = [1]\nhouse_rules = [[]]\n"
    )
    words = ("study", "s.toml", "--agents", "greedy", "--games", 60, "--out", "out")
    refused = caid(*words)
    assert refused.returncode == 2 and "--house-rule" in refused.stderr
    assert not Path("ran").exists() and not Path("out").exists()
    assert caid(*words, "--house-rule", "mine.py", "--workers", 2).returncode == 0
    before, (copy,) = pd.read_csv("out/versions.csv"), Path("out/house_rules").iterdir()
    assert copy.read_text() == Path("mine.py").read_text()
    for name in ("ran", "mine.py"):
        Path(name).unlink()

    assert "was not run" in caid("report", "out").stdout
    assert pd.read_csv("out/versions.csv").equals(before)
    more = ("extend", "out", "--agents", "greedy", "--games", 70)
    assert caid(*more).returncode == caid("replay", "out", "--game", 1).returncode == 2
    assert not Path("ran").exists()
    assert caid(*more, "--house-rule", copy).returncode == 0


def test_an_edited_rule_is_another_experiment():
    rules = {"settings": {"house_rules": [written("")]}, "games": 2, "out": "out", **QUIET}
    experiments.run(**rules)
    written("# edited")
    with pytest.raises(InputError, match="has other house rules"):
        experiments.run(**rules)


def test_standings_minutes_and_replays_follow_the_rules():
    rules = RICH.replace(gold_per_point=2)
    results = experiments.run(rules=rules, agents="random", games=40, out="one", **QUIET)
    experiments.run(rules=rules, agents="random", games=40, out="two", workers=2, progress=False)
    assert_same_tables("one", "two", ["elections", "super_jokers"])
    game, standings = results.game(7), results.round_standings(7)
    assert standings.query("round == round.max()")["points"].tolist() == list(game.points)
    bribes = sum(e.action.kind == "bribe" for e in game.events if isinstance(e, Turn))
    row = results.games.set_index("game").loc[7]
    assert (
        row.bribe_actions == bribes > 0
        and row.house_seconds == 5 * bribes + 10 * row.rumour_actions
    )
    plain = experiments.report("one", out="free", settings={"seconds.house_rule": 0}).games[
        "minutes"
    ]
    assert (results.games["minutes"] - plain).tolist() == pytest.approx(
        results.games["house_seconds"] / 60
    )
    metrics = {"comebacks", "lead_changes", "settled_at", "house_actions"}
    analysis = Analysis.of(Folder.open("one"), rules.seconds, list(metrics))
    assert set(analysis.levels.frame()["metric"]) == metrics
    frames = _data(Words(), Side("", game, ["random"] * 4))["frames"]
    assert any("bribe the voters for the" in each["text"] for each in frames)
    assert frames[1]["lines"] == ["Gold — seat 1: 5, seat 2: 5, seat 3: 5, seat 4: 5"]
    assert isinstance(game.events[0], Announcement) and frames[1]["points"] == [2] * 4


def test_a_rebalancing_keeps_the_house_rules_in_what_it_writes():
    small = {"games": 30, "train_games": 0, "max_changes": 1, "second_agents": "builder"}
    lenient = dict.fromkeys(("party_gap", "seat_gap", "turn_gap"), 1)
    rules = RICH.replace(super_joker=False, max_rounds=2)
    found = experiments.rebalance(
        rules=rules,
        settings={"super_joker": False},
        agents="greedy",
        thresholds=lenient,
        out="r",
        **small,
        **QUIET,
    )
    assert found.versions
    for number, offered in found.versions.items():
        shutil.copytree(f"r/version-{number}", f"sent/{number}")
        assert load_rules(f"sent/{number}/rules.toml") == offered
        assert offered.house_rules == rules.house_rules


def test_a_table_that_misses_the_point_of_a_rule_gives_no_status_and_says_why():
    text = """
    rule.state("debt", per="seat")
    rule.state("due", per="seat")

    @rule.after("recruit")
    def borrow(game, action):
        game.debt[action.seat] += 1

    @rule.round_start
    def fall_due(game):
        for seat in game.seats:
            game.due[seat] = game.debt[seat]

    @rule.points
    def repay(game, seat):
        return -game.due[seat]
    """
    variants = {"debts": {"house_rules": [written(text)]}}
    variants["harmless"] = {"house_rules": [GOLD]}  # though greedy recruits too much in any game
    results = experiments.study(variants=variants, agents="greedy", games=300, record=0, **QUIET)
    ties = results.versions.query("topic == 'ties'").set_index("variant")["status"]
    assert dict(ties) == {"base": "problem", "debts": "unclear", "harmless": "problem"}
    assert "never chooses “Recruit” wins" in page_text(results.path)


def test_a_fifth_effect_is_priced_beside_the_others():
    results = experiments.study(rules=ALL, agents="greedy", games=80, record=0, **QUIET)
    priced = results.summary.query("metric == 'use_value' and variant == 'both'")
    assert "rumour" in set(priced["subject"]) & set(results.super_jokers["effect"])
    assert json.loads(results._json())["rules"]["house_rules"]


def test_the_rule_page_tells_it_and_leaves_out_what_is_off():
    def text(rules):
        book = Rulebook(Words(), rules)
        return " ".join(c.text for chapter in (*book.chapters, *book.card) for c in chapter.clauses)

    for words in ("Pay 1 gold", "above 5 militants", "leaves the district", "vignette over"):
        assert words in text(RICH)
    assert "Pay " not in text(ALL)


def test_the_studio_edits_its_settings_and_plays_it_but_cannot_add_one():
    file = Path("studio.toml")
    names = json.dumps([each.path for each in ALL.house_rules])
    file.write_text(f"[rules]\nhouse_rules = {names}\nstarting_gold = 2\n[variants.Mine]\n")
    editing, playing = Editing(file, None), Playing(file, None)
    page = editing.add_change(Versions(file).state, 1, "bribe_price")["html"]
    assert "House rule: Gold" in page and Versions(file).rules["Mine"].bribe_price == 1
    with pytest.raises(InputError, match="no such rule"):
        editing.set(Versions(file).state, 1, "house_rules", ("other.py",))
    shown = playing.deal(Versions(file).state, 1, 1)
    while "action bribe" not in shown["buttons"]:
        shown = playing.move(shown["position"], 0)
    assert "Pay 1 gold" in shown["buttons"]["action bribe"]["line"] and "Gold" in shown["house"][0]


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_environment_has_the_new_actions():
    api_test(made := pettingzoo_env(RICH.replace(max_rounds=1)), num_cycles=60)
    assert len(made.unwrapped.actions) == len(Game(RICH)._action_mask())
