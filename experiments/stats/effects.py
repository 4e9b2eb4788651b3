"""Two tables from a folder: each arm's own figures, and the differences between arms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from experiments.plan.model import abstaining_label
from experiments.stats.estimator import Estimate, with_unseen_steps
from experiments.stats.intervals import with_intervals, with_tests
from experiments.stats.metrics import METRICS, Vignette, vignettes_of
from experiments.stats.row_table import RowTable
from experiments.stats.rows import ADDITIVE, PAR, SYMMETRY, Effect, Level
from experiments.stats.scan import Arm, Contrast, scan
from experiments.storage.folder import Folder
from experiments.storage.minutes import SUPER_JOKER_COLUMNS
from sim.packing import deal_key
from sim.rules import EFFECTS, Seconds

_PARTY_RATES = ("party_win_rate", "ally_win_rate")
WIN_RATES = (*_PARTY_RATES, "seat_win_rate", "turn_win_rate", "agent_win_rate", "holder_win_rate")
HELD = "vignette_hold_rate"
_PLAYED_BY = dict(zip(SUPER_JOKER_COLUMNS, EFFECTS, strict=True)) | {"ballot_decided": "ballot"}
_BATCH = 100  # comparisons whose sums are in memory at once

Row = tuple[Any, ...]  # of either table, before it has its intervals
Estimates = dict[Contrast, dict[str, Estimate]]
Tables = tuple[RowTable[Level], RowTable[Effect]]


@dataclass(frozen=True)
class Comparison:
    """`arm` against the weighted sum of the `against` arms."""

    name: str
    reference: str
    arm: Arm
    against: Contrast

    @property
    def arms(self) -> list[Arm]:
        return [self.arm, *(arm for _, arm in self.against)]

    @property
    def paired(self) -> bool:
        return len({(arm.folder.design.seed, deal_key(arm.rules)) for arm in self.arms}) == 1

    @property
    def contrast(self) -> Contrast:
        return ((1.0, self.arm), *((-sign, arm) for sign, arm in self.against))

    def on_the_same_vignettes(self) -> "Comparison":
        """An arm that has none in play is measured on the districts and parties of one that has.

        Its own board's vignettes may lie elsewhere, and districts are not held equally often.
        """
        tested = next((_vignettes(arm) for arm in self.arms if arm.rules.opinion), ())

        def aligned(arm: Arm) -> Arm:
            names, parties = arm.rules.board.names, arm.rules.parties
            fits = all(each.district in names and each.party in parties for each in tested)
            if tested and fits and not arm.rules.opinion and _vignettes(arm) != tested:
                return replace(arm, vignettes=tested)
            return arm

        against = tuple((sign, aligned(arm)) for sign, arm in self.against)
        return replace(self, arm=aligned(self.arm), against=against)


def _vignettes(arm: Arm) -> tuple[Vignette, ...]:
    """Those of each board in the arm."""
    variants = arm.folder.design.outline.variants
    boards = dict.fromkeys(variants[cell.variant].board for cell in arm.cells)
    return tuple(each for board in boards for each in vignettes_of(board))


def _lineups(folder: Folder) -> list[str]:
    """Each panel comes before its networks. Abstainers that the study did not name are left out."""
    labels = folder.design.with_panels(folder.design.lineups)
    abstainers = set(map(abstaining_label, labels)) - folder.store.design.lineups.keys()
    return [label for label in labels if label not in abstainers]


def arms_of(folder: Folder) -> list[Arm]:
    design = folder.design
    names = [*design.outline.variants, *design.outline.groups]
    arms = (Arm(folder, name, lineup) for lineup in _lineups(folder) for name in names)
    return [arm for arm in arms if design.has(arm.name, arm.lineup)]


def comparisons_of(folder: Folder) -> list[Comparison]:
    outline = folder.design.outline
    asked = [(name, reference, name, [(1.0, reference)]) for name, reference in outline.comparisons]
    for each in outline.interactions:
        terms = [(1.0, each.first), (1.0, each.second), (-1.0, each.base)]
        asked.append((each.name, ADDITIVE, each.both, terms))
    found = []
    for lineup in _lineups(folder):
        for name, reference, variant, terms in asked:
            against = tuple((sign, Arm(folder, arm, lineup)) for sign, arm in terms)
            found.append(Comparison(name, reference, Arm(folder, variant, lineup), against))
    return [each for each in found if all(folder.design.has(a.name, a.lineup) for a in each.arms)]


def analyse(folder: Folder, seconds: Seconds, metrics: Sequence[str] = tuple(METRICS)) -> Tables:
    """The levels and the effects of a folder."""
    return tabulate(arms_of(folder), comparisons_of(folder), seconds, metrics)


def tabulate(
    arms: Sequence[Arm], comparisons: Sequence[Comparison], seconds: Seconds, metrics: Sequence[str]
) -> Tables:
    # A group's members are not reported one by one unless they are compared.
    compared = {arm for each in comparisons for arm in each.arms}
    grouped = {cell for arm in arms if arm.is_group for cell in arm.cells}
    arms = [a for a in arms if a in compared or a.is_group or not grouped.issuperset(a.cells)]
    unreported, levels = dict.fromkeys(arms), RowTable(Level)
    alone = [arm for arm in arms if arm not in compared]

    def batches() -> Iterator[list[Row]]:
        for first in range(0, max(len(comparisons), len(alone)), _BATCH):
            some, others = comparisons[first : first + _BATCH], alone[first : first + _BATCH]
            estimates = _estimates(_contrasts(others, some), metrics, seconds)
            met = {*others, *(arm for each in some for arm in each.arms)}
            new = [arm for arm in unreported if arm in met]
            for arm in new:
                del unreported[arm]
            rows = [row for arm in new for row in _level_rows(arm, estimates, metrics)]
            levels.add(with_intervals(rows))
            yield _effects(some, estimates, metrics, seconds)

    return levels, with_tests(batches())


def _estimates(contrasts: list[Contrast], metrics: Sequence[str], seconds: Seconds) -> Estimates:
    narrow = dict.fromkeys(each for each in contrasts if _worth_only(each[0][1]))
    with_rounds = list(dict.fromkeys([*metrics, "rounds"]))  # which size a length's steps
    estimates = scan([each for each in contrasts if each not in narrow], with_rounds, seconds)
    return estimates | scan(list(narrow), [m for m in metrics if m == "holder_win_rate"], seconds)


def _effects(
    comparisons: Sequence[Comparison],
    estimates: Estimates,
    metrics: Sequence[str],
    seconds: Seconds,
) -> list[Row]:
    aligned = {
        each: other
        for each in comparisons
        if HELD in estimates[((1.0, each.arm),)] and (other := each.on_the_same_vignettes()) != each
    }
    held = scan(_contrasts([], list(aligned.values())), [HELD], seconds)
    effects: list[Row] = []
    for each in comparisons:
        if each in aligned:
            effects += _effect_rows(each, estimates, [name for name in metrics if name != HELD])
            effects += _effect_rows(aligned[each], held, [HELD])
        else:
            effects += _effect_rows(each, estimates, metrics)
    return effects


def _worth_only(arm: Arm) -> bool:
    return arm.name in arm.folder.design.outline.details.worth_only


def _contrasts(arms: Sequence[Arm], comparisons: Sequence[Comparison]) -> list[Contrast]:
    contrasts: list[Contrast] = []
    for each in comparisons:
        contrasts += [((1.0, arm),) for arm in each.arms] + [each.contrast] * each.paired
    contrasts += [((1.0, arm),) for arm in arms]
    return list(dict.fromkeys(contrasts))


def _is_fixed(arm: Arm, metric: str) -> bool:
    """Whether a win rate is 1/players in every single game."""
    if metric == "agent_win_rate":
        return len(arm.folder.design.agent_labels(arm.lineup)) == 1
    return metric == "holder_win_rate" and len(arm.rules.holders) in (0, arm.rules.players)


def _is_exact(arm: Arm, metric: str) -> bool:
    """Whether a figure has no sampling error: it is fixed, or counts what the rules leave out."""
    if metric in _PLAYED_BY:
        return not arm.rules.holders or _PLAYED_BY[metric] not in arm.rules.super_joker_effects
    if metric == "super_jokers_by_round":
        return not arm.rules.holders
    if metric == "opinion_elections":
        return not arm.rules.opinion
    if metric == "tie_broken":
        return arm.rules.win_tie_break == "none"
    if metric == "handling_minutes":
        return not (arm.rules.opinion or arm.rules.holders)
    if metric == "vignette_decided":
        return not (arm.rules.opinion and arm.rules.board.vignettes)
    return _is_fixed(arm, metric)


def is_symmetric(arm: Arm, metric: str) -> bool:
    """Whether a win rate is 1/players in expectation, whatever the other rules."""
    if metric == "seat_win_rate":  # starters are drawn, and all or none hold the card
        is_even = arm.rules.turn_order == "lot" and _is_fixed(arm, "holder_win_rate")
    elif metric in _PARTY_RATES:
        is_even = not (arm.rules.opinion and arm.rules.board.vignettes)
    else:
        return _is_fixed(arm, metric)
    labels = arm.folder.design.agent_labels(arm.lineup)
    # A user's bot need not treat parties, or seats, alike.
    return is_even and all(".py:" not in label for label in labels)


def _errors(metric: str, figure: Estimate, arms: list[Arm], estimates: Estimates) -> np.ndarray:
    if all(_is_exact(arm, metric) for arm in arms):
        return figure.error * 0
    if METRICS[metric].is_rate or METRICS[metric].is_count:
        return figure.error
    alone = [estimates[((1.0, arm),)] for arm in arms]
    return with_unseen_steps(figure, [(own[metric], own["rounds"]) for own in alone])


def _level_rows(arm: Arm, estimates: Estimates, metrics: Sequence[str]) -> Iterator[Row]:
    for metric, e in estimates[((1.0, arm),)].items():
        if metric in metrics and (metric != "holder_win_rate" or not _is_fixed(arm, metric)):
            errors = _errors(metric, e, [arm], estimates)
            for row in zip(e.subjects, e.means[0], errors, e.games, strict=True):
                yield arm.lineup, arm.name, metric, *row


def _effect_rows(
    comparison: Comparison, estimates: Estimates, metrics: Sequence[str]
) -> Iterator[Row]:
    arms, signs = comparison.arms, np.array([sign for sign, _ in comparison.against])
    alone = [estimates[((1.0, arm),)] for arm in arms]
    for metric in (name for name in metrics if name in alone[0]):
        if not METRICS[metric].compared or (metric == "holder_win_rate" and not _prices_card(arms)):
            continue
        reference, paired, involved = comparison.reference, comparison.paired, arms
        if metric in WIN_RATES and len({arm.rules.players for arm in arms}) > 1:
            e, reference, involved = alone[0][metric], PAR, arms[:1]
            expected = np.full(len(e.subjects), 1 / arms[0].rules.players)
        elif paired and metric in estimates[comparison.contrast]:
            e = estimates[comparison.contrast][metric]
            expected = signs @ e.means[1:]
        elif not paired and all(metric in each for each in alone):
            e = unpaired([each[metric] for each in alone])
            expected = signs @ e.means[1:]
        else:
            continue
        errors = _errors(metric, e, involved, estimates)
        note = SYMMETRY if all(is_symmetric(arm, metric) for arm in involved) else ""
        for row in zip(e.subjects, expected, e.means[0], errors, e.games, strict=True):
            yield arms[0].lineup, comparison.name, reference, metric, *row, paired, note


def _prices_card(arms: Sequence[Arm]) -> bool:
    """Only an average over every seat separates the card's worth from the seat's."""
    with_holders = [arm for arm in arms if not _is_fixed(arm, "holder_win_rate")]
    return bool(with_holders) and all(arm.is_group for arm in with_holders)


def unpaired(sides: Sequence[Estimate]) -> Estimate:
    """Independent arms: their variances add."""
    subjects = [s for s in sides[0].subjects if all(s in side.subjects for side in sides)]
    sides = [side.on(subjects) for side in sides]
    return Estimate(
        subjects,
        np.array([side.means[0] for side in sides]),
        np.sqrt(np.sum([side.error**2 for side in sides], axis=0)),
        np.min([side.games for side in sides], axis=0),
    )
