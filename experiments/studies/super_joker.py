"""Pricing the Super Joker and each of its effects."""

import itertools
from collections.abc import Iterator

from experiments.plan.model import Outline
from experiments.plan.plan import Proposal
from experiments.reporting.charts import Point, Series, curves, forest, point
from experiments.reporting.content import Chart, Section
from experiments.reporting.sections import grid_section
from experiments.results.kind import Listed
from experiments.results.reading import Reading
from experiments.results.study import Study
from experiments.stats.analysis import Analysis
from experiments.stats.estimator import FEWEST_GAMES, margin_of
from experiments.studies.common import lineups
from experiments.verdict.figures import Unit
from experiments.verdict.topics.effects import net_wins_said
from experiments.words import names
from experiments.words.say import Words, paragraph
from sim.messages import later
from sim.rules import EFFECTS, Rules

BALLOT_VALUES = range(1, 6)
_LOOKS = len(EFFECTS)
_GAINED = later("Wins that the only holder gains by playing the card")


def propose(rules: Rules) -> Proposal:
    outline = Outline("super-joker", STUDY.title)
    full = rules.replace(super_joker=True, super_joker_seats=None, super_joker_effects=EFFECTS)
    outline.add("base", full.replace(super_joker=False))

    def price(name: str, priced: Rules, against: str | None = None) -> None:
        """One holder shows the worth; a card for everyone shows the minutes."""
        outline.add(f"all_{name}", priced, f"all_{against}" if against else "base")
        outline.add_sole_holder(f"one_{name}", priced, f"one_{against}" if against else "base")

    price("card", full)
    for effect in EFFECTS:
        price(f"only_{effect}", full.replace(super_joker_effects=[effect]))
    for effect in EFFECTS:
        rest = [other for other in EFFECTS if other != effect]
        price(f"without_{effect}", full.replace(super_joker_effects=rest), "card")
    for value in BALLOT_VALUES:
        valued = full.replace(super_ballot_value=value)
        price(f"ballot_{value}", valued)
        alone = valued.replace(super_joker_effects=["ballot"])
        outline.add_sole_holder(f"one_only_ballot_{value}", alone, "base")
    only = [f"one_only_{effect}" for effect in EFFECTS]
    outline.comparisons += itertools.combinations(only, 2)
    # Taking one effect away changes little, so that needs more games than the rest.
    headlines = ["base", "one_card", *only]
    taken_away = [f"one_without_{effect}" for effect in EFFECTS]
    lineup_games = lineups(
        outline.each(900) | outline.each(2_400, *headlines, *taken_away),
        {"greedy": outline.each(10_000), "montecarlo": outline.each(300, *headlines)},
    )
    overrides = {"super_joker", "super_joker_seats", "super_joker_effects"}
    return Proposal(outline, lineup_games, overrides, record=200)


def card_worth(reading: Reading, group: str, with_wins: bool = True) -> str:
    """The use value of the card that a group's sole holders have, and their wins beside it."""
    say, case = reading.say, reading.judge(reading.variant).case
    rows = list(filter(None, (case.analysis.use_value(each, group) for each in case.heard)))
    if not rows:
        return ""
    gained = Unit.POINTS.span(say, (row.value for row in rows))
    return paragraph(
        say("Playing the Super Joker gains its only holder {range}.", range=gained),
        net_wins_said(say, case, group, say("the Super Joker")) if with_wins else "",
    )


def _versions(say: Words, outline: Outline) -> list[Listed]:
    return [Listed("all_card", say("The whole card"))] + [
        Listed(f"all_without_{effect}", say("Without {effect}", effect=say(name)), "all_card")
        for effect, name in names.EFFECTS.items()
    ]


def _gain(analysis: Analysis, group: str) -> Point | None:
    return point(analysis.use_value(analysis.main_lineup, group))


def _worth_chart(say: Words, analysis: Analysis) -> list[Chart]:
    only, without = say("With only this effect"), say("With all the others")
    labels = {effect: str(say(label)) for effect, label in names.EFFECT_LABELS.items()}
    series: Series = {
        only: {labels[e]: _gain(analysis, f"one_only_{e}") for e in EFFECTS},
        without: {labels[e]: _gain(analysis, f"one_without_{e}") for e in EFFECTS},
    }
    return forest("worth", say(_GAINED), series, say("Percentage points"), line=0)


def _taking_away(say: Words, analysis: Analysis) -> Iterator[str]:
    """What the card's use value loses without each effect."""
    lineup, spared = analysis.main_lineup, []
    whole = analysis.use_value(lineup, "one_card")
    for effect, name in names.EFFECTS.items():
        if not (whole and (rest := analysis.use_value(lineup, f"one_without_{effect}"))):
            continue
        error = analysis.use_value_error(lineup, whole.variant, rest.variant)
        games = min(whole.games, rest.games)
        if games >= FEWEST_GAMES and abs(whole.value - rest.value) > margin_of(
            error, games, _LOOKS
        ):
            yield say(
                "Without {effect}, that gain goes from {a} to {b}.",
                effect=say(name),
                a=say.number(100 * whole.value),
                b=Unit.POINTS.span(say, [rest.value]),
            )
        else:
            spared.append(say(name))
    if spared:
        yield say("Taking away {effects} makes no clear difference.", effects=say.one_of(spared))


def _answers(reading: Reading) -> Iterator[Section]:
    say, analysis = reading.say, reading.evidence
    said = [card_worth(reading, "one_card"), paragraph(*_taking_away(say, analysis))]
    unmeasured = say("Nobody played these deals without using the card, so its worth is not known.")
    yield Section("", list(filter(None, said)) or [unmeasured], charts=_worth_chart(say, analysis))


def _sections(reading: Reading) -> Iterator[Section]:
    say, analysis = reading.say, reading.evidence
    yield grid_section(say, reading.grid, say("What if everyone's card lacks an effect?"))
    cards = {"one_ballot": say("The whole card"), "one_only_ballot": say("Only the Super Ballot")}
    series: dict[str, dict[int, Point | None]] = {
        label: {value: _gain(analysis, f"{group}_{value}") for value in BALLOT_VALUES}
        for group, label in cards.items()
    }
    caption, worth = say(_GAINED), say("What a Super Ballot is worth")
    charts = curves(say, "ballot-value", caption, series, worth, say("Percentage points"), line=0)
    yield Section(say("What if the Super Ballot had another value?"), charts=charts)


STUDY = Study(
    "super-joker",
    later("What is the Super Joker worth?"),
    propose=propose,
    versions=_versions,
    answers=_answers,
    sections=_sections,
)
