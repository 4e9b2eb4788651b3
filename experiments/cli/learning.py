"""The command that trains `learned`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import experiments
from experiments.cli import flags
from experiments.cli.output import print_result


def train(
    out: Annotated[
        Path, Option(metavar="FILE", help="The weights file to write. The same command resumes.")
    ],
    rules: flags.RulesFile = None,
    settings: flags.Set = None,
    start: Annotated[
        str,
        Option("--from", metavar="AGENT", help="Start from its weights, or by copying its play."),
    ] = "learned",
    against: Annotated[
        str | None, Option(metavar="AGENT", help="Learn only to beat a table of this agent.")
    ] = None,
    scope: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="What to practise: these `rules` alone, the `variants` of them that studies "
            "compare (the default), or `any` rules.",
        ),
    ] = None,
    games: Annotated[
        int | None, Option(metavar="N", help="Games to learn from (usually 50,000).")
    ] = None,
    seed: flags.Seed = None,
    workers: Annotated[int | None, Option(metavar="N", help="Cores to use (default: all).")] = None,
    as_json: flags.Json = False,
) -> None:
    """Teach the agent `learned` your own rules."""
    given = flags.keywords(locals())
    print_result(lambda: experiments.train(**given), as_json)
