"""Weights on disk: a zip of a JSON note and half-precision numbers. Reading one runs nothing."""

import contextlib
import functools
import hashlib
import io
import json
import warnings
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from agents.learned.by_name import INPUTS, compact, spread_out
from agents.learned.network import BLOCKS
from agents.runtime.weights import WeightArray
from sim.errors import InputError, InputWarning, reason_of
from sim.language import lazily, say
from sim.rules import ENGINE_VERSION

FORMAT = "caid weights 2"
# It leaves out how many inputs there are.
_SHAPE = [(each.inputs.__name__ if each.inputs else each.height, each.width) for each in BLOCKS]
NETWORK = hashlib.sha256(repr(_SHAPE).encode()).hexdigest()[:12]
_FORMAT_1 = ("caid weights 1", "6e8c5662bed6")  # with its network, whose inputs it did not name
_FORMAT_1_INPUTS = Path(__file__).with_name("format_1_inputs.json")
SHIPPED = Path(__file__).with_name("shipped")  # 1.weights and so on, each from that seed
TRAININGS = len(list(SHIPPED.glob("*.weights")))
_NOTE, _NUMBERS = "about.json", "weights.f16"
_STORED = np.dtype("<f2")
_MOST_BYTES = 2_000_000
_ADVICE = lazily("Name a file that `caid train --out` wrote.")


def weights_bytes(values: NDArray[np.float32], about: dict[str, Any]) -> bytes:
    """The same weights always give the same bytes."""
    numbers, inputs = compact(values)
    note = json.dumps(about | {"format": FORMAT, "network": NETWORK, "inputs": inputs}, indent=1)
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_NOTE), note)
        archive.writestr(zipfile.ZipInfo(_NUMBERS), numbers.astype(_STORED).tobytes())
    return data.getvalue()


def _parts(path: Path) -> tuple[Any, bytes]:
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES)
    except OSError as error:
        raise InputError(
            "{path}: cannot be read ({reason}). {advice}",
            path=path,
            reason=reason_of(error),
            advice=_ADVICE,
        ) from None
    if _NOTE.encode() not in data[:64]:
        raise InputError("{path}: is not a weights file. {advice}", path=path, advice=_ADVICE)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            note, numbers = (archive.open(name).read(_MOST_BYTES) for name in (_NOTE, _NUMBERS))
        return json.loads(note), numbers
    except Exception:  # a damaged zip fails in many ways
        raise InputError("{path}: is damaged. Copy it again, or train again.", path=path) from None


def _fits(about: dict[str, Any]) -> bool:
    """Whether this network has the same layers, and every input that the file names."""
    inputs = about.get("inputs")
    if (about["format"], about.get("network")) != (FORMAT, NETWORK) or not isinstance(inputs, dict):
        return False
    return all(set(str(inputs.get(key)).split()) <= set(INPUTS[key].split()) for key in INPUTS)


def read_weights(path: Path) -> WeightArray:
    about, numbers = _parts(path)
    if not isinstance(about, dict) or not str(about.get("format")).startswith("caid weights"):
        raise InputError("{path}: is not a weights file. {advice}", path=path, advice=_ADVICE)
    if (about["format"], about.get("network")) == _FORMAT_1:
        inputs = json.loads(_FORMAT_1_INPUTS.read_bytes())
        about |= {"format": FORMAT, "network": NETWORK, "inputs": inputs}
    if not _fits(about):
        raise InputError(
            "{path}: is for another network than this version of caid has. Use the version that "
            "wrote it, or train again.",
            path=path,
        )
    if isinstance(about.get("commands", []), list):
        with contextlib.suppress(ValueError):  # too few numbers, or too many
            values = spread_out(np.frombuffer(numbers, _STORED), about.pop("inputs"))
            if np.isfinite(values).all():
                return WeightArray.of(values, about)
    raise InputError("{path}: is damaged. Copy it again, or train again.", path=path)


def engine_of(about: dict[str, Any]) -> int:
    """The version of the engine that a training played on. Files of version 1 may not say."""
    return about.get("engine_version", 1)


def warn_of_another_engine(path: Path, weights: WeightArray) -> None:
    if (engine := engine_of(weights.about)) != ENGINE_VERSION:
        message = say(
            "{name} was trained on engine version {old}, and this is version {new}. Train it "
            "further, with `caid train --from`.",
            name=path.name,
            old=engine,
            new=ENGINE_VERSION,
        )
        warnings.warn(message, InputWarning, stacklevel=2)


@functools.cache
def shipped(training: int = 1) -> WeightArray:
    return read_weights(SHIPPED / f"{training}.weights")
