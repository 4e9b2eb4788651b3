"""The default study: what the two optional rules do."""

from collections.abc import Iterator

from agents.selfplay.lineup import Lineup
from experiments.analysis.analysis import Analysis, Row
from experiments.analysis.metrics import FAVOURED, OPPOSED
from experiments.design.model import Cell, Interaction, Outline
from experiments.design.plan import Proposal
from experiments.reporting import common, skill, wording
from experiments.reporting.charts import forest, point
from experiments.reporting.content import Answer, Content, Section, Table
from experiments.reporting.lengths import length_chart
from experiments.reporting.wording import change, nothing_found, option_name, players, shifts
from experiments.storage.minutes import SUPER_JOKER_COLUMNS
from sim.rules import Rules

OPTIONS = ("opinion", "super_joker", "both")
SWITCHES = {"opinion", "super_joker"}
EFFECT_NAMES = ("Super Moves", "Super Recruits", "Super Ballots", "assassinations")
SCRIPTED_GAMES, SEARCH_GAMES = 20_000, 2_400


def add_options(outline: Outline, rules: Rules, suffix: str = "") -> None:
    """The options off, alone and together, and a sole holder of the Super Joker."""
    base = rules.replace(opinion=False, super_joker=False)
    reference = f"base{suffix}"
    outline.add(reference, base)
    outline.add(f"opinion{suffix}", base.replace(opinion=True), reference)
    outline.add(f"super_joker{suffix}", base.replace(super_joker=True), reference)
    outline.add(f"both{suffix}", base.replace(opinion=True, super_joker=True), reference)
    outline.add_sole_holder(f"sole_holder{suffix}", base, reference)


def propose(rules: Rules) -> Proposal:
    outline = Outline("options", "What the two optional rules do")
    add_options(outline, rules)
    seats = outline.groups["sole_holder"]
    outline.comparisons += [(variant, "base") for variant in seats]
    outline.interactions.append(Interaction("interaction", "base", *OPTIONS))
    others = rules.players - 1
    tables = {"novice": SCRIPTED_GAMES, "greedy": SCRIPTED_GAMES, "montecarlo": SEARCH_GAMES}
    mixed = {
        "greedy" + ",novice" * others: SCRIPTED_GAMES,
        "montecarlo" + ",greedy" * others: SEARCH_GAMES,
    }
    # The holder's figure averages over the seats, so each seat needs fewer of the slow games.
    shares = {Cell(variant, "montecarlo"): 0.25 for variant in seats}
    shares |= {Cell(variant, lineup): 0 for variant in seats for lineup in mixed}
    lineups = [(Lineup.parse(names), games) for names, games in (tables | mixed).items()]
    return Proposal(outline, lineups, SWITCHES, shares=shares)


def _length(analysis: Analysis) -> Iterator[str]:
    for lineup in analysis.main_first:
        if text := wording.added_length(analysis, lineup, "both"):
            rulebook = wording.beside_rulebook(analysis.effect(lineup, "both", "minutes"))
            yield f"{players(lineup)} and both options, {text} {rulebook}"
    for variant in OPTIONS[:2]:
        if text := wording.added_length(analysis, analysis.main_table, variant):
            yield f"{players(analysis.main_table)} and {option_name(variant)} alone, {text}"


def _vignettes(analysis: Analysis) -> Iterator[str]:
    sides = {
        FAVOURED: "a favoured party's chance of holding its district",
        OPPOSED: "an opposed party's",
    }
    for lineup in analysis.main_first:
        rows = analysis.rows(lineup, "opinion", "vignette_hold_rate")
        if len(rows) == 1:
            sides[OPPOSED] += " chance of holding its district"
        if rows:
            yield (
                f"{players(lineup)}, "
                f"{'; '.join(change(analysis, r, sides[r.subject]) for r in rows)}."
            )
        if lineup == analysis.main_table:
            yield from _parties(analysis)


