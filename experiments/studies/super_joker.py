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
from experiments.studies.common import lineups
from experiments.verdict.changes import effect_said, is_clear
from experiments.verdict.topics.effects import WORTH
from experiments.verdict.twins import PRICED_WITH_OPINION
from experiments.words import names
from experiments.words.say import Words, paragraph
from sim.messages import later
from sim.rules import EFFECTS, Rules

BALLOT_VALUES = range(1, 6)
_LOOKS = 1 + len(EFFECTS)
_ALONE = later("Wins with the only card (dashes: a fair share)")


def propose(rules: Rules) -> Proposal:
    outline = Outline("super-joker", STUDY.title)
    full = rules.replace(super_joker=True, super_joker_seats=None, super_joker_effects=EFFECTS)
    full = full.replace(opinion=rules.opinion or PRICED_WITH_OPINION)
    outline.add("base", full.replace(super_joker=False))

    def price(name: str, priced: Rules, against: str | None = None) -> None:
        """One holder shows the worth; a whole table shows the minutes."""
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
    tables = lineups(
        outline.each(1_000) | outline.each(3_000, *headlines, *taken_away),
        outline.each(1_000, *headlines, "all_card"),
        {"greedy": outline.each(10_000), "montecarlo": outline.each(300, *headlines)},
    )
    overrides = {"super_joker", "super_joker_seats", "super_joker_effects"}
    return Proposal(outline, tables, overrides, record=200)


def card_worth(say: Words, analysis: Analysis, group: str, looks: int) -> str:
    what = say("For a player who alone holds the Super Joker, the chance of winning")
    return effect_said(say, what, analysis.effect(analysis.main_table, group, WORTH), looks)


def _versions(say: Words, outline: Outline) -> list[Listed]:
    return [Listed("all_card", say("The whole card"))] + [
        Listed(f"all_without_{effect}", say("Without {effect}", effect=say(name)), "all_card")
        for effect, name in names.EFFECTS.items()
    ]


def _wins(analysis: Analysis, group: str) -> Point | None:
    return point(analysis.level(analysis.main_table, group, WORTH))


def _worth_chart(say: Words, analysis: Analysis) -> list[Chart]:
    only, without = say("With only this effect"), say("With all the others")
    labels = {effect: str(say(label)) for effect, label in names.EFFECT_LABELS.items()}
    series: Series = {
        only: {labels[e]: _wins(analysis, f"one_only_{e}") for e in EFFECTS},
        without: {labels[e]: _wins(analysis, f"one_without_{e}") for e in EFFECTS},
    }
    fair = 100 / analysis.outline.rules("base").players
    return forest("worth", say(_ALONE), series, say("Percent"), line=fair)


def _answers(reading: Reading) -> Iterator[Section]:
    say, analysis, missed, spared = reading.say, reading.analysis, [], []
    for effect, name in names.EFFECTS.items():
        row = analysis.effect(analysis.main_table, f"one_without_{effect}", WORTH)
        if row and is_clear(row, _LOOKS):
            what = say("Without {effect}, that chance", effect=say(name))
            missed.append(effect_said(say, what, row, _LOOKS))
        elif row:
            spared.append(say(name))
    if spared:
        effects = say.one_of(spared)
        missed.append(say("Taking away {effects} makes no clear difference.", effects=effects))
    worth = card_worth(say, analysis, "one_card", _LOOKS)
    yield Section("", [paragraph(worth, *missed)], charts=_worth_chart(say, analysis))


def _sections(reading: Reading) -> Iterator[Section]:
    say, analysis = reading.say, reading.analysis
    yield grid_section(say, reading.grid, say("What if everyone's card lacks an effect?"))
    cards = {"one_ballot": say("The whole card"), "one_only_ballot": say("Only the Super Ballot")}
    series: dict[str, dict[int, Point | None]] = {
        label: {value: _wins(analysis, f"{group}_{value}") for value in BALLOT_VALUES}
        for group, label in cards.items()
    }
    caption, worth = say(_ALONE), say("What a Super Ballot is worth")
    fair = 100 / analysis.outline.rules("base").players
    charts = curves(say, "ballot-value", caption, series, worth, say("Percent"), line=fair)
    yield Section(say("What if the Super Ballot had another value?"), charts=charts)


STUDY = Study(
    "super-joker",
    later("What is the Super Joker worth?"),
    propose=propose,
    versions=_versions,
    answers=_answers,
    sections=_sections,
)
