"""What is measured. A metric is one function from a block of games to a `Sample`."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from experiments.stats import draws, suspense
from experiments.stats.block import Block
from experiments.storage import minutes
from sim.board import Board
from sim.house.combined import column
from sim.kernels.layout import NOBODY

FAVOURED, OPPOSED = "favoured", "opposed"
LEADING, TRAILING = "leading", "trailing"
LATE_ROUND = 6  # this round and later ones are counted together
_ROUNDS = [str(number) for number in range(1, suspense.MOST_ROUNDS + 1)]


class Sample(NamedTuple):
    """Arrays of [subject, game]. The estimate is sum(values) / sum(weights), or a plain mean."""

    subjects: Sequence[str]
    values: np.ndarray
    weights: np.ndarray | None = None


class Vignette(NamedTuple):
    district: str
    party: str
    opinion: int


@dataclass(frozen=True)
class Metric:
    measure: Callable[[Block], Sample]
    is_rate: bool = False  # a fraction
    is_count: bool = False  # of events that may be rare
    is_gap: bool = False  # the first half of its subjects' rates, less the second half
    compared: bool = True  # gets rows in effects.csv
    brief: bool = False  # is in the summary of `caid run`, which does not read the elections


def _each_game(measure: Callable[[Block], np.ndarray], **about: bool) -> Metric:
    return Metric(lambda block: Sample([""], measure(block)[None]), **about)


def _column(name: str, **about: bool) -> Metric:
    return _each_game(lambda block: block.games(name), **about)


def _minutes(part: Callable[..., np.ndarray], **about: bool) -> Metric:
    return _each_game(lambda block: part(block.games, block.seconds), **about)


def _decided_by(column: str) -> Metric:
    """Elections whose count would have come out otherwise without that piece."""
    return _each_game(lambda block: block.count_elections(block.elections(column)), is_count=True)


def _idle_passes(block: Block) -> np.ndarray:
    """A folder that lacks the count gets no figure."""
    counted = block.counts_idle_passes
    return block.games(minutes.IDLE_PASSES) if counted else np.full(block.size, np.nan)


def _house_seconds(block: Block) -> np.ndarray:
    has_some = block.rules.house_rules
    return block.games(minutes.HOUSE_SECONDS) if has_some else np.full(block.size, np.nan)


def _win_by(block: Block, column: str, subjects: Sequence[str]) -> Sample:
    """Wins and seats of each subject in each game. The game, not the player, is the unit."""
    chosen = block.players(column) == np.arange(len(subjects), dtype=np.int8)[:, None, None]
    return Sample(subjects, *block.wins_of(chosen))


def party_win_rate(block: Block) -> Sample:
    return _win_by(block, "main_party", block.rules.parties)


def ally_win_rate(block: Block) -> Sample:
    return _win_by(block, "ally_party", block.rules.parties)


def agent_win_rate(block: Block) -> Sample:
    return _win_by(block, "agent", block.agents)


def seat_win_rate(block: Block) -> Sample:
    seats = [str(seat + 1) for seat in range(block.rules.players)]
    return Sample(seats, block.players("win"))


def turn_win_rate(block: Block) -> Sample:
    """By place in the last round's turn order, where the starter's place is 1."""
    places, wins = [str(place + 1) for place in range(block.rules.players)], block.players("win")
    if block.last_order is None:
        return Sample(places, np.full(wins.shape, np.nan))
    return Sample(places, np.take_along_axis(wins, block.last_order, axis=0))


def holder_win_rate(block: Block) -> Sample:
    """Of the seats that hold a Super Joker; of all seats if none does."""
    seats = [seat - 1 for seat in block.rules.holders] or slice(None)
    return Sample([""], block.players("win")[seats].mean(axis=0)[None])


def draw_win_rate(block: Block) -> Sample:
    """Of the players with each trait of the deal, and of those without it."""
    subjects = [f"{trait}: {has}" for has in ("yes", "no") for trait in draws.TRAITS]
    return Sample(subjects, *block.wins_by_draw)


def draw_gap(block: Block) -> Sample:
    return Sample(draws.TRAITS, *block.wins_by_draw)


def backed_win_rate(block: Block) -> Sample:
    """By how many rivals have the player's main party as their ally."""
    mains, allies = block.players("main_party"), block.players("ally_party")
    counts = np.arange(block.rules.players, dtype=np.int8)
    chosen = draws.backers(mains, allies) == counts[:, None, None]
    return Sample(list(map(str, counts)), *block.wins_of(chosen))


