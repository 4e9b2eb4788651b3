"""`caid train`."""

import json
import random
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from documented import assert_documented
from helpers import BOTH, invoke, lower_bound, snapshot, wins

import experiments
from agents.learned import weights_file
from agents.learned.learner import Learner
from agents.learned.network import WEIGHTS
from agents.learned.weights_file import read_weights
from agents.selfplay.playing import play
from agents.spec import parse_agent
from experiments.training import checkpoint, learning
from experiments.training.curriculum import draw_rules
from experiments.training.trainer import Course, Progress, as_agent, take_step
from sim import Board, District, Rules
from sim.errors import InputError, InputWarning
from sim.kernels.kinds import CARD
from sim.limits import MAX_VALUE
from sim.rules import EFFECTS, ENGINE_VERSION

pytestmark = pytest.mark.slow
# One short round. The Joker hurts its party.
TINY = Rules(
    board=Board([District("A", ("B",)), District("B")]),
    parties=["X", "Y"],
    players=2,
    starting_militants=3,
    movement_laps=0,
    card_laps=1,
    hand=[],
    joker_value=-3,
    ally_points=0,
    postponements=0,
)
CARDS = TINY.replace(hand=[-2, 3], joker_value=0)


def lines(*words):
    return invoke(*words).output.split("\n\n")


def train(out="my.weights", **flags):
    return experiments.train(TINY, out=out, **{"games": 300, "progress": False} | flags)


def test_on_rules_far_from_the_default_it_beats_the_shipped_weights():
    rules = TINY.replace(hand=[-9, 9], joker_value=0, main_points=0, ally_points=3, card_laps=2)
    trained = experiments.train(rules, out="far.weights", scope="rules", games=3000, progress=False)
    assert lower_bound(wins([trained.agent, "learned"], 2000, rules)) > 0.5


def test_from_nothing_it_learns_to_beat_random():
    flags = {"start": "random", "against": "random", "games": 6000, "progress": False}
    trained = experiments.train(CARDS, out="my.weights", **flags)
    assert lower_bound(wins([trained.agent, "random"], 1000, CARDS)) > 0.55
    assert_documented("Trained", trained.curve)


def test_workers_and_an_interruption_change_no_byte(monkeypatch):
    whole, steps = train("whole.weights", workers=1).path.read_bytes(), []

    def interrupted(course, progress, each):
        steps.append(progress.step)
        if steps == [0, 1, 2]:
            raise KeyboardInterrupt
        take_step(course, progress, each)

    monkeypatch.setattr(learning, "_CHECKPOINT_SECONDS", 0.0)
    monkeypatch.setattr(learning, "take_step", interrupted)
    with pytest.raises(KeyboardInterrupt):
        train(workers=3)
    assert not Path("my.weights").exists()
    with pytest.raises(InputError, match="other rules or flags"):
        train(seed=1)
    assert train(workers=2).path.read_bytes() == whole
    assert steps[:4] == [0, 1, 2, 2] and not Path("my.weights.checkpoint").exists()


def test_the_command_writes_weights_and_a_curve_and_a_folder_records_them(tmp_path):
    Path("mine.toml").write_text("max_rounds = 1\nplayers = 2\n")
    command = ("train", "--rules", tmp_path / "mine.toml", "--games", 96, "--out", "a/my.weights")
    assert "--agents learned:weights=a" in invoke(*command).stdout
    weights, before = read_weights(Path("a/my.weights")), snapshot("a")
    assert weights.about["commands"][-1].startswith("caid train --rules mine.toml --from learned ")
    assert list(pd.read_csv("a/my.weights.curve.csv").trained_games) == [96]
    assert Path("a/my.weights.curve.png").read_bytes().startswith(b"\x89PNG")
    assert "already trained" in invoke(*command).stderr and snapshot("a") == before
    run = {"games": 4, "rules": "mine.toml", "out": "out", "progress": False}
    experiments.run(agents="learned:weights=a/my.weights", **run)
    manifest = json.loads(Path("out/manifest.json").read_text())
    (played,) = manifest["experiment"]["lineups"]["learned:weights=my.weights"]
    assert played["weights"] == weights.digest
    with pytest.raises(InputError, match="other weights"):
        experiments.run(agents=train().agent, **run)


@pytest.mark.parametrize("start", ["random", "learned"])
def test_a_habit_is_copied_first(start):
    course = Course(CARDS, "rules", parse_agent(f"{start}:habit=never_negative"), None, 10_000, 0)
    progress = Progress.at_start(course)

    def negative_share():
        table = (as_agent(progress.weights, "copy"),) * 2
        codes = play(CARDS, table, 0, 1, 100, record=True).actions
        return (codes[codes & 15 == CARD] >> 7 < MAX_VALUE).mean()

    assert negative_share() > 0.2
    while progress.step < course.imitated_steps:
        take_step(course, progress)
    assert negative_share() < 0.02


