"""What causes a problem, what to try, and whether it holds in other base games."""

import json
import re
from pathlib import Path

import pytest
from helpers import BOTH, invoke
from pages import page, page_text
from small_studies import no_charts  # noqa: F401

import experiments
from experiments.plan.other_games import other_games
from experiments.storage.request import RulesRequest
from experiments.verdict import trying
from experiments.verdict.checks import Doubt
from experiments.verdict.judge import Judged
from experiments.verdict.trust import Trust
from experiments.words.names import EFFECTS
from experiments.words.say import Words
from sim import Rules, load_board

QUIET = {"agents": "greedy", "record": 0, "workers": 1, "progress": False}
pytestmark = pytest.mark.usefixtures("with_further_games")


def lines(results):
    return {each["topic"]: each for each in json.loads(page(results.path, "verdict.json"))}


def version(text, games=1000, **keywords):
    """A study file, which has no game with one option alone."""
    Path("s.toml").write_text(f"[variants.mine]\nopinion = true\nsuper_joker = true\n{text}")
    return experiments.study("s.toml", games=games, **QUIET, **keywords)


@pytest.fixture(scope="module")
def default(tmp_path_factory, with_further_games):
    out = tmp_path_factory.mktemp("further") / "out"
    return experiments.study(games=2500, out=out, **QUIET | {"record": 100})


@pytest.mark.slow
def test_the_heading_counts_what_the_options_cause_and_our_base_game_stands_apart(default):
    causes = {topic: line["cause"] for topic, line in lines(default).items() if line["cause"]}
    assert causes == {"seats": "super_joker", "effects": "super_joker", "ties": "base"}
    own, _, inherited = page_text(default.path, "verdict.html").partition("Already in our guess")
    assert own.startswith("The options bring more comebacks. But whoever moves last wins too often")
    assert "what is wrong with “Seats” and “Effects”. No problem is put down to pub" in own
    assert "Try first: A Super Move carries at most 2 militants. It helps with “Seats” and" in own
    assert "A game is 10 minutes longer" in own and "“Shared wins”" not in own
    assert "end in a shared win" in inherited and "end in a shared win" not in own


@pytest.mark.slow
def test_each_problem_has_a_change_to_try_that_gives_its_figure(default):
    found = lines(default)
    assert found["seats"]["try"]["settings"] == {"super_move_militants": 2}
    assert found["length"]["try"] is None
    tried = found["seats"]["try"]
    again = experiments.run(games=6000, rules=BOTH, settings=tried["settings"], **QUIET)
    assert again.scorecard["turn_gap"][0] == pytest.approx(tried["value"], abs=0.06)
    assert tried["text"] in page_text(default.path)
    assert "No price was seen" not in page_text(default.path, "verdict.html")


@pytest.mark.slow
def test_every_problem_has_a_lead_or_says_that_none_helped(default):
    for line in (each for each in lines(default).values() if each["status"] == "problem"):
        assert line["try"] or re.search("(no clear gain|to judge): “", line["tried_in_vain"])
    ties = lines(default)["ties"]
    assert ties["try"] is None or ties["try"]["settings"] != {"win_tie_break": "latest"}
    assert "A tie-break only hands these games to someone" in ties["tried_in_vain"]
    assert ties["tried_in_vain"] in page_text(default.path, "verdict.html")


@pytest.mark.slow
def test_a_problem_holds_elsewhere_only_if_the_same_seat_gains(default):
    judged = experiments.load(default.path, thresholds={"turn_gap": 1})._reading.verdict
    line, others = judged.lines[2], judged.judged.case.other_games.values()
    gaps = [Judged(case).figures["seat_gap"] for case in others]
    favoured = [each.lead.best for each in gaps if each.status == "problem"]
    best = line.judgement.deciding.lead.best
    assert line.survival.holds == favoured.count(best) < len(favoured)
    assert f"in favour of seat {best}, in {favoured.count(best)} of 6" in line.survival.text


@pytest.mark.slow
def test_the_sentence_the_table_and_the_grid_are_about_one_rare_effect(default):
    shares = default.summary.query("metric == 'effect_share' and variant == 'both'")
    rarest = shares.loc[shares["value"].idxmin(), "subject"]
    assert default._reading.judge("both").figures["effect_use"].subject == rarest
    named = re.findall(
        r"[Tt]he share of plays for (the [\w ]+?) (?:is|greedy)", page_text(default.path)
    )
    assert set(named) == {EFFECTS[rarest]} and EFFECTS[rarest] in lines(default)["effects"]["text"]


