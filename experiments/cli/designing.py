"""Commands for working on the rules and the board."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from experiments.cli import flags
from experiments.console import tell
from experiments.shell import command_line


def rules(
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
) -> None:
    """Print the rules in force, as a file to start from."""
    from experiments.storage.request import RulesRequest
    from sim.advice import warn_of_settings
    from sim.errors import InputError
    from sim.files.board_file import board_bytes
    from sim.files.paths import user_path, write_new
    from sim.files.rules_file import rules_toml
    from sim.language import say

    resolved = RulesRequest(rules, flags.settings(settings)).resolved()
    warn_of_settings([resolved, resolved.replace(super_joker=True)])  # as a study would use them
    board = user_path(write_board).absolute() if write_board else None
    text = rules_toml(resolved, board.as_posix() if board else None)
    files = {board: board_bytes(resolved.board, board)} if board else {}
    if out:
        if user_path(out).absolute() == board:
            raise InputError(f"--out and --write-board both name {out}. Give each its own file.")
        files[user_path(out)] = text.encode()
    write_new(files)
    if board:
        flag = command_line(["--set", f"board={write_board}"])
        tell(
            say(
                "Wrote {write_board}. Edit it, then play it with {flag}",
                write_board=write_board,
                flag=flag,
            )
        )
    if out:
        tell(
            say(
                "Wrote {out}. Edit it, then play it with {command_line}",
                out=out,
                command_line=command_line(["--rules", str(out)]),
            )
        )
    else:
        sys.stdout.write(text)


def play(
    agents: Annotated[
        str, Option(metavar="LINEUP", help="Your opponents in seat order, or one name for all.")
    ] = "greedy",
    seat: Annotated[int, Option(metavar="N", help="Your seat.")] = 1,
    rules: flags.RulesFile = None,
    settings: flags.Set = None,
    seed: Annotated[int | None, Option(metavar="S", help="The deal (default: a new one).")] = None,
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
