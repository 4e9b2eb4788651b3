"""Versions side by side: a study file's grid, versions.csv, `compare` and `table-size`."""

import re
from dataclasses import replace

import pandas as pd
import pytest
from helpers import invoke, snapshot
from pages import page, page_text
from planners import evidence_table
from small_studies import charts_drawn_but_not_saved, shipped, unsaved_charts  # noqa: F401

import experiments
from experiments.verdict.changes import Change, change_of, effect_said
from experiments.verdict.checks import Check
from experiments.verdict.measures import Measure, is_above
from experiments.verdict.topics.length import ADDED
from experiments.words.say import Words
from sim import InputError, Rules

pytestmark = pytest.mark.slow
TOPICS = ["length", "vignettes", "seats", "parties", "effects", "ties", "skill", "suspense"]
QUIET = {"record": 0, "workers": 1, "progress": False}
IDEAS = """
agents = ["greedy"]
games = 2000
[rules]
opinion = true
super_joker = true
[variants.no_ally]
ally_points = 0
[variants.tiebreak]
win_tie_break = "militants"
[variants.slow]
movement_laps = 6
[variants.idle]
max_rounds = 40
"""


@pytest.fixture(scope="module")
def ideas(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ideas")
    (folder / "ideas.toml").write_text(IDEAS)
    with unsaved_charts():
        return experiments.study(folder / "ideas.toml", out=folder / "out", **QUIET)


def cells(folder):
    """The status and the mark of each cell on the page, row by row."""
    grid = page(folder).partition('<table class="grid">')[2].partition("</table>")[0]
    return re.findall(r'<td class="(\w+)">.*?</a>\s*(?:<b class="(\w+)")?', grid)


def test_every_version_is_judged_on_every_topic(ideas):
    table = pd.read_csv(ideas.path / "versions.csv")
    assert list(table["variant"].unique()) == list(ideas.rules)
    assert list(table["topic"]) == TOPICS * len(ideas.rules) and table["value"].notna().all()
    assert list(table["value"]) == pytest.approx(list(ideas.versions["value"]))
    assert cells(ideas.path) == list(zip(table["status"], table["change"].fillna(""), strict=True))


def test_a_row_is_the_verdict_on_that_version(ideas):
    verdict = experiments.load(ideas.path, judge="slow").verdict
    row, columns = ideas.versions.query("variant == 'slow'"), ["status", "measure", "value"]
    assert row[columns].values.tolist() == verdict[columns].values.tolist()


def test_the_figures_are_those_of_the_stored_games_and_further_games_stay_apart(ideas):
    shared = ideas.players.groupby(["variant", "game"], observed=True)["win"].max() < 1
    ties = ideas.versions.query("topic == 'ties'").set_index("variant")
    rates = shared.groupby("variant", observed=True).mean()
    assert ties["value"].to_dict() == pytest.approx(rates.to_dict())
    assert set(ties["games"]) == {2000} and len(ideas.games) == 2000 * len(ideas.rules)
    more = evidence_table(ideas.path, "games").query("~lineup.str.contains('learned')")
    played = re.findall(r"(?:greedy|novice) ([\d,]+)", page_text(ideas.path).split("The games")[-1])
    assert sum(int(n.replace(",", "")) for n in played) == len(ideas.games) + len(more)


def test_what_is_clearly_better_or_worse_is_marked_and_said(ideas):
    marks = ideas.versions.dropna(subset="change").set_index(["variant", "topic"])["change"]
    assert (marks["tiebreak", "ties"], marks["no_ally", "ties"]) == ("better", "worse")
    assert "idle" not in marks and "base" not in marks
    ties = ideas.versions.query("topic == 'ties'").set_index("variant")["value"]
    before, after = (f"{ties[name]:.0%}" for name in ("base", "no_ally"))
    text = page_text(ideas.path)
    assert "Playtest “tiebreak”" not in text  # it only hands shared wins to the last player
    assert re.search(rf"no_ally: .*more shared wins \(from {before} to {after}", text)
    assert re.search("slow: .*a longer game", text)


def test_a_clear_change_that_nobody_would_notice_is_not_marked(ideas):
    paces = {f"seconds.{key}": pace / 1000 for key, pace in Rules().seconds}
    hasty = experiments.report(ideas.path, settings=paces, out="hasty")
    assert hasty.effects.query("variant == 'slow' and metric == 'minutes'")["low"].item() > 0
    assert "length of a game rises" not in page_text("hasty")


def test_a_change_is_never_told_as_from_a_figure_to_the_same(ideas):
    checks = (Check(ADDED, 15, (), (Measure("", n, n, n, 100),)) for n in (9.6, 10.4))
    assert Change(*checks).said(Words()) == "the time added rises from 9.6 to 10.4 minutes"
    row = ideas._reading.analysis.effect("greedy", "slow", "shared_wins")
    slight = row._replace(reference_value=0.694, value=0.686, difference=-0.008, error=0.001)
    assert effect_said(Words(), "It", slight, 1) == "It falls from 69.4% to 68.6%."


def test_the_terminal_prints_the_grid_in_a_few_lines(ideas, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "120")
    ideas._print()
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) <= 30 and "better" in next(n for n in lines if n.startswith("tiebreak "))


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder, both = tmp_path_factory.mktemp("runs"), {"opinion": True, "super_joker": True}
    changes = {"usual": {}, "tiebreak": {"win_tie_break": "militants"}, "reseeded": {}}
    changes["latest"] = {"win_tie_break": "latest"}
    for name, settings in changes.items():
        seed = int(name == "reseeded")
        experiments.run(games=3000, settings=both | settings, seed=seed, out=folder / name, **QUIET)
    return folder


