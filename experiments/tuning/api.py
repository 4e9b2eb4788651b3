"""`caid tune` as a Python call."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from agents.selfplay.lineup import Lineup
from experiments.extras import require
from experiments.reporting.catalogue import Words
from experiments.reporting.commands import Commands
from experiments.reporting.content import Answer
from experiments.reporting.page import write_report
from experiments.reporting.terminal import answers_html, print_answers
from experiments.reporting.wording import warnings
from experiments.running.runner import PathLike, Runner
from experiments.running.warm import warm
from experiments.storage.files import writing_to
from experiments.storage.folder import check_empty
from experiments.storage.request import LineupLike, RulesLike, RulesRequest, Settings
from experiments.tuning import confirmation
from experiments.tuning.goal import AIMS, Goal
from experiments.tuning.sampler import Sampler, quiet_optuna
from experiments.tuning.search import Bench, against_bases, search
from experiments.tuning.space import Space
from sim import InputError, Rules, save_board
from sim.errors import unknown, whole_number
from sim.files.paths import user_path
from sim.files.rules_file import rules_toml
from sim.limits import MAX_SEED
from sim.values import plain_value


@dataclass(frozen=True)
class Tuned:
    """The design, the folder that holds its files, and the confirming figures."""

    rules: Rules = field(repr=False)
    path: Path
    confirmation: pd.DataFrame = field(repr=False)
    _answers: list[Answer] = field(repr=False)  # not the charts, which cannot be pickled
    _warnings: list[str] = field(repr=False, default_factory=list)

    def _print(self) -> None:
        print_answers(self._answers, self._warnings)

    def _repr_html_(self) -> str:
        say = Words()
        return answers_html(say("tune.title"), self._answers, self._warnings)


def tune(
    *,
    aim: str = "party_gap",
    max_added_minutes: float | None = None,
    free: Mapping[str, tuple[int, int]] | None = None,
    pin: Sequence[str] = (),
    trials: int = 120,
    games: int = 12_000,
    agents: LineupLike = "greedy",
    second_agent: LineupLike = "montecarlo:rollouts=16",
    rules: RulesLike = None,
    settings: Settings = None,
    seed: int | None = None,
    workers: int | None = None,
    out: PathLike | None = None,
    progress: bool = True,
) -> Tuned:
    """Rearrange the vignettes, and vary the `free` settings, for the smallest `aim`.

    Writes board.csv, board.xlsx, rules.toml and report.html. The arguments are the flags of
    `caid tune`.
    """
    if aim not in AIMS:
        raise InputError(f"--aim: {unknown('aim', aim, AIMS)}")
    if max_added_minutes is not None and not math.isfinite(max_added_minutes):
        raise InputError(f"--max-added-minutes must be a number, not {max_added_minutes}.")
    request = RulesRequest(rules, settings)
    if (request.settings or {}).get("opinion") is False:
        raise InputError("--set opinion=false: tuning places vignettes, so it plays with them on.")
    start = request.resolved().replace(opinion=True)
    space, goal = (
        Space(start, [pin] if isinstance(pin, str) else pin, plain_value(dict(free or {}))),
        Goal(aim, max_added_minutes),
    )
    if not (space.values or space.free):
        raise InputError("nothing to tune: no vignette may move, and no setting is --free.")
    trials, games = (
        whole_number("--trials", trials, 1, 10_000),
        whole_number("--games", games, 30, 10**7),
    )
    seed = whole_number("--seed", seed or 0, 0, MAX_SEED)
    first, second = Lineup.parse(agents), Lineup.parse(second_agent)
    lineups = confirmation.tables(first, second, games)
    names = [
        agent.kind for each, _ in lineups for agent in each.seated(start.players) if not agent.bot
    ]
    if first.label == second.label:
        raise InputError(f"--second-agent must differ from --agents, which is {first.label} too.")
    require("optuna", "tune")
    runner, path = Runner(workers, progress=progress), _folder(out)
    warm(names)
    bench = Bench(runner, seed, "tune", list(AIMS.values()), against_bases)
    with quiet_optuna():
        scout = Sampler(space, goal, trials, seed, runner.say)
        finalists, race = search(scout, bench.quiet(), [(first, games)])
    assert race is not None
    best = min(finalists, key=lambda rules: goal.cost(race, str(finalists.index(rules))))
    runner.say("Confirming the winner against the start, on fresh seeds and with other agents.")
    designs = {"start": start, "tuned": best}
    analysis = bench.play(designs, lineups, 3, path / "confirmation")
    content, figures = confirmation.describe(analysis, goal), confirmation.figures(analysis, goal)
    say = Words()
    content.answers.append(Answer(say("question.kept"), [space.kept(say)]))
    with writing_to(path):
        save_board(best.board, path / "board.csv")
        save_board(best.board, path / "board.xlsx")
        (path / "rules.toml").write_text(rules_toml(best, "board.csv"), encoding="utf-8")
    cautions = warnings(say, analysis.warnings(), Commands(analysis.folder))
    write_report(
        path, say("tune.title"), content, cautions, {}, tables={"confirmation": lambda: [figures]}
    )
    return Tuned(best, path, figures, content.answers, cautions)


def _folder(out: PathLike | None) -> Path:
    if out is None:
        out = next(
            path for i in itertools.count(1) if not (path := Path("results") / f"tune-{i}").exists()
        )
    folder = user_path(out)
    check_empty(folder)
    with writing_to(folder):  # now, rather than after the search
        folder.mkdir(parents=True, exist_ok=True)
        # Not tempfile, which on Windows tries for ever in a folder that denies writing.
        (folder / ".writable").touch()
        (folder / ".writable").unlink()
    return folder
