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
    added: tuple[str, ...] = ()  # the lineups that a later release added, the main table first


@dataclass
class Plan:
    """A design, with the live agents that a stored design lacks."""

    design: Design
    lineups: dict[str, Lineup]
    unasked: dict[str, Lineup] = field(default_factory=dict)  # added lineups that --agents left out
    first_look: Mapping[Cell, int] | None = None  # the games to play now, if not the design's

    def games(self, cell: Cell) -> int:
        if cell.lineup not in self.lineups:  # `caid extend` brings only one
            return 0
        return self.design.games[cell] if self.first_look is None else self.first_look.get(cell, 0)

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
        return replace(self, design=replace(self.design, **changes))

    def keeping(self, stored: Design) -> "Plan":
        """With the added lineups that a folder has, since this command could once resume it."""
        kept = {label: each for label, each in self.unasked.items() if label in stored.lineups}
        plan = self.changed(
            lineups=_identities(kept) | self.design.lineups,
            games={c: n for c, n in stored.games.items() if c.lineup in kept} | self.design.games,
        )
        return replace(plan, lineups=kept | self.lineups)


def _identities(lineups: Mapping[str, Lineup]) -> dict[str, list[dict[str, Any]]]:
    return {label: [a.identity() for a in lineup.agents] for label, lineup in lineups.items()}


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise InputError(
            f"{count:,} cells is over the grid limit of {MAX_CELLS:,} cells. Split the study."
        )


def default_games(lineup: Lineup, fast: int) -> int:
    """`fast` games for scripted agents; fewer, but a fixed number, for slow ones."""
    cost = sum(agent.microseconds() for agent in lineup.agents) / len(lineup.agents)
    return min(fast, 1_000_000 if cost < 10 else 1200 if cost < 400 else 240)


def _own_games(proposal: Proposal, lineup: Lineup) -> tuple[int, dict[Cell, float]]:
    """The games and shares of a lineup that the user gave."""
    games = default_games(lineup, max(count for _, count in proposal.lineups))
    if proposal.added and any(agent.kind == "learned" for agent in lineup.agents):
        (like, most), reduced = proposal.lineups[0], set(proposal.outline.variants)
        games = min(games, most)
    else:  # it plays every variant in full, but for the many that were added
        like, reduced = Lineup.parse("greedy"), proposal.outline.added
    shares = {Cell(v, lineup.label): proposal.shares.get(Cell(v, like.label), 1) for v in reduced}
    return proposal.fixed_games or games, shares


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
    chosen, shares = proposal.lineups, proposal.shares
    if lineups:
        own = [(lineup, *_own_games(proposal, lineup)) for lineup in lineups]
        chosen = [(lineup, count) for lineup, count, _ in own]
        shares = {cell: share for _, _, each in own for cell, share in each.items()}
    check_labels([agent for lineup, _ in chosen for agent in lineup.agents])
    check_cells(
        len(outline.variants.keys() - outline.added) * len({lineup.label for lineup, _ in chosen})
    )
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
        _identities(by_label),
        cells,
        whole_number("--record", proposal.record if record is None else record, 0, MAX_GAME),
        outline.rules(outline.baseline).seconds,
        [*command, *["--seed", str(seed)] * (seed is not None)],
        ENGINE_VERSION,
        added=frozenset(() if lineups else proposal.added),
    )
    warn_of_settings(outline.variants.values())
    unasked = set(proposal.added) - by_label.keys()
    return Plan(design, by_label, {e.label: e for e, _ in proposal.lineups if e.label in unasked})


def other_seed(seed: int, purpose: int) -> int:
    """A seed whose games share nothing with those of `seed`, for pilots and confirmations."""
    return (seed + purpose * 1_000_000_007) % (MAX_SEED + 1)
