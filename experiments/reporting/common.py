"""Sections that several kinds of report share."""

from collections.abc import Sequence

from experiments.analysis.analysis import Analysis
from experiments.analysis.metrics import METRICS, district_subject
from experiments.reporting import wording
from experiments.reporting.charts import forest, point
from experiments.reporting.city import vignette_map
from experiments.reporting.content import Chart, Section, Table
from sim.files.board_file import default_board
from sim.files.rules_file import toml_value
from sim.rules import Rules, Seconds

KEY = (
    "In brackets is the 95% interval; * marks a change that survives the allowance for many "
    "comparisons."
)
FEEL = {
    "winning_margin": "Winning margin, in points",
    "shared_wins": "Games with a shared win, %",
    "lead_changes": "Lead changes between rounds",
    "comebacks": "Wins from last place at half time, %",
    "settled_at": "Rounds played when the winner leads for good, %",
    "vignette_decided": "Elections decided by a vignette",
    "ballot_decided": "Elections decided by a Super Ballot",
}
LENGTH = {
    "rounds": "Rounds",
    "elections": "Elections",
    "decisions": "Decisions",
    "minutes": "Estimated minutes",
    "play_minutes": "of which play",
    "handling_minutes": "of which assumed handling",
    "truncated": "Truncated games, %",
}
FIXED_ASSUMPTIONS = (
    "Each player secretly backs a main party, all different, and an ally drawn from the others.",
    "Militants are dealt from a bag round the districts, and stay after an election.",
    "Districts vote in the order of a shuffled deck, and the starting seat moves on each round.",
    "A movement turn is one move to a neighbour, one recruit where the party is, or a pass.",
    "Only parties with a militant in the district are candidates, and the highest score wins.",
    "Cards are played face down on a visible party; Jokers and Super Ballots face up.",
    "The basic Joker is a card of fixed value, played once a round.",
    "An undecided election goes under the deck; in the end a tie is drawn by lot.",
    "The game ends when the deck is empty, and only Representatives score.",
)


def metric_table(
    analysis: Analysis, lineup: str, variants: Sequence[str], metrics: dict[str, str]
) -> Table:
    baseline = analysis.outline.baseline
    rows = [
        [
            label,
            wording.level_cell(analysis.level(lineup, baseline, metric)),
            *(
                wording.effect_cell(analysis.effect(lineup, variant, metric))
                for variant in variants
            ),
        ]
        for metric, label in metrics.items()
    ]
    header = ["", baseline, *(f"change with {variant}" for variant in variants)]
    return Table(wording.players(lineup), header, rows, folded=lineup != analysis.main_table)


def effect_chart(
    analysis: Analysis,
    name: str,
    caption: str,
    metric: str,
    variants: dict[str, str],
    axis: str,
    subject: str = "",
) -> list[Chart]:
    """One metric for some variants (label: name), a series for each kind of table."""
    series = {
        lineup: {
            label: point(analysis.effect(lineup, v, metric, subject))
            for label, v in variants.items()
        }
        for lineup in analysis.tables
    }
    return forest(name, caption, series, axis)


def subject_chart(
    analysis: Analysis, name: str, caption: str, variant: str, metric: str, label: str = "{}"
) -> list[Chart]:
    series = {
        lineup: {
            label.format(row.subject): point(row) for row in analysis.rows(lineup, variant, metric)
        }
        for lineup in analysis.tables
    }
    return forest(name, caption, series, "Change in win rate, percentage points")


def city_chart(analysis: Analysis, variant: str) -> list[Chart]:
    board, lineup = analysis.outline.rules(variant).board, analysis.main_table
    effects = {
        district: analysis.effect(
            lineup, variant, "district_hold_rate", district_subject(district, party)
        )
        for district, (party, _) in board.vignettes.items()
    }
    caption = (
        f"Each vignette, and the change in how often its party ends up holding the district, in "
        f"percentage points ({lineup}). * marks a change that is detected."
    )
    return [vignette_map("city", caption, board, effects)] if any(effects.values()) else []


def feel_section(analysis: Analysis, variants: Sequence[str]) -> Section:
    return Section(
        "The feel of a game",
        [
            "An election is decided by a vignette, or by Super Ballots, if the same count without "
            f"them would have had another result. {KEY}"
        ],
        tables=[metric_table(analysis, lineup, variants, FEEL) for lineup in analysis.main_first],
    )


def games_table(analysis: Analysis) -> Table:
    truncated = analysis.levels[analysis.levels["metric"] == "truncated"]
    rows = [
        [row.lineup, row.variant, f"{row.games:,}", f"{row.value * row.games:,.0f}"]
        for row in truncated.head(500).itertuples()
    ]
    return Table(
        "Games played, and how many were truncated",
        ["Lineup", "Variant", "Games", "Truncated"],
        rows,
        True,
    )


def assumptions_section(analysis: Analysis) -> Section:
    rules = analysis.outline.rules(analysis.outline.baseline)
    board = (
        "the placeholder board"
        if rules.board == default_board()
        else f"yours, {len(rules.board.names)} districts"
    )
    shown = {key: toml_value(value) for key, value in rules if key != "seconds"} | {"board": board}
    settings = [
        [key, shown[key], about.meaning]
        for key, about in Rules.about().items()
        if key in shown and not about.given
    ]
    paces = [
        [key, f"{getattr(analysis.seconds, key):.3g}", about.meaning]
        for key, about in Seconds.about().items()
    ]
    return Section(
        "Assumptions",
        [
            "The surviving page gives the two optional rules, the sum (cards + vignette) x "
            "militants, and the Banks' vignette. All that follows is assumed, and `caid rules` "
            "prints a file in which to correct the settings."
        ],
        tables=[
            Table(
                "Assumed settings, as in the baseline", ["Setting", "Value", "Meaning"], settings
            ),
            Table("Assumed paces", ["Pace", "Seconds", "Meaning"], paces),
            Table(
                "Assumptions that no setting varies",
                ["Assumed"],
                [[each] for each in FIXED_ASSUMPTIONS],
            ),
            games_table(analysis),
        ],
    )


def precision_lines(analysis: Analysis) -> list[str]:
    """The widths that --precision asked for, and those reached."""
    lines = []
    for metric, wanted in analysis.outline.notes.get("precision", {}).items():
        rows = analysis.effects[analysis.effects["metric"] == metric]
        for lineup, group in rows.groupby("lineup", sort=False):
            reached = ((group["high"] - group["low"]) / 2).max()
            unit = " (a fraction)" * METRICS[metric].is_rate
            verdict = "met" if reached <= wanted else "not met; raise --max-games or ask for less"
            lines.append(
                f"Precision of {metric} with {lineup}: the widest half-width reached is "
                f"{reached:.3g}{unit} in {group['games'].max():,} games, and {wanted:g} was asked "
                f"for ({verdict})."
            )
    return lines
