"""Pricing the Super Joker and each of its effects."""

import itertools
from collections.abc import Iterator

from agents.selfplay.lineup import Lineup
from experiments.analysis.analysis import Analysis, Row
from experiments.analysis.metrics import LATE_ROUND
from experiments.design.model import Cell, Outline
from experiments.design.plan import Proposal
from experiments.reporting import common, skill, wording
from experiments.reporting.charts import Series, curves, point
from experiments.reporting.content import Answer, Content, Section, Table
from experiments.reporting.wording import amount, change, detected, effect_cell, players
from experiments.storage.minutes import SUPER_JOKER_COLUMNS
from sim.rules import EFFECTS, Rules

GAMES, SEARCH_GAMES, RECORD = 10_000, 300, 200
BALLOT_VALUES = range(1, 6)
WORTH = "holder_win_rate"


def propose(rules: Rules) -> Proposal:
    outline = Outline("super-joker", "What the Super Joker is worth")
    full = rules.replace(super_joker=True, super_joker_seats=None, super_joker_effects=EFFECTS)
    outline.add("base", full.replace(super_joker=False))

    def price(name: str, priced: Rules, against: str | None = None) -> None:
        """One holder shows the worth; a whole table shows the minutes."""
        outline.add(f"all_{name}", priced, f"all_{against}" if against else "base")
        outline.add_sole_holder(f"one_{name}", priced, f"one_{against}" if against else "base")

    price("card", full)
    for effect in EFFECTS:
        price(f"only_{effect}", full.replace(super_joker_effects=[effect]))
    for effect in EFFECTS:
        rest = [each for each in EFFECTS if each != effect]
        price(f"without_{effect}", full.replace(super_joker_effects=rest), "card")
    for value in BALLOT_VALUES:
        valued = full.replace(super_ballot_value=value)
        price(f"ballot_{value}", valued)
        alone = valued.replace(super_joker_effects=["ballot"])
        outline.add_sole_holder(f"one_only_ballot_{value}", alone, "base")
    outline.comparisons += [
        (f"one_only_{a}", f"one_only_{b}") for a, b in itertools.combinations(EFFECTS, 2)
    ]
    overrides = {"super_joker", "super_joker_seats", "super_joker_effects"}
    # Searching tables are slow, so they give a second opinion on the card and each effect alone.
    checked = ["base", "one_card", *(f"one_only_{effect}" for effect in EFFECTS)]
    searched = {variant for arm in checked for variant in outline.members(arm)}
    shares = {Cell(variant, "montecarlo"): 0 for variant in outline.variants.keys() - searched}
    lineups = [(Lineup.parse("greedy"), GAMES), (Lineup.parse("montecarlo"), SEARCH_GAMES)]
    return Proposal(outline, lineups, overrides, record=RECORD, shares=shares)


def _worth(analysis: Analysis, lineup: str) -> Iterator[str]:
    if row := analysis.effect(lineup, "one_card", WORTH):
        yield (
            f"{players(lineup)}, averaged over the seats, "
            f"{change(analysis, row, 'the win rate of a sole holder')}."
        )
    if text := wording.added_length(analysis, lineup, "all_card"):
        yield f"{players(lineup)} who all hold it, {text}"


def _effects(analysis: Analysis, lineup: str) -> Iterator[str]:
    for effect in EFFECTS:
        if alone := analysis.effect(lineup, f"one_only_{effect}", WORTH):
            text = (
                f"{effect.capitalize()} ({lineup}): as the card's only effect, "
                f"{change(analysis, alone, 'the win rate of a sole holder')}."
            )
            if without := analysis.effect(lineup, f"one_without_{effect}", WORTH):
                text += f" Taken away from the full card, {change(analysis, without, 'that rate')}."
            yield text


def _beats(analysis: Analysis, lineup: str, a: str, b: str) -> bool:
    for sign, (first, second) in ((1, (a, b)), (-1, (b, a))):
        if row := analysis.effect(
            lineup, f"one_only_{first}", WORTH, reference=f"one_only_{second}"
        ):
            return detected(row) and sign * row.difference > 0
    return False


def _dominance(analysis: Analysis, lineup: str) -> Iterator[str]:
    alone = {e: analysis.effect(lineup, f"one_only_{e}", WORTH) for e in EFFECTS}
    without = {e: analysis.effect(lineup, f"one_without_{e}", WORTH) for e in EFFECTS}
    if not all(alone.values()):
        return
    best = [a for a in EFFECTS if all(_beats(analysis, lineup, a, b) for b in EFFECTS if b != a)]
    missed = {e: row for e, row in without.items() if row and detected(row) and row.difference < 0}
    text = (
        f"{best[0]} alone is worth more than each other effect alone"
        if best
        else "no effect alone is shown to beat all the others"
    )
    losses = [
        f"{amount(-row.difference, WORTH)} without {e}"
        for e, row in missed.items()
        if e not in best
    ]
    if best and losses:
        text += f". The rest still add something: the card loses {wording.listing(losses)}"
    elif best and all(without.values()):
        text += ", and no loss is detected from taking any other away, so it dominates"
    yield f"{players(lineup)}, {text}."
    idle = {
        e: row for e, row in alone.items() if row and not (detected(row) and row.difference > 0)
    }
    for effect, row in idle.items():
        yield (
            f"{effect.capitalize()} ({lineup}) is not shown to help its holder: alone, "
            f"{change(analysis, row, 'the win rate of its holder')}."
        )
    if not idle:
        yield f"{players(lineup)}, each effect alone raises its holder's win rate."


