"""What a person at the studio's table is asked at each step, and what each action would do."""

from collections.abc import Iterator
from typing import Any

from experiments.watching.narration import PIECES, Narrator
from experiments.watching.typed_moves import label
from experiments.words.names import KINDS
from experiments.words.rulebook import Rulebook
from experiments.words.rules import house_text, rule
from experiments.words.say import Text, paragraph
from sim import Action, Rules, View
from sim.kernels.layout import FOR_GOOD
from sim.messages import later

_OPENINGS = {
    "movement": later("Your turn. Choose what to do before the districts vote."),
    "election": later("Your turn. Pick a card to play on a candidate, or pass."),
    "move": later("Pick another militant to carry, or stop."),
    "super_move": later("Pick a militant to carry out of {district}."),
    "super_recruit": later("Pick a party to recruit for."),
}
# What is asked for, by the kind of place that is to be clicked.
_ASKED = {
    "militant": later("Pick a militant on the map."),
    "party": later("Pick a party."),
    "candidate": later("Pick the candidate to play it on."),
    "district": later("Pick the district that it goes to."),
    "origin": later("Pick the district to carry militants out of."),
    "victim": later("Pick the district whose Representative is to go."),
}
_ASKED_BY_FIELD = {
    "value": later("Pick how many."),
    "rival": later("Pick a rival."),
    "party": _ASKED["party"],
    "origin": later("Pick the district that it comes from."),
    "to": _ASKED["district"],
    "district": later("Pick a district."),
}
_LINES = {
    "pass": later("Do nothing this turn."),
    "move": later("Take a militant of any party to a neighbouring district."),
    "recruit": later("Add a militant from a party's reserve."),
    "card": later("Adds {value} to a candidate's total."),
    "joker": later("Adds {value} to a candidate's total."),
    "stop": later("End this move."),
}

Click = tuple[str, str, str]  # a place on the page, its label, and the prompt that asks for it


def _effect(rules: Rules, action: Action) -> str | None:
    return next((each.name for each in rules.effects if each.kind.name == action.kind), None)


def prompt(narrator: Narrator, view: View) -> str:
    """What the person is asked before any click."""
    opening = _OPENINGS.get(view.phase, "")
    return opening and narrator.say(opening, district=narrator.district(view.district))


def button(action: Action) -> str:
    return (
        f"action {action.kind} {action.value}" if action.kind == "card" else f"action {action.kind}"
    )


def _house_clicks(narrator: Narrator, action: Action) -> Iterator[Click]:
    """One for each thing that the action names."""
    rules = narrator.rules
    for field, asked in _ASKED_BY_FIELD.items():
        if (value := getattr(action, field)) is None:
            continue
        if field == "party":
            place = f"party {rules.parties.index(value)}"
        elif isinstance(value, str):
            place = f"district {rules.board.names.index(value)}"
        else:
            place = f"number {value}"
        yield place, label(narrator, action, field), narrator.say(asked)


def clicks(narrator: Narrator, view: View, action: Action) -> Iterator[Click]:
    """What to click for an action, in turn."""
    say, rules, party = narrator.say, narrator.rules, narrator.party(action.party or "")
    names, origin = rules.board.names, view.district if action.kind == "carry" else action.origin
    if action.kind not in ("carry", "place"):
        name = narrator.piece(action) if action.kind in PIECES else say(KINDS[action.kind])
        yield button(action), name, ""
    if any(each.name == action.kind for each in rules.house.actions):
        yield from _house_clicks(narrator, action)
        return
    if action.party and origin:
        place = f"militant {names.index(origin)} {rules.parties.index(action.party)}"
        name = party if action.kind == "carry" else f"{party}, {narrator.district(origin)}"
        yield place, name, say(_ASKED["militant"])
    elif action.party:
        asked = "candidate" if action.kind in PIECES else "party"
        yield f"party {rules.parties.index(action.party)}", party, say(_ASKED[asked])
    if district := action.to or action.district or action.origin:
        asked = "district" if action.to else "victim" if action.district else "origin"
        yield f"district {names.index(district)}", narrator.district(district), say(_ASKED[asked])


def _line(narrator: Narrator, action: Action) -> Text:
    """What an action does, and what it costs."""
    say, rules = narrator.say, narrator.rules
    if effect := _effect(rules, action):
        clauses = Rulebook(say, rules).effect(effect)
        return paragraph(*(clause.text for clause in clauses), say("It spends your Super Joker."))
    for added in (each for each in rules.house.actions if each.name == action.kind):
        return paragraph(house_text(rules, added.text))
    value = f"{action.value if action.kind == 'card' else rules.joker_value:+}"
    more = {"card": ["card_faces"], "joker": ["joker_return"], "recruit": ["recruiting"]}
    settings = (rule(say, rules, key) for key in more.get(action.kind, ()))
    house = (each.declared for each in rules.house_rules)
    titles = [say("“{name}”", name=each.title) for each in house if action.kind in each.followed]
    reminder = say("Mind the house rule {names}.", names=say.all_of(titles)) if titles else ""
    return paragraph(say(_LINES[action.kind], value=value), *settings, reminder)


def _loses_the_card(view: View, action: Action) -> bool:
    if not (effect := _effect(view.rules, action)):
        return False
    is_last_use = view.super_jokers_played[view.seat] + 1 == view.rules.super_joker_uses
    return is_last_use or view.rules.effect[effect].rest == FOR_GOOD


def buttons(narrator: Narrator, view: View, legal: list[Action]) -> dict[str, dict[str, Any]]:
    """For each kind of action that is open, its line, and any warning to agree to first."""
    say, kinds = narrator.say, {button(each): each for each in legal}
    warning = say("You will lose your Super Joker for the rest of the game. Go on?")
    return {
        place: {
            "line": _line(narrator, action),
            "warning": warning if _loses_the_card(view, action) else "",
            "is_super": bool(_effect(view.rules, action)),
        }
        for place, action in kinds.items()
        if action.kind not in ("carry", "place")
    }


def hand(narrator: Narrator, view: View) -> list[dict[str, str]]:
    """The cards in hand, each with the place that stands for playing it."""
    say, rules = narrator.say, view.rules
    cards = [(f"{n:+}", "", button(Action("card", value=n))) for n in view.hand]
    if view.seat in view.jokers:
        cards.append((f"{rules.joker_value:+}", say("Joker"), button(Action("joker"))))
    if view.seat in view.super_jokers:
        cards.append(("★", say("Super Joker"), "super"))
    return [{"face": face, "name": name, "place": place} for face, name, place in cards]


def candidates(narrator: Narrator, view: View) -> Iterator[dict[str, Any]]:
    """Each party in the election under way, with its sum as far as this seat knows it."""
    if view.phase != "election" or view.district is None:
        return
    say, (favoured, opinion) = narrator.say, view.vignettes.get(view.district, ("", 0))
    for party, militants in view.militants[view.district].items():
        values = [narrator.value(each.action) for each in view.table if each.action.party == party]
        terms = ["?" if value is None else f"{value:+}" for value in values]
        terms += [say("{value} vignette", value=f"{opinion:+}")] if party == favoured else []
        total = f"({' '.join(terms) or 0}) \u00d7 {militants}"
        yield {"party": view.rules.parties.index(party), "sum": total}
