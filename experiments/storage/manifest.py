"""manifest.json: a design as JSON, and what makes two designs one experiment."""

import hashlib
import importlib.metadata
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

from experiments.plan.model import FORMAT_VERSION, Cell, Design, Interaction, Outline
from sim.board import Board, District
from sim.errors import InputError
from sim.rules import Rules, Seconds

MANIFEST = "manifest.json"

# The keys that format 1 began with. Stamps depend on them, so never add any: see `_stored`.
_FIRST_RULES = {
    *("opinion", "super_joker", "super_joker_effects", "super_joker_seats", "super_move_range"),
    *("super_recruit_count", "super_ballot_value", "super_joker_takes_turn", "re_election"),
    *("parties", "players", "starting_militants", "supply", "districts_per_round"),
    *("movement_laps", "card_laps", "hand", "joker_value", "cards_return", "negative_totals"),
    *("tie_break", "postponements", "max_rounds", "main_points", "ally_points"),
}
_FIRST_COLUMNS = {"name", "neighbours", "party", "opinion", "x", "y"}
_KEYS = {
    *("format_version", "package_version", "kind", "title", "command", "record", "seconds"),
    *("cells", "baseline", "groups", "comparisons", "interactions", "notes", "experiment"),
}
_EXPERIMENT_KEYS = {"seed", "engine_version", "variants", "boards", "lineups", "probes"}


def package_version() -> str:
    try:
        return importlib.metadata.version("caid-sim")
    except importlib.metadata.PackageNotFoundError:
        return "unknown"


def _stored(values: dict[str, Any], first_keys: set[str], usual: Any) -> dict[str, Any]:
    """A later key is left out at its default, so that adding one renames no experiment."""
    return {k: v for k, v in values.items() if k in first_keys or v != getattr(usual, k)}


def _board_json(board: Board) -> list[dict[str, Any]]:
    rows = [asdict(replace(district, row=None)) for district in board.districts]
    return [_stored(row, _FIRST_COLUMNS, District("")) for row in rows]


def _settings(rules: Rules) -> dict[str, Any]:
    settings = {key: value for key, value in rules if key not in ("board", "seconds")}
    if len(rules.super_joker_seats or ()) == rules.players:
        settings["super_joker_seats"] = None
    return settings


def experiment_json(design: Design) -> dict[str, Any]:
    names: dict[Board, str] = {}
    boards, variants, usual = {}, {}, Rules()
    for variant, rules in design.outline.variants.items():
        if rules.board not in names:
            rows = _board_json(rules.board)
            names[rules.board] = hashlib.sha256(json.dumps(rows).encode()).hexdigest()[:12]
            boards[names[rules.board]] = rows
        variants[variant] = _stored(_settings(rules), _FIRST_RULES, usual)
        variants[variant]["board"] = names[rules.board]
    return {
        "seed": design.seed,
        "engine_version": design.engine_version,
        "variants": variants,
        "boards": boards,
        "lineups": design.lineups,
        "probes": design.probes,
    }


def _hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def experiment_hash(design: Design) -> str:
    """A short name for an experiment, for default folders."""
    return _hash(experiment_json(design) | {"probes": None, "format": design.format_version})[:8]


def cell_stamps(design: Design) -> list[str]:
    """For each cell in order, a hash of all that decides its games. Its files are marked so."""
    experiment = experiment_json(design)
    boards = {
        name: _hash([{k: v for k, v in row.items() if k not in ("x", "y")} for row in rows])
        for name, rows in experiment["boards"].items()
    }
    later_format = [design.format_version] if design.counts_idle_passes else []
    stamps = []
    for cell in design.games:
        settings, agents = experiment["variants"][cell.variant], design.lineups[cell.lineup]
        rules = settings | {"board": boards[settings["board"]]}
        parts = [design.seed, design.engine_version, cell, rules, agents]
        stamps.append(_hash(parts + later_format))
    return stamps


def to_json(design: Design, stored: Mapping[Cell, int]) -> Iterator[bytes]:
    """In small parts: joined, those of 10,000 cells would take 90 MB."""
    outline = design.outline
    manifest = {
        "format_version": design.format_version,
        "package_version": package_version(),
        "kind": outline.kind,
        "title": outline.title,
        "record": design.record,
        "seconds": dict(design.seconds),
        "cells": [
            {**cell._asdict(), "games_requested": games, "games": stored.get(cell, 0)}
            for cell, games in design.games.items()
        ],
        "baseline": outline.baseline,
        "groups": outline.groups,
        "comparisons": outline.comparisons,
        "interactions": outline.interactions,
        "notes": outline.notes,
        "experiment": experiment_json(design),
    }
    yield from map(str.encode, json.JSONEncoder(indent=1).iterencode(manifest))
    yield b"\n"


