"""Actions by name, and their integer codes."""

import functools
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.errors import IllegalActionError
from sim.kernels import kinds
from sim.kernels.kinds import Kind
from sim.kernels.super_joker import KINDS
from sim.language import ENGLISH, translations
from sim.limits import MAX_VALUE
from sim.rules import Rules

_Names = tuple[str, ...]
_WORDS = {kind.name: kind.words for kind in KINDS.values()}
_CODES = 1 << 17  # see `kinds.encode`
_decode = getattr(kinds.decode, "py_func", kinds.decode)


@dataclass(frozen=True, slots=True)
class Action:
    """One decision of one player.

    Its `kind` is a word such as "move", "recruit", "card" or "pass". The other fields are None
    unless that kind needs them. `party` is the militant's or the candidate's. A militant moves from
    `origin`, and it goes or is recruited `to` a district. An assassination has a `district`.
    `value` is a card's, and `rival` is a seat that a house rule's action names.

    Example:
        Action("move", party="Elves", origin="Docks", to="Market")
    """

    kind: str
    party: str | None = None
    origin: str | None = None
    to: str | None = None
    district: str | None = None
    value: int | None = None
    rival: int | None = field(default=None, repr=False)  # a seat, which a house rule may name
    _words: str = field(default="", repr=False, compare=False, kw_only=True)  # of such an action

    def __str__(self) -> str:
        return self._said(ENGLISH)

    def _said(self, language: str) -> str:
        if not (words := _WORDS.get(self.kind, self._words)):
            return repr(self)
        say = translations(language).gettext
        card = say("a face-down card") if self.value is None else f"{self.value:+}"
        names = {name: getattr(self, name) for name in ("party", "origin", "to", "district")}
        return say(words).format(card=card, value=self.value, rival=self.rival, **names)

    def as_dict(self) -> dict[str, Any]:
        """Return the fields that apply, under the names of `caid replay --json`.

        Example:
            Action("card", party="Elves", value=2).as_dict()
        """
        fields = {
            "kind": self.kind,
            "party": self.party,
            "from": self.origin,
            "to": self.to,
            "district": self.district,
            "value": self.value,
            "rival": self.rival,
        }
        return {name: value for name, value in fields.items() if value is not None}


class Codebook(dict[int, Action]):
    """The Action of each code, worked out on first use."""

    def __init__(self, parties: _Names, districts: _Names, known: tuple[Kind, ...]) -> None:
        self._parties, self._districts, self._kinds = parties, districts, known
        self._codes_by_id: dict[int, int] = {}
        self._table = np.full(
            _CODES * max(len(known) - len(KINDS), 1), None
        )  # the same, for looking many up at once

    def actions(self, codes: NDArray[np.integer]) -> list[Action]:
        known = self._table.take(codes).tolist()
        return known if all(known) else [self[code] for code in codes.tolist()]

    def own_code(self, action: Action) -> int | None:
        """The code of one of its very objects. Comparing them by value is slow."""
        code = self._codes_by_id.get(id(action))
        return code if code is not None and self[code] is action else None

    def __reduce__(self) -> tuple[Any, ...]:
        return _codebook, (self._parties, self._districts, self._kinds)

    def __missing__(self, code: int) -> Action:
        code = int(code)  # the Action is kept for every game, and must hold no numpy number
        _, *numbers = _decode(code)
        fields: dict[str, Any] = {}
        try:
            place = min(code & 15, kinds.FIRST_HOUSE_KIND) + (code >> 17)  # as `full_kind`
            kind = self._kinds[place if code >= 0 else len(self._kinds)]
            for name, number in zip(kind.fields, numbers, strict=True):
                if name in ("value", "rival"):
                    fields[name] = number - MAX_VALUE if name == "value" else number + 1
                elif name is not None:
                    fields[name] = (self._parties if name == "party" else self._districts)[number]
        except LookupError:
            raise IllegalActionError(f"{code} is not the code of an action.") from None
        action = self[code] = Action(kind.name, **fields, _words=kind.words)
        if code < len(self._table):
            self._table[code], self._codes_by_id[id(action)] = action, code
        return action


@functools.lru_cache(maxsize=16)
def _codebook(parties: _Names, districts: _Names, known: tuple[Kind, ...]) -> Codebook:
    return Codebook(parties, districts, known)


def codebook(rules: Rules) -> Codebook:
    """Games share one, so that each Action is made once."""
    return _codebook(rules.parties, rules.board.names, tuple(rules.kinds.values()))
