"""Commands that play many games."""

from typing import Any

import experiments
from experiments import options
from experiments.cli import flags
from experiments.cli.flags import Given, switch
from experiments.cli.output import print_result, stdout_kept_for
from experiments.console import plain


@flags.of(options.StudyOptions)
def study(
    given: Given,
    dry_run: bool = switch("--dry-run", "Show the games, time and disk; store nothing."),
    fail_on: list[str] | None = flags.FAIL_ON,
    as_json: bool = flags.JSON,
) -> None:
    """Compare variants of the rules, and write a verdict and a report."""
    if not dry_run:
        print_result(lambda: experiments.study(**given), as_json, fail_on, "judge" in given)
        return
    from experiments.reporting.forecast import print_forecast
    from experiments.running.runner import Runner

    cores, cells = Runner(given.get("workers")).cores, experiments.dry_run(**given)
    if as_json:
        print(cells.to_json(orient="records"))
    else:
        print_forecast(cells, cores)


@flags.of(options.ExtendOptions)
def extend(given: Given, as_json: bool = flags.JSON) -> None:
    """Add games to a folder for one lineup, and write its verdict and report again."""
    print_result(lambda: experiments.extend(**given), as_json)


@flags.of(options.RunOptions)
def run(given: Given, as_json: bool = flags.JSON) -> None:
    """Play one batch under one set of rules, with a summary."""
    from experiments.running.runner import Runner
    from sim.errors import InputError

    if len(given.get("agents", ())) > 1:
        raise InputError("--agents: `caid run` plays one lineup. `caid study` takes several.")
    with stdout_kept_for(as_json):
        results = experiments.run(**_with_one_list(given))
    with Runner(given.get("workers"), given.get("scheduler")).analysing():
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


def _with_one_list(given: Given) -> Given:
    """--agents given twice adds to the list, rather than replacing it unseen."""
    return given | {"agents": ",".join(given["agents"])} if "agents" in given else given


@flags.of(options.TournamentOptions)
def tournament(given: Given, as_json: bool = flags.JSON) -> None:
    """Rank agents against each other."""
    print_result(lambda: experiments.tournament(**_with_one_list(given)), as_json)


@flags.of(options.ExploitOptions)
def exploit(given: Given, as_json: bool = flags.JSON) -> None:
    """Look for a broken strategy: send challengers against one agent."""
    print_result(lambda: experiments.exploit(**_with_one_list(given)), as_json)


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
