"""What goes wrong when a house rule breaks the game, or the engine has a mistake, said clearly."""

from sim.errors import EngineError
from sim.house.translating import LINES_A_FILE
from sim.kernels import layout
from sim.kernels.layout import Array
from sim.language import lazily, say
from sim.limits import MAX_DISTRICTS, MAX_HOUSE_NUMBER, MAX_VALUE
from sim.rules import Rules

_MESSAGES = {
    layout.UNKNOWN_KIND: lazily("an action is of a kind that the engine does not know"),
    layout.NO_ACTION: lazily("a player has no legal action"),
    layout.ILLEGAL_ACTION: lazily(
        "an agent chose an illegal action. What is legal must not depend on a rival's secrets"
    ),
    layout.AGENDA_FULL: lazily("a round has more than {n} elections", n=MAX_DISTRICTS),
    layout.DECK_FULL: lazily("the deck has more than {n} cards", n=MAX_DISTRICTS),
    layout.ENDLESS: lazily("the game never ends. An action that takes no turn needs a limit"),
    layout.HOOK_FAILED: lazily(
        "a hook failed, as by dividing by 0, by an index out of range or by returning nothing"
    ),
    layout.NEGATIVE_COUNT: lazily("a count would fall below 0"),
    layout.OUT_OF_RANGE: lazily(
        "a number must be whole, and within {most} of 0. For a vignette that is {value}",
        most=MAX_HOUSE_NUMBER,
        value=MAX_VALUE,
    ),
    layout.NO_SUCH_PLACE: lazily("there is no such seat, party, district or election"),
    layout.NOT_VACANT: lazily("a district that has a Representative cannot vote again"),
    layout.ENDLESS_LOOP: lazily("a loop never ends"),
}


def fault_error(fault: int, where: str, rules: Rules, line: int = 0) -> EngineError:
    """`line` is the one that a hook noted, if the fault is a hook's."""
    problem = say("{where}: {problem}.", where=where, problem=_MESSAGES[fault])
    if fault >= layout.HOOK_FAILED and line > 0:
        place, own = divmod(int(line), LINES_A_FILE)
        path = rules.house_rules[place]
        return EngineError(
            say("{path}, line {line}: {problem}", path=path, line=own, problem=problem)
        )
    if rules.house_rules:
        files = ", ".join(map(str, rules.house_rules))
        return EngineError(say("{problem} Check {files}.", problem=problem, files=files))
    return EngineError(problem)


def check_faults(states: Array, first_game: int, rules: Rules) -> None:
    faults = states["fault"]
    if faults.any():
        at = int(faults.nonzero()[0][0])
        where = say("game {number}", number=first_game + at)
        raise fault_error(faults[at], where, rules, states["house"]["fault_line"][at])
