"""The command that answers "what should I print?"."""

from typing import Annotated

from typer import Option

import experiments
from experiments.cli import flags
from experiments.console import plain


def rebalance(
    max_added_minutes: Annotated[
        float | None, Option(metavar="M", help="The most that the options may add to a game.")
    ] = None,
    max_changes: Annotated[
        int, Option(metavar="N", help="The most rules that one version may change.")
    ] = 3,
    keep: Annotated[
        list[str] | None,
        Option(
            metavar="RULE",
            help="A rule not to touch: a setting such as turn_order, or vignettes, or super_joker "
            "for all of its own. Repeatable.",
        ),
    ] = None,
    pin: flags.Pin = None,
    free: flags.Free = None,
    thresholds: flags.Threshold = None,
    games: Annotated[
        int, Option(metavar="N", help="Games for each version tried. All steps grow with it.")
    ] = 1000,
    train_games: Annotated[
        int | None,
        Option(
            metavar="N",
            help="Games in which learned adapts to each version (default: 4 times --games).",
        ),
    ] = None,
    agents: Annotated[
        str, Option(metavar="AGENT", help="The agent that the search plays with.")
    ] = "learned",
    second_agent: Annotated[
        list[str] | None,
        Option(
            metavar="AGENT",
            help="Another, which must bear out each cure. Repeatable (default: another training "
            "of learned, and greedy).",
        ),
    ] = None,
    rules: flags.RulesFile = None,
    assignments: flags.Set = None,
    seed: flags.Seed = None,
    workers: flags.Workers = None,
    out: flags.Out = None,
) -> None:
    """Find the smallest changes to the rules that cure the verdict's problems."""
    from experiments.tuning.brief import SECOND_AGENTS
    from experiments.tuning.space import parse_ranges

    found = experiments.rebalance(
        max_added_minutes=max_added_minutes,
        max_changes=max_changes,
        keep=keep or (),
        pin=pin or (),
        free=parse_ranges(free or []),
        thresholds=flags.thresholds(thresholds),
        games=games,
        train_games=train_games,
        agents=agents,
        second_agents=second_agent or SECOND_AGENTS,
        rules=rules,
        settings=flags.settings(assignments),
        seed=seed,
        workers=workers,
        out=out,
    )
    found._print()
    print(plain(f"Report: {found.path / 'report.html'}"))
