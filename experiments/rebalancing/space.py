"""The layouts of the vignettes, and the freed settings, that a search may try."""

import re
from collections.abc import Iterable, Mapping, Sequence

from sim.board import is_the_banks
from sim.errors import InputError, unknown, whole_number
from sim.language import say
from sim.rules import CARD_KEYS, Rules

Layout = tuple[tuple[int, int], ...]  # for each movable vignette: its district and its party
_RANGE = re.compile(r"\s*([\w.]+)\s*=\s*(-?\d{1,6})\s*(?:\.\.|:|-)\s*(-?\d{1,6})\s*")


def parse_ranges(texts: Iterable[str]) -> dict[str, tuple[int, int]]:
    ranges = {}
    for text in texts:
        if not (match := _RANGE.fullmatch(text)):
            raise InputError(
                "--free {text}: write KEY=LOW..HIGH, as in super_ballot_value=1..5.", text=text
            )
        ranges[match[1]] = int(match[2]), int(match[3])
    return ranges


class Space:
    """Every vignette that is not pinned keeps its value, and takes any party and free district."""

    def __init__(
        self, rules: Rules, pins: Sequence[str], free: Mapping[str, tuple[int, int]]
    ) -> None:
        self.rules, self.free, board = rules, dict(free), rules.board
        try:
            pinned = {board.district(name).name for name in pins}
        except InputError as error:
            raise InputError(f"--pin: {error}") from None
        pinned |= set(filter(is_the_banks, board.names))
        self.pinned = {name: v for name, v in board.vignettes.items() if name in pinned}
        self.districts = [name for name in board.names if name not in pinned]
        movable = {name: v for name, v in board.vignettes.items() if name not in pinned}
        self.values = [value for _, value in movable.values()]
        self.start: Layout = tuple(
            (self.districts.index(name), rules.parties.index(party))
            for name, (party, _) in movable.items()
        )
        self._check_free()

    def _check_free(self) -> None:
        # The gap between parties or seats means something else at another table size.
        bounds = {
            key: about.bounds
            for key, about in self.rules.about().items()
            if about.bounds and key != "players"
        }
        for key, (low, high) in self.free.items():
            if key not in bounds:
                raise InputError(f"--free: {unknown('numeric setting', key, bounds)}")
            least, most = map(int, bounds[key])
            whole_number(say("--free {key}: the low end", key=key), low, least, most)
            whole_number(say("--free {key}: the high end", key=key), high, low, most)
            if key in CARD_KEYS and not self.rules.super_joker:
                raise InputError(
                    "--free {key} changes nothing without --set super_joker=true.", key=key
                )
        most_militants = self.free.get("starting_militants", (0, self.rules.starting_militants))[1]
        if most_militants > self.free.get("supply", (self.rules.supply,))[0]:
            raise InputError("--free: starting_militants could exceed supply. Narrow the ranges.")

    def vignettes(self, layout: Layout) -> dict[str, tuple[str, int]]:
        moved = zip(layout, self.values, strict=True)
        return self.pinned | {
            self.districts[d]: (self.rules.parties[p], value) for (d, p), value in moved
        }
