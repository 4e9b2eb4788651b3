"""The further games that a verdict on each version of a study file needs."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from helpers import assert_same_tables, snapshot
from planners import evidence
from printed import commands, run_printed
from small_studies import no_charts  # noqa: F401

import experiments
from sim import InputError

pytestmark = pytest.mark.slow
CARD = '[rules]\nsuper_joker = true\nsuper_joker_effects = ["move", "ballot"]\n'
FAR = "[variants.far]\nsuper_move_range = 3\n"


def study(text=FAR, **more):
    Path("s.toml").write_text(CARD + text)
    usual = {"agents": ["greedy"], "games": 40, "out": "g", "workers": 1, "progress": False}
    return experiments.study("s.toml", record=0, **usual | more)


def further(folder="g"):
    return {cell: games for cell, games in evidence(folder).items() if "learned" not in cell.lineup}


def test_they_let_every_version_be_judged_and_stay_out_of_the_studys_tables():
    results = study()
    versions = pd.read_csv("g/versions.csv")
    assert len(versions) == 2 * 8 and versions.query("topic != 'vignettes'")["value"].notna().all()
    assert {"added_minutes", "skill_edge"} < set(versions["measure"])
    for name in ("games", "players", "summary", "scorecard", "effects"):
        table = getattr(results, name)
        assert set(table["variant"]) <= {"base", "far"} and set(table["lineup"]) == {"greedy"}
    planned = experiments.dry_run("s.toml", agents=["greedy"], games=40)
    assert planned.query("purpose == 'companions'")["games"].sum() == sum(further().values())
    # The two versions share their game without options, and their Super Ballot.
    variants = {cell.variant for cell in further()}
    assert {"base without options", "far only move_seat1"} < variants
    assert not {"far without options", "far only ballot_seat1"} & variants


def test_they_are_missed_and_resumed():
    whole = study().versions
    shutil.copytree("g", "whole")
    for path in Path("g/evidence").glob("*/00000-*.parquet"):
        path.unlink()
    assert any("unfinished" in each for each in experiments.report("g").warnings)
    again = study()
    assert again.versions.equals(whole) and not again.warnings
    assert_same_tables("g/evidence", "whole/evidence")


def test_the_printed_commands_extend_them():
    study(thresholds={"skill_edge": 0.3})  # which is too near to call
    before = further()
    for command in commands("g", "extend"):
        run_printed(command, "--games", 48)
    grown = {cell for cell, games in further().items() if games == 48}
    assert any("novice" in cell.lineup for cell in grown)
    assert any(" only " in cell.variant for cell in grown)
    assert further().keys() == before.keys()
    assert set(experiments.load("g").games["variant"]) == {"base", "far"}
    study()
    assert grown == {cell for cell, games in further().items() if games == 48}


@pytest.mark.parametrize(
    "change",
    [
        {"agents": ["builder", "greedy"]},  # which becomes the main table
        {"text": FAR + "[variants.small]\nplayers = 3\n"},
        {"text": "[variants.first]\nsuper_move_range = 3\nopinion = true\n" + FAR},
        {"text": FAR + "[variants.plain]\nsuper_joker = false\n"},
    ],
    ids=["lineup", "variant", "earlier variant", "a companion's rules"],
)
def test_a_folder_gains_lineups_and_variants(change):
    study(agents=["builder"])
    files = {path: data for path, data in snapshot("g").items() if path.suffix == ".parquet"}
    grown = study(**{"agents": ["builder"]} | change)
    assert files.items() <= snapshot("g").items()
    fresh = study(**{"agents": ["builder"]} | change, out="fresh")
    pd.testing.assert_frame_equal(grown.versions, fresh.versions)
    assert [each.replace("--rules g", "--rules fresh") for each in grown.warnings] == fresh.warnings


def test_a_folder_refuses_another_experiment():
    study()
    before = snapshot("g")
    for change, reason in [
        ({"text": FAR.replace("3", "4")}, "super_move_range = 3, not 4"),
        ({"text": FAR.replace("far", "near")}, "its variants are"),
        ({"agents": ["builder"]}, "its lineups are greedy"),
        ({"seed": 1}, "its seed is 0"),
    ]:
        with pytest.raises(InputError, match=f"different experiment: .*{reason}"):
            study(**change, lang="en")
    assert snapshot("g") == before
