"""A district has room for only so many militants."""

from sim import HouseRule

rule = HouseRule("Crowds")
rule.setting(
    "district_cap",
    "No move or recruit may take a district above {value} militants.",
    zero="A district has room for any number of militants.",
)


# A carry is one step of a move or a Super Move, and a place is one step of a Super Recruit.
@rule.allows("move", "carry", "recruit", "place")
def has_room(game, action):
    return game.district_cap == 0 or game.crowd(action.to) < game.district_cap
