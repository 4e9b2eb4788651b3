"""A person's game against `learned`. It is saved after each move, and rebuilt for each request."""

import contextlib
import hashlib
import secrets
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from agents.bots import bots_not_run
from agents.built_in import BuiltIn
from agents.spec import AgentSpec, parse_agent, quoted
from experiments.plan.lineups import LEARNED
from experiments.storage.files import write_files, writing_to
from experiments.studio import teaching
from experiments.studio.editing import rules_bytes
from experiments.studio.study_text import own_file
from experiments.studio.versions import Versions
from experiments.watching import seat_notes
from experiments.watching.city_map import arrows_of, city_of, holders_of, pieces_of
from experiments.watching.narration import Narrator
from experiments.words.say import Words
from sim import Action, Election, Game, InputError, Turn, View, load_rules
from sim.events import with_origins
from sim.limits import MAX_SEED


class _Saved(BaseModel):
    version: str
    seat: int
    seed: int
    agent: str
    codes: list[int] = []
    moves: list[int] = []  # how many actions came before each of the person's choices


def _network(name: str, folder: Path) -> AgentSpec:
    """The shipped one stands in if the weights are gone. A saved game can name no other agent."""
    with contextlib.suppress(InputError), bots_not_run():
        if (agent := parse_agent(name, folder)).name == LEARNED:
            return agent
    return parse_agent(LEARNED)


def _seats(narrator: Narrator, view: View) -> Iterator[dict[str, Any]]:
    """A rival's parties and points are known only if its goals are."""
    say, parties, points = narrator.say, view.rules.parties, seat_notes.known_points(view)
    for seat in range(1, view.rules.players + 1):
        holds = [say("starts")] if seat == view.starter else []
        holds += [say("Joker")] if seat in view.jokers else []
        holds += [say("Super Joker")] if seat in view.super_jokers else []
        yield {
            "name": say("You") if seat == view.seat else say("Seat {seat}", seat=seat),
            "is_own": seat == view.seat,
            "goals": [parties.index(party) for party in view.goals.get(seat, ())],
            "points": say.plural("{count} point", "{count} points", points[seat])
            if seat in points
            else say("secret"),
            "holds": ", ".join(holds),
        }


class Sitting:
    def __init__(self, study_file: Path) -> None:
        self._path = own_file(study_file, "game")
        try:
            self.saved = saved = _Saved.model_validate_json(self._path.read_bytes())
        except (OSError, ValueError):
            raise InputError("No game is under way. Choose a version to play.") from None
        self.game = Game(load_rules(own_file(study_file, "rules")), seed=saved.seed)
        for code in saved.codes:
            self.game._apply_code(code)
        self.agent = _network(saved.agent, study_file.parent)
        self._bot = BuiltIn(self.agent)

    @classmethod
    def start(cls, versions: Versions, name: str, seat: int, weights: Path | None) -> "Sitting":
        """It keeps its own copies of the rules and of any practised weights, which may change."""
        rules, agent = versions.rules[name], LEARNED
        files = {own_file(versions.path, "rules"): rules_bytes(versions.folder, rules)}
        if weights:
            files[copy := own_file(versions.path, "weights")] = weights.read_bytes()
            agent += f":weights={quoted(copy.name)}"
        seat, seed = min(max(seat, 1), rules.players), secrets.randbelow(MAX_SEED)
        saved = _Saved(version=name, seat=seat, seed=seed, agent=agent)
        with writing_to(versions.folder):
            write_files(files | {own_file(versions.path, "game"): saved.model_dump_json().encode()})
        (sitting := cls(versions.path))._play_on()
        return sitting

    @property
    def position(self) -> str:
        """It names one position of one game, and gives away nothing of the deal."""
        return hashlib.sha256(f"{self.saved.seed} {self.saved.codes}".encode()).hexdigest()[:16]

    @property
    def is_under_way(self) -> bool:
        return bool(self.saved.moves) and not self.game.is_over

    def _bots_choice(self) -> Action:
        """The same position gets the same answer, so that undoing is no way to draw again."""
        game = self.game
        digest = hashlib.sha256(f"{game.seed} {len(game.events)}".encode()).digest()
        rng = np.random.default_rng(int.from_bytes(digest))
        return self._bot.choose(game.view(), game.legal_actions(), rng)

    def _play_on(self) -> None:
        game = self.game
        while game.seat and (game.seat != self.saved.seat or len(game.legal_actions()) == 1):
            game.apply(self._bots_choice())
        self.saved.codes = game._played
        self._save()

    def _save(self) -> None:
        with writing_to(self._path.parent):
            write_files({self._path: self.saved.model_dump_json().encode()})

    def _check(self, position: str) -> None:
        if position != self.position:
            raise InputError("The game has moved on, so that was not played. Here it is now.")

    def move(self, choice: int, position: str) -> None:
        legal = self.game.legal_actions()
        self._check(position if 0 <= choice < len(legal) else "")
        self.saved.moves.append(len(self.saved.codes))
        self.game.apply(legal[choice])
        self._play_on()

    def undo(self, position: str) -> None:
        self._check(position)
        if self.saved.moves:
            del self.saved.codes[self.saved.moves.pop() :]
            self._save()

    def hint(self, say: Words) -> str:
        if self.game.is_over:
            return ""
        action = Narrator(say, self.game.rules).action(self._bots_choice())
        return say("Hint: {action}.", action=action)

    def _news_from(self, view: View) -> int:
        """The place in the history of the person's last choice."""
        turns = [at for at, event in enumerate(view.history) if isinstance(event, Turn)]
        return turns[self.saved.moves[-1]] if self.saved.moves else 0

    def shown(self, say: Words) -> dict[str, Any]:
        """All of it comes from the seat's view."""
        view, legal = self.game.view(self.saved.seat), self.game.legal_actions()
        rules, narrator, told = view.rules, Narrator(say, view.rules), self._news_from(view)
        names, events = rules.board.names, list(with_origins(view.history))[told:]
        frame = pieces_of(view) | {
            "held": holders_of(view),
            "agenda": list(map(names.index, view.agenda)),
            "focus": [names.index(view.district)] if view.district else [],
            "arrows": arrows_of(rules, (each.action for each in events if isinstance(each, Turn))),
        }
        counts = [each for each in view.history if isinstance(each, Election)]
        elected = Counter(view.representatives.values())
        return {
            "position": self.position,
            "version": self.saved.version,
            "city": city_of(narrator, [frame]),
            "now": seat_notes.moment(narrator, view),
            "prompt": teaching.prompt(narrator, view),
            "hand": teaching.hand(narrator, view),
            "buttons": teaching.buttons(narrator, view, legal),
            "candidates": list(teaching.candidates(narrator, view)),
            "choices": [list(teaching.clicks(narrator, view, action)) for action in legal],
            "seats": list(_seats(narrator, view)),
            "elected": [elected[party] for party in rules.parties],
            "counts": [
                [narrator.headline(each), *map(narrator.sum, each.candidates)] for each in counts
            ],
            "house": narrator.house_lines(view.house),
            "notes": list(seat_notes.notes(narrator, view)),
            "news": list(seat_notes.news(narrator, view, told)),
            "can_undo": bool(self.saved.moves),
            "is_under_way": self.is_under_way,
        }
