"""The verdict's files, words and commands. Its statuses are tested in test_judging.py."""

import html
import json
import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest
from experiments.reporting.catalogue import read_language
from experiments.stats.scorecard import FIGURES
from helpers import ROOT, caid, invoke, snapshot
from small_studies import charts_drawn_but_not_saved, shipped  # noqa: F401

import experiments
from experiments.reporting import catalogue
from experiments.studies import assumption, sensitivity
from sim import Board, District, InputError, Rules

TOPICS = ["length", "seats", "parties", "effects", "ties", "skill"]
QUIET = {"record": 0, "workers": 1, "progress": False}


def text_of(markup):
    return html.unescape(re.sub(r"<style>[^<]*</style>|<[^>]*>", " ", markup))


def page(folder, name="verdict.html"):
    return (Path(folder) / name).read_text(encoding="utf-8")


def by_topic(results):
    return results.verdict.set_index("topic")


def follow(command, *more):
    """Run a suggested command, and return the folder whose verdict it writes."""
    done = invoke(*shlex.split(command)[1:], "--workers", 1, *more)
    assert done.exit_code == 0, done.output
    return Path(re.search(r"^Report: (.*)", done.stdout, re.MULTILINE)[1]).parent


def stop_at_the_brief(brief, *_):
    raise LookupError(brief)  # the search itself would play for minutes


def test_one_verdict_opens_the_report_the_terminal_and_a_notebook(studied, capsys):
    found = json.loads(page(studied.path, "verdict.json"))
    assert [each["topic"] for each in found] == TOPICS
    studied._print()
    pages = (page(studied.path), page(studied.path, "report.html"), studied._repr_html_())
    for text in (*map(text_of, pages), capsys.readouterr().out):
        text = " ".join(text.split()).partition("How much longer")[0]
        assert all(each["text"] in text for each in found) and text.count("reconstruction") == 1
    assert not re.search(r"\w_\w|\bboth\b", " ".join(e["text"] + e["notes"] for e in found))
    players = studied.players.query("lineup == 'greedy' and variant == 'both'")
    wins, seats = players.groupby("seat")["win"].mean(), found[1]
    assert seats["value"] == pytest.approx(wins.max() - wins.min(), abs=1e-6)
    assert seats["text"].startswith(f"Seat {wins.idxmax()} wins {wins.max():.0%} of games")
    assert "a problem without the options too" in found[4]["notes"]


def test_the_scorecard_has_every_variant_of_every_lineup(studied):
    card = pd.read_csv(studied.path / "scorecard.csv").set_index(["lineup", "variant"])
    minutes = studied.games.groupby(["lineup", "variant"], observed=True)["minutes"].mean()
    assert card["minutes"].to_dict() == pytest.approx(minutes.to_dict())
    shares = card[[name for name in FIGURES if name.endswith("_share")]]
    assert shares.loc["greedy", "both"].sum() == pytest.approx(1)
    assert shares.loc["greedy", "base"].isna().all()


def test_a_designers_thresholds_decide_and_are_stated(studied):
    asked = experiments.load(studied.path, thresholds={"seat_gap": "40%", "added_minutes": 2.5})
    asked._analysis = studied._analysis
    before, after = by_topic(studied), by_topic(asked)
    assert list(before["status"][:2]) == ["ok", "problem"] == list(after["status"][1::-1])
    assert "2.5 minutes" in after["notes"]["length"] and "of 40 perc" in after["notes"]["seats"]


def test_french_has_every_message_that_the_verdict_uses():
    def shapes(language):
        return {
            key: (m.pluralizable, set(re.findall(r"\{\w+\}|`", str(m.string))))
            for m in read_language(catalogue.LOCALES / language)
            if (key := m.id[0] if m.pluralizable else m.id).startswith(("verdict.", "ask."))
        }

    assert shapes("fr") == shapes("en")


