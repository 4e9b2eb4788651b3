"""What every report rests on: who played, what was assumed, and how precise it is."""

from collections.abc import Iterator

from agents.registry import REGISTRY
from experiments.analysis.in_force import InForce, in_force
from experiments.analysis.metrics import METRICS
from experiments.analysis.precision import Precision
from experiments.reporting import settings
from experiments.reporting.catalogue import Words
from experiments.reporting.content import Answer, Section, Table, paragraph
from experiments.reporting.wording import Wording
from sim.advice import contradictions
from sim.files.rules_file import toml_value
from sim.rules import Seconds

# What no setting varies. Each is worded to be true whatever the settings are.
FIXED = ("parties", "deal", "order", "movement", "candidates", "cards", "undecided", "end")
_MOST_ROWS, _MOST_NAMED = 500, 3


def who_plays(say: Wording) -> str:
    """The agents in a few words each, for a reader who has never met them."""
    lineups = say.analysis.design.lineups.values()
    names = dict.fromkeys(agent["name"] for lineup in lineups for agent in lineup)
    known = [
        say("players.agent", agent=name, about=say.declared(REGISTRY[name].about))
        for name in names
        if name in REGISTRY
    ]
    who = say("players.known", agents=say.series(known)) if known else say("players.unknown")
    return paragraph(who, *_how_many(say))


def _how_many(say: Wording) -> Iterator[str]:
    """Why the counts of games in a report differ."""
    analysis, games = say.analysis, say.analysis.design.games
    if len(analysis.tables) > 1 and analysis.outline.comparisons:
        yield say("players.main", players=say.players(analysis.main_table))
    if len(set(games.values())) > 1:
        yield say("count_of.cells", least=min(games.values()), most=max(games.values()))


def fixed_assumptions(say: Words) -> list[str]:
    return [say(f"assumed.{name}") for name in FIXED]


def _games_table(say: Wording) -> Table:
    levels = say.analysis.levels.frame("truncated")
    rows = [
        [row.lineup, row.variant, say.whole(row.games), say.whole(row.value * row.games)]
        for row in levels.head(_MOST_ROWS).itertuples()
    ]
    header = [
        say("column.lineup"),
        say("column.variant"),
        say("column.games"),
        say("column.truncated"),
    ]
    return Table(say("assumptions.games"), header, rows, folded=True)


def _in_the_file(each: InForce) -> str:
    if each.key in ("board", "points"):
        return "board"
    value = getattr(each.rules, each.key)
    return each.key if value is None else f"{each.key} = {toml_value(value)}"


def _varied_table(say: Wording, varied: list[InForce], variants: int) -> list[Table]:
    """Values that read alike, such as many layouts of the vignettes, share a row."""
    having: dict[tuple[str, str], list[str]] = {}
    for each in varied:
        row = settings.rule(say, each.rules, each.key), say(f"source.{each.source}")
        having.setdefault(row, []).extend(each.variants)

    def where(names: list[str]) -> str:
        if len(names) > _MOST_NAMED:
            return say("assumptions.some_variants", some=len(names), variants=variants)
        return say.series(dict.fromkeys(map(say.variant, names)))

    rows = [[*row, where(names)] for row, names in having.items()]
    header = [say("column.rule"), say("column.source"), say("column.variants")]
    return [Table(say("assumptions.varied"), header, rows[:_MOST_ROWS])] if rows else []


def _idle(say: Words, each: InForce) -> str:
    reason = say.declared(each.idle or "")
    return paragraph(
        settings.rule(say, each.rules, each.key),
        say("assumptions.idle", setting=_in_the_file(each), reason=reason),
    )


def assumptions_section(say: Wording) -> Section:
    analysis, baseline = say.analysis, say.analysis.outline.baseline
    variants = {baseline: analysis.outline.rules(baseline)} | analysis.outline.variants
    found = in_force(variants)
    shared = [
        [settings.rule(say, each.rules, each.key), say(f"source.{each.source}"), _in_the_file(each)]
        for each in found
        if baseline in each.variants
    ]
    clashes = dict.fromkeys(text for rules in variants.values() for text in contradictions(rules))
    notes = [_idle(say, each) for each in found if each.idle] + list(map(say.declared, clashes))
    paces = [
        [key, say.significant(getattr(analysis.seconds, key)), say.declared(about.meaning)]
        for key, about in Seconds.about().items()
    ]
    meaning = say("column.meaning")
    tables = [
        Table(
            say("assumptions.settings", variant=say.variant(baseline)),
            [say("column.rule"), say("column.source"), say("column.setting")],
            shared,
        ),
        *_varied_table(say, [e for e in found if baseline not in e.variants], len(variants)),
        Table(
            say("playtests.paces") if analysis.fit else say("assumptions.paces"),
            [say("column.pace"), say("column.seconds"), meaning],
            paces,
        ),
        Table(
            say("assumptions.fixed"),
            [say("column.assumed")],
            [[each] for each in fixed_assumptions(say)],
        ),
        _games_table(say),
    ]
    return Section(say("assumptions.title"), [say("assumptions.given"), *notes], tables=tables)


def precision_answer(say: Words, findings: list[Precision]) -> Answer:
    lines = []
    for each in findings:
        reached = say.significant(each.reached)
        if METRICS[each.metric].is_rate:
            reached = say("number.fraction", value=reached)
        outcome = "met" if each.met else "missed"
        lines.append(
            say(
                f"precision.{outcome}",
                metric=each.metric,
                lineup=each.lineup,
                reached=reached,
                count=each.games,
                wanted=say.significant(each.wanted, 6),
            )
        )
    missed = [line for line, each in zip(lines, findings, strict=True) if not each.met]
    return Answer(say("question.precision"), lines, len(lines), cautions=missed)
