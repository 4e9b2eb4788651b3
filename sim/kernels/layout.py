"""How the rules and a game are laid out in memory.

In every kernel `s` is a game's STATE and `r` its RULES.
Seats, parties and districts count from 0 here. A "set" is a bit mask over them. A card's "rank" is
its place among the different values that the game's cards have, lowest first.
"""

from typing import Any, TypeAlias

import numpy as np

from sim.limits import (
    MAX_CARDS,
    MAX_DISTRICTS,
    MAX_EFFECTS,
    MAX_HOUSE_ACTIONS,
    MAX_HOUSE_CELLS,
    MAX_HOUSE_FILES,
    MAX_HOUSE_SETTINGS,
    MAX_PARTIES,
    MAX_VALUE,
)

Record: TypeAlias = Any  # one element of a structured array, with its fields as attributes
Array: TypeAlias = Any
Key: TypeAlias = Any  # a uint64 that seeds random draws

D, P = MAX_DISTRICTS, MAX_PARTIES
RANKS = 2 * MAX_VALUE + 1
NOBODY, EVERYONE = -1, -2
FOR_GOOD = 99  # a rest that no game outlasts

# Phases. The first four wait for a decision; the next three are steps that need none.
ELECTION, MOVEMENT, CARRYING, PLACING, COUNT, ANNOUNCING, ROUND_OVER, GAME_OVER = range(8)
AUTOMATIC = (COUNT, ANNOUNCING, ROUND_OVER)

# What `s.fault` can hold. Only a house rule, or a mistake in the engine, leads to a fault.
NO_FAULT, UNKNOWN_KIND, NO_ACTION, ILLEGAL_ACTION, AGENDA_FULL, DECK_FULL, ENDLESS = range(7)
HOOK_FAILED, NEGATIVE_COUNT, OUT_OF_RANGE, NO_SUCH_PLACE, NOT_VACANT, ENDLESS_LOOP = range(7, 13)


def record(*fields: tuple[Any, ...]) -> np.dtype:
    """Numpy does not align one inside another, so put it among the widest fields."""
    return np.dtype((np.record, np.dtype(list(fields), align=True)))


