"""Rules, and changes to them, in plain words, so that no sentence needs a key's name."""

from collections.abc import Iterator

from experiments.plan.layouts import POINTS
from experiments.words.in_force import Source, keys_of, source_of, value_of
from experiments.words.names import EFFECTS, district_label, party_label
from experiments.words.say import Words, paragraph
from sim.board import Board, vignette_label
from sim.files.board_file import default_board
from sim.messages import later
from sim.rules import Rules
from sim.settings import OTHER

# What no setting varies. Each is worded to be true whatever the settings are.
FIXED = (
    later("Each player draws a main party, all different, and an ally from the other parties."),
    later("Militants are dealt from a bag round the districts, and stay after an election."),
    later(
        "Districts vote in the order of a shuffled deck, in rounds of movement and then elections."
    ),
    later(
        "A movement turn is a single action or a pass. An ordinary move goes to neighbouring "
        "districts, and a Representative closes no district."
    ),
    later(
        "Only parties with a militant in the district are candidates, and none but the "
        "highest score can win."
    ),
    later(
        "Everyone sees on which party a card is played, and Jokers and Super Ballots are "
        "played face up."
    ),
    later(
        "A postponed election goes under the deck. A tie for the win that cannot be postponed"
        " is drawn by lot."
    ),
    later("The game ends at the latest when the deck is empty."),
)
# What to look up in the rulebook.
QUESTIONS = {key: about.question for key, about in Rules.about().items() if about.question} | {
    POINTS: later("whether some districts are worth more than others")
}


def _same_map(a: Board, b: Board) -> bool:
    links = [[(each.name, each.neighbours) for each in board.districts] for board in (a, b)]
    return links[0] == links[1]


def _board(say: Words, board: Board) -> str:
    if not _same_map(board, default_board()):
        return say("The city is another map, of {count} districts.", count=len(board.names))
    if board.vignettes != default_board().vignettes:
        return say("The map is our placeholder, with another layout of vignettes.")
    return say("The map and its vignettes are our placeholders, but for the Banks' vignette.")


def _points(say: Words, board: Board) -> str:
    points = [district.points for district in board.districts]
    if min(points) == max(points):
        return say("Every district multiplies its Representative's points by {n}.", n=points[0])
    return say(
        "Districts differ in worth: a Representative counts {least} to {most} times.",
        least=min(points),
        most=max(points),
    )


def _holders(say: Words, seats: tuple[int, ...] | None) -> str:
    if seats is None:
        return say("When the Super Joker is in play, every seat gets one.")
    if not seats:
        return say("No seat gets a Super Joker.")
    names = say.all_of(say("seat {seat}", seat=seat) for seat in seats)
    return say("When the Super Joker is in play, it goes only to {seats}.", seats=names)


def rule(say: Words, rules: Rules, key: str) -> str:
    """A whole sentence on what one setting is under these rules."""
    if key == POINTS:
        return _points(say, rules.board)
    value = getattr(rules, key)
    match key:
        case "house_rules" if value:
            titles = say.all_of(say("“{name}”", name=each.declared.title) for each in value)
            return say("The house rules are {names}.", names=titles)
        case "house_rules":
            return say("There is no house rule.")
        case "board":
            return _board(say, value)
        case "parties":
            names = say.all_of(party_label(say, rules, party) for party in value)
            return say("The parties are {names}.", names=names)
        case "hand" if value:
            cards = say.all_of(say.number(card, 0, card != 0) for card in value)
            return say("Each player's hand is {cards}.", cards=cards)
        case "hand":
            return say("Players have no ordinary cards.")
        case "card_deck" if value:
            cards = say.all_of(
                say("{count} worth {card}", count=copies, card=say.number(card, 0, card != 0))
                for card, copies in value
            )
            return say("Cards are drawn from one shared pile: {cards}.", cards=cards)
        case "card_deck":
            return say("Each player has their own cards, and nobody draws any.")
        case "super_joker_seats":
            return _holders(say, value)
        case "super_joker_effects" if value:
            effects = say.one_of(say(EFFECTS[each]) for each in value)
            return say("A Super Joker may be played for {effects}.", effects=effects)
        case "super_joker_effects":
            return say("A Super Joker has no effect to be played for.")
    about = rules.about()[key]
    effect = say(about.effect) if about.effect else ""
    return say(about.says.get(value) or about.says[OTHER], count=value, effect=effect)


def _vignettes(say: Words, before: Board, after: Rules) -> Iterator[str]:
    for district in after.board.names:
        if (now := after.board.vignettes.get(district)) == before.vignettes.get(district):
            continue
        name = district_label(say, after, district)
        if now:
            label = vignette_label(party_label(say, after, now[0]), now[1])
            yield say("{district} gets the vignette {label}.", district=name, label=label)
        else:
            yield say("{district} loses its vignette.", district=name)


def changed_keys(before: Rules, after: Rules) -> list[str]:
    """A house rule's setting that only one of them has counts if it is `after`, and is set."""
    known = keys_of(before)
    was = {key: value_of(before if key in known else after.usual, key) for key in keys_of(after)}
    return [key for key, value in was.items() if value != value_of(after, key)]


def house_text(rules: Rules, text: str) -> str:
    """A house rule's own sentence, with the settings that it names."""
    return text.format_map({name: getattr(rules, name) for name in rules.house.settings})


def changes_a_guess(before: Rules, after: Rules) -> bool:
    return any(source_of(before, key) == Source.ASSUMED for key in changed_keys(before, after))


def _new_rule(say: Words, before: Rules, after: Rules, key: str) -> str:
    if key == "board" and _same_map(before.board, after.board):
        return paragraph(*_vignettes(say, before.board, after))
    was, now = before.super_joker_effects, after.super_joker_effects
    if key == "super_joker_effects" and set(now) < set(was):
        lost = say.one_of(say(EFFECTS[each]) for each in was if each not in now)
        return say("A Super Joker can no longer be played for {effects}.", effects=lost)
    return rule(say, after, key)


def new_rules(say: Words, before: Rules, after: Rules) -> str:
    """What a player who knows `before` would have to be told."""
    return paragraph(*(_new_rule(say, before, after, key) for key in changed_keys(before, after)))
