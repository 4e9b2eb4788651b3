"""The policy's inputs about the districts and the militants in them."""

from agents.learned import named, network
from agents.learned.lanes import write
from agents.learned.moment import house_input, in_play, may_yet_be_played
from agents.learned.situation import locate_militants
from agents.learned.voting import sign
from sim.kernels import kinds, super_joker
from sim.kernels.bits import first, has, size
from sim.kernels.carrying import carriable, carries_left, carry_targets
from sim.kernels.effects.move import super_move_limit, super_move_targets
from sim.kernels.effects.recruit import placeable
from sim.kernels.holding import may_play
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import CARRYING, MOVEMENT, NOBODY, PLACING, Record
from sim.kernels.movement import movable, move_targets, recruitable


@inlined
def _weigh_districts(s: Record, r: Record, a: Record, pad: Record) -> None:
    seen, order = pad.situation, pad.order
    reopened = 0.2 * may_yet_be_played(s, r, kinds.ASSASSINATE)
    for district in range(r.districts):
        weight = 0.5 + 0.5 * order.soon[district]
        if not has(order.to_vote, district):
            weight = reopened * has(s.represented, district)
        seen.weight[district] = weight * a.district_worth[district]
        useful, most, second = 0.0, 0, 0
        for party in range(r.parties):
            militants = s.militants[district, party]
            useful += militants * militants * seen.might[district, party] * seen.utility[party]
            second, most = max(second, min(most, militants)), max(most, militants)
        seen.value[district], seen.scored[district] = useful / seen.total[district], 0
        seen.first[district], seen.second[district] = most, second


@inlined
def _gain(s: Record, seen: Record, district: int, party: int, change: int) -> float:
    """In a district's expected utility, if a party has so many more militants there."""
    before = s.militants[district, party]
    after = max(before + change, 0)
    more = (after * after - before * before) * seen.might[district, party]
    return more * (seen.utility[party] - seen.value[district]) / (seen.total[district] + more)


@inlined
def _best_arrival(s: Record, seen: Record, targets: int, party: int, group: int) -> float:
    best = 0.0
    while targets:
        target, targets = first(targets), targets & targets - 1
        best = max(best, _gain(s, seen, target, party, group) * seen.weight[target])
    return best


@inlined
def _group_move(s: Record, r: Record, district: int) -> tuple[int, int]:
    """Where the seat to act could take several militants from a district, and how many."""
    if s.phase == CARRYING:
        return carry_targets(s, r) * (district == s.district), carries_left(s, r)
    if s.phase == MOVEMENT and may_play(s, r, kinds.SUPER_MOVE):
        return super_move_targets(s, r, district), super_move_limit(r)
    if s.phase == MOVEMENT and r.militants_per_move > 1:
        return move_targets(s, r, district), r.militants_per_move
    return 0, 0


@inlined
def _write_pair(s: Record, r: Record, a: Record, pad: Record, district: int, party: int) -> None:
    net, seen, order = pad.net, pad.situation, pad.order
    row, home = net.rows[network.PAIRS], size(seen.concerned & (1 << district) - 1)
    net.rows[network.PAIRS] = row + 1
    net.pair[district, party] = row
    net.parent[network.TO_PARTY, row], net.parent[network.TO_DISTRICT, row] = party, home
    militants, weight = s.militants[district, party], seen.weight[district]
    most = seen.second[district] if militants == seen.first[district] else seen.first[district]
    net.parent[network.TO_HOME, row] = home if militants else -1
    share = militants * militants * seen.might[district, party] / seen.total[district]
    # What could follow the first to arrive.
    group = s.steps if s.phase == PLACING else 2
    if s.phase == CARRYING and district != s.district:
        group = min(s.militants[s.district, party], carries_left(s, r))
    one_fewer = all_gone = elsewhere = 0.0
    if militants:
        targets, limit = _group_move(s, r, district)
        leaving = min(militants, limit) if targets else militants
        one_fewer = _gain(s, seen, district, party, -1)
        all_gone = _gain(s, seen, district, party, -leaving)
        elsewhere = _best_arrival(s, seen, targets & order.to_vote, party, leaving)
    one_more = _gain(s, seen, district, party, 1)
    far = super_move_targets(s, r, district) * in_play(r, kinds.SUPER_MOVE)
    inputs = named.Pair(
        militants=militants / 2.0,
        is_absent=militants == 0,
        is_single=militants == 1,
        lead=(militants - most) / 2.0,
        is_ahead=1.0 * (militants > most) - 1.0 * (militants + 1 < most),
        is_level=militants == most,
        vignette=s.vignette[district, party] / a.typical_card,
        share=3.0 * share,
        is_holder=s.representative[district] == party,
        soon=order.soon[district],
        weight=weight,
        edge=2.0 * (seen.utility[party] - seen.value[district]),
        one_more=8.0 * one_more * weight,
        one_fewer=8.0 * one_fewer * weight,
        all_gone=5.0 * all_gone * weight,
        group_more=5.0 * _gain(s, seen, district, party, group) * weight,
        elsewhere=5.0 * elsewhere,
        near=size(move_targets(s, r, district) & seen.occupied[party]) / 2.0,
        far=size(far & seen.crowded[party]),
        one_more_unweighted=4.0 * one_more,
        group_lead=(militants + group - most) * weight / 2.0,
        group_is_ahead=sign(militants + group - most) * weight,
    )
    write(net.cells, network.PAIR_IN, row, inputs)


