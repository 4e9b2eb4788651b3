"""The report that prices the Super Joker and each of its effects."""

from collections.abc import Iterable, Iterator

from experiments.analysis.analysis import Analysis
from experiments.analysis.dominance import Dominance
from experiments.analysis.metrics import LATE_ROUND
from experiments.analysis.rows import Level
from experiments.analysis.skill import Figure
from experiments.reporting import common, skill
from experiments.reporting.charts import curves, point
from experiments.reporting.content import Answer, Chart, Content, Section, Table, paragraph
from experiments.reporting.wording import Wording
from experiments.storage.minutes import SUPER_JOKER_COLUMNS
from experiments.studies.super_joker import BALLOT_VALUES, GAMES, WORTH, Findings, Prices, find
from sim.rules import EFFECTS


def _worth(say: Wording, prices: Prices) -> Iterator[str]:
    if prices.card:
        yield say.change("joker.card", prices.card, players=say.players(prices.lineup))
    if prices.length:
        yield say.length("joker.length", prices.length, players=say.players(prices.lineup))


def _effects(say: Wording, prices: Prices) -> Iterator[str]:
    for effect, alone in prices.alone.items():
        name, without = say(f"effect_heading.{effect}"), prices.without.get(effect)
        yield paragraph(
            say.change("joker.alone", alone, effect=name, lineup=prices.lineup),
            say.change("joker.without", without) if without else "",
        )


def _named(say: Wording, effects: Iterable[str]) -> str:
    return say.all_of(say(f"name.effect.{effect}") for effect in effects)


def _strongest(say: Wording, prices: Prices, found: Dominance) -> str:
    players = say.players(prices.lineup)
    if found.best is None:
        return say("joker.no_best", players=players)
    best, second, *_ = sorted(prices.alone, key=lambda e: -prices.alone[e].effect.difference)
    strength = "too_strong" if found.too_strong else "best"
    sentence = say(
        f"joker.strength.{strength}",
        players=players,
        effect=_named(say, [best]),
        value=say.difference(prices.alone[best].effect),
        second=_named(say, [second]),
        second_value=say.difference(prices.alone[second].effect),
    )
    return paragraph(sentence, say.elsewhere_briefly(prices.alone[best].effect))


def _others(say: Wording, prices: Prices, found: Dominance) -> Iterator[str]:
    """What the whole card loses without each."""
    if found.idle:
        bound = say.figure(max(found.idle.values()), WORTH)
        yield say("joker.idle", effects=_named(say, found.idle), bound=bound, count=len(found.idle))
    for effect, loss in found.needed.items():
        yield say("joker.needed", effect=_named(say, [effect]), value=say.figure(loss, WORTH))
    if found.undecided:
        games = max(prices.without[effect].games_needed for effect in found.undecided)
        command = say.command(prices.lineup, games or GAMES)
        yield say("joker.undecided", effects=_named(say, found.undecided), command=command)


def _dominance(say: Wording, prices: Prices) -> Iterator[str]:
    if not (found := prices.dominance):
        return
    if prices.lineup != say.analysis.main_table:  # whose answer opens the report
        yield paragraph(_strongest(say, prices, found), *_others(say, prices, found))
    for effect, change in found.useless.items():
        yield paragraph(
            say("joker.useless", effect=say(f"effect_heading.{effect}"), lineup=prices.lineup),
            say.change("joker.useless_alone", change),
        )
    if not found.useless:
        yield say("joker.none_useless", players=say.players(prices.lineup))


def _in_short(say: Wording, prices: Prices) -> Iterator[str]:
    if prices.card and prices.card.moved:
        card = prices.card.effect
        yield paragraph(
            say(
                "joker.short",
                players=say.players(prices.lineup),
                after=say.rough(card.value),
                before=say.rough(card.reference_value),
                difference=say.difference(card),
            ),
            say.elsewhere_briefly(card),
        )
    if found := prices.dominance:
        yield _strongest(say, prices, found)
        yield paragraph(*_others(say, prices, found))
    uses = [
        say(f"count.{column}", value=say.number(row.value, 1))
        for column in SUPER_JOKER_COLUMNS
        if (row := say.analysis.level(prices.lineup, "all_card", column))
    ]
    if uses:
        yield say("joker.use", uses=say.all_of(uses))


def _by_round(say: Wording, lineup: str, effect: str) -> dict[int, Level]:
    rows = {
        i: say.analysis.level(lineup, "all_card", "super_jokers_by_round", f"{effect}: {i}")
        for i in range(1, LATE_ROUND + 1)
    }
    return {i: row for i, row in rows.items() if row}