def _parties(analysis: Analysis) -> Iterator[str]:
    rules = analysis.outline.rules("opinion")
    if not rules.board.vignettes:
        yield "This board has no vignette, so the option changes nothing but the handling time."
        return
    sums = {
        sum(v for p, v in rules.board.vignettes.values() if p == party) for party in rules.parties
    }
    caveat = (
        " This board gives every party the same net vignettes, so their effects on whole games "
        "largely cancel. That does not mean that vignettes do nothing: they act district "
        "by district."
    ) * (len(sums) == 1)
    for lineup in analysis.main_first:
        if rows := analysis.rows(lineup, "opinion", "party_win_rate"):
            yield (
                f"Over whole games ({lineup}), "
                f"{shifts(analysis, rows, 'main party', 'the {}')}.{caveat}"
            )
            caveat = ""


def _super_joker(analysis: Analysis) -> Iterator[str]:
    everyone = analysis.outline.rules("super_joker").super_joker_seats is None
    symmetry = (
        " When everyone holds it, its effect on the average player's win rate is zero by symmetry, "
        "however strong it is."
    ) * everyone
    for lineup in analysis.main_first:
        if row := analysis.effect(lineup, "sole_holder", "holder_win_rate"):
            clause = change(analysis, row, "the win rate of a seat that alone holds it")
            yield f"{players(lineup)}, averaged over the seats, {clause}.{symmetry}"
            symmetry = ""
    for lineup in analysis.main_first:
        uses = [analysis.level(lineup, "super_joker", column) for column in SUPER_JOKER_COLUMNS]
        counts = [
            f"{row.value:.2f} {name}" for row, name in zip(uses, EFFECT_NAMES, strict=True) if row
        ]
        if counts:
            yield f"{players(lineup)} and the option on, a game sees {wording.listing(counts)}."


def _seats(analysis: Analysis) -> Iterator[str]:
    for lineup in analysis.main_first:
        if rows := analysis.rows(lineup, "both", "seat_win_rate"):
            yield (
                f"{players(lineup)} and both options, {shifts(analysis, rows, 'seat', 'seat {}')}."
            )


def _interaction(analysis: Analysis) -> Iterator[str]:
    def clause(row: Row, what: str) -> str:
        if not wording.detected(row):
            return nothing_found(analysis, [row], what)
        return (
            f"{what} differs by {wording.amount(row.difference, row.metric, True)} "
            f"({wording.interval(row)})"
        )

    for lineup in analysis.main_first:
        found = {
            "game length": analysis.effect(lineup, "interaction", "minutes"),
            "a favourable vignette's effect": analysis.effect(
                lineup, "interaction", "vignette_hold_rate", FAVOURED
            ),
        }
        if clauses := [clause(row, what) for what, row in found.items() if row]:
            yield (
                f"{players(lineup)}, setting both options against the sum of each alone: "
                f"{'; '.join(clauses)}."
            )


def _feel(analysis: Analysis) -> Iterator[str]:
    lineup = analysis.main_table
    decided = [
        analysis.level(lineup, "both", m)
        for m in ("vignette_decided", "ballot_decided", "elections")
    ]
    vignette, ballot, elections = decided
    if vignette and ballot and elections:
        yield (
            f"{players(lineup)} and both options, a vignette decides {vignette.value:.2f} of a "
            f"game's {elections.value:.1f} elections, and Super Ballots decide {ballot.value:.2f}."
        )
    for metric, what in (
        ("winning_margin", "the winning margin"),
        ("comebacks", "the share of wins from last place at half time"),
    ):
        if row := analysis.effect(lineup, "both", metric):
            yield f"{wording.capital(change(analysis, row, what))}."


def _length_section(analysis: Analysis) -> Section:
    labels = {variant: variant for variant in OPTIONS}
    minutes = {
        lineup: {v: point(analysis.effect(lineup, v, "minutes")) for v in OPTIONS}
        for lineup in analysis.tables
    }
    charts = [
        *common.effect_chart(
            analysis,
            "decisions",
            "Decisions added to a game: counted, with no pace assumed.",
            "decisions",
            labels,
            "Decisions added",
        ),
        *forest(
            "minutes",
            "Estimated minutes added. The shaded band is the rulebook's figure for both options.",
            minutes,
            "Estimated minutes added",
            band=wording.RULEBOOK_MINUTES,
        ),
    ]
    for i, lineup in enumerate(analysis.main_first, 1):
        charts += length_chart(analysis, f"lengths-{i}", lineup, ["base", *OPTIONS])
    tables = [
        common.metric_table(analysis, lineup, OPTIONS, common.LENGTH)
        for lineup in analysis.main_first
    ]
    return Section(
        "Game length",
        [f"Bars are 95% intervals, often narrower than the marker. {common.KEY}"],
        charts,
        tables,
    )


