"""What a release promised: its API, and that the files it wrote still open."""

import inspect
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
import typer
from helpers import invoke, snapshot
from pages import page_text
from small_studies import no_charts  # noqa: F401

import agents
import experiments
import sim
from experiments.cli import app

RELEASED = Path(__file__).with_name("released")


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
            for member in vars(thing) if isinstance(thing, type) else ():
                if not member.startswith(("_", "model_")):
                    note(f"{package.__name__}.{name}.{member}", getattr(thing, member))
    for name, command in typer.main.get_command(app).commands.items():
        found[f"caid {name}"] = [flag for p in command.params for flag in p.opts if "--" in flag]
    return found


def test_nothing_public_has_gone():
    now = public_api()
    for name, parameters in json.loads((RELEASED / "api.json").read_text()).items():
        order = sorted if name == "sim.Rules" else list  # it takes only keywords
        assert order(each for each in now[name] if each in parameters) == order(parameters), name


@pytest.mark.slow
@pytest.mark.parametrize("source", sorted(RELEASED.glob("format-*")), ids=lambda path: path.name)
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
    assert list(experiments.dry_run("old/study.toml")["variant"].unique()) == list(results.rules)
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
