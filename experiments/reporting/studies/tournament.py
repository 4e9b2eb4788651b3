"""The report of a tournament."""

from experiments.analysis.analysis import Analysis
from experiments.analysis.claims import Claims
from experiments.analysis.standings import Standing, duel, standings
from experiments.reporting.charts import curves, forest, point
from experiments.reporting.content import Answer, Content, Section, Table
from experiments.reporting.wording import Wording
from experiments.studies.tournament import VARIANT, YARDSTICK

WINS = "agent_win_rate"


def _time(say: Wording, seconds: float) -> str:
    if seconds >= 1e-4:
        return say("number.milliseconds", value=say.significant(seconds * 1e3))
    return say("number.microseconds", value=say.significant(seconds * 1e6))


def _in_short(say: Wording, ranked: list[Standing], players: int) -> str:
    first, second, *_ = ranked
    lead = "clear" if first.low > second.high else "close"
    return say(
        f"tournament.short.{lead}",
        first=first.agent,
        most=say.rough(first.win_share),
        second=second.agent,
        next=say.rough(second.win_share),
        par=say.rough(1 / players),
    )


def describe(analysis: Analysis, language: str) -> Content:
    say, ranked = Wording(Claims(analysis), language), standings(analysis)
    players, agents = analysis.outline.rules(VARIANT).players, [row.agent for row in ranked]
    overall = Table(
        say("tournament.standings", par=say.level(1 / players, WINS)),
        [say("column.agent"), say("column.wins"), say("column.games"), say("column.time")],
        [
            [
                row.agent,
                say.interval_cell(WINS, row.win_share, row.low, row.high),
                say.whole(row.games),
                _time(say, row.seconds_per_decision),
            ]
            for row in ranked
        ],
    )
    head_to_head = Table(
        say("tournament.duels", opponents=players - 1),
        ["", *agents],
        [[a, *(say.level_cell(duel(analysis, a, b)) for b in agents)] for a in agents],
    )
    shares = {row.agent: (100 * row.win_share, 100 * row.low, 100 * row.high) for row in ranked}
    ladders = {
        family: {n: point(duel(analysis, label, YARDSTICK)) for n, label in rungs}
        for family, rungs in analysis.outline.notes["ladders"].items()
    }
    charts = [
        *forest(
            "standings",
            say("tournament.shares_chart"),
            {say("tournament.mixed"): shares},
            say("tournament.shares_axis"),
            zero=100 / players,
        ),
        *curves(
            say,
            "rollouts",
            say("tournament.rollouts_chart", agent=YARDSTICK),
            ladders,
            say("tournament.rollouts_axis"),
            say("tournament.share_axis"),
            zero=100 / players,
            log=True,
        ),
    ]
    answers = [
        Answer(say("question.winner"), [_in_short(say, ranked, players)], table=overall),
        Answer(say("question.duels"), [], table=head_to_head),
    ]
    return Content(answers, [Section(say("tournament.title"), charts=charts)])
