"""Commands that read stored games."""

from pathlib import Path

import experiments
from experiments import options
from experiments.cli import flags
from experiments.cli.flags import Given, argument, flag, switch
from experiments.cli.output import print_result
from experiments.console import plain


@flags.of(options.ReportOptions)
def report(
    given: Given, fail_on: list[str] | None = flags.FAIL_ON, as_json: bool = flags.JSON
) -> None:
    """Rebuild the verdict and the report from stored games."""
    from experiments.running.local import available_cores

    if "scheduler" not in given:
        given.setdefault("workers", available_cores())
    print_result(lambda: experiments.report(**given), as_json, fail_on, "judge" in given)


def replay(
    path: Path = flags.FOLDER,
    game: str = flag("K", "A game's number, or a range such as 1-300.", default="1"),
    variant: list[str] | None = flag("NAME", "Default: the baseline. --html takes it twice."),
    lineup: str | None = flag("LABEL", "Default: the report's main lineup."),
    as_json: bool = switch("--json", "One JSON object a line."),
    html: Path | None = flag("FILE", "Write a page that steps through it."),
    lang: str | None = flags.LANG,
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
    folders: list[Path] = argument(
        "A B ...", "Results folders, each set against the first.", default=...
    ),
    out: Path | None = flag("DIR", "Also write a report and its tables here."),
    lang: str | None = flags.LANG,
    thresholds: list[str] | None = flags.THRESHOLD,
    as_json: bool = flags.JSON,
) -> None:
    """Set results folders side by side."""
    limits = flags.keywords(locals()).get("thresholds")
    from experiments.api.comparing import compared
    from experiments.results.choosing import Flags

    print_result(lambda: compared(folders, out, Flags(lang, limits)), as_json)


def list_folders(
    path: Path = argument("[DIR]", "Where to look.", default=Path("results")),
    lang: str | None = flags.LANG,
    as_json: bool = flags.JSON,
) -> None:
    """List the results folders, and what each holds."""
    from experiments.api.listing import Listing

    print_result(lambda: Listing(path), as_json)
