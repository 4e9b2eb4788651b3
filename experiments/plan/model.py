"""A study as data: what a results folder needs to know to stand alone."""

import functools
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from agents.habits import ABSTAINING
from agents.selfplay.lineup import lineup_label
from experiments.plan.details import Details, Identity, Seats
from sim.board import Board
from sim.errors import InputError
from sim.rules import Rules, Seconds

DEFAULT_RECORD = 20_000
MAX_CELLS = 10_000
MOST_VERSIONS = 120  # a larger sweep is for screening, and gets only the games that it asks for


@functools.lru_cache(maxsize=8)
def _without_source(board: Board) -> Board:
    return Board(board.districts)


def portable_rules(rules: Rules) -> Rules:
    """Without the path of the board's file. A Windows path cannot even be unpickled on Linux."""
    return rules.replace(board=_without_source(rules.board)) if rules.board.source else rules


@functools.lru_cache(maxsize=64)
def without_vignettes(board: Board) -> Board:
    return board.with_vignettes({})


def options_on(rules: Rules) -> int:
    return rules.opinion + bool(rules.holders)


class Cell(NamedTuple):
    variant: str
    lineup: str


class Need(NamedTuple):
    """So many games of a variant, by a lineup."""

    variant: str
    seats: Seats
    games: int


def label_of(seats: Seats) -> str:
    return lineup_label([agent["label"] for agent in seats])


def abstaining_label(label: str) -> str:
    """The label of the same agent, or panel, when it never plays the Super Joker."""
    return f"{label}:habit={ABSTAINING}"


def with_habit(agent: Identity, habit: str) -> Identity:
    options = agent["options"] | {"habit": habit}
    return agent | {"label": f"{agent['label']}:habit={habit}", "options": options}


def abstaining(agent: Identity) -> Identity:
    """The identity of the same agent when it never plays the Super Joker."""
    return with_habit(agent, ABSTAINING)


class Interaction(NamedTuple):
    """Whether `both` differs from what `first` and `second` would add up to over `base`."""

    name: str
    base: str
    first: str
    second: str
    both: str


@dataclass
class Outline:
    """The variants of a study and how they are compared.

    An "arm" of a comparison is a variant, or a group of variants whose games are averaged.
    """

    kind: str  # names the study that reads it
    title: str
    variants: dict[str, Rules] = field(default_factory=dict)
    groups: dict[str, list[str]] = field(default_factory=dict)
    comparisons: list[tuple[str, str]] = field(default_factory=list)  # (arm, reference arm)
    interactions: list[Interaction] = field(default_factory=list)
    details: Details = field(default_factory=Details)
    baseline: str = ""  # the first variant, unless it is set

    def __post_init__(self) -> None:
        self.baseline = self.baseline or next(iter(self.variants), "")

    def members(self, arm: str) -> list[str]:
        return self.groups.get(arm, [arm])

    def rules(self, arm: str) -> Rules:
        return self.variants[self.members(arm)[0]]

    def is_sole_holder(self, arm: str) -> bool:
        """Whether it is a group in which each seat in turn holds the only Super Joker."""
        holders = [self.variants[name].holders for name in self.members(arm)]
        return holders == [(seat,) for seat in range(1, self.rules(arm).players + 1)]

    def each(self, games: int, *arms: str) -> dict[str, int]:
        """That many games of every variant of these arms, or of the whole study."""
        return {name: games for arm in arms or self.variants for name in self.members(arm)}

    def ungrouped(self) -> list[str]:
        grouped = {name for members in self.groups.values() for name in members}
        return [name for name in self.variants if name not in grouped]

    def differences(self) -> dict[str, dict[str, Any]]:
        """Each variant's values of the settings that differ. A board goes by its first variant."""
        boards = {rules.board: name for name, rules in reversed(self.variants.items())}
        rows = {
            name: dict(rules) | {"board": boards[rules.board]}
            for name, rules in self.variants.items()
        }
        every = dict.fromkeys(key for row in rows.values() for key in row)
        keys = [key for key in every if len({row.get(key) for row in rows.values()}) > 1]
        return {name: {key: row.get(key) for key in keys} for name, row in rows.items()}

    def usually_judged(self) -> str:
        """A study's only change, or else its first variant with the most options.

        Variants with another number of players than the baseline are passed over.
        """
        if self.details.rebalancing:  # whose other variants are only offers
            return self.baseline
        players = self.rules(self.baseline).players
        alike = [name for name in self.ungrouped() if self.variants[name].players == players]
        names = alike or self.members(self.baseline)[:1]
        if len(names) == 2:
            names.reverse()
        return max(names, key=lambda name: options_on(self.variants[name]))

    def note(self, **details: Any) -> None:
        self.details = replace(self.details, **details)

    def add(self, name: str, rules: Rules, reference: str | None = None) -> None:
        if name in self.variants or name in self.groups:
            raise InputError("two variants are called {name!r}. Rename one.", name=name)
        self.variants[name], self.baseline = rules, self.baseline or name
        if reference is not None:
            self.comparisons.append((name, reference))

    def add_sole_holder(self, name: str, rules: Rules, reference: str | None = None) -> None:
        """A group in which each seat in turn holds the only Super Joker."""
        self.groups[name] = [f"{name}_seat{seat}" for seat in range(1, rules.players + 1)]
        for seat, member in enumerate(self.groups[name], 1):
            self.add(member, rules.replace(super_joker=True, super_joker_seats=[seat]))
        if reference is not None:
            self.comparisons.append((name, reference))