@pytest.mark.slow
def test_an_explanation_links_a_page_that_shows_it(default):
    (sentence,) = lines(default)["ties"]["why"]
    assert 'href="replays/level-parties.html"' in page(default.path, "verdict.html")
    assert sentence in page_text(default.path, "replays/level-parties.html")


@pytest.mark.slow
def test_a_line_counts_the_other_base_games_that_agree_and_pass_their_check(default, monkeypatch):
    others = default._reading.verdict.judged.case.other_games
    assert (lines(default)["length"]["holds"], lines(default)["length"]["tried"]) == (6, 6)
    assert all(label in page_text(default.path) for label in others)
    assert set(default.rules).isdisjoint(case.variant for case in others.values())

    strict = experiments.load(default.path, thresholds={"added_minutes": 8})
    length = strict._reading.verdict.lines[0]
    assert 0 < length.survival.holds < 6 and "opposite in “As the page" in length.survival.text

    weak = others["13 districts"].variant
    monkeypatch.setattr(Trust, "doubt", lambda _, t, v: Doubt.WEAK_LINEUP if v == weak else None)
    assert set(experiments.load(default.path).verdict["tried"]) == {5}


@pytest.mark.slow
def test_the_vignettes_line_has_the_rates_of_the_stored_games(default):
    held = default.summary.query("metric == 'vignette_hold_rate'").set_index(["variant", "subject"])
    before, after = (held["value"][name, "favoured"] for name in ("base", "both"))
    line = lines(default)["vignettes"]
    assert line["value"] == pytest.approx(after - before) and line["status"] == "ok"
    assert f"from {before:.0%} to {after:.0%}. With a -1" in line["text"]
    assert "backer" in line["text"]


@pytest.mark.slow
def test_a_problem_is_put_down_to_the_option_that_brings_it():
    slow = version("", settings={"seconds.opinion": 300, "seconds.super_joker": 0})
    assert lines(slow)["length"]["cause"] == "opinion"
    both = experiments.report(slow.path, settings={"seconds.super_joker": 180})
    assert lines(both)["length"]["cause"] == "both"
    assert lines(both)["length"]["tried"] is None


@pytest.mark.slow
def test_a_lopsided_board_is_tried_with_one_vignette_traded():
    board = BOTH.board.with_vignettes(dict.fromkeys(BOTH.board.names[:2], ("Orcs", 9)))
    line = lines(results := version("", 12_000, rules=Rules(board=board, card_laps=1)))["parties"]
    assert (line["cause"], line["try"]["settings"]) == ("opinion", {"board": "try-parties.csv"})
    traded = load_board(results.path / "try-parties.csv").vignettes
    assert sorted(party == "Orcs" for party, _ in traded.values()) == [False, True]
    assert "Already in your base game" in page_text(results.path, "verdict.html")


def test_without_games_to_compare_a_problem_has_no_cause():
    found = experiments.run(games=300, rules=BOTH, **QUIET).verdict.set_index("topic")
    assert found["status"]["ties"] == "problem" and found["cause"].isna()["ties"]


def varied(*request):
    asked = RulesRequest(*request)
    return other_games(asked.resolved().replace(opinion=True, super_joker=True), asked.stated)


def test_only_what_the_designer_has_not_set_is_varied():
    assert len(varied()) == 6 and len(varied()["13 districts"].board.names) == 13
    own = varied(None, {"goals": "secret", "last_militant": "free", "board": BOTH.board})
    hinted = own["As the page hints"]
    assert len(own) == 4 and (hinted.goals, hinted.ally_points) == ("secret", 0)
    assert {each.ally_points for each in varied(Rules(ally_points=2)).values()} == {2}
    invoke("rules", "--out", "full.toml")
    assert varied("full.toml") == {}


@pytest.mark.slow
def test_a_change_that_had_too_few_games_is_not_said_to_have_failed(default, monkeypatch):
    def on_the_ties(has_room_for_a_gain):
        monkeypatch.setattr(trying, "may_help", lambda *_: has_room_for_a_gain)
        judged = default._reading.judge("both")
        return trying.Trials(Words(), judged).of(judged.topics["ties"]).in_vain

    monkeypatch.setattr(trying, "leads", lambda *_: [])
    assert on_the_ties(True).startswith("Tried in too few games to judge")
    assert on_the_ties(False).startswith("Tried, with no clear gain")
