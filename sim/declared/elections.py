"""Our guesses at the cards and the elections."""

from collections import Counter
from typing import Annotated, Literal

from pydantic import Field, StrictInt, field_validator

from sim import packers
from sim.declared.causes import DRAWN_HANDS, NO_HAND, NO_VOTING, ONE_ELECTION
from sim.declared.forms import Word, amount, choice
from sim.errors import InputError
from sim.language import lazily
from sim.limits import MAX_CARD_DECK, MAX_CARDS, MAX_VALUE
from sim.messages import later
from sim.settings import Cause, Settings, setting

Card = Annotated[StrictInt, Field(ge=-MAX_VALUE, le=MAX_VALUE)]
Copies = Annotated[StrictInt, Field(ge=0, le=MAX_CARD_DECK)]
CardDeck = tuple[tuple[Card, Copies], ...]


class Elections(Settings):
    voting: Literal["laps", "until_pass"] = choice(
        lazily("An election lasts a fixed number of turns, or until every player has passed"),
        Word("laps", later("An election lasts a fixed number of turns.")),
        Word(
            "until_pass",
            later("An election goes on until all have passed, and a pass is final."),
            "until_pass",
        ),
        question=later("whether an election goes on until everyone has passed"),
    )
    card_laps: int = amount(
        lazily("Turns for each player in an election"),
        default=2,
        bounds=(0, 9),
        one=later("Each player has 1 turn in an election."),
        other=later("Each player has {count} turns in an election."),
        question=later("how many turns each player has in an election"),
        idle=(
            Cause(
                lambda rules: rules.voting == "until_pass", lazily("voting goes on until all pass")
            ),
        ),
        plausible=(1, 3),
        pack=packers.card_turns,
    )
    hand: Annotated[tuple[Card, ...], Field(max_length=MAX_CARDS)] = setting(
        (-1, 1, 1, 2),
        lazily("Each player's cards; the page only shows that +1, -1 and +2 exist"),
        lazily("a list of up to {max_cards} cards from -9 to 9", max_cards=MAX_CARDS),
        question=later("which cards a player holds"),
        idle=(NO_VOTING, DRAWN_HANDS),
        plausible=((-1, 1, 2), (-2, -1, -1, 1, 1, 2, 2)),
        pack=packers.cards,
    )
    card_deck: CardDeck = setting(
        (),
        lazily("A shared pile that hands are drawn from; if empty, everyone owns a hand"),
        lazily(
            "a list of pairs of a card from -9 to 9 and its copies, such as [[-1, 14], [1, 22]]"
        ),
        question=later("whether cards are drawn from a shared pile"),
        idle=(NO_VOTING,),
        plausible=(((-1, 14), (1, 22), (2, 12)),),
        pack=packers.cards,
    )
    hand_size: int = amount(
        lazily("Cards that each player draws up to when a round begins"),
        default=6,
        bounds=(1, MAX_CARDS),
        one=later("When a round begins, each player with no card draws 1."),
        other=later("When a round begins, each player draws until they hold {count} cards."),
        question=later("how many cards a player draws up to"),
        idle=(
            NO_VOTING,
            Cause(lambda rules: not rules.card_deck, lazily("there is no shared pile")),
        ),
        plausible=(4, 8),
    )
    cards_return: Literal["election", "round"] = choice(
        lazily("When played cards go back to their owners"),
        Word("election", later("Ordinary cards come back after each election.")),
        Word(
            "round",
            later("Ordinary cards that are played stay out until the next round."),
            "cards_stay_out",
        ),
        question=later("when played cards come back"),
        idle=(NO_VOTING, DRAWN_HANDS, NO_HAND, ONE_ELECTION),
    )
    card_faces: Literal["down", "up"] = choice(
        lazily("How cards are played"),
        Word("down", later("Ordinary cards are played face down.")),
        Word("up", later("Ordinary cards are played face up."), "cards_face_up"),
        question=later("whether cards are played face up"),
        idle=(NO_VOTING, NO_HAND),
    )
    joker_value: int = amount(
        lazily("What the basic Joker is worth; 0 plays without it"),
        default=2,
        bounds=(-9, 9),
        zero=later("There is no basic Joker."),
        other=later("The basic Joker is a card worth {count}."),
        question=later("what the basic Joker is worth"),
        idle=(NO_VOTING,),
        plausible=(1, 3),
    )
    joker_return: Literal["round", "election"] = choice(
        lazily("The basic Joker comes back after each round, or after each election"),
        Word("round", later("A basic Joker that is played comes back in the next round.")),
        Word(
            "election",
            later("A basic Joker that is played comes back after the election."),
            "joker_returns_at_once",
        ),
        question=later("when the basic Joker comes back"),
        idle=(
            NO_VOTING,
            Cause(lambda rules: not rules.joker_value, lazily("there is no basic Joker")),
            ONE_ELECTION,
        ),
    )
    negative_totals: Literal["multiply", "zero"] = choice(
        lazily("A negative total is multiplied like any other, or counts as zero"),
        Word("multiply", later("A negative total of cards is multiplied like any other.")),
        Word("zero", later("A negative total of cards counts as zero."), "floor_totals"),
        question=later("whether a negative total counts as zero"),
        idle=(
            Cause(
                lambda rules: rules.winning_score == "positive",
                lazily("only a score above zero can win"),
            ),
        ),
    )
    winning_score: Literal["any", "positive"] = choice(
        lazily("Any score can win an election, or only one above 0"),
        Word("any", later("A score of zero or less can win an election.")),
        Word(
            "positive",
            later("Only a score above zero can win an election."),
            "positive_scores_only",
        ),
        question=later("whether a score of zero or less can win"),
    )
    tie_break: Literal["militants", "none"] = choice(
        lazily("Whether equal scores go to the party with more militants"),
        Word(
            "militants",
            later("In an election, equal scores go to the party with more militants."),
            "militants_break_ties",
        ),
        Word("none", later("In an election, militants do not settle equal scores.")),
        try_all=True,
        question=later("whether militants settle a tied election"),
    )
    postponements: int = amount(
        lazily("Times that a district's undecided election is put off"),
        default=1,
        bounds=(0, 99),
        zero=later("An undecided election is never postponed."),
        one=later("A district's undecided election can be postponed 1 time."),
        other=later("A district's undecided election can be postponed {count} times."),
        question=later("how often an undecided election can be put off"),
        plausible=(0, 3),
    )

    @field_validator("hand")
    @classmethod
    def _sort_hand(cls, hand: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(sorted(hand))

    @field_validator("card_deck")
    @classmethod
    def _sort_card_deck(cls, pairs: CardDeck) -> CardDeck:
        deck = Counter[int]()
        for value, copies in pairs:
            deck[value] += copies
        if pairs and not 1 <= deck.total() <= MAX_CARD_DECK:
            raise InputError(
                "card_deck must have 1 to {max_card_deck} cards in all, not {total}.",
                max_card_deck=MAX_CARD_DECK,
                total=deck.total(),
            )
        return tuple(sorted((+deck).items()))

    @property
    def cards(self) -> tuple[int, ...]:
        """Every ordinary card of the shared pile, or else of one hand, lowest first."""
        drawn = tuple(value for value, copies in self.card_deck for _ in range(copies))
        return drawn or self.hand

    @property
    def card_values(self) -> list[int]:
        """The different values that an ordinary card can have, lowest first."""
        return sorted(set(self.cards))
