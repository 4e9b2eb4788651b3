"""The records that agent kernels read and scribble on.

Besides the game `s` and the rules `r`, a kernel may take the agent's own record `a`, its array of
`weights`, the scratch record `pad` or a part of it, and `w`, a world: a STATE whose secrets are
guessed.
"""

from typing import NamedTuple

import numpy as np

from agents.learned import nudges
from agents.learned.layout import BALLOT, CRITIQUE, NET, ORDER, READING, SITUATION
from agents.runtime.records import MAX_OFFERS, aligned
from sim.kernels.kinds import FULL_KINDS
from sim.kernels.layout import HOLDINGS, RANKS, STATE, Array, D, P, record, records
from sim.settings import Settings

MAX_WIDTH = 32  # actions that a search considers at one node
MAX_DEPTH = 64
CLUES = 10  # kinds of evidence about a secret party
NO_EDGE = -1
# Policies that the game loop handles itself.
RECORDED, RANDOM = 0, 1


# A scorer's answer: the legal actions worth a thought.
OFFERS = record(
    ("count", "i8"),
    ("best", "f8"),  # the highest score
    ("wants_all", "i8"),  # if not, a scorer may leave out those that are not the best
    ("action", "i4", MAX_OFFERS),
    ("score", "f8", MAX_OFFERS),
)
# What parties and districts are worth to the seat that acts.
APPRAISAL = record(
    ("voting", "i8"),  # the set of districts that may yet vote this round
    ("chance", "f8"),  # that one of those does, if it has not been announced
    ("goes_on", "f8"),  # the chance that another round follows
    ("exposure", "f8"),  # the cost of being seen to help its main party
    ("danger", "f8", P),  # [seat]: how likely a rival is to win, when goals are open
    ("utility", "f8", P),  # [party]: of its winning a district
    ("backed", "f8", P),  # [party]: how plainly someone is behind it, from 0 to 1
    ("pull", "f8", P),  # [party]: the strength that its backers lend each militant
    ("standing", "f8", P),  # [party]: its Representatives, each at its district's worth
    ("weight", "f8", D),  # [district]: its worth, by how soon it votes
    ("strength", "f8", D),  # [district]: summed over the parties there
    ("useful_strength", "f8", D),  # [district]: the same, each times its utility
    ("value", "f8", D),  # [district]: the expected utility of its winner
    ("group_gain", "f8", (D, P)),  # [district, party]: from moving the best number out
)
# The election under way.
FORECAST = record(
    ("cards", "f8", P),  # [party]: its expected total
    ("odds", "f8", P),  # [party]: of its winning
    # Also by party, and kept here because every card is tried on every candidate.
    ("militants", "f8", P),
    ("tie_break", "f8", P),
    ("exposure", "f8", P),
)
# An unfinished game, as the script's evaluator sees it.
JUDGEMENT = record(
    ("held", HOLDINGS),
    ("pull", "f8", P),  # [party]
    ("strength", "f8", P),  # [party]: in one district
    ("lead", "f8", P),  # [seat]: expected points, in main Representatives
    ("odds", "f8", P),  # [seat]: of winning
)
# A searcher's guesses at the secrets.
BELIEFS = record(
    ("clues", "f8", (P, P, CLUES)),  # [seat, party, kind]
    ("main_odds", "f8", (P, P)),  # [seat, party]
    ("ally_odds", "f8", (P, P)),
    ("lottery", "f8", RANKS),  # the weights of one draw
    ("held", "u1", RANKS),  # the unseen cards that are in hands, and not in the shared pile
)
# The actions that a search spends its rollouts on, best first.
SHORTLIST = record(
    ("count", "i8"),
    ("action", "i4", MAX_WIDTH),
    ("regret", "f8", MAX_WIDTH),  # the best score less this action's
    ("returns", "f8", MAX_WIDTH),  # summed over its rollouts
)
# Weighing what house rules do: see `agents.house`.
HOUSE = record(
    ("known", STATE),  # the game with its secrets guessed
    ("shown_now", STATE),  # that game, with its bonuses shown as vignettes
    ("shown", STATE),  # the same, for a trial
    ("trial", STATE),  # where an action is tried
    ("beliefs", BELIEFS),
    ("leads", OFFERS),  # the house rules' own actions
    ("usual", "f8"),  # the score of the script's best offer, which those are set against
    ("tried", "i8"),  # the set of full kinds that were, in this decision
    ("appraised", "i8"),  # the set of CITY and CARDS
    ("lead", "f8"),  # before any action: in the house rules' points,
    ("prizes", "f8"),  # in those that districts are expected to bring,
    ("prospects", "f8", 4),  # and in Representatives, by a set of CITY and CARDS
    ("gain", "f8", FULL_KINDS),  # of the last action of each that was tried
    ("prize", "f8", (D, P)),  # [district, party]: the house rules' points for its winning
)
PAD = record(
    ("net", NET),  # first, so that it starts a cache line
    ("reading", READING),
    ("order", ORDER),
    ("situation", SITUATION),
    ("ballot", BALLOT),
    ("critique", CRITIQUE),
    ("appraisal", APPRAISAL),
    ("forecast", FORECAST),
    ("judgement", JUDGEMENT),
    ("beliefs", BELIEFS),
    ("house", HOUSE),
    ("shortlist", SHORTLIST),
    ("result", "f8", P),  # [seat]: an evaluator's answer, a share of the win
    ("path", "i4", MAX_DEPTH),  # the edges from the root of the tree
    ("seen", STATE),  # the game with its secrets erased
    ("world", STATE),  # a sample of the full state
    ("offers", OFFERS),
)

