"""The search: every edit alone, the combinations that promise most, and a race among the leaders.

It tries them with the agent that saw the problems. A cheaper one is no guide: `greedy` and
`learned` disagree on which edits even the seats.
"""

import itertools
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from experiments.rebalancing.cures import Gains, gains_of, is_too_long, problems
from experiments.rebalancing.edits import Edit, applied
from experiments.verdict.changes import side_by_side
from experiments.verdict.checks import Check
from experiments.verdict.cures import guts, removes_most, why_hollow
from experiments.verdict.judge import Judged
from experiments.verdict.measures import Measure, Role, is_above
from experiments.verdict.trying import leads, weighed
from sim.rules import Rules

_BATCH, _FINALISTS, _VERSIONS = 14, 8, 3
_RACE = 4  # times the games of a first trial
# Costs, where a problem that is left as it was costs 1.
_PRICE = 0.06  # of an edit of weight 1
_WORSENED = 0.15  # a figure that is clearly worse, though no problem
_BARRED = 1.0  # for gutting the card or passing the limit of minutes; another edit may undo it
_OTHER_LINEUPS = 0.3  # their weight, against the searching agent's

Edits = tuple[Edit, ...]
Play = Callable[[list[Rules], int], list[Judged]]  # at so many times the games


@dataclass(frozen=True)
class Trial:
    edits: Edits
    judged: Judged
    faults: Mapping[str, float]  # the cost of each figure
    gains: Gains
    seeming: Collection[str]  # the problems that it cures only on paper
    barred: bool

    @property
    def rules(self) -> Rules:
        return self.judged.case.rules

    @property
    def mends(self) -> set[str]:
        """The problems that it cures, or mostly."""
        return {key for key, _ in self.gains}

    @property
    def cost(self) -> float:
        return sum(self.faults.values()) + _price(self.edits) + _BARRED * self.barred


def most_trials(edits: int, most_edits: int) -> int:
    """About the most that a search of so many edits plays, as times the games of a first trial."""
    parts = _VERSIONS * 2 * (most_edits - 1)
    return edits + _BATCH * (most_edits - 1) + _RACE * (_FINALISTS + parts)


def _price(edits: Edits) -> float:
    return _PRICE * sum(edit.weight for edit in edits)


def _parts(edits: Edits) -> list[Edits]:
    return [part for size in range(1, len(edits)) for part in itertools.combinations(edits, size)]


def _ideas(edits: Edits) -> frozenset[str]:
    return frozenset(edit.idea for edit in edits)


def _varied(ranked: Iterable[Edits], most: int) -> list[Edits]:
    """The first of each set of ideas, with no idea in more than about half of them."""
    chosen, uses = dict[frozenset[Edit | str], Edits](), Counter[str]()
    for edits in ranked:
        ideas = _ideas(edits)
        # Layouts are too close for a short trial to choose between, so each goes on.
        kind = frozenset(edit if edit.key == "board" else edit.idea for edit in edits)
        if kind not in chosen and all(uses[idea] <= most / 2 for idea in ideas):
            chosen[kind] = edits
            uses.update(ideas)
        if len(chosen) == most:
            break
    return list(chosen.values())


def _differ(a: Trial, b: Trial) -> bool:
    """Whether a designer would see two versions, and not one with a detail changed."""
    ours, theirs = _ideas(a.edits), _ideas(b.edits)
    return ours != theirs and (a.gains != b.gains or len(ours & theirs) < len(ours | theirs) / 2)


