"""The inputs that are the same for every seat: the rules, and where the game stands in time."""

import math

from agents.learned import named
from agents.learned.lanes import write
from agents.learned.layers import Layer
from sim.kernels import kinds, scoring
from sim.kernels.announcing import may_come_up
from sim.kernels.bits import has, size
from sim.kernels.carrying import carries_left
from sim.kernels.election import candidates
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import CARRYING, ELECTION, MOVEMENT, PLACING, D, P, Record
from sim.kernels.turns import goes_on_until_all_pass, next_seat, next_voter


@inlined
def in_play(r: Record, effect: int) -> bool:
    """Whether anyone is dealt a card with this effect. If not, its dials must not sway a game."""
    return r.super_joker_seats != 0 and has(r.super_joker_effects, effect - kinds.FIRST_EFFECT)


@inlined
def keepers(s: Record, r: Record) -> int:
    """The seats that will have a Super Joker next round, as things stand."""
    return r.super_joker_seats & ~s.super_jokers_lost


@inlined
def may_yet_be_played(s: Record, r: Record, effect: int) -> bool:
    return keepers(s, r) != 0 and has(r.super_joker_effects, effect - kinds.FIRST_EFFECT)


@inlined
def position(s: Record, r: Record, seat: int, rounds_on: int) -> float:
    """From -1 for the seat that starts a round to 1 for the last; 0 if a lot will say."""
    if r.starter_by_lot and rounds_on:
        return 0.0
    place = seat - s.starter - rounds_on
    while place < 0:
        place += r.players
    return 2.0 * place / (r.players - 1) - 1.0


@inlined
def near_majority(r: Record, representatives: int) -> float:
    return 2.0 / (1.0 + max(r.majority - representatives, 0)) if r.majority else 0.0


@inlined
def other_points(s: Record, r: Record, a: Record, seat: int) -> float:
    """The points that a seat has apart from its Representatives, in main Representatives."""
    return scoring.other_points(s, r, seat) / a.points_unit


@inlined
def other_points_lead(s: Record, r: Record, a: Record, seat: int) -> float:
    """How far a seat's `other_points` exceed those of the rival who has most."""
    most = -math.inf
    for rival in range(r.players):
        if rival != seat:
            most = max(most, other_points(s, r, a, rival))
    return other_points(s, r, a, seat) - most


@inlined
def house_input(s: Record, r: Record, slot: int, seat: int, row: int) -> float:
    """A number of the house rules' state, for a seat and a party's or a district's `row`."""
    place = r.house.input[slot]
    if not place[0]:
        return 0.0
    value = s.house.cell[place[0] - 1 + seat * place[1] + row * place[2]]
    return 2.0 * (value == row + 1) if place[3] else 3.0 * value / (abs(value) + 4.0)


@kernel
def work_out_order(s: Record, r: Record, order: Record) -> None:
    for seat in range(P):
        order.turns[seat] = order.wait[seat] = 0.0
    order.last, lap = s.seat, 1.0 / r.players
    turn = s.turn + 0
    for turns_left in range(s.turns_left, 1, -1):
        if goes_on_until_all_pass(s, r):
            turn, order.last = next_voter(s, r, turn)
        else:
            order.last = next_seat(s, r, order.last, turns_left)
        if order.turns[order.last] == 0.0:
            order.wait[order.last] = (s.turns_left - turns_left + 1) * lap
        order.turns[order.last] += 1.0
    order.rounds_left, order.unseen = scoring.rounds_left(s, r), 0
    for i in range(s.deck_unseen):
        order.unseen |= 1 << s.deck[(s.deck_top + i) % D]
    coming, chance = may_come_up(s, r)
    order.to_vote = s.announced | coming | (s.in_deck if order.rounds_left else 0)
    for district in range(r.districts):
        order.soon[district] = 1.0 if has(s.announced, district) else chance * has(coming, district)


@inlined
def _cost(r: Record, a: Record, effect: int) -> float:
    return in_play(r, effect) * r.cost[effect - kinds.FIRST_EFFECT] / a.points_unit


@inlined
def _rest(r: Record, effect: int) -> float:
    return in_play(r, effect) * min(r.rest[effect - kinds.FIRST_EFFECT], 4) / 2.0