@inlined
def _write_district(s: Record, r: Record, a: Record, pad: Record, district: int) -> None:
    seen, order, holder = pad.situation, pad.order, s.representative[district]
    near, far = move_targets(s, r, district), super_move_targets(s, r, district)
    far *= in_play(r, kinds.SUPER_MOVE)
    announced, held = has(s.announced, district), 0.0 if holder == NOBODY else seen.utility[holder]
    inputs = named.District(
        soon=order.soon[district],
        votes_first=announced & (s.agenda[s.agenda_done] == district),
        votes_last=announced & (s.agenda[s.agenda_size - 1] == district),
        to_vote=has(order.to_vote, district),
        under_deck=has(order.to_vote & ~order.unseen & ~s.announced, district),
        is_held=holder != NOBODY,
        worth=a.district_worth[district] - 1.0,
        no_postponing=s.postponed[district] >= r.postponements,
        parties=size(s.present[district]) / 2.0 - 1.0,
        most=seen.first[district] / 2.0 - 1.0,
        value=2.0 * seen.value[district],
        held_value=2.0 * held,
        upset=2.0 * (seen.value[district] - held) * (holder != NOBODY),
        near_announced=size(near & s.announced),
        near_to_vote=size(near & order.to_vote) / 2.0,
        far_announced=size(far & s.announced) / 2.0,
        house_8=house_input(s, r, 8, s.seat, district),
    )
    write(pad.net.cells, network.DISTRICT_IN, pad.net.rows[network.DISTRICTS], inputs)
    pad.net.rows[network.DISTRICTS] += 1


@inlined
def _find_scored(s: Record, r: Record, seen: Record) -> None:
    """The parties that this decision could bring to each district, or take from it."""
    seen.concerned = (1 << r.districts) - 1
    if s.phase == CARRYING:
        seen.concerned = carry_targets(s, r) | 1 << s.district
    for district in range(r.districts):
        if s.phase == PLACING:
            seen.scored[district] = placeable(s, r)
        elif s.phase == CARRYING:
            seen.scored[district] = carriable(s, r) * has(seen.concerned, district)
        else:
            seen.scored[district] |= s.present[district] | recruitable(s, r, district)
            if super_joker.targets(s, r, kinds.SUPER_RECRUIT) and has(s.announced, district):
                seen.scored[district] |= placeable(s, r)
            targets = move_targets(s, r, district)
            while targets:
                seen.scored[first(targets)] |= movable(s, r, district)
                targets &= targets - 1


@kernel
def write_city(s: Record, r: Record, a: Record, pad: Record) -> None:
    """In each district concerned, a party gets a row if it is there or could be brought."""
    net, seen = pad.net, pad.situation
    _weigh_districts(s, r, a, pad)
    _find_scored(s, r, seen)
    locate_militants(s, r, seen)
    net.rows[network.PAIRS], net.rows[network.DISTRICTS] = 0, 0
    for unscored in range(2):
        net.rows[network.SCORED] = net.rows[network.PAIRS]
        for district in range(r.districts):
            scored = seen.scored[district]
            parties = s.present[district] & ~scored if unscored else scored
            parties *= has(seen.concerned, district)
            while parties:
                _write_pair(s, r, a, pad, district, first(parties))
                parties &= parties - 1
    for district in range(r.districts):
        if has(seen.concerned, district):
            _write_district(s, r, a, pad, district)
