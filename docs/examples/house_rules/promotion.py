"""A Representative is promoted from among the militants."""

from sim import HouseRule

rule = HouseRule(
    "Promotion",
    "A winning party's Representative is one of its militants there, which leaves the district.",
)


@rule.after_count
def promote(game, district, winner):
    if winner:
        game.remove(district, winner)
