"""How the rules and a game are laid out in memory.

In every kernel `s` is a game's STATE and `r` its RULES.
Seats, parties and districts count from 0 here. A "set" is a bit mask over them.
"""

from typing import Any, TypeAlias

import numpy as np

from sim.limits import MAX_CARDS, MAX_DISTRICTS, MAX_PARTIES, MAX_VALUE

Record: TypeAlias = Any  # one element of a structured array, with its fields as attributes
Array: TypeAlias = Any
Key: TypeAlias = Any  # a uint64 that seeds random draws

D, P = MAX_DISTRICTS, MAX_PARTIES
NOBODY = -1

# Phases. The first four wait for a decision; the next three are steps that need none.
ELECTION, MOVEMENT, CARRYING, PLACING, COUNT, ANNOUNCING, ROUND_OVER, GAME_OVER = range(8)
AUTOMATIC = (COUNT, ANNOUNCING, ROUND_OVER)

# What `s.fault` can hold. Only an edited rule, or an agent that ignores one, leads to a fault.
NO_FAULT, UNKNOWN_KIND, NO_ACTION, ILLEGAL_ACTION, AGENDA_FULL, DECK_FULL, ENDLESS = range(7)

RULES = np.dtype(
    [
        ("deal_key", "u8"),  # hash of the set-up rules: equal keys share deals
        ("neighbours", "i8", D),  # set of districts
        ("super_move_targets", "i8", D),  # set of districts in range
        ("first_road", "i4", D + 1),  # how many neighbours the earlier districts have in all
        ("players", "i4"),
        ("parties", "i4"),
        ("districts", "i4"),
        ("starting_militants", "i4"),
        ("supply", "i4"),
        ("districts_per_round", "i4"),
        ("movement_turns", "i4"),  # laps x players
        ("card_turns", "i4"),
        ("joker_value", "i4"),
        ("postponements", "i4"),
        ("max_rounds", "i4"),
        ("main_points", "i4"),
        ("ally_points", "i4"),
        ("militants_per_move", "i4"),
        ("majority", "i4"),  # here and in the next two, 0 stands for none
        ("super_move_militants", "i4"),
        ("super_joker_uses", "i4"),
        ("super_recruit_count", "i4"),
        ("super_ballot_value", "i4"),
        ("super_joker_seats", "i4"),  # set of seats; empty with the option off
        ("super_joker_effects", "i4"),  # set of action kinds
        ("full_hand", "i4"),  # set of slots of the sorted hand
        ("distinct_cards", "i4"),  # set of the first slot of each value
        ("slots_of_value", "i4", 2 * MAX_VALUE + 1),  # sets, indexed by value + MAX_VALUE
        ("super_joker_takes_turn", "?"),
        ("re_election_in_deck", "?"),
        ("cards_stay_out", "?"),
        ("floor_totals", "?"),
        ("militants_break_ties", "?"),
        ("announce_late", "?"),
        ("recruit_anywhere", "?"),
        ("no_recruiting", "?"),
        ("open_goals", "?"),
        ("cards_face_up", "?"),
        ("joker_returns_at_once", "?"),
        ("positive_scores_only", "?"),
        ("snake_order", "?"),
        ("starter_by_lot", "?"),
        ("militants_break_shared_wins", "?"),
        ("super_move_one_party", "?"),
        ("long_observation", "?"),  # only `observe` reads it
        ("district_points", "i1", D),
        ("card_value", "i1", MAX_CARDS),
        ("opinion", "i1", (D, P)),  # the vignettes; all 0 with the option off
    ],
    align=True,
)

STATE = np.dtype(
    [
        ("chance", "u8"),  # HIDDEN: the game's own random stream
        ("announced", "i8"),  # set of districts still to vote this round
        ("in_deck", "i8"),  # set of districts
        ("represented", "i8"),  # set of districts
        ("decisions", "i4"),
        ("face_down_since", "i4"),  # cards of earlier decisions have been turned up
        ("phase", "i4"),
        ("fault", "i4"),
        ("round_number", "i4"),  # from 1
        ("starter", "i4"),
        ("turns_left", "i4"),  # in this phase or election, counting the current one
        ("steps", "i4"),  # militants carried so far, or still to place
        ("in_reserve", "i4"),  # set of parties
        ("jokers", "i4"),  # set of seats that hold theirs
        ("super_jokers", "i4"),  # set of seats that hold theirs
        ("super_jokers_lost", "i4"),  # set of seats
        ("agenda_size", "i4"),
        ("agenda_done", "i4"),
        ("deck_top", "i4"),
        ("deck_size", "i4"),
        ("deck_unseen", "i4"),  # how many top cards were never announced
        # These two are unsigned, which spares the many lookups by them a test for a negative index.
        ("seat", "u1"),  # to act
        ("district", "u1"),  # the one voting, or the one being carried from
        ("is_super_move", "?"),  # whether what is being carried is one
        ("last_carried", "i1"),  # party
        ("super_jokers_played", "i1", P),  # by seat, in the whole game
        ("hand", "i2", P),  # HIDDEN: set of slots held
        ("known_hand", "i2", P),  # the hand when cards were last turned up
        ("face_up_total", "i2", P),  # all that lies face up on each party
        ("ballots", "i1", P),  # Super Ballots on each party
        ("face_down", "i1", (P, P)),  # [seat, party]: how many cards
        ("face_down_total", "i1", (P, P)),  # HIDDEN: [seat, party]: their sum
        ("main", "i1", P),  # HIDDEN
        ("ally", "i1", P),  # HIDDEN
        ("reserve", "i1", P),
        ("representatives", "i1", P),  # how many each party has
        ("representative", "i1", D),  # party, or NOBODY
        ("postponed", "i1", D),
        ("agenda", "i1", D),  # this round's elections, in order
        ("deck", "i1", D),  # a ring. HIDDEN: the order of the unseen cards
        ("present", "i2", D),  # set of parties with a militant
        ("militants", "i1", (D, P)),
    ],
    align=True,
)

# One decision as the table saw it, with the districts that might yet vote in its round. Only a
# face-down card's value is hidden.
TURN = np.dtype(
    [("action", "i4"), ("voting", "u4"), ("candidates", "u1"), ("seat", "i1")], align=True
)

# Who holds the city: for certain, or as an agent expects. This is what `scoring.points` scores.
HOLDINGS = np.dtype(
    [
        ("representatives", "f8", P),  # each party's, counted at their districts' points
        ("share", "f8", (D, P)),  # the chance that a district is a party's: 1 or 0 when it is real
    ],
    align=True,
)


def records(dtype: np.dtype, count: int = 1) -> Array:
    """Zeroed records whose fields read as attributes, in Python as in kernels."""
    return np.zeros(count, np.dtype((np.record, dtype)))


def doubled(array: Array) -> Array:
    """A copy with as much room again."""
    larger = np.zeros(2 * len(array) + 1, array.dtype)
    larger[: len(array)] = array
    return larger
