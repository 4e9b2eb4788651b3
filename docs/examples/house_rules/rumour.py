"""A fifth effect of the Super Joker, which turns a district's vignette over."""

from sim import HouseRule

rule = HouseRule("Rumour")
rule.effect(
    "rumour",
    "spread a rumour in {district}",
    "In a movement phase, turn a district's vignette over: +1 becomes -1, and -1 becomes +1.",
)


@rule.allows("rumour")
def has_a_vignette(game, action):
    return game.printed_party(action.district) != 0


@rule.after("rumour")
def turn_over(game, action):
    party = game.printed_party(action.district)
    game.vignette[action.district, party] *= -1
