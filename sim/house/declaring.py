"""What a house rule's file calls, to say what the rule is."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from sim.errors import InputError
from sim.house.declarations import Declarations, NewAction, Setting, State
from sim.kernels import hooks

F = TypeVar("F", bound=Callable[..., Any])


class Hook(NamedTuple):
    number: int  # see `sim.kernels.hooks`
    function: Callable[..., Any]
    kinds: tuple[str, ...] = ()  # of action


class HouseRule:
    """One rule of your own. Make one in a file, and name that file in the setting `house_rules`.

    `title` heads the rule on the rule page. `text` tells players whatever its settings and its
    actions do not, and may name a setting in braces. Its methods from `set_up` on are decorators,
    which mark a function as a hook.

    Example:
        rule = HouseRule("Recount", "A party that has a Representative scores 1 more.")

        @rule.score
        def recount(game, district, party, score):
            return score + (game.representatives(party) > 0)
    """

    def __init__(self, title: str, text: str = "") -> None:
        self._declared = Declarations(title=title, text=text)
        self._hooks: list[Hook] = []

    def _add(self, part: str, *new: object) -> None:
        more = {part: (*getattr(self._declared, part), *new)}
        self._declared = Declarations.model_validate(dict(self._declared) | more)

    def _hook(self, number: int, function: F, kinds: tuple[str, ...] = ()) -> F:
        self._hooks.append(Hook(number, function, kinds))
        return function

    def setting(
        self, name: str, says: str, default: int = 0, low: int = 0, high: int = 99, zero: str = ""
    ) -> None:
        """Declare a setting called `name`: a whole number from `low` to `high`.

        It is a switch instead if its `default` is True or False. `says` is its sentence, with
        `{value}` for the number. `zero` is its sentence for 0 or False.

        Example:
            rule.setting("toll", "A move costs {value} gold.", zero="Moves are free.")
        """
        new = Setting(name=name, says=says, default=default, low=low, high=high, zero=zero)
        self._add("settings", new)

    def state(
        self,
        name: str,
        per: str | tuple[str, ...] = (),
        secret: bool = False,
        names: str | None = None,
        signed: bool = False,
    ) -> None:
        """Declare a whole number called `name`, which starts at 0 in each game.

        There is one for the game, or one `per` "seat", "party" or "district", or per pair of those.
        A `secret` is seen only by its seat, or by nobody if it has none. If the number `names` a
        seat, a party or a district, say which. It may be negative only if it is `signed`.

        Example:
            rule.state("gold", per="seat")
        """
        things = (per,) if isinstance(per, str) else per
        values = {"per": things, "secret": secret, "names": names, "signed": signed}
        self._add("states", State.model_validate({"name": name} | values))

    def action(
        self,
        name: str,
        says: str,
        text: str,
        phase: str = "movement",
        seconds: float = 0,
        takes_turn: bool = True,
        needs: str | None = None,
    ) -> None:
        """Declare an action called `name`, whose `phase` is "movement" or "election".

        Give it an `after` hook, which says what it does. `says` is how a replay tells it, and its
        braces are what the player chooses: `{party}`, one of `{district}` and `{to}`, and one of
        `{origin}`, `{rival}` and `{value}`. `text` is its rule. It takes `seconds`
        more than an ordinary turn. Unless it `takes_turn`, the player then acts again. If it
        `needs` a setting, it is left out of the game while that setting is 0.

        Example:
            rule.action("rob", "rob seat {rival}", "Take 1 gold from a rival.")
        """
        values = {"says": says, "text": text, "phase": phase, "seconds": seconds, "needs": needs}
        values |= {"name": name, "takes_turn": takes_turn, "is_effect": False}
        self._add("actions", NewAction.model_validate(values))

    def effect(
        self, name: str, says: str, text: str, phase: str = "movement", seconds: float = 10
    ) -> None:
        """Declare one more effect of the Super Joker: an action that spends the card.

        `name`, `says`, `text`, `phase` and `seconds` are as for `action`.

        Example:
            rule.effect("riot", "start a riot in {district}", "Its militants all go home.")
        """
        values = {"says": says, "text": text, "phase": phase, "seconds": seconds, "needs": None}
        values |= {"name": name, "takes_turn": True, "is_effect": True}
        self._add("actions", NewAction.model_validate(values))

    def set_up(self, function: F) -> F:
        """`function(game)` is called once the game is dealt."""
        return self._hook(hooks.SET_UP, function)

    def round_start(self, function: F) -> F:
        """`function(game)` is called before the first turn of each round."""
        return self._hook(hooks.ROUND_START, function)

    def allows(self, *kinds: str) -> Callable[[F], F]:
        """`function(game, action)` returns whether an action of these kinds may be taken."""
        _check_kinds(kinds)
        return lambda function: self._hook(hooks.ALLOWS, function, kinds)

    def after(self, *kinds: str) -> Callable[[F], F]:
        """`function(game, action)` is called after an action of these kinds, in the same turn."""
        _check_kinds(kinds)
        self._add("followed", *kinds)
        return lambda function: self._hook(hooks.AFTER, function, kinds)

    def bonus(self, function: F) -> F:
        """`function(game, district, party)` returns what is added to its cards at the count."""
        return self._hook(hooks.BONUS, function)

    def score(self, function: F) -> F:
        """`function(game, district, party, score)` returns the party's score in place of that."""
        return self._hook(hooks.SCORE, function)

    def winner(self, function: F) -> F:
        """`function(game, district, winner)` returns the party that wins. 0 is undecided."""
        return self._hook(hooks.WINNER, function)

    def after_count(self, function: F) -> F:
        """`function(game, district, winner)` is called after each count. 0 stands for no winner."""
        return self._hook(hooks.AFTER_COUNT, function)

    def ends(self, function: F) -> F:
        """`function(game, is_over)` returns whether the game ends, after each round."""
        return self._hook(hooks.ENDS, function)

    def points(self, function: F) -> F:
        """`function(game, seat)` returns the points that it would add if the game ended now."""
        return self._hook(hooks.POINTS, function)

    def guess(self, function: F) -> F:
        """`function(game, seat)` sets a likely value for a rival's secrets, in a bot's mind."""
        return self._hook(hooks.GUESS, function)


def _check_kinds(kinds: tuple[Any, ...]) -> None:
    if not (kinds and all(isinstance(each, str) for each in kinds)):
        raise InputError('name the kinds of action in brackets, as in ("move", "recruit").')
