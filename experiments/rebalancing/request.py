"""What a designer asks of a search, checked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from agents.selfplay.lineup import Lineup
from experiments.plan.lineups import NOVICE, RANDOM
from experiments.rebalancing.edits import Edit, single_edits
from experiments.rebalancing.judging import Lineups
from experiments.rebalancing.space import Space
from experiments.stats.estimator import FEWEST_GAMES
from experiments.storage.choices import Choices
from experiments.storage.request import LineupLike, one_agent
from experiments.verdict.thresholds import thresholds_of
from experiments.verdict.topics.length import ADDED
from sim.errors import InputError, shown
from sim.rules import ENGINE_VERSION, Rules
from sim.values import plain_value

_MOST_MINUTES = 1000


def afforded(lineup: Lineup, quick: int, learned: int, slow: int) -> tuple[Lineup, int]:
    """The lineup, with whichever of these numbers of games suits its speed."""
    if lineup.is_scripted:
        return lineup, quick
    return lineup, max(slow if lineup.is_slow else learned, FEWEST_GAMES)


@dataclass(frozen=True)
class Request:
    space: Space
    kept: set[str]
    choices: Choices  # its language and thresholds
    strict_minutes: bool  # no version may add more than the threshold, even if the start does
    max_changes: int
    searching: Lineups
    layouts: tuple[int, int]  # how many are sampled, and the games of each
    train_games: int  # the most that the leading lineup practises each version,
    confirming: Lineups  # of these
    seed: int
    agents: str  # who searches, as --agents takes it
    aim: str | None = None  # a figure to make smallest, instead of problems to cure

    @property
    def start(self) -> Rules:
        return self.space.rules

    @property
    def edits(self) -> Sequence[Edit]:
        return single_edits(self.start, self.kept, self.space.free)

    @property
    def may_move_vignettes(self) -> bool:
        return self.start.opinion and bool(self.space.values) and "board" not in self.kept

    def identity(self) -> dict[str, Any]:
        """All that decides the results, under the names that a designer knows."""

        def agents(lineups: Lineups) -> list[Any]:
            return [lineup.agents[0].identity() for lineup, _ in lineups]

        settings = {key: value for key, value in self.start if key not in ("board", "seconds")}
        paces = dict(self.start.seconds)
        if files := settings.pop("house_rules"):
            settings["house_rules"] = [each.digest for each in files]
        else:
            del paces["house_rule"]  # it can have no effect
        return settings | {
            "the board": repr(self.start.board.districts),
            "the paces": paces,
            "the engine's version": ENGINE_VERSION,
            "--threshold or --max-added-minutes": [self.choices.threshold, self.strict_minutes],
            "--aim": self.aim,
            "--keep": sorted(self.kept),
            "--pin": self.space.districts,
            "--free": self.space.free,
            "--max-changes": self.max_changes,
            "--games": self.searching[0][1],
            "--trials": self.layouts[0],
            "--train-games": self.train_games,
            "--agents": agents(self.searching[:1]),
            "--second-agent": agents(self.confirming[1:]),
            "--seed": self.seed,
        }


def competent_lineup(flag: str, agents: LineupLike) -> Lineup:
    agent = one_agent(flag, agents)
    if agent.name in (NOVICE, RANDOM) or agent.habit:
        raise InputError(
            "{flag} {label}: a verdict does not listen to a player that errs on purpose. Name "
            "another, such as greedy.",
            flag=flag,
            label=agent.label,
        )
    return Lineup((agent,))


def limited(choices: Choices, minutes: Any, given: Mapping[str, Any] | None = None) -> Choices:
    """With --max-added-minutes as a threshold. `given` is --threshold."""
    if minutes is None:
        return choices
    minutes = plain_value(minutes)
    if type(minutes) not in (int, float) or not 0 <= minutes <= _MOST_MINUTES:
        raise InputError(
            "--max-added-minutes must be from 0 to {most_minutes}, not {value}.",
            most_minutes=_MOST_MINUTES,
            value=shown(minutes),
        )
    if (given or {}).get(ADDED.key, minutes) != minutes:
        raise InputError("--max-added-minutes and --threshold added_minutes differ. Leave one out.")
    return replace(choices, threshold=thresholds_of({ADDED.key: minutes}, choices.threshold))
