"""What a designer asks of `caid rebalance`, checked."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from agents.selfplay.lineup import Lineup, listed, split_agents
from experiments.analysis.analysis import NOVICE, RANDOM
from experiments.analysis.claims import FEWEST_GAMES
from experiments.analysis.cures import MINUTES, Health, Terms, passes
from experiments.analysis.thresholds import Thresholds, ThresholdsLike, thresholds_of
from experiments.storage.request import LineupLike, RulesRequest
from experiments.studies.main_table import OTHER_TRAININGS
from experiments.tuning.edits import Edit, kept_keys, single_edits
from experiments.tuning.search import Tables, is_quick, is_slow
from experiments.tuning.space import Space
from sim.advice import warn_of_settings
from sim.errors import InputError, shown, whole_number
from sim.limits import MAX_SEED
from sim.rules import ENGINE_VERSION, Rules
from sim.values import plain_value

GAMES, SECOND_AGENTS = 1000, (*OTHER_TRAININGS[:1], "greedy")
CONFIRMING, _ADAPTING = 6, 4  # times `games`
_MOST_CHANGES = 6


@dataclass(frozen=True)
class Brief:
    space: Space
    kept: set[str]
    edits: list[Edit]
    thresholds: Thresholds
    strict_minutes: bool  # no version may add more than the threshold, even if the start does
    max_changes: int
    games: int
    train_games: int
    searcher: Lineup
    pupil: str  # the agent that is adapted to each version
    seconds: list[Lineup]
    seed: int

    @property
    def start(self) -> Rules:
        return self.space.rules

    @property
    def may_move_vignettes(self) -> bool:
        return self.start.opinion and bool(self.space.values) and "board" not in self.kept

    @property
    def searching_tables(self) -> Tables:
        """A script costs next to nothing, and steers the search from cures that it would refute."""
        scripts = [s for s in self.seconds if is_quick(s) and s.label != self.searcher.label]
        return [(each, self.games) for each in (self.searcher, *scripts)]

    @property
    def second_tables(self) -> Tables:
        def games(lineup: Lineup) -> int:
            if is_slow(lineup):
                return max(self.games // 4, FEWEST_GAMES)
            return self.games * (2 * CONFIRMING if is_quick(lineup) else 4)

        return [(each, games(each)) for each in self.seconds]

    def aims(self, start: Health) -> list[str]:
        """The problems to cure. A limit of minutes counts even when it is only just passed."""
        length = start.checks.get(MINUTES) if self.strict_minutes else None
        too_long = [MINUTES] if length and not passes(length, length.lead) else []
        return list(dict.fromkeys([*start.problems, *too_long]))

    def terms(self) -> Terms:
        return Terms(self.searcher.label, self.train_games, self.max_changes, sorted(self.kept))

    def identity(self) -> dict[str, Any]:
        """All that decides the results, under the names that a designer knows."""
        settings = {key: value for key, value in self.start if key not in ("board", "seconds")}
        return settings | {
            "the board": repr(self.start.board.districts),
            "the paces": dict(self.start.seconds),
            "the engine's version": ENGINE_VERSION,
            "--threshold or --max-added-minutes": [dict(self.thresholds), self.strict_minutes],
            "--keep": sorted(self.kept),
            "--pin": self.space.districts,
            "--free": self.space.free,
            "--max-changes": self.max_changes,
            "--games": self.games,
            "--train-games": self.train_games,
            "--agents": self.searcher.agents[0].identity(),
            "--second-agent": [each.agents[0].identity() for each in self.seconds],
            "--seed": self.seed,
        }


def _table(flag: str, agents: LineupLike) -> Lineup:
    lineup = Lineup.parse(agents)
    if len({agent.label for agent in lineup.agents}) > 1:
        raise InputError(f"{flag} {lineup.label}: name one agent, which fills the table.")
    agent = lineup.agents[0]
    if agent.name in (NOVICE, RANDOM) or agent.habit:
        raise InputError(
            f"{flag} {agent.label}: a verdict does not listen to a player that errs on purpose. "
            "Name another, such as greedy."
        )
    return Lineup((agent,))


def _limited(given: ThresholdsLike, minutes: Any) -> Thresholds:
    thresholds = thresholds_of(given)
    if minutes is None:
        return thresholds
    least, most = Thresholds.about()[MINUTES].bounds or (0, math.inf)
    minutes = plain_value(minutes)
    if type(minutes) not in (int, float) or not least <= minutes <= most:
        raise InputError(
            f"--max-added-minutes must be from {least:g} to {most:g}, not {shown(minutes)}."
        )
    if thresholds.added_minutes not in (minutes, Thresholds().added_minutes):
        raise InputError("--max-added-minutes and --threshold added_minutes differ. Leave one out.")
    return thresholds.replace(added_minutes=float(minutes))


def make_brief(
    request: RulesRequest,
    *,
    max_added_minutes: float | None,
    max_changes: int,
    keep: Sequence[str],
    pin: Sequence[str],
    free: Mapping[str, tuple[int, int]] | None,
    thresholds: ThresholdsLike,
    games: int,
    train_games: int | None,
    agents: LineupLike,
    second_agents: str | Sequence[str],
    seed: int | None,
) -> Brief:
    # A rules file has both options off until it is edited, so only --set turns one off.
    off = {key for key, value in (request.settings or {}).items() if value is False}
    start = request.resolved().replace(
        **{key: key not in off for key in ("opinion", "super_joker")}
    )
    warn_of_settings([start])
    space = Space(start, listed(pin), plain_value(dict(free or {})))
    kept = kept_keys(listed(keep), space.free)
    games = whole_number("--games", games, FEWEST_GAMES, 10**6)
    adapting = _ADAPTING * games if train_games is None else train_games
    searcher = _table("--agents", agents)
    pupil = split_agents(agents)[0] if searcher.agents[0].name == "learned" else "learned"
    seconds = [_table("--second-agent", each) for each in listed(second_agents)]
    if not seconds or Lineup.parse(pupil).label in [each.label for each in seconds]:
        raise InputError(f"--second-agent must name an agent other than {pupil}, such as greedy.")
    brief = Brief(
        space,
        kept,
        single_edits(start, kept, space.free),
        _limited(thresholds, max_added_minutes),
        max_added_minutes is not None,
        whole_number("--max-changes", max_changes, 1, _MOST_CHANGES),
        games,
        whole_number("--train-games", adapting, 0, 10**7),
        searcher,
        pupil,
        list({each.label: each for each in seconds}.values()),
        whole_number("--seed", 0 if seed is None else seed, 0, MAX_SEED),
    )
    if not (brief.edits or brief.may_move_vignettes):
        raise InputError("nothing may change: --keep and --pin cover every rule that is searched.")
    return brief
