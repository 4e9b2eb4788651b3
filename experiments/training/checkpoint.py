"""A training that was stopped, as one file of plain arrays."""

import hashlib
import io
import json
from pathlib import Path
from typing import Any

import numpy as np

from agents.learned.by_name import INPUTS
from agents.learned.weights_file import NETWORK, engine_of
from experiments.storage.files import write_files
from experiments.storage.rules_json import played_json
from experiments.training.optimiser import Optimiser
from experiments.training.trainer import Course, Progress
from sim.errors import InputError
from sim.rules import ENGINE_VERSION

_OPTIMISER = "optimiser: "


def stamp(course: Course) -> dict[str, Any]:
    """What a checkpoint or a weights file says of the training that wrote it.

    It is equal for two courses that train the same weights.
    """
    agents = [agent and agent.identity() for agent in (course.start, course.against)]
    rules: list[Any] = [played_json(course.rules)]
    rules += [(played_json(each), share) for each, share in (course.mix or {}).items()]
    parts = (NETWORK, INPUTS, rules, course.scope, agents, course.games, course.seed)
    return {"course": digest(parts), "engine_version": ENGINE_VERSION}


def check_engine(path: Path, note: dict[str, Any]) -> None:
    if (engine := engine_of(note)) != ENGINE_VERSION:
        raise InputError(
            "{path}: was trained on engine version {engine}, and this is version "
            "{engine_version}. Choose another --out.",
            path=path,
            engine=engine,
            engine_version=ENGINE_VERSION,
        )


def digest(parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def save(path: Path, course: Course, progress: Progress) -> None:
    note = {**stamp(course), "step": progress.step, "curve": progress.curve}
    arrays = {_OPTIMISER + name: array for name, array in progress.optimiser.state.items()}
    arrays |= {"weights": progress.weights, "past": np.array(progress.past, np.float32)}
    data = io.BytesIO()
    np.savez(data, note=json.dumps(note), **arrays)  # type: ignore[arg-type]
    write_files({path: data.getvalue()}, durable=True)


def load(path: Path, course: Course) -> Progress:
    try:
        with np.load(path, allow_pickle=False) as stored:
            arrays = dict(stored)
        note = json.loads(arrays["note"].item())
        state = {
            name.removeprefix(_OPTIMISER): array
            for name, array in arrays.items()
            if name.startswith(_OPTIMISER)
        }
        name, weights, past = note["course"], arrays["weights"], list(arrays["past"])
        progress = Progress(weights, note["step"], Optimiser(state), past, note["curve"])
    except Exception:  # a damaged zip fails in many ways
        raise InputError(
            "{path}: is damaged, or is no checkpoint. Delete it to train from the start.", path=path
        ) from None
    check_engine(path, note)
    if name != stamp(course)["course"]:
        raise InputError(
            "{path}: is the checkpoint of a training with other rules or flags. Run that command "
            "again to finish it, or choose another --out.",
            path=path,
        )
    return progress
