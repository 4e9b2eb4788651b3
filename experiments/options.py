"""The options of each command, declared once for the command line and for Python.

A field is a keyword of the function of that name. If it has a `Flag`, the command takes it too.
This module imports nothing heavy, so that `caid --help` stays quick.
"""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, MISSING, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from experiments.running.progress import Shown
    from experiments.storage.request import LineupLike, RulesLike, Settings

PathLike = str | os.PathLike[str]
Numbers = Mapping[str, float]
Varied = Mapping[str, Any]  # like a table of a study file


class Flag(NamedTuple):
    """How an option is typed."""

    metavar: str
    help: str
    typed: Any = str  # int, float, str or Path; bool for a switch; list[str] if it repeats
    name: str = ""  # by default, after its field
    is_argument: bool = False
    in_python: str = ""  # what `help()` says of the keyword, if `help` would not do


def option(flag: Flag, default: Any = None) -> Any:
    """With a `default` of MISSING, it is required."""
    meaning = flag.in_python or flag.help.replace(" Repeatable", " It may be a list")
    return field(default=default, metadata={"flag": flag, "meaning": meaning})


def keyword(meaning: str, default: Any = None) -> Any:
    """An option that only Python has."""
    return field(default=default, metadata={"meaning": meaning})


_MANY = list[str]
_PROGRESS = "Whether to show a progress bar."
_LINEUP = (
    "A lineup, a,b,c,d; one name fills every seat. An agent is random, greedy, builder, spoiler, "
    "bluffer, novice, montecarlo, ismcts, learned or file.py:Class, then any :key=value options."
)
FOLDER = Flag("DIR", "A results folder.", Path, is_argument=True)
GAMES = Flag("N", "Games for each variant and lineup.", int)
RULES = Flag(
    "FILE",
    "A rules file, or a results folder as DIR or DIR:VARIANT.",
    Path,
    "--rules",
    in_python="A `Rules`, a rules file, or a results folder as DIR or DIR:VARIANT.",
)
SET = Flag(
    "KEY=VALUE",
    "One setting, over the file. Repeatable.",
    _MANY,
    "--set",
    in_python='Changes to the rules, as in `{"players": 5}`.',
)
RECORD = Flag("N", "Keep every action of the first N games, for replay (usually 20,000).", int)
SEED = Flag("S", "The seed (default 0).", int)
WORKERS = Flag("N", "Local processes (default: all cores).", int)
SCHEDULER = Flag(
    "ADDRESS",
    "Work on this Dask cluster instead.",
    in_python="The address of a Dask cluster to work on, or a `Client`.",
)
OUT = Flag("DIR", "Where results go (default: under results/). The same command resumes.", Path)
THRESHOLD = Flag(
    "KEY=VALUE",
    "Where ok ends, as in seat_gap=8% or added_minutes=10. Repeatable.",
    _MANY,
    "--threshold",
    in_python='The verdict\'s limits, as in `{"seat_gap": 0.08}`.',
)
LANG = Flag("en|fr", "The language, en or fr (default: the system's).")
PACES = Flag(
    "seconds.KEY=VALUE",
    "One pace. Repeatable.",
    _MANY,
    "--set",
    in_python='Paces, as in `{"seconds.card": 10}`.',
)
PLAYTESTS = Flag("FILE", "A CSV or .xlsx sheet of real games; fits the paces to them.", Path)
TIMED = Flag("M,M,...", "The minutes of some real base games, in place of a sheet.")
JUDGE = Flag("VARIANT", "The variant that the verdict is on (default: most options).")
VALUES = Flag(
    "KEY=V1,V2",
    "Values to try. --grid combines its keys. Repeatable.",
    _MANY,
    in_python='Values to try, as in `{"supply": [9, 18]}`. A sweep tries one setting at a '
    "time, and a grid tries every combination.",
)
MAX_ADDED_MINUTES = Flag("M", "The most that the options may add to a game.", float)
FREE = Flag(
    "KEY=LOW..HIGH",
    "A numeric setting to vary. Repeatable.",
    _MANY,
    in_python='Numeric settings to vary, as in `{"ally_points": (0, 2)}`.',
)
PIN = Flag("DISTRICT", "Keep this vignette too; the Banks' always stays.", _MANY)


