"""Which findings hold whatever we assumed, and which guesses to look up first."""

from collections.abc import Iterator, Sequence

from experiments.plan.lineups import judging_lineups, leading_lineups
from experiments.plan.model import Cell, Design, Outline
from experiments.plan.other_games import AS_ASSUMED, NAMED, is_single, scenarios
from experiments.plan.plan import Proposal
from experiments.questions.challengers import foresee_challengers, play_challengers
from experiments.reporting.content import Section, Table
from experiments.results.kind import Listed
from experiments.results.reading import Reading
from experiments.results.study import FollowUp, Study
from experiments.running.outlook import Step, unknown
from experiments.running.planner import Planner
from experiments.running.roster import Roster
from experiments.studies.common import add_effects_alone, add_options, lineups
from experiments.verdict import companions
from experiments.verdict.checks import Status
from experiments.verdict.grid import Row
from experiments.verdict.judge import Judge
from experiments.verdict.survival import Echo, echo_of
from experiments.verdict.topic import Judgement
from experiments.verdict.twins import SWITCHES
from experiments.words.rules import QUESTIONS, new_rules
from experiments.words.say import Words, capital
from sim.messages import later
from sim.rules import Rules

_REVERSING = 4  # at most about one scenario in so many seems to reverse a finding
_ASSUMED_TIMES = 8  # every scenario is set against the assumed rules, so those get more games
_CONFIRMING_TIMES, _QUESTIONS_NAMED = 2, 3
_MAPS = {
    "grid of 9": later("A small city"),
    "grid of 18": later("A large city"),
    "ring of 12": later("A city in a ring"),
    "dense 12": later("A city with many roads"),
}


def _suffix(scenario: str) -> str:
    return "" if scenario == AS_ASSUMED else f" @ {scenario}"


def propose(rules: Rules) -> Proposal:
    outline = Outline("sensitivity", STUDY.title)
    learned, greedy = dict[str, int](), dict[str, int]()
    found = scenarios(rules.replace(super_joker_seats=None))
    outline.note(scenarios={name: list(changes) for name, (changes, _) in found.items()})
    for name, (_, varied) in found.items():
        suffix, times = _suffix(name), _ASSUMED_TIMES if name == AS_ASSUMED else 1
        add_options(outline, varied, suffix)
        whole = [each + suffix for each in ("base", "opinion", "super_joker", "both")]
        effects = add_effects_alone(outline, varied, "only_", suffix)
        holders = [f"sole_holder{suffix}", *effects]
        learned |= outline.each(600 * times, *whole) | outline.each(90 * times, *holders)
        greedy |= outline.each(5_000, *whole) | outline.each(300, *holders)
    lineup_games = lineups(learned, {"greedy": greedy})
    return Proposal(outline, lineup_games, {*SWITCHES, "super_joker_seats"}, record=20)


def _versions(say: Words, outline: Outline) -> list[Listed]:
    listed, mixes = [Listed("both", say("As we assumed"))], 0
    for name in outline.details.scenarios:
        if name == AS_ASSUMED:
            continue
        variant = f"both{_suffix(name)}"
        about = new_rules(say, outline.rules("both"), outline.rules(variant))
        if name in NAMED:
            label: str = say(NAMED[name].label)
        elif not is_single(name):
            mixes += 1
            label = say("Mix {n}", n=mixes)
        elif name.startswith("board="):
            label = say(_MAPS[name.removeprefix("board=")])
        else:
            label, about = about.removesuffix("."), ""
        listed.append(Listed(variant, label, "both", about))
    return listed


def _score(row: Row) -> float:
    """How far the judged figures clearly move, each as a share of its own size."""
    shares = [
        abs(change.difference) / max(abs(change.before.lead.estimate), abs(change.difference))
        for change in row.moves.values()
        if change.after.threshold is not None
    ]
    return sum(shares)


def ranking(reading: Reading) -> dict[str, Row]:
    """Each question that matters, with its weightiest other answer. The weightiest comes first."""
    rows = {row.version.name: row for row in reading.grid.rows}
    answers = [
        (keys[0], rows[f"both{_suffix(name)}"])
        for name, keys in reading.analysis.outline.details.scenarios.items()
        if is_single(name)
    ]
    ranked: dict[str, Row] = {}
    for key, row in sorted(answers, key=lambda answer: -_score(answer[1])):
        if _score(row):
            ranked.setdefault(key, row)
    return ranked


