"""The rules in force as a short rulebook for players.

Each setting speaks through its own declaration, so the text cannot disagree with the engine. The
other sentences are worded to be true whatever the settings are, or are left out where they are not.
"""

from collections.abc import Iterator
from typing import NamedTuple

from experiments.plan.layouts import POINTS
from experiments.words.in_force import Source, in_force, source_of, value_of
from experiments.words.names import EFFECT_LABELS
from experiments.words.rules import house_text, rule
from experiments.words.say import Words
from sim.board import Board, is_the_banks
from sim.declared.causes import has_voting, playable_effects
from sim.messages import later
from sim.rules import Rules

# At our default, these only say that some rule does not exist, which no player needs to be told.
_SILENT = {
    *("card_deck", "majority", "majority_bonus", POINTS),
    *("super_joker_seats", "super_joker_uses", "assassination_militants"),
}
_SAID_BY_THE_LAYOUT = {"opinion", "super_joker", "super_joker_effects", "board", "house_rules"}
_EFFECT_KEYS = {
    "move": ("super_move_range", "super_move_militants", "super_move_parties"),
    "recruit": ("super_recruit_count",),
    "ballot": ("super_ballot_value",),
    "assassination": ("assassination_militants", "re_election"),
}
_EFFECT_OPENINGS = {
    "move": later(
        "In a movement phase, choose a district, and carry militants out of it. Each may go to a "
        "different district."
    ),
    "recruit": later(
        "In a movement phase, take militants of any parties from their reserves, and put them in "
        "any districts."
    ),
    "ballot": later("In an election, play it on a candidate, where it counts as a card."),
    "assassination": later("In a movement phase, remove any Representative from the board."),
}


class Clause(NamedTuple):
    text: str
    source: Source
    key: str = ""  # the setting that it states, if any


class Chapter(NamedTuple):
    title: str
    clauses: list[Clause]


