"""Stored games: what `caid report` and `replay` do, as Python calls.

No agent is run, but for a few quick games where `playtests` has rules that the folder lacks.
"""

import json
import math
import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from experiments.analysis.effects import tabulate
from experiments.analysis.pace_fit import scaled
from experiments.analysis.playtests import Playtests
from experiments.analysis.scan import Arm
from experiments.analysis.thresholds import ThresholdsLike
from experiments.api.kinds import results_of
from experiments.api.results import Results
from experiments.design.model import Cell
from experiments.design.request import RulesLike, RulesRequest, Settings
from experiments.reporting.catalogue import ENGLISH, Words
from experiments.reporting.verdict.model import Request
from experiments.running.quick import mean_counts
from experiments.running.runner import PathLike, Runner
from experiments.running.warm import Need, warm
from experiments.storage.files import write_files, writing_to
from experiments.storage.folder import Folder
from experiments.storage.outputs import check_elsewhere
from experiments.watching import telling
from experiments.watching.stored import parse_games, pick_cell, recorded, replayed, seat_labels
from experiments.watching.viewer import default_pair, is_a_replay, report_address, viewer_html
from sim import Game, InputError, Rules, Seconds
from sim.files.paths import user_path
from sim.files.playtest_file import load_playtests
from sim.files.rules_file import resolve


def load(
    path: PathLike,
    *,
    lang: str = ENGLISH,
    thresholds: ThresholdsLike = None,
    judge: str | None = None,
) -> Results:
    """Open a results folder, changing nothing in it. See `report` for the rest."""
    folder = Folder(path)
    request = Request.checked(folder.design.outline, lang, thresholds, judge)
    return results_of(folder, folder.design.seconds, (), request)


def report(
    path: PathLike,
    *,
    rules: RulesLike = None,
    settings: Settings = None,
    timed: Sequence[float] = (),
    out: PathLike | None = None,
    lang: str = ENGLISH,
    thresholds: ThresholdsLike = None,
    judge: str | None = None,
    playtests: PathLike | None = None,
    workers: int | None = None,
    scheduler: Any = None,
) -> Results:
    """Rebuild the analysis and the report, in the folder itself or in `out`.

    Only the paces of `rules` and `settings` are used. `timed` lists the minutes that some real
    base games took; every pace is then scaled to match their mean. The verdict is in `lang`, on
    the variant `judge`, with `thresholds` such as `{"seat_gap": 0.08}`. `playtests` is a sheet
    of real games, to which the paces are fitted for this report only. A large folder is
    summed on `workers` or a `scheduler` if either is given, and otherwise in this process.
    """
    runner = Runner(1 if workers is None and scheduler is None else workers, scheduler)
    folder, say = Folder(path), Words()
    request = Request.checked(folder.design.outline, lang, thresholds, judge)
    out = folder.path if out is None else user_path(out)
    if out.resolve() != folder.path.resolve():
        check_elsewhere(out)
    seconds, remarks = _paces(folder, RulesRequest(rules, settings)), list[str]()
    if seconds != folder.design.seconds:
        remarks.append(say("warning.other_paces"))
    if timed and playtests is not None:
        raise InputError("choose --playtests or --timed. Add the timed games to the sheet.")
    real = None
    if playtests is not None:
        real = Playtests.fitted(folder, seconds, load_playtests(playtests), mean_counts)
        seconds = real.fit.seconds
    if timed:
        seconds, remark = _scaled(say, folder, seconds, timed)
        remarks.append(remark)
    results = results_of(folder, seconds, tuple(remarks), request, real)
    warm(need=Need.REPORTING, crew=None if workers is None else runner.local_crew())
    with runner.analysing():
        results._write_report(out)
    return results


def _paces(folder: Folder, request: RulesRequest) -> Seconds:
    for key in request.settings or ():
        if key.partition(".")[0] != "seconds":
            raise InputError(
                f"--set {key}: a report plays no games, so only paces can change, as in "
                "--set seconds.card=10. Use `caid study` for other rules."
            )
    stored = Rules(seconds=folder.design.seconds)
    resolve(request.under, folder.design.outline.rules(folder.design.outline.baseline))  # for typos
    layers = [
        (name, {k: v for k, v in settings.items() if k.partition(".")[0] == "seconds"})
        for name, settings in request.under + request.over
    ]
    return resolve(layers, stored).seconds


def _scaled(
    say: Words, folder: Folder, seconds: Seconds, timed: Sequence[float]
) -> tuple[Seconds, str]:
    if not all(
        isinstance(each, int | float) and math.isfinite(each) and each > 0 for each in timed
    ):
        raise InputError(f"--timed: give minutes above 0, as in 55,62,48, not {list(timed)}.")
    cell = pick_cell(folder, None, None)
    levels = tabulate([Arm(folder, *cell)], [], seconds, ["minutes"])[0].frame()
    if levels.empty or levels["value"][0] <= 0:
        raise InputError(f"--timed: {cell.variant} has no stored game of any length to scale.")
    factor = statistics.mean(timed) / levels["value"][0]
    remark = say(
        "warning.timed",
        factor=say.number(factor, 2),
        variant=cell.variant,
        lineup=cell.lineup,
        minutes=say.number(statistics.mean(timed), 0),
        count=len(timed),
    )
    return scaled(seconds, factor, factor), remark


def _games(
    path: PathLike, game: int | str, variant: str | None, lineup: str | None
) -> Iterator[tuple[Game, Cell, Folder]]:
    folder = Folder(path)
    cell, (first, last) = pick_cell(folder, variant, lineup), parse_games(game)
    warm()
    return ((each, cell, folder) for each in replayed(folder, cell, first, last))


def replay(
    path: PathLike, game: int | str = 1, *, variant: str | None = None, lineup: str | None = None
) -> pd.DataFrame:
    """The events of `caid replay --json`, for a recorded game or a range such as "1-300"."""
    games = (each for each, _, _ in _games(path, game, variant, lineup))
    return pd.DataFrame(
        {"game": each.number} | event for each in games for event in telling.json_events(each)
    )


def replay_lines(
    path: PathLike, game: int | str, variant: str | None, lineup: str | None, as_json: bool
) -> Iterator[str]:
    for each, cell, folder in _games(path, game, variant, lineup):
        if as_json:
            yield from map(json.dumps, telling.json_events(each))
        else:
            title = f"Game {each.number} of variant {cell.variant}, lineup {cell.lineup}"
            yield from telling.transcript(each, title, seat_labels(folder, cell, each.number))


def watch(
    path: PathLike,
    game: int | str,
    html: PathLike,
    *,
    variants: Sequence[str] = (),
    lineup: str | None = None,
) -> Path:
    """Write a page that steps through one deal, under two variants where the folder has them."""
    folder, (first, last) = Folder(path), parse_games(game)
    variants = [variants] if isinstance(variants, str) else variants
    if first != last or len(variants) > 2:
        raise InputError("--html shows one game under at most two variants.")
    cells = [pick_cell(folder, variant, lineup) for variant in variants or [None]]  # type: ignore[list-item]
    if len(cells) == 1:
        pair = default_pair(folder, cells[0])
        if all(any(a <= first <= b for a, b in recorded(folder, cell)) for cell in pair):
            cells = pair
    html = user_path(html)
    with writing_to(html.parent):
        if html.exists() and not is_a_replay(html):
            raise InputError(f"--html {html}: is in use, and is not a replay. Name a new file.")
    warm()
    page = viewer_html(folder, cells, first, report_address(folder, html))
    with writing_to(html.parent):
        write_files({html: page.encode()})
    return html
