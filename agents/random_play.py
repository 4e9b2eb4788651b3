"""`random`: a uniform choice among the distinct legal decisions."""

from sim.kernels.chance import below
from sim.kernels.jit import inlined
from sim.kernels.layout import Key, Record
from sim.kernels.rounds import count_legal, nth_legal


@inlined
def random_action(s: Record, r: Record, key: Key) -> int:
    return nth_legal(s, r, below(key, count_legal(s, r)))
