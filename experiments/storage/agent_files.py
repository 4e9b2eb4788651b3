"""Where the files of a folder's agents are, so that they can be named again.

A user's weights are copied into the folder. A bot stays where it is, since a folder runs no code.
"""

import contextlib
import json
from collections.abc import Iterable
from pathlib import Path

from agents.learned.weights_file import read_weights, weights_bytes
from agents.selfplay.lineup import lineup_label
from agents.spec import AgentSpec, quoted
from experiments.plan.details import Identity
from experiments.plan.practice import PRACTICE
from experiments.storage.files import write_files, writing_to
from experiments.storage.folder import Folder
from experiments.storage.stored_cell import agent_key
from sim.errors import InputError
from sim.files.paths import path_from

BOTS = "bots.json"


def _copy_path(folder: Path, identity: Identity) -> Path:
    return folder / "weights" / identity["weights"][:8] / Path(identity["options"]["weights"]).name


def weights_path(folder: Path, identity: Identity) -> Path | None:
    """The folder's sound file of an agent's own weights, if it has one.

    Those that a command trained stay where it wrote them.
    """
    if not agent_key(identity)[1]:
        return None
    copy = _copy_path(folder, identity)
    for place in (folder, copy.parent, *folder.glob("*/"), *folder.glob(f"{PRACTICE}/*/")):
        with contextlib.suppress(InputError):
            if read_weights(place / copy.name).digest == identity["weights"]:
                return place / copy.name
    return None


def _bots(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / BOTS).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def keep_agent_files(folder: Path, agents: Iterable[AgentSpec]) -> None:
    files, bots = {}, _bots(folder)
    for agent in agents:
        identity = agent.identity()
        if agent.bot:
            file = Path(agent.bot.code.folder, agent.bot.code.file)
            bots[agent.label] = path_from(folder, file)
            files[folder / BOTS] = json.dumps(bots, indent=1).encode()
        elif agent.weights and agent_key(identity)[1] and not weights_path(folder, identity):
            contents = weights_bytes(agent.weights.values, agent.weights.about)
            files[_copy_path(folder, identity)] = contents
    with writing_to(folder):
        write_files(files)


def address(folder: Folder, label: str) -> str:
    """What --agents takes for this agent of the folder, from the current directory."""
    agents = (agent for lineup in folder.design.lineups.values() for agent in lineup)
    identity = next((agent for agent in agents if agent["label"] == label), None)
    if identity is None:
        return label
    if bot := _bots(folder.path).get(label):
        file = (folder.path.resolve() / bot).resolve()
        near = file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file
        return label.replace(file.name, str(near), 1) if file.is_file() else label
    if (path := weights_path(folder.path, identity)) is None:
        return label
    return label.replace(f"weights={quoted(path.name)}", f"weights={quoted(str(path))}")


def lineup_address(folder: Folder, lineup: str) -> str:
    seats = folder.design.lineups.get(lineup, [{"label": lineup}])
    return lineup_label([address(folder, agent["label"]) for agent in seats])
