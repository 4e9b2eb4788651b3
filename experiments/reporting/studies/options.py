"""The report of the default study: what the two optional rules do."""

from collections.abc import Iterator

from experiments.analysis.analysis import Analysis
from experiments.analysis.lengths import RULEBOOK_MINUTES
from experiments.analysis.rows import Level
from experiments.reporting import common, luck, skill
from experiments.reporting.charts import forest, point
from experiments.reporting.content import Answer, Content, Section, Table, paragraph
from experiments.reporting.lengths import length_chart
from experiments.reporting.wording import Wording
from experiments.storage.minutes import SUPER_JOKER_COLUMNS
from experiments.studies.options import OPTIONS, SIDE_BY_SIDE, Findings, find
from sim.rules import EFFECTS


def _length(say: Wording, found: Findings) -> Iterator[str]:
    low, high = RULEBOOK_MINUTES
    for lineup, length in found.length.items():
        yield paragraph(
            say.length("options.both_length", length, players=say.players(lineup)),
            say(f"rulebook.{length.rulebook}", low=low, high=high),
        )
    for length in found.length_alone:
        if length.variant == "opinion":
            yield say.length("options.opinion_length", length, players=say.players(length.lineup))
        else:
            yield say.length("options.joker_length", length, players=say.players(length.lineup))


def _vignettes(say: Wording, found: Findings) -> Iterator[str]:
    for lineup in say.analysis.kinds_of_table:
        favoured, opposed = found.favoured.get(lineup), found.opposed.get(lineup)
        if favoured:
            yield paragraph(
                say.change("options.favoured", favoured, players=say.players(lineup)),
                say.change("options.opposed_too", opposed) if opposed else "",
            )
        elif opposed:
            yield say.change("options.opposed", opposed, players=say.players(lineup))
        if lineup == say.analysis.main_table:
            yield from _parties(say, found)


def _parties(say: Wording, found: Findings) -> Iterator[str]:
    if not say.analysis.outline.rules("opinion").board.vignettes:
        yield say("options.no_vignette")
    caveat = say("options.even_board") if found.even_board else ""
    for lineup, change in found.parties.items():
        yield paragraph(say.shifts("options.parties", change, lineup=lineup), caveat)
        caveat = ""


def _super_joker(say: Wording, found: Findings) -> Iterator[str]:
    analysis = say.analysis
    everyone = analysis.outline.rules("super_joker").super_joker_seats is None
    symmetry = say("options.everyone_holds") if everyone else ""
    for lineup, change in found.holder.items():
        yield paragraph(say.change("options.holder", change, players=say.players(lineup)), symmetry)
        symmetry = ""
    for lineup in analysis.kinds_of_table:
        uses = [
            say(f"count.{column}", value=say.number(row.value, 2))
            for column in SUPER_JOKER_COLUMNS
            if (row := analysis.level(lineup, "super_joker", column))
        ]
        if uses:
            yield say("options.uses", players=say.players(lineup), uses=say.all_of(uses))


def _seats(say: Wording, found: Findings) -> Iterator[str]:
    for lineup, change in found.seats.items():
        yield say.shifts("options.seats", change, players=say.players(lineup))


def _interaction(say: Wording, found: Findings) -> Iterator[str]:
    for lineup, length in found.length_interaction.items():
        vignette = found.vignette_interaction.get(lineup)
        yield paragraph(
            say.change("options.length_interaction", length, players=say.players(lineup)),
            say.change("options.vignette_interaction", vignette) if vignette else "",
        )


def _feel(say: Wording, found: Findings) -> Iterator[str]:
    lineup = say.analysis.main_table
    vignette, ballot, elections = (
        say.analysis.level(lineup, "both", metric)
        for metric in ("vignette_decided", "ballot_decided", "elections")
    )
    if vignette and ballot and elections:
        yield say(
            "options.decided",
            players=say.players(lineup),
            vignette=say.number(vignette.value, 2),
            elections=say.number(elections.value, 1),
            ballot=say.number(ballot.value, 2),
        )
    if found.margin:
        yield say.change("options.margin", found.margin)
    if found.comebacks:
        yield say.change("options.comebacks", found.comebacks)


