"""Finding the problems, searching for cures, and confirming them on fresh deals."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from experiments.plan.details import Confirmed, NearMiss, Practice, SearchOutcome
from experiments.plan.panels import PRACTISING
from experiments.plan.plan import seats_of
from experiments.plan.seeds import Deals, other_seed
from experiments.rebalancing.cures import is_too_long, problems
from experiments.rebalancing.edit_search import EditSearch, Trial, most_trials
from experiments.rebalancing.found import START, compared
from experiments.rebalancing.judging import Judging, Lineups, seated
from experiments.rebalancing.layouts import layout_edits
from experiments.rebalancing.request import Request
from experiments.running.outlook import Step, placeholder, unknown
from experiments.running.planner import Planner
from experiments.storage.rules_json import game_id
from experiments.training.adapting import Adapting, adapted
from experiments.verdict.companions import LineupGames
from experiments.verdict.judge import Judged
from experiments.verdict.topics import parties
from experiments.verdict.topics.effects import USE
from experiments.verdict.topics.length import ADDED
from experiments.verdict.topics.skill import EDGE
from experiments.words.say import Words
from sim.rules import Rules

_LOOKS = (4, 16)  # at the starting rules, as times the games of a trial
_MOST_PRACTISED = 4  # the starting rules, and three offers
_MOST_CONFIRMED = 6  # those, and a smaller version of two offers


def _at_length(request: Request, length: int) -> Lineups:
    return [(lineup, length * games) for lineup, games in request.searching]


def _expect_search(request: Request, judging: Judging, trials: int) -> None:
    """So many first trials' worth of games may come after the next batch."""
    design = judging.design({START: request.start}, seated(_at_length(request, max(trials, 0))), 0)
    judging.planner.expect({Step.SEARCH: [unknown(design)]})


def _expect_confirming(
    request: Request, judging: Judging, versions: int, practice: int = 0
) -> None:
    """So many versions may be confirmed after the present one, and so many games practised."""
    design = judging.design({START: request.start}, seated(request.confirming), 0)
    pupil = seats_of(request.confirming[0][0])
    judging.planner.expect(
        {
            Step.PRACTICE: [placeholder(design, START, request.start, pupil, practice)],
            Step.CONFIRMATION: [unknown(design) for _ in range(max(versions, 0))],
        }
    )


def _diagnose(request: Request, judging: Judging) -> Judged:
    """A problem that is missed here is never searched for, so a suspect gets a longer look."""
    for length in _LOOKS:
        (seen,) = judging.play({START: request.start}, _at_length(request, length), request.seed)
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
    request: Request, seen: Judged, aims: list[str], judging: Judging
) -> tuple[EditSearch, list[Trial]]:
    use = seen.figures.get(USE.key)
    mainstay = use.lead.best if use and use.lead.rates else None
    judging = replace(judging, figures=(ADDED.key, EDGE.key, *aims), checks=False)
    edits = [edit for edit in request.edits if not edit.drops(mainstay)]
    left = most_trials(len(edits), request.max_changes)
    _expect_search(request, judging, left)
    if request.may_move_vignettes and (request.aim or parties.GAP.key in aims):
        edits += layout_edits(request.space, judging, *request.layouts)
    # Single changes are tried on the study's own deals, where some have been played already. Every
    # later batch has new ones, so that no version wins by suiting one set of them.
    later_seeds = (other_seed(request.seed, deals) for deals in itertools.count(Deals.SEARCH))
    seeds = itertools.chain([request.seed], later_seeds)

    def play(versions: list[Rules], length: int) -> list[Judged]:
        nonlocal left
        left -= len(versions) * length
        _expect_search(request, judging, left)
        named = {str(i): rules for i, rules in enumerate(versions)}
        return judging.play(named, _at_length(request, length), next(seeds))

    strict = request.strict_minutes and request.aim != ADDED.key
    search = EditSearch(seen, aims, edits, strict)
    raced = search.run(play, request.max_changes)
    if request.aim:
        return search, raced[:1]
    return search, search.offers(search.finished(play, raced, request.max_changes))


def _named(planner: Planner, rules: Rules) -> str:
    """The variant of the store that has these rules. It is added if there is none."""
    variants = planner.store.design.outline.variants
    name = START if rules == variants[START] else game_id(rules)
    variants.setdefault(name, rules)
    return name


