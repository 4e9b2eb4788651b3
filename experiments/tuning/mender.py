"""The scout of `caid rebalance`: every edit alone, and then the combinations that promise most.

It tries them with the agent that saw the problems. A cheaper one is no guide: `greedy` and
`learned` disagree on which edits even the seats.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from experiments.analysis.analysis import Analysis
from experiments.analysis.cures import MINUTES, Health, ailing, estimate, excess, passes
from experiments.analysis.measures import Measure
from experiments.analysis.verdict import Check, Status
from experiments.tuning.edits import Edit, applied
from experiments.tuning.search import FINALISTS
from sim.rules import Rules

_BATCH, _VERSIONS = 14, 3
# Costs, where a problem that is left as it was costs 1.
_PRICE = 0.08  # of an edit of size 1
_BARRED = 1.0  # for gutting the card or passing the limit of minutes; another edit may undo it
_OTHER_TABLES = 0.3  # their weight, against the searching agent's

Edits = tuple[Edit, ...]


@dataclass(frozen=True)
class Trial:
    edits: Edits
    health: Health
    faults: Mapping[str, float]  # the cost of each figure
    cures: frozenset[str]
    barred: bool

    @property
    def cost(self) -> float:
        return sum(self.faults.values()) + _price(self.edits) + _BARRED * self.barred


def _price(edits: Edits) -> float:
    return _PRICE * sum(edit.size for edit in edits)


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
    return ours != theirs and (a.cures != b.cures or len(ours & theirs) < len(ours | theirs) / 2)


class Mender:
    def __init__(
        self,
        start: Health,
        aims: Sequence[str],
        edits: Sequence[Edit],
        most_edits: int,
        strict_minutes: bool,
        examine: Callable[[Analysis, str], Health],
    ) -> None:
        self._start, self._aims, self._edits = start, aims, list(edits)
        self._most_edits, self._strict_minutes, self._examine = most_edits, strict_minutes, examine
        self._unchanged = self._trial((), start)
        self._asked: list[Edits] = []
        self._batches = 0
        self._edits_of: dict[Rules, Edits] = {}
        self.trials: dict[Edits, Trial] = {}

    def propose(self) -> list[Rules]:
        self._batches += 1
        if self._batches > self._most_edits:
            return []
        self._asked = self._promising() if self.trials else [(edit,) for edit in self._edits]
        return self._rules(self._asked)

    def learn(self, analysis: Analysis) -> None:
        for i, edits in enumerate(self._asked):
            self.trials[edits] = self._trial(edits, self._examine(analysis, str(i)))

    def leaders(self) -> list[Rules]:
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
        by_size = {len(trial.edits): trial for trial in reversed(worthy) if trial.cures}
        # The cheapest cure of each problem, which would otherwise lose to versions that do more.
        by_price = sorted(worthy, key=lambda trial: _price(trial.edits))
        by_aim = {name: trial for trial in reversed(by_price) for name in sorted(trial.cures)}
        ranked = [trial.edits for trial in (*by_size.values(), *by_aim.values(), *worthy)]
        return self._rules(_varied(ranked, FINALISTS))

    def versions(self, finalists: Sequence[Rules], race: Analysis) -> list[Trial]:
        """The best, the smallest, and then others that really differ from those."""
        raced = [
            self._trial(self._edits_of[rules], self._examine(race, str(i)))
            for i, rules in enumerate(finalists)
        ]
        self.trials |= {trial.edits: trial for trial in raced}
        sound = [t for t in raced if t.cures and not t.barred and not self._breaks(t.health)]
        needed = [
            trial
            for trial in sorted(sound, key=lambda trial: trial.cost)
            if not any(set(t.edits) < set(trial.edits) and t.cures >= trial.cures for t in sound)
        ]
        smallest = sorted(needed, key=lambda trial: _price(trial.edits))[:1]
        chosen: list[Trial] = []
        for trial in (*needed[:1], *smallest, *needed):
            if len(chosen) < _VERSIONS and all(_differ(trial, other) for other in chosen):
                chosen.append(trial)
        return sorted(chosen, key=lambda trial: (_price(trial.edits), trial.cost))

    def nearest(self, name: str) -> Health | None:
        """The design that came nearest to curing a problem, if it clearly did better than none."""
        was = self._start.checks[name]

        def left(health: Health) -> float:
            return excess(was, estimate(health.checks[name].lead))

        allowed = [t.health for t in self.trials.values() if name in t.faults and not t.barred]
        if not (best := min(allowed, key=left, default=None)):
            return None
        now = best.checks[name].lead
        parted = now.high < was.lead.low or was.lead.high < now.low
        return best if parted and left(best) < left(self._start) else None

    def _rules(self, designs: Sequence[Edits]) -> list[Rules]:
        found = {rules: each for each in designs if (rules := applied(self._start.rules, each))}
        self._edits_of |= found
        return list(found)

    def _breaks(self, health: Health) -> bool:
        return not set(health.problems) <= set(self._aims)

    def _trial(self, edits: Edits, health: Health) -> Trial:
        checks = {name: c for name, c in health.checks.items() if name in self._start.checks}
        faults = {}
        for name, check in checks.items():
            costs = [self._fault(check, each) for each in check.measures]
            weights = [1.0, *[_OTHER_TABLES] * (len(costs) - 1)]
            faults[name] = float(np.average(costs, weights=weights))
        cures = frozenset(
            name
            for name, check in checks.items()
            if name in self._aims and passes(check, check.lead) and not ailing(check)
        )
        length = checks.get(MINUTES) if self._strict_minutes else None
        barred = health.guts(self._start) or bool(length and not passes(length, length.lead))
        return Trial(edits, health, faults, cures, barred)

    def _fault(self, check: Check, measure: Measure) -> float:
        """Half for being on the wrong side, as far as the games tell, and half for how far."""
        if check.name not in self._aims:  # noise alone opens a gap, so only a clear one counts
            return float(check.says(measure) == Status.PROBLEM)
        over, width = excess(check, estimate(measure)), max(measure.high - measure.low, 1e-9)
        at_first = max(excess(check, self._start.checks[check.name].lead.value), 1e-9)
        left = np.clip(over / at_first, 0, 2)
        # Making a problem worse counts double.
        return float(np.clip(0.5 + over / width, 0, 1) + left + max(left - 1, 0)) / 2

    def _promising(self) -> list[Edits]:
        """Tried designs with one edit more, by what each part did on its own."""
        guesses: dict[Edits, list[float]] = {}
        for trial in self.trials.values():
            for edit in (each for each in self._edits if each not in trial.edits):
                edits = tuple(each for each in self._edits if each in (*trial.edits, edit))
                if edits not in self.trials:
                    guess = self._guess(trial, self.trials[edit,]) + _price(edits)
                    guesses.setdefault(edits, []).append(guess)
        ranked = sorted(guesses, key=lambda edits: float(np.mean(guesses[edits])))
        return _varied((edits for edits in ranked if applied(self._start.rules, edits)), _BATCH)

    def _guess(self, first: Trial, second: Trial) -> float:
        """Each part leaves its share of a problem, and brings its own new ones."""
        total = _BARRED * (first.barred + second.barred) / 2
        for name, unchanged in self._unchanged.faults.items():
            a, b = (trial.faults.get(name, unchanged) for trial in (first, second))
            total += a * b / max(unchanged, 0.1) if name in self._aims else max(a, b)
        return total
