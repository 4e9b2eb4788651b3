"""Having a design's `learned` practise its rules, and seating the practised networks instead."""

import contextlib
import itertools
import math
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from agents.spec import AgentSpec, parse_agent
from experiments.plan.details import Identity, Practice
from experiments.plan.lineups import LEARNED
from experiments.plan.model import Design, Need
from experiments.plan.panels import PANEL, PRACTISING, SHIPPED, with_shipped_panel
from experiments.plan.plan import Plan, identities
from experiments.running.outlook import Step
from experiments.running.planner import Planner
from experiments.storage.files import patiently, set_aside, writing_to
from experiments.storage.store import Store
from experiments.training.stages import Practised, Stages, practise
from experiments.verdict.companions import with_companions
from sim.errors import InputError
from sim.limits import MAX_GAME
from sim.rules import Rules

# Games of practice for each game that a version then plays, and at most.
_EFFORT, _MOST_EFFORT = 12, 72_000
_FURTHER, _MOST_TIMES = 0.3, 4.0  # of the first version's practice, for each other and in all
_MEASURED, _MOST_MEASURED = 0.2, 600  # of a network's games of a version, after each stage
_WEIGHTS = "learned:weights="  # how a practised network's label starts


def for_practice(plan: Plan, most_games: int | None) -> Plan:
    """The plan without the trainings that will not practise. The rest take over their games.

    `most_games` is what the user asked of each lineup, if anything.
    """
    design, idle = plan.design, SHIPPED[PRACTISING:]
    kept = {k: each for k, each in plan.lineups.items() if each.agents[0].label not in idle}
    games = {}
    for cell, count in design.games.items():
        if cell.lineup in kept:
            shared = count * max(design.networks(cell.lineup) / PRACTISING, 1)
            games[cell] = min(math.ceil(shared), max(most_games or MAX_GAME, count))
    design = with_shipped_panel(replace(design, lineups=identities(kept), games=games))
    return replace(plan, design=design, lineups=kept)


