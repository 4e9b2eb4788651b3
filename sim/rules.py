"""Every rule that is a setting: its default, its range, and whether it is given or assumed."""

import os
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, StrictBool, StrictInt, StrictStr, field_validator, model_validator

from sim import packers
from sim.board import Board
from sim.errors import InputError, shown, unknown
from sim.files.board_file import default_board, load_board
from sim.limits import MAX_CARDS, MAX_PARTIES, MAX_SUPPLY, MAX_VALUE
from sim.messages import later
from sim.settings import Settings, number, setting
from sim.text import clean_name, fold

# Raise this whenever the same seed, rules and actions would give another game.
ENGINE_VERSION = 1

Effect = Literal["move", "recruit", "ballot", "assassination"]
EFFECTS: tuple[Effect, ...] = get_args(Effect)
Card = Annotated[StrictInt, Field(ge=-MAX_VALUE, le=MAX_VALUE)]

# The keys of the first release. Never add to these: see `Rules._later_keys`.
_FIRST_KEYS = {
    *("opinion", "super_joker", "super_joker_effects", "super_joker_seats", "super_move_range"),
    *("super_recruit_count", "super_ballot_value", "super_joker_takes_turn", "re_election"),
    *("board", "parties", "players", "starting_militants", "supply", "districts_per_round"),
    *("movement_laps", "card_laps", "hand", "joker_value", "cards_return", "negative_totals"),
    *("tie_break", "postponements", "max_rounds", "main_points", "ally_points", "seconds"),
}
_FLAG = "true or false"


def _word(meaning: str, given: bool = False, **flags: str | None) -> Any:
    """One of some words, each with the flag that it turns on. The first is the default."""
    default, *others = flags
    quoted = [f'"{word}"' for word in flags]
    allowed = f"{', '.join(quoted[:-1])} or {quoted[-1]}"
    plausible = () if given else tuple(others)
    return setting(
        default, meaning, allowed, given=given, plausible=plausible, pack=packers.flags(**flags)
    )


_PARTIES = (
    later("Elves"),
    later("Dwarves"),
    later("Orcs"),
    later("Goblins"),
    later("Trolls"),
    later("Humans"),
)


def _pace(default: float, meaning: str) -> Any:
    return number(default, 0.0, 86400.0, meaning)


class Seconds(Settings):
    """The assumed paces that turn a game's counts into estimated minutes."""

    setup: float = _pace(300.0, later("Seconds for each game"))
    round: float = _pace(30.0, later("Seconds for each round"))
    movement: float = _pace(
        15.0, later("Seconds for each decision in the movement phase, other than a step")
    )
    step: float = _pace(4.0, later("Seconds for each carry, stop or place"))
    card: float = _pace(
        8.0, later("Seconds for each decision in an election, but for an idle pass")
    )
    super_joker: float = _pace(
        10.0, later("Seconds for each Super Joker played, on top of its decisions")
    )
    count: float = _pace(30.0, later("Seconds for each election with a candidate"))
    opinion: float = _pace(
        5.0, later("Seconds for each election with a candidate, when opinion is on")
    )


