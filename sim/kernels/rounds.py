"""The order of play: what an action does, and the steps that need no decision."""

from sim.kernels import carrying, election, hooks, house, kinds, movement, super_joker, turns
from sim.kernels.announcing import announce
from sim.kernels.bits import has, seldom
from sim.kernels.cards import hands_for_round
from sim.kernels.effects.recruit import place
from sim.kernels.holding import return_super_jokers
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import (
    ANNOUNCING,
    CARRYING,
    COUNT,
    ELECTION,
    ENDLESS,
    GAME_OVER,
    MOVEMENT,
    NO_ACTION,
    PLACING,
    ROUND_OVER,
    UNKNOWN_KIND,
    Record,
)
from sim.kernels.legality import next_legal
from sim.kernels.scoring import has_ended, is_last_round
from sim.limits import MAX_FREE_ACTIONS


@inlined
def is_mid_turn(s: Record) -> bool:
    return s.phase == CARRYING or s.phase == PLACING


@inlined
def points_at_once(s: Record, r: Record, action: int) -> int:
    """What a legal action adds to its player's points, apart from any Representative."""
    if super_joker.plays_super_joker(action):
        return -r.cost[(action & 15) - kinds.FIRST_EFFECT]
    return 0


@inlined
def _open_next_election(s: Record, r: Record) -> None:
    if s.agenda_done >= s.agenda_size:
        s.phase = ROUND_OVER
        return
    s.district = s.agenda[s.agenda_done]
    s.seat, s.turns_left, s.turn, s.passed = s.starter, r.card_turns, 0, 0
    s.phase = ELECTION if election.candidates(s, r, s.district) and r.card_turns else COUNT


@inlined
def _end_movement(s: Record, r: Record) -> None:
    if r.announce_late:
        s.phase = ANNOUNCING
    else:
        _open_next_election(s, r)


@kernel
def _end_open_turn(s: Record, r: Record, action: int) -> None:
    """In an election that goes on until all have passed."""
    if action == kinds.PASS:
        s.passed |= 1 << s.seat
        s.turns_left -= 1
    if s.turns_left:
        s.turn, s.seat = turns.next_voter(s, r, s.turn)
    else:
        s.phase = COUNT


@inlined
def _end_turn(s: Record, r: Record, action: int) -> None:
    if turns.goes_on_until_all_pass(s, r):
        _end_open_turn(s, r, action)
        return
    s.seat = turns.next_seat(s, r, s.seat, s.turns_left)
    s.turns_left -= 1
    if s.turns_left == 0:
        if s.phase == ELECTION:
            s.phase = COUNT
        else:
            _end_movement(s, r)


@kernel
def _begin_round(s: Record, r: Record) -> None:
    s.round_number += 1
    s.agenda_size = s.agenda_done = 0
    if not r.announce_late:
        announce(s, r)
    s.seat = s.starter = turns.starter(s, r)
    hands_for_round(s, r)
    election.return_jokers(s, r)
    return_super_jokers(s, r)
    s.phase, s.turns_left = MOVEMENT, r.movement_turns
    hooks.tell(s, r, hooks.ROUND_START, 0, 0)
    if s.turns_left == 0:
        _end_movement(s, r)


@inlined
def handle(s: Record, r: Record, action: int) -> bool:
    """Hand an action to its kind's handler, commonest first. Returns whether the turn is over."""
    kind, _, _, _ = kinds.decode(action)
    if kind == kinds.CARD:
        return election.play_card(s, r, action)
    if kind == kinds.MOVE:
        return movement.move(s, r, action)
    if kind == kinds.JOKER:
        return election.play_joker(s, r, action)
    if kind == kinds.RECRUIT:
        return movement.recruit(s, r, action)
    if kind == kinds.PASS:
        return True
    if kinds.FIRST_EFFECT <= kind < kinds.FIRST_HOUSE_KIND:
        return super_joker.play_effect(s, r, action)
    if kind == kinds.CARRY:
        return carrying.carry(s, r, action)
    if kind == kinds.STOP:
        return carrying.stop(s, r, action)
    if kind == kinds.PLACE:
        return place(s, r, action)
    if action >= 0 and kinds.house_number(action) < r.house.actions:
        return house.play(s, r, action)
    s.fault = s.fault or (UNKNOWN_KIND if action >= 0 else NO_ACTION)
    return False


@kernel
def _follow(s: Record, r: Record, action: int, is_over: bool) -> bool:
    """What house rules do after an action. Returns whether the turn is then over."""
    if not s.fault and has(r.house.followed, kinds.full_kind(action)):
        hooks.tell(s, r, hooks.AFTER, action, 0)
    if is_mid_turn(s):
        step, _ = next_legal(s, r, 0)
        if step < 0 or step == kinds.STOP:  # which comes last
            is_over = r.super_joker_takes_turn or (s.phase == CARRYING and not s.is_super_move)
            s.phase = MOVEMENT
    s.house.free_actions = 0 if is_over else s.house.free_actions + 1
    if s.house.free_actions > MAX_FREE_ACTIONS:
        s.fault = ENDLESS
    return is_over


@inlined
def act(s: Record, r: Record, action: int) -> None:
    """Take a legal action, stopping before any count or new round that follows."""
    s.decisions += 1
    is_over = handle(s, r, action)
    if seldom(r.house.files > 0):
        is_over = _follow(s, r, action, is_over)
    if is_over:
        _end_turn(s, r, action)


@inlined
def is_automatic(s: Record) -> bool:
    """Whether the game's next step needs no decision."""
    return COUNT <= s.phase <= ROUND_OVER


@kernel
def proceed(s: Record, r: Record) -> None:
    """Take one automatic step: a count, a late announcement, a new round or the end."""
    if s.phase == COUNT:
        election.count(s, r)
        _open_next_election(s, r)
    elif s.phase == ANNOUNCING:
        announce(s, r)
        _open_next_election(s, r)
    elif s.round_number and (has_ended(s, r) or is_last_round(s, r)):
        s.phase = GAME_OVER
    else:
        _begin_round(s, r)


@kernel
def apply(s: Record, r: Record, action: int) -> None:
    """Take a legal action and play on to the next decision, or the end."""
    act(s, r, action)
    while is_automatic(s):
        proceed(s, r)
