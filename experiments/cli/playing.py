"""Commands that play many games."""

import inspect
from pathlib import Path
from typing import Any

import experiments
from experiments.cli import flags
from experiments.cli.flags import argument, flag, switch
from experiments.cli.output import print_result, stdout_kept_for
from experiments.console import duration, plain

_MOST_CELLS_SHOWN = 200


def study(
    name: str | None = argument(
        "STUDY",
        "A study file, or a shipped study: options (the default), super-joker, "
        "vignettes, table-size or sensitivity.",
    ),
    quick: bool = switch("--quick", "A provisional verdict, soon. The full study goes on from it."),
    games: int | None = flags.GAMES,
    agents: list[str] | None = flag("LINEUP", f"{flags.LINEUP_HELP} Repeatable."),
    adapt: int | None = flag("N", "The most games that learned may practise first; 0 for none."),
    rules: Path | None = flags.RULES,
    settings: list[str] | None = flags.SET,
    sweep: list[str] | None = flags.VALUES,
    grid: list[str] | None = flags.VALUES,
    precision: list[str] | None = flag(
        "METRIC=HALF_WIDTH", "Size the run from a pilot, as in party_win_rate=0.005."
    ),
    max_games: int | None = flag("N", "The cap for --precision."),
    dry_run: bool = switch("--dry-run", "Show the cells, time and disk; store nothing."),
    record: int | None = flags.RECORD,
    seed: int | None = flags.SEED,
    workers: int | None = flags.WORKERS,
    scheduler: str | None = flags.SCHEDULER,
    out: Path | None = flags.OUT,
    lang: str | None = flags.LANG,
    playtests: Path | None = flags.PLAYTESTS,
    timed: str | None = flags.TIMED,
    thresholds: list[str] | None = flags.THRESHOLD,
    judge: str | None = flags.JUDGE,
    fail_on: str | None = flags.FAIL_ON,
    as_json: bool = flags.JSON,
) -> None:
    """Compare variants of the rules, and write a verdict and a report."""
    given = flags.keywords(locals())
    if given.pop("dry_run"):
        return _dry_run(given, as_json)
    return print_result(lambda: experiments.study(**given), as_json, fail_on)


def _dry_run(given: dict[str, Any], as_json: bool) -> None:
    from experiments.running.runner import Runner
    from sim.errors import InputError

    if "precision" in given:
        raise InputError("--dry-run plays no pilot, so it cannot size --precision. Give --games.")
    cores = Runner(given.get("workers")).cores
    taken = inspect.signature(experiments.dry_run).parameters
    cells = experiments.dry_run(**{name: given[name] for name in given if name in taken})
    if as_json:
        print(cells.to_json(orient="records"))
    else:
        _print_cells(cells, cores)


def _print_cells(cells: Any, cores: int) -> None:
    from experiments.reporting.content import Table
    from experiments.reporting.terminal import print_table, show
    from experiments.words.say import Words

    say, shown, more = Words(), cells.head(_MOST_CELLS_SHOWN), cells.attrs["companions"]
    rows = [
        [variant, lineup, say.whole(games), say.number(seconds, 1), say.number(megabytes, 1)]
        for variant, lineup, games, seconds, megabytes in shown[["variant", "lineup", *more]].values
    ]
    header = [say("Version"), say("Bots"), say("Games played"), say("Core seconds"), say("MB")]
    print_table(Table(say("{n} of {cells} cells", n=len(rows), cells=len(cells)), header, rows))
    games, seconds, megabytes = (cells[column].sum() + total for column, total in more.items())
    if further := more["games"]:
        show(say("A verdict on each version takes {n} further games.", n=further))
    if most := cells.attrs["practice"]:
        show(say("First, learned practises for up to {n} games, which are not counted.", n=most))
    total = say(
        "{games} games: about {time} of play with {workers} workers, and {disk} MB of disk.",
        games=games,
        time=duration(seconds / cores),
        workers=cores,
        disk=say.number(megabytes, 1),
    )
    show(total)


def extend(
    path: Path = flags.FOLDER,
    agents: str = flag("LINEUP", "One of the folder's lineups.", default=...),
    games: int = flag("N", "Games to have in all, in each variant.", default=...),
    variants: list[str] | None = flag("NAME", "Only this one. Repeatable.", "--variant"),
    settings: list[str] | None = flags.PACES,
    workers: int | None = flags.WORKERS,
    scheduler: str | None = flags.SCHEDULER,
    lang: str | None = flags.LANG,
    playtests: Path | None = flags.PLAYTESTS,
    timed: str | None = flags.TIMED,
    thresholds: list[str] | None = flags.THRESHOLD,
    judge: str | None = flags.JUDGE,
    as_json: bool = flags.JSON,
) -> None:
    """Add games to a folder for one lineup, and write its verdict and report again."""
    given = flags.keywords(locals())
    print_result(lambda: experiments.extend(**given), as_json)


