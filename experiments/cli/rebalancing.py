"""Commands that search for better rules."""

from typing import Annotated

from typer import Argument, Option

import experiments
from experiments.cli import flags
from experiments.cli.output import print_result


def rebalance(
    path: Annotated[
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
            help="The most games that learned practises each version (default: 40 times --games).",
        ),
    ] = None,
    agents: Annotated[
        str | None,
        Option(metavar="AGENT", help="Who searches (default: the folder's, or learned)."),
    ] = None,
    second_agents: Annotated[
        list[str] | None,
        Option(
            "--second-agent",
            metavar="AGENT",
            help="Another, which must bear out each cure. Repeatable (default: greedy).",
        ),
    ] = None,
    rules: flags.RulesFile = None,
    settings: flags.Set = None,
    seed: flags.Seed = None,
    workers: flags.Workers = None,
    out: flags.Out = None,
    lang: flags.Lang = None,
    playtests: flags.Playtests = None,
    timed: flags.Timed = None,
    as_json: flags.Json = False,
) -> None:
    """Find the smallest changes to the rules that cure the verdict's problems."""
    given = flags.keywords(locals())
    print_result(lambda: experiments.rebalance(**given), as_json)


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
    settings: flags.Set = None,
    seed: flags.Seed = None,
    workers: flags.Workers = None,
    out: flags.Out = None,
    lang: flags.Lang = None,
    as_json: flags.Json = False,
) -> None:
    """Search for a fairer layout of the vignettes."""
    given = flags.keywords(locals())
    print_result(lambda: experiments.tune(**given), as_json)
