"""`montecarlo`: roll each shortlisted action out in the same sampled worlds."""

from agents.search.rollout import roll_out
from agents.search.shortlist import shortlist
from agents.search.worlds import SAMPLE, VIEW, look, sample_world
from sim.kernels.chance import draw
from sim.kernels.layout import Array, Key, Record
from sim.kernels.rounds import apply


def choose(
    s: Record,
    r: Record,
    a: Record,
    history: Array,
    pad: Record,
    worlds: Array,
    tree: Array,
    key: Key,
) -> int:
    look(s, r, a, history, pad, worlds)
    view = worlds[VIEW]
    shortlist(view, r, a, pad, min(a.width, a.rollouts), key)
    samples, best = a.rollouts // pad.listed, 0
    for i in range(pad.listed if pad.listed > 1 else 0):
        pad.returns[i] = -a.prior * pad.regret[i] * samples**0.5
        for sample in range(samples):
            world_key = draw(key, sample)
            sample_world(r, a, pad, worlds, world_key)
            apply(worlds[SAMPLE], r, pad.shortlist[i])
            roll_out(worlds[SAMPLE], r, a, pad, view.round_number, draw(world_key, 4))
            pad.returns[i] += pad.result[view.seat]
        if pad.returns[i] > pad.returns[best]:
            best = i
    return pad.shortlist[best]