def read(folder: Path) -> Design:
    """Reading a manifest runs nothing and opens no other file, whatever it names."""
    path = folder / MANIFEST
    try:
        manifest = json.loads(path.read_bytes())
        newer = _newer(manifest)
        if not newer:
            return _design(manifest)
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(
            f"{folder}: not a results folder (no {MANIFEST}). Check the path."
        ) from None
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            f"{path}: cannot be read ({error!r:.200}). If a later release wrote it, upgrade "
            "caid-sim. Otherwise restore it from a copy."
        ) from None
    raise InputError(
        f"{folder}: has {newer} (from caid-sim {manifest.get('package_version')}), which this "
        "release does not know. Please upgrade caid-sim."
    )


def _newer(manifest: dict[str, Any]) -> str | None:
    """The first thing in a manifest that only a later release would write."""
    if manifest["format_version"] > FORMAT_VERSION:
        return f"format version {manifest['format_version']}"
    experiment, columns = manifest["experiment"], [field.name for field in fields(District)]
    parts: list[tuple[dict[str, Any], Iterable[str]]] = [
        (manifest, _KEYS),
        (experiment, _EXPERIMENT_KEYS),
        (manifest["seconds"], Seconds.model_fields),
        *((settings, Rules.model_fields) for settings in experiment["variants"].values()),
        *((row, columns) for rows in experiment["boards"].values() for row in rows),
    ]
    unknown = (key for part, known in parts for key in part if key not in known)
    return next((f"the key {key!r:.80}" for key in unknown), None)


def _design(manifest: dict[str, Any]) -> Design:
    experiment, seconds = manifest["experiment"], Seconds(**manifest["seconds"])
    boards = {
        name: Board(District(**row) for row in rows) for name, rows in experiment["boards"].items()
    }
    variants = {
        name: Rules(**settings | {"board": boards[settings["board"]], "seconds": seconds})
        for name, settings in experiment["variants"].items()
    }
    outline = Outline(
        manifest["kind"],
        manifest["title"],
        variants,
        manifest["groups"],
        [(arm, reference) for arm, reference in manifest["comparisons"]],
        [Interaction(*each) for each in manifest["interactions"]],
        manifest["notes"],
        manifest["baseline"],
    )
    games = {Cell(c["variant"], c["lineup"]): int(c["games_requested"]) for c in manifest["cells"]}
    for cell in games:
        variants[cell.variant], experiment["lineups"][cell.lineup]
    return Design(
        outline,
        experiment["seed"],
        experiment["lineups"],
        games,
        manifest["record"],
        seconds,
        experiment["engine_version"],
        experiment["probes"],
        format_version=manifest["format_version"],
    )


def _own_weights(agents: Iterable[Mapping[str, Any]]) -> list[str | None]:
    """The shipped ones are a part of an agent's version, since nobody chose them."""
    return [agent.get("weights") for agent in agents if agent["options"].get("weights")]


def difference(stored: Design, new: Design) -> str | None:
    """The first thing that makes `new` another experiment, in words. It may add to `stored`."""
    if stored.seed != new.seed:
        return f"its seed is {stored.seed}, not {new.seed}"
    if stored.engine_version != new.engine_version:
        return f"it was played by engine version {stored.engine_version}, not {new.engine_version}"
    if not stored.outline.variants.keys() <= new.outline.variants.keys():
        return f"its variants are {', '.join(stored.outline.variants):.300}"
    for name, rules in stored.outline.variants.items():
        was, now = _settings(rules), _settings(new.outline.variants[name])
        for key in (key for key in was if was[key] != now[key]):
            return f"its variant {name!r} has {key} = {was[key]!r}, not {now[key]!r}"
        if rules.board != new.outline.variants[name].board:
            return f"its variant {name!r} has another board"
    if not stored.games.keys() <= new.games.keys():
        return f"its lineups are {' and '.join(stored.lineups)}"
    for label, agents in stored.lineups.items():
        if _own_weights(agents) != _own_weights(new.lineups[label]):
            return f"its lineup {label} was played with other weights"
        if agents != new.lineups[label]:
            return f"its lineup {label} was played by another version of an agent"
    for name, probe in new.probes.items():
        if stored.probes.get(name, probe) != probe:
            who = "the engine" if name == "random" else f"the agent {name}"
            return f"it was played by another version of {who}"
    return None
