"""Stored games: what `caid report` and `replay` do, as Python calls.

No agent is run, but for a few quick games where `playtests` has rules that the folder lacks.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from experiments.api.kinds import reading_of, results_of
from experiments.command import command, takes
from experiments.options import PathLike, ReportOptions
from experiments.plan.model import Cell
from experiments.rebalancing.api import Rebalanced, rebalanced
from experiments.rebalancing.tuning import Tuned, tuned
from experiments.results.choosing import Flags, forgetting, with_paces
from experiments.results.results import Results
from experiments.running.runner import Runner
from experiments.running.warm import Kernels, warm
from experiments.storage.choices import read_choices, write_choices
from experiments.storage.files import write_files, writing_to
from experiments.storage.folder import Folder
from experiments.storage.outputs import check_elsewhere
from experiments.storage.replays import replayed
from experiments.storage.request import RulesRequest
from experiments.storage.store import Store
from experiments.verdict.thresholds import ThresholdsLike
from experiments.watching.event_records import json_events
from experiments.watching.narration import Narrator
from experiments.watching.stored import parse_games, pick_cell, seat_labels
from experiments.watching.viewer import (
    default_pair,
    is_a_replay,
    replay_html,
    report_address,
    stored_side,
)
from experiments.words.names import agent_name
from experiments.words.say import Words
from sim import Game, InputError
from sim.files.paths import user_path


@command
def load(
    path: PathLike,
    *,
    lang: str | None = None,
    thresholds: ThresholdsLike = None,
    judge: str | None = None,
) -> Results:
    """Open the results folder at `path`, and return its `Results`. Nothing in it is changed.

    `lang`, `thresholds` and `judge` are as for `report`, but the folder does not remember them.

    Example:
        load("results/quick", thresholds={"seat_gap": 0.08}).verdict
    """
    folder = Folder.open(path)
    choices = read_choices(folder.path, folder.design)
    choices = Flags(lang, thresholds, judge).over(choices, folder.design.outline)
    return results_of(reading_of(folder, choices))


def _search_report(store: Store, options: ReportOptions, out: Path) -> Rebalanced | Tuned:
    asked = store.design.outline.details.rebalancing
    assert asked
    given = (options.rules, options.settings, options.timed, options.playtests, options.judge)
    if any(given) or options.forget:
        raise InputError(
            "{path}: holds a search, whose page can be written again only in another language or "
            "with other limits.",
            path=store.path,
        )
    choices = replace(read_choices(store.path, store.design), threshold=asked.threshold)
    choices = Flags(options.lang, options.thresholds).over(choices, store.design.outline)
    warm(kernels=Kernels.REPORTING)
    return (tuned if asked.aim else rebalanced)(store, choices, out)


@takes(ReportOptions)
def report(options: ReportOptions) -> Results | Rebalanced | Tuned:
    """Write a folder's verdict and report again from its stored games, and return its `Results`.

    The folder remembers the language, limits, paces and playtests that you give, unless the report
    goes elsewhere. The folder of a `rebalance` or a `tune` returns what that function did.

    Example:
        report("results/quick", lang="fr", timed=[55, 62, 48])
    """
    workers, scheduler = options.workers, options.scheduler
    runner = Runner(1 if workers is None and scheduler is None else workers, scheduler)
    folder = Folder(Store.open(options.path))
    outline, stored = folder.design.outline, read_choices(folder.path, folder.design)
    out = folder.path if options.out is None else user_path(options.out)
    if elsewhere := out.resolve() != folder.path.resolve():
        check_elsewhere(out)
    if outline.details.rebalancing:
        return _search_report(folder.store, options, out)
    kept = forgetting(stored, options.forget)
    choices = with_paces(kept, RulesRequest(options.rules, options.settings), outline)
    choices = Flags.of(options).over(choices, outline)
    results = results_of(reading_of(folder, choices))
    warm(kernels=Kernels.REPORTING, pool=None if workers is None else runner.local_pool())
    with runner.analysing():
        _ = results._reading.seconds  # so that playtests that cannot be fitted are not remembered
        if (remembered := kept if elsewhere else choices) != stored:
            write_choices(folder.path, remembered)
        results._write_report(out)
    return results


def _games(
    path: PathLike, game: int | str, variant: str | None, lineup: str | None
) -> Iterator[tuple[Game, Cell, Folder]]:
    folder = Folder.open(path)
    cell, (first, last) = pick_cell(folder, variant, lineup), parse_games(game)
    warm()
    return ((each, cell, folder) for each in replayed(folder, cell, first, last))


def replay(
    path: PathLike, game: int | str = 1, *, variant: str | None = None, lineup: str | None = None
) -> pd.DataFrame:
    """Return a row for each event of a recorded `game`, or of a range such as "1-300".

    `path` is the results folder. By default the `variant` is its baseline, and the `lineup` is its
    main one. The columns are `game`, and the fields that `caid replay --json` prints.

    Example:
        replay("results/quick", "1-10", variant="both").query("event == 'election'")
    """
    games = (each for each, _, _ in _games(path, game, variant, lineup))
    return pd.DataFrame(
        {"game": each.number} | event for each in games for event in json_events(each)
    )


def _words(folder: Folder, lang: str | None) -> Words:
    choices = Flags(lang).over(read_choices(folder.path, folder.design), folder.design.outline)
    return Words(choices.lang)


def replay_lines(
    path: PathLike,
    game: int | str,
    variant: str | None,
    lineup: str | None,
    as_json: bool,
    lang: str | None,
) -> Iterator[str]:
    for each, cell, folder in _games(path, game, variant, lineup):
        if as_json:
            yield from map(json.dumps, json_events(each))
            continue
        say, number = _words(folder, lang), str(each.number)
        yield say("Game {n} of variant {variant}, lineup {lineup}", n=number, **cell._asdict())
        players = [agent_name(say, label) for label in seat_labels(folder, cell, each.number)]
        yield from Narrator(say, each.rules).transcript(each, players)


@command
def watch(
    path: PathLike,
    game: int | str,
    html: PathLike,
    *,
    variants: Sequence[str] = (),
    lineup: str | None = None,
    lang: str | None = None,
) -> Path:
    """Write a page at `html` that steps through one recorded `game`, and return its path.

    `path` is the results folder. The page, in `lang`, shows the same deal under one or two
    `variants`, as one `lineup` played it.

    Example:
        watch("results/quick", 7, "game.html", variants=["base", "both"])
    """
    folder, (first, last) = Folder.open(path), parse_games(game)
    variants = [variants] if isinstance(variants, str) else variants
    if first != last or len(variants) > 2:
        raise InputError("--html shows one game under at most two variants.")
    cells = [pick_cell(folder, variant, lineup) for variant in variants or [None]]  # type: ignore[list-item]
    if len(cells) == 1:
        pair = default_pair(folder, cells[0])
        if all(any(a <= first <= b for a, b in folder.recorded(cell)) for cell in pair):
            cells = pair
    html = user_path(html)
    with writing_to(html.parent):
        if html.exists() and not is_a_replay(html):
            raise InputError(
                "--html {html}: is in use, and is not a replay. Name a new file.", html=html
            )
    warm()
    say = _words(folder, lang)
    sides = [stored_side(say, folder, cell, first) for cell in cells]
    page = replay_html(say, sides, report_address(folder, html))
    with writing_to(html.parent):
        write_files({html: page.encode()})
    return html