@dataclass(frozen=True)
class StudyOptions:
    name: PathLike | None = option(
        Flag(
            "STUDY",
            "A study file, or a shipped study: options (the default), super-joker, vignettes, "
            "table-size or sensitivity.",
            is_argument=True,
        )
    )
    _: KW_ONLY
    quick: bool = option(
        Flag("", "A provisional verdict, soon. The full study goes on from it.", bool), False
    )
    games: int | None = option(GAMES)
    agents: str | Sequence[LineupLike] | None = option(
        Flag("LINEUP", f"{_LINEUP} Repeatable.", _MANY)
    )
    adapt: int | None = option(
        Flag("N", "The most games that two networks may practise in all; 0 for none.", int)
    )
    rules: RulesLike = option(RULES)
    settings: Settings = option(SET)
    variants: Varied | None = keyword('Variants by name, as in `{"short": {"card_laps": 1}}`.')
    sweep: Varied | None = option(VALUES)
    grid: Varied | None = option(VALUES)
    precision: Numbers | None = option(
        Flag(
            "METRIC=HALF_WIDTH",
            "Size the run from a pilot, as in party_win_rate=0.005.",
            _MANY,
            in_python='Play until these metrics are known so closely, as in `{"minutes": 0.1}`.',
        )
    )
    max_games: int | None = option(Flag("N", "The cap for --precision.", int))
    record: int | None = option(RECORD)
    seed: int | None = option(SEED)
    workers: int | None = option(WORKERS)
    scheduler: Any = option(SCHEDULER)
    out: PathLike | None = option(OUT)
    progress: Shown = keyword(_PROGRESS, True)
    lang: str | None = option(LANG)
    playtests: PathLike | None = option(PLAYTESTS)
    timed: Sequence[float] = option(TIMED, ())
    thresholds: Numbers | None = option(THRESHOLD)
    judge: str | None = option(JUDGE)


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    games: int | None = option(GAMES)
    agents: LineupLike = option(Flag("LINEUP", f"{_LINEUP} Default: greedy.", _MANY), "greedy")
    rules: RulesLike = option(RULES)
    settings: Settings = option(SET)
    record: int | None = option(RECORD)
    seed: int | None = option(SEED)
    workers: int | None = option(WORKERS)
    scheduler: Any = option(SCHEDULER)
    out: PathLike | None = option(OUT)
    progress: Shown = keyword(_PROGRESS, True)
    lang: str | None = option(LANG)


@dataclass(frozen=True)
class ExtendOptions:
    path: PathLike = option(FOLDER, MISSING)
    agents: LineupLike = option(
        Flag("LINEUP", "One of the folder's lineups, or its panel."), MISSING
    )
    games: int = option(Flag("N", "Games to have in all, in each variant.", int), MISSING)
    _: KW_ONLY
    variants: Sequence[str] = option(
        Flag("NAME", "Only this one. Repeatable.", _MANY, "--variant"), ()
    )
    settings: Settings = option(PACES)
    workers: int | None = option(WORKERS)
    scheduler: Any = option(SCHEDULER)
    progress: Shown = keyword(_PROGRESS, True)
    lang: str | None = option(LANG)
    playtests: PathLike | None = option(PLAYTESTS)
    timed: Sequence[float] = option(TIMED, ())
    thresholds: Numbers | None = option(THRESHOLD)
    judge: str | None = option(JUDGE)


@dataclass(frozen=True)
class ReportOptions:
    path: PathLike = option(FOLDER, MISSING)
    _: KW_ONLY
    rules: RulesLike = option(Flag("FILE", "Take the [seconds] table from this file.", Path))
    settings: Settings = option(PACES)
    timed: Sequence[float] = option(TIMED, ())
    playtests: PathLike | None = option(PLAYTESTS)
    forget: Sequence[str] = option(
        Flag(
            "KEY",
            "Return lang, threshold, judge, seconds or playtests to its default. Repeatable.",
            _MANY,
        ),
        (),
    )
    out: PathLike | None = option(Flag("DIR", "Write the report here instead.", Path))
    workers: int | None = option(WORKERS)
    scheduler: Any = option(SCHEDULER)
    lang: str | None = option(LANG)
    thresholds: Numbers | None = option(THRESHOLD)
    judge: str | None = option(JUDGE)


_ENTRANTS = "random,novice,greedy,montecarlo,ismcts"


@dataclass(frozen=True)
class TournamentOptions:
    agents: LineupLike = option(
        Flag("A,B,...", f"Two or more agents (default: {_ENTRANTS}).", _MANY), _ENTRANTS
    )
    _: KW_ONLY
    games: int | None = option(Flag("N", "Games for each lineup.", int))
    rollouts: Sequence[int] = option(
        Flag("N,N,...", "Budgets at which to chart the searching agents."), ()
    )
    rules: RulesLike = option(RULES)
    settings: Settings = option(SET)
    record: int | None = option(RECORD)
    seed: int | None = option(SEED)
    workers: int | None = option(WORKERS)
    scheduler: Any = option(SCHEDULER)
    out: PathLike | None = option(OUT)
    progress: Shown = keyword(_PROGRESS, True)
    lang: str | None = option(LANG)