HANDS = record(
    ("ranks", "i4", P),  # [seat]: the set of those held
    ("count", "i1", P),  # [seat]; never hidden
    ("copies", "i1", (P, RANKS)),  # [seat, rank]
)
# The shared pile of a `card_deck`. Cards are counted by rank.
PILE = record(
    ("chance", "u8"),  # HIDDEN: its own random stream, which stands for its order
    ("count", "i4"),
    ("cards", "u1", RANKS),  # HIDDEN
    ("discards", "u1", RANKS),
    ("at_most", "u1", (P, RANKS)),  # HIDDEN: [seat, rank]: the last shuffle, less its own draws
    ("draws", "i1", P),  # [seat]: how many it drew in this round
    ("drawn", "i1", (P, MAX_CARDS)),  # HIDDEN: [seat]: their values, in order
)
HOOKS, HOUSE_INPUTS = 11, 9
# What the house rules in force come to. `sim.house.linking` fills it in. A "full kind" tells apart
# the actions that house rules add: see `kinds`.
HOUSE_RULES = record(
    ("hooks", "i8", HOOKS),  # addresses, or 0
    ("restricted", "i8"),  # the set of full kinds that have an `allows` hook
    ("followed", "i8"),  # and of those that have an `after` hook
    ("weighed", "i8"),  # and of those that the hooks may make better or worse for their player
    ("alike", "i8"),  # and of those for which that does not depend on the action's target
    ("choices", "i8", (MAX_HOUSE_ACTIONS, 3)),  # [action]: the sets of its code's three numbers
    ("first_index", "i4", MAX_HOUSE_ACTIONS + 1),  # [action]: see `mask`
    ("phase", "i4", MAX_HOUSE_ACTIONS),
    ("files", "i4"),  # how many, without the vignettes' own
    ("actions", "i4"),
    ("effects", "i4"),
    ("cells", "i4"),
    ("purses", "i4"),  # the states that are a plain count for each seat, such as gold
    ("purse", "i4", MAX_HOUSE_CELLS // P),  # the first cell of each
    ("setting", "i4", MAX_HOUSE_SETTINGS),  # with the districts and parties that hooks name
    ("input", "i4", (HOUSE_INPUTS, 4)),  # where a network finds the state: see `sim.house.inputs`
    # The next three are scratch, which hooks write. They are here so that a game stays unchanged.
    ("line", "i4"),  # that is running
    ("fault", "i4"),
    ("touched", "i4"),  # the set of CITY and CARDS, if a hook has changed them
    ("takes_turn", "i1", MAX_HOUSE_ACTIONS),
    ("names_a_candidate", "i1", MAX_HOUSE_ACTIONS),
    ("names_a_rival", "i1", MAX_HOUSE_ACTIONS),
    ("has_secrets", "?"),
    ("is_uncertain", "?"),  # whether hooks depend on anything that the seat to act cannot see
    ("rolls_dice", "?"),  # whether an action does
    ("sways_counts", "?"),  # whether any but the vignettes' changes a party's score
    ("has_prizes", "?"),  # whether winning a district changes the points that hooks give
    ("seen_by", "i1", MAX_HOUSE_CELLS),  # a seat, NOBODY or EVERYONE
)
CITY, CARDS = 1, 2
HOUSE_STATE = record(
    ("chance", "u8"),  # HIDDEN
    ("rolls", "i4", MAX_HOUSE_FILES),  # HIDDEN: [file]: how many so far
    ("fault_line", "i4"),
    ("free_actions", "i4"),  # in this turn
    ("cell", "i2", MAX_HOUSE_CELLS),  # some may be HIDDEN
)

RULES = record(
    ("deal_key", "u8"),  # hash of the set-up rules: equal keys share deals
    ("house", HOUSE_RULES),
    ("first_hands", HANDS),  # empty with a shared pile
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
    ("super_joker_effects", "i4"),  # set of effects, each by its place in EFFECTS
    ("assassination_militants", "i4"),
    ("majority_bonus", "i4"),
    ("hand_size", "i4"),
    ("ranks", "i4"),  # how many
    ("shared_pile", "?"),
    ("until_pass", "?"),
    ("last_militant_stays", "?"),
    ("latest_breaks_shared_wins", "?"),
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
    ("district_points", "i1", D),
    ("card_value", "i1", RANKS),  # by rank
    ("rank_of", "u1", RANKS),  # by value + MAX_VALUE
    ("card_deck", "u1", RANKS),  # the copies of each rank in the shared pile
    ("uses", "i1", MAX_EFFECTS),  # these three are by effect
    ("cost", "i1", MAX_EFFECTS),
    ("rest", "i1", MAX_EFFECTS),
    ("printed_party", "i1", D),  # of each district's vignette, from 1; all 0 with the option off
    ("printed_opinion", "i1", D),
)

STATE = record(
    ("chance", "u8"),  # HIDDEN: the game's own random stream
    ("house", HOUSE_STATE),
    ("pile", PILE),
    ("hands", HANDS),  # HIDDEN
    ("opening_hands", HANDS),  # as this election opened. HIDDEN if they were drawn
    ("announced", "i8"),  # set of districts still to vote this round
    ("in_deck", "i8"),  # set of districts
    ("represented", "i8"),  # set of districts
    ("decisions", "i4"),
    ("face_down_since", "i4"),  # cards of earlier decisions have been turned up
    ("phase", "i4"),
    ("fault", "i4"),
    ("round_number", "i4"),  # from 1
    ("starter", "i4"),
    ("turns_left", "i4"),  # the fewest in this phase or election, counting the current one
    ("turn", "i4"),  # when voting until all pass: its place in the laps, from 0
    ("passed", "i4"),  # and the set of seats that have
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
    ("effects_played", "i1", (P, MAX_EFFECTS)),  # [seat, effect]
    ("effects_spent", "i1", P),  # [seat]: set of effects
    ("back_in", "i2", P),  # [seat]: the round in which a Super Joker's rest is over
    ("paid", "i2", P),  # [seat]: points, for effects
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
    ("vignette", "i1", (D, P)),  # the state of `sim.house.vignettes`, here for agents to read
    ("elected", "i2"),  # how many Representatives ever were
    ("elected_as", "i2", D),  # each one's place among those, from 1
)

# One decision as the table saw it, with the districts that might yet vote in its round. Only a
# face-down card's value is hidden.
TURN = record(("action", "i4"), ("voting", "u4"), ("candidates", "u1"), ("seat", "i1"))

# Who holds the city: for certain, or as an agent expects. This is what `scoring.points` scores.
HOLDINGS = record(
    ("representatives", "f8", P),  # each party's, counted at their districts' points
    ("heads", "f8", P),  # the same, counted one by one
    ("share", "f8", (D, P)),  # the chance that a district is a party's: 1 or 0 when it is real
)


def records(dtype: np.dtype, count: int = 1) -> Array:
    """Zeroed records whose fields read as attributes, in Python as in kernels."""
    return np.zeros(count, np.dtype((np.record, dtype)))


def doubled(array: Array) -> Array:
    """A copy with as much room again."""
    larger = np.zeros(2 * len(array) + 1, array.dtype)
    larger[: len(array)] = array
    return larger
