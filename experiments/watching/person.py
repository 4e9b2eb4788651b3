"""A person at the table. All that they are shown comes from their seat's view."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from agents import make_agent
from agents.bots import Player
from agents.built_in import BuiltIn
from agents.spec import AgentSpec
from experiments.console import plain
from experiments.reporting.content import Table
from experiments.reporting.terminal import print_table
from experiments.watching.narration import Narrator
from experiments.words.names import EFFECTS
from experiments.words.rules import new_rules
from experiments.words.say import Words
from sim import Action, Election, Game, Rules, Turn, View
from sim.board import vignette_label
from sim.language import ENGLISH
from sim.text import fold

HINT_AGENT = "ismcts:rollouts=3000"
_USUAL = Rules()
_STEPS = {
    "kind": "Action",
    "party": "Which party",
    "origin": "From",
    "to": "To",
    "district": "Which district",
    "value": "Which card",
}
_HELP = "Answer with a number or a name. h: hint, m: map, b: back, q: quit."


class _QuitError(Exception):
    pass


def _say(text: str = "") -> None:
    print(plain(text))


def _narrator(of: View | Game) -> Narrator:
    return Narrator(Words(ENGLISH), of.rules)


def _show_map(view: View) -> None:
    vignettes = view.vignettes
    status = {name: f"vote {i}" for i, name in enumerate(view.agenda, 1)}
    status |= dict.fromkeys(view.under_deck, "under the deck")
    status |= {name: f"held by {party}" for name, party in view.representatives.items()}
    militants, rows = view.militants, []
    has_points = any(district.points != 1 for district in view.rules.board.districts)
    for district in view.rules.board.districts:
        name = district.name
        row = [name, status.get(name, ""), _narrator(view).crowd(militants[name])]
        if vignettes:
            row.append(vignette_label(*vignettes[name]) if name in vignettes else "")
        rows.append([*row, *[f"x{district.points}"] * has_points, ", ".join(district.neighbours)])
    header = ["District", "Status", "Militants", *["Vignette"] * bool(vignettes)]
    header += [*["Points"] * has_points, "Neighbours"]
    print_table(Table("", header, rows))
    _say(f"Reserves: {_narrator(view).crowd(view.reserves)}")
    if view.discards:
        counts = Counter(view.discards).items()
        _say("Discards: " + ", ".join(f"{copies} of {value:+}" for value, copies in counts))
    for seat, (main, ally) in view.goals.items():
        if seat != view.seat:
            _say(f"Seat {seat}: {main}, ally {ally}")


def _notes(view: View) -> Iterator[str]:
    """What only some rules make worth knowing."""
    if view.rules.card_deck:
        sizes = ", ".join(map(str, view.hand_sizes.values()))
        yield f"Cards in hand, by seat: {sizes}. In the pile: {view.pile_size}."
    if view.passed:
        yield f"Seats that have passed: {', '.join(map(str, view.passed))}."
    if view.paid[view.seat]:
        yield f"Points that you have paid: {view.paid[view.seat]}."
    if (back := view.super_jokers_back_in.get(view.seat, 0)) and view.rules.effect != _USUAL.effect:
        yield f"Your Super Joker comes back in round {back}."
    for name, dials in view.rules.effect.items():
        if dials.uses and view.seat in view.super_jokers:
            left = dials.uses - view.effects_played[view.seat][name]
            yield f"Uses of {EFFECTS[name]} left: {left}."


def _show_position(view: View) -> None:
    if view.phase == "movement":
        _show_map(view)
    cards = [f"{card:+}" for card in view.hand]
    cards += [f"Joker ({view.rules.joker_value:+})"] * (view.seat in view.jokers)
    if view.seat in view.super_jokers:
        uses = view.rules.super_joker_uses - view.super_jokers_played[view.seat]
        cards.append(f"Super Joker (uses left: {uses})" if uses > 0 else "Super Joker")
    if view.phase in ("movement", "election"):
        _say(
            f"\nYou are seat {view.seat}: {view.main}, ally {view.ally}. You hold: "
            f"{', '.join(cards) or 'nothing'}."
        )
        if notes := " ".join(_notes(view)):
            _say(notes)
    if view.district:
        vignette = view.vignettes.get(view.district)
        opinion = f"; vignette {vignette_label(*vignette)}" if vignette else ""
        what = "Election in" if view.phase == "election" else "Carrying from"
        crowd = _narrator(view).crowd(view.militants[view.district])
        _say(f"{what} {view.district}: {crowd}{opinion}.")


def _label(field: str, value: str | int) -> str:
    if isinstance(value, int):
        return f"{value:+}"
    return value.replace("_", " ") if field == "kind" else value


def _pick(answer: str, labels: Sequence[str]) -> int | None:
    """The choice that a name, a number or the unique start of a name stands for."""
    names = [fold(label) for label in labels]
    if answer in names and not answer.isdecimal():
        return names.index(answer)
    if answer.isdecimal():
        return int(answer) - 1 if len(answer) < 4 and 1 <= int(answer) <= len(names) else None
    matches = [i for i, name in enumerate(names) if answer and name.startswith(answer)]
    return matches[0] if len(matches) == 1 else None


def _read(prompt: str) -> str:
    try:
        return fold(input(prompt))
    except EOFError:
        raise _QuitError from None
    except UnicodeDecodeError:
        return ""


def _ask(view: View, legal: list[Action], seed: int) -> Action:
    """Narrow the legal actions one field at a time, skipping fields that leave no choice."""
    trail = [legal]
    while len(actions := trail[-1]) > 1:
        field = next(name for name in _STEPS if len({getattr(a, name) for a in actions}) > 1)
        values = list(dict.fromkeys(getattr(action, field) for action in actions))
        labels = [_label(field, value) for value in values]
        _say(f"{_STEPS[field]}? " + "  ".join(f"{i}) {label}" for i, label in enumerate(labels, 1)))
        answer = _read("> ")
        if answer in ("q", "quit"):
            raise _QuitError
        if answer in ("h", "hint"):
            _say(
                f"Hint: {make_agent(HINT_AGENT).choose(view, legal, np.random.default_rng(seed))}."
            )
        elif answer in ("m", "map"):
            _show_map(view)
        elif answer in ("b", "back"):
            trail = trail[:-1] or trail
        elif (choice := _pick(answer, labels)) is not None:
            trail.append([action for action in actions if getattr(action, field) == values[choice]])
        else:
            _say(f"That is not one of the choices. {_HELP}")
    return actions[0]


def _catch_up(view: View, told: int) -> int:
    for i, event in enumerate(view.history[told:], told):
        if isinstance(event, Turn) and event.seat != view.seat and view.rules.card_faces == "down":
            # Told as it was seen, even if the count has since turned the card up.
            event = Turn(event.seat, replace(event.action, value=None))
        for line in _narrator(view).event_lines(event):
            _say(line)
        if isinstance(event, Election):  # the cards are turned up
            shown = []
            while isinstance(turn := view.history[(i := i - 1)], Turn):
                if turn.action.kind == "card":
                    shown.append(f"seat {turn.seat} {turn.action.value:+} on {turn.action.party}")
            if shown:
                _say(f"      Cards: {'; '.join(reversed(shown))}")
    return len(view.history)


def play_in_terminal(game: Game, seat: int, opponents: Sequence[AgentSpec]) -> None:
    """`opponents` take the other seats, in order."""
    seats = [each for each in range(1, game.rules.players + 1) if each != seat]
    specs = dict(zip(seats, opponents, strict=True))
    players = {
        each: Player(spec.label, spec.bot.make if spec.bot else partial(BuiltIn, spec), game, each)
        for each, spec in specs.items()
    }
    _say(
        "The base game is our reconstruction, not the published game. This deal is "
        f"--seed {game.seed}.\nA party's score in an election is its cards' total times its "
        f"militants there.\nEach district won scores you {game.rules.main_points} for your main "
        f"party, or {game.rules.ally_points} for your ally.\n{_HELP}"
    )
    if unusual := new_rules(Words(ENGLISH), _USUAL, game.rules):
        _say(unusual)
    told = 0
    try:
        while game.seat is not None:
            if game.seat != seat:
                players[game.seat].take_turn()
                continue
            view = game.view(seat)
            told = _catch_up(view, told)
            _show_position(view)
            game.apply(_ask(view, game.legal_actions(), told))
    except _QuitError:
        _say("\nYou leave the table.")
        return
    _catch_up(game.view(seat), told)
    labels = [
        specs[each].label if each in specs else "you" for each in range(1, game.rules.players + 1)
    ]
    _say(
        "\n" + "\n".join([*_narrator(game).seat_lines(game, labels), _narrator(game).ending(game)])
    )