def _length_section(say: Wording) -> Section:
    labels, tables = {say.variant(each): each for each in OPTIONS}, say.analysis.kinds_of_table
    caption, axis = say("options.decisions_chart"), say("axis.decisions_added")
    charts = common.effect_chart(say, "decisions", caption, "decisions", labels, axis)
    caption, axis = say("options.minutes_chart"), say("axis.minutes_added")
    charts += common.effect_chart(
        say, "minutes", caption, "minutes", labels, axis, band=RULEBOOK_MINUTES
    )
    charts += length_chart(say, "lengths-1", tables[0], ["base", *OPTIONS])
    return Section(
        say("length.title"),
        [paragraph(say("options.bars"), say("table.key"))],
        charts,
        [common.metric_table(say, lineup, OPTIONS, common.LENGTH) for lineup in tables],
    )


def _winner(say: Wording, row: Level) -> str:
    if row.metric == "seat_win_rate":
        return say("options.seat_row", seat=row.subject)
    if row.metric == "agent_win_rate":
        return say("options.agent_row", agent=row.subject)
    return row.subject


def _win_table(say: Wording) -> Table:
    analysis, lineup = say.analysis, say.analysis.main_table
    rows = [
        [
            _winner(say, row),
            say.level_cell(row),
            *(say.effect_cell(analysis.effect(lineup, v, metric, row.subject)) for v in OPTIONS),
        ]
        for metric in ("party_win_rate", "seat_win_rate", "agent_win_rate")
        for row in analysis.level_rows(lineup, "base", metric)
    ]
    header = ["", say("column.win_rate"), *common.change_headings(say, OPTIONS)]
    return Table(say("options.win_table", players=say.players(lineup)), header, rows, folded=True)


def _win_section(say: Wording) -> Section:
    uses: dict[str, dict] = {
        say.table(lineup): {
            say(f"plays.{column}"): point(say.analysis.level(lineup, "super_joker", column))
            for column in SUPER_JOKER_COLUMNS
        }
        for lineup in say.analysis.main_first
    }
    cards: dict[str, str] = {say("joker.whole_card"): "sole_holder"}
    for effect in EFFECTS:
        cards[say("joker.only", effect=say(f"name.effect.{effect}"))] = f"one_only_{effect}"
    charts = [
        *common.city_chart(say, "opinion"),
        *common.win_rate_charts(
            say,
            ("parties", say("options.parties_chart"), "opinion", "party_win_rate"),
            ("seats", say("options.seats_chart"), "both", "seat_win_rate"),
        ),
        *common.effect_chart(
            say,
            "holder",
            say("options.holder_chart"),
            "holder_win_rate",
            cards,
            say("axis.win_rate_change"),
        ),
        *forest("effects-used", say("options.uses_chart"), uses, say("options.uses_axis")),
    ]
    return Section(say("options.wins_title"), [], charts, [_win_table(say)])


def describe(analysis: Analysis, language: str) -> Content:
    found = find(analysis)
    say = Wording(found.claims, language)
    content = Content(
        [
            Answer(say("question.length"), list(_length(say, found))),
            Answer(say("question.vignettes"), list(_vignettes(say, found)), 2),
            Answer(say("question.super_joker"), list(_super_joker(say, found))),
            Answer(say("question.seats"), list(_seats(say, found))),
            Answer(say("question.interaction"), list(_interaction(say, found))),
            Answer(say("question.feel"), list(_feel(say, found)), 0),
        ],
        [_length_section(say), _win_section(say), common.feel_section(say, OPTIONS)],
    )
    luck.add_luck_of_the_deal(say, content, found.luck, found.by_backers)
    skill.add_skill_or_luck(say, content, found.skill)
    labels = {figure: say(f"options.figure.{name}") for name, figure in SIDE_BY_SIDE.items()}
    skill.add_tables_side_by_side(say, content, found.agreements, labels)
    return content
