"""The gradient of the reader's, the critic's and the policy's losses, over some recorded games.

It is an on-policy actor-critic with a centralised critic. Each game is replayed twice. The first
pass has the critic value every position, which gives the lambda-returns. The second pass learns
from a sample of the positions, now that the secrets and the result are known.
"""

from agents.learned import network
from agents.learned.backward import backward, clear_deltas
from agents.learned.credit import step_advantage
from agents.learned.critic import criticise
from agents.learned.losses import ON_AVERAGE, policy_loss, reader_loss, value_loss
from agents.learned.policy import draw_offer, is_idle
from agents.learned.reading import catch_up, guess
from agents.runtime.guide import score_actions
from agents.runtime.jit import entry
from sim.kernels.bits import has
from sim.kernels.chance import TRAINING_STREAM, draw, fraction, game_key
from sim.kernels.deal import deal
from sim.kernels.jit import inlined, kernel
from sim.kernels.knowledge import remember
from sim.kernels.layout import ELECTION, Array, Key, P, Record, record
from sim.kernels.rounds import apply, is_automatic, is_mid_turn, proceed
from sim.kernels.scoring import real_holdings, share_win

# A recorded game: the sets of seats that learn and that scripts play, and where its actions lie.
GAME = record(("learners", "i8"), ("scripted", "i8"), ("first_action", "i8"), ("actions", "i8"))
# One decision of the game in hand. All but the last field are by seat.
POSITION = record(
    ("value", "f8", P),  # the critic's
    ("policy_return", "f8", P),  # the lambda-return that the advantage is taken from
    ("value_target", "f8", P),  # the lambda-return that the critic learns
    ("is_valued", "i8"),  # if it is not, the last position that was stands for it
)
_VALUE_LAMBDA = 0.97
_VALUE_SAMPLE = 0.08  # neighbouring positions teach the critic and the reader much the same
# Importance sampling: a decision with a small advantage is seldom learnt from, and counts for more.
_LEAST_SAMPLE, _LARGE_ADVANTAGE = 0.12, 0.12
_STEP_SAMPLE = 0.5  # of a turn's steps, whose advantage is not known until they are sampled

Context = tuple[Record, Record, Record, Record]  # `s`, `r`, `a` and `pad`
Arrays = tuple[Array, Array, Array, Array]  # the weights, their transpose, deltas and gradient


@kernel
def _start(s: Record, r: Record, pad: Record, key: Key) -> None:
    deal(s, r, key)
    while is_automatic(s):
        proceed(s, r)
    pad.reading.noted = 0


@inlined
def _value_positions(
    context: Context, weights: Array, history: Array, actions: Array, positions: Array
) -> None:
    """Replay a game, and leave its result in `pad.result`."""
    s, r, a, pad = context
    election = -1
    for t in range(len(actions)):
        # The critic is a poor judge of a turn that is half made. `credit` sees to its steps.
        positions[t].is_valued = not (is_idle(s, r) or is_mid_turn(s))
        if positions[t].is_valued:
            catch_up(s, r, a, weights, pad, history)
            criticise(s, r, a, weights, pad, election != s.face_down_since)
            election = s.face_down_since if s.phase == ELECTION else -1
        for seat in range(r.players):
            positions[t].value[seat] = pad.result[seat]
        remember(history, s, r, actions[t])
        apply(s, r, actions[t])
    real_holdings(pad.judgement.held, s, r)
    share_win(pad.judgement.held, s, r, pad.result)


@inlined
def _lambda_returns(r: Record, loss: Record, positions: Array, result: Array) -> None:
    """The only reward is the share of the win, and nothing is discounted."""
    for seat in range(r.players):
        policy_return = value_target = result[seat]
        for t in range(len(positions) - 1, -1, -1):
            here = positions[t]
            here.policy_return[seat], here.value_target[seat] = policy_return, value_target
            if here.is_valued:
                policy_return += (1.0 - loss.gae_lambda) * (here.value[seat] - policy_return)
                value_target += (1.0 - _VALUE_LAMBDA) * (here.value[seat] - value_target)


