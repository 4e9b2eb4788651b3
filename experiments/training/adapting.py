"""Having a design's `learned` practise its rules, and seating it in place of the shipped one."""

import contextlib
import itertools
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from agents.spec import AgentSpec, parse_agent
from experiments.plan.details import Identity, Practice
from experiments.plan.lineups import OTHER_TRAININGS
from experiments.plan.model import Design, Need
from experiments.plan.plan import Plan, identities
from experiments.running.outlook import Step
from experiments.running.planner import Planner
from experiments.storage.deduplicate import set_aside
from experiments.storage.files import patiently, writing_to
from experiments.storage.store import Store
from experiments.training.stages import Practised, Stages, practise
from experiments.verdict.companions import with_companions
from sim.errors import InputError
from sim.rules import Rules

# Games of practice for each game that a version then plays, and at most.
_EFFORT, _MOST_EFFORT = 12, 72_000
_FURTHER, _MOST_TIMES = 0.3, 4.0  # of the first version's practice, for each other and in all
_MEASURED, _MOST_MEASURED = 0.25, 1500  # of a version's games, after each stage
_WEIGHTS = "learned:weights="  # how a practised network's label starts


def without_other_trainings(plan: Plan) -> Plan:
    """Having not practised, they would be no second opinion."""
    design = plan.design
    kept = {label: each for label, each in plan.lineups.items() if label not in OTHER_TRAININGS}
    games = {cell: count for cell, count in design.games.items() if cell.lineup in kept}
    return replace(plan.changed(lineups=identities(kept), games=games), lineups=kept)


@dataclass(frozen=True)
class Adapting:
    """A design whose pupil is to practise some of its versions, for at `most` so many games."""

    design: Design
    pupil: AgentSpec
    versions: list[str]
    most: int | None

    def _games(self, design: Design) -> dict[str, int]:
        """The pupil's, by variant."""
        return {c.variant: n for c, n in design.games.items() if c.lineup == self.pupil.label}

    @property
    def effort(self) -> int:
        """The most games for one version."""
        return self.most or min(_EFFORT * max(self._games(self.design).values()), _MOST_EFFORT)

    def _budget(self, versions: list[str]) -> int:
        """Versions that differ only in their options count as one."""
        variants = self.design.outline.variants
        games = {variants[name].replace(opinion=True, super_joker=True) for name in versions}
        return self.most or int(self.effort * min(1 + _FURTHER * (len(games) - 1), _MOST_TIMES))

    def _mix(self, versions: list[str], variants: list[str]) -> Counter[Rules]:
        """Half for the versions, and half for all that they are measured against."""
        whole, own = (
            with_companions(self.design, versions, self.design.games),
            self._games(self.design),
        )
        others = Counter[Rules]()
        for name, games in self._games(whole).items():
            if name in variants or name not in own:
                others[whole.outline.variants[name]] += games
        each = -(-others.total() // len(versions))
        return +others + Counter({whole.outline.variants[name]: each for name in versions})

    def stages(self, variants: list[str]) -> Stages:
        """The course of practice for a network that is to play these variants."""
        own = self._games(self.design)
        played = [name for name in own if name in variants]
        versions = [name for name in self.versions if name in played] or played[:1]
        rules = {name: self.design.outline.variants[name] for name in versions}
        measured = min(int(_MEASURED * min(own[name] for name in versions)) + 1, _MOST_MEASURED)
        mix, like = self._mix(versions, variants), replace(self.design, record=0)
        return Stages(self.pupil, rules, mix, self._budget(versions), measured, like)

    def unserved(self, done: Sequence[Practice]) -> list[str]:
        """The variants that no earlier practice covers, with those that they are compared with."""
        outline = self.design.outline
        served = {name for each in done if each.effort >= self.effort for name in each.variants}
        new = {name for name in outline.variants if name not in served}
        for arm, reference in outline.comparisons:
            if not served.issuperset(outline.members(arm)):
                new.update(outline.members(reference))
        return [name for name in outline.variants if name in new]

    def seated(self, networks: Sequence[tuple[Practice, Identity]]) -> Design:
        """Each network takes the pupil's seats in its own variants. The latest comes first."""
        design, pupil = replace(self.design, lineups={}, games={}), self.pupil.label
        for cell, games in self.design.games.items():
            for practice, agent in reversed(networks):
                if cell.variant in practice.variants:
                    table = self.design.lineups[cell.lineup]
                    seats = [agent if each["label"] == pupil else each for each in table]
                    design.add(Need(cell.variant, seats, games))
        return design


def _file_name(practice: Practice) -> str:
    """Whatever a manifest says, it names no bot, and no file outside its folder."""
    return os.path.basename(practice.agent.removeprefix(_WEIGHTS))


def _networks(planner: Planner) -> list[tuple[Practice, Identity]]:
    """Those that the store has practised, unless their weights are lost."""
    found = []
    for practice in planner.store.design.outline.details.practices:
        with contextlib.suppress(InputError):
            agent = parse_agent(f"{_WEIGHTS}{_file_name(practice)}", planner.store.path)
            if agent.identity().get("weights") == practice.weights:
                found.append((practice, planner.roster.add(agent)))
    return found


def _free_label(store: Store, design: Design) -> str:
    taken = {agent["label"] for seats in design.lineups.values() for agent in seats}
    taken |= {each.agent for each in store.design.outline.details.practices}
    names = (f"adapted-{n}.weights" if n > 1 else "adapted.weights" for n in itertools.count(1))
    labels = (f"{_WEIGHTS}{name}" for name in names if not os.path.lexists(store.path / name))
    return next(label for label in labels if label not in taken)


def _keep(
    planner: Planner, asked: Adapting, variants: list[str], stages: Stages, got: Practised
) -> None:
    """Note a practice, and then move its weights beside the report.

    Weights that were lost, and have come out the same again, take their old place.
    """
    store, weights = planner.store, got.agent.identity()["weights"]
    done, sound = store.design.outline.details.practices, [each for each, _ in _networks(planner)]
    lost = (each for each in done if each not in sound and each.variants == variants)
    practice = next((each for each in lost if each.weights == weights), None)
    if practice is None:
        practice = Practice(
            _free_label(store, asked.design),
            weights,
            variants,
            stages.name,
            asked.effort,
            got.stages,
            got.settled,
            got.earlier,
            dict.fromkeys(stages.versions, stages.measuring_games),
        )
        store.design.outline.note(practices=[*done, practice])
        store.save()
    target = store.path / _file_name(practice)
    with writing_to(store.path):
        if os.path.lexists(target):
            set_aside(store.path, target)
        patiently(partial(got.file.replace, target))


def adapted(planner: Planner, asked: Adapting) -> Design:
    """The design, played by networks that have practised it. Earlier practice is kept."""
    with planner.step(Step.PRACTICE):
        if variants := asked.unserved([practice for practice, _ in _networks(planner)]):
            stages = asked.stages(variants)
            _keep(planner, asked, variants, stages, practise(planner, stages))
    names, done = (
        asked.design.outline.variants.keys(),
        planner.store.design.outline.details.practices,
    )
    own = [each for each in done if names & set(each.variants)]
    return asked.seated(_networks(planner)).with_details(practices=own)
