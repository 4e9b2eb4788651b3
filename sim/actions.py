"""Actions by name, and their integer codes."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.errors import IllegalActionError
from sim.kernels import kinds
from sim.kernels.super_joker import KINDS
from sim.language import ENGLISH, translations
from sim.limits import MAX_VALUE
from sim.rules import Rules

_WORDS = {kind.name: kind.words for kind in KINDS.values()}
_CODES = 1 << 17  # see `kinds.encode`
_decode = getattr(kinds.decode, "py_func", kinds.decode)


@dataclass(frozen=True, slots=True)
class Action:
    """One decision, as in `Action("move", party="Elves", origin="Docks", to="Market")`."""

    kind: str
    party: str | None = None
    origin: str | None = None
    to: str | None = None
    district: str | None = None
    value: int | None = None

    def __str__(self) -> str:
        return self._said(ENGLISH)

    def _said(self, language: str) -> str:
        if self.kind not in _WORDS:
            return repr(self)
        say = translations(language).gettext
        card = say("a face-down card") if self.value is None else f"{self.value:+}"
        names = {name: getattr(self, name) for name in ("party", "origin", "to", "district")}
        return say(_WORDS[self.kind]).format(card=card, **names)

    def as_dict(self) -> dict[str, Any]:
        """The fields that this kind has, under the names of `caid replay --json`."""
        fields = {
            "kind": self.kind,
            "party": self.party,
            "from": self.origin,
            "to": self.to,
            "district": self.district,
            "value": self.value,
        }
        return {name: value for name, value in fields.items() if value is not None}


class Codebook(dict[int, Action]):
    """The Action of each code, worked out on first use."""

    def __init__(self, parties: tuple[str, ...], districts: tuple[str, ...]) -> None:
        self._parties, self._districts = parties, districts
        self._codes_by_id: dict[int, int] = {}
        self._table = np.full(_CODES, None)  # the same, for looking many up at once

    def actions(self, codes: NDArray[np.integer]) -> list[Action]:
        known = self._table.take(codes).tolist()
        return known if all(known) else [self[code] for code in codes.tolist()]

    def own_code(self, action: Action) -> int | None:
        """The code of one of its very objects. Comparing them by value is slow."""
        code = self._codes_by_id.get(id(action))
        return code if code is not None and self[code] is action else None

    def __reduce__(self) -> tuple[Any, ...]:
        return _codebook, (self._parties, self._districts)

    def __missing__(self, code: int) -> Action:
        code = int(code)  # the Action is kept for every game, and must hold no numpy number
        kind, *numbers = _decode(code)
        fields: dict[str, Any] = {}
        try:
            name, holds = KINDS[kind].name, KINDS[kind].fields
            for field, number in zip(holds, numbers, strict=True):
                if field == "value":
                    fields[field] = number - MAX_VALUE
                elif field is not None:
                    fields[field] = (self._parties if field == "party" else self._districts)[number]
        except LookupError:
            raise IllegalActionError(f"{code} is not the code of an action.") from None
        action = self[code] = Action(name, **fields)
        if 0 <= code < _CODES:
            self._table[code], self._codes_by_id[id(action)] = action, code
        return action


@functools.lru_cache(maxsize=16)
def _codebook(parties: tuple[str, ...], districts: tuple[str, ...]) -> Codebook:
    return Codebook(parties, districts)


def codebook(rules: Rules) -> Codebook:
    """Games share one, so that each Action is made once."""
    return _codebook(rules.parties, rules.board.names)