@pytest.mark.parametrize(
    ("start", "is_copied"),
    [
        ("learned:training=2", False),
        ("random", False),
        ("learned:temperature=0", True),
        ("ismcts:policy=learned", True),
    ],
)
def test_a_start_is_copied_if_there_is_more_to_it_than_weights(start, is_copied):
    assert bool(Course(TINY, "rules", parse_agent(start), None, 96, 0).imitated_steps) == is_copied


def while_training(monkeypatch, event):
    def step(*arguments):
        event()
        take_step(*arguments)

    monkeypatch.setattr(learning, "take_step", step)


@pytest.mark.parametrize("seed", [0, 1])
def test_a_second_training_into_one_file_is_refused(monkeypatch, seed):
    def second():
        with pytest.raises(InputError, match="another training"):
            train(games=96, seed=seed)

    while_training(monkeypatch, second)
    assert read_weights(train(games=96).path).about["commands"][-1].endswith("--seed 0")
    assert len(snapshot(".")) == 3


@pytest.mark.parametrize("name", ["my.weights", "my.weights.curve.png"])
def test_a_file_that_comes_meanwhile_is_kept_and_so_is_the_training(monkeypatch, name):
    while_training(monkeypatch, lambda: Path(name).write_text("mine"))
    with pytest.raises(InputError, match="already exists"):
        train(games=96)
    assert Path(name).read_text() == "mine"
    Path(name).unlink()
    while_training(monkeypatch, pytest.fail)
    assert read_weights(train(games=96).path)


def test_a_training_on_another_engine_is_not_taken_for_this_one(monkeypatch):
    trained = train(games=96)
    while_training(monkeypatch, lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        train("stopped.weights")
    for module in (checkpoint, weights_file):
        monkeypatch.setattr(module, "ENGINE_VERSION", ENGINE_VERSION + 1)
    for flags in ({"games": 96}, {"out": "stopped.weights"}):
        with pytest.raises(InputError, match=f"trained on engine version {ENGINE_VERSION},"):
            train(**flags)
    with pytest.warns(InputWarning, match="trained on engine version"):
        parse_agent(trained.agent)


@pytest.mark.parametrize("slope", [np.nan, np.inf, 1e30])
def test_a_gradient_that_is_not_finite_stops_it(monkeypatch, slope):
    monkeypatch.setattr(Learner, "gradient", lambda *_: np.full(WEIGHTS, slope, np.float32))
    with pytest.raises(experiments.RunError, match="not finite"):
        train()
    assert list(snapshot(".")) == [Path("my.weights.checkpoint")]


def test_the_printed_name_plays_the_file():
    Path("mine.toml").write_text("max_rounds = 1\nplayers = 2\n")
    rules, out = ("--rules", "mine.toml"), "a=b:c/règles 1,5.py"
    printed = invoke("train", *rules, "--games", 96, "--out", out).stdout
    agents = shlex.split(printed.partition("Play it with ")[2])
    invoke("run", *rules, "--games", 2, *agents, "--out", "out")
    lineups = json.loads(Path("out/manifest.json").read_text())["experiment"]["lineups"]
    ((label, (played,)),) = lineups.items()
    assert played["weights"] == read_weights(Path(out)).digest
    assert "Seat 1" in invoke("replay", "out", "--lineup", label).stdout


@pytest.mark.parametrize("name", ["my.weights", "my.weights.checkpoint", "my.weights.curve.csv"])
def test_a_users_file_is_never_overwritten(name):
    Path(name).write_text("mine")
    with pytest.raises(InputError, match=name):
        train()
    assert snapshot(".") == {Path(name): b"mine"}


@pytest.mark.parametrize(
    ("flags", "message"),
    [({"games": 0}, "--games"), ({"scope": "all"}, "--scope"), ({"start": "gredy"}, "greedy")],
)
def test_a_wrong_flag_is_named_before_anything_is_written(flags, message):
    with pytest.raises(InputError, match=message):
        train(**flags)
    assert snapshot(".") == {}


def test_every_variant_that_prices_the_card_is_practised():
    rng = random.Random(0)
    drawn = [draw_rules(BOTH, "variants", rng) for _ in range(2000)]
    cards = {(len(rules.holders), rules.super_joker_effects) for rules in drawn}
    for effect in EFFECTS:
        others = tuple(each for each in EFFECTS if each != effect)
        assert {(1, (effect,)), (4, (effect,)), (1, others), (1, EFFECTS)} <= cards
    assert {(rules.opinion, rules.super_joker) for rules in drawn} == {
        (a, b) for a in (False, True) for b in (False, True)
    }


def test_the_widest_scope_changes_every_key_and_has_small_cities():
    rng = random.Random(0)
    drawn = [draw_rules(Rules(), "any", rng) for _ in range(2000)]
    changed = {key for rules in drawn for key, value in rules if value != getattr(Rules(), key)}
    assert changed == Rules.model_fields.keys() - {"seconds", "house_rules"}
    assert {3, 12, 20} <= {len(rules.board.districts) for rules in drawn}
