"""Nudges: a simple bias that a person could copy, as in `learned:nudge=recruit.main@1+3`.

Each adds to the log odds of a kind of action, for some party and in some round. The player still
picks its moment, and the best action of that kind.
"""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.errors import InputError, unknown
from sim.kernels.jit import kernel
from sim.kernels.kinds import decode
from sim.kernels.layout import Record
from sim.kernels.scoring import rounds_left
from sim.kernels.super_joker import KINDS

ROLES = ("main", "ally", "other")
LAST, ROUNDS = "last", 9
SHAPE = (16, len(ROLES), ROUNDS + 1)  # [kind, role, round]; round 0 stands for the last
_KINDS = {kind.name: code for code, kind in KINDS.items()}
_FORM = re.compile(rf"(\w+)(?:\.(\w+))?(?:@([1-{ROUNDS}]|{LAST}))?([+-]\d{{1,3}}(?:\.\d+)?)")


class Nudge(NamedTuple):
    kind: str
    by: float
    role: str = ""  # of the party that the action names; any if blank
    round: str = ""

    def __str__(self) -> str:
        role, when = f".{self.role}" if self.role else "", f"@{self.round}" if self.round else ""
        return f"{self.kind}{role}{when}{self.by:+g}"


def parse_nudges(text: str) -> list[Nudge]:
    nudges = []
    for word in text.split():
        if not (found := _FORM.fullmatch(word)):
            raise InputError(
                "write a nudge as recruit+2 or recruit.main@1-3, not {word!r}.", word=word
            )
        kind, role, when, by = found.groups("")
        if kind not in _KINDS:
            raise InputError(unknown("kind of action", kind, _KINDS))
        if role and role not in ROLES:
            raise InputError(unknown("party", role, ROLES))
        if role and not KINDS[_KINDS[kind]].fields[0]:
            raise InputError("{kind} names no party, so leave out .{role}.", kind=kind, role=role)
        nudges.append(Nudge(kind, float(by), role, when))
    return nudges


def nudge_table(text: str) -> NDArray[np.float32]:
    table = np.zeros(SHAPE, np.float32)
    for kind, by, role, when in parse_nudges(text):
        roles = ROLES.index(role) if role else slice(None)
        rounds = 0 if when == LAST else int(when) if when else slice(1, None)
        table[_KINDS[kind], roles, rounds] += by
    return table


@kernel
def nudge(s: Record, r: Record, a: Record, offers: Record) -> None:
    offers.best, is_last = -1e9, rounds_left(s, r) == 0
    for i in range(offers.count):
        kind, party, _, _ = decode(offers.action[i])
        role = 0 if party == s.main[s.seat] else 1 if party == s.ally[s.seat] else 2
        offers.score[i] += a.nudges[kind, role, min(s.round_number, ROUNDS)]
        offers.score[i] += a.nudges[kind, role, 0] * is_last
        offers.best = max(offers.best, offers.score[i])
