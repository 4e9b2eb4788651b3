"""Each seat's chance of winning, as the critic judges it with every secret known."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from agents.learned.critic import criticise
from agents.runtime.jit import call_at, entry
from agents.runtime.layout import Workspace
from agents.runtime.policies import pack_agents
from agents.spec import AgentSpec
from sim.game import Game
from sim.kernels.layout import Array
from sim.packing import pack


@entry
def _judge(
    states: Array, rules: Array, agents: Array, weights: Array, history: Array, pads: Array
) -> None:
    s, r, a, pad = states[0], rules[0], agents[0], pads[0]
    pad.reading.noted = 0
    call_at(a.reader, (s, r, a, weights, pad, history))
    criticise(s, r, a, weights, pad, True)


def chances(learned: AgentSpec, positions: Iterable[Game]) -> Array:
    """As [position, seat], for the positions of one game."""
    rows: list[ArrayLike] = []
    for game in positions:
        if not rows:
            agent = pack_agents([learned], game.rules)
            pads = Workspace.for_agents(agent.agents).pads
        if game.is_over:
            rows.append(game.wins)
        else:
            _judge(game._state, pack(game.rules), *agent, game._turns, pads)
            rows.append(pads[0].result[: game.rules.players].copy())
    return np.array(rows)
