"""The shape of the network: the reader, the policy and the critic.

Inputs may be added freely: see `named`. Any other change here leaves stored weights unreadable.
"""

from agents.learned import named
from agents.learned.layers import Plan, for_kernels
from sim.limits import MAX_CARDS, MAX_DISTRICTS, MAX_PARTIES

_D, _P = MAX_DISTRICTS, MAX_PARTIES
# Kinds of row. A pair is a party in a district; the SCORED ones, which an action names, come first.
# A stake is an opponent's in a party, and a duel is between two seats.
ONE, SEATS, PARTIES, STAKES, CANDIDATES, PLAYS, DISTRICTS, TARGETS, SCORED, PAIRS, DUELS = range(11)
_MOST_ROWS = [1, _P, _P, _P * _P, _P, _P * (MAX_CARDS + 2), _D, _D, _D * _P, _D * _P, _P * _P]
# How many rows of each kind are worked out at once. They suit the usual game, and alter no sum.
BLOCK_ROWS = [1, 4, 6, 6, 4, 6, 6, 6, 6, 6, 6]
ROOM = [most + -most % block for most, block in zip(_MOST_ROWS, BLOCK_ROWS, strict=True)]
LINK_LENGTH = max(ROOM)
# Links. Along WHOLE every row has the same parent.
WHOLE, TO_SEAT, TO_RIVAL, STAKE_TO_PARTY, TO_PARTY, TO_CANDIDATE, TO_DISTRICT = range(7)
TO_HOME, LINKS = 7, 8  # as TO_DISTRICT, for the parties that are there
# The factors of a sum.
IS_MAIN, IS_ALLY, EVENLY = range(3)
FACTORS = 3

_plan = Plan(ROOM)
_input, _layer, _output, _largest = _plan.input, _plan.layer, _plan.output, _plan.largest

# The reader guesses one seat's secret parties from what everyone has seen it do.
CLUES_IN = _input(PARTIES, named.Clues)
_clues = _layer(PARTIES, 32, CLUES_IN)
_guess = _layer(PARTIES, 32, _clues, parents=((_largest(ONE, _clues, WHOLE), WHOLE),))
GUESS_OUT = _output(_guess)
READER = _plan.part()

# The policy first works out what each party is worth to the seat that acts.
RULES_IN, MOMENT_IN = _input(ONE, named.Rules), _input(ONE, named.Moment)
OWN_IN = _input(ONE, named.Own)
OPPONENT_IN, PARTY_IN = _input(SEATS, named.Opponent), _input(PARTIES, named.Party)
_table = _layer(ONE, 32, RULES_IN, MOMENT_IN, OWN_IN)
_opponent = _layer(SEATS, 16, OPPONENT_IN, parents=((_table, WHOLE),))
_stake = _plan.spread(STAKES, _opponent, TO_SEAT)
_backers = [_plan.sum(PARTIES, _stake, STAKE_TO_PARTY, role) for role in (IS_MAIN, IS_ALLY)]
_party = _layer(PARTIES, 64, PARTY_IN, *_backers, parents=((_table, WHOLE),))
_game = _layer(ONE, 32, _table, _largest(ONE, _party, WHOLE))
_worth = _layer(PARTIES, 32, _party, parents=((_game, WHOLE),))
TRUNK = _plan.part()

# In an election it then scores each piece on each candidate.
CANDIDATE_IN, PLAY_IN = _input(CANDIDATES, named.Candidate), _input(PLAYS, named.Play)
_candidate = _layer(CANDIDATES, 64, CANDIDATE_IN, _plan.spread(CANDIDATES, _worth, TO_PARTY))
_vote = _layer(ONE, 32, _game, _largest(ONE, _candidate, WHOLE))
_prospect = _layer(CANDIDATES, 32, _candidate, parents=((_vote, WHOLE),))
_play = _layer(PLAYS, 32, PLAY_IN, parents=((_prospect, TO_CANDIDATE),))
PLAY_OUT, VOTE_OUT = _output(_layer(PLAYS, 32, _play)), _output(_vote)
VOTING = _plan.part()

# Otherwise it scores a militant's leaving or reaching each district.
PAIR_IN, DISTRICT_IN = _input(PAIRS, named.Pair), _input(DISTRICTS, named.District)
_pair = _layer(PAIRS, 32, PAIR_IN, parents=((_worth, TO_PARTY),))
_residents = _largest(DISTRICTS, _pair, TO_HOME)
_district = _layer(DISTRICTS, 32, DISTRICT_IN, _residents, parents=((_game, WHOLE),))
_shift = _layer(SCORED, 32, _pair, parents=((_district, TO_DISTRICT),))
PAIR_OUT = _output(_shift)
_best_shift = _largest(DISTRICTS, _shift, TO_HOME)
TARGET_OUT = _output(_layer(TARGETS, 32, _district, _best_shift))
CITY_OUT = _output(_layer(ONE, 32, _game, _largest(ONE, _shift, WHOLE)))
MOVING = _plan.part()

# The critic is told the secrets. It serves training, and searches in worlds that they made up.
TRUE_RULES_IN, TRUE_MOMENT_IN = _input(ONE, named.Rules), _input(ONE, named.Moment)
TRUE_PARTY_IN = _input(PARTIES, named.TrueParty)
_true_table = _layer(ONE, 32, TRUE_RULES_IN, TRUE_MOMENT_IN)
_true_party = _layer(PARTIES, 32, TRUE_PARTY_IN, parents=((_true_table, WHOLE),))
CRITIC_TRUNK = _plan.part()

# It says who will hold each district at the end: the one that is voting,
COUNT_IN = _input(PARTIES, named.Count)
_count = _layer(PARTIES, 32, COUNT_IN, _true_party)
_race = _layer(PARTIES, 32, _count, parents=((_largest(ONE, _count, WHOLE), WHOLE),))
COUNT_OUT = _output(_race)
COUNTING = _plan.part()

# and the others,
OUTLOOK_IN = _input(PAIRS, named.Outlook)
OUTLOOK_OUT = _output(_layer(PAIRS, 32, OUTLOOK_IN, parents=((_true_party, TO_PARTY),)))
OUTLOOK = _plan.part()

# and from that, who will win.
SEAT_IN, DUEL_IN = _input(SEATS, named.Seat), _input(DUELS, named.Duel)
_seat = _layer(SEATS, 32, SEAT_IN, parents=((_true_table, WHOLE),))
_duel = _layer(DUELS, 32, DUEL_IN, parents=((_seat, TO_SEAT), (_seat, TO_RIVAL)))
_duels = _plan.sum(SEATS, _duel, TO_SEAT, EVENLY), _largest(SEATS, _duel, TO_SEAT)
WIN_OUT = _output(_layer(SEATS, 32, _seat, *_duels))
CONTEST = _plan.part()

STEPS, MATRICES, CELLS, WEIGHTS = _plan.steps, _plan.matrices, _plan.cells, _plan.weights
BLOCKS = _plan.blocks
STEP_TABLE = for_kernels(STEPS)
