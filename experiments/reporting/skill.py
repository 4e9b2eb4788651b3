"""Whether the tables agree, and whether an option rewards skill."""

from collections.abc import Mapping, Sequence

from experiments.analysis.skill import Agreement, Figure, Skill
from experiments.reporting.charts import forest, point
from experiments.reporting.content import Answer, Content, Section, Table, paragraph
from experiments.reporting.wording import Wording

OPTIONS = ("opinion", "super_joker", "both")


def _disagreement(say: Wording, agreement: Agreement) -> str:
    if not agreement.differing:
        return say("agreement.unflagged")
    main = say.analysis.main_table
    # Six tables make fifteen pairs, so the main table's stand for the rest.
    named = [pair for pair in agreement.differing if main in pair] or agreement.differing
    pairs = [say.all_of(map(say.table, pair)) for pair in named]
    return say("agreement.flagged", pairs=say.series(pairs))


def add_tables_side_by_side(
    say: Wording, content: Content, agreements: Sequence[Agreement], labels: Mapping[Figure, str]
) -> None:
    if not agreements:
        return
    sentence = say("agreement.agree")
    if flagged := sum(bool(each.differing) for each in agreements):
        sentence = say("agreement.disagree", flagged=flagged, count=len(agreements))
    content.answers.append(Answer(say("question.agreement"), [sentence]))
    rows = [
        [labels[each.figure], *map(say.effect_cell, each.effects), _disagreement(say, each)]
        for each in agreements
    ]
    header = [
        say("column.effect"),
        *map(say.table, say.analysis.tables),
        say("column.disagreement"),
    ]
    section = Section(
        say("agreement.title"),
        [paragraph(say("agreement.about"), say("table.key"))],
        tables=[Table(say("agreement.table"), header, rows)],
    )
    content.sections.insert(0, section)


def add_skill_or_luck(say: Wording, content: Content, skills: Sequence[Skill]) -> None:
    leads, rest, series = list[str](), list[str](), dict[str, dict]()
    for each in skills:
        name = say.table(each.lineup)
        if not each.lineup.startswith(f"{each.agent},"):
            name = say("skill.series", agent=each.agent, lineup=each.lineup)
        series[name] = {
            say.variant(change.effect.variant): point(change.effect) for change in each.changes
        }
        if not each.clearly_strongest:
            leads.append(say("skill.no_strongest", lineup=each.lineup))
            continue
        sentences = [
            say.change(
                "edge",
                change,
                option=say.variant(change.effect.variant),
                lineup=each.lineup,
                agent=each.agent,
            )
            for change in each.changes
        ]
        leads += sentences[:1]
        rest += sentences[1:]
    if leads:
        content.answers.append(Answer(say("question.skill"), leads + rest, len(leads)))
        charts = forest("skill", say("skill.caption"), series, say("skill.axis"))
        content.sections.append(Section(say("skill.title"), charts=charts))
