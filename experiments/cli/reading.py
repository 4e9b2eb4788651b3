"""Commands that read stored games."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import experiments
from experiments.cli import flags
from experiments.cli.output import print_result
from experiments.console import plain


def report(
    path: flags.Folder,
    rules: Annotated[
        Path | None, Option(metavar="FILE", help="Take the [seconds] table from this file.")
    ] = None,
    settings: flags.Paces = None,
    timed: flags.Timed = None,
    playtests: flags.Playtests = None,
    forget: Annotated[
        list[str] | None,
        Option(
            metavar="KEY",
            help="Return lang, threshold, judge, seconds or playtests to its default. Repeatable.",
        ),
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write the report here instead.")
    ] = None,
    workers: flags.Workers = None,
    scheduler: flags.Scheduler = None,
    lang: flags.Lang = None,
    thresholds: flags.Threshold = None,
    judge: flags.Judge = None,
    fail_on: flags.FailOn = None,
    as_json: flags.Json = False,
) -> None:
    """Rebuild the verdict and the report from stored games."""
    given = flags.keywords(locals())
    from experiments.running.local import available_cores

    if scheduler is None:
        given.setdefault("workers", available_cores())
    print_result(lambda: experiments.report(**given), as_json, fail_on)


def replay(
    path: flags.Folder,
    game: Annotated[
        str, Option(metavar="K", help="A game's number, or a range such as 1-300.")
    ] = "1",
    variant: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Default: the baseline. --html takes it twice."),
    ] = None,
    lineup: Annotated[
        str | None, Option(metavar="LABEL", help="Default: the report's main table.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="One JSON object a line.")] = False,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Write a page that steps through it.")
    ] = None,
    lang: flags.Lang = None,
) -> None:
    """Tell a stored game, or write a page to watch it."""
    from experiments.api.reading import replay_lines
    from sim.errors import InputError
    from sim.language import say

    if html is not None and as_json:
        raise InputError("choose --json or --html, not both.")
    if html is not None:
        page = experiments.watch(path, game, html, variants=variant or (), lineup=lineup, lang=lang)
        print(plain(say("Page: {path}", path=page)))
        return
    if len(variant or ()) > 1:
        raise InputError("--variant: only --html shows two variants.")
    for line in replay_lines(path, game, variant[0] if variant else None, lineup, as_json, lang):
        print(plain(line))


def compare(
    folders: Annotated[
        list[Path], Argument(metavar="A B ...", help="Results folders, each set against the first.")
    ],
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Also write a report and its tables here.")
    ] = None,
    lang: flags.Lang = None,
    thresholds: flags.Threshold = None,
    as_json: flags.Json = False,
) -> None:
    """Set results folders side by side."""
    from experiments.api.comparing import compared
    from experiments.results.choosing import Flags

    print_result(lambda: compared(folders, out, Flags(lang, flags.thresholds(thresholds))), as_json)


def list_folders(
    path: Annotated[Path, Argument(metavar="[DIR]", help="Where to look.")] = Path("results"),
    lang: flags.Lang = None,
    as_json: flags.Json = False,
) -> None:
    """List the results folders, and what each holds."""
    from experiments.api.listing import Listing

    print_result(lambda: Listing(path), as_json)