class Rulebook:
    def __init__(self, say: Words, rules: Rules) -> None:
        self._say, self._rules, usual = say, rules, rules.usual
        self._keys = [
            key
            for key in in_force(rules)
            if key not in _SILENT or value_of(rules, key) != value_of(usual, key)
        ]

    def _settings(self, *keys: str) -> Iterator[Clause]:
        for key in filter(self._keys.__contains__, keys):
            yield Clause(rule(self._say, self._rules, key), source_of(self._rules, key), key)

    def _goal(self) -> Iterator[Clause]:
        say = self._say
        yield _assumed(
            say(
                "You are a crime boss. You back a main party and an ally, and rig the city's "
                "elections so that they win Representatives."
            )
        )
        yield from self._settings("main_points", "ally_points", POINTS, "majority_bonus")
        yield _assumed(say("The player with most points at the end wins."))
        yield from self._settings("win_tie_break")

    def _set_up(self) -> Iterator[Clause]:
        say = self._say
        yield from self._settings("players", "parties")
        yield _assumed(
            say(
                "Each player draws a main party that no other player has, and then any other party "
                "as an ally."
            )
        )
        yield from self._settings("goals", "supply", "starting_militants")
        yield _assumed(
            say(
                "Mix those militants in a bag, and deal them one at a time round the districts. "
                "The rest are each party's reserve."
            )
        )
        yield from self._settings("hand", "card_deck", "joker_value")
        yield _assumed(say("Shuffle one card for each district into a face-down deck."))

    def _round(self) -> Iterator[Clause]:
        say = self._say
        yield Clause(say("A round has a movement phase, and then elections."), Source.GIVEN)
        yield from self._settings("districts_per_round", "announce", "turn_order")
        yield _assumed(say("Whoever starts the round also starts each of its elections."))
        yield from self._settings("hand_size")

    def _movement(self) -> Iterator[Clause]:
        say, rules = self._say, self._rules
        yield from self._settings("movement_laps")
        if not rules.movement_laps:
            return
        if rules.recruiting == "none":
            yield _assumed(say("On your turn, move or pass."))
        else:
            yield _assumed(say("On your turn, move, recruit one militant from a reserve, or pass."))
        yield _assumed(say("A move takes any party's militants to a neighbouring district."))
        yield from self._settings("militants_per_move", "last_militant", "recruiting")

    def _voting(self) -> Iterator[Clause]:
        say = self._say
        yield _assumed(
            say(
                "The districts vote one at a time. The candidates are the parties that have a "
                "militant there."
            )
        )
        yield from self._settings(
            *(["voting"] if self._rules.voting != "laps" else []), "card_laps"
        )
        if has_voting(self._rules):
            yield _assumed(say("On your turn, play one card on a candidate, or pass."))
        yield from self._settings("card_faces")
        if self._rules.joker_value and has_voting(self._rules):
            yield _assumed(say("A Joker is played face up."))

    def _count(self) -> Iterator[Clause]:
        say = self._say
        yield Clause(
            say(
                "At the count, each candidate scores the total of its cards, times its militants "
                "in the district."
            ),
            Source.GIVEN,
        )
        yield from self._settings("negative_totals")
        yield _assumed(say("The highest score places a Representative. The militants stay."))
        yield from self._settings("winning_score", "tie_break")
        yield _assumed(say("An election that has no single winner is undecided."))
        yield from self._settings("postponements")
        if self._rules.postponements:
            yield _assumed(say("A postponed district goes under the deck."))
        yield _assumed(
            say(
                "If an undecided election cannot be postponed, a tie is drawn by lot. With nobody "
                "to elect, the district stays vacant."
            )
        )
        yield from self._settings("cards_return", "joker_return")
        if self._rules.card_deck and has_voting(self._rules):
            yield _assumed(
                say("Played cards are discarded, and are shuffled again when the pile runs out.")
            )

    def _end(self) -> Iterator[Clause]:
        say = self._say
        yield _assumed(say("The game ends after a round that leaves the deck empty."))
        yield from self._settings("majority", "max_rounds")

    def _opinion(self) -> Iterator[Clause]:
        say, rules = self._say, self._rules
        if not (rules.opinion and rules.board.vignettes):
            return
        yield Clause(
            say(
                "The map shows each district's vignette. At every count there, add its value to "
                "that party's cards before you multiply."
            ),
            Source.GIVEN,
        )
        yield _assumed(
            say("A vignette does not make a candidate of a party with no militant there.")
        )
        yield from (Clause(say(each), Source.CHANGED) for each in _unlike_the_page(rules.board))

    def _own(self, text: str) -> Clause:
        return Clause(house_text(self._rules, text), Source.HOUSE)

    def _house_rules(self) -> Iterator[Chapter]:
        """Their effects are told with the card."""
        say = self._say
        for declared in (each.declared for each in self._rules.house_rules):
            clauses = [self._own(declared.text)] if declared.text else []
            clauses += self._settings(*(each.name for each in declared.settings))
            for each in declared.actions:
                if self._rules.offers(each) and not each.is_effect:
                    when = (
                        say("A turn in an election")
                        if each.phase == "election"
                        else say("A movement turn")
                    )
                    opening = say("{turn} may be used for “{name}”.", turn=when, name=each.label)
                    if not each.takes_turn:
                        opening = say("{turn} may begin with “{name}”.", turn=when, name=each.label)
                    clauses.append(self._own(f"{opening} {each.text}"))
            yield Chapter(declared.title, clauses)

    @property
    def chapters(self) -> list[Chapter]:
        """All but the Super Joker. A setting that no other chapter states comes in the last."""
        say = self._say
        chapters = [
            Chapter(say("The goal"), list(self._goal())),
            Chapter(say("Set-up"), list(self._set_up())),
            Chapter(say("A round"), list(self._round())),
            Chapter(say("The movement phase"), list(self._movement())),
            Chapter(say("An election"), [*self._voting(), *self._count()]),
            Chapter(say("Public opinion"), list(self._opinion())),
            Chapter(say("The end"), list(self._end())),
            *self._house_rules(),
        ]
        said = {clause.key for each in (*chapters, *self.card) for clause in each.clauses}
        others = [key for key in self._keys if key not in {*said, *_SAID_BY_THE_LAYOUT, "voting"}]
        chapters.append(Chapter(say("Other rules"), list(self._settings(*others))))
        return [each for each in chapters if each.clauses]

    @property
    def in_short(self) -> list[Clause]:
        """The few rules that a player needs to start, and every rule that the designer changed.

        The studio says what each action does when it comes up.
        """
        say, counting = self._say, list(self._count())
        card = [
            Clause(say("“{name}”: {text}", name=c.title, text=c.clauses[0].text), Source.GIVEN)
            for c in self.card
        ]
        basics = [
            *self._goal(),
            *self._settings("goals"),
            *list(self._round())[:2],
            *(each for each in self._movement() if not each.key),
            *[each for each in self._voting() if not each.key][:2],
            counting[0],
            next(each for each in counting[1:] if not each.key),
            *list(self._opinion())[:1],
            *card,
            next(self._end()),
            *(clause for chapter in self._house_rules() for clause in chapter.clauses),
        ]
        every = (clause for each in (*self.chapters, *self.card) for clause in each.clauses)
        changed = [each for each in every if each.source in (Source.CHANGED, Source.REPLACED)]
        return list(dict.fromkeys([*basics, *changed]))

    def effect(self, effect: str) -> Iterator[Clause]:
        say = self._say
        if opening := _EFFECT_OPENINGS.get(effect):
            yield Clause(say(opening), Source.GIVEN)
        yield from (self._own(a.text) for a in self._rules.house.actions if a.name == effect)
        if effect == "ballot":
            yield _assumed(say("It is played face up."))
        yield from self._settings(*_EFFECT_KEYS.get(effect, ()))
        yield from self._settings(
            *(key for key in self._keys if key.startswith(f"effect.{effect}."))
        )

    @property
    def card(self) -> list[Chapter]:
        """The Super Joker, and then each of its effects. It is empty if nobody can play it."""
        say, rules = self._say, self._rules
        if not (effects := playable_effects(rules)):
            return []
        holding = say(
            "You may play it once in a round, for one of its effects. Unless the effect says "
            "otherwise, it comes back in the next round."
        )
        general = [Clause(holding, Source.GIVEN)]
        if source_of(rules, "super_joker_effects") == Source.CHANGED:
            general += self._settings("super_joker_effects")
        general += self._settings("super_joker_seats", "super_joker_uses", "super_joker_takes_turn")
        each = (Chapter(say(EFFECT_LABELS[e]), list(self.effect(e))) for e in effects)
        return [Chapter(say("Super Joker"), general), *each]


def _assumed(text: str) -> Clause:
    return Clause(text, Source.ASSUMED)


def _unlike_the_page(board: Board) -> Iterator[str]:
    """How a board's vignettes differ from the little that the rulebook's page says of them."""
    if any(abs(value) != 1 for _, value in board.vignettes.values()):
        yield later("Some vignettes are worth more than 1.")
    if len(board.vignettes) < len(board.names):
        yield later("Some districts have no vignette.")
    banks = [value for name, (_, value) in board.vignettes.items() if is_the_banks(name)]
    if any(value != 1 for value in banks):
        yield later("The vignette of the Banks is not a +1.")
