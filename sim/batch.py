"""Many games stepped together, with actions as integer codes."""

import copy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sim.actions import Action, codebook
from sim.errors import IllegalActionError, InputError, whole_number
from sim.faults import check_faults
from sim.kernels import entries, layout
from sim.kernels.layout import Array
from sim.kernels.observation import TALLY
from sim.limits import MAX_GAME, MAX_SEED
from sim.observations import Masks
from sim.packing import pack
from sim.rules import Rules
from sim.standings import standings


def checked_rules(rules: Rules | None) -> Rules:
    if rules is not None and not isinstance(rules, Rules):
        raise InputError(f"rules must be a Rules, as from load_rules(path), not {rules!r:.80}.")
    return rules or Rules()


def dealt(packed: Array, seed: int, first: int, games: int) -> Array:
    """Games `first` onwards, set up but with no round announced."""
    seed = whole_number("seed", seed, 0, MAX_SEED)
    first = whole_number("the game's number", first, 1, MAX_GAME)
    states = layout.records(layout.STATE, whole_number("games", games, 1, MAX_GAME - first + 1))
    entries.deal_games(states, packed, seed, first)
    return states


def legal_codes(states: Array, packed: Array) -> NDArray[np.int32]:
    width = entries.list_legal(states, packed, np.empty((len(states), 0), np.int32))
    codes = np.full((len(states), width), -1, np.int32)
    entries.list_legal(states, packed, codes)
    return codes


class Batch:
    """So many `games` under the same `rules`, which step together. It suits training a model.

    They are the games of a `seed` from the number `first` on, and each is dealt as `Game` deals it.

    Example:
        batch = Batch(games=100)
        while not batch.is_over.all():
            batch.step(batch.legal_actions()[:, 0])
    """

    def __init__(
        self, rules: Rules | None = None, *, games: int, seed: int = 0, first: int = 1
    ) -> None:
        self.rules = checked_rules(rules)
        self._packed, self._codebook = pack(self.rules), codebook(self.rules)
        self._states = dealt(self._packed, seed, first, games)
        self._tallies, self._first = layout.records(TALLY, len(self._states)), first
        self._legal: NDArray[np.int32] | None = None
        self._masks: Masks | None = None
        while (waiting := np.isin(self._states["phase"], layout.AUTOMATIC)).any():
            states = self._states[waiting]
            entries.proceed(states, self._packed)
            self._states[waiting] = states
        check_faults(self._states, first, self.rules)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _packed=pack(state["rules"]))

    def __len__(self) -> int:
        return len(self._states)

    def __copy__(self) -> "Batch":
        """A copy has games of its own, as a list's copy has places of its own."""
        return copy.deepcopy(self, {id(self.rules): self.rules})

    @property
    def is_over(self) -> NDArray[np.bool_]:
        """For each game, whether it has ended."""
        return self._states["phase"] == layout.GAME_OVER

    @property
    def seats(self) -> NDArray[np.int32]:
        """The seat to act in each game, or 0 where it is over."""
        return np.where(self.is_over, 0, self._states["seat"].astype(np.int32) + 1)

    @property
    def points(self) -> NDArray[np.int64]:
        """Points as they stand: a row for each game, a column for each seat."""
        return standings(self._states, self._packed)[0]

    @property
    def wins(self) -> NDArray[np.float64]:
        """Shares of the win, laid out as `points`; zero in games that are not over."""
        return standings(self._states, self._packed)[1] * self.is_over[:, None]

    def legal_actions(self) -> NDArray[np.int32]:
        """Return a read-only row of action codes for each game, padded with -1.

        Example:
            Batch(games=3).legal_actions()
        """
        if self._legal is None:
            self._legal = legal_codes(self._states, self._packed)
            check_faults(self._states, self._first, self.rules)
        self._legal.flags.writeable = False
        return self._legal

    def describe(self, code: int) -> Action:
        """Return the `Action` that a `code` stands for.

        Example:
            batch = Batch(games=3)
            batch.describe(batch.legal_actions()[0, 1])
        """
        return self._codebook[code]

    def step(self, actions: ArrayLike) -> None:
        """Apply `actions`, which has one code for each game. If any is illegal, no game changes.

        Example:
            batch = Batch(games=3)
            batch.step(batch.legal_actions()[:, 0])
        """
        codes = self._one_each(actions, "step", "codes")
        legal = (self.legal_actions() == codes[:, None]).any(axis=1) & (codes >= 0)
        if (wrong := np.flatnonzero(~legal & ~self.is_over)).size:
            raise IllegalActionError(f"code {codes[wrong[0]]} is not legal at index {wrong[0]}.")
        self._apply(codes.astype(np.int32))

    def observations(self) -> NDArray[np.float32]:
        """Return a row of numbers for each game, as the seat to act sees it.

        A game that is over is shown as seat 1 sees it.

        Example:
            Batch(games=3).observations().shape
        """
        viewers = np.maximum(self.seats - 1, 0, dtype=np.int32)
        rows = np.empty((len(self), entries.encoding_sizes(self._packed)[0]), np.float32)
        entries.observe(self._states, self._packed, self._tallies, viewers, rows)
        return rows

    def action_masks(self) -> NDArray[np.int8]:
        """Return a row for each game, with a 1 at the index of each legal action.

        Example:
            Batch(games=3).action_masks().sum(axis=1)
        """
        return self._masked().legal.copy()

    def _masked(self) -> Masks:
        if self._masks is None:
            masks = Masks.blank(len(self), entries.encoding_sizes(self._packed)[1])
            entries.legal_masks(self._states, self._packed, *masks)
            check_faults(self._states, self._first, self.rules)
            self._masks = masks
        return self._masks

    def step_indices(self, indices: ArrayLike) -> None:
        """Play `indices`, one from each game's mask. If any is illegal, no game changes.

        Example:
            batch = Batch(games=3)
            batch.step_indices(batch.action_masks().argmax(axis=1))
        """
        indices = self._one_each(indices, "step_indices", "indices")
        legal, codes = self._masked()
        known = (indices >= 0) & (indices < legal.shape[1])
        chosen = np.arange(len(self)), indices * known
        if (wrong := np.flatnonzero(~(known & (legal[chosen] == 1) | self.is_over))).size:
            raise IllegalActionError(f"index {indices[wrong[0]]} is not legal in row {wrong[0]}.")
        self._apply(codes[chosen])

    def _one_each(self, values: ArrayLike, method: str, what: str) -> NDArray[np.integer]:
        array = np.asarray(values)
        if array.shape != (len(self),) or array.dtype.kind not in "iu":
            raise InputError(f"{method} needs {len(self)} integer {what}, one for each game.")
        return array

    def _apply(self, codes: NDArray[np.int32]) -> None:
        entries.apply_all(self._states, self._packed, self._tallies, codes)
        self._legal = self._masks = None
        check_faults(self._states, self._first, self.rules)
