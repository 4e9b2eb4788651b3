"""The command that trains `learned`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import experiments
from experiments.cli import flags
from experiments.console import plain
from experiments.shell import command_line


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
) -> None:
    """Teach the agent `learned` your own rules."""
    trained = experiments.train(**flags.keywords(locals()))
    last = trained.curve.iloc[-1]
    if last.low > trained.par:
        verdict = "so it is the better player"
    elif last.high < trained.par:
        verdict = "so it is still the worse player: train it on more games"
    else:
        verdict = "so these games cannot tell the two apart"
    lines = (
        f"Alone at a table of {trained.yardstick}, it wins {last.win:.1%} of {last.games:,.0f} "
        f"games ({last.low:.1%} to {last.high:.1%}).",
        f"An even share is {trained.par:.1%}, {verdict}.",
        f"Learning curve: {trained.path}.curve.png",
        f"Play it with {command_line(['--agents', trained.agent])}",
    )
    print(plain("\n".join(lines)))
