"""Folders of formats 1 and 2, described as format 3. No other module knows of them.

They kept the games that a verdict needs in folders inside the study's, each with a manifest. Those
games stay where they are, and become the evidence of the one manifest.
"""

import csv
import json
import os
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from experiments.plan.other_games import USUALLY_VARIED
from experiments.plan.practice import PRACTICE
from experiments.plan.seeds import Deals, other_seed
from experiments.storage.files import ACTIONS, MANIFEST, SET_ASIDE, TABLES, set_aside
from experiments.storage.rules_json import digest, rules_json
from sim.errors import InputWarning
from sim.files.rules_file import load_rules
from sim.language import say

Json = dict[str, Any]
Inner = dict[str, Json]  # the manifests of the inner folders, by their paths

_REQUEST = "rebalance.json"  # which stood for a rebalancing's manifest
_INNER = re.compile(
    r"companions|checks|further|practice|diagnosis|second-look|search|nudges-\d+"
    r"|best-response-\d+|confirmation(-[0-9a-f]{8})?"
)
_ON_THE_STUDYS_DEALS = ("companions", "checks", "further", "further/checks")
_EXPLOIT_SEEDS = 1_000_000
_SENSITIVITY_DEALS = 2


def is_a_rebalancing(folder: Path) -> bool:
    return os.path.isfile(folder / _REQUEST) and not (folder / MANIFEST).exists()


def is_stopped_in_practice(folder: Path) -> bool:
    """Such a study has no manifest yet."""
    return not (folder / MANIFEST).exists() and any(folder.glob(f"{PRACTICE}/*/stage-1.*"))


def retire_manifests(folder: Path, subfolders: set[str]) -> None:
    """Once the folder's own manifest has all that they said, set the inner ones aside."""
    for path in (folder / name / MANIFEST for name in sorted(subfolders)):
        if path.is_file():
            set_aside(folder, path)


def _inner_paths(folder: Path) -> Iterator[str]:
    for top in sorted(each for each in folder.iterdir() if _INNER.fullmatch(each.name)):
        for place, inner, files in os.walk(top):
            ours = {name for name in inner if re.fullmatch("[a-z0-9-]+", name)}
            inner[:] = sorted(ours - {*TABLES, ACTIONS, SET_ASIDE})
            if MANIFEST in files:
                yield Path(place).relative_to(folder).as_posix()


def _is_foreign(name: str, inner: Json, outer: Json) -> bool:
    theirs, ours = inner["experiment"], outer["experiment"]
    if theirs["engine_version"] != ours["engine_version"]:
        return True
    if name not in _ON_THE_STUDYS_DEALS:
        return False
    if name == "checks" and theirs["variants"].keys() - ours["variants"].keys():
        return True
    clashes = (
        ours[part][key] != theirs[part][key]
        for part in ("variants", "lineups")
        for key in ours[part].keys() & theirs[part].keys()
    )
    return theirs["seed"] != ours["seed"] or any(clashes)


def _inner_manifests(folder: Path, outer: Json | None) -> Inner:
    """Those that can be read, and that belong to the folder whose manifest is `outer`."""
    found = {}
    for name in _inner_paths(folder):
        try:
            inner = json.loads((folder / name / MANIFEST).read_bytes())
            is_ours = inner["format_version"] < 3 and not _is_foreign(name, inner, outer or inner)
        except (OSError, ValueError, LookupError, TypeError):
            is_ours = False
        if is_ours:
            found[name] = inner
            continue
        message = say(
            "{folder}: its games are left out, since they are of another experiment or their "
            "manifest is damaged. Run the same command to play them again.",
            folder=folder / name,
        )
        warnings.warn(message, InputWarning, stacklevel=2)
    return found


def _evidence(inner: Inner) -> Json:
    evidence: Json = {"cells": [], "rules": [], "boards": {}, "agents": []}

    def places(rules: Json, agents: list[Json]) -> Json:
        first = len(evidence["agents"])
        evidence["rules"].append(rules)
        evidence["agents"] += agents
        return {"rules": len(evidence["rules"]) - 1, "agents": [*range(first, first + len(agents))]}

    for name, manifest in inner.items():
        experiment = manifest["experiment"]
        variants, lineups = experiment["variants"], experiment["lineups"]
        evidence["boards"] |= experiment["boards"]
        for number, cell in enumerate(manifest["cells"]):
            where = {"seed": experiment["seed"], "folder": name, "number": number}
            what = places(variants[cell["variant"]], lineups[cell["lineup"]])
            evidence["cells"].append(cell | where | what)
    return evidence


def _first_agents(manifest: Json | None) -> list[Json]:
    return [seats[0] for seats in manifest["experiment"]["lineups"].values()] if manifest else []


def _practices(manifest: Json, inner: Inner, prefix: str = "") -> Iterator[Json]:
    for each in manifest["notes"].get("practice", []):
        stage = inner.get(f"{prefix}{PRACTICE}/{each['name']}/stage-{len(each['stages']) - 1}")
        games = {c["variant"]: c["games_requested"] for c in stage["cells"]} if stage else {}
        yield each | {
            "weights": manifest["experiment"]["lineups"][each["agent"]][0]["weights"],
            "earlier": next(iter(_first_agents(stage)), None),
            "measured": {name: games[name] for name in each["variants"] if name in games},
        }


