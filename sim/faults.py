"""What goes wrong when the engine's own code is edited, said clearly."""

from sim.kernels import layout
from sim.kernels.layout import Array
from sim.limits import MAX_DECISIONS, MAX_DISTRICTS


class EngineError(RuntimeError):
    """The engine or an agent contradicts the rules. No input can cause it, but an edit can."""


_MESSAGES = {
    layout.UNKNOWN_KIND: "an action is of a kind that the engine does not know. Declare it in "
    "sim/kernels/effects, or give it a row in kinds.py, a handler in rounds.py and an index in "
    "mask.py",
    layout.NO_ACTION: "a player has no legal action. The rules in sim/kernels must leave one",
    layout.ILLEGAL_ACTION: "an agent chose an illegal action. Put each restriction in the sets "
    "that sim/kernels exports, such as `recruitable`, which the agents read",
    layout.AGENDA_FULL: f"a round has more than {MAX_DISTRICTS} elections, which is all that its "
    "agenda holds. Check what calls `add_to_agenda` in sim/kernels",
    layout.DECK_FULL: f"the deck has more than {MAX_DISTRICTS} cards, which is all that it holds. "
    "Check what calls `put_under_deck` in sim/kernels",
    layout.ENDLESS: f"the game is not over after {MAX_DECISIONS:,} decisions. Check that every "
    "turn and phase in sim/kernels comes to an end",
}


def fault_error(fault: int, where: str) -> EngineError:
    return EngineError(f"{where}: {_MESSAGES[fault]}.")


def check_faults(states: Array, first_game: int) -> None:
    faults = states["fault"]
    if faults.any():
        at = int(faults.nonzero()[0][0])
        raise fault_error(faults[at], f"game {first_game + at}")
