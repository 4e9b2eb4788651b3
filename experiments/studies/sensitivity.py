"""Which findings hold whatever we assumed, and which guesses to look up first."""

from collections.abc import Iterator
from dataclasses import replace

from experiments.plan.model import Cell, Outline
from experiments.plan.plan import Plan, Proposal, other_seed
from experiments.reporting.content import Section, Table
from experiments.results.challenging import play_checks
from experiments.results.companions import play_companions, side_plan
from experiments.results.reading import Reading
from experiments.results.study import Listed, Study
from experiments.running.runner import Runner
from experiments.storage.folder import Folder
from experiments.storage.manifest import MANIFEST, experiment_hash
from experiments.studies.common import add_effects_alone, add_options, lineups
from experiments.studies.scenarios import AS_ASSUMED, HINTED, is_single, scenarios
from experiments.verdict.checks import Status
from experiments.verdict.grid import Row
from experiments.verdict.topic import Judgement
from experiments.verdict.twins import SWITCHES
from experiments.words.rules import QUESTIONS, new_rules
from experiments.words.say import Words, capital
from sim.messages import later
from sim.rules import Rules

_CONFIRMATION = "confirmation"  # the start of the sub-folders' names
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
    outline.notes["scenarios"] = {name: changes for name, (changes, _) in found.items()}
    for name, (_, varied) in found.items():
        suffix, times = _suffix(name), _ASSUMED_TIMES if name == AS_ASSUMED else 1
        add_options(outline, varied, suffix)
        whole = [each + suffix for each in ("base", "opinion", "super_joker", "both")]
        effects = add_effects_alone(outline, varied, "only_", suffix)
        holders = [f"sole_holder{suffix}", *effects]
        learned |= outline.each(600 * times, *whole) | outline.each(80 * times, *holders)
        greedy |= outline.each(5_000, *whole) | outline.each(300, *holders)
    tables = lineups(learned, {}, {"greedy": greedy})
    return Proposal(outline, tables, {*SWITCHES, "super_joker_seats"}, record=20)


def _versions(say: Words, outline: Outline) -> list[Listed]:
    listed, mixes = [Listed("both", say("As we assumed"))], 0
    for name, changes in outline.notes["scenarios"].items():
        if name == AS_ASSUMED:
            continue
        variant = f"both{_suffix(name)}"
        about = new_rules(say, outline.rules("both"), outline.rules(variant))
        if name == HINTED:
            label: str = say("As the page hints")
        elif not is_single(name):
            mixes += 1
            label = say("Mix {n}", n=mixes)
        elif "board" in changes:
            label = say(_MAPS[changes["board"]])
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
        (next(iter(changes)), rows[f"both{_suffix(name)}"])
        for name, changes in reading.analysis.outline.notes["scenarios"].items()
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


def _confirmations(reading: Reading) -> list[Reading]:
    """The largest comes first, and has the last word."""
    paths = reading.folder.path.glob(f"{_CONFIRMATION}-*/{MANIFEST}")
    folders = sorted((Folder(p.parent) for p in paths), key=lambda f: -sum(f.stored().values()))
    choices = replace(reading.choices, seconds=reading.seconds, playtests=None)
    return [Reading(folder, STUDY, choices, []) for folder in folders]


def _survival(reading: Reading) -> Iterator[list[str]]:
    say, others, replays = reading.say, reading.grid.rows[1:], _confirmations(reading)

    def again(variant: str, topic: str) -> Status | None:
        having = (each for each in replays if variant in each.folder.design.outline.variants)
        return next((each.judge(variant).topics[topic].status for each in having), None)

    for name, assumed in reading.judge("both").topics.items():
        statuses = [row.version.judged.topics[name].status for row in others]
        confirmed = sum(
            again(variant, name) == reading.judge(variant).topics[name].status
            for variant in _reversed(reading, assumed)
        )
        counts = [say.whole(n) for n in (*map(statuses.count, Status), confirmed)]
        yield [say(assumed.topic.title), say(assumed.status), *counts]


def _answers(reading: Reading) -> Iterator[Section]:
    say, ranked = reading.say, ranking(reading)
    questions = [say(QUESTIONS[key]) for key in ranked]
    first = say("No single guess is shown to move the findings.")
    if ranked:
        named = "; ".join(questions[:_QUESTIONS_NAMED])
        first = say("In the rulebook, look up these first: {questions}.", questions=named)
    statuses = [capital(say(status)) for status in Status]
    header = ["", say("As we assumed"), *statuses, say("Reversed on new deals too")]
    caption = say("In how many of {n} other base games", n=len(reading.grid.rows) - 1)
    survival = Table(caption, header, list(_survival(reading)), folded=False)
    rows = [[capital(q), row.said(say)] for q, row in zip(questions, ranked.values(), strict=True)]
    order = Table(say("All the guesses that matter, in rough order"), ["", ""], rows)
    yield Section("", [first], tables=[survival, order] if rows else [survival])


def _confirm(reading: Reading, plan: Plan, runner: Runner) -> None:
    """Among so many scenarios some reverse by chance, so those play again on fresh seeds."""
    assumed, design, table = reading.judge("both"), plan.design, reading.analysis.main_table
    suspects = {name for each in assumed.topics.values() for name in _reversed(reading, each)}
    if not suspects or table not in plan.lineups:
        return
    runner.tell(later("Playing the seeming reversals again, on fresh seeds."))
    variants = {name: rules for name, rules in design.outline.variants.items() if name in suspects}
    cells = [Cell(name, table) for name in variants]
    games = {cell: _CONFIRMING_TIMES * design.games[cell] for cell in cells}
    outline = Outline(_CONFIRMATION, "Seeming reversals, on fresh seeds", variants)
    replay = side_plan(plan, outline, {table: plan.lineups[table]}, games)
    replay = replay.changed(seed=other_seed(design.seed, 2))
    path = reading.folder.path / f"{_CONFIRMATION}-{experiment_hash(replay.design)}"
    folder = runner.play(replay, path)
    play_companions(folder, replay, list(variants), runner)
    play_checks(folder, replay, list(variants), runner)


STUDY = Study(
    "sensitivity",
    later("Which findings hold whatever we assumed?"),
    propose,
    _versions,
    _answers,
    follow_up=_confirm,
    compares=True,
)
