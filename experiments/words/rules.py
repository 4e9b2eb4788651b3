"""Rules, and changes to them, in plain words, so that no sentence needs a key's name."""

from collections.abc import Iterator

from experiments.plan.layouts import POINTS
from experiments.words.in_force import KEYS, value_of
from experiments.words.names import EFFECTS, party_label
from experiments.words.rule_sentences import SENTENCES
from experiments.words.say import Words, paragraph
from sim.board import Board, vignette_label
from sim.files.board_file import default_board
from sim.rules import Rules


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
        case "super_joker_seats":
            return _holders(say, value)
        case "super_joker_effects" if value:
            effects = say.one_of(say(EFFECTS[each]) for each in value)
            return say("A Super Joker may be played for {effects}.", effects=effects)
        case "super_joker_effects":
            return say("A Super Joker has no effect to be played for.")
    return say(SENTENCES.get(f"{key}={value}".lower()) or SENTENCES[key], count=value)


def _vignettes(say: Words, before: Board, after: Rules) -> Iterator[str]:
    for district in after.board.names:
        if (now := after.board.vignettes.get(district)) == before.vignettes.get(district):
            continue
        if now:
            label = vignette_label(party_label(say, after, now[0]), now[1])
            yield say("{district} gets the vignette {label}.", district=district, label=label)
        else:
            yield say("{district} loses its vignette.", district=district)


def changed_keys(before: Rules, after: Rules) -> list[str]:
    return [key for key in KEYS if value_of(before, key) != value_of(after, key)]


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
