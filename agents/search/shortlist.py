"""The few actions that a search spends its rollouts on."""

from agents.runtime.layout import MAX_WIDTH
from agents.scripted.policy import LEVEL, score_actions
from sim.kernels.bits import has
from sim.kernels.chance import draw, fraction
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import CARRY, MOVE, PLACE, RECRUIT, Key, Record, decode, encode

_TAKEN = -1e18
_SHIFTS_A_MILITANT = 1 << MOVE | 1 << RECRUIT | 1 << CARRY | 1 << PLACE


@inlined
def _idea(s: Record, action: int) -> int:
    """Actions that do the same to this round's elections are one idea."""
    kind, party, origin, target = decode(action)
    if not has(_SHIFTS_A_MILITANT, kind):
        return action
    origin_matters, target_matters = has(s.announced, origin), has(s.announced, target)
    code = encode(kind, party, origin * origin_matters, target * target_matters)
    return code | origin_matters << 20 | target_matters << 21


@kernel
def shortlist(s: Record, r: Record, a: Record, pad: Record, width: int, key: Key) -> None:
    """List the best-scoring action of each of the `width` best ideas, in order."""
    score_actions(s, r, a, pad)
    for i in range(pad.offers):  # settle equal scores by lot
        pad.score[i] += LEVEL * fraction(draw(key, pad.action[i]))
    pad.listed = 0
    while pad.listed < min(width, MAX_WIDTH):
        best, top = -1, _TAKEN
        for i in range(pad.offers):
            if pad.score[i] > top:
                best, top = i, pad.score[i]
        if best < 0:
            return
        pad.score[best] = _TAKEN
        idea, repeated = _idea(s, pad.action[best]), False
        for i in range(pad.listed):
            repeated |= _idea(s, pad.shortlist[i]) == idea
        if not repeated:
            pad.shortlist[pad.listed], pad.regret[pad.listed] = pad.action[best], pad.best - top
            pad.listed += 1
