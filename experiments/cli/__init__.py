"""The `caid` command. It only parses and prints."""

import atexit
import contextlib
import gc
import itertools
import os
import signal
import sys
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import typer
from typer.core import TyperGroup

from experiments.cli import consent, designing, playing, reading, searching, usage
from experiments.console import tell
from experiments.shell import command_line

_AUDIENCES: dict[str, list[Any]] = {
    "For a designer": [
        designing.studio,
        playing.study,
        searching.rebalance,
        designing.play,
        designing.rules,
        reading.report,
        reading.replay,
    ],
    "For an analyst": [
        playing.run,
        playing.extend,
        reading.compare,
        reading.list_folders,
        searching.tune,
        playing.exploit,
    ],
    "For a writer of bots": [playing.tournament, searching.train, playing.bench],
}


def _name(command: Callable[..., None]) -> str:
    return command.__name__.partition("_")[0]


class _ByAudience(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        with usage.in_the_users_language(ctx.args):
            return super().invoke(ctx)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for audience, commands in _AUDIENCES.items():
            with formatter.section(audience):
                formatter.write_dl([(_name(each), each.__doc__) for each in commands])


app = typer.Typer(
    cls=_ByAudience,
    help="Self-play simulator and balance analyser for a board game of rigged elections. "
    "Start with `caid studio`, or `caid study`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in itertools.chain(*_AUDIENCES.values()):
    app.command(_name(command))(consent.with_house_rules(command))

_RESUMABLE = ("study", "run", "extend", "tournament", "train", "exploit", "rebalance", "tune")


def _show_version(wanted: bool) -> None:
    if wanted:
        import importlib.metadata

        print(f"caid-sim {importlib.metadata.version('caid-sim')}")
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    version: bool = typer.Option(
        False, "--version", callback=_show_version, help="Show the version."
    ),
) -> None:
    context.with_resource(_plain_warnings())


@contextlib.contextmanager
def _plain_warnings() -> Iterator[None]:
    """Show each warning about the user's input once, as a line with no source code."""
    from sim.errors import InputWarning, noted_warnings  # not sooner, which would slow --help
    from sim.language import say, speaking

    usual, told = warnings.showwarning, set()

    def show(message: Warning | str, category: type[Warning], *more: Any, **named: Any) -> None:
        if not issubclass(category, InputWarning):
            usual(message, category, *more, **named)
        elif str(message) not in told:
            told.add(str(message))
            tell(say("Warning: {message}", message=message))

    with warnings.catch_warnings(), noted_warnings(), speaking():
        warnings.showwarning = show
        yield


class _Interrupted(BaseException):
    """Stands for Ctrl-C, which typer would turn into a silent exit."""


def _interrupt(*_: object) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # a second one must not cut the clean-up short
    raise _Interrupted


def _failure_code(error: Exception) -> int | None:
    """The exit code of an error whose message says it all; None for a fault of ours."""
    from agents.bots import BotError
    from experiments.errors import RunError
    from sim.errors import EngineError, InputError, InputWarning

    if isinstance(error, InputError | InputWarning):  # PYTHONWARNINGS=error raises the latter
        return 2
    return 1 if isinstance(error, RunError | BotError | EngineError | OSError) else None


def main() -> None:
    # Workers fill the cores already, and starting BLAS threads only delays every command.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Arrow's own allocator keeps about 90 MB that it has no use for here.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # Imports and the compiler make millions of lasting objects, which the collector would walk
    # again and again, and once more on the way out.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGINT, _interrupt)
    try:
        app(prog_name="caid")
    except BaseException as error:
        # An import or a callback that is interrupted may wrap the interruption in another error.
        if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
            _leave_interrupted()
        if not isinstance(error, Exception) or (code := _failure_code(error)) is None:
            raise
        from sim.errors import reason_of
        from sim.language import say, speaking

        with speaking(getattr(error, "language", None) or usage.language_of(sys.argv)):
            about = f"{error.filename}: " if isinstance(error, OSError) and error.filename else ""
            tell(say("Error: {error}", error=about + reason_of(error)))
        sys.exit(code)


def _leave_interrupted() -> None:
    from sim.language import say, speaking

    with speaking(usage.language_of(sys.argv)):
        message = f"\n{say('Interrupted.')}"
        resume = say("Finished games are kept. To resume, run the same command:")
    if sys.argv[1:2] and sys.argv[1] in _RESUMABLE:
        message += f" {resume}\n  caid {command_line(sys.argv[1:])}"
    with contextlib.suppress(OSError):
        tell(message)
        sys.stdout.flush()
    os._exit(130)  # a normal exit could wait for the compiler's thread
