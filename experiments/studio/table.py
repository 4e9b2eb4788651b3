"""A person's game against `learned`. It is saved after each move, and rebuilt for each request."""

import hashlib
import secrets
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from agents.built_in import BuiltIn
from agents.spec import parse_agent
from experiments.plan.lineups import LEARNED
from experiments.storage.files import write_files, writing_to
from experiments.studio.runs import Stage, folder_of, own_file, results_of
from experiments.studio.versions import Versions
from experiments.watching import seat_notes
from experiments.watching.city_map import arrows_of, city_of, holders_of, pieces_of
from experiments.watching.narration import PIECES, Narrator
from experiments.words.names import KINDS
from experiments.words.say import Words
from sim import Action, Game, InputError, Turn, View, load_rules
from sim.errors import whole_number
from sim.events import with_origins
from sim.limits import MAX_SEED


class _Saved(BaseModel):
    version: str
    seat: int
    seed: int
    agent: str
    codes: list[int] = []
    moves: list[int] = []  # how many actions came before each of the person's choices


def _clicks(narrator: Narrator, view: View, action: Action) -> list[tuple[str, str]]:
    """What to click for an action, in turn: each place on the page, and its label."""
    say, rules, party = narrator.say, narrator.rules, narrator.party(action.party or "")
    names, origin = rules.board.names, view.district if action.kind == "carry" else action.origin
    if action.party and origin:
        militant = f"militant {names.index(origin)} {rules.parties.index(action.party)}"
        clicks = [(militant, f"{party}, {origin}")]
    else:
        name = narrator.piece(action) if action.kind in PIECES else say(KINDS[action.kind])
        clicks = [(f"button {name}", name)]
        clicks += [(f"party {rules.parties.index(action.party)}", party)] if action.party else []
    if district := action.to or action.district or action.origin:
        clicks.append((f"district {names.index(district)}", district))
    return clicks


class Table:
    def __init__(self, study_file: Path) -> None:
        self._path = own_file(study_file, "game")
        try:
            self.saved = saved = _Saved.model_validate_json(self._path.read_bytes())
        except (OSError, ValueError):
            raise InputError("no game is under way. Choose a version to play.") from None
        self.game = Game(load_rules(own_file(study_file, "rules")), seed=saved.seed)
        for code in saved.codes:
            self.game._apply_code(code)
        self.agent = parse_agent(saved.agent, study_file.parent)
        self._bot = BuiltIn(self.agent)

    @classmethod
    def start(cls, versions: Versions, name: str, seat: int) -> "Table":
        """It keeps its own copy of the rules, since the version may be edited in mid-game."""
        rules, agent = versions[name], LEARNED
        folder = results_of(versions, name, Stage.FULL) or folder_of(versions, name, Stage.FULL)
        weights = folder / "adapted.weights"
        if weights.is_file():  # it has practised this version
            agent += f":weights={weights.relative_to(versions.folder).as_posix()}"
        seat, seed = whole_number("seat", seat, 1, rules.players), secrets.randbelow(MAX_SEED)
        saved = _Saved(version=name, seat=seat, seed=seed, agent=agent)
        files = {
            own_file(versions.path, "rules"): versions.rules_bytes(rules, versions.folder),
            own_file(versions.path, "game"): saved.model_dump_json().encode(),
        }
        with writing_to(versions.folder):
            write_files(files)
        (table := cls(versions.path))._play_on()
        return table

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

    def move(self, choice: int, after: int) -> None:
        """`after` counts the actions that the page knew of, so that a double click plays once."""
        legal = self.game.legal_actions()
        if after != len(self.saved.codes) or not 0 <= choice < len(legal):
            raise InputError("the game has moved on. Reload the page.")
        self.saved.moves.append(after)
        self.game.apply(legal[choice])
        self._play_on()

    def undo(self) -> None:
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
        recent = (event.action for event in events if isinstance(event, Turn))
        frame = pieces_of(view) | {
            "held": holders_of(view),
            "agenda": list(map(names.index, view.agenda)),
            "focus": [names.index(view.district)] if view.district else [],
            "arrows": arrows_of(rules, recent),
        }
        return {
            "version": self.saved.version,
            "introduction": seat_notes.introduction(say, rules),
            "city": city_of(narrator, [frame]),
            "now": seat_notes.moment(narrator, view),
            "holding": seat_notes.holding(narrator, view),
            "cards": narrator.table(view.table),
            "notes": [*seat_notes.standings(narrator, view), *seat_notes.notes(narrator, view)],
            "news": list(seat_notes.news(narrator, view, told)),
            "choices": [_clicks(narrator, view, action) for action in legal],
            "after": len(self.saved.codes),
            "can_undo": bool(self.saved.moves),
        }
