"""Commands that search for better rules, or for a better player."""

from pathlib import Path

import experiments
from experiments.cli import flags
from experiments.cli.flags import argument, flag
from experiments.cli.output import print_result


def rebalance(
    path: str | None = argument(
        "[DIR]", "Start from this results folder's rules, table and settings."
    ),
    max_added_minutes: float | None = flags.MAX_ADDED_MINUTES,
    max_changes: int = flag("N", "The most rules that one version may change.", default=3),
    keep: list[str] | None = flag(
        "RULE",
        "A rule not to touch: a setting such as turn_order, or vignettes, or super_joker "
        "for all of its own. Repeatable.",
    ),
    pin: list[str] | None = flags.PIN,
    free: list[str] | None = flags.FREE,
    thresholds: list[str] | None = flags.THRESHOLD,
    games: int = flag("N", "Games for each version tried. All steps grow with it.", default=1000),
    train_games: int | None = flag(
        "N", "The most games that learned practises each version (default: 40 times --games)."
    ),
    agents: str | None = flag("AGENT", "Who searches (default: the folder's, or learned)."),
    second_agents: list[str] | None = flag(
        "AGENT",
        "Another, which must bear out each cure. Repeatable (default: greedy).",
        "--second-agent",
    ),
    rules: Path | None = flags.RULES,
    settings: list[str] | None = flags.SET,
    seed: int | None = flags.SEED,
    workers: int | None = flags.WORKERS,
    out: Path | None = flags.OUT,
    lang: str | None = flags.LANG,
    playtests: Path | None = flags.PLAYTESTS,
    timed: str | None = flags.TIMED,
    as_json: bool = flags.JSON,
) -> None:
    """Find the smallest changes to the rules that cure the verdict's problems."""
    given = flags.keywords(locals())
    print_result(lambda: experiments.rebalance(**given), as_json)


def tune(
    aim: str = flag(
        "NAME",
        "What to make smallest: party_gap, seat_gap, turn_gap or added_minutes.",
        default="party_gap",
    ),
    max_added_minutes: float | None = flags.MAX_ADDED_MINUTES,
    free: list[str] | None = flags.FREE,
    pin: list[str] | None = flags.PIN,
    trials: int = flag("N", "Layouts to learn from.", default=120),
    games: int = flag("N", "Games for each one tried.", default=12_000),
    agents: str = flag("AGENT", "The agent that the search plays with.", default="greedy"),
    second_agent: str = flag(
        "AGENT", "Another, to confirm the result.", default="montecarlo:rollouts=16"
    ),
    rules: Path | None = flags.RULES,
    settings: list[str] | None = flags.SET,
    seed: int | None = flags.SEED,
    workers: int | None = flags.WORKERS,
    out: Path | None = flags.OUT,
    lang: str | None = flags.LANG,
    as_json: bool = flags.JSON,
) -> None:
    """Search for a fairer layout of the vignettes."""
    given = flags.keywords(locals())
    print_result(lambda: experiments.tune(**given), as_json)


def train(
    out: Path = flag("FILE", "The weights file to write. The same command resumes.", default=...),
    rules: Path | None = flags.RULES,
    settings: list[str] | None = flags.SET,
    start: str = flag(
        "AGENT", "Start from its weights, or by copying its play.", "--from", default="learned"
    ),
    against: str | None = flag("AGENT", "Learn only to beat a table of this agent."),
    scope: str | None = flag(
        "NAME",
        "What to practise: these `rules` alone, the `variants` of them that studies "
        "compare (the default), or `any` rules.",
    ),
    games: int | None = flag("N", "Games to learn from (usually 50,000)."),
    seed: int | None = flags.SEED,
    workers: int | None = flag("N", "Cores to use (default: all)."),
    as_json: bool = flags.JSON,
) -> None:
    """Teach the agent `learned` your own rules."""
    given = flags.keywords(locals())
    print_result(lambda: experiments.train(**given), as_json)
