"""Turning played games into a gradient, from Python."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from agents.learned.backward import transposed
from agents.learned.lesson import GAME, LESSON, POSITION, learn_from
from agents.learned.network import CELLS, MATRICES, WEIGHTS
from agents.runtime.layout import PAD
from agents.runtime.policies import pack_agents
from agents.runtime.records import aligned
from agents.selfplay.table import Played, play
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


def new_lesson(**settings: float) -> Record:
    lesson = records(LESSON)[0]
    for name, value in settings.items():
        lesson[name] = value
    return lesson


def _seats(seatings: Array, chosen: Sequence[bool]) -> Array:
    return np.asarray(chosen)[seatings] @ (1 << np.arange(len(chosen)))


class Tutor:
    """Teaches one set of weights. Several threads may use it at once."""

    def __init__(self, pupil: AgentSpec) -> None:
        assert pupil.weights
        self._pupil, self._turned = pupil, transposed(pupil.weights.values)

    def gradient(
        self,
        rules: Rules,
        table: Sequence[AgentSpec],
        played: Played,
        seed: int,
        first: int,
        lesson: Record,
    ) -> NDArray[np.float32]:
        """Summed over the games."""
        games = records(GAME, len(played.outcomes))
        games["actions"] = played.outcomes["decisions_in"].sum(axis=1)
        games["first_action"] = np.cumsum(games["actions"]) - games["actions"]
        pupils = [bool(lesson.imitating) or agent is self._pupil for agent in table]
        games["pupils"] = _seats(played.seatings, pupils)
        games["scripted"] = _seats(played.seatings, [agent.weights is None for agent in table])
        longest = int(games["actions"].max())
        scratch = (
            *(records(STATE), records(TURN, longest), aligned(PAD, 1)),
            *(records(POSITION, longest), aligned(np.float32, CELLS)),
        )
        lessons, gradient = records(LESSON), aligned(np.float32, WEIGHTS)
        lessons[0] = lesson
        rules = without_idle_settings(rules)
        packed = (pack(rules), *pack_agents([self._pupil], rules), self._turned)
        learn_from(packed, seed, first, (games, played.actions), scratch, lessons, gradient)
        return gradient


def load_lesson() -> None:
    """Compile the lesson, or read it from the cache, by learning from one game."""
    rules, table = Rules(), (parse_agent("learned"),) * Rules().players
    Tutor(table[0]).gradient(rules, table, play(rules, table, 0, 1, 1, True), 0, 1, new_lesson())