@dataclass(frozen=True)
class ExploitOptions:
    agents: LineupLike = option(
        Flag("AGENT", "The agent in the other seats (default: learned).", _MANY), "learned"
    )
    _: KW_ONLY
    games: int | None = option(
        Flag("N", "Games for each challenger (usually 4,800). Searchers play fewer.", int)
    )
    train_games: int | None = option(
        Flag(
            "N",
            "Games that the best response trains for (default: 10 times --games; 0 for none).",
            int,
        )
    )
    rules: RulesLike = option(RULES)
    settings: Settings = option(SET)
    seed: int | None = option(SEED)
    workers: int | None = option(WORKERS)
    scheduler: Any = option(SCHEDULER)
    out: PathLike | None = option(OUT)
    progress: Shown = keyword(_PROGRESS, True)
    lang: str | None = option(LANG)


@dataclass(frozen=True)
class RebalanceOptions:
    path: PathLike | None = option(
        Flag(
            "[DIR]",
            "Start from this results folder's rules, bots, limits and games.",
            is_argument=True,
        )
    )
    _: KW_ONLY
    max_added_minutes: float | None = option(MAX_ADDED_MINUTES)
    max_changes: int = option(Flag("N", "The most rules that one version may change.", int), 3)
    keep: Sequence[str] = option(
        Flag(
            "RULE",
            "A rule not to touch: a setting such as turn_order, or vignettes, or super_joker for "
            "all of its own. Repeatable.",
            _MANY,
        ),
        (),
    )
    pin: Sequence[str] = option(PIN, ())
    free: Mapping[str, tuple[int, int]] | None = option(FREE)
    thresholds: Numbers | None = option(THRESHOLD)
    games: int = option(
        Flag("N", "Games for each version tried. All steps grow with it.", int), 1000
    )
    train_games: int | None = option(
        Flag(
            "N",
            "The most games of practice for each version (default: 40 times --games).",
            int,
        )
    )
    agents: LineupLike | None = option(
        Flag("AGENT", "Who searches (default: the folder's, or learned).")
    )
    second_agents: str | Sequence[str] = option(
        Flag(
            "AGENT",
            "Another, which must bear out each cure. Repeatable (default: greedy).",
            _MANY,
            "--second-agent",
        ),
        ("greedy",),
    )
    rules: RulesLike = option(RULES)
    settings: Settings = option(SET)
    seed: int | None = option(Flag("S", "The seed (default: the folder's, or 0).", int))
    workers: int | None = option(WORKERS)
    out: PathLike | None = option(OUT)
    progress: Shown = keyword(_PROGRESS, True)
    lang: str | None = option(LANG)
    playtests: PathLike | None = option(PLAYTESTS)
    timed: Sequence[float] = option(TIMED, ())


@dataclass(frozen=True, kw_only=True)
class TuneOptions:
    aim: str = option(
        Flag("NAME", "What to make smallest: party_gap, seat_gap, turn_gap or added_minutes."),
        "party_gap",
    )
    max_added_minutes: float | None = option(MAX_ADDED_MINUTES)
    free: Mapping[str, tuple[int, int]] | None = option(FREE)
    pin: Sequence[str] = option(PIN, ())
    trials: int = option(Flag("N", "Layouts to learn from.", int), 120)
    games: int = option(Flag("N", "Games for each one tried.", int), 12_000)
    agents: LineupLike = option(Flag("AGENT", "The agent that the search plays with."), "greedy")
    second_agent: LineupLike = option(
        Flag("AGENT", "Another, to confirm the result."), "montecarlo:rollouts=16"
    )
    rules: RulesLike = option(RULES)
    settings: Settings = option(SET)
    seed: int | None = option(SEED)
    workers: int | None = option(WORKERS)
    out: PathLike | None = option(OUT)
    progress: Shown = keyword(_PROGRESS, True)
    lang: str | None = option(LANG)


@dataclass(frozen=True)
class TrainOptions:
    rules: RulesLike = option(RULES)
    _: KW_ONLY
    out: PathLike = option(
        Flag("FILE", "The weights file to write. The same command resumes.", Path), MISSING
    )
    settings: Settings = option(SET)
    start: str = option(
        Flag("AGENT", "Start from its weights, or by copying its play.", name="--from"), "learned"
    )
    against: str | None = option(
        Flag("AGENT", "Learn only to beat this agent, when it has every other seat.")
    )
    scope: str | None = option(
        Flag(
            "NAME",
            "What to practise: these `rules` alone, the `variants` of them that studies compare "
            "(the default), or `any` rules.",
        )
    )
    games: int | None = option(Flag("N", "Games to learn from (usually 50,000).", int))
    seed: int | None = option(SEED)
    workers: int | None = option(Flag("N", "Cores to use (default: all).", int))
    progress: Shown = keyword(_PROGRESS, True)
