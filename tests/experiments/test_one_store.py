"""One store and one planner: however a folder came by its games, it gives the same answer."""

import json
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
from helpers import BOTH, ROOT, TABLES, assert_same_tables, invoke, snapshot
from pages import page_text
from planners import all_games, evidence, planner_for, played_plan
from small_studies import no_charts  # noqa: F401

import experiments
from agents.selfplay.lineup import Lineup
from experiments.plan import other_games
from experiments.plan.lineups import identity_of
from experiments.plan.model import Cell, Need, Outline
from experiments.plan.plan import Proposal, make_plan
from experiments.questions.stages import play_in_stages
from experiments.rebalancing.edits import KEYS
from experiments.running import backlog, planner, progress
from experiments.storage.rules_json import game_id
from experiments.storage.store import Store
from sim import InputError, InputWarning, Rules

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("with_further_games")]
QUIET = {"record": 0, "workers": 1, "progress": False}
CARD = {"super_joker": True, "super_joker_effects": ["move", "recruit"]}
SWEEP = {"settings": CARD, "sweep": {"super_move_range": [3]}, "agents": "greedy", **QUIET}
TINY = "games = 40\n[rules]\nplayers = 2\nmax_rounds = 1\n[variants.short]\ncard_laps = 1\n"


@pytest.fixture
def plays(monkeypatch):
    """The games that are played meanwhile, as a list of (cell, count)."""
    finished, finish = [], backlog.Backlog.finish

    def noted(self, chunk, done):
        finished.append((chunk.cell, chunk.games))
        finish(self, chunk, done)

    monkeypatch.setattr(backlog.Backlog, "finish", noted)
    return finished


def stop_at(patch, batch):
    """As Ctrl-C does, once so many batches have been played."""
    batches, fill = [], planner.fill

    def stopping(*arguments):
        if len(batches) == batch:
            raise KeyboardInterrupt
        batches.append(fill(*arguments))

    patch.setattr(planner, "fill", stopping)


def verdict_of(folder):
    text = Path(folder, "verdict.json").read_text()
    return json.loads(text.replace(f" {folder}", " DIR").replace(Path(folder).name, "DIR"))


def listed():
    return json.loads(invoke("list", ".", "--json").stdout)["folders"]


@pytest.fixture(scope="module")
def swept(tmp_path_factory, with_further_games):
    return experiments.study(games=1000, out=tmp_path_factory.mktemp("swept") / "whole", **SWEEP)


def test_an_extended_study_has_the_verdict_of_one_that_was_that_large(monkeypatch):
    monkeypatch.setattr(other_games, "NAMED", {"bonus": other_games.NAMED["bonus"]})
    experiments.study(games=150, agents="greedy", out="grown", **QUIET)
    grown = experiments.extend("grown", "greedy", 600, workers=1, progress=False)
    experiments.study(games=600, agents="greedy", out="whole", **QUIET)
    assert verdict_of("grown") == verdict_of("whole")
    assert set(grown.verdict["tried"]) == {1} and grown.verdict["try"].notna().any()


