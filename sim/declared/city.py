"""Our guesses at the city, the players and the movement phase."""

import os
from typing import Any, Literal

from pydantic import StrictStr, field_validator

from sim import packers
from sim.board import Board
from sim.declared.causes import NO_MOVEMENT, NO_RESERVE, adds_elections
from sim.declared.forms import Word, amount, choice
from sim.errors import InputError, shown
from sim.files.board_file import default_board, load_board
from sim.language import lazily, say
from sim.limits import MAX_PARTIES, MAX_SUPPLY
from sim.messages import later
from sim.names import PARTIES
from sim.settings import Cause, Settings, setting
from sim.text import clean_name, fold


def _snakes_nowhere(rules: Any) -> bool:
    has_second_lap = max(rules.movement_laps, rules.card_laps) > 1 or rules.voting == "until_pass"
    return rules.turn_order == "snake" and not has_second_lap


class City(Settings):
    board: Board = setting(
        default_board(),
        lazily("The map and its vignettes; only the Banks and its Elves +1 are given"),
        lazily("the path of a CSV or .xlsx file"),
        question=later("what the map looks like"),
        pack=packers.board,
    )
    parties: tuple[StrictStr, ...] = setting(
        PARTIES,
        lazily("The parties; only their number and the Elves are given"),
        lazily("a list of 2 to {max_parties} names", max_parties=MAX_PARTIES),
        pack=packers.parties,
    )
    players: int = amount(
        lazily("Players, at most one for each party"),
        default=4,
        bounds=(2, MAX_PARTIES),
        other=later("There are {count} players."),
        question=later("how many people play"),
        plausible=(3, 5),
    )
    starting_militants: int = amount(
        lazily("Militants of each party dealt at set-up"),
        default=6,
        bounds=(0, MAX_SUPPLY),
        one=later("Each party starts with 1 militant on the board."),
        other=later("Each party starts with {count} militants on the board."),
        question=later("how many militants start on the board"),
        plausible=(4, 9),
    )
    supply: int = amount(
        lazily("Militants of each party in the box"),
        default=12,
        bounds=(0, MAX_SUPPLY),
        one=later("Each party has 1 militant in the box."),
        other=later("Each party has {count} militants in the box."),
        question=later("how many militants are in the box"),
        plausible=(9, 18),
    )
    districts_per_round: int = amount(
        lazily("Elections announced each round"),
        default=3,
        bounds=(1, 32),
        one=later("Each round turns up 1 district to vote."),
        other=later("Each round turns up {count} districts to vote, or all that are left."),
        question=later("how many districts vote in a round"),
        plausible=(2, 4),
    )
    announce: Literal["before_movement", "after_movement"] = choice(
        lazily("When a round's districts are turned up"),
        Word(
            "before_movement", later("A round's districts are turned up before the movement phase.")
        ),
        Word(
            "after_movement",
            later("A round's districts are turned up only after the movement phase."),
            "announce_late",
        ),
        question=later("whether players know which districts will vote before they move"),
        idle=(NO_MOVEMENT,),
    )
    turn_order: Literal["rotate", "snake", "lot"] = choice(
        lazily(
            "The starter moves on each round; or every second lap also runs backwards; or "
            "the starter is drawn by lot"
        ),
        Word(
            "rotate",
            later("The next seat starts each round, and turns always go the same way round."),
        ),
        Word(
            "snake",
            later("The next seat starts each round, and every second lap of turns runs backwards."),
            "snake_order",
        ),
        Word("lot", later("Each round's starting seat is drawn by lot."), "starter_by_lot"),
        tried=("rotate", "snake"),  # lots would hide an advantage, and not remove it
        question=later("who starts, and whether the order ever reverses"),
        idle=(Cause(_snakes_nowhere, lazily("no phase has a second lap")),),
    )
    movement_laps: int = amount(
        lazily("Turns for each player in a movement phase"),
        default=2,
        bounds=(0, 9),
        one=later("Each player has 1 turn in a movement phase."),
        other=later("Each player has {count} turns in a movement phase."),
        question=later("how many movement turns each player has"),
        plausible=(1, 4),
        pack=packers.movement_turns,
    )
    militants_per_move: int = amount(
        lazily("Militants that one move may take out of a district"),
        default=1,
        bounds=(1, 99),
        one=later("An ordinary move takes 1 militant."),
        other=later("An ordinary move takes up to {count} militants out of one district."),
        highest=later(
            "An ordinary move takes any number of militants out of one district, up to 99."
        ),
        question=later("how many militants one move can take"),
        idle=(NO_MOVEMENT,),
        plausible=(2, 99),
    )
    last_militant: Literal["free", "stays"] = choice(
        lazily("Whether the last militant may be taken out of a district that is due to vote"),
        Word("free", later("A district that is due to vote may be emptied of its militants.")),
        Word(
            "stays",
            later("The last militant cannot leave a district that is due to vote."),
            "last_militant_stays",
        ),
        question=later("whether a district that is due to vote may be emptied"),
        idle=(
            NO_MOVEMENT,
            Cause(
                lambda rules: rules.announce == "after_movement" and not adds_elections(rules),
                lazily("no district is due to vote during a movement phase"),
            ),
        ),
    )
    recruiting: Literal["beside", "anywhere", "none"] = choice(
        lazily("A recruit goes beside a militant of its party, or anywhere, or is not allowed"),
        Word("beside", later("An ordinary recruit goes where its party already has a militant.")),
        Word(
            "anywhere", later("An ordinary recruit may go into any district."), "recruit_anywhere"
        ),
        Word("none", later("There is no ordinary recruiting."), "no_recruiting"),
        question=later("whether a player can recruit, and where"),
        idle=(NO_MOVEMENT, NO_RESERVE),
    )

    @field_validator("board", mode="before")
    @classmethod
    def _read_board(cls, board: Any) -> Any:
        return load_board(board) if isinstance(board, str | os.PathLike) else board

    @field_validator("parties")
    @classmethod
    def _clean_parties(cls, parties: tuple[str, ...]) -> tuple[str, ...]:
        names = tuple(clean_name(party, say("parties: a party")) for party in parties)
        if not 2 <= len(names) <= MAX_PARTIES or len(set(map(fold, names))) < len(names):
            raise InputError(
                "parties must be 2 to {max_parties} different names, not {names}.",
                max_parties=MAX_PARTIES,
                names=shown(names),
            )
        return names
