"""One complete set of rules. Each setting is declared in `sim.declared`."""

import functools
from typing import Any, ClassVar, Self

from pydantic import create_model, field_validator, model_validator

from sim import packers
from sim.declared.city import City
from sim.declared.dials import TABLE, Dials, EffectDials, flattened
from sim.declared.elections import Elections
from sim.declared.ending import Ending
from sim.declared.options import EFFECTS as EFFECTS
from sim.declared.options import Options
from sim.declared.paces import Seconds
from sim.errors import InputError, shown
from sim.house import game
from sim.house.combined import Combined
from sim.house.declarations import NewAction
from sim.house.files import KEY, HouseFile, house_files
from sim.house.settings import carried_over, fields_of
from sim.kernels.effects.effect import Effect
from sim.kernels.kinds import Kind
from sim.language import lazily, say
from sim.settings import setting
from sim.text import html_table

# Raise this whenever the same seed, rules and actions would give another game.
ENGINE_VERSION = 1
# The settings of the Super Joker.
CARD_KEYS = tuple(key for key in (*Options.model_fields, *Dials.model_fields) if key != "opinion")


def is_of_the_card(key: str) -> bool:
    """The dials of an effect that a house rule adds are too."""
    return key in CARD_KEYS or key.startswith(f"{TABLE}.")


class Rules(Dials, Ending, Elections, City, Options):  # the keys of the last come first
    """One complete set of rules, which cannot be changed once it is made.

    Each keyword is a setting, and can be read back as an attribute. `Rules.about()` describes them
    all. A wrong one raises `InputError`.

    Example:
        rules = Rules(opinion=True, super_joker=True, effect={"move": {"cost": 1}})
    """

    house: ClassVar[Combined] = Combined()  # each set of house rules has a subclass of its own

    house_rules: tuple[Any, ...] = setting(
        (),
        lazily("Rules of your own, each in a Python file"),
        lazily("a list of files"),
        pack=packers.elsewhere,
    )
    seconds: Seconds = setting(
        Seconds(),
        lazily("The paces behind the minutes"),
        lazily("a table of paces"),
        pack=packers.elsewhere,
    )

    def __new__(cls, /, **values: Any) -> Self:
        files = house_files(values[KEY]) if KEY in values else ()
        return object.__new__(_with_house_rules(files) if files and cls is Rules else cls)  # type: ignore[return-value]

    def __init__(self, /, **values: Any) -> None:
        files = {KEY: house_files(values[KEY])} if KEY in values else {}
        super().__init__(**flattened(values) | files)

    def __reduce_ex__(self, protocol: Any) -> Any:
        """Another process has no subclass for these house rules until it makes them."""
        return (_made, (dict(self),)) if self.house_rules else super().__reduce_ex__(protocol)

    def replace(self, /, **changes: Any) -> "Rules":
        """Return a checked copy with some `changes` to its settings.

        If a house rule is taken away, its settings go with it.

        Example:
            Rules().replace(players=3, opinion=True)
        """
        values = carried_over(dict(self), changes.pop(KEY)) if KEY in changes else dict(self)
        return Rules(**values | changes)

    @field_validator("seconds", mode="before")
    @classmethod
    def _read_seconds(cls, seconds: Any) -> Any:
        try:
            return Seconds(**seconds) if isinstance(seconds, dict) else seconds
        except InputError as error:
            raise InputError("[seconds]: {error}", error=error) from None

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.players > len(self.parties):
            raise InputError(
                "players must be from 2 to the number of parties ({count}), not {players}.",
                count=len(self.parties),
                players=self.players,
            )
        if self.starting_militants > self.supply:
            raise InputError(
                "starting_militants ({starting_militants}) must not exceed supply ({supply}).",
                starting_militants=self.starting_militants,
                supply=self.supply,
            )
        if not all(1 <= seat <= self.players for seat in self.super_joker_seats or ()):
            raise InputError(
                "super_joker_seats must be seats from 1 to players ({players}), not "
                "{super_joker_seats}.",
                players=self.players,
                super_joker_seats=shown(list(self.super_joker_seats or ())),
            )
        self.__dict__["board"] = self.board._for_parties(self.parties)
        return self

    @property
    def effect(self) -> dict[str, EffectDials]:
        """Each effect's dials, as in `rules.effect["move"].cost`."""
        return {
            name: EffectDials(*(getattr(self, f"{TABLE}.{name}.{d}") for d in EffectDials._fields))
            for name in (each.name for each in self.effects)
        }

    @property
    def effects(self) -> tuple[Effect, ...]:
        """The Super Joker's printed effects, and those of any house rules."""
        return self.house.effects

    @property
    def kinds(self) -> dict[int, Kind]:
        """Each kind of action, by its full kind."""
        return self.house.kinds

    @property
    def counts(self) -> dict[str, int]:
        """How many seats, parties and districts there are."""
        return {"seat": self.players, "party": len(self.parties), "district": len(self.board.names)}

    @property
    def usual(self) -> "Rules":
        """Every setting at its default, with the same house rules."""
        return _usual(type(self))

    @property
    def without_house_rules(self) -> "Rules":
        """The same rules, less the house rules and their settings."""
        return self.replace(house_rules=()) if self.house_rules else self

    @property
    def may_run(self) -> bool:
        """Whether the user has agreed to all the house rules, so that games can be played."""
        return all(each.may_run for each in self.house_rules)

    def offers(self, action: NewAction) -> bool:
        """Whether the settings leave a house rule's action in the game."""
        if action.is_effect:
            return bool(self.holders) and action.name in self.super_joker_effects
        return action.needs is None or bool(getattr(self, action.needs))

    def _repr_html_(self) -> str:
        """The settings that are not at their defaults come first, and the rest are folded."""
        usual, header = self.usual, [say("Setting"), "", "", say("Its default")]
        changed, others = [header], [header]
        for key, about in self.about().items():
            value, source = getattr(self, key), say("[given]") if about.given else say("[assumed]")
            text = ", ".join(value.names) if key == "board" else str(value)
            rows = others if value == getattr(usual, key) else changed
            rows.append([key, text, format(about.meaning), source])
        first = html_table(say("Rules"), changed) if changed[1:] else ""
        summary, rest = say("The settings that are at their defaults"), html_table("", others)
        return f"{first}<details><summary>{summary}</summary>{rest}</details>"

    @property
    def holders(self) -> tuple[int, ...]:
        """The seats that start with a Super Joker."""
        if not self.super_joker:
            return ()
        every_seat = tuple(range(1, self.players + 1))
        return every_seat if self.super_joker_seats is None else self.super_joker_seats


def _made(values: dict[str, Any]) -> Rules:
    return Rules(**values)


@functools.cache
def _usual(kind: type[Rules]) -> Rules:
    return Rules(house_rules=kind.house.files)


@functools.cache
def _with_house_rules(files: tuple[HouseFile, ...]) -> type[Rules]:
    in_study_files = ("title", "baseline", "games", "seed", "record", "agents", "rules", "variants")
    taken = {*dir(Rules), *Rules.model_fields, *Seconds.model_fields, *game.PARTS, *in_study_files}
    taken |= {"sweep", "grid", "reference", "sole_holder", "vignette", "party", "district"}
    combined = Combined(files, taken)
    kind = create_model("Rules", __base__=Rules, __module__=__name__, **fields_of(combined))
    kind.house = combined
    return kind