def _reversed(reading: Reading, assumed: Judgement) -> list[str]:
    """The variants in which a topic has the opposite status."""
    return [
        row.version.name
        for row in reading.grid.rows
        if {row.version.judged.topics[assumed.topic.name].status, assumed.status}
        == {Status.OK, Status.PROBLEM}
    ]


def _suspects(reading: Reading) -> list[str]:
    """Among so many scenarios some reverse by chance, so those play again on fresh deals."""
    reversals = (_reversed(reading, each) for each in reading.judge("both").topics.values())
    return list(dict.fromkeys(name for names in reversals for name in names))


def _replay(design: Design, suspects: Sequence[str]) -> Design:
    """By the leading lineups, and at greater length."""
    labels = leading_lineups(design, judging_lineups(design, design.games, "both"))
    games = max((design.games.get(Cell(name, labels[0]), 0) for name in suspects), default=0)
    lineups = [companions.LineupGames(design.lineups[t], _CONFIRMING_TIMES * games) for t in labels]
    versions = {name: design.outline.variants[name] for name in suspects}
    return companions.of_versions(design, versions, lineups)


def _survival(reading: Reading) -> Iterator[list[str]]:
    say, folder, others = reading.say, reading.folder, reading.grid.rows[1:]
    replayed = folder.through(folder.fresh(_replay(folder.design, _suspects(reading))))
    again = Judge.of(replayed, reading.seconds, reading.choices.threshold)
    for name, assumed in reading.judge("both").topics.items():
        elsewhere = [row.version.judged.topics[name] for row in others]
        statuses = [each.status for each in elsewhere]
        same = sum(echo_of(assumed, each) == Echo.SAME for each in elsewhere)
        confirmed = sum(
            again(variant).topics[name].status == reading.judge(variant).topics[name].status
            for variant in _reversed(reading, assumed)
        )
        counts = [say.whole(n) for n in map(statuses.count, Status)]
        counts += [
            "" if assumed.status == Status.UNCLEAR else say.whole(same),
            say.whole(confirmed),
        ]
        yield [say(assumed.topic.title), say(assumed.status), *counts]


def _answers(reading: Reading) -> Iterator[Section]:
    say, ranked = reading.say, ranking(reading)
    questions = [say(QUESTIONS[key]) for key in ranked]
    first = say("No single guess is shown to move the findings.")
    if ranked:
        named = "; ".join(questions[:_QUESTIONS_NAMED])
        first = say("In the rulebook, look up these first: {questions}.", questions=named)
    statuses = [capital(say(status)) for status in Status]
    header = ["", say("As we assumed"), *statuses]
    header += [say("The same finding"), say("Reversed on new deals too")]
    caption = say("In how many of {n} other base games", n=len(reading.grid.rows) - 1)
    survival = Table(caption, header, list(_survival(reading)), folded=False)
    rows = [[capital(q), row.said(say)] for q, row in zip(questions, ranked.values(), strict=True)]
    order = Table(say("All the guesses that matter, in rough order"), ["", ""], rows)
    yield Section("", [first], tables=[survival, order] if rows else [survival])


def _foresee(design: Design, roster: Roster) -> list[Design]:
    some = [each.variant for each in _versions(Words(), design.outline)[1::_REVERSING]]
    replay = _replay(design, some)
    return [
        unknown(each) for each in (replay, *foresee_challengers(replay, replay.games, some, roster))
    ]


def _confirm(planner: Planner, reading: Reading) -> None:
    folder, suspects = reading.folder, _suspects(reading)
    replay = folder.fresh(_replay(folder.design, suspects))
    planner.expect(
        {Step.CONFIRMATION: foresee_challengers(replay, replay.games, suspects, planner.roster)}
    )
    play_challengers(planner, planner.play(replay), suspects)


STUDY = Study(
    "sensitivity",
    later("Which findings hold whatever we assumed?"),
    propose=propose,
    versions=_versions,
    answers=_answers,
    follow_up=FollowUp(_foresee, _confirm),
    compares=True,
)
