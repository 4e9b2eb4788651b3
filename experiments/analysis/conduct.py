"""How one agent plays, against how the others at its table do, from their recorded actions."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from agents.selfplay.lineup import seatings
from experiments.analysis.claims import FEWEST_GAMES
from experiments.analysis.estimator import Moments, half_width
from experiments.analysis.metrics import Sample
from experiments.design.model import Cell
from experiments.storage import ranges
from experiments.storage.audit import recorded, recorded_actions, replay_mismatch
from experiments.storage.folder import Folder
from sim.batch import Batch
from sim.kernels import kinds
from sim.kernels.layout import ELECTION, MOVEMENT
from sim.limits import MAX_VALUE
from sim.rules import Rules

# Times a game.
COUNTS = (
    *("recruits", "moves_main", "moves_others", "movement_passes", "election_passes"),
    *("negative_cards", "backs_main", "backs_ally", "backs_others"),
    *("super_moves", "super_recruits", "super_ballots", "assassinations"),
)
# Of the Jokers, and of the Super Jokers played in movement.
SHARES = ("early_joker", "late_super_joker")
MOST_GAMES = 2_000
# Enough games detect any difference. One worth telling is this large, and a fifth of the figure.
_LEAST_COUNT, _LEAST_SHARE, _LEAST_PART = 0.2, 0.1, 0.2


class Trait(NamedTuple):
    name: str
    own: float
    others: float  # for one of them
    games: int
    strength: float  # the difference, in its standard errors
    differs: bool  # beyond chance, allowing for all the traits, and by enough to notice


def _doings(rules: Rules, s: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """For an action in each game, as [trait, game]: COUNTS, SHARES, and the shares' wholes."""
    kind, party, rows = codes & 15, codes >> 4 & 7, np.arange(len(codes))
    main, ally = (party == s[role][rows, s["seat"]] for role in ("main", "ally"))
    value = np.select(
        [kind == kinds.CARD, kind == kinds.JOKER, kind == kinds.SUPER_BALLOT],
        [(codes >> 7 & 31) - MAX_VALUE, rules.joker_value, rules.super_ballot_value],
    )
    joker = kind == kinds.JOKER
    super_joker = np.isin(kind, (kinds.SUPER_MOVE, kinds.SUPER_RECRUIT, kinds.ASSASSINATE))
    doings = {
        "recruits": kind == kinds.RECRUIT,
        "moves_main": (kind == kinds.MOVE) & main,
        "moves_others": (kind == kinds.MOVE) & ~main & ~ally,
        "movement_passes": (kind == kinds.PASS) & (s["phase"] == MOVEMENT),
        "election_passes": (kind == kinds.PASS) & (s["phase"] == ELECTION),
        "negative_cards": value < 0,
        "backs_main": (value > 0) & main,
        "backs_ally": (value > 0) & ally,
        "backs_others": (value > 0) & ~main & ~ally,
        "super_moves": kind == kinds.SUPER_MOVE,
        "super_recruits": kind == kinds.SUPER_RECRUIT,
        "super_ballots": kind == kinds.SUPER_BALLOT,
        "assassinations": kind == kinds.ASSASSINATE,
        "early_joker": joker & (s["agenda_done"] == 0),
        "late_super_joker": super_joker & (s["turns_left"] <= rules.players),
    }
    return np.array([*(doings[name] for name in (*COUNTS, *SHARES)), joker, super_joker])


def _tallies(rules: Rules, seed: int, first: int, actions: list[list[int]]) -> np.ndarray:
    """`_doings` summed over each game, as [trait, game, seat]."""
    codes = np.full((max(map(len, actions)), len(actions)), -1, np.int32)
    for game, each in enumerate(actions):
        codes[: len(each), game] = each
    batch, games = Batch(rules, games=len(actions), seed=seed, first=first), np.arange(len(actions))
    tallies = np.zeros((len(COUNTS) + 2 * len(SHARES), len(actions), rules.players))
    for step in codes:
        states = batch._states
        tallies[:, games, states["seat"]] += _doings(rules, states, step) & (step >= 0)
        batch._apply(step)
    return tallies


def _sides(folder: Folder, cell: Cell) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each run of recorded games: the first agent's tallies, and the mean of the others'."""
    design, rules = folder.design, folder.design.rules(cell)
    for first, last in ranges.common(recorded(folder, cell), [(1, MOST_GAMES)]):
        actions = recorded_actions(folder, cell, first, last)
        if replay_mismatch(folder, cell, first, actions):
            continue  # another engine played them, so their actions mean nothing here
        tallies = _tallies(rules, design.seed, first, actions)
        own = tallies[:, seatings(design.seated(cell), first, len(actions)) == 0]
        yield own, (tallies.sum(axis=2) - own) / (rules.players - 1)


def _traits(moments: Moments, is_share: bool) -> Iterator[Trait]:
    if (found := moments.estimate(is_rate=is_share, is_count=not is_share)) is None:
        return
    margins = half_width(found.error, found.games, len(COUNTS) + len(SHARES))
    for name, own, others, error, margin, games in zip(
        found.subjects, *found.means, found.error, margins, found.games, strict=True
    ):
        if own + others > 0:  # neither unknown, nor something that nobody does
            least = max(_LEAST_SHARE if is_share else _LEAST_COUNT, _LEAST_PART * max(own, others))
            gap = abs(own - others)
            differs = bool(games >= FEWEST_GAMES and gap > margin and gap >= least)
            yield Trait(name, own, others, int(games), gap / error, differs)


def conduct(folder: Folder, cell: Cell) -> list[Trait]:
    """Of the first agent of a lineup, which sits there alone. Both sides share each game."""
    counts, shares = Moments([1.0, -1.0]), Moments([1.0, -1.0])
    for sides in _sides(folder, cell):
        counts.add([Sample(COUNTS, side[: len(COUNTS)]) for side in sides])
        shares.add([Sample(SHARES, *np.split(side[len(COUNTS) :], 2)) for side in sides])
    return [*_traits(counts, is_share=False), *_traits(shares, is_share=True)]