def test_the_french_verdict_stands_above_english_statistics(studied):
    french = experiments.load(studied.path, lang="fr")
    french._analysis = studied._analysis
    french._write_report(Path("fr"))
    text = re.sub(r"<code>.*?</code>", "", page("fr"))
    assert '<html lang="fr">' in text and list(french.verdict["value"]) == list(
        studied.verdict["value"]
    )
    text = text_of(text)
    assert all(term in text for term in ("Super fausses Urnes", "Elfes", "Partis", "2\u202f000"))
    assert re.search(r"\d,\d\xa0%", text) and not re.search(r"\d\.\d|\d%|\b(the|and|of)\b", text)
    report, english = page("fr", "report.html"), page(studied.path, "report.html")
    assert '<html lang="en">' in report and re.search('<article [^>]*lang="fr"', report)
    answers = re.compile("<h2>The answers.*<nav>", re.DOTALL)
    assert answers.search(report)[0] == answers.search(english)[0]


@pytest.mark.slow
def test_every_suggested_command_runs_and_settles_its_topic(monkeypatch):
    ring = Board(District(f"d{i}", (f"d{(i + 1) % 5}",), "Orcs", 1) for i in range(5))
    rules = Rules(board=ring, players=3, super_joker=True)
    experiments.run(games=60, rules=rules, out="a run", **QUIET)
    found = by_topic(experiments.report("a run", thresholds={"seat_gap": 0.3}))
    assert list(found["doubt"][["length", "seats", "skill"]]) == [
        *("not_played", "too_few", "not_played")
    ]
    cure = html.unescape(re.search("<code>(caid rebalance.*?)</code>", page("a run"))[1])
    monkeypatch.setattr("experiments.api.rebalancing._rebalance", stop_at_the_brief)
    with pytest.raises(LookupError) as stopped:
        follow(cure)
    brief = stopped.value.args[0]
    assert (brief.start, brief.thresholds.seat_gap) == (rules, 0.3)
    for topic, command in found["command"].dropna().items():
        folder = follow(command, *["--games", 300] * ("extend" not in command))
        again = {each["topic"]: each for each in json.loads(page(folder, "verdict.json"))}[topic]
        assert again["status"] != "unclear", command
        assert experiments.load(folder).rules[again["variant"]] == rules


@pytest.mark.slow
def test_tables_that_disagree_are_named_and_one_alone_can_be_extended():
    Path("s.toml").write_text("[variants.card]\nsuper_joker = true\n")
    first = experiments.study("s.toml", games=200, agents=["greedy", "spoiler"], out="s", **QUIET)
    between = first.effects.query("metric == 'minutes'")["difference"].mean()
    length = by_topic(experiments.load("s", thresholds={"added_minutes": between})).loc["length"]
    assert (length["status"], length["doubt"]) == ("unclear", "disagree")
    assert re.search("minutes for the greedy bots, but .* for the spoiler bots", length["text"])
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
    document = json.loads(invoke("report", "new", "--json", "--lang", "fr").stdout)
    assert [each["status"] for each in document["verdict"]] == ["unclear"] * len(TOPICS)
    assert "Il manque des parties" in page("new") and not document["scorecard"]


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


def test_the_weightiest_assumption_is_one_that_still_stands(monkeypatch):
    monkeypatch.setattr(assumption, "RECORD", Path("record.json"))
    assumption.RECORD.write_text('{"ranked": ["card_laps", "supply"]}')
    for name, settings, asked in [("a", {}, "turns each"), ("b", {"card_laps": 1}, "in the box")]:
        results = experiments.run(games=2, settings=settings, out=name, **QUIET)
        assert re.search(f"{asked}.*an earlier study", results._repr_html_())


@pytest.mark.slow
def test_a_sensitivity_study_ranks_its_own_assumptions_and_can_renew_the_record(
    shipped, monkeypatch
):
    results = shipped("sensitivity")
    first = sensitivity.find(results._analysis).priorities[0].key
    assert assumption.weightiest(results._analysis, "both") == (first, True)
    assert "In this study, the guess" in page(results.path)
    monkeypatch.setattr(assumption, "RECORD", Path("record.json"))
    assumption.record(results.path)
    assert json.loads(assumption.RECORD.read_text())["ranked"][0] == first
