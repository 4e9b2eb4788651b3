"""What puts a verdict in its place: other base games, each option alone, and cures."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from experiments.plan.lineups import GREEDY, is_mixed, judging_lineups, leading_lineups
from experiments.plan.model import Cell, Design, Need, abstaining_label
from experiments.plan.other_games import other_games
from experiments.questions.challengers import Games, foresee_challengers, play_challengers
from experiments.questions.stages import play_in_stages
from experiments.running.outlook import Forecast, Step, unknown
from experiments.running.planner import Planner
from experiments.running.roster import Roster
from experiments.storage.folder import Folder
from experiments.verdict.checks import Check, Status
from experiments.verdict.companions import LineupGames, of_versions
from experiments.verdict.judge import Judge, Judged
from experiments.verdict.topic import Judgement
from experiments.verdict.topics import TOPICS, effects, length, skill
from experiments.verdict.trying import may_help, shortlist
from experiments.verdict.twins import SWITCHES, Twins, with_only
from sim.rules import Rules

_FEWEST, _MOST = 200, 12_000  # games of the judged version, and of any other
# Shares of the judged version's games. Another base game may go on to the larger one, which is what
# it takes to tell whether the parties are level.
_OTHER_GAME, _OPEN_GAME, _ONE_OPTION, _TOPICS_OWN, _CURE = 0.45, 0.75, 0.3, 0.5, 0.25
_EFFECT_ARMS = 6  # enough, in the default study, to show that a gap between effects is halved
_STAGES, _CURE_STAGES = (900, 2700), (400,)
_USUAL_CURES = 10  # three problems' worth

Versions = Mapping[str, Rules]


def _shares(lineups: Sequence[LineupGames], share: float) -> list[LineupGames]:
    """These lineups with a share of their games, and with no fewer than `_FEWEST` between them."""
    return [LineupGames(s, math.ceil(max(share * n, _FEWEST / len(lineups)))) for s, n in lineups]


class _Further:
    """The designs around one version. They are on its deals, and its leading lineups play them."""

    def __init__(self, design: Design, games: Games, variant: str) -> None:
        self._design, self._variant, self.rules = design, variant, design.outline.variants[variant]
        self._leading: list[LineupGames] = []
        self._second: list[LineupGames] = []
        labels = judging_lineups(design, games, variant)
        if not labels or is_mixed(design, labels[0]):
            return
        panel = leading_lineups(design, labels)
        own = min(*(games[Cell(variant, each)] for each in panel), _MOST // len(panel))
        if own * len(panel) < _FEWEST:
            return
        self._leading = [LineupGames(design.lineups[each], own) for each in panel]
        if GREEDY in labels[1:]:
            second = min(games[Cell(variant, GREEDY)], _MOST)
            self._second = [LineupGames(design.lineups[GREEDY], max(second, own * len(panel)))]

    def __bool__(self) -> bool:
        """Whether the version has games enough for any of this."""
        return bool(self._leading)

    def _leading_at(self, share: float) -> list[LineupGames]:
        return _shares(self._leading, share)

    def other_games(self, provisional: bool) -> tuple[Design, Versions]:
        stated = None if provisional else self._design.outline.details.stated
        versions = other_games(self.rules, stated)
        design = of_versions(self._design, versions, self._leading_at(_OTHER_GAME))
        for name in versions:
            for lineup in self._leading_at(_OPEN_GAME):
                design.add(Need(name, *lineup))
        return design, versions

    def others(self) -> Iterator[tuple[Design, Versions]]:
        """The rules that topics ask for, and each option alone if the study lacks it."""
        own = {name: rules for t in TOPICS for name, rules in t.other_rules(self.rules).items()}
        yield of_versions(self._design, own, self._leading_at(_TOPICS_OWN), ()), own
        twins, has_both = Twins(self._design.outline), self.rules.opinion and self.rules.holders
        lacking = [
            each for each in SWITCHES if has_both and not twins.with_only(self._variant, each)
        ]
        alone = {f"only {option}": with_only(self.rules, option) for option in lacking}
        figures = length.ADDED.key, skill.EDGE.key
        yield of_versions(self._design, alone, self._leading_at(_ONE_OPTION), figures), alone

    def cures(self, versions: Versions, figures: Iterable[str]) -> Design:
        """A good player's edge is measured too, since a cure often costs some of it."""
        lineups = [*self._leading_at(_CURE), *_shares(self._second, _CURE)]
        keys = [skill.EDGE.key, *figures]
        return of_versions(self._design, versions, lineups, keys, holder_scale=_EFFECT_ARMS)


