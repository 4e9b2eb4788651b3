"""Turning played games into a gradient, from Python."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from agents.learned.backward import transposed
from agents.learned.gradient import GAME, POSITION, add_gradient
from agents.learned.losses import LOSS
from agents.learned.network import CELLS, MATRICES, WEIGHTS
from agents.runtime.layout import PAD
from agents.runtime.policies import pack_agents
from agents.runtime.records import aligned
from agents.selfplay.playing import Played, play
from agents.spec import AgentSpec, parse_agent
from sim.kernels.layout import STATE, TURN, Array, Record, records
from sim.packing import pack, without_idle_settings
from sim.rules import Rules


def untrained(rng: np.random.Generator) -> NDArray[np.float32]:
    """Weights that give every legal action the same odds."""
    weights = np.zeros(WEIGHTS, np.float32)
    for at, height, width, is_output in MATRICES:
        if not is_output:
            numbers = rng.standard_normal((height - 1) * width) / np.sqrt(height - 1)
            weights[at + width : at + height * width] = numbers
    return weights


def new_loss(**hyperparameters: float) -> Record:
    """A LOSS record. Whatever is not given is 0."""
    loss = records(LOSS)[0]
    for name, value in hyperparameters.items():
        loss[name] = value
    return loss


def _seats(seatings: Array, chosen: Sequence[bool]) -> Array:
    """For each game, the set of seats that the chosen agents have."""
    return np.asarray(chosen)[seatings] @ (1 << np.arange(len(chosen)))


class Learner:
    """Works out gradients for one agent's weights. Several threads may use it at once."""

    def __init__(self, agent: AgentSpec) -> None:
        assert agent.weights
        self._agent, self._turned = agent, transposed(agent.weights.values)

    def gradient(
        self,
        rules: Rules,
        agents: Sequence[AgentSpec],
        played: Played,
        seed: int,
        first: int,
        loss: Record,
    ) -> NDArray[np.float32]:
        """The gradient of the loss, summed over the games that `table` played from `first` on."""
        games = records(GAME, len(played.outcomes))
        games["actions"] = played.outcomes["decisions_in"].sum(axis=1)
        games["first_action"] = np.cumsum(games["actions"]) - games["actions"]
        learners = [bool(loss.imitating) or agent is self._agent for agent in agents]
        games["learners"] = _seats(played.seatings, learners)
        games["scripted"] = _seats(played.seatings, [agent.weights is None for agent in agents])
        longest = int(games["actions"].max())
        scratch = (
            *(records(STATE), records(TURN, longest), aligned(PAD, 1)),
            *(records(POSITION, longest), aligned(np.float32, CELLS)),
        )
        losses, gradient = records(LOSS), aligned(np.float32, WEIGHTS)
        losses[0] = loss
        rules = without_idle_settings(rules)
        packed = (pack(rules), *pack_agents([self._agent], rules), self._turned)
        add_gradient(packed, seed, first, (games, played.actions), scratch, losses, gradient)
        return gradient


def load_learner() -> None:
    """Compile the gradient's kernel, or read it from the cache, by learning from one game."""
    rules, agents = Rules(), (parse_agent("learned"),) * Rules().players
    played = play(rules, agents, 0, 1, 1, True)
    Learner(agents[0]).gradient(rules, agents, played, 0, 1, new_loss())
