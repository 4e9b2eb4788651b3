"""Actions as indices, and a seat's view as a vector."""

from itertools import product

import numpy as np

from sim import Action, Election, Rules, Turn, View

PHASES = ("movement", "super_move", "super_recruit", "election", "over")
_TALLIED = ("move", "recruit", "card", "joker", "carry", "place", "super_ballot")


def all_actions(rules: Rules) -> tuple[Action, ...]:
    """Every action that these pieces allow, whether or not the options are on."""
    parties, districts = rules.parties, rules.board.names
    roads = [(d.name, to) for d in rules.board.districts for to in d.neighbours]
    return (
        *(Action(kind) for kind in ("pass", "stop", "super_recruit")),
        *(Action("move", party, origin, to) for party, (origin, to) in product(parties, roads)),
        *(
            Action(kind, party, to=to)
            for kind, party, to in product(("recruit", "carry", "place"), parties, districts)
        ),
        *(
            Action("card", party, value=value)
            for party, value in product(parties, sorted(set(rules.hand)))
        ),
        *(Action(kind, party) for kind, party in product(("joker", "super_ballot"), parties)),
        *(Action("super_move", origin=origin) for origin in districts),
        *(Action("assassinate", district=district) for district in districts),
    )


def _ranks(names: tuple[str, ...], order: tuple[str, ...]) -> list[int]:
    return [order.index(name) + 1 if name in order else 0 for name in names]


def _tally(view: View, turns: tuple[object, ...]) -> np.ndarray:
    """[seat, party]: how many actions of each kind, then the sum of the card values seen."""
    tally = np.zeros((view.rules.players, len(view.rules.parties), len(_TALLIED) + 1))
    for turn in turns:
        if isinstance(turn, Turn) and turn.action.party:
            row = tally[turn.seat - 1, view.rules.parties.index(turn.action.party)]
            row[_TALLIED.index(turn.action.kind)] += 1
            row[-1] += turn.action.value or 0
    return tally


def observation(view: View) -> np.ndarray:
    """Plain counts and flags, in the order written here."""
    rules, parties, districts = view.rules, view.rules.parties, view.rules.board.names
    seats, militants, held = range(1, rules.players + 1), view.militants, view.representatives
    vignettes = rules.board.vignettes if rules.opinion else {}
    postponed = [
        each.district for each in view.history if isinstance(each, Election) and each.postponed
    ]
    assassins = {
        each.seat
        for each in view.history
        if isinstance(each, Turn) and each.action.kind == "assassinate"
    }
    parts = [
        [view.round, view.turns_left],
        [view.phase == phase for phase in PHASES],
        [
            [
                seat == view.seat,
                seat == view.to_act,
                seat in view.jokers,
                seat in view.super_jokers,
                seat in assassins,
            ]
            for seat in seats
        ],
        [[party == view.main, party == view.ally, view.reserves[party]] for party in parties],
        [view.hand.count(value) for value in sorted(set(rules.hand))],
        [[militants[name].get(party, 0) for party in parties] for name in districts],
        [[held.get(name) == party for party in parties] for name in districts],
        [
            [
                vignettes.get(name, ("", 0))[1] * (party in vignettes.get(name, ()))
                for party in parties
            ]
            for name in districts
        ],
        [
            [name == view.district, name in view.unannounced, postponed.count(name)]
            for name in districts
        ],
        [_ranks(districts, view.agenda), _ranks(districts, view.under_deck)],
        _tally(view, view.table),
        _tally(view, view.history),
    ]
    return np.concatenate([np.asarray(part, np.float32).ravel() for part in parts])