class Rules(Settings):
    """One complete, checked set of rules, as in `Rules(opinion=True, board="my.csv")`."""

    opinion: StrictBool = setting(
        False, "Play with the public-opinion vignettes", _FLAG, given=True, pack=packers.vignettes
    )
    super_joker: StrictBool = setting(
        False, "Play with the Super Joker", _FLAG, given=True, pack=packers.holders
    )
    super_joker_effects: tuple[Effect, ...] = setting(
        EFFECTS,
        "The effects that the Super Joker may be played for",
        'a list of any of "move", "recruit", "ballot", "assassination"',
        given=True,
        pack=packers.effects,
    )
    super_joker_seats: tuple[StrictInt, ...] | None = setting(
        None,
        "The seats that get a Super Joker; every seat if left out",
        "a list of seats, from 1 to players",
        given=True,
        pack=packers.holders,
    )
    super_move_range: int = number(
        2,
        1,
        9,
        "How many districts away a Super Move reaches",
        given=True,
        pack=packers.super_move_range,
    )
    super_recruit_count: int = number(2, 1, 9, "Militants that a Super Recruit places", given=True)
    super_ballot_value: int = number(3, 1, 9, "What a Super Ballot is worth", given=True)
    super_joker_takes_turn: StrictBool = setting(
        True, "Playing the Super Joker uses up the player's turn", _FLAG, plausible=(False,)
    )
    re_election: Literal["same_round", "deck"] = _word(
        "After an assassination the district votes this round, or goes under the deck",
        same_round=None,
        deck="re_election_in_deck",
    )
    board: Board = setting(
        default_board(),
        "The map and its vignettes; only the Banks and its Elves +1 are given",
        "the path of a CSV or .xlsx file",
        pack=packers.board,
    )
    parties: tuple[StrictStr, ...] = setting(
        _PARTIES,
        "The parties; only their number and the Elves are given",
        f"a list of 2 to {MAX_PARTIES} names",
        pack=packers.parties,
    )
    players: int = number(
        4, 2, MAX_PARTIES, "Players, at most one for each party", plausible=(3, 5)
    )
    starting_militants: int = number(
        6, 0, MAX_SUPPLY, "Militants of each party dealt at set-up", plausible=(4, 9)
    )
    supply: int = number(12, 0, MAX_SUPPLY, "Militants of each party in the box", plausible=(9, 18))
    districts_per_round: int = number(3, 1, 32, "Elections announced each round", plausible=(2, 4))
    movement_laps: int = number(
        2,
        0,
        9,
        "Turns for each player in a movement phase",
        plausible=(1, 4),
        pack=packers.turns("movement_turns"),
    )
    card_laps: int = number(
        2,
        0,
        9,
        "Turns for each player in an election",
        plausible=(1, 3),
        pack=packers.turns("card_turns"),
    )
    hand: Annotated[tuple[Card, ...], Field(max_length=MAX_CARDS)] = setting(
        (-1, 1, 1, 2),
        "Each player's cards; the page only shows that +1, -1 and +2 exist",
        f"a list of up to {MAX_CARDS} cards from -9 to 9",
        plausible=((-1, 1, 2), (-2, -1, -1, 1, 1, 2, 2)),
        pack=packers.hand,
    )
    joker_value: int = number(
        2, -9, 9, "What the basic Joker is worth; 0 plays without it", plausible=(1, 3)
    )
    cards_return: Literal["election", "round"] = _word(
        "When played cards go back to their owners", election=None, round="cards_stay_out"
    )
    negative_totals: Literal["multiply", "zero"] = _word(
        "A negative total is multiplied like any other, or counts as zero",
        multiply=None,
        zero="floor_totals",
    )
    tie_break: Literal["militants", "none"] = _word(
        "Whether equal scores go to the party with more militants",
        militants="militants_break_ties",
        none=None,
    )
    postponements: int = number(
        1, 0, 99, "Times that a district's undecided election is put off", plausible=(0, 3)
    )
    max_rounds: int = number(12, 1, 99, "Rounds after which a game is truncated", plausible=(4, 20))
    main_points: int = number(
        2, 0, 9, "Points for each Representative of the main party", plausible=(1, 3)
    )
    ally_points: int = number(
        1, 0, 9, "Points for each Representative of the ally", plausible=(0, 2)
    )
    announce: Literal["before_movement", "after_movement"] = _word(
        "When a round's districts are turned up",
        before_movement=None,
        after_movement="announce_late",
    )
    militants_per_move: int = number(
        1, 1, 99, "Militants that one move may take out of a district", plausible=(2, 99)
    )
    recruiting: Literal["beside", "anywhere", "none"] = _word(
        "A recruit goes beside a militant of its party, or anywhere, or is not allowed",
        beside=None,
        anywhere="recruit_anywhere",
        none="no_recruiting",
    )
    goals: Literal["secret", "open"] = _word(
        "Whether main parties and allies are secret", secret=None, open="open_goals"
    )
    card_faces: Literal["down", "up"] = _word("How cards are played", down=None, up="cards_face_up")
    joker_return: Literal["round", "election"] = _word(
        "The basic Joker comes back after each round, or after each election",
        round=None,
        election="joker_returns_at_once",
    )
    winning_score: Literal["any", "positive"] = _word(
        "Any score can win an election, or only one above 0",
        any=None,
        positive="positive_scores_only",
    )
    turn_order: Literal["rotate", "snake", "lot"] = _word(
        "The starter moves on each round; or every second lap also runs backwards; or the "
        "starter is drawn by lot",
        rotate=None,
        snake="snake_order",
        lot="starter_by_lot",
    )
    majority: int = number(
        0,
        0,
        32,
        "Representatives of one party that end the game after their round; 0 for no such end",
        plausible=(4, 6),
    )
    win_tie_break: Literal["none", "militants"] = _word(
        "Players level on points share the win, or their main parties' militants decide",
        none=None,
        militants="militants_break_shared_wins",
    )
    super_move_militants: int = number(
        0, 0, 99, "The most militants that a Super Move carries; 0 for no limit", given=True
    )
    super_move_parties: Literal["any", "one"] = _word(
        "A Super Move carries any parties, or only one",
        given=True,
        any=None,
        one="super_move_one_party",
    )
    super_joker_uses: int = number(
        0, 0, 99, "Times that a Super Joker may be played in a game; 0 for no limit", given=True
    )
    seconds: Seconds = setting(
        Seconds(), "The paces behind the minutes", "a table of paces", pack=packers.not_a_rule
    )

    @field_validator("board", mode="before")
    @classmethod
    def _read_board(cls, board: Any) -> Any:
        return load_board(board) if isinstance(board, str | os.PathLike) else board

    @field_validator("seconds", mode="before")
    @classmethod
    def _read_seconds(cls, seconds: Any) -> Any:
        try:
            return Seconds(**seconds) if isinstance(seconds, dict) else seconds
        except InputError as error:
            raise InputError(f"[seconds]: {error}") from None

    @field_validator("hand")
    @classmethod
    def _sort_hand(cls, hand: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(sorted(hand))

    @field_validator("super_joker_seats")
    @classmethod
    def _sort_seats(cls, seats: tuple[int, ...] | None) -> tuple[int, ...] | None:
        return None if seats is None else tuple(sorted(set(seats)))

    @field_validator("super_joker_effects", mode="before")
    @classmethod
    def _sort_effects(cls, effects: Any) -> Any:
        if not isinstance(effects, list | tuple):
            return effects
        for effect in effects:
            if effect not in EFFECTS:
                raise InputError(f"super_joker_effects: {unknown('effect', effect, EFFECTS)}")
        return tuple(effect for effect in EFFECTS if effect in effects)

    @field_validator("parties")
    @classmethod
    def _clean_parties(cls, parties: tuple[str, ...]) -> tuple[str, ...]:
        names = tuple(clean_name(party, "parties: a party") for party in parties)
        if not 2 <= len(names) <= MAX_PARTIES or len(set(map(fold, names))) < len(names):
            raise InputError(
                f"parties must be 2 to {MAX_PARTIES} different names, not {shown(names)}."
            )
        return names

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.players > len(self.parties):
            raise InputError(
                f"players must be from 2 to the number of parties ({len(self.parties)}), "
                f"not {self.players}."
            )
        if self.starting_militants > self.supply:
            raise InputError(
                f"starting_militants ({self.starting_militants}) must not exceed "
                f"supply ({self.supply})."
            )
        if not all(1 <= seat <= self.players for seat in self.super_joker_seats or ()):
            raise InputError(
                f"super_joker_seats must be seats from 1 to players ({self.players}), "
                f"not {shown(list(self.super_joker_seats or ()))}."
            )
        self.__dict__["board"] = self.board._for_parties(self.parties)
        return self

    @classmethod
    def _later_keys(cls) -> list[str]:
        """At their defaults these play as the first release did, and are not stored."""
        return [key for key in cls.model_fields if key not in _FIRST_KEYS]

    @property
    def holders(self) -> tuple[int, ...]:
        """The seats that start with a Super Joker."""
        if not self.super_joker:
            return ()
        every_seat = tuple(range(1, self.players + 1))
        return every_seat if self.super_joker_seats is None else self.super_joker_seats
