"""`caid study --quick`."""

import json
from pathlib import Path

import pytest
from helpers import assert_same_tables, invoke
from small_studies import no_charts  # noqa: F401

import experiments
from agents.selfplay.lineup import Lineup
from experiments.plan.first_look import first_look
from experiments.plan.plan import make_plan
from experiments.storage.claiming import difference
from experiments.storage.folder import Folder
from experiments.storage.manifest import experiment_hash
from experiments.studies import SHIPPED, options
from sim import InputError, Rules


@pytest.mark.parametrize("study", SHIPPED, ids=lambda study: study.name)
def test_it_is_the_same_experiment_and_learned_leads_it(study):
    full = make_plan(study.propose(Rules()))
    quick = first_look(full)
    assert difference(quick.design, full.design) is None
    assert experiment_hash(quick.design) == experiment_hash(full.design)
    assert next(iter(quick.lineups)) == "learned" and "montecarlo" not in quick.lineups
    assert all(quick.games(cell) <= games for cell, games in full.design.games.items())
    assert 0 < sum(map(quick.games, full.design.games)) < sum(full.design.games.values()) / 3


def test_a_searcher_plays_if_nobody_else_would():
    plan = first_look(make_plan(options.propose(Rules()), [Lineup.parse("montecarlo")]))
    assert all(map(plan.games, plan.design.games))


def test_a_searcher_plays_the_variants_that_nobody_else_would():
    lineups = '["montecarlo,greedy", "greedy,greedy,greedy,novice"]'
    Path("s.toml").write_text(
        f"players = [2, 4]\nagents = {lineups}\n[variants.a]\nopinion = true\n"
    )
    runs = (experiments.dry_run("s.toml", games=8, quick=each) for each in (True, False))
    quick, full = (each.query("purpose == 'study'") for each in runs)
    assert set(quick["variant"]) == set(full["variant"]) and len(set(quick["lineup"])) == 2


def cautions():
    return " ".join(experiments.load("out").warnings)


def looked_at(*lineups, games):
    Path("s.toml").write_text("[variants.card]\nsuper_joker = true\n")
    words = ["study", "s.toml", "--games", games, "--workers", 1, "--out", "out"]
    return [*words, *(word for each in lineups for word in ("--agents", each))]


@pytest.mark.slow
def test_it_is_extended_only_as_far_as_asked_and_says_when_it_was_cut_short():
    invoke(*looked_at("random", games=2000), "--quick")
    assert "first look, from 1,000 of the study's 4,000 games" in cautions()
    assert "unfinished" not in cautions()
    experiments.extend("out", "random", 600, variants=["card"], workers=1)
    assert list(Folder.open("out").stored().values()) == [500, 600]
    for path in Path("out").glob("*/00000-*.parquet"):
        path.unlink()
    assert "unfinished: 400 of " in cautions()
    assert "first look, from 600 of" in cautions()


@pytest.mark.slow
def test_it_does_not_claim_to_mend_a_table_that_waits():
    words = looked_at("random", "montecarlo:rollouts=2", games=1)
    invoke(*words)
    max(Path("out/games").iterdir()).write_text("junk")
    assert "the whole study will play it again" in " ".join(
        invoke(*words, "--quick").stderr.split()
    )
    invoke(*words)
    assert cautions() == ""


@pytest.mark.slow
def test_the_verdict_is_provisional_until_the_full_study_has_extended_its_folder():
    card = 'super_joker = true\nsuper_joker_effects = ["move", "ballot"]\n'
    Path("s.toml").write_text(f"[variants.card]\n{card}")
    words = ["study", "s.toml", "--agents", "greedy", "--games", 500, "--workers", 1]
    said = " ".join(invoke(*words, "--quick").stdout.split())
    (folder,) = Path("results").iterdir()
    assert "250 of the study's 1,000 games" in said
    assert "unfinished" not in said and "caid extend" not in said
    verdict = json.loads((folder / "verdict.json").read_text())
    assert all(each["provisional"] for each in verdict)
    unsure = experiments.load(folder, thresholds={"shared_wins": 0.4}).verdict.set_index("topic")
    assert "the full study plays more" in unsure.text["ties"]
    experiments.report(folder, lang="fr", out="french")
    assert "provisoire" in Path("french/verdict.html").read_text(encoding="utf-8")

    files = {path: path.read_bytes() for path in folder.rglob("*.parquet")}
    for more in ([], ["--quick"]):
        assert "first look" not in invoke(*words, *more).stdout
        assert "provisional" not in (folder / "verdict.html").read_text(encoding="utf-8")
    assert all(path.read_bytes() == data for path, data in files.items())
    invoke(*words, "--out", "at-once")
    assert_same_tables(folder, "at-once")
    assert experiments.load(folder).versions.equals(experiments.load("at-once").versions)


def test_a_dry_run_shows_its_games_and_a_precision_is_refused():
    cells = experiments.dry_run(agents=["random", "ismcts"], games=800, quick=True)
    cells = cells.query("purpose == 'study'")
    assert set(cells["lineup"]) == {"random"} and set(cells["games"]) == {200}
    with pytest.raises(InputError, match="--precision"):
        experiments.study(quick=True, precision={"minutes": 1})