def _timing(analysis: Analysis, lineup: str) -> Iterator[str]:
    parts = []
    for effect, column in zip(EFFECTS, SUPER_JOKER_COLUMNS, strict=True):
        rows = [
            r
            for r in analysis.level_rows(lineup, "all_card", "super_jokers_by_round")
            if r.subject.startswith(effect)
        ]
        if uses := analysis.level(lineup, "all_card", column):
            peak = max(rows, key=lambda row: row.value).subject.split()[-1]
            parts.append(
                f"{effect} {uses.value:.2f} times a game"
                + f" (most in round {peak})" * (uses.value > 0)
            )
    if parts:
        yield f"{players(lineup)} who all hold it, it is played for {wording.listing(parts)}."


def _by_value(analysis: Analysis, lineup: str) -> dict[str, dict[int, Row]]:
    return {
        card: {
            value: row
            for value in BALLOT_VALUES
            if (row := analysis.effect(lineup, f"{name}_{value}", WORTH))
        }
        for card, name in (
            ("the ballot alone", "one_only_ballot"),
            ("the whole card", "one_ballot"),
        )
    }


def _ballots(analysis: Analysis, lineup: str) -> Iterator[str]:
    for card, rows in _by_value(analysis, lineup).items():
        if parts := [f"{amount(r.difference, WORTH, True)} at {n}" for n, r in rows.items()]:
            yield (
                f"{players(lineup)}, {card} is estimated to be worth {wording.listing(parts)}. "
                "The chart has the intervals."
            )


def _section(analysis: Analysis) -> Section:
    names = {"the whole card": "card"} | {
        f"{how} {e}": f"{how}_{e}" for how in ("only", "without") for e in EFFECTS
    }
    lineup = analysis.main_table
    by_value = {
        f"{card} ({each})": {value: point(row) for value, row in rows.items()}
        for each in analysis.tables
        for card, rows in _by_value(analysis, each).items()
    }
    by_round: Series = {
        effect: {
            i: point(analysis.level(lineup, "all_card", "super_jokers_by_round", f"{effect}: {i}"))
            for i in range(1, LATE_ROUND + 1)
        }
        for effect in EFFECTS
    }
    against = "\u201cOnly\u201d is against no card; \u201cwithout\u201d is against the whole card."
    charts = [
        *common.effect_chart(
            analysis,
            "worth",
            f"A sole holder's win rate. {against}",
            WORTH,
            {k: f"one_{v}" for k, v in names.items()},
            "Change in win rate, percentage points",
        ),
        *common.effect_chart(
            analysis,
            "minutes",
            f"Minutes, when everyone holds the card. {against}",
            "minutes",
            {k: f"all_{v}" for k, v in names.items()},
            "Change in estimated minutes",
        ),
        *curves(
            "ballot-values",
            "The worth to a sole holder, by ballot value.",
            by_value,
            "Value of the Super Ballot",
            "Change in win rate, percentage points",
            zero=0,
        ),
        *curves(
            "when",
            f"When each effect is played ({lineup}, everyone holding the card).",
            by_round,
            f"Round ({LATE_ROUND} includes later ones)",
            "Plays by the whole table",
        ),
    ]
    names |= {f"ballot worth {value}": f"ballot_{value}" for value in BALLOT_VALUES}
    tables = [
        Table(
            players(each),
            ["Card", "Sole holder's win rate", "Decisions", "Minutes"],
            [
                [
                    label,
                    effect_cell(analysis.effect(each, f"one_{name}", WORTH)),
                    *(
                        effect_cell(analysis.effect(each, f"all_{name}", m))
                        for m in ("decisions", "minutes")
                    ),
                ]
                for label, name in names.items()
                if analysis.effect(each, f"one_{name}", WORTH)
            ],
        )
        for each in analysis.tables
    ]
    return Section("The Super Joker, effect by effect", [f"{against} {common.KEY}"], charts, tables)


def describe(analysis: Analysis) -> Content:
    questions = {
        "What is holding it worth?": (_worth, 3),
        "What is each effect worth?": (_effects, 4),
        "Does an effect dominate, or is one never worth it?": (_dominance, 4),
        "When is it played?": (_timing, 1),
        "What if the ballot had another value?": (_ballots, 2),
    }
    answers = [
        Answer(
            question,
            [text for lineup in analysis.tables for text in answer(analysis, lineup)],
            brief,
        )
        for question, (answer, brief) in questions.items()
    ]
    content = Content(answers, [_section(analysis), common.feel_section(analysis, ["all_card"])])
    headlines = [
        (name.replace("_", " "), f"one_{name}", WORTH, "")
        for name in ("card", *(f"only_{e}" for e in EFFECTS))
    ]
    skill.add_tables_side_by_side(content, analysis, headlines)
    return content
