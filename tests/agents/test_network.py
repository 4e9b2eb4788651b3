"""The network's arithmetic, and its files."""

import functools
import io
import json
import pickle
import zipfile
from pathlib import Path

import numba
import numpy as np
import pytest
from helpers import ROOT

from agents.learned import forward, network
from agents.learned.backward import backward, clear_deltas, transposed
from agents.learned.by_name import INPUTS, compact, spread_out
from agents.learned.layout import NET
from agents.learned.weights_file import (
    FORMAT,
    NETWORK,
    SHIPPED,
    TRAININGS,
    read_weights,
    shipped,
    weights_bytes,
)
from agents.runtime.records import aligned
from agents.spec import parse_agent
from sim.errors import InputError

GOOD = SHIPPED / "1.weights"
RUNS = {
    "reader": ([network.READER], [network.GUESS_OUT]),
    "voting": ([network.TRUNK, network.VOTING], [network.PLAY_OUT, network.VOTE_OUT]),
    "moving": (
        [network.TRUNK, network.MOVING],
        [network.PAIR_OUT, network.TARGET_OUT, network.CITY_OUT],
    ),
    "critic": (
        [network.CRITIC_TRUNK, network.COUNTING, network.OUTLOOK, network.CONTEST],
        [network.COUNT_OUT, network.OUTLOOK_OUT, network.WIN_OUT],
    ),
}
ROWS = 3


@functools.cache
def runner(part):
    name = next(name for name, each in vars(network).items() if each is part)
    run_part = getattr(forward, f"run_{name.lower()}")

    @numba.njit(_nrt=False)
    def run_and_clear(nets, weights, deltas):
        run_part(nets[0], weights)
        clear_deltas(nets[0], deltas, part)

    return run_and_clear


def run(nets, weights, deltas, part):
    runner(part)(nets, weights, deltas)


@pytest.mark.slow
@pytest.mark.parametrize("name", RUNS)
def test_the_compiled_passes_give_the_bits_of_the_plain_steps(name):
    rng, nets = np.random.default_rng(1), aligned(NET, 1)
    net, weights = nets[0], (0.15 * rng.standard_normal(network.WEIGHTS)).astype(np.float32)
    net.rows[1:], net.cells[:] = 7, 3 * rng.standard_normal(network.CELLS)
    net.parent[1:], net.factor[:] = rng.integers(7, size=net.parent[1:].shape), 0.7
    net.parent[network.TO_HOME, 2] = -1
    cells, (parts, outputs) = net.cells.copy(), RUNS[name]
    for part in parts:
        run(nets, weights, aligned(np.float32, network.CELLS), part)
        for step in network.STEPS[slice(*part)]:
            forward.take_step(step, (cells, net.rows, net.parent, net.factor, weights))
    for at, width, rows in outputs:
        place = slice(at, at + width * net.rows[rows])
        assert cells[place].any() and np.array_equal(net.cells[place], cells[place])


@numba.njit(_nrt=False)
def run_back(nets, deltas, turned, gradient, part):
    backward(nets[0], deltas, turned, gradient, part)


@pytest.mark.slow
@pytest.mark.parametrize("name", RUNS)
def test_each_layers_gradient_matches_a_nudge_of_its_weights(name):
    (parts, outputs), rng = RUNS[name], np.random.default_rng(0)
    nets, deltas = aligned(NET, 1), aligned(np.float32, network.CELLS)
    net, weights = nets[0], (0.15 * rng.standard_normal(network.WEIGHTS)).astype(np.float32)
    net.rows[:], net.cells[:] = ROWS, rng.standard_normal(network.CELLS)
    net.parent[1:], net.factor[:] = rng.integers(ROWS, size=net.parent[1:].shape), 0.7
    wanted = np.zeros(network.CELLS)
    for at, width, rows in outputs:
        count = width * (1 if rows == network.ONE else ROWS)
        wanted[at : at + count] = rng.standard_normal(count)

    def loss(values):
        for part in parts:
            run(nets, values.astype(np.float32), deltas, part)
        return wanted @ net.cells

    loss(weights)
    deltas += wanted
    gradient = np.zeros_like(weights)
    for part in reversed(parts):
        run_back(nets, deltas, transposed(weights), gradient, part)
    checked = 0
    for at, height, width, _ in network.MATRICES:
        place, nudge = slice(at, at + height * width), np.zeros(network.WEIGHTS)
        size = np.linalg.norm(gradient[place])
        # Along the gradient, and along anything where there is none.
        nudge[place] = gradient[place] / size if size else rng.standard_normal(height * width)
        slope = (loss(weights + 2e-4 * nudge) - loss(weights - 2e-4 * nudge)) / 4e-4
        assert slope == pytest.approx(size, rel=0.03, abs=0.02)
        checked += size > 0
    assert checked >= 4


