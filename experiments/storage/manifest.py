"""manifest.json: a store's description, as JSON."""

import importlib.metadata
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path, PurePosixPath
from typing import Any

from pydantic import TypeAdapter

from experiments.plan.details import Details, Identity, Seats
from experiments.plan.model import Cell, Design, Interaction, Outline
from experiments.storage import house_copies, migration
from experiments.storage.files import MANIFEST
from experiments.storage.rules_json import Rows, boards_from, digest, rules_json
from experiments.storage.stored_cell import StoredCell
from sim.board import District
from sim.errors import InputError
from sim.house.files import KEY, HouseFile
from sim.language import say
from sim.rules import Rules, Seconds

FORMAT_VERSION = 3

_KEYS = {
    *("format_version", "package_version", "kind", "title", "finished", "record", "seconds"),
    *("counts_idle_passes", "fresh_seed", "cells", "baseline", "groups", "comparisons"),
    *("interactions", "details", "experiment", "evidence", KEY),
}
_EXPERIMENT_KEYS = {"seed", "engine_version", "variants", "boards", "lineups", "probes"}
_EVIDENCE_KEYS = {"cells", "rules", "boards", "agents", "nudges"}  # the last is no longer read
_Files = Mapping[str, HouseFile]  # by their hashes
_DETAILS = TypeAdapter(Details)


@dataclass
class Manifest:
    design: Design  # the study's own cells
    fresh_seed: int  # of the games that confirm a finding
    evidence: list[StoredCell] = field(default_factory=list)  # the cells that its questions need
    finished: bool = False  # whether the last command played all that it needed

    @property
    def all_rules(self) -> list[Rules]:
        return [*self.design.outline.variants.values(), *(each.rules for each in self.evidence)]


def package_version() -> str:
    try:
        return importlib.metadata.version("caid-sim")
    except importlib.metadata.PackageNotFoundError:
        return "unknown"


def _experiment_json(design: Design) -> dict[str, Any]:
    boards: dict[str, Rows] = {}
    variants = {name: rules_json(rules, boards) for name, rules in design.outline.variants.items()}
    return {
        "seed": design.seed,
        "engine_version": design.engine_version,
        "variants": variants,
        "boards": boards,
        "lineups": design.lineups,
        "probes": design.probes,
    }


def experiment_hash(design: Design) -> str:
    """A short name for an experiment, for default folders."""
    # The number has stayed since those names were first given, so that a command finds its folder.
    return digest(_experiment_json(design) | {"probes": None, "format": 2})[:8]


def _evidence_json(manifest: Manifest) -> dict[str, Any]:
    """Rules and agents are listed once, and cells give their places in those lists."""
    rules: dict[Rules, int] = {}
    agents: list[Identity] = []

    def places(own_rules: Rules, seats: Seats) -> dict[str, Any]:
        for agent in seats:
            if agent not in agents:
                agents.append(agent)
        place = rules.setdefault(own_rules, len(rules))
        return {"rules": place, "agents": [agents.index(agent) for agent in seats]}

    cells = [
        {
            **cell.name._asdict(),
            **places(cell.rules, cell.agents),
            "seed": cell.seed,
            "folder": cell.subfolder,
            "number": cell.number,
            "games_requested": cell.requested,
            "games": cell.stored,
        }
        for cell in manifest.evidence
    ]
    boards: dict[str, Rows] = {}
    listed = [rules_json(each, boards) for each in rules]
    return {"cells": cells, "rules": listed, "boards": boards, "agents": agents}


def to_json(manifest: Manifest, stored: Mapping[Cell, int]) -> Iterator[bytes]:
    """In small parts: joined, those of 10,000 cells would take 90 MB."""
    design, outline = manifest.design, manifest.design.outline
    contents = {
        "format_version": FORMAT_VERSION,
        "package_version": package_version(),
        "kind": outline.kind,
        "title": outline.title,
        "finished": manifest.finished,
        "record": design.record,
        "seconds": dict(design.seconds),
        "counts_idle_passes": design.counts_idle_passes,
        "fresh_seed": manifest.fresh_seed,
        "cells": [
            {**cell._asdict(), "games_requested": games, "games": stored[cell]}
            for cell, games in design.games.items()
        ],
        "baseline": outline.baseline,
        "groups": outline.groups,
        "comparisons": outline.comparisons,
        "interactions": outline.interactions,
        "details": _DETAILS.dump_python(outline.details, mode="json", exclude_defaults=True),
        "experiment": _experiment_json(design),
        "evidence": _evidence_json(manifest),
    }
    if listed := house_copies.to_json(manifest.all_rules):
        contents[KEY] = listed
    yield from map(str.encode, json.JSONEncoder(indent=1).iterencode(contents))
    yield b"\n"