def district_subject(district: str, party: str) -> str:
    return sys.intern(f"{district}: {party}")  # a large study keeps each in thousands of rows


def district_hold_rate(block: Block) -> Sample:
    rules = block.rules
    held = block.holders[:, None, :] == np.arange(len(rules.parties), dtype=np.int8)[:, None]
    subjects = [district_subject(d, party) for d in rules.board.names for party in rules.parties]
    return Sample(subjects, held.reshape(-1, block.size))


def vignettes_of(board: Board) -> list[Vignette]:
    return [Vignette(name, party, value) for name, (party, value) in board.vignettes.items()]


def vignette_hold_rate(block: Block) -> Sample:
    """How often a vignette's party ends up holding its district, whether `opinion` is on or not."""
    return hold_rate(block, vignettes_of(block.rules.board))


def hold_rate(block: Block, vignettes: Sequence[Vignette]) -> Sample:
    held: dict[str, list[np.ndarray]] = {FAVOURED: [], OPPOSED: []}
    names, parties = block.rules.board.names, block.rules.parties
    for district, party, opinion in vignettes:
        holder = block.holders[names.index(district)]
        held[FAVOURED if opinion > 0 else OPPOSED].append(holder == parties.index(party))
    sides = [side for side in held if held[side]]
    values = np.array([np.mean(held[side], axis=0) for side in sides])
    return Sample(sides, values.reshape(len(sides), block.size))


def super_jokers_by_round(block: Block) -> Sample:
    game, effect, round_ = (block.column("super_jokers", c) for c in ("game", "effect", "round"))
    subject = effect * LATE_ROUND + np.minimum(round_, LATE_ROUND) - 1
    subjects = [f"{name}: {i + 1}" for name in block.effects for i in range(LATE_ROUND)]
    plays = np.zeros(len(subjects) * block.size, np.int16)
    np.add.at(plays, subject * block.size + (game - block.first), np.int16(1))
    return Sample(subjects, plays.reshape(-1, block.size))


def effect_share(block: Block) -> Sample:
    """Of the Super Joker's plays, for each effect that the rules allow."""
    effects = block.rules.super_joker_effects if block.rules.holders else ()
    columns = [each.column for each in block.rules.effects if each.name in effects]
    plays = np.array([block.games(name) for name in columns], float).reshape(-1, block.size)
    return Sample(effects, plays, np.broadcast_to(plays.sum(axis=0), plays.shape))


def house_actions(block: Block) -> Sample:
    """How often each action that a house rule adds is taken in a game."""
    actions = block.rules.house.actions
    counts = np.array([block.games(column(each)) for each in actions]).reshape(-1, block.size)
    return Sample([each.name for each in actions], counts)


def undecided(block: Block) -> Sample:
    """The share of elections that place no Representative."""
    lost = block.count_elections(block.elections("winner") == NOBODY)
    return Sample([""], lost[None], block.games("elections")[None])


def winning_margin(block: Block) -> np.ndarray:
    """Points between the first and the second: 0 also when a tie-break names one winner."""
    points = block.players("points")
    first, second = points[:2].max(axis=0), points[:2].min(axis=0)
    for other in points[2:]:  # far quicker than sorting each game
        first, second = np.maximum(first, other), np.maximum(second, np.minimum(first, other))
    return first - second


def shared_win(block: Block) -> np.ndarray:
    return (block.players("win") > 0).sum(axis=0, dtype=np.int8) > 1