@dataclass(frozen=True)
class Adapting:
    """A design whose pupil is to practise some of its versions.

    Two networks practise apart, for at `most` so many games between them. Each then takes the
    pupil's place in a lineup of its own, and together they make a panel.
    """

    design: Design
    pupil: AgentSpec
    versions: list[str]
    most: int | None

    @property
    def starts(self) -> list[AgentSpec]:
        """The agent that each network starts from. For `learned`, each has its own training."""
        if self.pupil.label == LEARNED:
            return [parse_agent(label) for label in SHIPPED[:PRACTISING]]
        return [self.pupil] * PRACTISING

    def _games(self, design: Design) -> dict[str, int]:
        """The pupil's, by variant."""
        return {c.variant: n for c, n in design.games.items() if c.lineup == self.pupil.label}

    @property
    def effort(self) -> int:
        """The most games for one version, between the networks."""
        played = PRACTISING * max(self._games(self.design).values())
        return self.most or min(_EFFORT * played, _MOST_EFFORT)

    def _budget(self, versions: list[str]) -> int:
        """Versions that differ only in their options count as one."""
        variants = self.design.outline.variants
        games = {variants[name].replace(opinion=True, super_joker=True) for name in versions}
        return self.most or int(self.effort * min(1 + _FURTHER * (len(games) - 1), _MOST_TIMES))

    def _mix(self, versions: list[str], variants: list[str]) -> Counter[Rules]:
        """Half for the versions, and half for all that they are measured against."""
        whole = with_companions(self.design, versions, self.design.games)
        own = self._games(self.design)
        others = Counter[Rules]()
        for name, games in self._games(whole).items():
            if name in variants or name not in own:
                others[whole.outline.variants[name]] += games
        each = -(-others.total() // len(versions))
        return +others + Counter({whole.outline.variants[name]: each for name in versions})

    def stages(self, variants: list[str], network: int) -> Stages:
        """The course of practice for one of the networks that are to play these variants."""
        own = self._games(self.design)
        played = [name for name in own if name in variants]
        versions = [name for name in self.versions if name in played] or played[:1]
        rules = {name: self.design.outline.variants[name] for name in versions}
        measured = min(int(_MEASURED * min(own[name] for name in versions)) + 1, _MOST_MEASURED)
        mix, like = self._mix(versions, variants), replace(self.design, record=0)
        budget = self._budget(versions) // PRACTISING
        return Stages(self.starts[network - 1], rules, mix, budget, measured, like, network)

    def _unserved(self, done: Sequence[Practice]) -> list[str]:
        """The variants that no earlier practice covers, with those that they are compared with."""
        outline = self.design.outline
        served = {name for each in done if each.effort >= self.effort for name in each.variants}
        new = {name for name in outline.variants if name not in served}
        for arm, reference in outline.comparisons:
            if not served.issuperset(outline.members(arm)):
                new.update(outline.members(reference))
        return [name for name in outline.variants if name in new]

    def to_do(self, done: Sequence[Practice]) -> list[tuple[list[str], Stages]]:
        """For each network that has yet to practise, its variants and its course."""
        networks = range(1, PRACTISING + 1)
        left = {n: self._unserved([each for each in done if each.network == n]) for n in networks}
        return [(variants, self.stages(variants, n)) for n, variants in left.items() if variants]

    def seated(self, networks: Sequence[tuple[Practice, Identity]]) -> Design:
        """Each network takes the pupil's seats in its own variants."""
        design, pupil = replace(self.design, lineups={}, games={}), self.pupil.label
        panels = _panels([practice for practice, _ in networks])
        in_order = sorted(networks, key=lambda each: each[0].network)
        for cell, games in self.design.games.items():
            lineup = self.design.lineups[cell.lineup]
            if lineup[0]["label"] in SHIPPED and lineup[0]["label"] != pupil:
                continue  # a network that has practised takes its place
            for practice, agent in in_order:
                if cell.variant in practice.variants:
                    seats = [agent if each["label"] == pupil else each for each in lineup]
                    design.add(Need(cell.variant, seats, games))
        return design.with_details(panels=panels)


def _panels(practices: Sequence[Practice]) -> dict[str, list[str]]:
    """Group the networks that practised the same variants into panels.

    A panel is named after the weights file of its first network.
    """
    alike: dict[tuple[object, ...], list[Practice]] = {}
    for each in sorted(practices, key=lambda each: each.network):
        alike.setdefault((each.effort, *each.variants), []).append(each)
    return {
        f"{Path(weights_file(first)).stem}-{PANEL}": [each.agent for each in (first, *others)]
        for first, *others in alike.values()
        if others
    }


def weights_file(practice: Practice) -> str:
    """The name of a network's file. Whatever a manifest says, it lies in the same folder."""
    return os.path.basename(practice.agent.removeprefix(_WEIGHTS))


def _networks(planner: Planner) -> list[tuple[Practice, Identity]]:
    """Those that the store has practised, unless their weights are lost."""
    found = []
    for practice in planner.store.design.outline.details.practices:
        with contextlib.suppress(InputError):
            agent = parse_agent(f"{_WEIGHTS}{weights_file(practice)}", planner.store.path)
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
            stages.network,
        )
        store.design.outline.note(practices=[*done, practice])
        store.save()
    target = store.path / weights_file(practice)
    with writing_to(store.path):
        if os.path.lexists(target):
            set_aside(store.path, target)
        patiently(partial(got.file.replace, target))


def adapted(planner: Planner, asked: Adapting) -> Design:
    """The design, played by networks that have practised it. Earlier practice is kept."""
    with planner.step(Step.PRACTICE):
        to_do = asked.to_do([practice for practice, _ in _networks(planner)])
        for place, (variants, stages) in enumerate(to_do, 1):
            afterwards = [later.foreseen() for _, later in to_do[place:]]
            _keep(planner, asked, variants, stages, practise(planner, stages, afterwards))
    names = asked.design.outline.variants.keys()
    done = planner.store.design.outline.details.practices
    own = [each for each in done if names & set(each.variants)]
    return asked.seated(_networks(planner)).with_details(practices=own)
