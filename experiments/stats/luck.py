"""How much of a game's result the deal and the lots account for, and which draw matters most.

Each player's share of the win is regressed on what that player drew. The share of the variance
that this explains is a floor, since a draw may also matter in ways that no regressor describes.
"""

import functools
import weakref
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from agents.selfplay.playing import GameError, Played, play, play_again
from agents.spec import parse_agent
from experiments.plan.model import Cell
from experiments.stats import draws
from experiments.stats.block import Block
from experiments.stats.estimator import FEWEST_GAMES
from experiments.storage.audit import recorded_actions
from experiments.storage.folder import Folder
from experiments.storage.stored_cell import StoredCell
from sim.batch import dealt
from sim.kernels import entries
from sim.packing import pack, without_idle_settings
from sim.rules import Rules

ALLIES, PARTY, STARTER, CARDS, LOTS, CITY = "allies", "party", "starter", "cards", "lots", "city"
_MOST_GAMES = 1000  # which give the share to within about 3 percentage points
_FEWEST_RECORDED = 200  # for the lots in elections, which only a replay shows
_LUCKIEST = 0.1  # of the players
_NOBODY_PLAYS = {"movement_laps": 0, "card_laps": 0, "voting": "laps", "super_joker": False}


class Draw(NamedTuple):
    share: float  # of the variance, beyond what the draws before it explain
    unlucky: float  # the win rate of the tenth of the players that it favours least
    lucky: float  # and of the tenth that it favours most


class Luck(NamedTuple):
    share: float
    error: float
    games: int
    draws: dict[str, Draw]


def _each_value(values: np.ndarray, count: int) -> np.ndarray:
    """A yes-or-no regressor for each value, as [value, seat, game]."""
    return values == np.arange(count)[:, None, None]


def _allies(block: Block) -> np.ndarray:
    mains, allies = block.players("main_party"), block.players("ally_party")
    sharing = (allies[:, None] == allies[None]).sum(axis=1)
    backers = _each_value(draws.backers(mains, allies), block.rules.players)
    return np.concatenate([backers, [draws.backers(allies, mains), sharing]])


def _first_hands(block: Block, seed: int) -> np.ndarray:
    """The strength of the cards that each player first draws from the shared pile."""
    packed = pack(block.rules.without_house_rules)
    states = dealt(packed, seed, block.first, block.size)
    entries.proceed(states, packed)
    return np.abs(states["pile"]["drawn"][:, : block.rules.players]).sum(axis=2).T[None]


def _won_by_lot(block: Block, played: Played) -> np.ndarray:
    """The points that the lots in elections gave each player, above what they give on average."""
    rules, rows = block.rules, played.elections
    drawn = np.flatnonzero(rows["tied"])
    parties, game = np.arange(len(rules.parties)), block.election_game[drawn]
    tied = rows["tied"][drawn, None] >> parties & 1
    surprise = (rows["winner"][drawn, None] == parties) - tied / tied.sum(axis=1, keepdims=True)
    worth = np.array([each.points for each in rules.board.districts])[rows["district"][drawn]]
    by_party = np.zeros((block.size, len(parties)))
    np.add.at(by_party, game, surprise * worth[:, None])
    main, ally = (
        np.take_along_axis(by_party.T, block.players(column), axis=0)
        for column in ("main_party", "ally_party")
    )
    return (rules.main_points * main + rules.ally_points * ally)[None]


def _replayed(block: Block, cell: StoredCell) -> Played | None:
    """None if this engine plays the recorded actions to another result."""
    actions = recorded_actions(cell, block.first, block.first + block.size - 1)
    try:
        played = play_again(cell.rules, cell.seated, cell.seed, block.first, actions)
    except GameError:
        return None
    return played if np.array_equal(played.elections["winner"], block.elections("winner")) else None


@functools.lru_cache(maxsize=16)  # versions of the card share these games
def _left_alone(rules: Rules, seed: int, first: int, games: int) -> np.ndarray:
    return play(rules, (parse_agent("random"),) * rules.players, seed, first, games).outcomes