def _stated(manifest: Json, inner: Inner) -> list[str]:
    """They were not stored. They are those that the other base games left alone."""
    variants, further = manifest["experiment"]["variants"], inner.get("further")
    if further is None:
        return sorted(USUALLY_VARIED)
    varied: set[str] = set()
    for judged, roles in further["notes"]["roles"].items():
        own = variants.get(judged, {})
        for name in roles.get("other game", {}).values():
            other = further["experiment"]["variants"][name]
            varied |= {key for key in other | own if other.get(key) != own.get(key)}
    return sorted(USUALLY_VARIED - varied)


def _details(manifest: Json, inner: Inner) -> Json:
    notes, kind = manifest["notes"], manifest["kind"]
    details = {key: notes[key] for key in ("worth_only", "grid", "precision") if key in notes}
    details["first_look"] = notes.get("provisional")
    details["scenarios"] = {name: list(keys) for name, keys in notes.get("scenarios", {}).items()}
    details["practices"] = list(_practices(manifest, inner))
    if kind == "options":
        details["stated"] = _stated(manifest, inner)
    elif kind == "tournament":
        details["tournament"] = notes
    elif kind == "exploit":
        trained = inner.get(f"best-response-{notes['training_games']}/trial")
        nudged = inner.get(f"nudges-{notes['games']}")
        found = {"best_response": _first_agents(trained), "nudge": _first_agents(nudged)}
        details["exploit"] = notes | {"found": found}
    return details


def _fresh_seed(manifest: Json) -> int:
    seed = manifest["experiment"]["seed"]
    if manifest["kind"] == "exploit":
        return (seed + _EXPLOIT_SEEDS // 2) % _EXPLOIT_SEEDS
    is_sensitivity = manifest["kind"] == "sensitivity"
    return other_seed(seed, _SENSITIVITY_DEALS if is_sensitivity else Deals.FRESH)


def _as_format_3(manifest: Json, inner: Inner, details: Json) -> Json:
    experiment = manifest["experiment"]
    probes = {k: v for each in inner.values() for k, v in each["experiment"]["probes"].items()}
    return {key: value for key, value in manifest.items() if key not in ("notes", "command")} | {
        "format_version": 3,
        "finished": True,  # as far as the counts of games show
        "counts_idle_passes": manifest["format_version"] > 1,
        "fresh_seed": _fresh_seed(manifest),
        "details": details,
        "experiment": experiment | {"probes": probes | experiment["probes"]},
        "evidence": _evidence(inner),
    }


def upgraded(folder: Path, manifest: Json) -> Json:
    """The contents of a folder's manifest.json, as this release would have written them."""
    inner = _inner_manifests(folder, manifest)
    return _as_format_3(manifest, inner, _details(manifest, inner))


def _confirmed(name: str, manifest: Json, rows: list[dict[str, str]]) -> Json:
    lineups = manifest["experiment"]["lineups"].values()
    expected = (row["figure"] for row in rows if row["outcome"] in ("cured", "failed", "unsettled"))
    tables = [seats for seats in lineups if "novice" not in (agent["name"] for agent in seats)]
    return {"variant": name, "tables": tables, "expected": sorted(set(expected))}


def _outcome(folder: Path, inner: Inner, confirmations: Inner) -> Json | None:
    """What the search chose was kept only in the files of its report."""
    if not (folder / "confirmation.csv").is_file():
        return None
    with (folder / "confirmation.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    named = {digest(m["experiment"]["variants"][name]): name for name, m in confirmations.items()}
    # `caid tune` wrote its one offer beside the report.
    files = sorted(folder.glob("version-*/rules.toml")) or list(folder.glob("rules.toml"))
    offers = []
    for number, path in enumerate(files, 1):
        name = named.get(digest(rules_json(load_rules(path), {})), "start")
        if name != "start":
            own = [row for row in rows if row["version"] == str(number)]
            offers.append(_confirmed(name, confirmations[name], own))
    tried = {
        digest(rules)
        for path, manifest in inner.items()
        for name, rules in manifest["experiment"]["variants"].items()
        if path.startswith("search/") and path != "search/layouts" and name.isdigit()
    }
    aims = {row["figure"] for row in rows if row["version"] == "0" and row["status"] == "problem"}
    return {
        "start": _confirmed("start", confirmations["start"], []),
        "offers": offers,
        "aims": sorted(aims.union(*(offer["expected"] for offer in offers))),
        "tried": len(tried),
        "nearest": {},
    }


def rebalancing(folder: Path) -> Json:
    """The manifest that the folder of a rebalancing did not have."""
    request = json.loads((folder / _REQUEST).read_bytes())
    inner = _inner_manifests(folder, None)
    confirmations = {
        each["baseline"]: each
        for path, each in inner.items()
        if path == f"confirmation/{each['baseline']}"
    }
    first, practices = inner["diagnosis"], list[Json]()
    variants: Json = {}
    boards: Json = {}
    for name, each in (("start", first), *confirmations.items()):
        variants[name] = each["experiment"]["variants"][name]
        boards |= each["experiment"]["boards"]
        practices += _practices(each, inner, f"confirmation/{name}/")
    threshold, strict_minutes = request["--threshold or --max-added-minutes"]
    search = {
        "request": request,
        "threshold": threshold,
        "strict_minutes": strict_minutes,
        "aim": request["--aim"],
        "agents": request["--agents"][0]["label"],
        "movable": request["--pin"],
        "outcome": _outcome(folder, inner, confirmations),
    }
    experiment = {"seed": request["--seed"], "variants": variants, "boards": boards, "lineups": {}}
    manifest = first | {"kind": "rebalance", "cells": [], "groups": {}, "comparisons": []}
    manifest["experiment"] = first["experiment"] | experiment
    details = {"practices": practices, "rebalancing": search}
    return _as_format_3(manifest, inner, details) | {"finished": search["outcome"] is not None}
