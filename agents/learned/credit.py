"""Credit for one step of a turn that has several, such as one carry of a Super Move.

The steps of a turn share one outcome, which cannot tell the good carry from the wasted one. So a
step is set against another draw from the policy: both turns are finished, and the critic compares
where they end. This is REINFORCE with a leave-one-out baseline, on two samples.
"""

from agents.learned.critic import value_of
from agents.learned.policy import draw_offer
from agents.runtime.guide import score_actions
from sim.kernels.chance import draw
from sim.kernels.copying import copy_record
from sim.kernels.jit import kernel
from sim.kernels.layout import Array, Key, Record
from sim.kernels.rounds import apply, is_mid_turn


@kernel
def step_advantage(
    s: Record,
    r: Record,
    a: Record,
    weights: Array,
    pad: Record,
    actions: Array,
    other: int,
    key: Key,
) -> float:
    """The advantage of the recorded step over the step `other`, for the seat to act.

    Both are played to the end of the turn, where the critic values them. `actions` has every
    recorded action of the game.

    It is half the difference in value, since each of the two draws is the other's baseline.
    """
    w = pad.world
    copy_record(w, s)
    while is_mid_turn(w):
        apply(w, r, actions[w.decisions])
    value_of(w, r, a, weights, pad)
    as_played = pad.result[s.seat]

    copy_record(w, s)
    apply(w, r, other)
    while is_mid_turn(w):
        score_actions(w, r, a, weights, pad)
        apply(w, r, draw_offer(pad, 1.0, draw(key, w.decisions)))
    value_of(w, r, a, weights, pad)
    return (as_played - pad.result[s.seat]) / 2.0