@dataclass
class Design:
    """An outline with its seed, its agents and its numbers of games."""

    outline: Outline
    seed: int
    lineups: dict[str, Seats]  # by label
    games: dict[Cell, int]  # asked for
    record: int
    seconds: Seconds
    engine_version: int
    probes: dict[str, str] = field(default_factory=dict)  # see agents.selfplay.behaviour
    counts_idle_passes: bool = True  # whether its games have that column

    def beside(
        self, variants: Mapping[str, Rules], needs: Iterable[Need], seed: int | None = None
    ) -> "Design":
        """Other cells for the same store, by default on the same deals."""
        design = replace(
            self,
            outline=Outline("", "", dict(variants), details=Details(panels=self.panels)),
            seed=self.seed if seed is None else seed,
            lineups={},
            games={},
        )
        for need in needs:
            design.add(need)
        return design

    def add(self, need: Need) -> None:
        cell = Cell(need.variant, label_of(need.seats))
        self.lineups[cell.lineup] = need.seats
        self.games[cell] = max(need.games, self.games.get(cell, 0))

    def with_details(self, **details: Any) -> "Design":
        noted = replace(self.outline.details, **details)
        return replace(self, outline=replace(self.outline, details=noted))

    @property
    def panels(self) -> dict[str, list[str]]:
        return self.outline.details.panels

    def unpooled(self, lineup: str) -> list[str]:
        """The lineups that a label stands for: one for each network of a panel, or else itself."""
        first = re.split("[,:]", lineup)[0]
        return [network + lineup.removeprefix(first) for network in self.panels.get(first, [first])]

    def pooled(self, lineup: str) -> str:
        """The label of the panel that a lineup is part of, or its own if it is part of none."""
        for panel, networks in self.panels.items():
            for rest in (lineup.removeprefix(each) for each in networks if lineup.startswith(each)):
                is_its_own = rest in ("", abstaining_label("")) or rest.startswith(",")
                if is_its_own and all(each + rest in self.lineups for each in networks):
                    return panel + rest
        return lineup

    def with_panels(self, lineups: Iterable[str]) -> list[str]:
        """These lineups, with each panel's label added just before the first of its networks."""
        return list(dict.fromkeys(label for each in lineups for label in (self.pooled(each), each)))

    def weights(self, lineup: str) -> list[str | None]:
        """The hash of each agent's weights in a lineup or a panel, or None where it has none."""
        lineups = (self.lineups[label] for label in self.unpooled(lineup))
        return [agent.get("weights") for seats in lineups for agent in seats]

    def networks(self, lineup: str) -> int:
        """How many networks share a lineup's games: those of its panel, or else one."""
        return len(self.unpooled(self.pooled(lineup)))

    def seats(self, lineup: str) -> Seats:
        """The agents of a lineup. For a panel, they are those of its first network's lineup."""
        return self.lineups[self.unpooled(lineup)[0]]

    def cells(self, arm: str, lineup: str) -> list[Cell]:
        members = self.outline.members(arm)
        return [Cell(variant, label) for label in self.unpooled(lineup) for variant in members]

    def agent_labels(self, lineup: str) -> list[str]:
        """The different agents of a lineup, in order."""
        return list(dict.fromkeys(agent["label"] for agent in self.seats(lineup)))

    def rules(self, cell: Cell) -> Rules:
        """With the paces that the stored `minutes` are made from."""
        return self.outline.variants[cell.variant].replace(seconds=self.seconds)

    def seated(self, cell: Cell) -> list[str]:
        """The label of each place in a cell's lineup, one for each player."""
        labels = [agent["label"] for agent in self.lineups[cell.lineup]]
        return labels * (self.outline.variants[cell.variant].players // len(labels))

    def has(self, arm: str, lineup: str) -> bool:
        return all(cell in self.games for cell in self.cells(arm, lineup))
