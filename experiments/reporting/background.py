"""What every report rests on: who played, what was assumed, and how precise it is."""

from agents.registry import REGISTRY
from experiments.analysis.metrics import METRICS
from experiments.analysis.precision import Precision
from experiments.reporting.catalogue import Words
from experiments.reporting.content import Answer, Section, Table
from experiments.reporting.wording import Wording
from sim.files.board_file import default_board
from sim.files.rules_file import toml_value
from sim.rules import Rules, Seconds

FIXED = ("parties", "deal", "order", "movement", "candidates", "cards", "joker", "undecided", "end")
_MOST_ROWS = 500


def who_plays(say: Wording) -> str:
    """The agents in a few words each, for a reader who has never met them."""
    lineups = say.analysis.design.lineups.values()
    names = dict.fromkeys(agent["name"] for lineup in lineups for agent in lineup)
    known = [
        say("players.agent", agent=name, about=say.declared(REGISTRY[name].about))
        for name in names
        if name in REGISTRY
    ]
    return say("players.known", agents=say.series(known)) if known else say("players.unknown")


def fixed_assumptions(say: Words) -> list[str]:
    return [say(f"assumed.{name}") for name in FIXED]


def _games_table(say: Wording) -> Table:
    levels = say.analysis.levels
    rows = [
        [row.lineup, row.variant, say.whole(row.games), say.whole(row.value * row.games)]
        for row in levels[levels["metric"] == "truncated"].head(_MOST_ROWS).itertuples()
    ]
    header = [
        say("column.lineup"),
        say("column.variant"),
        say("column.games"),
        say("column.truncated"),
    ]
    return Table(say("assumptions.games"), header, rows, folded=True)


def assumptions_section(say: Wording) -> Section:
    analysis = say.analysis
    rules = analysis.outline.rules(analysis.outline.baseline)
    board = (
        say("assumptions.placeholder_board")
        if rules.board == default_board()
        else say("assumptions.own_board", count=len(rules.board.names))
    )
    shown = {key: toml_value(value) for key, value in rules if key != "seconds"} | {"board": board}
    settings = [
        [key, shown[key], say.declared(about.meaning)]
        for key, about in Rules.about().items()
        if key in shown and not about.given
    ]
    paces = [
        [key, say.significant(getattr(analysis.seconds, key)), say.declared(about.meaning)]
        for key, about in Seconds.about().items()
    ]
    meaning = say("column.meaning")
    tables = [
        Table(
            say("assumptions.settings"),
            [say("column.setting"), say("column.value"), meaning],
            settings,
        ),
        Table(
            say("assumptions.paces"), [say("column.pace"), say("column.seconds"), meaning], paces
        ),
        Table(
            say("assumptions.fixed"),
            [say("column.assumed")],
            [[each] for each in fixed_assumptions(say)],
        ),
        _games_table(say),
    ]
    return Section(say("assumptions.title"), [say("assumptions.given")], tables=tables)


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
    return Answer(say("question.precision"), lines, len(lines))
