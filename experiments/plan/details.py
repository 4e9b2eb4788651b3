"""What a study must remember besides its cells, so that its folder can be read alone."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import ConfigDict, with_config

Identity = dict[str, Any]  # of an agent: see `AgentSpec.identity`
Seats = list[Identity]  # a lineup, as a folder knows it


@dataclass(frozen=True)
class Practice:
    """How one network practised."""

    agent: str  # the label that it plays under
    weights: str  # the hash of its weights
    variants: list[str]  # that it plays
    name: str  # of the folder that has its stages
    effort: int  # the most games that it was allowed for one version
    stages: list[int]  # the games that it had practised after each
    settled: bool  # whether it stopped because play had stopped changing
    earlier: Identity | None  # the network as it was before its last stage
    measured: dict[str, int]  # the games of each version that followed each stage
    network: int = 1  # its place among those that practised the same variants


@dataclass(frozen=True)
class TournamentDetails:
    agents: list[str]
    mixed: list[str]  # the lineups in which all agents meet alike
    ladders: dict[str, list[tuple[int, str]]]  # for each searcher, its label at each budget
    seconds_per_decision: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class ExploitDetails:
    table: str  # the opponent's label; folders store it under this name
    games: int
    training_games: int
    kinds: dict[str, str]  # of each challenger that is named beforehand
    habits: dict[str, str]  # of each challenger that keeps to one
    omissions: list[str]
    # By kind, the challengers that a search or a training gave.
    found: dict[str, list[Identity]] = field(default_factory=dict)


@dataclass(frozen=True)
class Confirmed:
    """A version that a rebalancing played on fresh deals."""

    variant: str
    tables: list[Seats]  # its lineups, the leading one first
    expected: list[str]  # the figures that the search took it to cure, or mostly


@dataclass(frozen=True)
class NearMiss:
    """The best try at a problem that no version cures."""

    variant: str
    value: float
    barred: bool


@dataclass(frozen=True)
class SearchOutcome:
    start: Confirmed
    offers: list[Confirmed]
    aims: list[str]  # the problems that the searching agent saw
    tried: int
    nearest: dict[str, NearMiss | None]  # for each aim that no offer was expected to cure


@dataclass(frozen=True)
class RebalanceDetails:
    request: dict[str, Any]  # all that decides the results, under the flags that set it
    threshold: dict[str, float]
    strict_minutes: bool
    aim: str | None  # the figure that `caid tune` makes smallest
    agents: str  # who searched, as --agents takes it
    movable: list[str]  # the districts whose vignettes could change
    outcome: SearchOutcome | None = None  # until the search has ended


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class Details:
    # The arms that are there only for a holder's win rate. A study may have hundreds, and every
    # other figure of theirs would only cost time and rows.
    worth_only: list[str] = field(default_factory=list)
    grid: list[str] = field(default_factory=list)  # the settings played in every combination
    scenarios: dict[str, list[str]] = field(default_factory=dict)  # the keys that each changes
    # If other base games are to be played, the keys that the designer has set, which they keep.
    stated: list[str] | None = None
    board_file: str = ""  # its name, if the baseline's board came from a file
    precision: dict[str, float] = field(default_factory=dict)  # the half-widths asked for
    first_look: int | None = None  # the games that --quick last asked for
    practices: list[Practice] = field(default_factory=list)  # the oldest first
    panels: dict[str, list[str]] = field(default_factory=dict)  # the labels of each one's networks
    tournament: TournamentDetails | None = None
    exploit: ExploitDetails | None = None
    rebalancing: RebalanceDetails | None = None
