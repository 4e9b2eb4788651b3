"""The parts of `pad` that `learned` works in."""

from agents.learned.network import CELLS, FACTORS, LINK_LENGTH, LINKS, ROOM
from agents.runtime.records import MAX_OFFERS
from sim.kernels.layout import D, P, record

READING_CLUES = 21
NO_READER = -1

NET = record(
    ("cells", "f4", CELLS),  # first, so that it starts a cache line as the pad does
    ("rows", "i8", len(ROOM)),  # [kind]: how many there are now
    ("parent", "i4", (LINKS, LINK_LENGTH)),  # [link, row]
    ("factor", "f4", (FACTORS, LINK_LENGTH)),
    ("pair", "i4", (D, P)),  # [district, party]: its row
    ("summands", "i4", (MAX_OFFERS, 2)),  # [offer]: the two cells that make its score
    ("anchor", "i8"),  # the offer whose score those of the house rules' actions start from
    ("odds", "f8", MAX_OFFERS),  # [offer]
)
# What everyone has seen of this game so far. It is brought up to date, not worked out afresh.
READING = record(
    ("noted", "i8"),  # decisions
    ("turned_up", "i8"),  # decisions whose cards' values are counted
    ("believer", "i8"),  # the seat and secrets that SITUATION has these guesses for, or NO_READER
    ("clues", "i4", (P, P, READING_CLUES)),  # [seat, party, kind]
    ("reader", "i8", P),  # [seat]: the first of the weights that guessed its row, or NO_READER
    ("main", "f8", (P, P)),  # [seat, party]: its chance, to someone who holds no secret
    ("ally", "f8", (P, P)),
    ("scripted", "f8", P),  # [seat]: the chance that it plays as the scripts do
)
# Who is still to act in this movement phase or election, after the current turn.
ORDER = record(
    ("turns", "f8", P),  # [seat]
    ("wait", "f8", P),  # [seat]: turns until its next, as a share of a lap; 0 if it has none
    ("last", "i8"),  # the seat with the last turn
    ("rounds_left", "i8"),
    ("to_vote", "i8"),  # the set of districts that will
    ("unseen", "i8"),  # the set of districts that were never announced
    ("soon", "f8", D),  # [district]: the chance that it votes this round
)
# Rough sums that spare the network its arithmetic. Points are in the best-paying Representatives.
SITUATION = record(
    ("main", "f8", (P, P)),  # [seat, party]: its chance, to the seat that acts
    ("ally", "f8", (P, P)),
    ("seat_scale", "f8", P),  # these two are scratch for making those chances agree
    ("party_scale", "f8", P),
    ("pays", "f8", (P, P)),  # [seat, party]: its likely points for a Representative
    ("backing", "f8", P),  # [party]: the strength that its likely backers lend it
    ("pull", "f8", P),  # [party]: the same for its true backers, which only the critic knows
    ("strength", "f8", P),  # [party]: in one district
    ("standing", "f8", P),  # [party]: its Representatives, each at its district's worth
    ("projected", "f8", P),  # [party]: with those that it may expect
    ("this_round", "f8", P),  # [party]: those of them that come this round
    ("at_stake", "f8", P),  # [party]: how open this round's other elections are for it
    ("threat", "f8", P),  # [party]: the points that it gives to the likeliest winners
    ("utility", "f8", P),  # [party]
    ("points", "f8", P),  # [seat]
    ("outlook", "f8", P),  # [seat]: expected points at the end
    ("danger", "f8", P),  # [seat]: its chance of winning
    ("might", "f8", (D, P)),  # [district, party]: times its militants squared, its strength
    ("total", "f8", D),  # [district]: of the strengths
    ("value", "f8", D),  # [district]: the expected utility of its winner
    ("weight", "f8", D),  # [district]: its worth, by how soon it votes
    ("first", "i8", D),  # [district]: the most militants that a party has there
    ("second", "i8", D),
    ("concerned", "i8"),  # the set of districts that this decision could change
    ("scored", "i8", D),  # [district]: the set of parties that this decision could bring or take
    ("occupied", "i8", P),  # [party]: the set of districts where it has a militant
    ("crowded", "i8", P),  # [party]: where it has several
)
# The election under way, by party.
BALLOT = record(
    ("known", "f8", P),  # the total of what is known to lie on it
    ("likely", "f8", P),  # with a guess at the rest
    ("final", "f8", P),  # with a guess at what is to come
    ("odds", "f8", P),
    ("blur", "f8"),  # how unsure the final scores are
)
CRITIQUE = record(
    ("strangers", "i8"),  # the set of seats that do not play by these weights
    ("scripted", "i8"),  # those of them that play by none
    ("unsettled", "i8"),  # the set of districts that may yet change hands
    ("holder", "f8", (D, P)),  # [district, party]: the chance that it is the party's at the end
    ("pays", "f8", (P, P)),  # [seat, party]: for a Representative
    ("standing", "f8", P),  # [party]
    ("points", "f8", P),  # [seat]
    ("mean", "f8", P),  # [seat]: expected points, leaving out the district that is voting
    ("spread", "f8", (P, P)),  # [seat, seat]: of the difference in those
    ("gain", "f8", (D, P)),  # [district, seat]: expected points from it
    ("square", "f8", P),  # [party]: its chances, each times its district's worth squared
    ("ahead", "f8", (P, P)),  # [seat, seat]: the chance of ending in front
    ("odds", "f8", P),  # [seat]
    ("rough", "f8", P),  # [seat]: its chance of winning, before the network corrects it
)
