"""One complete set of rules. Each setting is declared in `sim.declared`."""

from typing import Any, Self

from pydantic import field_validator, model_validator

from sim import packers
from sim.declared.city import City
from sim.declared.dials import TABLE, Dials, EffectDials, flattened
from sim.declared.elections import Elections
from sim.declared.ending import Ending
from sim.declared.options import EFFECTS, Options
from sim.declared.paces import Seconds
from sim.errors import InputError, shown
from sim.language import lazily, say
from sim.settings import setting
from sim.text import html_table

# Raise this whenever the same seed, rules and actions would give another game.
ENGINE_VERSION = 1
# The settings of the Super Joker.
CARD_KEYS = tuple(key for key in (*Options.model_fields, *Dials.model_fields) if key != "opinion")


class Rules(Dials, Ending, Elections, City, Options):  # the keys of the last come first
    """One complete, checked set of rules, as in `Rules(opinion=True, board="my.csv")`."""

    seconds: Seconds = setting(
        Seconds(),
        lazily("The paces behind the minutes"),
        lazily("a table of paces"),
        pack=packers.not_a_rule,
    )

    def __init__(self, /, **values: Any) -> None:
        super().__init__(**flattened(values))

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
            for name in EFFECTS
        }

    def _repr_html_(self) -> str:
        """The settings that are not at their defaults come first, and the rest are folded."""
        usual, header = Rules(), [say("Setting"), "", "", say("Its default")]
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
