"""Commands for working on the rules and the board."""

from pathlib import Path

from typer import Option

from experiments.cli import flags
from experiments.cli.flags import argument, flag
from experiments.cli.output import print_result


def studio(
    path: Path = argument(
        "[STUDY.toml]", "The study file that keeps your versions.", default=Path("studio.toml")
    ),
    port: int = flag("N", "The local port (default: any free one).", default=0),
    browser: bool = Option(True, help="Open the page in a browser."),
    workers: int | None = flags.WORKERS,
    lang: str | None = flags.LANG,
) -> None:
    """Change a rule, see what it does, and play, in a browser."""
    from experiments.studio.server import serve

    serve(path, port, browser, workers)


def rules(
    path: Path | None = argument("[DIR]", "A results folder, as DIR or DIR:VARIANT."),
    rules: Path | None = flags.RULES,
    settings: list[str] | None = flags.SET,
    write_board: Path | None = flag("FILE", "Write the board in force, as .xlsx or .csv, to edit."),
    out: Path | None = flag("FILE", "Write the rules to this new file instead."),
    page: Path | None = flag("FILE.html", "Write them as a page for players to print instead."),
    lang: str | None = flags.LANG,
    as_json: bool = flags.JSON,
) -> None:
    """Print the rules in force, as a file to start from, or write them as a page for players."""
    given = flags.keywords(locals()).get("settings")
    from experiments.api.rules_files import WrittenRules

    print_result(lambda: WrittenRules(path, rules, given, write_board, out, page), as_json)


def play(
    agents: str = flag(
        "LINEUP", "Your opponents in seat order, or one name for all.", default="greedy"
    ),
    seat: int = flag("N", "Your seat.", default=1),
    rules: Path | None = flags.RULES,
    settings: list[str] | None = flags.SET,
    seed: int | None = flag("S", "The deal (default: a new one)."),
    lang: str | None = flags.LANG,
) -> None:
    """Play a game yourself, in the terminal."""
    given = flags.keywords(locals()).get("settings")
    import secrets

    from agents.selfplay.lineup import Lineup
    from experiments.running.warm import load_house_rules, warm
    from experiments.storage.request import RulesRequest
    from experiments.watching.person import play_in_terminal
    from sim.advice import warn_of_settings
    from sim.errors import InputError, whole_number
    from sim.game import Game
    from sim.limits import MAX_SEED

    resolved, lineup = RulesRequest(rules, given).resolved(), Lineup.parse(agents)
    seat, others = whole_number("--seat", seat, 1, resolved.players), resolved.players - 1
    seed = secrets.randbelow(10**6) if seed is None else whole_number("--seed", seed, 0, MAX_SEED)
    if not lineup.fits(others):
        raise InputError(
            "--agents {agents}: name your {others} opponents, or one agent for them all.",
            agents=agents,
            others=others,
        )
    warn_of_settings([resolved])
    load_house_rules([resolved])
    warm()
    play_in_terminal(Game(resolved, seed=seed), seat, lineup.seated(others))
