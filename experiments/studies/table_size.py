"""Two to six players: with how many are the seats fair?"""

from collections.abc import Iterator

from experiments.plan.model import Outline
from experiments.plan.plan import Proposal
from experiments.reporting.content import Section
from experiments.results.kind import Listed
from experiments.results.reading import Reading
from experiments.results.study import Study
from experiments.studies.common import add_options, lineups
from experiments.verdict.checks import Status
from experiments.verdict.topics import seats
from experiments.verdict.twins import SWITCHES
from experiments.words.say import Words, paragraph
from sim.messages import later
from sim.rules import Rules

MOST_PLAYERS = 6
_FAIRNESS = {
    Status.OK: later("The seats are fair with {sizes} players."),
    Status.PROBLEM: later("The seats are unfair with {sizes} players."),
    Status.UNCLEAR: later("It is unclear with {sizes} players."),
}


def propose(rules: Rules) -> Proposal:
    sizes = list(range(2, min(MOST_PLAYERS, len(rules.parties)) + 1))
    outline = Outline("table-size", STUDY.title)
    usual = min(rules.players, sizes[-1])
    for n in sorted(sizes, key=lambda n: n != usual):
        add_options(outline, rules.replace(players=n, super_joker_seats=None), f"_{n}p")
        if n != usual:
            outline.comparisons.append((f"base_{n}p", f"base_{usual}p"))
    holders = outline.each(300, *outline.groups)
    ends = [f"{variant}_{n}p" for n in sizes for variant in ("base", "both")]
    lineup_games = lineups(
        outline.each(2_400) | holders | outline.each(6_000, *ends),
        {"greedy": outline.each(20_000)},
    )
    return Proposal(outline, lineup_games, {*SWITCHES, "players", "super_joker_seats"}, record=200)


def _sizes(outline: Outline) -> list[int]:
    return sorted({rules.players for rules in outline.variants.values()})


def _versions(say: Words, outline: Outline) -> list[Listed]:
    usual = outline.rules(outline.baseline).players
    return [
        Listed(f"both_{n}p", say("{n} players", n=n), None if n == usual else f"both_{usual}p")
        for n in _sizes(outline)
    ]


def _fairness(reading: Reading, options: str) -> Iterator[str]:
    say, sizes = reading.say, _sizes(reading.analysis.outline)
    statuses = {n: reading.judge(f"{options}_{n}p").topics[seats.TOPIC.name].status for n in sizes}
    if Status.OK not in statuses.values():
        yield say("No number of players is shown to give fair seats.")
    for status, sentence in _FAIRNESS.items():
        if having := [str(n) for n in sizes if statuses[n] == status]:
            yield say(sentence, sizes=say.one_of(having))


def _answers(reading: Reading) -> Iterator[Section]:
    say = reading.say
    both = paragraph(say("With both options, as in the grid:"), *_fairness(reading, "both"))
    yield Section("", [both, paragraph(say("With no option:"), *_fairness(reading, "base"))])


STUDY = Study(
    "table-size",
    later("How many can play fairly?"),
    propose=propose,
    versions=_versions,
    answers=_answers,
    compares=True,
)