def tie_broken(block: Block) -> np.ndarray:
    """Whether the leaders were level on points, and a tie-break named one winner."""
    return (winning_margin(block) == 0) & ~shared_win(block)


def vacant(block: Block) -> np.ndarray:
    """The share of the districts that have no Representative at the end."""
    return (block.holders == NOBODY).mean(axis=0)


def _by_round(measure: Callable[[Block], np.ndarray], **about: bool) -> Metric:
    """A metric of the points by round. Games that another engine scored get no figure."""

    def checked(block: Block) -> np.ndarray:
        return measure(block) if suspense.is_rebuilt(block) else np.full(block.size, np.nan)

    return _each_game(checked, **about)


def _by_standing(
    subjects: Sequence[str], measure: Callable[[Block], suspense.Shares], **about: bool
) -> Metric:
    """Likewise, a win rate that goes by who led."""

    def checked(block: Block) -> Sample:
        wins, chances = measure(block)
        return Sample(subjects, wins, chances * suspense.is_rebuilt(block))

    return Metric(checked, is_rate=True, **about)


METRICS: dict[str, Metric] = {
    "rounds": _column("rounds", brief=True),
    "elections": _column("elections", brief=True),
    "decisions": _column("decisions", brief=True),
    "minutes": _minutes(minutes.minutes, brief=True),
    "play_minutes": _minutes(minutes.play_minutes),
    "handling_minutes": _minutes(minutes.handling_minutes),
    "truncated": _column("truncated", is_rate=True, brief=True),
    **{name: _column(name, is_count=True, brief=True) for name in minutes.SUPER_JOKER_COLUMNS},
    **{name: _column(name) for name in minutes.OTHER_COUNTS},
    minutes.IDLE_PASSES: _each_game(_idle_passes, is_count=True),
    minutes.HOUSE_SECONDS: _each_game(_house_seconds, compared=False),
    "party_win_rate": Metric(party_win_rate, is_rate=True, brief=True),
    "seat_win_rate": Metric(seat_win_rate, is_rate=True, brief=True),
    "turn_win_rate": Metric(turn_win_rate, is_rate=True, brief=True),
    "ally_win_rate": Metric(ally_win_rate, is_rate=True),
    "agent_win_rate": Metric(agent_win_rate, is_rate=True, brief=True),
    "holder_win_rate": Metric(holder_win_rate, is_rate=True),
    "district_hold_rate": Metric(district_hold_rate, is_rate=True),
    "vignette_hold_rate": Metric(vignette_hold_rate, is_rate=True),
    "draw_win_rate": Metric(draw_win_rate, is_rate=True, compared=False),
    "backed_win_rate": Metric(backed_win_rate, is_rate=True, compared=False),
    "draw_gap": Metric(draw_gap, is_rate=True, is_gap=True),
    "winning_margin": _each_game(winning_margin),
    "shared_wins": _each_game(shared_win, is_rate=True),
    "tie_broken": _each_game(tie_broken, is_rate=True),
    "vacant": _each_game(vacant, is_rate=True),
    "undecided": Metric(undecided, is_rate=True, compared=False),
    "effect_share": Metric(effect_share, is_rate=True, compared=False),
    "house_actions": Metric(house_actions, is_count=True, compared=False, brief=True),
    "lead_changes": _by_round(suspense.lead_changes, is_count=True),
    "comebacks": _by_round(suspense.comeback, is_rate=True),
    "settled_at": _by_round(suspense.settled_at, is_rate=True),
    "standing_win_rate": _by_standing([LEADING, TRAILING], suspense.standing_wins),
    "lead_edge": _by_standing([""], suspense.standing_wins, is_gap=True),
    "lead_held": _by_standing([""], suspense.leads_held),
    "leader_win_rate": _by_standing(_ROUNDS, suspense.leader_wins, compared=False),
    "vignette_decided": _decided_by("vignette_decided"),
    "ballot_decided": _decided_by("ballot_decided"),
    "super_jokers_by_round": Metric(super_jokers_by_round, is_count=True, compared=False),
}
