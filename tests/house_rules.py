"""The example house rules, and others that tests write."""

import textwrap
from pathlib import Path

from helpers import BOTH, EXAMPLES

GOLD, CROWDS, PROMOTION, RUMOUR = (
    EXAMPLES / "house_rules" / f"{name}.py" for name in ("gold", "crowds", "promotion", "rumour")
)
# Each combination is compiled apart, so most tests share this one.
ALL = BOTH.replace(house_rules=[GOLD, CROWDS, PROMOTION, RUMOUR])
RICH = ALL.replace(starting_gold=3, income=2, recruit_price=1, bribe_price=1, district_cap=5)
HEAD = 'from sim import HouseRule\nrule = HouseRule("Mine")\n'  # two lines

SECRETS = """
rule.state("goal", per="seat", secret=True, names="district")
rule.state("strike", names="district")
rule.state("dice", per="seat")
rule.action("steal", "take a die from seat {rival}", "Take a rival's die.", takes_turn=False)

@rule.set_up
def draw_goals(game):
    for seat in game.seats:
        game.goal[seat], game.dice[seat] = game.roll(len(game.districts)), 1

@rule.round_start
def draw_event(game):
    game.strike = game.roll(len(game.districts))

@rule.allows("move")
def is_open(game, action):
    return action.to != game.strike

@rule.allows("steal")
def can_steal(game, action):
    return game.dice[action.seat] == 1 and game.dice[action.rival] == 1

@rule.after("steal")
def steal(game, action):
    game.dice[action.seat] += 1
    game.dice[action.rival] -= 1

@rule.points
def goal_points(game, seat):
    return 5 * (game.representative(game.goal[seat]) == game.main_party(seat))

@rule.bonus
def old_money(game, district, party):
    return int(district == game.district("Banks") and party == game.party("Orcs"))
"""


def written(text, name="mine.py"):
    Path(name).write_text(HEAD + textwrap.dedent(text).strip() + "\n")
    return name
