"""What some recorded games teach: the gradient of the reader's, critic's and policy's losses.

A game is gone over twice. The first time the critic values each position. The second time a sample
of the positions is learnt from, now that the secrets and the result are known.
"""

import math

from agents.learned import network
from agents.learned.backward import backward, clear_slopes
from agents.learned.critic import criticise
from agents.learned.forward import cell
from agents.learned.policy import is_idle, work_out_odds
from agents.learned.reading import ALLY_ROLE, MAIN_ROLE, catch_up, guess
from agents.runtime.guide import score_actions
from agents.runtime.jit import entry
from sim.kernels.bits import has
from sim.kernels.chance import LESSON_STREAM, draw, fraction, game_key
from sim.kernels.deal import deal
from sim.kernels.jit import inlined, kernel
from sim.kernels.knowledge import remember
from sim.kernels.layout import CARRYING, ELECTION, PLACING, Array, D, P, Record, record
from sim.kernels.rounds import apply, is_automatic, proceed
from sim.kernels.scoring import real_holdings, share_win
from sim.kernels.super_joker import plays_super_joker

# How to learn, and some scratch.
LESSON = record(
    ("imitating", "i8"),  # learn to make the recorded choices, good or bad
    ("patience", "f8"),  # how much of a later position's value counts for a decision: lambda
    ("variety", "f8"),  # the price of a nat of certainty, in wins
    ("practice", "f8"),  # how hard an effect of the Super Joker is kept from dying out
    ("holder", "i8", D),  # at the end of the game in hand
    ("count", "f8", 16),  # [kind]: of the offers
    ("chance", "f8", 16),  # [kind]
)
GAME = record(("pupils", "i8"), ("scripted", "i8"), ("first_action", "i8"), ("actions", "i8"))
# For each decision and seat: the critic's value, and where the game went from there.
POSITION = record(
    ("value", "f8", P), ("worth", "f8", P), ("target", "f8", P), ("is_passed_over", "i8")
)
_NEGLIGIBLE = 1e-3  # a slope that is left at zero spares `backward` its row
# Raising all the scores alike changes no choice, so they would drift until a long training broke.
_FREE_DRIFT, _ANCHOR = 16.0, 1e-3
_CRITIC_PATIENCE = 0.97
_CRITIC_SAMPLE = 0.08  # neighbouring positions teach the critic and the reader much the same
# A decision that changed little is seldom learnt from, and then counts for more.
_LEAST_SAMPLE, _TELLING = 0.12, 0.12


@kernel
def _start(s: Record, r: Record, pad: Record, seed: int, number: int) -> None:
    deal(s, r, game_key(r.deal_key, seed, number))
    while is_automatic(s):
        proceed(s, r)
    pad.reading.noted = 0


@inlined
def _look_back(r: Record, lesson: Record, positions: Array, decisions: int, result: Array) -> None:
    """A decision is worth a blend of the values that followed it."""
    for seat in range(r.players):
        worth = target = result[seat]
        for t in range(decisions - 1, -1, -1):
            here = positions[t]
            here.worth[seat], here.target[seat] = worth, target
            if not here.is_passed_over:
                worth += (1.0 - lesson.patience) * (here.value[seat] - worth)
                target += (1.0 - _CRITIC_PATIENCE) * (here.value[seat] - target)


@inlined
def _teach_reader(s: Record, r: Record, pad: Record, slopes: Array, seat: int) -> None:
    clear_slopes(pad.net, slopes, network.READER)
    for party in range(r.parties):
        main, ally = pad.reading.main[seat, party], pad.reading.ally[seat, party]
        slopes[cell(network.GUESS_OUT, party, MAIN_ROLE)] = main - (party == s.main[seat])
        slopes[cell(network.GUESS_OUT, party, ALLY_ROLE)] = ally - (party == s.ally[seat])


@inlined
def _teach_critic(
    s: Record, r: Record, pad: Record, lesson: Record, slopes: Array, here: Record
) -> None:
    critique, row = pad.critique, 0
    for part in (network.CRITIC_TRUNK, network.COUNTING, network.OUTLOOK, network.CONTEST):
        clear_slopes(pad.net, slopes, part)
    for district in range(r.districts):
        is_voting = s.phase == ELECTION and district == s.district
        for party in range(r.parties * has(critique.unsettled, district)):
            slope = critique.holder[district, party] - (lesson.holder[district] == party)
            if is_voting:
                slopes[cell(network.COUNT_OUT, party, 0)] = slope
            else:
                slopes[cell(network.OUTLOOK_OUT, row, 0)] = 0.5 * slope
            row += 1
    for seat in range(r.players):
        slopes[cell(network.WIN_OUT, seat, 0)] = pad.result[seat] - here.target[seat]


