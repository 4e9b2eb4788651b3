"""How long games run, roughly. These only size chunks and first buffers: any game may be longer."""

from sim.rules import Rules


def usual_decisions(rules: Rules) -> float:
    districts = len(rules.board.districts)
    rounds = min(rules.max_rounds, districts / rules.districts_per_round + 1)
    steps = min(rules.militants_per_move, 3)
    return (
        rules.players * (rounds * rules.movement_laps * steps + 1.1 * districts * rules.card_laps)
        + 10
    )


def many_elections(rules: Rules) -> int:
    """In a game that is postponed at every chance."""
    districts = len(rules.board.districts)
    by_district = districts * (1 + rules.postponements) + len(rules.holders)
    return min(by_district, rules.max_rounds * districts)


def many_decisions(rules: Rules) -> int:
    """In such a game, with every Super Joker carrying all that it can."""
    super_joker = 2 + max(len(rules.parties) * rules.supply, rules.super_recruit_count)
    moves = rules.players * rules.movement_laps * rules.militants_per_move
    a_round = moves + len(rules.holders) * super_joker
    return rules.max_rounds * a_round + many_elections(rules) * rules.players * rules.card_laps


def many_super_jokers(rules: Rules) -> int:
    return rules.max_rounds * len(rules.holders)