def exists(folder: Path) -> bool:
    return os.path.isfile(folder / MANIFEST) or migration.is_a_rebalancing(folder)


def read(folder: Path) -> Manifest:
    """Reading a manifest runs nothing, and opens no file outside its folder."""
    path = folder / MANIFEST
    try:
        if migration.is_a_rebalancing(folder):
            contents = migration.rebalancing(folder)
        else:
            contents = json.loads(path.read_bytes())
        if contents["format_version"] < FORMAT_VERSION:
            contents = migration.upgraded(folder, contents)
        newer = _newer(contents)
        if not newer:
            return _manifest(contents, house_copies.from_json(folder, contents.get(KEY, ())))
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(
            "{folder}: not a results folder (no {manifest}). Check the path.",
            folder=folder,
            manifest=MANIFEST,
        ) from None
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            "{path}: cannot be read ({error!r:.200}). If a later release wrote it, upgrade "
            "caid-sim. Otherwise restore it from a copy.",
            path=path,
            error=error,
        ) from None
    raise InputError(
        "{folder}: has {newer} (from caid-sim {version}), which this release does not know. "
        "Please upgrade caid-sim.",
        folder=folder,
        newer=newer,
        version=contents.get("package_version"),
    )


def _newer(contents: dict[str, Any]) -> str | None:
    """The first thing in a manifest that only a later release would write."""
    if contents["format_version"] > FORMAT_VERSION:
        return say("format version {number}", number=contents["format_version"])
    experiment, evidence = contents["experiment"], contents["evidence"]
    rules = [*experiment["variants"].values(), *evidence["rules"]]
    boards = [*experiment["boards"].values(), *evidence["boards"].values()]
    columns = [each.name for each in fields(District)]
    parts: list[tuple[dict[str, Any], Iterable[str]]] = [
        (contents, _KEYS),
        (experiment, _EXPERIMENT_KEYS),
        (evidence, _EVIDENCE_KEYS),
        (contents["details"], [each.name for each in fields(Details)]),
        (contents["seconds"], Seconds.model_fields),
        *((settings, Rules.model_fields) for settings in rules if KEY not in settings),
        *((row, columns) for rows in boards for row in rows),
    ]
    unknown = (key for part, known in parts for key in part if key not in known)
    return next((say("the key {key!r:.80}", key=key) for key in unknown), None)


def _rules(
    listed: Iterable[dict[str, Any]], boards: Mapping[str, Rows], seconds: Seconds, house: _Files
) -> list[Rules]:
    named, found = boards_from(boards), []
    for each in listed:
        files = [house[digest] for digest in each.get(KEY, ())]
        found.append(
            Rules(**each | {"board": named[each["board"]], "seconds": seconds, KEY: files})
        )
    return found


def _design(contents: dict[str, Any], house: _Files) -> Design:
    experiment, seconds = contents["experiment"], Seconds(**contents["seconds"])
    rules = _rules(experiment["variants"].values(), experiment["boards"], seconds, house)
    outline = Outline(
        contents["kind"],
        contents["title"],
        dict(zip(experiment["variants"], rules, strict=True)),
        contents["groups"],
        [(arm, reference) for arm, reference in contents["comparisons"]],
        [Interaction(*each) for each in contents["interactions"]],
        _DETAILS.validate_python(contents["details"]),
        contents["baseline"],
    )
    games = {Cell(c["variant"], c["lineup"]): int(c["games_requested"]) for c in contents["cells"]}
    for cell in games:
        if cell.variant not in outline.variants or cell.lineup not in experiment["lineups"]:
            raise LookupError(cell)
    return Design(
        outline,
        experiment["seed"],
        experiment["lineups"],
        games,
        contents["record"],
        seconds,
        experiment["engine_version"],
        experiment["probes"],
        contents["counts_idle_passes"],
    )


def _subfolder(name: str) -> str:
    """Files are written and deleted there, so it must lie inside the folder."""
    parts = PurePosixPath(name).parts
    if not parts or not all(part.replace("-", "").isalnum() for part in parts):
        raise ValueError(name)
    return name


def _manifest(contents: dict[str, Any], house: _Files) -> Manifest:
    design, evidence = _design(contents, house), contents["evidence"]
    rules = _rules(evidence["rules"], evidence["boards"], design.seconds, house)
    agents = evidence["agents"]
    manifest = Manifest(design, int(contents["fresh_seed"]), finished=contents["finished"])
    for cell in evidence["cells"]:
        stored = StoredCell(
            Cell(cell["variant"], cell["lineup"]),
            rules[cell["rules"]],
            [agents[place] for place in cell["agents"]],
            int(cell["seed"]),
            design.engine_version,
            design.counts_idle_passes,
            int(cell["games_requested"]),
            _subfolder(cell["folder"]),
            int(cell["number"]),
        )
        manifest.evidence.append(stored)
    return manifest
