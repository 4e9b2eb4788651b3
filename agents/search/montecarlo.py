"""`montecarlo`: roll each shortlisted action out in the same sampled worlds."""

from agents.search.rollout import roll_out
from agents.search.shortlist import shortlist
from agents.search.worlds import look, sample_world
from sim.kernels.chance import draw
from sim.kernels.layout import Array, Key, Record
from sim.kernels.rounds import apply


def choose(
    s: Record,
    r: Record,
    a: Record,
    weights: Array,
    pad: Record,
    history: Array,
    tree: Array,
    key: Key,
) -> int:
    look(s, r, a, weights, pad, history)
    view, listed = pad.seen, pad.shortlist
    shortlist(view, r, a, weights, pad, min(a.width, a.rollouts), key)
    samples, best = a.rollouts // listed.count, 0
    for i in range(listed.count if listed.count > 1 else 0):
        listed.returns[i] = -a.prior * listed.regret[i] * samples**0.5
        for sample in range(samples):
            world_key = draw(key, sample)
            sample_world(r, a, pad, world_key)
            apply(pad.world, r, listed.action[i])
            roll_out(r, a, weights, pad, draw(world_key, 4))
            listed.returns[i] += pad.result[view.seat]
        if listed.returns[i] > listed.returns[best]:
            best = i
    return listed.action[best]
