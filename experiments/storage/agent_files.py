"""Where the files of a folder's agents are, so that a printed command can name them.

A user's weights are copied into the folder. A bot stays where it is, since a folder runs no code.
"""

import json
from pathlib import Path
from typing import Any

from agents.learned.weights_file import weights_bytes
from agents.selfplay.lineup import lineup_label
from agents.spec import quoted
from experiments.plan.model import Design
from experiments.plan.plan import Plan
from experiments.plan.practice import practices
from experiments.storage.files import write_files, writing_to
from experiments.storage.folder import Folder
from sim.files.paths import path_from

BOTS = "bots.json"


def _weights_path(folder: Path, design: Design, identity: dict[str, Any]) -> Path | None:
    """Those that the study adapted lie beside its report."""
    name = Path(identity["options"].get("weights", "")).name if "weights" in identity else ""
    if any(each.agent == identity["label"] for each in practices(design.outline)):
        return folder / name
    return folder / "weights" / identity["weights"][:8] / name if name else None


def _bots(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / BOTS).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def keep_agent_files(folder: Path, plan: Plan) -> None:
    files, bots = {}, _bots(folder)
    for agent in plan.agents:
        if agent.bot:
            file = Path(agent.bot.code.folder, agent.bot.code.file)
            bots[agent.label] = path_from(folder, file)
            files[folder / BOTS] = json.dumps(bots, indent=1).encode()
        elif agent.weights and (path := _weights_path(folder, plan.design, agent.identity())):
            files[path] = weights_bytes(agent.weights.values, agent.weights.about)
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
    if (path := _weights_path(folder.path, folder.design, identity)) is None:
        return label
    named = f"weights={quoted(path.name)}"
    return label.replace(named, f"weights={quoted(str(path))}") if path.is_file() else label


def lineup_address(folder: Folder, lineup: str) -> str:
    seats = folder.design.lineups.get(lineup, [{"label": lineup}])
    return lineup_label([address(folder, agent["label"]) for agent in seats])
