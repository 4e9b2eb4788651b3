"""The verdict's files, words and commands. Its statuses are tested in test_judging.py."""

import json
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
from helpers import ROOT, caid, invoke, snapshot
from pages import page, page_text, text_of
from printed import commands, run_printed
from small_studies import charts_drawn_but_not_saved  # noqa: F401

import experiments
from experiments.verdict.scorecard import FIGURES
from sim import Board, District, InputError, Rules

TOPICS = ["length", "vignettes", "seats", "parties", "effects", "ties", "skill", "suspense"]
QUIET = {"record": 0, "workers": 1, "progress": False}
RING = Board(District(f"d{i}", (f"d{(i + 1) % 5}",), "Orcs", 1) for i in range(5))


def by_topic(results):
    return results.verdict.set_index("topic")


def follow(command, *more):
    """Run a suggested command, and return the folder whose verdict it writes."""
    done = run_printed(command, *more)
    return Path(re.search(r"^Report: (.*)", done.stdout, re.MULTILINE)[1]).parent


def stop_at_the_request(name, request, *_):
    raise LookupError(request)  # the search itself would play for minutes


def is_settled(line):
    return line["status"] != "unclear" or "right at the limit" in line["text"]


def test_one_verdict_opens_the_report_the_terminal_and_a_notebook(studied, capsys):
    found = json.loads(page(studied.path, "verdict.json"))
    assert [each["topic"] for each in found] == TOPICS
    studied._print()
    pages = (page(studied.path, "verdict.html"), page(studied.path), studied._repr_html_())
    for text in (*map(text_of, pages), capsys.readouterr().out):
        text = " ".join(text.split()).partition("How much longer")[0]
        assert all(each["text"] in text for each in found) and text.count("reconstruction") == 1
    assert not re.search(r"\w_\w|\bboth\b", " ".join(e["text"] + e["notes"] for e in found))
    players = studied.players.query("lineup == 'greedy' and variant == 'both'")
    wins, seats = players.groupby("seat")["win"].mean(), found[2]
    (gap,) = (each for each in seats["checks"] if each["measure"] == "seat_gap")
    assert gap["tables"][0]["value"] == pytest.approx(wins.max() - wins.min(), abs=1e-6)
    assert f"Seat {wins.idxmax()} wins {wins.max():.0%} of games" in seats["text"]
    assert "Without the options it is" in found[5]["text"]


def test_games_that_settle_nothing_do_not_say_that_no_problem_was_found():
    results = experiments.study(games=8, agents="greedy", **QUIET)
    assert set(results.verdict["status"]) == {"unclear"}
    assert "No verdict yet" in text_of(page(results.path, "verdict.html"))


def test_the_scorecard_has_every_variant_of_every_lineup(studied):
    card = pd.read_csv(studied.path / "scorecard.csv").set_index(["lineup", "variant"])
    minutes = studied.games.groupby(["lineup", "variant"], observed=True)["minutes"].mean()
    assert card["minutes"].to_dict() == pytest.approx(minutes.to_dict())
    shares = card[[name for name in FIGURES if name.endswith("_share")]]
    assert shares.loc["greedy", "both"].sum() == pytest.approx(1)
    assert shares.loc["greedy", "base"].isna().all()


def test_a_designers_thresholds_decide_and_are_stated(studied):
    limits = {"seat_gap": "40%", "turn_gap": "40%", "added_minutes": 2.5}
    asked = experiments.load(studied.path, thresholds=limits)
    asked._reading.analysis = studied._reading.analysis
    before, after = by_topic(studied), by_topic(asked)
    assert list(before["status"][["length", "seats"]]) == ["ok", "problem"]
    assert list(after["status"][["length", "seats"]]) == ["problem", "ok"]
    assert "at most 2.5 minutes" in after["notes"]["length"]
    assert "at most 40 percentage points" in after["notes"]["seats"]


@pytest.mark.slow
def test_the_commands_under_a_single_run_play_its_own_rules(monkeypatch):
    rules = Rules(board=RING, players=3, super_joker=True)
    experiments.run(games=60, rules=rules, out="a run", **QUIET)
    limits = {"seat_gap": 0.3, "turn_gap": 0.3}
    found = by_topic(experiments.report("a run", thresholds=limits))
    assert list(found["doubt"][["length", "skill"]]) == ["not_played", "not_played"]
    assert found["command"]["length"] == found["command"]["skill"]
    again = experiments.load(follow(found["command"]["length"], "--games", 300))
    lines = by_topic(again)
    assert list(lines["status"][["length", "skill"]]) == ["ok", "ok"]
    assert again.rules[lines["variant"]["length"]] == rules and lines["threshold"]["seats"] == 0.3

    (cure,) = commands("a run", "rebalance")
    monkeypatch.setattr("experiments.rebalancing.api.searched", stop_at_the_request)
    with pytest.raises(LookupError) as stopped:
        follow(cure)
    request = stopped.value.args[0]
    assert (request.space.rules, request.choices.threshold) == (rules, limits)


