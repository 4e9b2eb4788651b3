"""What a release promised: its API, and that the files it wrote still open."""

import inspect
import json
import os
import shutil
from pathlib import Path

import pandas as pd
import pytest
import typer
from helpers import invoke, lower_bound, snapshot, wins
from pages import page_text
from small_studies import no_charts  # noqa: F401

import agents
import experiments
import sim
from experiments.cli import app
from experiments.studio import findings
from experiments.studio.sitting import Sitting
from experiments.studio.versions import Versions
from experiments.words.say import Words

RELEASED = Path(__file__).with_name("released")
RELEASED_API = json.loads((RELEASED / "api.json").read_text())


def public_api():
    """Each public name with its parameters, and each command with its flags."""
    found = {}

    def note(name, thing):
        ours = callable(thing) and not (isinstance(thing, type) and issubclass(thing, Exception))
        found[name] = list(inspect.signature(thing).parameters) if ours else []

    for package in (sim, agents, experiments):
        for name in package.__all__:
            thing = getattr(package, name)
            note(f"{package.__name__}.{name}", thing)
            if name in ("View", "Results", "Tournament", "Tuned"):  # users never make these
                found[f"{package.__name__}.{name}"] = []
            for member in dir(thing) if isinstance(thing, type) else ():
                if f"{package.__name__}.{name}.{member}" in RELEASED_API:
                    note(f"{package.__name__}.{name}.{member}", getattr(thing, member))
    for name, command in typer.main.get_command(app).commands.items():
        found[f"caid {name}"] = [flag for p in command.params for flag in p.opts if "--" in flag]
    return found


def test_nothing_public_has_gone():
    now = public_api()
    for name, parameters in RELEASED_API.items():
        is_by_name = name == "sim.Rules" or name.startswith("caid ")  # as keywords, or as flags
        order = sorted if is_by_name else list
        assert order(each for each in now[name] if each in parameters) == order(parameters), name


@pytest.mark.slow
@pytest.mark.parametrize("source", sorted(RELEASED.glob("format-1*")), ids=lambda path: path.name)
def test_stored_files_open_whole(source):
    shutil.copytree(source, "old")
    results = experiments.report("old/folder", out="again")
    warning, *others = results.warnings
    assert "Their minutes still include that time" in warning and warning in page_text("again")
    assert all(
        "unlike bots" in each or "did not check" in each or "did not practise" in each
        for each in others
    )
    assert "unchecked" not in set(results.verdict["doubt"])
    assert results.rules["base"] == sim.load_rules("old/rules.toml")
    assert results.rules["base"].board == sim.load_board("old/board.csv")
    assert list(
        experiments.dry_run("old/study.toml").query("purpose == 'study'")["variant"].unique()
    ) == list(results.rules)
    for table in ("games", "players", "elections", "super_jokers"):
        stored = pd.read_parquet(f"old/folder/{table}")
        assert len(stored) and getattr(results, table)[stored.columns].equals(stored)
    keys = ["lineup", "variant", "reference", "metric", "subject"]
    then = pd.read_csv("old/folder/effects.csv", keep_default_na=False).set_index(keys)
    now = results.effects.set_index(keys).loc[then.index]
    assert list(now["difference"]) == pytest.approx(list(then["difference"]))
    for (variant, lineup), seats in results.players.query("game == 2").groupby(
        ["variant", "lineup"]
    ):
        assert list(results.game(2, variant=variant, lineup=lineup).points) == list(seats["points"])
    events = invoke("replay", "old/folder", "--game", "1-6", "--json").stdout.splitlines()
    assert [json.loads(line)["event"] for line in events].count("end") == 6
    assert experiments.report("old/folder").effects.equals(results.effects)


@pytest.mark.slow
def test_beside_an_old_folder_a_new_one_is_charged_its_idle_passes_too():
    shutil.copytree(RELEASED / "format-1", "old")
    sparse = {"starting_militants": 1}  # so that some elections have one candidate
    new = experiments.study("old/study.toml", settings=sparse, out="new", progress=False)
    effects = experiments.compare("old/folder", "new")
    games = new.games.query("variant == 'base'")
    charged = games["minutes"] + games["idle_passes"] * new.rules["base"].seconds.card / 60
    compared = effects.query("variant == 'base' and metric == 'minutes'")["value"].item()
    assert compared == pytest.approx(charged.mean()) and games["idle_passes"].any()
    assert any("earlier release" in each for each in effects.attrs["warnings"])