def _regressors(block: Block, cell: StoredCell, recorded: bool) -> Iterator[tuple[str, np.ndarray]]:
    """Those of each draw, as [regressor, seat, game]. There are none if another engine dealt."""
    rules, seats = block.rules, slice(block.rules.players)
    idle = without_idle_settings(rules.without_house_rules.replace(**_NOBODY_PLAYS))
    alone = _left_alone(idle, cell.seed, block.first, block.size)
    if not np.array_equal(alone["main"][:, seats].T, block.players("main_party")):
        return
    if rules.ally_points:
        yield ALLIES, _allies(block)
    if rules.opinion and rules.board.vignettes:
        yield PARTY, _each_value(block.players("main_party"), len(rules.parties))
    if rules.turn_order == "lot" and block.last_order is not None:
        yield STARTER, _each_value(block.last_order.argsort(axis=0), rules.players)
    if rules.card_deck:
        yield CARDS, _first_hands(block, cell.seed)
    if recorded and not rules.house_rules and (played := _replayed(block, cell)):
        yield LOTS, _won_by_lot(block, played)
    # The pieces as dealt are summed up by how the game would end if nobody ever played.
    yield CITY, np.array([alone["win"][:, seats].T, alone["points"][:, seats].T])


def _centred(values: np.ndarray) -> np.ndarray:
    """Without each seat's own advantage, which is no luck, and relative to its rivals."""
    values = values - values.mean(axis=-1, keepdims=True)
    return values - values.mean(axis=-2, keepdims=True)


def _fitted(regressors: np.ndarray, wins: np.ndarray) -> tuple[np.ndarray, int]:
    """The least-squares fit of the centred wins, and how many free parameters it has."""
    columns = _centred(regressors).reshape(len(regressors), -1).T
    slopes, _, rank, _ = np.linalg.lstsq(columns, wins.ravel(), rcond=1e-9)
    return (columns @ slopes).reshape(wins.shape), int(rank)


def _luck(block: Block, cell: StoredCell, recorded: bool) -> Luck | None:
    wins, regressors = block.players("win"), dict(_regressors(block, cell, recorded))
    centred, freedom = _centred(wins), (block.size - 1) * (block.rules.players - 1)
    total = (centred**2).sum(axis=0)  # of each game
    if not regressors or total.sum() < 1e-9:
        return None
    found: dict[str, Draw] = {}
    share = 0.0
    for name, own in regressors.items():
        fit, rank = _fitted(np.concatenate([regressors[each] for each in (*found, name)]), centred)
        left = ((centred - fit) ** 2).sum(axis=0)
        # Adjusted, since any regressor explains a little by chance.
        before, share = share, 1 - left.sum() / total.sum() * freedom / max(freedom - rank, 1)
        favour = _fitted(own, centred)[0]
        low, high = np.quantile(favour, [_LUCKIEST, 1 - _LUCKIEST])
        found[name] = Draw(share - before, wins[favour <= low].mean(), wins[favour >= high].mean())
    influence = (left - left.sum() / total.sum() * total) / total.mean()
    error = np.hypot(influence.std() / np.sqrt(block.size), np.sqrt(2 * rank) / freedom)
    return Luck(float(share), float(error), block.size, found)


_found: weakref.WeakKeyDictionary[StoredCell, dict[tuple[int, int, bool], Luck | None]]
_found = weakref.WeakKeyDictionary()  # every stage of a study asks again


def luck_of(folder: Folder, cell: Cell) -> Luck | None:
    """The luck in a cell's first games. It is None if they are too few, or always end alike."""
    if not (stored := folder.coverage(cell)):
        return None
    first, last = stored[0][0], min(stored[0][1], stored[0][0] + _MOST_GAMES - 1)
    start, end = next(iter(folder.recorded(cell)), (0, 0))
    recorded = start == first and end >= min(last, first + _FEWEST_RECORDED - 1)
    last = min(last, end) if recorded else last
    if last - first + 1 < FEWEST_GAMES:
        return None
    known = _found.setdefault(folder.cells[cell], {})
    if (first, last, recorded) not in known:
        block = Block.of(folder, cell, first, last, folder.design.seconds)
        known[first, last, recorded] = _luck(block, folder.cells[cell], recorded)
    return known[first, last, recorded]