@pytest.mark.slow
@pytest.mark.parametrize("games", [12, 150])
@pytest.mark.slow
def test_a_command_that_is_offered_to_settle_a_topic_settles_it(games):
    """Each limit is put near the truth, which is the hardest to settle."""
    Path("s.toml").write_text("[variants.both]\nopinion = true\nsuper_joker = true\n")
    parties, effects = ["Elves", "Orcs"], ["move", "ballot"]
    rules = Rules(board=RING, players=2, parties=parties, super_joker_effects=effects)
    first = experiments.study("s.toml", games=games, agents="greedy", rules=rules, **QUIET)
    other = experiments.study("s.toml", games=2000, agents="greedy", rules=rules, seed=1, **QUIET)
    figures = other._reading.judge("both").figures
    near = {key: round(c.lead.value, 3) for key, c in figures.items() if c.threshold is not None}
    offers = by_topic(experiments.report(first.path, thresholds=near)).query("doubt == 'too_few'")
    assert len(offers["command"].dropna()) >= 4
    for topic, command in offers["command"].dropna().items():
        assert f"{offers['games_needed'][topic]:,.0f} would settle it" in offers["text"][topic]
        lines = json.loads(page(follow(command), "verdict.json"))
        assert is_settled(lines[TOPICS.index(topic)]), command


@pytest.mark.slow
def test_tables_that_disagree_are_named_and_one_alone_can_be_extended():
    Path("s.toml").write_text("[variants.card]\nsuper_joker = true\n")
    first = experiments.study("s.toml", games=200, agents=["greedy", "spoiler"], out="s", **QUIET)
    between = first.effects.query("metric == 'minutes'")["difference"].mean()
    length = by_topic(experiments.load("s", thresholds={"added_minutes": between})).loc["length"]
    assert (length["status"], length["doubt"]) == ("unclear", "disagree")
    assert re.search("minutes for greedy, but .* for spoiler", length["text"])
    assert experiments.load(follow(length["command"], "--games", 4)).standings.shape[0] == 2

    Path("s.toml").unlink()
    more = experiments.extend("s", "spoiler", 230, variants=["card"], workers=1, progress=False)
    assert list(more.scorecard["games"]) == [200, 200, 200, 230]
    before = snapshot("s")
    for agents, variant, cause in [("novice", "card", "--agents"), ("greedy", "x", "--variant")]:
        with pytest.raises(InputError, match=cause):
            experiments.extend("s", agents, 300, variants=[variant])
    assert snapshot("s") == before


def test_a_released_folder_gets_a_verdict_that_claims_nothing_from_six_games():
    shutil.copytree(ROOT / "tests/released/format-1/folder", "old")
    document = json.loads(invoke("report", "old", "--json").stdout)
    assert document["verdict"] == json.loads(page("old", "verdict.json"))
    assert {each["status"] for each in document["verdict"] if each["checks"]} == {"unclear"}
    assert [row["variant"] for row in document["scorecard"]] == ["base", "card"]


def test_a_folder_with_no_games_yet_is_unclear_throughout():
    Path("new").mkdir()
    shutil.copy(ROOT / "tests/released/format-1/folder/manifest.json", "new")
    document = json.loads(invoke("report", "new", "--json").stdout)
    assert [each["status"] for each in document["verdict"]] == ["unclear"] * len(TOPICS)
    assert "No game has been played" in page_text("new") and not document["scorecard"]


@pytest.mark.slow
def test_json_is_all_that_reaches_stdout():
    Path("loud.py").write_text(
        "class Bot:\n    def choose(self, view, legal, rng):\n"
        "        print('thinking', flush=True)\n        return legal[0]\n"
    )
    done = caid("run", "--agents", "loud.py:Bot", "--games", 1, "--workers", 1, "--json")
    document = json.loads(done.stdout, parse_constant=pytest.fail)
    assert document["games"] == 1 and document["summary"] and "thinking" in done.stderr


@pytest.mark.parametrize(
    "wrong", [{"lang": "de"}, {"judge": "neither"}, {"thresholds": {"seat_gap": 5}}], ids=str
)
def test_a_wrong_request_is_refused_before_any_game(wrong):
    with pytest.raises(InputError, match="--" + next(iter(wrong)).rstrip("s")):
        experiments.study(out="out", **wrong)
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("settings", "is_ours"), [({"players": 3}, True), ({"card_laps": 1}, False)], ids=str
)
def test_a_designers_own_base_game_is_not_called_our_reconstruction(settings, is_ours):
    results = experiments.run(games=2, settings=settings, **QUIET | {"record": 1})
    invoke("replay", results.path, "--game", 1, "--html", "game.html")
    for text in (results._repr_html_(), Path("game.html").read_text()):
        assert ("our reconstruction" in text) == is_ours != ("has your own rules" in text)
        assert "published game" in text and "to check first" not in text


def test_a_tournaments_verdict_does_not_deny_its_answer():
    ranked = experiments.tournament("random,greedy", games=8, **QUIET)
    for name in ("report.html", "verdict.html"):
        text = page_text(ranked.path, name)
        assert "These games compare bots" in text and "settle no question" not in text


def test_each_sign_of_vignette_is_set_against_its_own_baseline():
    board = Rules().board.with_vignettes({"Banks": ("Orcs", 1), "Docks": ("Elves", -1)})
    results = experiments.study(games=60, agents="greedy", rules=Rules(board=board), **QUIET)
    held = results.summary.query("metric == 'vignette_hold_rate'")
    rates = held.set_index(["variant", "subject"])["value"]
    told = re.findall(r"([\d.]+)%", by_topic(results)["text"]["vignettes"])
    sides = [(name, side) for side in ("favoured", "opposed") for name in ("base", "both")]
    assert list(map(float, told)) == pytest.approx([100 * rates[each] for each in sides], abs=0.51)
