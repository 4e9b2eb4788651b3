"""`caid train`."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

import pandas as pd

from agents.learned.weights_file import read_weights, weights_bytes
from agents.spec import parse_agent, quoted
from experiments.command import takes
from experiments.console import plain
from experiments.options import TrainOptions
from experiments.reporting.document import document
from experiments.running.runner import Runner
from experiments.shell import command_line
from experiments.storage.files import locked, write_files, writing_to
from experiments.storage.request import RulesRequest
from experiments.training import checkpoint, curve
from experiments.training.curriculum import Scope
from experiments.training.learning import learn
from experiments.training.trainer import STEP_GAMES, TRAINING_SEED, Course
from experiments.words.say import Words
from sim.advice import warn_of_settings
from sim.errors import InputError, noted_warnings, unknown, whole_number
from sim.files.paths import user_path
from sim.language import say
from sim.limits import MAX_GAME, MAX_SEED
from sim.rules import Rules
from sim.sizes import usual_decisions

GAMES = 50_000  # fewer where games are longer than the default's


@dataclass(frozen=True)
class Trained:
    """What `train` returns.

    `path` is the weights file. `curve` is a DataFrame of how the network did as it learnt, alone
    among copies of the agent `yardstick`. A fair share of the wins there is `par`.

    Columns:
        trained_games: The games that it had learnt from by then.
        win: Its share of the wins.
        low, high: The 95% interval of `win`.
        games: The games that it played.

    Example:
        study(agents=[train(out="mine.weights").agent])
    """

    path: Path
    curve: pd.DataFrame = field(repr=False)
    yardstick: str
    par: float
    _parts: dict[str, Any] = field(repr=False)  # of --json

    @property
    def agent(self) -> str:
        """The name that seats these weights in a lineup."""
        return f"learned:weights={quoted(str(self.path))}"

    def _json(self) -> str:
        own: dict[str, Any] = {"agent": self.agent, "yardstick": self.yardstick, "par": self.par}
        return document("train", path=self.path, **self._parts, **own, curve=self.curve)

    def _print(self) -> None:
        say, last = Words(), self.curve.iloc[-1]
        if last.low > self.par:
            verdict = say("so it is the better player")
        elif last.high < self.par:
            verdict = say("so it is still the worse player: train it on more games")
        else:
            verdict = say("so these games cannot tell the two apart")
        wins = {name: say.percent(last[name], 1) for name in ("win", "low", "high")}
        summary = say(
            "Alone at a table of {agent}, it wins {win} of {games} games ({low} to {high}).\n"
            "An even share is {par}, {verdict}.\n"
            "Learning curve: {path}.curve.png\n"
            "Play it with {flags}",
            **wins,
            agent=self.yardstick,
            games=last.games,
            par=say.percent(self.par, 1),
            verdict=verdict,
            path=str(self.path),
            flags=command_line(["--agents", self.agent]),
        )
        print(plain(summary))


def trained(course: Course, path: Path, runner: Runner, request: RulesRequest) -> dict[str, Any]:
    """Go through a course, unless `path` has its weights. Returns what that file says of them."""
    if os.path.lexists(path):
        about = _finished(path, course)
        runner.tell(say("{path} is already trained.", path=path))
        return about
    with writing_to(path.parent), _locked(path):
        return _train(course, path, runner, _command(course, request))


@takes(TrainOptions)
def train(options: TrainOptions) -> Trained:
    """Train `learned` on some rules, and return a `Trained`. The same call again resumes.

    Example:
        trained = train("my_rules.toml", out="mine.weights", games=20_000)
    """
    request = RulesRequest(options.rules, options.settings)
    runner = Runner(options.workers, progress=options.progress)
    resolved, path, games = request.resolved(), user_path(options.out), options.games
    if games is None:
        games = int(GAMES * min(usual_decisions(Rules()) / usual_decisions(resolved), 1.0))
    course = Course(
        resolved,
        _scope(options.scope or ("rules" if options.against else "variants")),
        parse_agent(options.start),
        parse_agent(options.against) if options.against else None,
        whole_number("--games", games, 1, MAX_GAME - STEP_GAMES),
        whole_number(
            "--seed", 0 if options.seed is None else options.seed, 0, MAX_SEED - TRAINING_SEED
        ),
    )
    warn_of_settings([resolved.replace(super_joker=True), resolved])
    with contextlib.closing(runner.bar):
        about = trained(course, path, runner, request)
    points = pd.DataFrame(about["curve"])
    with noted_warnings() as told:
        parts = {"rules": resolved, "seed": course.seed, "warnings": list(told)}
    return Trained(path, points, curve.yardstick(course).label, 1 / resolved.players, parts)


def _scope(scope: Any) -> Scope:
    if scope not in get_args(Scope):
        raise InputError(f"--scope: {unknown('scope', str(scope), get_args(Scope))}")
    return scope


def _command(course: Course, request: RulesRequest) -> str:
    """Weights are passed around, so it names files without their folders."""
    words = [
        *(Path(word).name if word == str(request.rules) else word for word in request.words()),
        *("--from", course.start.label, "--scope", course.scope),
        *(("--against", course.against.label) if course.against else ()),
        *("--games", str(course.games), "--seed", str(course.seed)),
    ]
    boards = {word: f"board={Path(word[6:]).name}" for word in words if word.startswith("board=")}
    return f"caid train {command_line(boards.get(word, word) for word in words)}"


def _finished(path: Path, course: Course) -> dict[str, Any]:
    try:
        about = read_weights(path).about
    except InputError:
        raise _taken(path) from None
    checkpoint.check_engine(path, about)
    if about.get("course") != checkpoint.stamp(course)["course"]:
        raise _taken(path)
    return about


def _taken(path: Path) -> InputError:
    return InputError(
        "{path}: already exists, and is not what this command trains. Move it, or choose another "
        "--out. To train some weights further, give them as --from learned:weights=FILE.",
        path=path,
    )


@contextlib.contextmanager
def _locked(path: Path) -> Iterator[None]:
    file = path.with_name(f".{path.name}.lock")
    in_use = InputError(
        "--out {path}: another training is writing this file. Wait for it, or name another.",
        path=path,
    )
    with locked(file, in_use):
        try:
            yield
        finally:
            with contextlib.suppress(OSError):  # Windows deletes no file that is open
                file.unlink()


def _train(course: Course, path: Path, runner: Runner, typed: str) -> dict[str, Any]:
    saved = path.with_name(f"{path.name}.checkpoint")
    taken = list(filter(os.path.lexists, (path, *curve.curve_paths(path))))
    if taken and not saved.exists():
        raise _taken(taken[0])
    progress = learn(course, runner, saved, f"into {path}", with_curve=True)
    earlier = course.start.weights.about.get("commands", []) if course.start.weights else []
    about = {"commands": [*earlier, typed], **checkpoint.stamp(course), "curve": progress.curve}
    # The weights go last, since they mark the training as finished.
    files = curve.curve_files(path, course, pd.DataFrame(progress.curve))
    files[path] = weights_bytes(progress.weights, about)
    for file, contents in files.items():
        if file.exists() and not (file.is_file() and file.read_bytes() == contents):
            raise _taken(file)  # it came while this trained
    write_files(files, durable=True)
    saved.unlink()
    return about