def _win_section(analysis: Analysis) -> Section:
    uses = {
        lineup: {
            name: point(analysis.level(lineup, "super_joker", column))
            for name, column in zip(EFFECT_NAMES, SUPER_JOKER_COLUMNS, strict=True)
        }
        for lineup in analysis.tables
    }
    charts = [
        *common.city_chart(analysis, "opinion"),
        *common.subject_chart(
            analysis,
            "parties",
            "The vignettes' effect on the player who backs each party.",
            "opinion",
            "party_win_rate",
        ),
        *common.effect_chart(
            analysis,
            "holder",
            "The worth of holding the only Super Joker, averaged over the seats.",
            "holder_win_rate",
            {"sole holder": "sole_holder"},
            "Change in win rate, percentage points",
        ),
        *forest(
            "effects-used",
            "How often each Super Joker effect is used, by the whole table.",
            uses,
            "Uses in a game",
        ),
        *common.subject_chart(
            analysis,
            "seats",
            "The effect of both options on each seat.",
            "both",
            "seat_win_rate",
            "seat {}",
        ),
    ]
    lineup = analysis.main_table
    rows = [
        [
            f"{name} {row.subject}".strip(),
            wording.level_cell(row),
            *(
                wording.effect_cell(analysis.effect(lineup, v, metric, row.subject))
                for v in OPTIONS
            ),
        ]
        for name, metric in (
            ("", "party_win_rate"),
            ("Seat", "seat_win_rate"),
            ("Agent", "agent_win_rate"),
        )
        for row in analysis.level_rows(lineup, "base", metric)
    ]
    header = ["Win rate, %", "base", *(f"change with {variant}" for variant in OPTIONS)]
    return Section(
        "Who wins", [], charts, [Table(f"{players(lineup)}: win rates", header, rows, folded=True)]
    )


HEADLINES = (
    ("Decisions added by both options", "both", "decisions", ""),
    ("Minutes added by both options", "both", "minutes", ""),
    ("Minutes added by the vignettes", "opinion", "minutes", ""),
    ("Minutes added by the Super Joker", "super_joker", "minutes", ""),
    ("Win rate of a sole Super Joker holder", "sole_holder", "holder_win_rate", ""),
    ("Super Ballots played in a game", "super_joker", "super_ballots", ""),
    ("Districts held by a favoured party", "opinion", "vignette_hold_rate", FAVOURED),
    ("Districts held by an opposed party", "opinion", "vignette_hold_rate", OPPOSED),
    ("Win rate of seat 1 with both options", "both", "seat_win_rate", "1"),
    ("Interaction of the options, in minutes", "interaction", "minutes", ""),
    ("Interaction, in a favoured party's districts", "interaction", "vignette_hold_rate", FAVOURED),
)


def describe(analysis: Analysis) -> Content:
    tables = len(analysis.tables)
    content = Content(
        [
            Answer("How much longer is the game?", list(_length(analysis)), tables),
            Answer("What do the vignettes do?", list(_vignettes(analysis)), 2),
            Answer("What is the Super Joker worth?", list(_super_joker(analysis)), tables + 1),
            Answer("Do the options favour a seat?", list(_seats(analysis))),
            Answer("Do the two options interact?", list(_interaction(analysis))),
            Answer("Does the game feel different?", list(_feel(analysis)), 0),
        ],
        [_length_section(analysis), _win_section(analysis), common.feel_section(analysis, OPTIONS)],
    )
    skill.add_skill_or_luck(content, analysis, OPTIONS[::-1])
    skill.add_tables_side_by_side(content, analysis, HEADLINES)
    return content
