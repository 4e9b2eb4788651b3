"""Public opinion, written as a house rule. It is compiled as one, ahead of any others."""

from typing import Any

from sim import HouseRule

rule = HouseRule("Public opinion")
rule.state("vignette", per=("district", "party"), signed=True)


@rule.set_up
def place_vignettes(game: Any) -> None:
    for district in game.districts:
        party = game.printed_party(district)
        if party:
            game.vignette[district, party] = game.printed_opinion(district)


@rule.bonus
def public_opinion(game: Any, district: int, party: int) -> int:
    return game.vignette[district, party]
