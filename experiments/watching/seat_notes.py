"""What a person at the table is told. All of it comes from their seat's view."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from experiments.watching.narration import PIECES, Narrator
from experiments.words.in_force import reconstruction
from experiments.words.names import EFFECTS
from experiments.words.rules import house_text, new_rules
from experiments.words.say import Words, paragraph
from sim import Election, Rules, Turn, View
from sim.board import vignette_label
from sim.packing import pack
from sim.standings import standings as scored


def introduction(say: Words, rules: Rules) -> str:
    return paragraph(
        reconstruction(say, rules),
        say("A party's score in an election is its cards' total times its militants there."),
        say(
            "Each district won scores you {main} for your main party, or {ally} for your ally.",
            main=rules.main_points,
            ally=rules.ally_points,
        ),
        new_rules(say, Rules(), rules),
        *(house_text(rules, each.declared.text) for each in rules.house_rules),
    )


def moment(narrator: Narrator, view: View) -> str:
    say, district = narrator.say, view.district
    if view.phase == "over":
        return say("The end")
    if district is None:
        step = say("Votes to come: {districts}.", districts=narrator.districts(view.agenda) or "?")
    else:
        crowd = narrator.crowd(view.militants[district])
        if vignette := view.vignettes.get(district):
            crowd += f" ({vignette_label(narrator.party(vignette[0]), vignette[1])})"
        step = say(
            "Carrying from {district}: {crowd}.", district=narrator.district(district), crowd=crowd
        )
        if view.phase == "election":
            step = say(
                "Election in {district}: {crowd}.",
                district=narrator.district(district),
                crowd=crowd,
            )
    return paragraph(say("Round {n}.", n=view.round), step)


def holding(narrator: Narrator, view: View) -> str:
    say, rules = narrator.say, view.rules
    cards = [f"{card:+}" for card in view.hand]
    if view.seat in view.jokers:
        cards.append(f"{say('Joker')} ({rules.joker_value:+})")
    if view.seat in view.super_jokers:
        left = rules.super_joker_uses - view.super_jokers_played[view.seat]
        cards.append(
            say("Super Joker (uses left: {n})", n=left) if left > 0 else say("Super Joker")
        )
    return say(
        "You are seat {seat}: {main}, ally {ally}. You hold: {cards}.",
        seat=view.seat,
        main=narrator.party(view.main),
        ally=narrator.party(view.ally),
        cards=", ".join(cards) or say("nothing"),
    )


def known_points(view: View) -> dict[int, int]:
    """The points of each seat whose goals this one knows, as far as it can tell."""
    points = scored(view._state.copy(), pack(view.rules))[0][0].tolist()
    return {seat: points[seat - 1] for seat in view.goals}


def standings(narrator: Narrator, view: View) -> Iterator[str]:
    say, elected = narrator.say, Counter(view.representatives.values())
    yield say("Representatives: {crowd}.", crowd=narrator.crowd(elected))
    for seat, points in known_points(view).items():
        if seat == view.seat:
            yield say("Your points: {n}.", n=points)
        else:
            main, ally = map(narrator.party, view.goals[seat])
            known = say("Seat {n}: {main}, ally {ally}.", n=seat, main=main, ally=ally)
            yield paragraph(known, say("Points: {points}.", points=points))


def notes(narrator: Narrator, view: View) -> Iterator[str]:
    """Most are worth knowing only under some rules."""
    say, rules = narrator.say, view.rules
    yield from narrator.house_lines(view.house)
    if view.phase != "election":
        yield say("Reserves: {crowd}.", crowd=narrator.crowd(view.reserves))
    if view.under_deck:
        yield say("Under the deck: {districts}.", districts=narrator.districts(view.under_deck))
    if rules.card_deck:
        sizes, pile = ", ".join(map(str, view.hand_sizes.values())), view.pile_size
        yield say("Cards in hand, by seat: {sizes}. In the pile: {n}.", sizes=sizes, n=pile)
    if view.discards:
        cards = ", ".join(f"{n} x {value:+}" for value, n in Counter(view.discards).items())
        yield say("Discards: {cards}.", cards=cards)
    if view.passed:
        yield say("Seats that have passed: {seats}.", seats=", ".join(map(str, view.passed)))
    if view.paid[view.seat]:
        yield say("Points that you have paid: {n}.", n=view.paid[view.seat])
    if (back := view.super_jokers_back_in.get(view.seat, 0)) and rules.effect != rules.usual.effect:
        yield say("Your Super Joker comes back in round {n}.", n=back)
    for name, dials in rules.effect.items():
        if dials.uses and view.seat in view.super_jokers:
            left = dials.uses - view.effects_played[view.seat][name]
            yield say("Uses left of {effect}: {n}.", effect=say(EFFECTS[name]), n=left)


def news(narrator: Narrator, view: View, told: int) -> Iterator[str]:
    """The events after the first `told`. Lines that belong to the one before are indented."""
    table: list[Turn] = []
    for at, event in enumerate(view.history):
        if isinstance(event, Turn) and event.action.kind in PIECES:
            table.append(event)
            if event.seat != view.seat and view.rules.card_faces == "down":
                # Told as it was seen, even if the count has since turned the card up.
                event = Turn(event.seat, replace(event.action, value=None))
        if at >= told:
            yield narrator.headline(event)
        if isinstance(event, Election):
            lines, table = narrator.table(table, event.candidates), []
            yield from (f"    {line}" for line in lines if at >= told)