@inlined
def _learn_value_and_reader(context: Context, arrays: Arrays, loss: Record, here: Record) -> None:
    s, r, a, pad = context
    weights, turned, deltas, gradient = arrays
    criticise(s, r, a, weights, pad, True)
    value_loss(s, r, pad, loss, deltas, here.value_target)
    for part in (network.CONTEST, network.OUTLOOK, network.COUNTING, network.CRITIC_TRUNK):
        if part != network.COUNTING or s.phase == ELECTION:
            backward(pad.net, deltas, turned, gradient, part)
    for seat in range(r.players):
        guess(s, r, a, weights, pad, seat)
        reader_loss(s, r, pad, deltas, seat)
        backward(pad.net, deltas, turned, gradient, network.READER)


@inlined
def _learn_policy(
    context: Context,
    arrays: Arrays,
    loss: Record,
    history: Array,
    actions: Array,
    here: Record,
    key: Key,
) -> None:
    s, r, a, pad = context
    weights, turned, deltas, gradient = arrays
    taken, other = actions[s.decisions] + 0, ON_AVERAGE
    advantage = here.policy_return[s.seat] - here.value[s.seat]
    if loss.imitating:
        advantage = _LARGE_ADVANTAGE
    is_step = is_mid_turn(s) and not loss.imitating
    sample = min(_LEAST_SAMPLE + abs(advantage) / _LARGE_ADVANTAGE, 1.0)
    if is_step:
        sample = _STEP_SAMPLE
    if fraction(draw(key, 0)) >= sample:
        return
    catch_up(s, r, a, weights, pad, history)
    score_actions(s, r, a, weights, pad)
    if is_step:
        other, advantage = draw_offer(pad, 1.0, draw(key, 1)), 0.0
        if other != taken:
            advantage = step_advantage(s, r, a, weights, pad, actions, other, draw(key, 2))
            score_actions(s, r, a, weights, pad)  # the other turn has overwritten the net
    head = network.VOTING if s.phase == ELECTION else network.MOVING
    clear_deltas(pad.net, deltas, network.TRUNK)
    clear_deltas(pad.net, deltas, head)
    policy_loss(context, loss, deltas, (taken, other, advantage), 1.0 / sample)
    backward(pad.net, deltas, turned, gradient, head)
    backward(pad.net, deltas, turned, gradient, network.TRUNK)


@entry
def add_gradient(
    packed: tuple[Array, Array, Array, Array],
    seed: int,
    first_game: int,
    recorded: tuple[Array, Array],
    scratch: tuple[Array, Array, Array, Array, Array],
    losses: Array,
    gradient: Array,
) -> None:
    """Add to `gradient`. `recorded` is a GAME for each game, and all their actions."""
    rules, agents, weights, turned = packed
    games, codes = recorded
    states, history, pads, positions, deltas = scratch
    s, r, a, pad, loss = states[0], rules[0], agents[0], pads[0], losses[0]
    context, arrays = (s, r, a, pad), (weights, turned, deltas, gradient)
    for i in range(len(games)):
        game, key = games[i], game_key(r.deal_key, seed, first_game + i)
        actions = codes[game.first_action : game.first_action + game.actions]
        pad.critique.strangers, pad.critique.scripted = ~game.learners, game.scripted
        _start(s, r, pad, key)
        _value_positions(context, weights, history, actions, positions)
        _lambda_returns(r, loss, positions[: len(actions)], pad.result)
        for district in range(r.districts):
            loss.holder[district] = s.representative[district]

        _start(s, r, pad, key)
        for t in range(len(actions)):
            if not is_idle(s, r):
                lots = draw(draw(key, TRAINING_STREAM), t)
                if fraction(draw(lots, 0)) < _VALUE_SAMPLE:
                    catch_up(s, r, a, weights, pad, history)
                    _learn_value_and_reader(context, arrays, loss, positions[t])
                if has(game.learners, s.seat):
                    here = positions[t]
                    _learn_policy(context, arrays, loss, history, actions, here, draw(lots, 1))
            apply(s, r, actions[t])
