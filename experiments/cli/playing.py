"""Commands that play many games."""

from typing import Annotated, Any

from typer import Argument, Option

import experiments
from experiments.cli import flags
from experiments.cli.output import print_report, stdout_kept_for
from experiments.console import duration, plain

_MOST_CELLS_SHOWN = 200


def study(
    name: Annotated[
        str | None,
        Argument(
            metavar="STUDY",
            help="A study file, or a shipped study: options (the default), super-joker, "
            "vignettes, table-size or sensitivity.",
        ),
    ] = None,
    quick: Annotated[
        bool,
        Option("--quick", help="A provisional verdict, soon. The full study goes on from it."),
    ] = False,
    games: flags.Games = None,
    agents: Annotated[
        list[str] | None, Option(metavar="LINEUP", help=f"{flags.LINEUP_HELP} Repeatable.")
    ] = None,
    rules: flags.RulesFile = None,
    assignments: flags.Set = None,
    precision: Annotated[
        list[str] | None,
        Option(
            metavar="METRIC=HALF_WIDTH",
            help="Size the run from a pilot, as in party_win_rate=0.005.",
        ),
    ] = None,
    max_games: Annotated[int | None, Option(metavar="N", help="The cap for --precision.")] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show the cells, time and disk; store nothing.")
    ] = False,
    record: flags.Record = None,
    seed: flags.Seed = None,
    workers: flags.Workers = None,
    scheduler: flags.Scheduler = None,
    out: flags.Out = None,
    lang: flags.Lang = None,
    playtests: flags.Playtests = None,
    timed: flags.Timed = None,
    threshold: flags.Threshold = None,
    judge: flags.Judge = None,
    as_json: flags.Json = False,
) -> None:
    """Compare variants of the rules, and write a verdict and a report."""
    from sim.errors import InputError
    from sim.files.rules_file import parse_settings

    settings, widths = flags.settings(assignments), parse_settings(precision or [], "--precision")
    if dry_run and widths:
        raise InputError("--dry-run plays no pilot, so it cannot size --precision. Give --games.")
    if dry_run:
        from experiments.running.runner import Runner

        cores = Runner(workers).cores
        cells = experiments.dry_run(
            name,
            games=games,
            agents=agents,
            rules=rules,
            settings=settings,
            record=record,
            seed=seed,
            quick=quick,
        )
        return print(cells.to_json(orient="records")) if as_json else _print_cells(cells, cores)
    with stdout_kept_for(as_json):
        results = experiments.study(
            name,
            games=games,
            agents=agents,
            rules=rules,
            settings=settings,
            precision=widths,
            max_games=max_games,
            record=record,
            seed=seed,
            workers=workers,
            scheduler=scheduler,
            out=out,
            lang=lang,
            playtests=playtests,
            timed=flags.timed(timed),
            thresholds=flags.thresholds(threshold),
            judge=judge,
            quick=quick,
        )
    return print_report(results, as_json)


def extend(
    folder: flags.Folder,
    agents: Annotated[str, Option(metavar="LINEUP", help="One of the folder's lineups.")],
    games: Annotated[int, Option(metavar="N", help="Games to have in all, in each variant.")],
    variant: Annotated[
        list[str] | None, Option(metavar="NAME", help="Only this variant or group. Repeatable.")
    ] = None,
    assignments: flags.Paces = None,
    workers: flags.Workers = None,
    scheduler: flags.Scheduler = None,
    lang: flags.Lang = None,
    playtests: flags.Playtests = None,
    timed: flags.Timed = None,
    threshold: flags.Threshold = None,
    judge: flags.Judge = None,
    as_json: flags.Json = False,
) -> None:
    """Add games to a folder for one lineup, and write its verdict and report again."""
    with stdout_kept_for(as_json):
        results = experiments.extend(
            folder,
            agents,
            games,
            variants=variant or (),
            settings=flags.settings(assignments),
            workers=workers,
            scheduler=scheduler,
            lang=lang,
            playtests=playtests,
            timed=flags.timed(timed),
            thresholds=flags.thresholds(threshold),
            judge=judge,
        )
    print_report(results, as_json)


