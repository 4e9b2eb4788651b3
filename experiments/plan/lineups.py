"""Which of a study's lineups are listened to, and in what order."""

from collections.abc import Iterable, Sequence

from agents.learned.weights_file import TRAININGS
from experiments.plan.model import Design
from experiments.plan.practice import practices

LEARNED, GREEDY, NOVICE, RANDOM = "learned", "greedy", "novice", "random"
OTHER_TRAININGS = [f"{LEARNED}:training={number}" for number in range(2, TRAININGS + 1)]


def competent_agents(design: Design, lineup: str) -> list[str]:
    """Those that do not err on purpose."""
    labels = (
        agent["label"]
        for agent in design.lineups[lineup]
        if agent["name"] not in (NOVICE, RANDOM) and "habit" not in agent["options"]
    )
    return list(dict.fromkeys(labels))


def is_mixed(design: Design, lineup: str) -> bool:
    return len(design.agent_labels(lineup)) > 1


def listened_to(design: Design, lineups: Sequence[str]) -> list[str]:
    """The competent tables of one kind of agent, or else the first of these."""
    alike = [each for each in lineups if not is_mixed(design, each)]
    return [each for each in alike if competent_agents(design, each)] or list(lineups[:1])


def ranked(design: Design, lineups: Iterable[str]) -> list[str]:
    """The main table comes first: `learned`, after its latest practice, or else `greedy`."""
    practised = {each.agent: number for number, each in enumerate(practices(design.outline), 1)}

    def rank(lineup: str) -> tuple[int, ...]:
        agents, able = design.lineups[lineup], competent_agents(design, lineup)
        return (
            is_mixed(design, lineup),
            sum(agent["label"] not in able for agent in agents),
            lineup == RANDOM,
            agents[0]["name"] != LEARNED,
            -practised.get(lineup, 0),
            lineup in OTHER_TRAININGS,
            lineup != GREEDY,
        )

    return sorted(lineups, key=rank)
