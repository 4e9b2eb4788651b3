"""The few actions that a search spends its rollouts on."""

from agents.runtime.guide import LEVEL, score_actions
from agents.runtime.layout import MAX_WIDTH
from sim.kernels.announcing import may_vote
from sim.kernels.bits import has
from sim.kernels.chance import draw, fraction
from sim.kernels.jit import inlined, kernel
from sim.kernels.kinds import CARRY, MOVE, PLACE, RECRUIT, decode, encode
from sim.kernels.layout import Array, Key, Record

_TAKEN = -1e18
_SHIFTS_A_MILITANT = 1 << MOVE | 1 << RECRUIT | 1 << CARRY | 1 << PLACE


@inlined
def _idea(voting: int, action: int) -> int:
    """Actions that do the same to this round's elections are one idea."""
    kind, party, origin, target = decode(action)
    if not has(_SHIFTS_A_MILITANT, kind):
        return action
    origin_matters, target_matters = has(voting, origin), has(voting, target)
    code = encode(kind, party, origin * origin_matters, target * target_matters)
    return code | origin_matters << 20 | target_matters << 21


@kernel
def shortlist(
    s: Record, r: Record, a: Record, weights: Array, pad: Record, width: int, key: Key
) -> None:
    """List the best-scoring action of each of the `width` best ideas, in order."""
    score_actions(s, r, a, weights, pad)
    offers, listed, voting = pad.offers, pad.shortlist, may_vote(s, r)
    for i in range(offers.count):  # settle equal scores by lot
        offers.score[i] += LEVEL * fraction(draw(key, abs(offers.action[i])))
    listed.count = 0
    while listed.count < min(width, MAX_WIDTH):
        best, top = -1, _TAKEN
        for i in range(offers.count):
            if offers.score[i] > top:
                best, top = i, offers.score[i]
        if best < 0:
            return
        offers.score[best] = _TAKEN
        idea, repeated = _idea(voting, offers.action[best]), False
        for i in range(listed.count):
            repeated |= _idea(voting, listed.action[i]) == idea
        if not repeated:
            listed.action[listed.count] = offers.action[best]
            listed.regret[listed.count] = offers.best - top
            listed.count += 1
