"""How much the deal decides."""

from collections.abc import Iterator, Sequence

from experiments.analysis.claims import Outcome
from experiments.analysis.luck import GAP, Luck
from experiments.analysis.rows import Level
from experiments.reporting.charts import forest, point
from experiments.reporting.content import Answer, Content, Section, Table, paragraph
from experiments.reporting.skill import OPTIONS
from experiments.reporting.wording import Wording


def _gap(say: Wording, luck: Luck) -> str:
    gap, player = luck.gap, say(f"draw.player.{luck.trait}")
    players = say.players(gap.lineup)
    if not luck.detected:
        bound = say.figure(luck.bound, GAP)
        return say("deal.no_gap", players=players, player=player, bound=bound)
    return say(
        "deal.gap",
        players=players,
        player=player,
        having=say.level(luck.having.value, GAP),
        lacking=say.level(luck.lacking.value, GAP),
        difference=say.figure(gap.value, GAP, True),
        low=say.figure(gap.low, GAP, True),
        high=say.figure(gap.high, GAP, True),
    )


def _options(say: Wording, luck: Luck) -> Iterator[str]:
    for variant, sway in luck.sways.items():
        effect = luck.changes[variant].effect
        yield say(
            f"deal.sway.{sway}",
            option=say(f"option.{variant}"),
            after=say.figure(effect.value, GAP, True),
            difference=say.difference(effect),
            low=say.figure(effect.low, GAP, True),
            high=say.figure(effect.high, GAP, True),
        )
    for outcome in (Outcome.RULED_OUT, Outcome.TOO_FEW):
        changes = {v: change for v, change in luck.changes.items() if change.outcome == outcome}
        options = say.one_of(say(f"option.{variant}") for variant in changes)
        if changes and outcome == Outcome.RULED_OUT:
            bound = max(change.bound for change in changes.values())
            yield say("deal.unchanged", options=options, bound=say.figure(bound, GAP))
        elif changes:
            games = max(change.games_needed for change in changes.values())
            yield say("deal.too_few", options=options, command=say.command(luck.gap.lineup, games))


def _backers(say: Wording, rows: Sequence[Level]) -> Iterator[str]:
    if len(rows) > 1:
        rates = [
            say("deal.backers", count=int(row.subject), rate=say.level_cell(row)) for row in rows
        ]
        yield say("deal.by_backers", rates=say.series(rates))


def _table(say: Wording, found: Sequence[Luck], by_backers: Sequence[Level]) -> Table:
    analysis, variants = say.analysis, (say.analysis.outline.baseline, *OPTIONS)

    def row(label: str, level: Level) -> list[str]:
        levels = (analysis.level(level.lineup, v, level.metric, level.subject) for v in variants)
        return [label, *map(say.level_cell, levels)]

    rows = [row(say("deal.backers_row", count=int(each.subject)), each) for each in by_backers]
    for luck in found:
        draw = say(f"draw.label.{luck.trait}")
        rows.append(row(say("deal.yes", draw=draw), luck.having))
        rows.append(row(say("deal.no", draw=draw), luck.lacking))
    header = [say("column.draw"), say("option.none"), *(say(f"option.{v}") for v in OPTIONS)]
    caption = say("deal.table", players=say.players(analysis.main_table))
    return Table(caption, header, rows, folded=True)


def add_luck_of_the_deal(
    say: Wording, content: Content, found: Sequence[Luck], by_backers: Sequence[Level]
) -> None:
    if not found:
        return
    analysis, lineup = say.analysis, say.analysis.main_table
    first, *rest = (paragraph(_gap(say, luck), *_options(say, luck)) for luck in found)
    lead = [first, *_backers(say, by_backers)]
    content.answers.append(Answer(say("question.deal"), lead + rest, len(lead)))
    names = {analysis.outline.baseline: say("option.none")}
    names |= {variant: say(f"option.{variant}") for variant in OPTIONS}
    series: dict[str, dict] = {
        name: {
            say(f"draw.label.{luck.trait}"): point(analysis.level(lineup, variant, GAP, luck.trait))
            for luck in found
        }
        for variant, name in names.items()
    }
    charts = forest("deal", say("deal.chart", lineup=lineup), series, say("deal.axis"))
    tables = [_table(say, found, by_backers)]
    content.sections.append(Section(say("deal.title"), [say("deal.about")], charts, tables))
