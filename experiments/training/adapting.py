"""Having a study's `learned` practise its rules, and seating it in place of the shipped one."""

import itertools
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from agents.selfplay.lineup import Lineup
from agents.spec import AgentSpec, parse_agent
from experiments.plan.lineups import OTHER_TRAININGS
from experiments.plan.model import Cell, Outline
from experiments.plan.plan import Plan, identities
from experiments.plan.practice import PRACTICE, Practice, practices
from experiments.results.companions import companions
from experiments.running.runner import Runner
from experiments.storage import manifest
from experiments.storage.agent_files import address
from experiments.storage.companions import inner_folder
from experiments.storage.folder import Folder, check_usable, locked
from experiments.training.stages import Stages, practise
from sim.rules import Rules

# Games of practice for each game that a version then plays, and at most.
_EFFORT, _MOST_EFFORT = 12, 72_000
_FURTHER, _MOST_TIMES = 0.3, 4.0  # of the first version's practice, for each other and in all
_MEASURED, _MOST_MEASURED = 0.25, 1500  # of a version's games, after each stage


def without_other_trainings(plan: Plan) -> Plan:
    """Having not practised, they would be no second opinion."""
    design = plan.design
    kept = {label: each for label, each in plan.lineups.items() if label not in OTHER_TRAININGS}
    games = {cell: count for cell, count in design.games.items() if cell.lineup in kept}
    return replace(plan.changed(lineups=identities(kept), games=games), lineups=kept)


def has_practised(path: Path) -> bool:
    return (path / manifest.MANIFEST).is_file() and bool(practices(manifest.read(path).outline))


def _games(plan: Plan, pupil: AgentSpec) -> dict[str, int]:
    return {c.variant: n for c, n in plan.design.games.items() if c.lineup == pupil.label}


def _effort(plan: Plan, pupil: AgentSpec) -> int:
    return min(_EFFORT * max(_games(plan, pupil).values()), _MOST_EFFORT)


def most_practice(plan: Plan, pupil: AgentSpec, versions: list[str], most: int | None) -> int:
    """Versions that differ only in their options count as one."""
    variants = plan.design.outline.variants
    games = {variants[name].replace(opinion=True, super_joker=True) for name in versions}
    return most or int(_effort(plan, pupil) * min(1 + _FURTHER * (len(games) - 1), _MOST_TIMES))


def _mix(plan: Plan, pupil: AgentSpec, versions: list[str], variants: list[str]) -> Counter[Rules]:
    """Half for the versions, and half for all that they are measured against."""
    own, outline = _games(plan, pupil), plan.design.outline
    others = Counter[Rules]()
    for name in variants:
        others[outline.variants[name]] += own.get(name, 0)
    if more := companions(plan, versions):
        for name, games in _games(more, pupil).items():
            others[more.design.outline.variants[name]] += games
    each = -(-others.total() // len(versions))
    return +others + Counter({outline.variants[name]: each for name in versions})


def _stages(
    plan: Plan, pupil: AgentSpec, versions: list[str], variants: list[str], most: int | None
) -> Stages:
    outline, own = plan.design.outline, _games(plan, pupil)
    rules = {name: outline.variants[name] for name in versions}
    measured = min(int(_MEASURED * min(own[name] for name in versions)) + 1, _MOST_MEASURED)
    mix, budget = _mix(plan, pupil, versions, variants), most_practice(plan, pupil, versions, most)
    return Stages(pupil, rules, mix, budget, measured, plan.design.seed)


def _unserved(outline: Outline, done: Sequence[Practice], effort: int) -> list[str]:
    """The variants that no earlier practice covers, with those that they are compared with."""
    served = {name for each in done if each.effort >= effort for name in each.variants}
    new = {name for name in outline.variants if name not in served}
    for arm, reference in outline.comparisons:
        if not served.issuperset(outline.members(arm)):
            new.update(outline.members(reference))
    return [name for name in outline.variants if name in new]


def _seated(plan: Plan, pupil: AgentSpec, networks: Sequence[tuple[AgentSpec, list[str]]]) -> Plan:
    """Each network takes the pupil's seats in its own variants. The latest comes first."""
    lineups: dict[str, Lineup] = {}
    games: dict[Cell, int] = {}
    for cell, count in plan.design.games.items():
        lineup = plan.lineups[cell.lineup]
        for agent, variants in reversed(networks):
            if cell.variant in variants:
                seats = (agent if each.label == pupil.label else each for each in lineup.agents)
                seated = Lineup(tuple(seats))
                lineups[seated.label], games[Cell(cell.variant, seated.label)] = seated, count
    return replace(plan.changed(lineups=identities(lineups), games=games), lineups=lineups)


def _keeping(plan: Plan, stored: Folder | None) -> Plan:
    """A folder never drops games, so those of tables that no longer play stay as they are."""
    if stored is None:
        return plan
    left = {cell: n for cell, n in stored.stored().items() if cell not in plan.design.games}
    return plan.changed(
        lineups=stored.design.lineups | plan.design.lineups, games=plan.design.games | left
    )


def _named(agent: AgentSpec, path: Path, taken: Mapping[str, object]) -> AgentSpec:
    assert agent.options
    names = (f"adapted-{n}.weights" if n > 1 else "adapted.weights" for n in itertools.count(1))
    for name in names:
        label = f"learned:weights={name}"
        if label not in taken and not os.path.lexists(path / name):
            break
    return replace(agent, label=label, options=agent.options.replace(weights=name))


def adapted(
    plan: Plan, pupil: AgentSpec, versions: list[str], most: int | None, path: Path, runner: Runner
) -> Plan:
    """`most` is the games that it may practise in all. What the folder has practised is kept."""
    stored, outline = inner_folder(path), plan.design.outline
    check_usable(path, _keeping(plan, stored).design)
    done = practices(stored.design.outline) if stored else []
    networks = [
        (parse_agent(address(stored, each.agent)), each.variants) for each in done if stored
    ]
    effort = most or _effort(plan, pupil)
    if variants := _unserved(outline, done, effort):
        own = [name for name in _games(plan, pupil) if name in variants]
        judged = [name for name in versions if name in own] or own[:1]
        stages = _stages(plan, pupil, judged, variants, most)
        with locked(path):
            agent, ends, settled = practise(stages, path, runner)
        agent = _named(agent, path, stored.design.lineups if stored else {})
        networks.append((agent, variants))
        done.append(Practice(agent.label, variants, stages.name, effort, ends, settled))
    notes = outline.notes | {PRACTICE: [each._asdict() for each in done]}
    plan = _seated(plan, pupil, networks).changed(outline=replace(outline, notes=notes))
    return _keeping(plan, stored)
