"""Finding the problems, searching for cures, and confirming them on fresh seeds."""

import functools
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from experiments.rebalancing.cures import Offer, is_too_long, problems
from experiments.rebalancing.edit_search import EditSearch, Trial
from experiments.rebalancing.layouts import layout_edits
from experiments.rebalancing.request import Request
from experiments.results.bench import Bench
from experiments.running.runner import Runner
from experiments.training.adapting import adapted
from experiments.verdict.grid import Grid, Version
from experiments.verdict.judge import Judged
from experiments.verdict.topics import parties
from experiments.verdict.topics.effects import USE
from experiments.verdict.topics.length import ADDED
from experiments.verdict.topics.skill import EDGE
from experiments.words.rules import new_rules
from experiments.words.say import Words
from sim.messages import later
from sim.rules import Rules

# Each purpose has its own deals, as has every batch of the search. A length is times the games.
_LOOKS, _CONFIRMATION, _FIRST_BATCH = {"diagnosis": (2, 4), "second-look": (5, 16)}, 3, 10


@dataclass(frozen=True)
class Found:
    grid: Grid  # the starting rules and the offers, on the same fresh seeds
    offers: Sequence[Offer]
    aims: Sequence[str]  # the problems that the searching agent saw
    tried: int
    # For each aim that no offer was expected to cure: the search's best try, if any helped.
    nearest: Mapping[str, Trial | None]

    @property
    def start(self) -> Judged:
        return self.grid.rows[0].version.judged

    def frame(self) -> pd.DataFrame:
        """The rows of confirmation.csv. The starting rules are version 0."""
        outcomes = [{}, *(offer.outcomes for offer in self.offers)]
        return pd.DataFrame(
            {
                "version": number,
                "lineup": each.lineup,
                "figure": key,
                "value": each.value,
                "low": each.low,
                "high": each.high,
                "threshold": check.threshold,
                "status": check.says(each).value,
                "outcome": str(outcomes[number].get(key, "")),
                "games": each.games,
            }
            for number, row in enumerate(self.grid.rows)
            for key, check in row.version.judged.figures.items()
            if check.threshold is not None
            for each in check.measures
        )


def _diagnose(request: Request, bench: Bench, path: Path) -> Judged:
    """A problem that is missed here is never searched for, so a suspect gets a longer look."""
    bench.runner.tell(later("Step 1 of 3: finding the problems."))
    for name, (purpose, length) in _LOOKS.items():
        tables = [(lineup, length * games) for lineup, games in request.searching]
        (seen,) = bench.play({"start": request.start}, tables, purpose, path / name)
        over = [key for key, check in seen.figures.items() if not check.passes(check.lead)]
        if request.aim or over == problems(seen):
            break
    return seen


def _aims(request: Request, seen: Judged) -> list[str]:
    """A limit of minutes counts even when it is only just passed."""
    aims = [request.aim] if request.aim else problems(seen)
    if request.strict_minutes and is_too_long(seen) and ADDED.key not in aims:
        aims.append(ADDED.key)
    return aims


def _search(
    request: Request, seen: Judged, aims: list[str], bench: Bench, path: Path
) -> tuple[EditSearch, list[Trial]]:
    bench.runner.tell(later("Step 2 of 3: trying changes alone, together, and at length."))
    use, bench = seen.figures.get(USE.key), replace(bench, checks=False)
    mainstay = use.lead.best if use and use.lead.rates else None
    edits = [edit for edit in request.edits if not edit.drops(mainstay)]
    if request.may_move_vignettes and (request.aim or parties.GAP.key in aims):
        edits += layout_edits(request.space, bench, *request.layouts, path / "layouts")
    bench = replace(bench, figures=(ADDED.key, EDGE.key, *aims))
    purposes = itertools.count(_FIRST_BATCH)

    def play(versions: list[Rules], length: int, name: str) -> list[Judged]:
        # Every batch has new deals, so no version wins by suiting one set of them.
        named = {str(i): rules for i, rules in enumerate(versions)}
        tables = [(lineup, length * games) for lineup, games in request.searching]
        return bench.play(named, tables, next(purposes), path / name)

    strict = request.strict_minutes and request.aim != ADDED.key
    search = EditSearch(seen, aims, edits, strict)
    raced = search.run(play, request.max_changes)
    if request.aim:
        return search, raced[:1]
    return search, search.offers(search.finished(play, raced, request.max_changes))


def _confirm(request: Request, name: str, rules: Rules, bench: Bench, path: Path) -> Judged:
    """The starting rules get the same adaptation and the same deals as each version."""
    bench.runner.tell(later("Step 3 of 3: confirming a version on fresh seeds."))
    out = path / "confirmation" / name
    plan = bench.plan({name: rules}, request.confirming, _CONFIRMATION)
    if request.train_games:
        pupil = request.confirming[0][0].agents[0]
        plan = adapted(plan, pupil, [name], request.train_games, out, bench.runner)
    return bench.judge(plan, [name], out)[0]


def search_and_confirm(say: Words, request: Request, runner: Runner, path: Path) -> Found:
    bench = Bench(runner, request.seed, request.choices.threshold, checks=True, prices_card=True)
    searching = bench
    if request.aim:  # against a threshold of 0, every gain counts
        thresholds = {**bench.thresholds, request.aim: 0.0}
        searching = Bench(runner, request.seed, thresholds, (ADDED.key, request.aim))
    seen = _diagnose(request, searching, path)
    aims, trials, tried, nearest = _aims(request, seen), list[Trial](), 0, {}
    if aims:
        search, trials = _search(request, seen, aims, searching, path / "search")
        left = [key for key in aims if not any(key in trial.mends for trial in trials)]
        tried, nearest = len(search.trials), {key: search.nearest(key) for key in left}
    start = _confirm(request, "start", request.start, bench, path)
    first, attempts = Version("start", say("Your rules"), start), itertools.count(1)

    @functools.cache
    def confirmed(rules: Rules) -> Judged:
        return _confirm(request, f"trial-{next(attempts)}", rules, bench, path)

    def offered(chosen: Sequence[Trial]) -> tuple[Grid, list[Offer]]:
        versions = [first]
        for n, rules in enumerate((trial.judged.case.rules for trial in chosen), 1):
            label, about = say("Version {n}", n=n), new_rules(say, request.start, rules)
            versions.append(Version(f"version-{n}", label, confirmed(rules), start, about))
        grid = Grid(versions)
        return grid, [
            Offer(n, start, grid.rows[n], aims, trial.mends, request.strict_minutes)
            for n, trial in enumerate(chosen, 1)
        ]

    grid, offers = offered(trials)
    # An edit goes if fresh games do not bear out its cure.
    for _ in range(0 if request.aim else request.max_changes - 1):
        pairs = zip(trials, offers, strict=True)
        lesser = (search.least(trial, offer.gains or trial.gains) for trial, offer in pairs)
        trials = list({trial.edits: trial for trial in lesser}.values())
        grid, offers = offered(trials)
    return Found(grid, offers, aims, tried, nearest)
