"""Agents against each other, on shared deals with the seats rotated."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from agents.selfplay.lineup import Lineup, lineup_label
from agents.spec import AgentSpec, parse_agent
from experiments.analysis.analysis import Analysis, Row
from experiments.analysis.block import Block
from experiments.analysis.estimator import Moments, half_width
from experiments.analysis.metrics import Sample, agent_win_rate
from experiments.analysis.scan import block_size, segments
from experiments.design.model import Cell, Outline
from experiments.design.plan import Proposal, check_cells, default_games
from experiments.reporting.charts import curves, forest, point
from experiments.reporting.content import Answer, Content, Section, Table
from experiments.reporting.wording import level_cell
from experiments.storage import ranges
from sim.errors import InputError, whole_number
from sim.rules import Rules

VARIANT, YARDSTICK = "tournament", "greedy"
GAMES, RECORD = 4_800, 100


def _mixed_tables(agents: Sequence[AgentSpec], players: int) -> list[tuple[AgentSpec, ...]]:
    """Every way to fill the table as evenly as possible, so that all agents meet alike."""
    copies, extra = divmod(players, len(agents))
    check_cells(math.comb(len(agents), extra))
    return [tuple(agents) * copies + more for more in itertools.combinations(agents, extra)]


def _ladder(agents: Sequence[AgentSpec], budgets: Sequence[int]) -> dict[str, dict[int, AgentSpec]]:
    """Each searching agent at several budgets: by default its own, a quarter and a sixteenth."""
    families: dict[str, set[int]] = {}
    for agent in agents:
        if rollouts := getattr(agent.options, "rollouts", 0):
            family = ":".join(
                part for part in agent.label.split(":") if not part.startswith("rollouts=")
            )
            families.setdefault(family, set()).add(rollouts)
    ladders: dict[str, dict[int, AgentSpec]] = {}
    for family, own in families.items():
        steps = budgets or own | {max(min(own) // share, 1) for share in (4, 16)}
        ladders[family] = {}
        for n in sorted(steps):
            rung = parse_agent(f"{family}:rollouts={whole_number('--rollouts', n, 1, 1_000_000)}")
            ladders[family][n] = next((a for a in agents if a.options == rung.options), rung)
    return ladders


def propose(rules: Rules, agents: Sequence[AgentSpec], budgets: Sequence[int] = ()) -> Proposal:
    if len({agent.label for agent in agents}) < max(len(agents), 2):
        raise InputError("a tournament needs two or more agents, each named once.")
    others, yardstick = rules.players - 1, parse_agent(YARDSTICK)
    mixed = [Lineup(table) for table in _mixed_tables(agents, rules.players)]
    duels = [Lineup((a, *[b] * others)) for a, b in itertools.permutations(agents, 2)]
    ladders = _ladder(agents, budgets)
    rungs = [Lineup((a, *[yardstick] * others)) for each in ladders.values() for a in each.values()]
    notes = {
        "agents": [agent.label for agent in agents],
        "mixed": [lineup.label for lineup in mixed],
        "ladders": {
            family: [[n, a.label] for n, a in each.items()] for family, each in ladders.items()
        },
    }
    outline = Outline(VARIANT, "Tournament", {VARIANT: rules}, notes=notes)
    # Mixed tables play equal numbers of games, so that no agent meets easier company more often.
    fewest = min(default_games(lineup, GAMES) for lineup in mixed)
    lineups = [(each, default_games(each, GAMES)) for each in duels + rungs] + [
        (each, fewest) for each in mixed
    ]
    return Proposal(outline, lineups, record=RECORD)


def standings(analysis: Analysis) -> pd.DataFrame:
    """Each agent's share of the wins at the mixed tables where it sat. The deal is the unit."""
    folder, notes = analysis.folder, analysis.outline.notes
    agents, cells = notes["agents"], [Cell(VARIANT, lineup) for lineup in notes["mixed"]]
    coverages, moments = [folder.coverage(cell) for cell in cells], Moments([1.0])
    games = np.zeros(len(agents), int)
    for span in segments(coverages, block_size(analysis.outline.rules(VARIANT))):
        if all(ranges.common([span], coverage) for coverage in coverages):
            wins, seats = np.zeros((2, len(agents), span[1] - span[0] + 1))
            for cell in cells:
                sample = agent_win_rate(Block(folder, cell, *span, analysis.seconds))
                rows = [agents.index(agent) for agent in sample.subjects]
                wins[rows] += sample.values
                seats[rows] += np.asarray(sample.weights)
                games[rows] += wins.shape[1]
            moments.add([Sample(agents, wins, seats)])
    share = width = np.full(len(agents), np.nan)
    if estimate := moments.estimate(is_rate=True):
        share, width = estimate.means[0], half_width(estimate.error, estimate.games)
    table = {
        "agent": agents,
        "value": share,
        "low": (share - width).clip(0),
        "high": (share + width).clip(max=1),
        "games": games,
    }
    seconds = [notes.get("seconds_per_decision", {}).get(agent, np.nan) for agent in agents]
    return pd.DataFrame(table | {"seconds_per_decision": seconds}).sort_values(
        "value", ascending=False, ignore_index=True
    )


def duel(analysis: Analysis, agent: str, opponent: str) -> Row | None:
    """One agent's win share at a table of copies of another."""
    lineup = lineup_label([agent] + [opponent] * (analysis.outline.rules(VARIANT).players - 1))
    return analysis.level(lineup, VARIANT, "agent_win_rate", agent) if agent != opponent else None


def _time(seconds: float) -> str:
    return f"{seconds * 1e3:.3g} ms" if seconds >= 1e-4 else f"{seconds * 1e6:.3g} \u00b5s"


def describe(analysis: Analysis) -> Content:
    ranked: list[Any] = list(standings(analysis).assign(metric="agent_win_rate").itertuples())
    players = analysis.outline.rules(VARIANT).players
    overall = Table(
        f"Win share of a seat at mixed tables; par is {1 / players:.1%}",
        ["Agent", "Wins [95% interval]", "Games", "Time per decision"],
        [
            [row.agent, level_cell(row), f"{row.games:,}", _time(row.seconds_per_decision)]
            for row in ranked
        ],
    )
    agents = [row.agent for row in ranked]
    head_to_head = Table(
        f"Win share of one row agent against {players - 1} of the column agent",
        ["", *agents],
        [[a, *(level_cell(duel(analysis, a, b)) for b in agents)] for a in agents],
    )
    ladders = {
        family: {n: point(duel(analysis, label, YARDSTICK)) for n, label in rungs}
        for family, rungs in analysis.outline.notes["ladders"].items()
    }
    charts = [
        *forest(
            "standings",
            "Win shares with 95% intervals. The line is par.",
            {"mixed tables": {r.agent: point(r) for r in ranked}},
            "Win share of a seat, %",
            zero=100 / players,
        ),
        *curves(
            "rollouts",
            f"Strength against rollouts, at a table of {YARDSTICK}. The line is par.",
            ladders,
            "Rollouts for each decision",
            "Win share, %",
            zero=100 / players,
            log=True,
        ),
    ]
    answers = [
        Answer("Who wins?", [], table=overall),
        Answer("Head to head", [], table=head_to_head),
    ]
    return Content(answers, [Section("Strength", charts=charts)])