@kernel
def write_rules(r: Record, a: Record, net: Record, layer: Layer) -> None:
    moves, kills = in_play(r, kinds.SUPER_MOVE), in_play(r, kinds.ASSASSINATE)
    recruits, ballots = in_play(r, kinds.SUPER_RECRUIT), in_play(r, kinds.SUPER_BALLOT)
    has_card, lap = moves or kills or recruits or ballots, 1.0 / r.players
    inputs = named.Rules(
        few_players=8.0 * lap - 2.0,
        spare_parties=(r.parties - r.players) / 2.0 - 1.0,
        movement_laps=r.movement_turns * lap / 2.0 - 1.0,
        card_laps=r.card_turns * lap / 2.0 - 1.0,
        joker_value=r.joker_value / a.typical_card - 1.5,
        ally_points=2.0 * (a.ally_worth[0] - a.main_worth[0]) / a.points_unit + 1.0,
        has_move=moves,
        has_recruit=recruits,
        has_ballot=ballots,
        has_assassination=kills,
        recruit_count=recruits * (r.super_recruit_count - 2) / 2.0,
        ballot_value=ballots * (r.super_ballot_value / a.typical_card - 2.25) / 2.0,
        move_limit=moves * (r.super_move_militants > 0) * 2.0 / max(r.super_move_militants, 1),
        move_one_party=moves & r.super_move_one_party,
        card_is_free=has_card & (not r.super_joker_takes_turn),
        re_election_in_deck=kills & r.re_election_in_deck,
        cards_stay_out=r.cards_stay_out,
        floor_totals=r.floor_totals,
        no_tie_break=not r.militants_break_ties,
        announce_late=r.announce_late,
        recruiting=1.0 * r.recruit_anywhere - r.no_recruiting,
        open_goals=r.open_goals,
        cards_face_up=r.cards_face_up,
        joker_returns=r.joker_returns_at_once,
        positive_scores=r.positive_scores_only,
        snake_order=r.snake_order,
        militants_break_wins=r.militants_break_shared_wins,
        militants_per_move=1.0 - 1.0 / r.militants_per_move,
        drawn_hand=r.shared_pile * r.hand_size / 6.0,
        until_pass=r.until_pass,
        last_militant_stays=r.last_militant_stays,
        majority_bonus=r.majority_bonus / a.points_unit,
        latest_breaks_wins=r.latest_breaks_shared_wins,
        dismissed=kills * min(r.assassination_militants, 4) / 2.0,
        move_cost=_cost(r, a, kinds.SUPER_MOVE),
        recruit_cost=_cost(r, a, kinds.SUPER_RECRUIT),
        ballot_cost=_cost(r, a, kinds.SUPER_BALLOT),
        assassination_cost=_cost(r, a, kinds.ASSASSINATE),
        move_rest=_rest(r, kinds.SUPER_MOVE),
        recruit_rest=_rest(r, kinds.SUPER_RECRUIT),
        ballot_rest=_rest(r, kinds.SUPER_BALLOT),
        assassination_rest=_rest(r, kinds.ASSASSINATE) - kills * 2.0,
    )
    write(net.cells, layer, 0, inputs)


@kernel
def write_moment(s: Record, r: Record, a: Record, pad: Record, layer: Layer) -> None:
    order, voting, carrying = pad.order, s.phase == ELECTION, s.phase == CARRYING
    steps_left = carries_left(s, r) if carrying else s.steps * (s.phase == PLACING)
    most = 0
    for party in range(r.parties):
        most = max(most, s.representatives[party])
    inputs = named.Moment(
        voting=voting,
        moving=s.phase == MOVEMENT,
        carrying=carrying,
        super_move=carrying & s.is_super_move,
        placing=s.phase == PLACING,
        carried=min(s.steps, 4) * carrying / 2.0,
        last_step=steps_left == 1,
        last_turn=s.turns_left == 1,
        laps_left=(s.turns_left - 1) / r.players,
        elections_left=(s.agenda_size - s.agenda_done) / 3.0,
        last_election=s.agenda_size - s.agenda_done == 1,
        last_round=order.rounds_left == 0,
        next_to_last_round=order.rounds_left == 1,
        to_vote=math.sqrt(size(order.to_vote)) / 2.0,
        few_to_vote=2.0 / (1.0 + size(order.to_vote)),
        candidates=voting * size(candidates(s, r, s.district)) / 3.0,
        district_worth=voting * (a.district_worth[s.district] - 1.0),
        no_postponing=voting & (s.postponed[s.district] >= r.postponements),
        near_majority=near_majority(r, most),
        full_last_round=s.deck_size % r.districts_per_round
        == 0,  # one postponement would add a round
    )
    write(pad.net.cells, layer, 0, inputs)
