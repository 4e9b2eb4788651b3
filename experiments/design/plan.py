"""Turning an outline and the user's choices into the games to play."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from agents.selfplay.lineup import Lineup, check_labels
from agents.spec import AgentSpec
from experiments.design.model import DEFAULT_RECORD, MAX_CELLS, Cell, Design, Outline
from sim.advice import warn_of_settings
from sim.errors import InputError, whole_number
from sim.limits import MAX_GAME, MAX_SEED
from sim.rules import ENGINE_VERSION


@dataclass
class Proposal:
    """A study before the flags are applied: its outline and its own defaults."""

    outline: Outline
    lineups: list[tuple[Lineup, int]]  # with their default games
    overrides: set[str] = field(default_factory=set)  # keys that every variant sets
    seed: int = 0
    record: int = DEFAULT_RECORD
    # Cells that play a share of their lineup's default games, or none.
    shares: Mapping[Cell, float] = field(default_factory=dict)
    fixed_games: int | None = None  # holds for lineups from --agents too


@dataclass
class Plan:
    """A design, with the live agents that a stored design lacks."""

    design: Design
    lineups: dict[str, Lineup]

    @property
    def built_in(self) -> list[str]:
        """The kinds of its compiled agents."""
        return [a.kind for lineup in self.lineups.values() for a in lineup.agents if not a.bot]

    @property
    def has_bots(self) -> bool:
        return any(agent.bot for lineup in self.lineups.values() for agent in lineup.agents)

    def seated(self, cell: Cell) -> tuple[AgentSpec, ...]:
        lineup = self.lineups[cell.lineup]
        return lineup.seated(self.design.outline.variants[cell.variant].players)

    def changed(self, **changes: Any) -> "Plan":
        return Plan(replace(self.design, **changes), self.lineups)


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise InputError(
            f"{count:,} cells is over the grid limit of {MAX_CELLS:,} cells. Split the study."
        )


def default_games(lineup: Lineup, fast: int) -> int:
    """`fast` games for scripted agents; fewer, but a fixed number, for slow ones."""
    cost = sum(agent.microseconds() for agent in lineup.agents) / len(lineup.agents)
    return min(fast, 1_000_000 if cost < 10 else 1200 if cost < 400 else 240)


def make_plan(
    proposal: Proposal,
    lineups: Sequence[Lineup] = (),
    *,
    games: int | None = None,
    seed: int | None = None,
    record: int | None = None,
    command: Sequence[str] = (),
) -> Plan:
    outline = proposal.outline
    if games is not None:
        games = whole_number("--games", games, 1, MAX_GAME)
    fast = max(count for _, count in proposal.lineups)
    chosen = [
        (lineup, proposal.fixed_games or default_games(lineup, fast)) for lineup in lineups
    ] or proposal.lineups
    check_labels([agent for lineup, _ in chosen for agent in lineup.agents])
    check_cells(
        len(outline.variants.keys() - outline.added) * len({lineup.label for lineup, _ in chosen})
    )
    shares = proposal.shares
    if lineups:  # the user's own play every variant in full, but for the many that were added
        added = {c.variant: share for c, share in shares.items() if c.variant in outline.added}
        shares = {Cell(v, each.label): share for v, share in added.items() for each in lineups}
    cells, by_label = {}, {}
    for lineup, count in chosen:
        fitting = [name for name, rules in outline.variants.items() if lineup.fits(rules.players)]
        if not fitting:
            lineup.seated(outline.rules(outline.baseline).players)  # raises
        by_label[lineup.label] = Lineup(lineup.agents[:1]) if "," not in lineup.label else lineup
        for cell in (Cell(variant, lineup.label) for variant in fitting):
            if share := shares.get(cell, 1):
                cells[cell] = games or max(round(count * share), 1)
    for name in outline.variants.keys() - {cell.variant for cell in cells}:
        raise InputError(
            f"no lineup fits variant {name!r}, which has {outline.variants[name].players} "
            "players. A single agent name fills any table."
        )
    design = Design(
        outline,
        whole_number("--seed", proposal.seed if seed is None else seed, 0, MAX_SEED),
        {label: [a.identity() for a in lineup.agents] for label, lineup in by_label.items()},
        cells,
        whole_number("--record", proposal.record if record is None else record, 0, MAX_GAME),
        outline.rules(outline.baseline).seconds,
        [*command, *["--seed", str(seed)] * (seed is not None)],
        ENGINE_VERSION,
    )
    warn_of_settings(outline.variants.values())
    return Plan(design, by_label)


def other_seed(seed: int, purpose: int) -> int:
    """A seed whose games share nothing with those of `seed`, for pilots and confirmations."""
    return (seed + purpose * 1_000_000_007) % (MAX_SEED + 1)