def test_a_study_stopped_before_its_companions_gives_no_status_on_the_effects(swept, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        stop_at(patch, 1)
        experiments.study(games=1000, out="out", **SWEEP)
    stopped = experiments.report("out")
    effects = stopped.verdict.set_index("topic").loc["effects"]
    assert (effects.status, effects.doubt) == ("unclear", "not_played")
    assert swept.verdict.set_index("topic").status["effects"] == "problem"
    (missing, due) = re.findall(r"([\d,]+) of ([\d,]+) games are missing", stopped.warnings[0])[0]
    assert int(due.replace(",", "")) - int(missing.replace(",", "")) == 2000
    assert [(each["finished"], each["verdict"]) for each in listed()] == [(False, None)]


def test_stopped_after_every_batch_it_resumes_to_the_same_bytes(swept, monkeypatch, plays):
    stops = 0
    while True:
        with monkeypatch.context() as patch:
            stop_at(patch, 1)
            try:
                experiments.study(games=1000, out="whole", **SWEEP)
                break
            except KeyboardInterrupt:
                stops += 1
                assert stops < 30 and not listed()[0]["finished"]
    assert stops > 3 and sum(games for _, games in plays) == all_games("whole")
    for name in ("manifest.json", "versions.csv", "checks.csv", "summary.csv"):
        assert Path("whole", name).read_bytes() == (swept.path / name).read_bytes()
    assert verdict_of("whole") == verdict_of(swept.path)
    assert_same_tables("whole/evidence", swept.path / "evidence")
    assert listed()[0]["verdict"] == dict(
        zip(swept.verdict.topic, swept.verdict.status, strict=True)
    )


def test_a_folder_has_one_manifest_and_no_game_twice(swept):
    assert list(swept.path.rglob("manifest.json")) == [swept.path / "manifest.json"]
    cells = Store.open(swept.path).cells
    assert len({(game_id(c.rules), c.name.lineup, c.seed) for c in cells}) == len(cells) > 20


def test_another_studys_evidence_is_left_out_and_played_again(swept):
    shutil.copytree(swept.path, "whole")
    experiments.study(games=300, seed=1, out="other", **SWEEP)
    shutil.rmtree("whole/evidence")
    shutil.copytree("other/evidence", "whole/evidence")
    with pytest.warns(InputWarning, match="another experiment"):
        length = experiments.load("whole").verdict.set_index("topic").loc["length"]
        experiments.study(games=1000, out="whole", **SWEEP)
    assert (length.status, length.doubt) == ("unclear", "not_played")
    assert verdict_of("whole") == verdict_of(swept.path)
    assert len(snapshot("whole/set-aside")) == len(snapshot("other/evidence"))


def test_a_cure_that_becomes_a_version_keeps_its_games(swept, plays):
    shutil.copytree(swept.path, "out")
    cure = {"super_move_range": 3, "super_move_militants": 2}
    rules = swept.rules["super_move_range=3"].replace(**cure)
    (had,) = (
        c.stored for c in Store.open("out").cells if c.rules == rules and c.seated[1] == "greedy"
    )
    more = {"games": 1000, "variants": {"cured": cure}, **SWEEP}
    experiments.study(out="out", **more)
    own = sum(games for cell, games in plays if cell == Cell("cured", "greedy"))
    assert had and own == 1000 - had and Cell("base", "greedy") not in dict(plays)
    grown, fresh = (
        each.games.query("variant == 'cured'")
        for each in (experiments.load("out"), experiments.study(out="fresh", **more))
    )
    assert grown.astype(str).values.tolist() == fresh.astype(str).values.tolist()
    experiments.study(out="out", **more)  # which checks the copied games


def test_a_dry_run_and_the_one_bar_cover_all_that_is_played(swept, monkeypatch):
    planned = experiments.dry_run(games=1000, **SWEEP)
    assert set(planned["purpose"]) >= {"study", "companions", "checks", "cures"}
    assert all_games(swept.path) <= planned["games"].sum() < 2 * all_games(swept.path)
    monkeypatch.setattr(progress, "_LISTENER_SECONDS", 0)
    told = []
    experiments.study(games=1000, **SWEEP | {"progress": lambda *said: told.append(said)})
    counts = [re.match(r"(\d+) of (?:up to )?(\d+)", text.replace(",", "")) for text, _ in told]
    played, totals = zip(*(map(int, each.groups()) for each in counts if each), strict=True)
    assert list(played) == sorted(played) and played[-1] == all_games(swept.path)
    assert totals[0] == planned["games"].sum() and list(totals) == sorted(totals, reverse=True)
    shares = [share for _, share in told if share is not None]
    assert shares == sorted(shares) and sum(text.startswith("Played") for text, _ in told) == 1


def test_a_grid_that_includes_the_starting_values_plays_them_once():
    grid = {"super_move_militants": [2, 0], "effect.move.cost": [0, 1]}
    results = experiments.study(settings=CARD, grid=grid, agents="random", games=2, **QUIET)
    assert len(results.rules) == len(set(results.rules.values())) == 4 and "base" in results.rules
    assert results.plot.heatmap("minutes", *grid) is not None


@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_bytes(b"PK")])
def test_practised_weights_are_stored_once_and_made_again_if_lost(harm, plays):
    Path("s.toml").write_text(TINY)
    experiments.study("s.toml", out="out", **QUIET)
    weights, before = Path("out/adapted.weights").read_bytes(), len(plays)
    assert [path.read_bytes() for path in Path("out").rglob("*.weights")].count(weights) == 1
    verdict = verdict_of("out")
    harm(Path("out/adapted.weights"))
    experiments.study("s.toml", out="out", **QUIET)
    assert Path("out/adapted.weights").read_bytes() == weights and len(plays) == before
    assert verdict_of("out") == verdict


