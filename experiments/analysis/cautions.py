"""What a reader must know about a folder's games before trusting its figures."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from agents.learned.knowledge import unfamiliar
from experiments.design.first_look import PROVISIONAL
from experiments.design.model import Design
from experiments.storage import ranges
from experiments.storage.folder import Folder


@dataclass(frozen=True)
class Damaged:
    """A chunk that is left out."""

    path: Path
    first: int
    last: int


@dataclass(frozen=True)
class Unfinished:
    missing: int
    games: int


@dataclass(frozen=True)
class Provisional:
    """Unfinished on purpose, by `caid study --quick`."""

    played: int
    games: int


@dataclass(frozen=True)
class Surplus:
    """The folder holds more games than were last asked for."""


@dataclass(frozen=True)
class IdlePassesCharged:
    """The folder lacks their count, so its minutes include them."""


@dataclass(frozen=True)
class Truncated:
    """The arm in which max_rounds cut most games short."""

    variant: str
    lineup: str
    truncated: int
    games: int


@dataclass(frozen=True)
class Unpractised:
    """The variant that is farthest from the rules that an agent's weights were trained on."""

    agent: str
    measures: dict[str, Any]  # those that training never met
    variant: str


Caution = Damaged | Unfinished | Provisional | Surplus | IdlePassesCharged | Truncated | Unpractised


def folder_cautions(folder: Folder) -> list[Caution]:
    asked = folder.design.games
    found: list[Caution] = [
        Damaged(file.path.relative_to(folder.path), file.first, file.last)
        for _, file in folder.inventory.damaged
    ]
    if missing := sum(ranges.count(folder.missing(cell)) for cell in asked):
        games, first_look = sum(asked.values()), folder.design.outline.notes.get(PROVISIONAL)
        played, due = games - missing, first_look or games
        if played < due:
            found.append(Unfinished(due - played, due))
        if first_look:
            found.append(Provisional(played, games))
    if any(n > asked[cell] for cell, n in folder.stored().items()):
        found.append(Surplus())
    if not folder.design.counts_idle_passes:
        found.append(IdlePassesCharged())
    return found


def provisional(folder: Folder) -> Provisional | None:
    return next((each for each in folder_cautions(folder) if isinstance(each, Provisional)), None)


def truncation(levels: pd.DataFrame) -> list[Caution]:
    rows = levels[(levels["metric"] == "truncated") & (levels["value"] > 0)]
    if rows.empty:
        return []
    worst = rows.loc[rows["value"].idxmax()]
    games = int(worst["games"])
    return [Truncated(worst["variant"], worst["lineup"], round(worst["value"] * games), games)]


def unpractised(design: Design, variant: str | None = None) -> list[Caution]:
    worst: dict[str, tuple[dict[str, Any], str]] = {}
    for cell in (each for each in design.games if variant in (None, each.variant)):
        rules = design.outline.variants[cell.variant]
        known_by = {agent["label"]: agent.get("known") for agent in design.lineups[cell.lineup]}
        for label, known in known_by.items():
            far = unfamiliar(rules, known) if known else {}
            if len(far) > len(worst[label][0] if label in worst else ()):
                worst[label] = far, cell.variant
    # Several agents with the same gaps are one warning.
    gaps = {repr(far): Unpractised(label, far, v) for label, (far, v) in reversed(worst.items())}
    return list(gaps.values())
