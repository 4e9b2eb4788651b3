"""The kernels that the Python API calls. `states` is an array of games, `rules` of one record."""

from sim.kernels import election, knowledge, mask, observation, rounds, scoring
from sim.kernels.bits import has
from sim.kernels.chance import game_key
from sim.kernels.copying import copy_record
from sim.kernels.deal import deal
from sim.kernels.jit import entry, kernel
from sim.kernels.layout import GAME_OVER, NO_ACTION, NOBODY, Array, P, Record
from sim.kernels.legality import count_possible, next_legal
from sim.kernels.pieces import elect


@entry
def deal_games(states: Array, rules: Array, seed: int, first_game: int) -> None:
    r = rules[0]
    for i in range(len(states)):
        deal(states[i], r, game_key(r.deal_key, seed, first_game + i))


@kernel
def _list_legal(s: Record, r: Record, actions: Array) -> int:
    """Write as many of the legal actions as fit. Returns how many there are."""
    count, (action, n) = 0, next_legal(s, r, 0)
    while action >= 0:
        if count < len(actions):
            actions[count] = action
        elif not r.house.restricted:
            return count_possible(s, r)
        count, (action, n) = count + 1, next_legal(s, r, n)
    if count == 0 and s.phase != GAME_OVER and not s.fault:
        s.fault = NO_ACTION
    return count


@entry
def list_legal(states: Array, rules: Array, actions: Array) -> int:
    """Fill each game's row of `actions` as far as it can. Returns the width that is needed."""
    widest = 0
    for i in range(len(states)):
        widest = max(widest, _list_legal(states[i], rules[0], actions[i]))
    return widest


@entry
def is_among(actions: Array, action: int) -> bool:
    found = False
    for n in range(len(actions)):
        found |= actions[n] == action
    return found


@entry
def act(states: Array, rules: Array, history: Array, tallies: Array, action: int) -> bool:
    """Returns False, having done nothing, if `history` is too short."""
    if not knowledge.remember(history, states[0], rules[0], action):
        return False
    observation.add_to_tally(tallies[0], states[0], action)
    rounds.act(states[0], rules[0], action)
    return True


@entry
def proceed(states: Array, rules: Array) -> None:
    for i in range(len(states)):
        rounds.proceed(states[i], rules[0])


@entry
def apply_all(states: Array, rules: Array, tallies: Array, actions: Array) -> None:
    for i in range(len(states)):
        if states[i].phase != GAME_OVER:
            observation.add_to_tally(tallies[i], states[i], actions[i])
            rounds.apply(states[i], rules[0], actions[i])


@entry
def sums(states: Array, rules: Array, totals: Array, scores: Array) -> tuple[int, int]:
    """Each candidate's total without its vignette, and its score, in the count about to be made.

    Returns the sets of the candidates and of their leaders.
    """
    s, r = states[0], rules[0]
    for party in range(r.parties):
        if has(election.candidates(s, r, s.district), party):
            total = election.counted_total(s, r, party)
            totals[party] = total - s.vignette[s.district, party]
            scores[party] = election.counted_score(s, r, party, total)
    return election.candidates(s, r, s.district), election.leaders(s, r, True, True)


@entry
def has_ended(states: Array, rules: Array) -> bool:
    return scoring.has_ended(states[0], rules[0])


@entry
def standings(states: Array, rules: Array, held: Array, points: Array, shares: Array) -> None:
    for i in range(len(states)):
        scoring.score_game(held[0], states[i], rules[0], points[i], shares[i])


@entry
def supposed_standings(
    scratch: tuple[Array, Array],
    rules: Array,
    cities: tuple[Array, Array, Array, Array],
    points: Array,
    shares: Array,
) -> None:
    """`standings` for games of which only the holders, the goals and the costs paid are known."""
    s, held, r = scratch[0][0], scratch[1][0], rules[0]
    holders, mains, allies, paid = cities
    for i in range(len(holders)):
        s.represented = 0
        for party in range(P):
            s.representatives[party] = 0
        for district in range(r.districts):
            s.representative[district] = NOBODY
            if holders[i, district] != NOBODY:
                elect(s, district, holders[i, district])
                s.elected = s.elected_as[district] = 0  # their order is not known
        for seat in range(r.players):
            s.main[seat], s.ally[seat] = mains[i, seat], allies[i, seat]
            s.paid[seat] = paid[i, seat]
        scoring.score_game(held, s, r, points[i], shares[i])


@entry
def round_standings(
    scratch: tuple[Array, Array],
    rules: Array,
    goals: tuple[Array, Array],
    counts: Array,
    elections: tuple[Array, Array, Array, Array],
    holders: Array,
    points: Array,
) -> None:
    """From each game's `counts[game]` elections: its last holders, and its points by round."""
    s, held, r = scratch[0][0], scratch[1][0], rules[0]
    mains, allies = goals
    held_in, districts, winners, removed = elections
    first = 0
    for game in range(len(counts)):
        for seat in range(r.players):
            s.main[seat], s.ally[seat] = mains[game, seat], allies[game, seat]
        scoring.hold_nothing(held, r)
        end, counted, next_removal = first + counts[game], first, 0
        for number in range(1, len(points) + 1):
            while counted < end and held_in[counted] <= number:
                if winners[counted] != NOBODY:
                    scoring.hold(held, r, districts[counted], winners[counted], 1.0)
                counted += 1
            if number >= next_removal:
                next_removal = len(points) + 1
                for i in range(first, end):
                    if removed[i] == number and winners[i] != NOBODY:
                        scoring.hold(held, r, districts[i], winners[i], -1.0)
                    if number < removed[i] < next_removal:
                        next_removal = removed[i]
            for seat in range(r.players):
                points[number - 1, seat, game] = round(scoring.points(held, s, r, seat))
        for i in range(first, end):
            if winners[i] != NOBODY and not removed[i]:
                holders[districts[i], game] = winners[i]
        first = end


@entry
def show(states: Array, rules: Array, history: Array, viewer: int, seen: Array, told: Array) -> int:
    """Copy what a viewer knows of a game and of its history. Returns the history's length."""
    copy_record(seen[0], states[0])
    knowledge.hide(seen[0], rules[0], viewer)
    knowledge.retell(history, states[0], rules[0], viewer, told)
    return states[0].decisions


@entry
def encoding_sizes(rules: Array) -> tuple[int, int]:
    """The lengths of an observation and of a mask."""
    return observation.observation_size(rules[0]), mask.index_count(rules[0])


@entry
def observe(states: Array, rules: Array, tallies: Array, viewers: Array, out: Array) -> None:
    for i in range(len(states)):
        observation.observe(states[i], rules[0], tallies[i], viewers[i], out[i])


@entry
def legal_masks(states: Array, rules: Array, masks: Array, codes: Array) -> None:
    for i in range(len(states)):
        mask.legal_mask(states[i], rules[0], masks[i], codes[i])