def test_a_study_stopped_in_its_practice_is_one_true_row(monkeypatch):
    invoke("rules", "--write-board", "mine.csv")
    Path("mine.csv").write_text(
        Path("mine.csv").read_text("utf-8").replace("Docks", "Quays"), "utf-8"
    )
    Path("s.toml").write_text(TINY)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        stop_at(patch, 1)
        experiments.study("s.toml", settings={"board": "mine.csv"}, out="out", **QUIET)
    (row,) = listed()
    assert not row["finished"] and "board=mine.csv" in row["changed"]
    assert "unfinished" in " ".join(experiments.report("out").warnings)
    for read in (lambda: experiments.replay("out"), lambda: experiments.load("out").games):
        with pytest.raises(InputError, match="holds no games yet"):
            read()


def test_a_rebalancing_of_a_folder_reuses_its_games_and_its_page_can_be_written_again(swept, plays):
    keep = [key for key in KEYS if key != "super_move_militants"]
    asked = {"keep": keep, "games": 250, "train_games": 0, "max_changes": 1, "workers": 1}
    found = experiments.rebalance(swept.path, out="out", progress=False, **asked)
    (start,) = (c for c in Store.open("out").cells if c.name == ("start", "greedy") and not c.seed)
    fresh = 12 * 250
    assert sum(n for cell, n in plays if cell == start.name) == start.stored - 1000 + fresh
    page, games = Path("out/report.html").read_bytes(), len(plays)
    Path("out/report.html").unlink()
    assert "Report:" in invoke("report", "out").stdout
    assert Path("out/report.html").read_bytes() == page and len(plays) == games
    assert experiments.report("out", lang="fr", out="fr").versions == found.versions
    with pytest.raises(InputError, match="holds a search"):
        experiments.extend("out", "greedy", 10)


def test_only_a_cell_that_is_still_open_goes_on_to_the_next_stage():
    short = Rules(players=2, max_rounds=1)
    versions = {name: short.replace(supply=n) for name, n in {"a": 12, "b": 13, "c": 14}.items()}

    def still_open(folder):
        return [cell for cell, games in folder.stored().items() if games < needed[cell.variant]]

    needed, learned = {"a": 1, "b": 11, "c": 99}, [identity_of("learned")]
    with planner_for(short) as made:
        design = made.store.design.beside(versions, (Need(name, learned, 50) for name in versions))
        play_in_stages(made, design, (10, 20), still_open)
    assert list(evidence("out").values()) == [10, 20, 50]


