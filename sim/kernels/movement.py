"""The movement phase: pass, move a militant or recruit one.

Each part of the rules has three sorts of function:
- Sets say what the seat to act may do. Agents read them too, so a restriction belongs there.
- An `nth_...` function walks those sets in a fixed order and returns the n-th action. If there are
  too few it returns `~left`, a negative number, where `left` is n less the actions that it walked.
- A handler carries out one kind of action, and returns whether that ends the turn.
"""

from sim.kernels.bits import nth, size
from sim.kernels.jit import inlined
from sim.kernels.kinds import MOVE, PASS, RECRUIT, decode, encode
from sim.kernels.layout import CARRYING, Record
from sim.kernels.pieces import free_to_leave, move_militant, recruit_militant
from sim.kernels.turns import may_pass


@inlined
def movable(s: Record, r: Record, origin: int) -> int:
    """The parties that may be moved out of a district."""
    return free_to_leave(s, r, origin)


@inlined
def move_targets(s: Record, r: Record, origin: int) -> int:
    return r.neighbours[origin]


@inlined
def recruitable(s: Record, r: Record, district: int) -> int:
    """The parties that may be recruited into a district."""
    if r.no_recruiting:
        return 0
    return s.in_reserve if r.recruit_anywhere else s.present[district] & s.in_reserve


@inlined
def nth_movement(s: Record, r: Record, n: int) -> int:
    if may_pass(s, r):
        if n == 0:
            return PASS
        n -= 1
    for district in range(r.districts):
        parties, targets = movable(s, r, district), move_targets(s, r, district)
        recruits = recruitable(s, r, district)
        moves = size(parties) * size(targets)
        if n < moves + size(recruits):
            if n >= moves:
                return encode(RECRUIT, nth(recruits, n - moves), 0, district)
            target, party = divmod(n, size(parties))
            return encode(MOVE, nth(parties, party), district, nth(targets, target))
        n -= moves + size(recruits)
    return ~n


@inlined
def move(s: Record, r: Record, action: int) -> bool:
    _, party, origin, target = decode(action)
    move_militant(s, party, origin, target)
    if r.militants_per_move > 1 and movable(s, r, origin):
        s.phase, s.district, s.steps, s.is_super_move = CARRYING, origin, 1, False
        return False
    return True


@inlined
def recruit(s: Record, r: Record, action: int) -> bool:
    _, party, _, district = decode(action)
    recruit_militant(s, party, district)
    return True
