"""Short rollouts: every seat takes the scorer's best action to the horizon, which is evaluated."""

from agents.runtime.guide import best_action, evaluate
from sim.kernels.chance import draw
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import GAME_OVER, Array, Key, Record
from sim.kernels.rounds import apply
from sim.limits import MAX_DECISIONS


@inlined
def within_horizon(w: Record, a: Record, start_round: int) -> bool:
    is_sound = not w.fault and w.decisions < MAX_DECISIONS
    return is_sound and w.phase != GAME_OVER and w.round_number < start_round + a.horizon


@kernel
def roll_out(r: Record, a: Record, weights: Array, pad: Record, key: Key) -> None:
    """Play the pad's world on, and leave each seat's outcome in `pad.result`."""
    w = pad.world
    while within_horizon(w, a, pad.seen.round_number):
        apply(w, r, best_action(w, r, a, weights, pad, draw(key, w.decisions)))
    evaluate(w, r, a, weights, pad)
