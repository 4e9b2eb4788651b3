"""The game as an agent supposes it to be, so that trying a hook tells it no secret."""

from agents.search.worlds import fill_in
from sim.kernels import hooks
from sim.kernels.bits import has
from sim.kernels.chance import draw
from sim.kernels.copying import copy_record
from sim.kernels.jit import kernel
from sim.kernels.knowledge import hide
from sim.kernels.layout import Record
from sim.limits import MAX_VALUE

_USUAL_TOTAL = 2  # of a party's cards


@kernel
def suppose(s: Record, r: Record, a: Record, pad: Record) -> None:
    """Copy the game to `pad.house.known`, with guesses for any secrets that hooks depend on."""
    known = pad.house.known
    copy_record(known, s)
    if r.house.is_uncertain:
        beliefs = pad.house.beliefs
        for seat in range(r.players):
            for party in range(r.parties):
                beliefs.main_odds[seat, party] = beliefs.ally_odds[seat, party] = 1.0
        hide(known, r, s.seat)
        key = draw(r.deal_key, s.announced << 24 | s.decisions)
        fill_in(known, r, a, beliefs, pad.house.trial, key)


@kernel
def show_bonuses(shown: Record, w: Record, r: Record) -> None:
    """Copy a game, and show what hooks add to a score as vignettes, which every agent reads."""
    copy_record(shown, w)
    for district in range(r.districts):
        for party in range(r.parties * has(w.announced | w.in_deck, district)):
            bonus = hooks.ask(w, r, hooks.BONUS, district, party, 0)
            militants = w.militants[district, party]
            if militants:
                usual = (_USUAL_TOTAL + bonus) * militants
                score = hooks.ask(w, r, hooks.SCORE, district, party, usual)
                bonus += round((score - usual) / militants)
            shown.vignette[district, party] = min(max(bonus, -MAX_VALUE), MAX_VALUE)