def _timing(say: Wording, prices: Prices) -> Iterator[str]:
    items = []
    for effect, column in zip(EFFECTS, SUPER_JOKER_COLUMNS, strict=True):
        if not (uses := say.analysis.level(prices.lineup, "all_card", column)):
            continue
        name, value = say(f"effect.{effect}"), say.number(uses.value, 2)
        if uses.value:
            rounds = _by_round(say, prices.lineup, effect)
            peak = max(rounds, key=lambda i: rounds[i].value)
            items.append(say("joker.played", effect=name, value=value, round=peak))
        else:
            items.append(say("joker.unplayed", effect=name, value=value))
    if items:
        yield say("joker.timing", players=say.players(prices.lineup), plays=say.all_of(items))


def _ballots(say: Wording, prices: Prices) -> Iterator[str]:
    for card, rows in (("ballot", prices.ballot_alone), ("card", prices.card_by_ballot)):
        items = [say("joker.at", value=say.difference(r), ballot=n) for n, r in rows.items()]
        if items:
            players = say.players(prices.lineup)
            yield say(f"joker.by_value.{card}", players=players, values=say.all_of(items))


def _cards(say: Wording) -> dict[str, str]:
    """By label, the end of the names of the variants that play each card."""
    return {
        say("joker.whole_card"): "card",
        **{say("joker.only", effect=_named(say, [e])): f"only_{e}" for e in EFFECTS},
        **{say("joker.lacking", effect=_named(say, [e])): f"without_{e}" for e in EFFECTS},
    }


def _charts(say: Wording, found: Findings) -> list[Chart]:
    lineup, cards, against = say.analysis.main_table, _cards(say), say("joker.against")
    by_value: dict[str, dict] = {
        name: {value: point(row) for value, row in rows.items()}
        for each in found.prices
        for name, rows in (
            (say("joker.ballot_series", lineup=each.lineup), each.ballot_alone),
            (say("joker.card_series", lineup=each.lineup), each.card_by_ballot),
        )
    }
    by_round: dict[str, dict] = {
        say(f"effect.{e}"): {i: point(row) for i, row in _by_round(say, lineup, e).items()}
        for e in EFFECTS
    }
    return [
        *common.effect_chart(
            say,
            "worth",
            paragraph(say("joker.worth_chart"), against),
            WORTH,
            {label: f"one_{card}" for label, card in cards.items()},
            say("axis.win_rate_change"),
        ),
        *common.effect_chart(
            say,
            "minutes",
            paragraph(say("joker.minutes_chart"), against),
            "minutes",
            {label: f"all_{card}" for label, card in cards.items()},
            say("joker.minutes_axis"),
        ),
        *curves(
            say,
            "ballot-values",
            say("joker.ballot_chart"),
            by_value,
            say("joker.ballot_axis"),
            say("axis.win_rate_change"),
            zero=0,
        ),
        *curves(
            say,
            "when",
            say("joker.when_chart", lineup=lineup),
            by_round,
            say("joker.round_axis", round=LATE_ROUND),
            say("joker.plays_axis"),
        ),
    ]


def _table(say: Wording, lineup: str) -> Table:
    analysis = say.analysis
    cards = _cards(say) | {
        say("joker.ballot_worth", ballot=n): f"ballot_{n}" for n in BALLOT_VALUES
    }
    rows = [
        [
            label,
            say.effect_cell(worth),
            say.effect_cell(analysis.effect(lineup, f"all_{card}", "decisions")),
            say.effect_cell(analysis.effect(lineup, f"all_{card}", "minutes")),
        ]
        for label, card in cards.items()
        if (worth := analysis.effect(lineup, f"one_{card}", WORTH))
    ]
    header = [
        say("column.card"),
        say("column.holder"),
        say("column.decisions_change"),
        say("column.minutes_change"),
    ]
    return Table(say.with_players(lineup), header, rows)


def describe(analysis: Analysis, language: str) -> Content:
    found = find(analysis)
    say = Wording(found.claims, language)
    answers = [
        Answer(question, [text for prices in found.prices for text in answer(say, prices)], brief)
        for question, answer, brief in (
            (say("question.holding"), _worth, 2),
            (say("question.effects"), _effects, 4),
            (say("question.dominance"), _dominance, 1),
            (say("question.timing"), _timing, 1),
            (say("question.ballot"), _ballots, 2),
        )
    ]
    answers.insert(0, common.in_short(say, _in_short(say, found.prices[0])))
    section = Section(
        say("joker.title"),
        [paragraph(say("joker.against"), say("table.key"))],
        _charts(say, found),
        [_table(say, lineup) for lineup in analysis.kinds_of_table],
    )
    content = Content(answers, [section, common.feel_section(say, ["all_card"])])
    labels = {Figure(f"one_{card}", WORTH): label for label, card in _cards(say).items()}
    skill.add_tables_side_by_side(say, content, found.agreements, labels)
    return content
