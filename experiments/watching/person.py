"""`caid play`: a person at the table, in the terminal."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from agents import make_agent
from agents.bots import Player
from agents.built_in import BuiltIn
from agents.spec import AgentSpec
from experiments.console import plain
from experiments.reporting.content import Table
from experiments.reporting.terminal import print_table
from experiments.watching import seat_notes
from experiments.watching.narration import Narrator
from experiments.watching.typed_moves import FIELDS, label, meant
from experiments.words.names import agent_name
from experiments.words.say import Words
from sim import Action, Game, View
from sim.board import vignette_label
from sim.messages import later
from sim.text import fold

HINT_AGENT = "ismcts:rollouts=3000"
_QUESTIONS = {
    "kind": later("Action?"),
    "party": later("Which party?"),
    "origin": later("From?"),
    "to": later("To?"),
    "district": later("Which district?"),
    "value": later("Which value?"),
    "rival": later("Which rival?"),
}
_HELP = later(
    "Type a whole move, as in “move elves docks market” or “+2 elves”, or answer with a number. "
    "The start of a name is enough. h: hint, m: map, b: back, q: quit."
)


def _print(*lines: str) -> None:
    for line in lines:
        print(plain(line))


def _show_map(narrator: Narrator, view: View) -> None:
    say, rows = narrator.say, []
    status = {name: say("vote {n}", n=i) for i, name in enumerate(view.agenda, 1)}
    for name, party in view.representatives.items():
        status[name] = say("held by the {party}", party=narrator.party(party))
    for district in view.rules.board.districts:
        name, (party, value) = district.name, view.vignettes.get(district.name, ("", 0))
        rows.append(
            [
                narrator.district(name) + (f" x{district.points}" if district.points != 1 else ""),
                status.get(name, ""),
                narrator.crowd(view.militants[name]),
                vignette_label(narrator.party(party), value) if value else "",
                narrator.districts(district.neighbours),
            ]
        )
    vignette = say("Vignette") if view.vignettes else ""
    print_table(Table("", [say("District"), "", say("Militants"), vignette, say("Next to")], rows))


def _show_position(narrator: Narrator, view: View) -> None:
    if view.phase == "movement":
        _show_map(narrator, view)
        _print(*seat_notes.standings(narrator, view))
    if view.phase in ("movement", "election"):
        _print("", seat_notes.holding(narrator, view), *seat_notes.notes(narrator, view))
    _print(seat_notes.moment(narrator, view))


def _read(prompt: str) -> str:
    try:
        return fold(input(prompt))
    except EOFError:
        return "quit"
    except UnicodeDecodeError:
        return ""


def _ask(narrator: Narrator, view: View, legal: list[Action], seed: int) -> Action | None:
    """Each answer narrows the legal actions, until one is left. None if the person quits."""
    say, trail = narrator.say, [legal]
    while len(actions := trail[-1]) > 1:
        field = next(name for name in FIELDS if len({getattr(a, name) for a in actions}) > 1)
        labels = list(dict.fromkeys(label(narrator, action, field) for action in actions))
        menu = {str(number): text for number, text in enumerate(labels, 1)}
        is_a_card = field == "value" and actions[0].kind == "card"
        question = say("Which card?") if is_a_card else say(_QUESTIONS[field])
        _print(f"{question} " + "  ".join(f"{n}) {t}" for n, t in menu.items()))
        answer = _read("> ")
        named = menu.get(answer) or next((each for each in labels if fold(each) == answer), None)
        if answer in ("q", "quit"):
            return None
        if answer in ("h", "hint"):
            hint = make_agent(HINT_AGENT).choose(view, legal, np.random.default_rng(seed))
            _print(say("Hint: {action}.", action=narrator.action(hint)))
        elif answer in ("m", "map"):
            _show_map(narrator, view)
        elif answer in ("b", "back"):
            trail = trail[:-1] or trail
        elif named:
            trail.append([each for each in actions if label(narrator, each, field) == named])
        elif fitting := meant(narrator, answer, actions):
            trail.append(fitting)
        else:
            _print(f"{say('That is not one of the choices.')} {say(_HELP)}")
    return actions[0]


def play_in_terminal(game: Game, seat: int, opponents: Sequence[AgentSpec]) -> None:
    """`opponents` take the other seats, in order."""
    seats = [each for each in range(1, game.rules.players + 1) if each != seat]
    specs = dict(zip(seats, opponents, strict=True))
    players = {
        each: Player(spec.label, spec.bot or partial(BuiltIn, spec), game, each)
        for each, spec in specs.items()
    }
    say, told = Words(), 0
    narrator, deal = Narrator(say, game.rules), str(game.seed)
    _print(seat_notes.introduction(say, game.rules), say("This deal is --seed {n}.", n=deal))
    _print(say(_HELP))
    while game.seat is not None:
        if game.seat != seat:
            players[game.seat].take_turn()
            continue
        view = game.view(seat)
        _print(*seat_notes.news(narrator, view, told))
        told = len(view.history)
        _show_position(narrator, view)
        action = _ask(narrator, view, game.legal_actions(), told)
        if action is None:
            _print("", say("You leave the table."))
            return
        game.apply(action)
    labels = [agent_name(say, spec.label) for spec in opponents]
    labels.insert(seat - 1, say("you"))
    _print(*seat_notes.news(narrator, game.view(seat), told), "")
    _print(*narrator.seat_lines(game, labels), narrator.ending(game))