def run(
    games: int | None = flags.GAMES,
    agents: list[str] | None = flag("LINEUP", f"{flags.LINEUP_HELP} Default: greedy."),
    rules: Path | None = flags.RULES,
    settings: list[str] | None = flags.SET,
    record: int | None = flags.RECORD,
    seed: int | None = flags.SEED,
    workers: int | None = flags.WORKERS,
    scheduler: str | None = flags.SCHEDULER,
    out: Path | None = flags.OUT,
    lang: str | None = flags.LANG,
    as_json: bool = flags.JSON,
) -> None:
    """Play one batch under one set of rules, with a summary."""
    given = _with_one_list(flags.keywords(locals()))
    from experiments.running.runner import Runner
    from sim.errors import InputError

    if len(agents or ()) > 1:
        raise InputError("--agents: `caid run` plays one lineup. `caid study` takes several.")
    with stdout_kept_for(as_json):
        results = experiments.run(**given)
    with Runner(workers, scheduler).analysing():
        if as_json:
            print(results._json())
        else:
            _print_summary(results._reading)
            print(plain(results._reading.say("Results: {path}", path=str(results.path))))


def _print_summary(reading: Any) -> None:
    """Without the verdict, which would take as long as the games."""
    from experiments.reporting.content import Report
    from experiments.reporting.terminal import print_report

    report = Report(reading.say, "", reading.rules, reading.sections, warnings=reading.warnings)
    print_report(report, reading.told)


def _with_one_list(given: dict[str, Any]) -> dict[str, Any]:
    """--agents given twice adds to the list, rather than replacing it unseen."""
    return given | {"agents": ",".join(given["agents"])} if "agents" in given else given


def tournament(
    agents: list[str] | None = flag(
        "A,B,...", "Two or more agents (default: random,novice,greedy,montecarlo,ismcts)."
    ),
    games: int | None = flag("N", "Games at each table."),
    rollouts: str | None = flag("N,N,...", "Budgets at which to chart the searching agents."),
    rules: Path | None = flags.RULES,
    settings: list[str] | None = flags.SET,
    record: int | None = flags.RECORD,
    seed: int | None = flags.SEED,
    workers: int | None = flags.WORKERS,
    scheduler: str | None = flags.SCHEDULER,
    out: Path | None = flags.OUT,
    lang: str | None = flags.LANG,
    as_json: bool = flags.JSON,
) -> None:
    """Rank agents against each other."""
    given = _with_one_list(flags.keywords(locals()))
    print_result(lambda: experiments.tournament(**given), as_json)


def exploit(
    agents: list[str] | None = flag("AGENT", "The agent that fills the table (default: learned)."),
    games: int | None = flag(
        "N", "Games for each challenger (usually 4,800). Searchers play fewer."
    ),
    train_games: int | None = flag(
        "N", "Games that the best response trains for (default: 10 times --games; 0 for none)."
    ),
    rules: Path | None = flags.RULES,
    settings: list[str] | None = flags.SET,
    seed: int | None = flags.SEED,
    workers: int | None = flags.WORKERS,
    scheduler: str | None = flags.SCHEDULER,
    out: Path | None = flags.OUT,
    lang: str | None = flags.LANG,
    as_json: bool = flags.JSON,
) -> None:
    """Look for a broken strategy: send challengers against a table."""
    given = _with_one_list(flags.keywords(locals()))
    print_result(lambda: experiments.exploit(**given), as_json)


def bench(
    quick: bool = switch("--quick", "Only playing and stepping, against the peer."),
    memory: bool = switch("--memory", "Add runs of 500,000 and 5,000,000 games."),
    as_json: bool = flags.JSON,
) -> None:
    """Measure speed and memory, as ratios within one run."""
    from experiments.benchmarks import PEER_NOTE
    from experiments.reporting.content import Table
    from experiments.reporting.document import document
    from experiments.reporting.terminal import print_table

    with stdout_kept_for(as_json):
        measures = experiments.bench(quick=quick, memory=memory)
    if as_json:
        print(document("bench", measures=measures))
        return
    rows = [
        [
            row.measure,
            f"{row.value:,.2f} {row.unit}",
            f"{row.ratio:.2f} x {row.against}" if row.against else "",
            row.target,
        ]
        for row in measures.itertuples()
    ]
    print_table(Table(PEER_NOTE, ["Measure", "Value", "Ratio", "Target"], rows))