def _print_cells(cells: Any, cores: int) -> None:
    from experiments.reporting.content import Table
    from experiments.reporting.terminal import print_table

    rows = [
        [
            row.variant,
            row.lineup,
            f"{row.games:,}",
            f"{row.core_seconds:.1f}",
            f"{row.megabytes:.1f}",
        ]
        for row in cells.head(_MOST_CELLS_SHOWN).itertuples()
    ]
    caption = f"{len(cells):,} cells" + f", of which the first {len(rows)}" * (
        len(rows) < len(cells)
    )
    print_table(Table(caption, ["Variant", "Lineup", "Games", "Core seconds", "MB"], rows))
    print(
        f"\n{cells['games'].sum():,} games: about "
        f"{duration(cells['core_seconds'].sum() / cores)} of "
        f"play with {cores} workers, and {cells['megabytes'].sum():,.1f} MB of disk."
    )


def run(
    games: flags.Games = None,
    agents: Annotated[
        list[str] | None, Option(metavar="LINEUP", help=f"{flags.LINEUP_HELP} Default: greedy.")
    ] = None,
    rules: flags.RulesFile = None,
    assignments: flags.Set = None,
    record: flags.Record = None,
    seed: flags.Seed = None,
    workers: flags.Workers = None,
    scheduler: flags.Scheduler = None,
    out: flags.Out = None,
    as_json: flags.Json = False,
) -> None:
    """Play one batch under one set of rules, with a summary."""
    from experiments.running.runner import Runner
    from sim.errors import InputError

    if len(agents or ()) > 1:
        raise InputError("--agents: `caid run` plays one lineup. `caid study` takes several.")
    with stdout_kept_for(as_json):
        results = experiments.run(
            games=games,
            agents=agents[0] if agents else "greedy",
            rules=rules,
            settings=flags.settings(assignments),
            record=record,
            seed=seed,
            workers=workers,
            scheduler=scheduler,
            out=out,
        )
    with Runner(workers, scheduler).analysing():
        if as_json:
            print(results._json())
        else:
            results._print()
            print(plain(f"Results: {results.path}"))


def tournament(
    agents: Annotated[
        list[str] | None,
        Option(
            metavar="A,B,...",
            help="Two or more agents (default: random,novice,greedy,montecarlo,ismcts).",
        ),
    ] = None,
    games: Annotated[int | None, Option(metavar="N", help="Games at each table.")] = None,
    rollouts: Annotated[
        str | None,
        Option(metavar="N,N,...", help="Budgets at which to chart the searching agents."),
    ] = None,
    rules: flags.RulesFile = None,
    assignments: flags.Set = None,
    record: flags.Record = None,
    seed: flags.Seed = None,
    workers: flags.Workers = None,
    scheduler: flags.Scheduler = None,
    out: flags.Out = None,
) -> None:
    """Rank agents against each other."""
    results = experiments.tournament(
        *([",".join(agents)] if agents else []),
        games=games,
        rollouts=flags.numbers("--rollouts", rollouts),
        rules=rules,
        settings=flags.settings(assignments),
        record=record,
        seed=seed,
        workers=workers,
        scheduler=scheduler,
        out=out,
    )
    print_report(results)


def bench(
    quick: Annotated[
        bool, Option("--quick", help="Only playing and stepping, against the peer.")
    ] = False,
    memory: Annotated[
        bool, Option("--memory", help="Add runs of 500,000 and 5,000,000 games.")
    ] = False,
) -> None:
    """Measure speed and memory, as ratios within one run."""
    from experiments.api.benchmarks import PEER_NOTE
    from experiments.reporting.content import Table
    from experiments.reporting.terminal import print_table

    rows = [
        [
            row.measure,
            f"{row.value:,.2f} {row.unit}",
            f"{row.ratio:.2f} x {row.against}" if row.against else "",
            row.target,
        ]
        for row in experiments.bench(quick=quick, memory=memory).itertuples()
    ]
    print_table(Table(PEER_NOTE, ["Measure", "Value", "Ratio", "Target"], rows))