def test_the_shipped_trainings_are_small_independent_and_say_how_they_were_made():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 2_000_000
    # Results folders name them by these, so a folder of other weights refuses to be extended.
    digests = [shipped(training).digest for training in range(1, TRAININGS + 1)]
    assert digests == ["55598bf88efbffeb", "7fcdd48ffbbb0a25", "f39c62e73d8e17bb"]
    for training in range(1, TRAININGS + 1):
        first, onwards = shipped(training).about["commands"]
        assert first.startswith("caid train --from random ")
        assert first.endswith(f"--seed {training}")
        assert onwards.startswith(f"caid train --from learned:training={training} ")
        assert onwards.endswith(f"--seed 1{training}")


def test_a_training_is_named_by_its_number_or_by_a_file_but_not_both():
    with pytest.raises(InputError, match="training"):
        parse_agent(f"learned:training={TRAININGS + 1}")
    with pytest.raises(InputError, match="Give it or weights"):
        parse_agent(f"learned:training=1:weights={GOOD}")


def rewritten(note=None, numbers=None):
    good, data = zipfile.ZipFile(GOOD), io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        about = json.loads(good.read("about.json"))
        archive.writestr("about.json", json.dumps(about | (note or {})))
        archive.writestr("weights.f16", (numbers or bytes)(good.read("weights.f16")))
    return data.getvalue()


def flipped():
    data = bytearray(GOOD.read_bytes())
    data[len(data) // 2] ^= 1
    return bytes(data)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"", "is not a weights file"),
        (lambda: pickle.dumps([1.0]), "is not a weights file"),
        (lambda: rewritten({"format": "other"}), "is not a weights file"),
        (lambda: rewritten({"network": "0"}), "another network"),
        (lambda: rewritten({"format": "caid weights 3"}), "another network"),
        (lambda: rewritten()[:-900], "is damaged"),
        (flipped, "is damaged"),
        (lambda: rewritten(numbers=lambda data: data[:-2]), "is damaged"),
        (lambda: rewritten(numbers=lambda data: b"\xff\xff" + data[2:]), "is damaged"),
        (lambda: rewritten({"commands": 4}), "is damaged"),
    ],
)
def test_a_damaged_or_foreign_file_is_named(make, message):
    Path("my.weights").write_bytes(make())
    with pytest.raises(InputError, match=f"my.weights: .*{message}"):
        parse_agent("learned:weights=my.weights")


def test_a_file_plays_the_same_wherever_it_lies():
    data = weights_bytes(shipped().values, {})
    for folder in map(Path, "ab"):
        folder.mkdir()
        (folder / "my.weights").write_bytes(data)
    assert read_weights(Path("a/my.weights")) == shipped()
    here, there = parse_agent("learned:weights=a/my.weights"), "learned:weights=my.weights"
    assert here.identity() == parse_agent(there, Path("b")).identity()
    assert here.label == there


def test_inputs_are_found_by_name_and_new_ones_start_at_zero():
    released = read_weights(ROOT / "tests/released/format-1-with-learned/mine.weights").values
    numbers, inputs = compact(released)
    assert "until_pass" in INPUTS["Rules"] and "until_pass" not in inputs["Rules"]
    assert np.array_equal(spread_out(numbers, inputs), released)
    first, second, rest = inputs["Clues"].split(maxsplit=2)
    swapped = spread_out(numbers, inputs | {"Clues": f"{second} {first} {rest}"})
    # The reader's first layer comes first: its biases, and then a row for each clue.
    assert np.array_equal(swapped[32:64], released[64:96])
    trained = shipped().values + 1
    Path("my.weights").write_bytes(weights_bytes(trained, {}))
    assert np.allclose(read_weights(Path("my.weights")).values, trained, atol=0.01)


def test_a_file_with_an_input_that_is_not_known_is_refused():
    note = {"format": FORMAT, "network": NETWORK, "inputs": INPUTS | {"Rules": "weather"}}
    Path("my.weights").write_bytes(rewritten(note))
    with pytest.raises(InputError, match="another network"):
        read_weights(Path("my.weights"))
