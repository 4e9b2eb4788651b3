"""Players earn gold, pay for their recruits with it, and may bribe the voters."""

from sim import HouseRule

rule = HouseRule("Gold", "Everyone can see how much gold each player has.")
rule.setting("starting_gold", "Each player starts with {value} gold.")
rule.setting("income", "Each player earns {value} gold as a round begins.")
rule.setting("recruit_price", "An ordinary recruit costs {value} gold.", zero="Recruits are free.")
rule.setting(
    "gold_per_point",
    "At the end, each full {value} gold scores a point.",
    zero="Gold scores no points.",
)
rule.setting("bribe_price", "A bribe costs {value} gold.", zero="Nobody may bribe the voters.")
rule.state("gold", per="seat")
rule.action(
    "bribe",
    "bribe the voters for the {party}",
    "Pay {bribe_price} gold, and lay +1 face up on a candidate.",
    phase="election",
    seconds=5,
    needs="bribe_price",
)


@rule.set_up
def deal_gold(game):
    for seat in game.seats:
        game.gold[seat] = game.starting_gold


@rule.round_start
def earn(game):
    for seat in game.seats:
        game.gold[seat] += game.income


@rule.allows("recruit")
def can_pay_a_recruit(game, action):
    return game.gold[action.seat] >= game.recruit_price


@rule.after("recruit")
def pay_a_recruit(game, action):
    game.gold[action.seat] -= game.recruit_price


@rule.allows("bribe")
def can_bribe(game, action):
    return game.gold[action.seat] >= game.bribe_price


@rule.after("bribe")
def bribe(game, action):
    game.gold[action.seat] -= game.bribe_price
    game.add_to_cards(action.party, 1)


@rule.points
def savings(game, seat):
    return game.gold[seat] // game.gold_per_point if game.gold_per_point else 0
