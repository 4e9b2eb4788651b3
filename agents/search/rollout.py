"""Short rollouts: every seat takes the scorer's best action to the horizon, which is evaluated."""

from agents.runtime.guide import best_action, evaluate
from sim.kernels.chance import draw
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import ELECTION, GAME_OVER, Array, Key, Record
from sim.kernels.rounds import apply
from sim.limits import MAX_DECISIONS


@inlined
def within_horizon(w: Record, a: Record, start: Record) -> bool:
    is_sound = not w.fault and w.decisions < MAX_DECISIONS
    if a.horizon:
        is_near = w.round_number < start.round_number + a.horizon
    else:
        is_near = (
            w.face_down_since == start.face_down_since and w.round_number == start.round_number
        )
        is_near &= (w.phase == ELECTION) == (start.phase == ELECTION)
    return is_sound and w.phase != GAME_OVER and is_near


@kernel
def roll_out(r: Record, a: Record, weights: Array, pad: Record, key: Key) -> None:
    """Play the pad's world on, and leave each seat's outcome in `pad.result`."""
    w = pad.world
    while within_horizon(w, a, pad.seen):
        apply(w, r, best_action(w, r, a, weights, pad, draw(key, w.decisions)))
    evaluate(w, r, a, weights, pad)