class _Confirming:
    """One panel plays the starting rules and every version, on the same deals.

    If there is practice, each of its networks practises them all, and their `smaller` versions.
    """

    def __init__(
        self, request: Request, judging: Judging, versions: list[Rules], smaller: list[Rules]
    ) -> None:
        self._request, self._judging = request, judging
        self._judged: dict[Rules, Judged] = {}
        self._practices: list[Practice] = []
        self._lineups = seated(request.confirming)
        if request.train_games:
            self._practise([*versions, *smaller], request.train_games * len(versions))

    def _practise(self, versions: list[Rules], most: int) -> None:
        """The networks that practise take the leading lineup's place."""
        planner, ((lead, games), *seconds) = self._judging.planner, self._request.confirming
        named, each = {_named(planner, rules): rules for rules in versions}, games // PRACTISING
        pupil = LineupGames(seats_of(lead), each)
        design = self._judging.design(named, [pupil], planner.store.manifest.fresh_seed)
        design = adapted(planner, Adapting(design, lead.agents[0], list(named), most))
        planner.store.design.outline.note(panels=planner.store.design.panels | design.panels)
        self._practices, networks = design.outline.details.practices, [*design.panels.values()][-1]
        self._lineups = [LineupGames(design.lineups[label], each) for label in networks]
        self._lineups += seated(seconds)

    def __call__(self, rules: Rules) -> Judged:
        if rules not in self._judged:
            left = _MOST_CONFIRMED - len(self._judged) - 1
            _expect_confirming(self._request, self._judging, left)
            planner = self._judging.planner
            name, seed = _named(planner, rules), planner.store.manifest.fresh_seed
            design = self._judging.design({name: rules}, self._lineups, seed)
            practised = design.with_details(practices=self._practices)
            (self._judged[rules],) = self._judging.judge(practised, [name])
        return self._judged[rules]

    def record(self, rules: Rules, expected: Sequence[str] = ()) -> Confirmed:
        lineups = [lineup.seats for lineup in self._lineups]
        return Confirmed(self(rules).case.variant, lineups, list(expected))


def _near_miss(planner: Planner, trial: Trial | None, key: str) -> NearMiss | None:
    if trial is None:
        return None
    value = trial.judged.figures[key].lead.estimate
    return NearMiss(_named(planner, trial.rules), float(value), trial.barred)


def search_and_confirm(planner: Planner, request: Request) -> SearchOutcome:
    judging = Judging(planner, request.choices.threshold, checks=True, prices_card=True)
    searching = judging
    if request.aim:  # against a threshold of 0, every gain counts
        thresholds = {**judging.thresholds, request.aim: 0.0}
        searching = Judging(planner, thresholds, (ADDED.key, request.aim))
    _expect_search(
        request, searching, _LOOKS[-1] + most_trials(len(request.edits), request.max_changes)
    )
    _expect_confirming(request, judging, _MOST_CONFIRMED, _MOST_PRACTISED * request.train_games)
    trials, tried, nearest = list[Trial](), 0, {}
    with planner.step(Step.SEARCH):
        seen = _diagnose(request, searching)
        if aims := _aims(request, seen):
            search, trials = _search(request, seen, aims, searching)
            left = [key for key in aims if not any(key in trial.mends for trial in trials)]
            nearest = {key: _near_miss(planner, search.nearest(key), key) for key in left}
            tried = len(search.trials)
    with planner.step(Step.CONFIRMATION):
        smaller = [part.rules for trial in trials for part in search.sound_parts(trial)]
        versions = [request.start, *(trial.rules for trial in trials)]
        confirmed = _Confirming(request, judging, versions, smaller)
        start = confirmed(request.start)
        # An edit goes if fresh games do not bear out its cure.
        removable = 0 if request.aim else request.max_changes - 1
        for _ in range(removable):
            judged = [(confirmed(trial.rules), sorted(trial.mends)) for trial in trials]
            _, offers = compared(Words(), start, judged, aims, request.strict_minutes)
            pairs = zip(trials, offers, strict=True)
            lesser = (search.least(trial, offer.gains or trial.gains) for trial, offer in pairs)
            trials = list({trial.edits: trial for trial in lesser}.values())
        offered = [confirmed.record(trial.rules, sorted(trial.mends)) for trial in trials]
    return SearchOutcome(confirmed.record(request.start), offered, aims, tried, nearest)