def _with_checks(design: Design, versions: Versions, roster: Roster) -> list[Design]:
    return [design, *foresee_challengers(design, design.games, list(versions), roster)]


def foresee_further(
    design: Design, games: Games, variant: str, roster: Roster, provisional: bool
) -> Forecast:
    """The most that `play_further` may need, unless it finds unusually many problems."""
    if not (further := _Further(design, games, variant)):
        return {}
    others = [further.other_games(provisional), *further.others()]
    cures: list[Design] = []
    for number in range(1, _USUAL_CURES + 1):
        change = {f"change {number}": further.rules}
        # A change to one effect needs only that effect's games, so three need no more than this.
        figures = [effects.STRENGTH.key] if number == 1 else []
        cures += map(unknown, _with_checks(further.cures(change, figures), change, roster))
    return {
        Step.OTHER_RULES: [each for pair in others for each in _with_checks(*pair, roster)],
        Step.CURES: cures,
    }


def _cells_of(folder: Folder, check: Check) -> list[Cell]:
    """The cells that a check's leading figure rests on."""
    lineups = check.lead.lineup, abstaining_label(check.lead.lineup)
    return [
        cell for arm in check.arms for each in lineups for cell in folder.design.cells(arm, each)
    ]


def _play_other_games(
    planner: Planner, judged: Judged, design: Design, versions: Versions
) -> Folder:
    def still_open(folder: Folder) -> Iterator[Cell]:
        judge = Judge.of(folder, judged.case.analysis.seconds, judged.case.thresholds)
        checks = (c for name in versions for t in judge(name).topics.values() for c in t.checks)
        for check in checks:
            if check.measures and not check.is_plain:
                yield from _cells_of(folder, check)

    return play_in_stages(planner, design, _STAGES, still_open)


def _play_cures(planner: Planner, judgement: Judgement, design: Design, versions: Versions) -> None:
    case, problem = judgement.case, judgement.deciding
    assert problem

    def still_open(folder: Folder) -> Iterator[Cell]:
        judge = Judge.of(folder, case.analysis.seconds, case.thresholds)
        for name in versions:
            if may_help(Judged(case), judge(name), problem):
                checks = (c for each in judge(name).topics.values() for c in each.checks)
                yield from (cell for c in checks if c.measures for cell in _cells_of(folder, c))

    folder = play_in_stages(planner, design, _CURE_STAGES, still_open)
    went_on = [name for name in versions if not folder.missing(Cell(name, case.listened_to[0]))]
    play_challengers(planner, folder, went_on)


def play_further(planner: Planner, judged: Judged, provisional: bool) -> None:
    """Nothing is played for a lineup that gives no status. A first look has no other base games."""
    case, study = judged.case, planner.study
    further = _Further(study.design, study.stored(), case.variant)
    cures, expected = [], list[Design]()
    versions: Versions
    problems = judged.having(Status.PROBLEM) if further else []
    for problem in problems:
        versions = shortlist(problem)
        design = further.cures(versions, [figure.key for figure in problem.topic.figures])
        cures.append((problem, design, versions))
        expected += _with_checks(design, versions, planner.roster)
    planner.expect({Step.CURES: expected})  # in place of what stood for them
    with planner.step(Step.OTHER_RULES):
        if further and not case.distrust:
            design, versions = further.other_games(provisional)
            play_challengers(
                planner, _play_other_games(planner, judged, design, versions), list(versions)
            )
            for design, versions in further.others():
                play_challengers(planner, planner.play(design), list(versions))
    with planner.step(Step.CURES):
        for problem, design, versions in cures:
            _play_cures(planner, problem, design, versions)