# An action in the search tree, which also stands for the node that it leads to.
EDGE = record(
    ("reward", "f8"),  # summed, for the seat that takes the action
    ("action", "i4"),
    ("seat", "i4"),
    ("visits", "i4"),
    ("available", "i4"),  # iterations in which it could have been chosen
    ("sibling", "i4"),
    ("node", "i4"),  # the edge that holds its children: itself, or one that looks the same
    ("child", "i4"),
    ("node_visits", "i4"),
)


def agent_dtype(*options: type[Settings]) -> np.dtype:
    """A record with a field for each option of any agent, and tables derived from them."""
    fields = {
        name: "f8" if field.annotation is float else "i8"
        for group in options
        for name, field in group.model_fields.items()
        if field.annotation in (float, int, bool)
    }
    return record(
        *fields.items(),
        ("policy", "i8"),  # the address of its compiled `choose`, or RECORDED or RANDOM
        ("scorer", "i8"),  # addresses too: see `Guide`
        ("evaluator", "i8"),
        ("reader", "i8"),
        ("reads_history", "i8"),
        ("first_weight", "i8"),  # its part of the table's array of weights
        ("end_of_weights", "i8"),
        ("typical_card", "f8"),
        ("points_unit", "f8"),  # what the best-paying Representative scores
        ("main_worth", "f8", P),  # [party]: points for an average district, as the main party's
        ("ally_worth", "f8", P),
        ("district_worth", "f8", D),  # against the average district
        ("districts_differ", "i8"),
        ("has_prices", "i8"),  # whether any action gains or costs points at once
        ("card_worth", "f8"),  # of a Super Joker, in main Representatives a round
        ("effect_worth", "f8", 16),  # [kind]: the same, for one effect
        ("vignette_pull", "f8", 32),  # indexed by a vignette's value & 31
        ("power", "f8", 256),  # indexed by militants
        ("own_policy", "i8"),  # what `policy` would be, where a habit stands in front of it
        ("habit", "i8"),  # its place in HABITS, or AVOID or PREFER
        ("habit_kind", "i8"),  # the full kind of action that those two are about
        ("is_nudged", "i8"),
        ("nudges", "f4", nudges.SHAPE),
        ("own_scorer", "i8"),  # what `scorer` would be, without house rules
        ("script", "i8"),  # the address of the script's scorer, under house rules
    )


class Workspace(NamedTuple):
    """All the memory that a decision needs, allocated once."""

    pads: Array
    tree: Array

    @classmethod
    def for_agents(cls, agents: Array) -> "Workspace":
        return cls(aligned(PAD, 1), records(EDGE, int(agents["rollouts"].max()) + 1))
