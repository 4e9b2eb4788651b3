"""The inputs that are the same for every seat: the rules, and where the game stands in time."""

import math

from agents.learned.lanes import write
from agents.learned.layers import Layer
from sim.kernels import kinds
from sim.kernels.announcing import may_come_up
from sim.kernels.bits import has, size
from sim.kernels.carrying import carries_left
from sim.kernels.election import candidates
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import CARRYING, ELECTION, MOVEMENT, PLACING, D, P, Record
from sim.kernels.scoring import rounds_left
from sim.kernels.turns import next_seat


@inlined
def in_play(r: Record, effect: int) -> bool:
    """Whether anyone is dealt a card with this effect. If not, its dials must not sway a game."""
    return r.super_joker_seats != 0 and has(r.super_joker_effects, effect)


@inlined
def keepers(s: Record, r: Record) -> int:
    """The seats that will have a Super Joker next round, as things stand."""
    return r.super_joker_seats & ~s.super_jokers_lost


@inlined
def may_yet_be_played(s: Record, r: Record, effect: int) -> bool:
    return keepers(s, r) != 0 and has(r.super_joker_effects, effect)


@inlined
def position(s: Record, r: Record, seat: int, rounds_on: int) -> float:
    """From -1 for the seat that starts a round to 1 for the last; 0 if a lot will say."""
    if r.starter_by_lot and rounds_on:
        return 0.0
    place = seat - s.starter - rounds_on
    while place < 0:
        place += r.players
    return 2.0 * place / (r.players - 1) - 1.0


@kernel
def work_out_order(s: Record, r: Record, order: Record) -> None:
    for seat in range(P):
        order.turns[seat] = order.wait[seat] = 0.0
    order.last, lap = s.seat, 1.0 / r.players
    for turns_left in range(s.turns_left, 1, -1):
        order.last = next_seat(s, r, order.last, turns_left)
        if order.turns[order.last] == 0.0:
            order.wait[order.last] = (s.turns_left - turns_left + 1) * lap
        order.turns[order.last] += 1.0
    order.rounds_left, order.unseen = rounds_left(s, r), 0
    for i in range(s.deck_unseen):
        order.unseen |= 1 << s.deck[(s.deck_top + i) % D]
    coming, chance = may_come_up(s, r)
    order.to_vote = s.announced | coming | (s.in_deck if order.rounds_left else 0)
    for district in range(r.districts):
        order.soon[district] = 1.0 if has(s.announced, district) else chance * has(coming, district)


@kernel
def write_rules(r: Record, a: Record, net: Record, layer: Layer) -> None:
    moves, kills = in_play(r, kinds.SUPER_MOVE), in_play(r, kinds.ASSASSINATE)
    recruits, ballots = in_play(r, kinds.SUPER_RECRUIT), in_play(r, kinds.SUPER_BALLOT)
    has_card, lap = moves or kills or recruits or ballots, 1.0 / r.players
    inputs = (
        8.0 * lap - 2.0,
        (r.parties - r.players) / 2.0 - 1.0,
        r.movement_turns * lap / 2.0 - 1.0,
        r.card_turns * lap / 2.0 - 1.0,
        r.joker_value / a.typical_card - 1.5,
        2.0 * (a.ally_worth[0] - a.main_worth[0]) / a.points_unit + 1.0,
        moves,
        recruits,
        ballots,
        kills,
        recruits * (r.super_recruit_count - 2) / 2.0,
        ballots * (r.super_ballot_value / a.typical_card - 2.25) / 2.0,
        2.0 / r.super_move_militants if moves and r.super_move_militants else 0.0,
        moves and r.super_move_one_party,
        has_card and not r.super_joker_takes_turn,
        kills and r.re_election_in_deck,
        r.cards_stay_out,
        r.floor_totals,
        not r.militants_break_ties,
        r.announce_late,
        1.0 * r.recruit_anywhere - r.no_recruiting,
        r.open_goals,
        r.cards_face_up,
        r.joker_returns_at_once,
        r.positive_scores_only,
        r.snake_order,
        r.militants_break_shared_wins,
        1.0 - 1.0 / r.militants_per_move,
    )
    write(net.cells, layer, 0, inputs)


@kernel
def write_moment(s: Record, r: Record, a: Record, pad: Record, layer: Layer) -> None:
    order, voting, carrying = pad.order, s.phase == ELECTION, s.phase == CARRYING
    steps_left = carries_left(s, r) if carrying else s.steps * (s.phase == PLACING)
    most = 0
    for party in range(r.parties):
        most = max(most, s.representatives[party])
    inputs = (
        voting,
        s.phase == MOVEMENT,
        carrying,
        carrying and s.is_super_move,
        s.phase == PLACING,
        min(s.steps, 4) * carrying / 2.0,
        steps_left == 1,
        s.turns_left == 1,
        (s.turns_left - 1) / r.players,
        (s.agenda_size - s.agenda_done) / 3.0,
        s.agenda_size - s.agenda_done == 1,
        order.rounds_left == 0,
        order.rounds_left == 1,
        math.sqrt(size(order.to_vote)) / 2.0,
        2.0 / (1.0 + size(order.to_vote)),
        size(candidates(s, r, s.district)) / 3.0 if voting else 0.0,
        a.district_worth[s.district] - 1.0 if voting else 0.0,
        voting and s.postponed[s.district] >= r.postponements,
        2.0 / (1.0 + max(r.majority - most, 0)) if r.majority else 0.0,
        s.deck_size % r.districts_per_round == 0,  # one postponement would add a round
    )
    write(pad.net.cells, layer, 0, inputs)
