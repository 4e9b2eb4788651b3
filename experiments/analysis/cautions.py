"""What a reader must know about a folder's games before trusting its figures."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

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
class Surplus:
    """The folder holds more games than were last asked for."""


@dataclass(frozen=True)
class Truncated:
    """The arm in which max_rounds cut most games short."""

    variant: str
    lineup: str
    truncated: int
    games: int


Caution = Damaged | Unfinished | Surplus | Truncated


def folder_cautions(folder: Folder) -> list[Caution]:
    asked = folder.design.games
    found: list[Caution] = [
        Damaged(file.path.relative_to(folder.path), file.first, file.last)
        for _, file in folder.inventory.damaged
    ]
    if missing := sum(ranges.count(folder.missing(cell)) for cell in asked):
        found.append(Unfinished(missing, sum(asked.values())))
    if any(n > asked[cell] for cell, n in folder.stored().items()):
        found.append(Surplus())
    return found


def truncation(levels: pd.DataFrame) -> list[Caution]:
    rows = levels[(levels["metric"] == "truncated") & (levels["value"] > 0)]
    if rows.empty:
        return []
    worst = rows.loc[rows["value"].idxmax()]
    games = int(worst["games"])
    return [Truncated(worst["variant"], worst["lineup"], round(worst["value"] * games), games)]