@pytest.mark.parametrize("agent", ["greedy", "learned"])
def test_rules_are_one_cell_only_if_their_games_are_the_same(agent):
    bare = Rules().board.with_vignettes({})
    outline = Outline("study", "", {"plain": Rules(), "bare": Rules(board=bare)})
    outline.add("idle", Rules(super_move_range=3, effect={"move": {"cost": 2}}))
    outline.add("no vignette", Rules(board=bare, opinion=True))
    outline.add("both", BOTH)
    played_plan(make_plan(Proposal(outline, [(Lineup.parse(agent), outline.each(20))])), "out")
    tables = [pd.read_parquet(f"out/{name}").astype(str) for name in (*TABLES, "actions")]

    def games(name):
        return [
            each[each.variant == name].drop(columns="variant").values.tolist() for each in tables
        ]

    for name, rules in outline.variants.items():
        assert (game_id(rules) == game_id(Rules())) == (games(name) == games("plain")), name
    assert len(set(map(game_id, outline.variants.values()))) == 3


@pytest.fixture
def old():
    shutil.copytree(ROOT / "tests/released/format-2", "old")
    return Path("old/folder")


@pytest.mark.parametrize("inner", ["companions", "checks"])
@pytest.mark.parametrize("harm", ["foreign", "cut"])
def test_an_old_folders_foreign_or_damaged_part_is_left_out_with_a_warning(old, inner, harm):
    if harm == "cut":
        (old / inner / "manifest.json").write_text("{")
    else:
        other = next((ROOT / "tests/released/studio-2/results").glob("first-look-*"))
        shutil.copytree(other / inner, old / inner, dirs_exist_ok=True)
    with pytest.warns(InputWarning, match=f"{inner}: its games are left out"):
        skill = experiments.report(old, out="again").verdict.set_index("topic").loc["skill"]
    assert skill.doubt == {"companions": "not_played", "checks": "unchecked"}[inner]


def test_an_old_folder_is_extended_where_it_lies_and_loses_no_game():
    old = Path("old")
    shutil.copytree(next((ROOT / "tests/released/studio-2/results").glob("first-look-p*")), old)
    shutil.rmtree(old / "checks")  # `learned` played those, and has changed since
    before = {path: data for path, data in snapshot(old).items() if path.suffix == ".parquet"}
    games = experiments.load(old).games["game"].max()
    results = experiments.extend(old, "greedy", games + 10, workers=1, progress=False)
    assert before.items() <= snapshot(old).items() and results.games["game"].max() == games + 10
    manifests = [path for path in old.rglob("manifest.json") if "set-aside" not in path.parts]
    assert manifests == [old / "manifest.json"]
    assert json.loads(manifests[0].read_text())["format_version"] == 3
    assert experiments.load(old).versions.equals(results.versions)


def test_an_old_folder_that_learned_played_is_not_added_to(old):
    before = snapshot(old)
    with pytest.raises(InputError, match="another version of an agent"):
        experiments.study("old/study.toml", adapt=1000, out=old, progress=False)
    assert snapshot(old) == before


def test_an_old_rebalancing_gets_its_page_again():
    shutil.copytree(ROOT / "tests/released/rebalance-2", "old")
    before = snapshot("old")
    found = experiments.report("old", out="again")
    assert snapshot("old") == before and found.versions[1].win_tie_break == "latest"
    keys = ["version", "lineup", "figure"]
    then = pd.read_csv("old/confirmation.csv").set_index(keys)["value"]
    assert list(found.confirmation.set_index(keys)["value"][then.index]) == pytest.approx(
        list(then)
    )
    assert "first practised for" in page_text("again")


def test_an_old_rebalancing_is_not_added_to():
    shutil.copytree(ROOT / "tests/released/rebalance-2", "old")
    request, before = json.loads(Path("old/rebalance.json").read_text()), snapshot("old")
    settings = {key: value for key, value in request.items() if key in Rules.model_fields}
    sizes = {"games": 150, "train_games": 500, "max_changes": 1}
    with pytest.raises(InputError, match="another version of an agent"):
        experiments.rebalance(
            settings=settings, keep=request["--keep"], agents="greedy", out="old", **sizes
        )
    assert {path: data for path, data in snapshot("old").items() if path in before} == before
