"""`ismcts`: information-set Monte Carlo tree search (Cowling, Powley and Whitehouse, 2012).

Each iteration samples a fresh world, selects down the tree, adds one edge, rolls out, and backs
each seat's own result up. A node opens more of the scorer's shortlist as its visits grow.
That list depends on the world, so an edge's exploration bonus counts the times it was on offer.
"""

import math

from agents.runtime.layout import MAX_DEPTH, NO_EDGE
from agents.runtime.maths import rough_log2
from agents.search.rollout import roll_out, within_horizon
from agents.search.shortlist import shortlist
from agents.search.worlds import look, sample_world
from sim.kernels.chance import draw
from sim.kernels.jit import inlined
from sim.kernels.kinds import CARD, decode
from sim.kernels.layout import Array, Key, Record
from sim.kernels.rounds import apply

_ROOT = 0


@inlined
def _reset(tree: Array, index: int, action: int, seat: int) -> None:
    edge = tree[index]
    edge.action, edge.seat, edge.node, edge.available = action, seat, index, 1
    edge.reward = edge.visits = edge.node_visits = 0
    edge.sibling = edge.child = NO_EDGE


@inlined
def _select(tree: Array, node: int, a: Record, listed: Record) -> tuple[int, int]:
    """The shortlisted action to take, and its edge, or NO_EDGE if it is untried."""
    action, chosen, top = listed.action[0], NO_EDGE, -1e18
    for i in range(listed.count):
        index = tree[node].child
        while index != NO_EDGE and tree[index].action != listed.action[i]:
            index = tree[index].sibling
        bound = 1e9
        if index != NO_EDGE:
            edge = tree[index]
            edge.available += 1
            bonus = a.explore * math.sqrt(rough_log2(edge.available)) - a.prior * listed.regret[i]
            bound = edge.reward / edge.visits + bonus / math.sqrt(edge.visits)
        if bound > top:
            action, chosen, top = listed.action[i], index, bound
    return action, chosen


@inlined
def _expand(tree: Array, node: int, index: int, action: int, seat: int, is_secret: bool) -> None:
    _reset(tree, index, action, seat)
    kind, party, _, _ = decode(action)
    # Opponents' face-down cards on one party look alike, so they lead to one node.
    other = tree[node].child
    while other != NO_EDGE and kind == CARD and is_secret:
        other_kind, other_party, _, _ = decode(tree[other].action)
        if other_kind == CARD and other_party == party and tree[other].seat == seat:
            tree[index].node = tree[other].node
        other = tree[other].sibling
    tree[index].sibling, tree[node].child = tree[node].child, index


@inlined
def _back_up(tree: Array, pad: Record, depth: int) -> None:
    for i in range(depth):
        edge = tree[pad.path[i]]
        edge.visits += 1
        edge.reward += pad.result[edge.seat]


@inlined
def _most_visited(tree: Array) -> int:
    index = tree[_ROOT].child
    action, top = 0, -1.0
    while index != NO_EDGE:
        edge = tree[index]
        merit = edge.visits + 0.5 * edge.reward / edge.visits
        if merit >= top:
            action, top = edge.action, merit
        index = edge.sibling
    return action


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
    view, w, listed = pad.seen, pad.world, pad.shortlist
    _reset(tree, _ROOT, 0, view.seat)
    edges = 1
    for iteration in range(a.rollouts):
        world_key = draw(key, iteration)
        sample_world(r, a, pad, world_key)
        node, depth, expanded = _ROOT, 0, False
        while not expanded and depth < MAX_DEPTH and within_horizon(w, a, view):
            widening = a.widening if w.seat == view.seat else a.opponent_widening
            width = 1 + (node == _ROOT) + int(widening * math.sqrt(tree[node].node_visits))
            tree[node].node_visits += 1
            shortlist(w, r, a, weights, pad, width, key)
            if node == _ROOT and listed.count == 1:
                return listed.action[0]
            action, index = _select(tree, node, a, listed)
            if index == NO_EDGE:
                index, edges, expanded = edges, edges + 1, True
                is_secret = w.seat != view.seat and not r.cards_face_up
                _expand(tree, node, index, action, w.seat, is_secret)
            pad.path[depth], depth = index, depth + 1
            apply(w, r, action)
            node = tree[index].node
        roll_out(r, a, weights, pad, draw(world_key, 4))
        _back_up(tree, pad, depth)
    return _most_visited(tree)
