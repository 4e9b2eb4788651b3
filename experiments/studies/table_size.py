"""Two to six players: what the options do at each size, and which seat is best."""

from dataclasses import dataclass

from agents.selfplay.lineup import Lineup
from experiments.analysis.analysis import Analysis
from experiments.analysis.claims import Change, Claims, effects_of
from experiments.analysis.lengths import LENGTHS, AddedLength, added_length
from experiments.analysis.seats import Seats, seat_balance
from experiments.design.model import Outline
from experiments.design.plan import Proposal
from experiments.studies.main_table import each, led_by_learned
from experiments.studies.options import SWITCHES, add_options
from sim.rules import Rules

GAMES, RECORD, MOST_PLAYERS = 20_000, 200, 6
LEARNED_GAMES, RETRAINED_GAMES, SEAT_GAMES = 2_400, 800, 300


def propose(rules: Rules) -> Proposal:
    sizes = list(range(2, min(MOST_PLAYERS, len(rules.parties)) + 1))
    outline = Outline("table-size", "Table size and seat advantage", notes={"sizes": sizes})
    usual = min(rules.players, sizes[-1])
    for n in sorted(sizes, key=lambda n: n != usual):
        add_options(outline, rules.replace(players=n, super_joker_seats=None), f"_{n}p")
        if n != usual:
            outline.comparisons.append((f"base_{n}p", f"base_{usual}p"))
    overrides = SWITCHES | {"players", "super_joker_seats"}
    holders = each(outline, outline.groups, SEAT_GAMES)
    ends = [f"{variant}_{n}p" for n in sizes for variant in ("base", "both")]
    return led_by_learned(
        Proposal(outline, [(Lineup.parse("greedy"), GAMES)], overrides, record=RECORD),
        each(outline, outline.variants, LEARNED_GAMES) | holders,
        each(outline, ends, RETRAINED_GAMES) | holders,
    )


@dataclass(frozen=True)
class Size:
    """One kind of table, with one number of players."""

    lineup: str
    players: int
    base_seats: Seats | None
    both_seats: Seats | None
    length: AddedLength | None
    holder: Change | None


@dataclass(frozen=True)
class Findings:
    claims: Claims
    sizes: list[Size]


def find(analysis: Analysis) -> Findings:
    tables, sizes = analysis.tables, analysis.outline.notes["sizes"]
    headlines = [
        *effects_of(analysis, tables, [f"both_{n}p" for n in sizes], LENGTHS),
        *effects_of(analysis, tables, [f"sole_holder_{n}p" for n in sizes], ["holder_win_rate"]),
    ]
    seats = 2 * sum(sizes) * len(tables)  # with the options and without
    claims = Claims(analysis, headlines, seats)
    found = [
        Size(
            lineup,
            n,
            base_seats=seat_balance(claims, lineup, f"base_{n}p"),
            both_seats=seat_balance(claims, lineup, f"both_{n}p"),
            length=added_length(claims, lineup, f"both_{n}p"),
            holder=claims.change(lineup, f"sole_holder_{n}p", "holder_win_rate"),
        )
        for lineup in analysis.kinds_of_table
        for n in sizes
    ]
    return Findings(claims, found)