class EditSearch:
    def __init__(
        self, start: Judged, aims: Sequence[str], edits: Sequence[Edit], strict_minutes: bool
    ) -> None:
        self._start, self._aims, self._edits = start, aims, list(edits)
        self._strict_minutes = strict_minutes
        self._unchanged = self._trial((), start)
        self.trials: dict[Edits, Trial] = {}

    def run(self, play: Play, most_edits: int) -> list[Trial]:
        """The finalists, best first. They play again, since the best of many is partly lucky."""
        for _ in range(most_edits):
            batch = self._promising() if self.trials else [(edit,) for edit in self._edits]
            self._try(play, batch, 1)
        return sorted(self._try(play, self._leaders(), _RACE), key=lambda t: t.cost)

    def finished(self, play: Play, raced: list[Trial], most_edits: int) -> list[Trial]:
        """With every part of an offer, so that no edit is needless, and then with offers joined."""
        asked = {trial.edits for trial in raced}
        while True:
            offers = self.offers(raced)
            batch = [part for trial in offers for part in _parts(trial.edits) if part not in asked]
            if not batch:
                batch = [e for e in self._joined(offers) if e not in asked and len(e) <= most_edits]
            if not batch:
                break
            asked.update(batch)
            tried = self._try(play, batch, _RACE)
            raced = sorted(raced + tried, key=lambda trial: trial.cost)
        return raced

    def _joined(self, offers: Sequence[Trial]) -> Iterator[Edits]:
        """Pairs that cure different things. The first trials may have been too short to tell.

        An edit whose cure is hollow alone may be real beside an offer, as a tie-break is once the
        turn order is fair.
        """
        pairs = itertools.combinations(offers, 2)
        joined = [(a, b) for a, b in pairs if a.gains - b.gains and b.gains - a.gains]
        singles = [trial for trial in self.trials.values() if len(trial.edits) == 1]
        joined += [(a, b) for a in offers for b in singles if set(b.seeming) - a.mends]
        for a, b in joined:
            yield tuple(edit for edit in self._edits if edit in (*a.edits, *b.edits))

    def sound_parts(self, trial: Trial) -> list[Trial]:
        """The smaller versions of a trial that `least` may give."""
        parts = (self.trials[edits] for edits in _parts(trial.edits) if edits in self.trials)
        return list(filter(self._is_sound, parts))

    def least(self, trial: Trial, gains: Gains) -> Trial:
        """The smallest part of a trial that should still give these gains."""
        enough = [part for part in self.sound_parts(trial) if part.gains >= gains]
        return min([*enough, trial], key=lambda each: _price(each.edits))

    def _is_sound(self, trial: Trial) -> bool:
        is_harmless = set(problems(trial.judged)) <= set(self._aims)
        return is_harmless and bool(trial.gains) and not trial.barred

    def _try(self, play: Play, batch: Sequence[Edits], length: int) -> list[Trial]:
        found = {rules: each for each in batch if (rules := applied(self._start.case.rules, each))}
        judged = play(list(found), length) if found else []
        trials = [self._trial(*each) for each in zip(found.values(), judged, strict=True)]
        self.trials |= {trial.edits: trial for trial in trials}
        return trials

    def _leaders(self) -> list[Edits]:
        """Those whose every edit earns its price. The best of each size comes first."""
        trials = sorted(self.trials.values(), key=lambda trial: trial.cost)
        worthy = [
            trial
            for trial in trials
            if not trial.barred
            and not any(
                set(less.edits) < set(trial.edits) and less.cost <= trial.cost
                for less in (self._unchanged, *trials)
            )
        ]
        by_size = {len(trial.edits): trial for trial in reversed(worthy) if trial.gains}
        # The cheapest cure of each problem, which would otherwise lose to versions that do more.
        by_price = sorted(worthy, key=lambda trial: _price(trial.edits))
        by_aim = {name: trial for trial in reversed(by_price) for name in sorted(trial.gains)}
        ranked = [trial.edits for trial in (*by_size.values(), *by_aim.values(), *worthy)]
        return _varied(ranked, _FINALISTS)

    def offers(self, raced: Sequence[Trial]) -> list[Trial]:
        """The best, a cure for each problem that it leaves, the smallest, and then others."""
        sound = list(filter(self._is_sound, raced))
        needed = [
            trial
            for trial in sound
            if not any(set(t.edits) < set(trial.edits) and t.gains >= trial.gains for t in sound)
        ]
        smallest = sorted(needed, key=lambda trial: _price(trial.edits))[:1]
        chosen: list[Trial] = []
        for trial in needed:
            gained = {gain for other in chosen for gain in other.gains}
            if len(chosen) < _VERSIONS and trial.gains - gained:
                chosen.append(trial)
        for trial in (*smallest, *needed):
            if len(chosen) < _VERSIONS and all(_differ(trial, other) for other in chosen):
                chosen.append(trial)
        return sorted(chosen, key=lambda trial: (_price(trial.edits), trial.cost))

    def nearest(self, key: str) -> Trial | None:
        """What came nearest to a cure, if it clearly helped. A barred trial is the last resort."""
        was = self._start.figures[key]
        real = [
            trial
            for trial in self.trials.values()
            if key in trial.faults and not why_hollow(self._start, trial.judged, key)
        ]
        real.sort(key=lambda trial: was.excess(trial.judged.figures[key].lead.estimate))
        for barred in (False, True):
            best = [trial for trial in real if trial.barred == barred][:_VERSIONS]
            if found := leads([weighed(self._start, t.judged) for t in best], key, len(real)):
                return next(trial for trial in best if trial.judged is found[0].weighing.after)
        return None

    def _trial(self, edits: Edits, judged: Judged) -> Trial:
        faults, cured, mostly, seeming = {}, [], [], []
        for key, check in judged.figures.items():
            if not (change := side_by_side(self._start, judged, key)):
                continue
            if key not in self._aims:
                faults[key] = self._mean_fault(change.before, change.after)
            elif why_hollow(self._start, judged, key):
                start = self._start.figures[key]
                faults[key] = max(self._mean_fault(start, each) for each in (start, check))
                if check.passes(check.lead):
                    seeming.append(key)
            else:
                faults[key] = self._mean_fault(self._start.figures[key], check)
                if check.passes(check.lead) and not check.ailing:
                    cured.append(key)
                elif removes_most(change):
                    mostly.append(key)
        barred = guts(self._start, judged) or (self._strict_minutes and is_too_long(judged))
        return Trial(edits, judged, faults, gains_of(cured, mostly), seeming, barred)

    def _mean_fault(self, start: Check, check: Check) -> float:
        lineups = (each for each in check.measures if each.role != Role.NETWORK)
        costs = [self._fault(start, check, each) for each in lineups]
        return float(np.average(costs, weights=[1.0, *[_OTHER_LINEUPS] * (len(costs) - 1)]))

    def _fault(self, start: Check, check: Check, measure: Measure) -> float:
        """Half for being on the wrong side, as far as the games tell, and half for how far."""
        was = start.lead
        if check.figure.key not in self._aims:  # noise opens gaps, so it must be clear
            high, low = (was, measure) if check.figure.at_least else (measure, was)
            may_be_worse = measure is check.lead and not check.figure.is_a_taste
            is_worse = may_be_worse and is_above(high, low, len(self._start.figures))
            return max(check.shows_problem(measure), _WORSENED * is_worse)
        over, width = check.excess(measure.estimate), max(measure.high - measure.low, 1e-9)
        at_first = max(check.excess(was.value), 1e-9)
        left = np.clip(over / at_first, 0, 2)
        # Making a problem worse counts double.
        return float(np.clip(0.5 + over / width, 0, 1) + left + max(left - 1, 0)) / 2

    def _promising(self) -> list[Edits]:
        """Tried designs with one edit more, by what each part did on its own."""
        guesses: dict[Edits, list[float]] = {}
        for trial in self.trials.values():
            for edit in (each for each in self._edits if each not in trial.edits):
                edits = tuple(each for each in self._edits if each in (*trial.edits, edit))
                if edits not in self.trials and (edit,) in self.trials:
                    guess = self._guess(trial, self.trials[edit,]) + _price(edits)
                    guesses.setdefault(edits, []).append(guess)
        ranked = sorted(guesses, key=lambda edits: float(np.mean(guesses[edits])))
        return _varied(
            (edits for edits in ranked if applied(self._start.case.rules, edits)), _BATCH
        )

    def _guess(self, first: Trial, second: Trial) -> float:
        """Each part leaves its share of a problem, and brings its own new ones."""
        total = _BARRED * (first.barred + second.barred) / 2
        for name, unchanged in self._unchanged.faults.items():
            a, b = (trial.faults.get(name, unchanged) for trial in (first, second))
            total += a * b / max(unchanged, 0.1) if name in self._aims else max(a, b)
        return total
