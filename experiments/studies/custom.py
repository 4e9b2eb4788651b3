"""The report of a study file, whose variants could be anything."""

from collections.abc import Iterator, Sequence

from experiments.analysis.analysis import Analysis
from experiments.analysis.effects import PAR
from experiments.reporting import common, skill, wording
from experiments.reporting.content import Answer, Content, Section, Table
from experiments.reporting.lengths import length_chart

_MOST_ANSWERS, _MOST_CHARTED, _MOST_ROWS = 8, 30, 500


def sentences(analysis: Analysis, lineup: str, variant: str) -> Iterator[str]:
    """What one variant does to length and to win rates."""
    length = wording.added_length(analysis, lineup, variant)
    if length is None:
        return
    clauses = []
    if row := analysis.effect(lineup, variant, "holder_win_rate"):
        clauses.append(wording.change(analysis, row, "the sole holder's win rate"))
    subjects = [("party_win_rate", "main party", "the {}"), ("seat_win_rate", "seat", "seat {}")]
    if len(analysis.design.agent_labels(lineup)) > 1:
        subjects.append(("agent_win_rate", "agent", "{}"))
    for metric, what, name in subjects:
        if rows := analysis.rows(lineup, variant, metric):
            par = f"against {PAR}, " * (rows[0].reference == PAR)
            clauses.append(par + wording.shifts(analysis, rows, what, name))
    paired = analysis.rows(lineup, variant, "minutes")[0].paired
    unpaired = " These games cannot share deals, so they are compared unpaired." * (not paired)
    yield f"{wording.players(lineup)}, {length} {wording.capital('; '.join(clauses))}.{unpaired}"


def overview(analysis: Analysis, lineup: str, variants: Sequence[str]) -> Table:
    rows = []
    for variant in variants[:_MOST_ROWS]:
        if minutes := analysis.effect(lineup, variant, "minutes"):
            cells = [
                wording.effect_cell(analysis.effect(lineup, variant, m))
                for m in ("decisions", "minutes")
            ]
            for metric in ("party_win_rate", "seat_win_rate"):
                most = max(
                    analysis.rows(lineup, variant, metric),
                    key=lambda r: abs(r.difference),
                    default=None,
                )
                cells.append(f"{most.subject}: {wording.effect_cell(most)}" if most else "")
            rows.append(
                [variant, minutes.reference, "paired" if minutes.paired else "unpaired", *cells]
            )
    header = [
        "Variant",
        "Against",
        "Deals",
        "Decisions",
        "Minutes",
        "Party that moves most",
        "Seat that moves most",
    ]
    return Table(wording.players(lineup), header, rows, folded=lineup != analysis.main_table)


def describe(analysis: Analysis) -> Content:
    outline, content = analysis.outline, Content()
    variants = [variant for variant, _ in outline.comparisons]
    lengths = analysis.effects[analysis.effects["metric"] == "minutes"]
    by_size = list(
        lengths["difference"]
        .abs()
        .groupby(lengths["variant"])
        .max()
        .sort_values(ascending=False)
        .index
    )

    def largest(n: int) -> list[str]:
        chosen = set(by_size[:n])
        return [variant for variant in variants if variant in chosen]

    if len(by_size) > _MOST_ANSWERS:
        note = (
            f"There are {len(by_size)} comparisons. The {_MOST_ANSWERS} that change the length "
            "most are spelt out here; the tables below and effects.csv hold the rest."
        )
        content.answers.append(Answer("Which variants are shown?", [note]))
    references = dict(outline.comparisons)
    for variant in largest(_MOST_ANSWERS):
        texts = [
            text for lineup in analysis.lineups for text in sentences(analysis, lineup, variant)
        ]
        content.answers.append(
            Answer(f"What does {variant} change, against {references[variant]}?", texts)
        )
    labels = {variant: variant for variant in largest(_MOST_CHARTED)}
    charts = [
        *common.effect_chart(
            analysis,
            "decisions",
            "Change in decisions, with 95% intervals.",
            "decisions",
            labels,
            "Decisions added",
        ),
        *common.effect_chart(
            analysis,
            "minutes",
            "Change in estimated minutes.",
            "minutes",
            labels,
            "Estimated minutes added",
        ),
        *common.effect_chart(
            analysis,
            "holder",
            "The worth of the only Super Joker.",
            "holder_win_rate",
            labels,
            "Change in win rate, percentage points",
        ),
        *length_chart(analysis, "lengths", analysis.main_table, [outline.baseline, *largest(3)]),
    ]
    for variant in [
        v for v in labels if outline.rules(v).opinion and not outline.rules(references[v]).opinion
    ][:1]:
        charts += common.city_chart(analysis, variant)
    tables = [overview(analysis, lineup, largest(_MOST_ROWS)) for lineup in analysis.lineups]
    content.sections += [
        Section("The variants", [common.KEY], charts, tables),
        common.feel_section(analysis, largest(4)),
    ]
    skill.add_skill_or_luck(content, analysis, largest(_MOST_ANSWERS))
    headlines = [
        (f"{m} with {v}", v, m, "")
        for v in largest(_MOST_ANSWERS)
        for m in ("minutes", "holder_win_rate")
    ]
    skill.add_tables_side_by_side(content, analysis, headlines)
    return content