@pytest.mark.parametrize(
    ("sample", "lineup"),
    [("format-1", "greedy,random,novice"), ("format-1-with-learned", "greedy")],
)
def test_a_folder_of_an_earlier_agent_is_not_added_to(sample, lineup):
    shutil.copytree(RELEASED / sample, "old")
    before = snapshot("old")
    with pytest.raises(sim.InputError, match="another version of an agent"):
        experiments.study("old/study.toml", games=9, out="old/folder", progress=False)
    with pytest.raises(sim.InputError, match=r"^old.folder: .*another version of an agent"):
        experiments.extend("old/folder", lineup, 9, progress=False)
    assert snapshot("old") == before


def assert_tables_and_replays_open(folder):
    results = experiments.report(folder, out=f"{Path(folder).name}-again")
    for table in ("games", "players", "elections", "super_jokers"):
        stored = pd.read_parquet(f"{folder}/{table}")
        assert getattr(results, table)[stored.columns].equals(stored)
    keys = ["lineup", "variant", "reference", "metric", "subject"]
    then = pd.read_csv(f"{folder}/effects.csv", keep_default_na=False).set_index(keys)
    now = results.effects.set_index(keys).loc[then.index]
    assert list(now["difference"]) == pytest.approx(list(then["difference"]))
    second = results.players.query("game == 2").groupby(["variant", "lineup"], observed=True)
    for (variant, lineup), seats in second:
        assert list(results.game(2, variant=variant, lineup=lineup).points) == list(seats["points"])
    return results


@pytest.mark.slow
def test_a_study_with_practice_companions_and_checks_opens_whole():
    shutil.copytree(RELEASED / "format-2", "old")
    before = snapshot("old")
    results = assert_tables_and_replays_open("old/folder")
    assert snapshot("old") == before
    pd.testing.assert_frame_equal(results.checks, pd.read_csv("old/folder/checks.csv"))
    # These figures come from the companions' games, and the limit from the folder's choices.
    keys = ["variant", "topic"]
    then = pd.read_csv("old/folder/versions.csv").set_index(keys)
    now = results.versions.set_index(keys)
    for topic in ("length", "skill"):
        assert now.loc[("lots", topic), "value"] == pytest.approx(
            then.loc[("lots", topic), "value"]
        )
    seats = results.verdict.set_index("topic").loc["seats"]
    assert {each["measure"]: each["threshold"] for each in seats["checks"]}["seat_gap"] == 0.08
    assert "first practised for" in page_text("folder-again")


@pytest.mark.parametrize("file", ["format-2/mine.weights", "format-2/folder/adapted.weights"])
def test_released_weights_still_play(file):
    shutil.copy(RELEASED / file, "old.weights")
    shares = wins("learned:weights=old.weights,random,random,random", 60)
    assert lower_bound(shares) > 0.5


@pytest.mark.slow
def test_a_rebalancing_keeps_its_rules_file_and_its_confirming_games():
    shutil.copytree(RELEASED / "rebalance-2", "old")
    assert sim.load_rules("old/version-1/rules.toml").win_tie_break == "latest"
    assert "rebalance" in invoke("list", ".").stdout
    then = pd.read_csv("old/confirmation.csv").query("figure == 'shared_wins' and version == 0")
    summary = experiments.load("old/confirmation/start").summary.query("metric == 'shared_wins'")
    now = summary.set_index("lineup").loc[then["lineup"], "value"]
    assert list(now) == pytest.approx(list(then["value"]))


@pytest.mark.slow
def test_a_studio_keeps_its_versions_its_map_its_results_and_its_game():
    shutil.copytree(RELEASED / "studio-2", "old")
    versions = Versions(Path("old/studio.toml"))
    idea = versions.rules["My idea"]
    assert idea.board.district("Faubourg").points == 2 and idea.card_laps == 1
    assert sim.load_rules("old/rules-my-idea-1.toml") == idea
    assert findings.other_reports(versions.path) == sorted(os.listdir("old/results"))
    table = Sitting(versions.path)
    assert table.game.rules == idea and table.shown(Words())["can_undo"]
    for folder in sorted(Path("old/results").iterdir()):
        assert_tables_and_replays_open(folder)
