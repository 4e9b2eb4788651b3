"""Turning an outline and the user's choices into the games to play."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from agents.selfplay.lineup import Lineup, check_labels
from agents.spec import AgentSpec
from experiments.plan.details import Seats
from experiments.plan.lineups import GREEDY, LEARNED
from experiments.plan.model import DEFAULT_RECORD, MAX_CELLS, Cell, Design, Outline
from experiments.plan.panels import SHIPPED, with_shipped_panel
from sim.errors import InputError, whole_number
from sim.limits import MAX_GAME, MAX_SEED
from sim.rules import ENGINE_VERSION

Games = Mapping[str, int]  # by variant; one that is left out is not played


@dataclass
class Proposal:
    """A study before the flags are applied: its outline and its own defaults."""

    outline: Outline
    lineups: Sequence[tuple[Lineup, Games]]
    overrides: set[str] = field(default_factory=set)  # keys that every variant sets
    seed: int = 0
    record: int = DEFAULT_RECORD
    fixed_games: int | None = None  # holds for lineups from --agents too
    names_agents: bool = False  # the user chose its lineups


@dataclass
class Plan:
    """A design, with the live agents that a stored design lacks."""

    design: Design
    lineups: dict[str, Lineup]
    first_look: Mapping[Cell, int] | None = None  # the games to play now, if not the design's
    adapts: bool = False  # nobody named its agents, so `learned` may practise first
    reported: bool = True  # a report follows, so its kernels are compiled with the others

    def games(self, cell: Cell) -> int:
        if cell.lineup not in self.lineups:  # `caid extend` brings only one
            return 0
        return (self.design.games if self.first_look is None else self.first_look).get(cell, 0)

    @property
    def wanted(self) -> dict[Cell, int]:
        """The games that each cell is to have after this command, where it plays any."""
        return {cell: self.games(cell) for cell in self.design.games if self.games(cell)}

    @property
    def agents(self) -> list[AgentSpec]:
        """Each once."""
        agents = {agent.label: agent for each in self.lineups.values() for agent in each.agents}
        return list(agents.values())

    def changed(self, **changes: Any) -> "Plan":
        return replace(self, design=replace(self.design, **changes))


def seats_of(lineup: Lineup) -> Seats:
    return [agent.identity() for agent in lineup.agents[: 1 if lineup.is_uniform else None]]


def identities(lineups: Mapping[str, Lineup]) -> dict[str, Seats]:
    return {label: seats_of(lineup) for label, lineup in lineups.items()}


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise InputError(
            "{count:,} cells is over the grid limit of {max_cells:,} cells. Split the study.",
            count=count,
            max_cells=MAX_CELLS,
        )


def default_games(lineup: Lineup, fast: int) -> int:
    """`fast` games for scripted agents; fewer, but a fixed number, for slow ones."""
    cost = sum(agent.microseconds() for agent in lineup.agents) / len(lineup.agents)
    return min(fast, 1_000_000 if cost < 10 else 1200 if cost < 400 else 240)


def _games_of(proposal: Proposal, lineup: Lineup) -> Games:
    """A lineup that the user gave plays as the study's own lineup of its kind does, if it can."""
    kind = LEARNED if any(agent.kind == LEARNED for agent in lineup.agents) else GREEDY
    own = {each.label: games for each, games in proposal.lineups}
    if LEARNED in own:  # one network alone plays the games that the trainings would share
        own[LEARNED] = {variant: len(SHIPPED) * games for variant, games in own[LEARNED].items()}
    model = own.get(kind) or max(own.values(), key=lambda games: sum(games.values()))
    most = max(model.values())
    afforded = proposal.fixed_games or default_games(lineup, most)
    return {variant: max(round(games * afforded / most), 1) for variant, games in model.items()}


def make_plan(
    proposal: Proposal,
    lineups: Sequence[Lineup] = (),
    *,
    games: int | None = None,
    seed: int | None = None,
    record: int | None = None,
) -> Plan:
    outline = proposal.outline
    if games is not None:
        games = whole_number("--games", games, 1, MAX_GAME)
    chosen = [(lineup, _games_of(proposal, lineup)) for lineup in lineups] or proposal.lineups
    check_labels([agent for lineup, _ in chosen for agent in lineup.agents])
    cells, by_label = dict[Cell, int](), {}
    for lineup, counts in chosen:
        fitting = [
            name
            for name, rules in outline.variants.items()
            if name in counts and lineup.fits(rules.players)
        ]
        if not fitting:
            lineup.seated(outline.rules(outline.baseline).players)  # raises
        by_label[lineup.label] = Lineup(lineup.agents[:1]) if lineup.is_uniform else lineup
        cells |= {Cell(variant, lineup.label): games or counts[variant] for variant in fitting}
    check_cells(len(cells))
    played = {cell.variant for cell in cells}
    if name := next((name for name in outline.variants if name not in played), None):
        raise InputError(
            "no lineup fits variant {name!r}, which has {players} players. A single agent "
            "name fills any table.",
            name=name,
            players=outline.variants[name].players,
        )
    if source := outline.rules(outline.baseline).board.source:
        outline.note(board_file=source.name)
    design = Design(
        outline,
        whole_number("--seed", proposal.seed if seed is None else seed, 0, MAX_SEED),
        identities(by_label),
        cells,
        whole_number("--record", proposal.record if record is None else record, 0, MAX_GAME),
        outline.rules(outline.baseline).seconds,
        ENGINE_VERSION,
    )
    return Plan(with_shipped_panel(design), by_label, adapts=not (lineups or proposal.names_agents))
