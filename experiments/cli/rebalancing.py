"""Commands that search for better rules."""

from typing import Annotated

from typer import Argument, Option

import experiments
from experiments.cli import flags


def rebalance(
    folder: Annotated[
        str | None,
        Argument(
            metavar="[DIR]", help="Start from this results folder's rules, table and settings."
        ),
    ] = None,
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
        str | None,
        Option(metavar="AGENT", help="Who searches (default: the folder's, or learned)."),
    ] = None,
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
    lang: flags.Lang = None,
    playtests: flags.Playtests = None,
    timed: flags.Timed = None,
) -> None:
    """Find the smallest changes to the rules that cure the verdict's problems."""
    from experiments.rebalancing.api import SECOND_AGENTS
    from experiments.rebalancing.space import parse_ranges

    found = experiments.rebalance(
        folder,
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
        lang=lang,
        playtests=playtests,
        timed=flags.timed(timed),
    )
    print(found._text, end="")


def tune(
    aim: Annotated[
        str,
        Option(metavar="NAME", help="What to make smallest: party_gap, seat_gap or added_minutes."),
    ] = "party_gap",
    max_added_minutes: Annotated[
        float | None, Option(metavar="M", help="The most that the options may add to a game.")
    ] = None,
    free: flags.Free = None,
    pin: flags.Pin = None,
    trials: Annotated[int, Option(metavar="N", help="Layouts to learn from.")] = 120,
    games: Annotated[int, Option(metavar="N", help="Games for each one tried.")] = 12_000,
    agents: Annotated[
        str, Option(metavar="AGENT", help="The agent that the search plays with.")
    ] = "greedy",
    second_agent: Annotated[
        str, Option(metavar="AGENT", help="Another, to confirm the result.")
    ] = "montecarlo:rollouts=16",
    rules: flags.RulesFile = None,
    assignments: flags.Set = None,
    seed: flags.Seed = None,
    workers: flags.Workers = None,
    out: flags.Out = None,
) -> None:
    """Search for a fairer layout of the vignettes."""
    from experiments.rebalancing.space import parse_ranges

    tuned = experiments.tune(
        aim=aim,
        max_added_minutes=max_added_minutes,
        free=parse_ranges(free or []),
        pin=pin or (),
        trials=trials,
        games=games,
        agents=agents,
        second_agent=second_agent,
        rules=rules,
        settings=flags.settings(assignments),
        seed=seed,
        workers=workers,
        out=out,
    )
    print(tuned._text, end="")
