"""The two optional rules."""

from typing import Any, Literal

from pydantic import StrictBool, StrictInt, field_validator

from sim import packers
from sim.declared.causes import (
    NO_CARD,
    NO_EFFECT,
    NO_HOLDER,
    NO_RESERVE,
    OPTION_OFF,
    playable_effects,
    unplayable,
)
from sim.declared.forms import Word, amount, choice, flag, limit
from sim.errors import InputError, unknown
from sim.kernels import effects
from sim.kernels.layout import FOR_GOOD
from sim.language import lazily
from sim.messages import later
from sim.settings import Cause, Settings, setting

EFFECTS = tuple(effect.name for effect in effects.EFFECTS)


def _is_lost_at_once(rules: Any) -> bool:
    return all(rules.effect[name].rest == FOR_GOOD for name in playable_effects(rules))


def effects_setting(names: tuple[str, ...]) -> Any:
    return setting(
        names,
        lazily("The effects that the Super Joker may be played for"),
        lazily("a list of any of {names}", names=", ".join(f'"{name}"' for name in names)),
        given=True,
        idle=NO_CARD,
        pack=packers.effects,
    )


class Options(Settings):
    opinion: StrictBool = flag(
        False,
        lazily("Play with the public-opinion vignettes"),
        given=True,
        says={
            False: later("The public-opinion vignettes are not in play."),
            True: later("The public-opinion vignettes are in play."),
        },
        idle=(Cause(lambda rules: not rules.board.vignettes, lazily("the board has no vignette")),),
        pack=packers.vignettes,
    )
    super_joker: StrictBool = flag(
        False,
        lazily("Play with the Super Joker"),
        given=True,
        says={
            False: later("The Super Joker is not in play."),
            True: later("The Super Joker is in play."),
        },
        idle=(NO_HOLDER, NO_EFFECT),
        pack=packers.holders,
    )
    super_joker_effects: tuple[str, ...] = effects_setting(EFFECTS)
    super_joker_seats: tuple[StrictInt, ...] | None = setting(
        None,
        lazily("The seats that get a Super Joker; every seat if left out"),
        lazily("a list of seats, from 1 to players"),
        given=True,
        idle=(OPTION_OFF,),
        pack=packers.holders,
    )
    super_move_range: int = amount(
        lazily("How many districts away a Super Move reaches"),
        default=2,
        bounds=(1, 9),
        given=True,
        one=later("A Super Move reaches 1 district away."),
        other=later("A Super Move reaches up to {count} districts away."),
        idle=unplayable("move"),
        steps=(-1, 1),
        pack=packers.super_move_range,
    )
    super_recruit_count: int = amount(
        lazily("Militants that a Super Recruit places"),
        default=2,
        bounds=(1, 9),
        given=True,
        one=later("A Super Recruit places 1 militant."),
        other=later("A Super Recruit places {count} militants."),
        idle=(*unplayable("recruit"), NO_RESERVE),
        steps=(-1, 1, 2),
    )
    super_ballot_value: int = amount(
        lazily("What a Super Ballot is worth"),
        default=3,
        bounds=(1, 9),
        given=True,
        other=later("A Super Ballot is worth {count}."),
        idle=unplayable("ballot"),
        steps=(-1, 1, 2, 3),
    )
    super_joker_takes_turn: StrictBool = flag(
        True,
        lazily("Playing the Super Joker uses up the player's turn"),
        says={
            True: later("Playing a Super Joker uses up the turn."),
            False: later("After playing a Super Joker, the player still takes the turn."),
        },
        question=later("whether the Super Joker uses up the turn"),
        idle=(*NO_CARD, NO_EFFECT),
        plausible=(False,),
        tried=(True, False),
    )
    re_election: Literal["same_round", "deck"] = choice(
        lazily("After an assassination the district votes this round, or goes under the deck"),
        Word(
            "same_round",
            later("After an assassination, the district votes again in the same round."),
        ),
        Word(
            "deck",
            later("After an assassination, the district goes under the deck."),
            "re_election_in_deck",
        ),
        try_all=True,
        question=later("when a district votes again after an assassination"),
        idle=unplayable("assassination"),
    )
    # Nothing that is `tried` guts the card: a move of one militant is hardly a Super Move.
    super_move_militants: int = limit(
        lazily("The most militants that a Super Move carries"),
        zero=later("A Super Move carries any number of militants."),
        one=later("A Super Move carries at most 1 militant."),
        other=later("A Super Move carries at most {count} militants."),
        idle=(
            *unplayable("move"),
            Cause(
                lambda rules: rules.super_move_militants >= rules.supply * len(rules.parties),
                lazily("the game has no more militants than that"),
            ),
        ),
        tried=(2, 3, 0),
    )
    super_move_parties: Literal["any", "one"] = choice(
        lazily("A Super Move carries any parties, or only one"),
        Word("any", later("A Super Move may carry several parties.")),
        Word("one", later("A Super Move carries only one party."), "super_move_one_party"),
        try_all=True,
        given=True,
        idle=(
            *unplayable("move"),
            Cause(
                lambda rules: rules.super_move_militants == 1,
                lazily("a Super Move carries only 1 militant"),
            ),
        ),
    )
    super_joker_uses: int = limit(
        lazily("Times that a Super Joker may be played in a game"),
        zero=later("A Super Joker can be played once in every round in which it is held."),
        one=later("A holder loses the Super Joker after playing it 1 time."),
        other=later("A holder loses the Super Joker after playing it {count} times."),
        idle=(
            *NO_CARD,
            NO_EFFECT,
            Cause(
                lambda rules: rules.super_joker_uses >= rules.max_rounds,
                lazily("the card is played once a round, and a game has no more rounds than that"),
            ),
            Cause(_is_lost_at_once, lazily("every effect loses the card")),
        ),
        tried=(2, 3, 0),
    )
    assassination_militants: int = amount(
        lazily(
            "Militants of the victim's party there that an assassination sends back to "
            "their reserve"
        ),
        default=0,
        bounds=(0, 99),
        given=True,
        zero=later("An assassination removes no militant."),
        one=later("An assassination also removes 1 militant of the victim's party there."),
        other=later(
            "An assassination also removes up to {count} militants of the victim's party there."
        ),
        idle=unplayable("assassination"),
        tried=(2, 0),
    )

    @field_validator("super_joker_seats")
    @classmethod
    def _sort_seats(cls, seats: tuple[int, ...] | None) -> tuple[int, ...] | None:
        return None if seats is None else tuple(sorted(set(seats)))

    @field_validator("super_joker_effects", mode="before")
    @classmethod
    def _sort_effects(cls, names: Any) -> Any:
        if not isinstance(names, list | tuple | set | frozenset):
            return names
        known = cls.model_fields["super_joker_effects"].default
        for name in names:
            if name not in known:
                raise InputError(f"super_joker_effects: {unknown('effect', name, known)}")
        return tuple(name for name in known if name in names)
