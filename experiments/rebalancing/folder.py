"""The store of a search. Every step keeps its games there, so the same request resumes."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from experiments.options import PathLike
from experiments.plan.details import Details, RebalanceDetails
from experiments.plan.model import Design, Outline
from experiments.plan.panels import PANEL, SHIPPED
from experiments.plan.plan import Plan
from experiments.rebalancing.found import START
from experiments.rebalancing.request import Request
from experiments.rebalancing.steps import search_and_confirm
from experiments.running.planner import Planner, planning
from experiments.running.runner import Runner
from experiments.storage.choices import Choices
from experiments.storage.claiming import changed_probe, stored_manifest
from experiments.storage.naming import folder_name
from experiments.storage.rules_json import digest
from experiments.storage.store import Store
from sim.errors import InputError
from sim.files.paths import user_path
from sim.rules import ENGINE_VERSION

KIND = "rebalance"


def _stored_outline(path: Path, request: dict[str, Any]) -> Outline | None:
    """Refuses a folder that holds anything but a search with this request."""
    if not (stored := stored_manifest(path)):
        return None
    outline = stored.design.outline
    if outline.details.rebalancing is None:
        raise InputError("--out {path}: holds other files. Name a new or empty folder.", path=path)
    was = outline.details.rebalancing.request
    if others := sorted(key for key in was | request if was.get(key) != request.get(key)):
        raise InputError(
            "--out {path}: holds a different experiment, which differs in {names:.300}. Nothing "
            "was changed. Name another folder.",
            path=path,
            names=", ".join(others),
        )
    return outline


def _plan(request: Request, identity: dict[str, Any], stored: Outline | None) -> Plan:
    """A search has no cells of its own: all its games are evidence."""
    asked = RebalanceDetails(
        identity,
        request.choices.threshold,
        request.strict_minutes,
        request.aim,
        request.agents,
        request.space.districts,
    )
    outline = stored or Outline(
        KIND,
        "",
        {START: request.start},
        details=Details(panels={PANEL: SHIPPED}, rebalancing=asked),
    )
    design = Design(outline, request.seed, {}, {}, 0, request.start.seconds, ENGINE_VERSION)
    lineups = (*request.searching, *request.confirming)
    return Plan(design, {lineup.label: lineup for lineup, _ in lineups})


def _borrow(planner: Planner, lender: Store) -> None:
    """Use a study's games, unless this engine or its agents would play them otherwise."""
    theirs, ours = lender.design, planner.store.design
    is_alike = theirs.engine_version == ours.engine_version and theirs.counts_idle_passes
    if is_alike and theirs.seed == ours.seed and not changed_probe(theirs, ours.probes):
        planner.lender = lender


def searched(
    name: str, request: Request, runner: Runner, out: PathLike | None, lender: Store | None = None
) -> Store:
    """Run a search into `out`, or into a folder that starts with its command's `name`."""
    identity = json.loads(json.dumps(request.identity()))  # as it reads once it is stored
    usual = Path("results", f"{folder_name(name, request.start)}-{digest(identity)[:8]}")
    path = usual if out is None else user_path(out)
    plan = _plan(request, identity, _stored_outline(path, identity))
    choices = Choices(request.choices.lang, seconds=request.start.seconds)
    with planning(runner, plan, path, choices) as planner:
        if lender:
            _borrow(planner, lender)
        outcome = search_and_confirm(planner, request)
        outline = planner.store.design.outline
        assert outline.details.rebalancing
        asked = replace(outline.details.rebalancing, agents=request.agents, outcome=outcome)
        outline.note(rebalancing=asked)
    return planner.store
