"""Commands for working on the rules and the board."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from experiments.cli import flags
from experiments.cli.output import print_result


def studio(
    path: Annotated[
        Path, Argument(metavar="[STUDY.toml]", help="The study file that keeps your versions.")
    ] = Path("studio.toml"),
    port: Annotated[int, Option(metavar="N", help="The local port (default: any free one).")] = 0,
    browser: Annotated[bool, Option(help="Open the page in a browser.")] = True,
    workers: flags.Workers = None,
    lang: flags.Lang = None,
) -> None:
    """Change a rule, see what it does, and play, in a browser."""
    from experiments.studio.server import serve

    serve(path, port, browser, workers)


def rules(
    path: Annotated[
        Path | None, Argument(metavar="[DIR]", help="A results folder, as DIR or DIR:VARIANT.")
    ] = None,
    rules: flags.RulesFile = None,
    settings: flags.Set = None,
    write_board: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write the board in force, as .xlsx or .csv, to edit."),
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Write the rules to this new file instead.")
    ] = None,
    lang: flags.Lang = None,
    as_json: flags.Json = False,
) -> None:
    """Print the rules in force, as a file to start from."""
    from experiments.api.rules_files import WrittenRules

    given = flags.settings(settings)
    print_result(lambda: WrittenRules(path, rules, given, write_board, out), as_json)


def play(
    agents: Annotated[
        str, Option(metavar="LINEUP", help="Your opponents in seat order, or one name for all.")
    ] = "greedy",
    seat: Annotated[int, Option(metavar="N", help="Your seat.")] = 1,
    rules: flags.RulesFile = None,
    settings: flags.Set = None,
    seed: Annotated[int | None, Option(metavar="S", help="The deal (default: a new one).")] = None,
    lang: flags.Lang = None,
) -> None:
    """Play a game yourself, in the terminal."""
    import secrets

    from agents.selfplay.lineup import Lineup
    from experiments.running.warm import warm
    from experiments.storage.request import RulesRequest
    from experiments.watching.person import play_in_terminal
    from sim.advice import warn_of_settings
    from sim.errors import InputError, whole_number
    from sim.game import Game
    from sim.limits import MAX_SEED

    resolved, lineup = (
        RulesRequest(rules, flags.settings(settings)).resolved(),
        Lineup.parse(agents),
    )
    seat, others = whole_number("--seat", seat, 1, resolved.players), resolved.players - 1
    seed = secrets.randbelow(10**6) if seed is None else whole_number("--seed", seed, 0, MAX_SEED)
    if not lineup.fits(others):
        raise InputError(
            f"--agents {agents}: name your {others} opponents, or one agent for them all."
        )
    warn_of_settings([resolved])
    warm()
    play_in_terminal(Game(resolved, seed=seed), seat, lineup.seated(others))
