"""The scorer and the evaluator that an agent is handed. A search knows nothing else of them."""

from collections.abc import Callable
from dataclasses import dataclass

from agents.runtime.jit import call_at
from agents.runtime.records import MAX_OFFERS
from sim.kernels.chance import below
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import Array, Key, Record
from sim.kernels.legality import next_legal
from sim.rules import Rules
from sim.settings import Settings

LEVEL = 1e-9  # scores this close are equal


@dataclass(frozen=True)
class Guide:
    """Both functions take `(s, r, a, weights, pad)`, are compiled, and return 0."""

    scorer: Callable[..., int]  # calls `offer`, reading only what the seat to act can see
    evaluator: Callable[..., int] | None  # writes each seat's share of the win to `pad.result`
    options: Settings  # fields of `a`, unless the agent has an option of that name
    prepare: Callable[[Record, Rules], None]  # fills in the tables of `a`
    # Takes the history too, and leaves in `pad.reading` the guesses that the other two use.
    reader: Callable[..., int] | None = None


@inlined
def offer(offers: Record, action: int, score: float) -> None:
    at = offers.count
    if 0 <= at < MAX_OFFERS:
        offers.action[at], offers.score[at], offers.count = action, score, at + 1
        offers.best = max(offers.best, score)


@kernel
def _offer_all(s: Record, r: Record, offers: Record) -> None:
    """With nothing legal it offers the negative code, which the engine reports."""
    action, n = next_legal(s, r, 0)
    offer(offers, action, 0.0)
    while action >= 0:
        action, n = next_legal(s, r, n)
        if action >= 0:
            offer(offers, action, 0.0)


@inlined
def _score(s: Record, r: Record, a: Record, weights: Array, pad: Record, wants_all: bool) -> None:
    pad.offers.count, pad.offers.best, pad.offers.wants_all = 0, -1e9, wants_all
    call_at(a.scorer, (s, r, a, weights, pad))
    if pad.offers.count == 0:
        _offer_all(s, r, pad.offers)


@inlined
def score_actions(s: Record, r: Record, a: Record, weights: Array, pad: Record) -> None:
    """Fill `pad.offers`. If the scorer likes nothing that is legal, all that is legal is level."""
    _score(s, r, a, weights, pad, True)


@inlined
def best_action(s: Record, r: Record, a: Record, weights: Array, pad: Record, key: Key) -> int:
    """Equal scores are settled by lot, so that no party or district is favoured."""
    _score(s, r, a, weights, pad, False)
    offers = pad.offers
    level, bar = 0, offers.best - LEVEL
    for i in range(offers.count):
        offers.action[level] = offers.action[i]
        level += offers.score[i] >= bar
    return offers.action[below(key, level)]


@inlined
def evaluate(w: Record, r: Record, a: Record, weights: Array, pad: Record) -> None:
    call_at(a.evaluator, (w, r, a, weights, pad))
