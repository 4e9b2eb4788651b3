"""What `caid rebalance` does, as a Python call."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import pandas as pd

from agents.selfplay.lineup import Lineup
from agents.spec import parse_agent
from experiments.analysis import cures
from experiments.analysis.analysis import Analysis
from experiments.analysis.cautions import Unpractised
from experiments.analysis.claims import Claims
from experiments.analysis.cures import Health, Rebalancing
from experiments.analysis.thresholds import ThresholdsLike
from experiments.analysis.verdict import judge
from experiments.reporting import wording
from experiments.reporting.catalogue import Words
from experiments.reporting.commands import Commands
from experiments.reporting.content import Answer
from experiments.reporting.page import write_report
from experiments.reporting.studies import rebalance as report
from experiments.reporting.terminal import answers_html, print_answers
from experiments.running.runner import PathLike, Runner
from experiments.storage.request import LineupLike, RulesLike, RulesRequest, Settings
from experiments.training.api import TRAINING_SEED, train
from experiments.tuning.brief import CONFIRMING, GAMES, SECOND_AGENTS, Brief, make_brief
from experiments.tuning.examination import examination
from experiments.tuning.layouts import layout_edits
from experiments.tuning.mender import Mender, Trial
from experiments.tuning.search import Bench, search
from experiments.tuning.workshop import workshop
from sim.files.board_file import board_bytes, default_board
from sim.files.rules_file import rules_toml
from sim.rules import Rules

# Each purpose has its own deals, as has every batch of the search. A length is times `games`.
_LOOKS, _CONFIRMATION = {"diagnosis": (2, 4), "second-look": (5, 16)}, 3


@dataclass(frozen=True)
class Rebalanced:
    """The versions on offer by their numbers, the one to playtest first, and the fresh figures."""

    versions: dict[int, Rules] = field(repr=False)
    recommended: int | None
    path: Path
    confirmation: pd.DataFrame = field(repr=False)
    _answers: list[Answer] = field(repr=False)  # not the charts, which cannot be pickled
    _warnings: list[str] = field(repr=False)

    def _print(self) -> None:
        print_answers(self._answers, self._warnings)

    def _repr_html_(self) -> str:
        say = Words()
        return answers_html(say("rebalance.title"), self._answers, self._warnings)


def rebalance(
    *,
    max_added_minutes: float | None = None,
    max_changes: int = 3,
    keep: Sequence[str] = (),
    pin: Sequence[str] = (),
    free: Mapping[str, tuple[int, int]] | None = None,
    thresholds: ThresholdsLike = None,
    games: int = GAMES,
    train_games: int | None = None,
    agents: LineupLike = "learned",
    second_agents: str | Sequence[str] = SECOND_AGENTS,
    rules: RulesLike = None,
    settings: Settings = None,
    seed: int | None = None,
    workers: int | None = None,
    out: PathLike | None = None,
    progress: bool = True,
) -> Rebalanced:
    """Search for the smallest changes that cure the verdict's problems, and confirm up to three.

    The arguments are the flags of `caid rebalance`. The same call again resumes.
    """
    brief = make_brief(
        RulesRequest(rules, settings),
        max_added_minutes=max_added_minutes,
        max_changes=max_changes,
        keep=keep,
        pin=pin,
        free=free,
        thresholds=thresholds,
        games=games,
        train_games=train_games,
        agents=agents,
        second_agents=second_agents,
        seed=seed,
    )
    runner = Runner(workers, progress=progress)
    bench = Bench(runner, brief.seed, "rebalance", cures.METRICS, examination)
    with workshop(out, brief.identity()) as path:
        found, analyses = _rebalance(brief, bench, path)
        return _written(brief, found, analyses, path)


def _examine(brief: Brief, analysis: Analysis, design: str) -> Health:
    return cures.examine(analysis, design, brief.thresholds, list(analysis.design.lineups))


def _rebalance(brief: Brief, bench: Bench, path: Path) -> tuple[Rebalancing, list[Analysis]]:
    seen = _diagnose(brief, bench, path)
    aims = brief.aims(seen)
    offers, tried, nearest = _search(brief, seen, aims, bench, path) if aims else ([], 0, {})
    designs = {"start": brief.start}
    designs |= {f"version-{n}": offer.health.rules for n, offer in enumerate(offers, 1)}
    analyses = [_confirm(brief, name, rules, bench, path) for name, rules in designs.items()]
    start, *others = map(partial(_examine, brief), analyses, designs)
    versions = [
        cures.confirmed(n, start, health, aims, offer.cures, brief.strict_minutes)
        for n, (offer, health) in enumerate(zip(offers, others, strict=True), 1)
    ]
    return Rebalancing(start, versions, aims, tried, nearest), analyses


def _diagnose(brief: Brief, bench: Bench, path: Path) -> Health:
    """A problem that is missed here is never searched for, so a suspect gets a longer look."""
    bench.runner.say("Step 1 of 3: finding the problems.")
    for name, (purpose, length) in _LOOKS.items():
        tables = [(lineup, length * games) for lineup, games in brief.searching_tables]
        played = bench.play({"start": brief.start}, tables, purpose, path / name)
        if not (seen := _examine(brief, played, "start")).suspects:
            break
    return seen


def _search(
    brief: Brief, seen: Health, aims: Sequence[str], bench: Bench, path: Path
) -> tuple[list[Trial], int, dict[str, Health | None]]:
    bench.runner.say("Step 2 of 3: trying changes alone, then together, then the best at length.")
    edits = [edit for edit in brief.edits if not edit.drops(seen.mainstay)]
    kept = path / "search"
    if "party_gap" in aims and brief.may_move_vignettes:
        edits += layout_edits(brief.space, bench, brief.games, kept / "layouts")
    mender = Mender(
        seen, aims, edits, brief.max_changes, brief.strict_minutes, partial(_examine, brief)
    )
    bench = replace(bench, propose=partial(examination, figures=aims))
    finalists, race = search(mender, bench, brief.searching_tables, kept)
    offers = mender.versions(finalists, race) if race else []
    left = [name for name in aims if not any(name in offer.cures for offer in offers)]
    nearest = {name: mender.nearest(name) for name in left}
    return offers, len(mender.trials), nearest


def _confirm(brief: Brief, name: str, rules: Rules, bench: Bench, path: Path) -> Analysis:
    """The starting rules get the same adaptation and the same deals as each version."""
    runner, lead = bench.runner, Lineup.parse(brief.pupil)
    runner.say(f"Step 3 of 3: confirming on fresh seeds, for {name}.")
    if brief.train_games:
        weights = path / "adapted" / f"{name}.weights"
        train(
            rules,
            out=weights,
            start=brief.pupil,
            games=brief.train_games,
            seed=brief.seed % TRAINING_SEED,
            workers=runner.workers,
            progress=runner.progress,
        )
        lead = Lineup((parse_agent(f"learned:weights={weights.name}", weights.parent),))
    tables = [(lead, CONFIRMING * brief.games), *brief.second_tables]
    return bench.play({name: rules}, tables, _CONFIRMATION, path / "confirmation" / name)


def _files(versions: Mapping[int, Rules]) -> dict[str, bytes]:
    """Each version's folder stands alone, with any board that is not the shipped one."""
    files = {}
    for number, rules in versions.items():
        board = None if rules.board == default_board() else "board.csv"
        files[report.rules_file(number)] = rules_toml(rules, board).encode()
        if board:
            files[report.board_file(number)] = board_bytes(rules.board, Path(board))
    return files


def _written(
    brief: Brief, found: Rebalancing, analyses: Sequence[Analysis], path: Path
) -> Rebalanced:
    say, figures = wording.Wording(Claims(analyses[0])), found.frame()
    seconds = [each.label for each in brief.seconds]
    own = [lineup for lineup in say.analysis.design.lineups if lineup not in seconds]
    signs = report.symptoms(say.analysis, judge(say.analysis, "start", brief.thresholds, own))
    content = report.describe(say, found, brief.terms(), signs, path)
    # Adapted weights have just practised their version, whatever else they remember.
    adapted = {next(iter(each.design.lineups)) for each in analyses if brief.train_games}
    cautions = [
        caution
        for analysis in analyses
        for caution in analysis.warnings()
        if not (isinstance(caution, Unpractised) and caution.agent in adapted)
    ]
    warnings = list(dict.fromkeys(wording.warnings(say, cautions, Commands(analyses[0].folder))))
    versions = {version.number: version.health.rules for version in found.versions}
    tables = {"confirmation": lambda: [figures]}
    write_report(path, say("rebalance.title"), content, warnings, _files(versions), tables=tables)
    best = found.recommended
    number = best.number if best else None
    return Rebalanced(versions, number, path, figures, content.answers, warnings)
