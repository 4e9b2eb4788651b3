"""How long games run, roughly. These only size chunks and first buffers: any game may be longer."""

from sim.rules import Rules


def _most_card_turns(rules: Rules) -> int:
    """Of one player in an election. Until all pass, that is every card and Joker, and a pass."""
    if rules.voting == "laps":
        return rules.card_laps
    return 3 + (rules.hand_size if rules.card_deck else len(rules.hand))


def usual_decisions(rules: Rules) -> float:
    districts = len(rules.board.districts)
    rounds = min(rules.max_rounds, districts / rules.districts_per_round + 1)
    steps = min(rules.militants_per_move, 3)
    turns = rules.card_laps if rules.voting == "laps" else 4
    return rules.players * (rounds * rules.movement_laps * steps + 1.1 * districts * turns) + 10


def many_elections(rules: Rules) -> int:
    """In a game that is postponed at every chance."""
    districts = len(rules.board.districts)
    victims = len(rules.holders) * (
        1 + rules.max_rounds // (1 + rules.effect["assassination"].rest)
    )
    by_district = districts * (1 + rules.postponements) + victims
    return min(by_district, rules.max_rounds * districts)


def many_decisions(rules: Rules) -> int:
    """In such a game, with every Super Joker carrying all that it can."""
    super_joker = 2 + max(len(rules.parties) * rules.supply, rules.super_recruit_count)
    moves = rules.players * rules.movement_laps * rules.militants_per_move
    a_round = moves + len(rules.holders) * super_joker
    return rules.max_rounds * a_round + many_elections(rules) * rules.players * _most_card_turns(
        rules
    )


def many_super_jokers(rules: Rules) -> int:
    return rules.max_rounds * len(rules.holders)