def test_a_comparison_says_first_that_shared_wins_fell(runs, monkeypatch):
    monkeypatch.chdir(runs)
    before = snapshot(runs)
    first = invoke("compare", "usual", "tiebreak").stdout.strip().splitlines()[0]
    assert re.match(r"tiebreak: fewer shared wins \(from 3\d% to 2\d%", first)
    assert snapshot(runs) == before


def test_gaps_are_compared_game_by_game_where_the_deals_are_shared(runs):
    experiments.compare(runs / "usual", runs / "latest", out="out")
    before, after = (
        experiments.load(runs / name)._reading.verdict.judged for name in ("usual", "latest")
    )
    seats = change_of(before, after, "seat_gap", 6)
    assert not seats.is_better and not is_above(seats.after.lead, seats.before.lead, 6)
    assert pd.read_csv("out/versions.csv").query("topic == 'seats'")["change"].iloc[1] == "worse"


def test_a_comparison_names_its_bots_if_a_folder_is_led_by_others(runs):
    experiments.study(agents=["learned", "greedy"], games=8, out="two", workers=1, progress=False)
    for other, is_said in [("two", True), (runs / "tiebreak", False)]:
        warnings = experiments.compare(runs / "usual", other).attrs["warnings"]
        assert ("figures are those of greedy" in " ".join(warnings)) == is_said


def test_each_of_several_folders_is_set_against_the_first(runs):
    paths = [runs / name for name in ("usual", "reseeded", "tiebreak")]
    effects = experiments.compare(*paths, out="all")
    ties = effects.query("metric == 'shared_wins'")
    assert list(ties["folder"]) == list(map(str, paths[1:])) and list(ties["paired"]) == [0, 1]
    table = pd.read_csv("all/versions.csv")
    assert list(table["variant"].unique()) == list(map(str, paths))
    marked = table.dropna(subset="change").set_index("topic")
    assert set(marked["variant"]) == {str(paths[2])} and marked["change"]["ties"] == "better"
    assert page_text("all").startswith(f"What changed? {paths[2]}: fewer shared wins")
    with pytest.raises(InputError, match="two or more"):
        invoke("compare", paths[0])


def test_a_study_compared_with_itself_shows_no_change(ideas):
    experiments.compare(ideas.path, ideas.path, out="same")
    table = pd.read_csv("same/versions.csv")
    assert len(table) == 2 * len(ideas.versions) and table["change"].isna().all()
    assert "no version to be clearly better or worse" in page_text("same")


@pytest.mark.parametrize("limit", [0.01, 0.05, 0.2])
def test_the_fair_table_sizes_are_those_of_the_grid(shipped, limit):
    reading = shipped("table-size")._reading
    asked = replace(reading, choices=replace(reading.choices, threshold={"seat_gap": limit}))
    asked.analysis, asked.evidence = reading.analysis, reading.evidence
    answer, seats = asked.answers[0].paragraphs[0], asked.grid.frame().query("topic == 'seats'")
    said = {
        f"both_{n}p": {"fair": "ok", "unfair": "problem", "unclear": "unclear"}[word]
        for word, sizes in re.findall(r"(fair|unfair|unclear) with ([^.]*) players", answer)
        for n in re.findall(r"\d", sizes)
    }
    assert said == dict(zip(seats["variant"], seats["status"], strict=True)) and len(said) == 5
    assert ("No number of players" in answer) == ("ok" not in said.values())
