"""The movement phase: pass, move a militant or recruit one.

Each `nth_...` function walks its actions in a fixed order and returns the n-th. If there are too
few it returns `~left`, a negative number, where `left` is n less the actions that it walked.
"""

from sim.kernels.bits import nth, size
from sim.kernels.jit import inlined
from sim.kernels.layout import MOVE, PASS, RECRUIT, Record, encode


@inlined
def nth_movement(s: Record, r: Record, n: int) -> int:
    if n == 0:
        return PASS
    n -= 1
    for district in range(r.districts):
        parties = s.present[district]
        recruitable = parties & s.in_reserve
        moves = size(parties) * r.degree[district]
        if n < moves + size(recruitable):
            if n >= moves:
                return encode(RECRUIT, nth(recruitable, n - moves), 0, district)
            way, party = divmod(n, size(parties))
            return encode(MOVE, nth(parties, party), district, r.neighbour[district, way])
        n -= moves + size(recruitable)
    return ~n