@inlined
def _teach_policy(
    pad: Record, lesson: Record, slopes: Array, taken: int, gain: float, weight: float
) -> None:
    """Towards the action taken by its `gain`, and a little towards even odds for each kind."""
    offers, odds, total = pad.offers, pad.net.odds, work_out_odds(pad, 1.0)
    for kind in range(len(lesson.count)):
        lesson.count[kind] = lesson.chance[kind] = 0.0
    mean = 0.0
    for i in range(offers.count):
        odds[i] /= total
        lesson.count[offers.action[i] & 15] += 1.0
        lesson.chance[offers.action[i] & 15] += odds[i]
        mean += odds[i] * offers.score[i]
    effects, drift = 0, offers.best - min(max(offers.best, -_FREE_DRIFT), _FREE_DRIFT)
    for kind in range(len(lesson.count)):
        if lesson.count[kind]:
            effects += plays_super_joker(kind)
            lesson.count[kind] = math.log(lesson.count[kind])
            mean += lesson.chance[kind] * lesson.count[kind]
    for i in range(offers.count):
        kind = offers.action[i] & 15
        slope = gain * (odds[i] - (offers.action[i] == taken))
        slope += lesson.variety * odds[i] * (offers.score[i] + lesson.count[kind] - mean)
        slope += _ANCHOR * odds[i] * drift
        is_effect = plays_super_joker(kind)
        slope += lesson.practice * odds[i] * (effects - is_effect / lesson.chance[kind])
        for summand in range(2 * (is_effect or abs(slope) > _NEGLIGIBLE * abs(gain))):
            slopes[pad.net.summands[i, summand]] += weight * slope


@entry
def learn_from(
    table: tuple[Array, Array, Array, Array],
    seed: int,
    first_game: int,
    recorded: tuple[Array, Array],
    scratch: tuple[Array, Array, Array, Array, Array],
    lessons: Array,
    gradient: Array,
) -> None:
    """Add to `gradient`. `recorded` is a GAME for each game, and all their actions."""
    rules, agents, weights, turned = table
    games, codes = recorded
    states, history, pads, positions, slopes = scratch
    s, r, a, pad, lesson = states[0], rules[0], agents[0], pads[0], lessons[0]
    net = pad.net
    for i in range(len(games)):
        game = games[i]
        actions = codes[game.first_action : game.first_action + game.actions]
        pad.critique.strangers, pad.critique.scripted = ~game.pupils, game.scripted
        _start(s, r, pad, seed, first_game + i)
        election = -1
        for t in range(len(actions)):
            # The critic cannot tell what a half-made turn is worth, so its start stands for it.
            positions[t].is_passed_over = is_idle(s, r) or s.phase in (CARRYING, PLACING)
            if not positions[t].is_passed_over:
                catch_up(s, r, a, weights, pad, history)
                criticise(s, r, a, weights, pad, election != s.face_down_since)
                election = s.face_down_since if s.phase == ELECTION else -1
            for seat in range(r.players):
                positions[t].value[seat] = pad.result[seat]
            remember(history, s, r, actions[t])
            apply(s, r, actions[t])
        real_holdings(pad.judgement.held, s, r)
        share_win(pad.judgement.held, s, r, pad.result)
        _look_back(r, lesson, positions, len(actions), pad.result)
        for district in range(r.districts):
            lesson.holder[district] = s.representative[district]

        _start(s, r, pad, seed, first_game + i)
        key = draw(game_key(r.deal_key, seed, first_game + i), LESSON_STREAM)
        for t in range(len(actions)):
            here, ticket = positions[t], draw(key, t)
            if not is_idle(s, r) and fraction(draw(ticket, 0)) < _CRITIC_SAMPLE:
                catch_up(s, r, a, weights, pad, history)
                criticise(s, r, a, weights, pad, True)
                _teach_critic(s, r, pad, lesson, slopes, here)
                for part in (
                    network.CONTEST,
                    network.OUTLOOK,
                    network.COUNTING,
                    network.CRITIC_TRUNK,
                ):
                    if part != network.COUNTING or s.phase == ELECTION:
                        backward(net, slopes, turned, gradient, part)
                for seat in range(r.players * (not r.open_goals)):
                    guess(r, a, weights, pad, seat)
                    _teach_reader(s, r, pad, slopes, seat)
                    backward(net, slopes, turned, gradient, network.READER)
            gain = _TELLING if lesson.imitating else here.worth[s.seat] - here.value[s.seat]
            sample = min(_LEAST_SAMPLE + abs(gain) / _TELLING, 1.0)
            is_pupil = has(game.pupils, s.seat) and not is_idle(s, r)
            is_scored = not has(a.unscored, actions[t] & 15)
            if is_pupil and is_scored and fraction(draw(ticket, 1)) < sample:
                catch_up(s, r, a, weights, pad, history)
                score_actions(s, r, a, weights, pad)
                head = network.VOTING if s.phase == ELECTION else network.MOVING
                clear_slopes(net, slopes, network.TRUNK)
                clear_slopes(net, slopes, head)
                _teach_policy(pad, lesson, slopes, actions[t], gain, 1.0 / sample)
                backward(net, slopes, turned, gradient, head)
                backward(net, slopes, turned, gradient, network.TRUNK)
            apply(s, r, actions[t])
