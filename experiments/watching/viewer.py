"""One self-contained page that steps through a deal under one or two variants."""

import functools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from markupsafe import escape

from experiments.plan.model import Cell
from experiments.reporting.page import REPORT, templates
from experiments.storage.folder import Folder
from experiments.storage.replays import replayed
from experiments.watching.city_map import arrows_of, city_of, holders_of, pieces_of
from experiments.watching.moments import Moment
from experiments.watching.narration import PIECES, STEPS, Narrator
from experiments.watching.stored import seat_labels
from experiments.words.names import OPTIONS, agent_name, lineup_name, options_of
from experiments.words.say import Words
from sim import Action, Announcement, Draw, Election, Game, LateAnnouncement, Turn
from sim.events import with_origins
from sim.packing import deal_key
from sim.standings import supposed_standings


class Opening(NamedTuple):
    """What a report's link promised, and the side of the page on which it happens."""

    title: str
    side: int
    moment: Moment


class Side(NamedTuple):
    title: str
    game: Game
    players: Sequence[str]  # by seat


class _Frames:
    """The city after each event of a game."""

    def __init__(self, narrator: Narrator, game: Game) -> None:
        self._narrator, self._game, self._names = narrator, game, game.rules.board.names
        self._positions, self._round, self._kind = game._positions(), 0, "action"
        self._effects = {effect.kind.name for effect in game.rules.effects}
        self._agenda, self._table, self._carries = list[int](), list[Turn](), list[Action]()
        self._points, self._held = functools.cache(self._scored), [-1] * len(self._names)
        self._next_position()

    def _scored(self, held: tuple[int, ...]) -> list[int]:
        """The points that these Representatives give by the printed rules."""
        rules, goals = self._game.rules.without_house_rules, self._game.secret_parties
        mains, allies = ([rules.parties.index(pair[i]) for pair in goals] for i in (0, 1))
        return supposed_standings(rules, [held], [mains], [allies])[0][0].tolist()

    def _next_position(self) -> None:
        """It comes after any count that follows an action, so its Representatives must wait."""
        game = next(self._positions)
        view = game.view(1)
        self._city, self._will_hold = pieces_of(view), holders_of(view)
        printed = self._points(tuple(self._will_hold))
        self._other_points = [a - b for a, b in zip(game.points, printed, strict=True)]
        self._house = self._narrator.house_lines(game.house)

    def _frame(self, kind: str, text: str, **more: Any) -> dict[str, Any]:
        printed = self._points(tuple(self._held))
        points = [a + b for a, b in zip(printed, self._other_points, strict=True)]
        usual = {"round": self._round, "points": points, "focus": []}
        city = self._city | {"held": list(self._held), "agenda": list(self._agenda)}
        lines = {"lines": [*more.pop("lines", ()), *self._house]}
        return {"kind": kind, "text": text} | usual | city | lines | more

    def _turn(self, turn: Turn, text: str) -> dict[str, Any]:
        narrator, rules, action = self._narrator, self._game.rules, turn.action
        say, self._held = narrator.say, list(self._will_hold)
        self._next_position()
        named = filter(None, (action.origin, action.to, action.district))
        focus = list(map(self._names.index, named))
        if action.kind == "assassinate":
            self._held[focus[0]] = -1
            self._agenda += focus if rules.re_election == "same_round" else []
        if action.kind in PIECES:
            self._table.append(turn)
            focus = self._agenda[:1]
            text = say(
                "{play} in {district}", play=text, district=narrator.district(self._names[focus[0]])
            )
        if action.kind not in STEPS:
            self._kind, self._carries = "super" if action.kind in self._effects else "action", []
        if action.origin and action.to:
            self._carries.append(action)
        recap = narrator.recap(self._carries) if action.kind in STEPS else []
        return self._frame(
            self._kind,
            text,
            focus=focus,
            seat=turn.seat,
            lines=narrator.table(self._table) or recap,
            arrows=arrows_of(rules, self._carries),
            opens=action.kind in self._effects,
        )

    def __iter__(self) -> Iterator[dict[str, Any]]:
        narrator, game, parties = self._narrator, self._game, self._game.rules.parties
        yield self._frame("setup", narrator.say("The deal"))
        for event in with_origins(game.events):
            text = narrator.headline(event)
            if isinstance(event, Announcement):
                self._agenda = list(map(self._names.index, event.districts))
                self._round = event.round
                yield self._frame("round", text)
            elif isinstance(event, LateAnnouncement):
                self._agenda[:0] = map(self._names.index, event.districts)
                yield self._frame("announce", text)
            elif isinstance(event, Draw):
                yield self._frame("action", text, seat=event.seat)
            elif isinstance(event, Turn):
                yield self._turn(event, text)
            elif isinstance(event, Election):
                district, lines = self._agenda.pop(0), narrator.table(self._table, event.candidates)
                self._held[district] = parties.index(event.winner) if event.winner else -1
                self._table = []
                yield self._frame("election", text, focus=[district], lines=lines)
        self._held, self._house = self._will_hold, []
        yield self._frame("end", narrator.ending(game), points=game.points)


def _data(say: Words, side: Side) -> dict[str, Any]:
    narrator = Narrator(say, side.game.rules)
    seats = list(narrator.seat_lines(side.game, side.players))
    return city_of(narrator, _Frames(narrator, side.game)) | {"title": side.title, "seats": seats}


def stored_side(say: Words, folder: Folder, cell: Cell, number: int) -> Side:
    (game,) = replayed(folder, cell, number, number)
    options = options_of(game.rules)
    name = say(OPTIONS[options]) if cell.variant in (options, "run") else cell.variant
    lineup = lineup_name(say, folder.design, cell.lineup)
    players = [agent_name(say, label) for label in seat_labels(folder, cell, number)]
    return Side(
        say("{version}, played by {lineup} bots", version=name, lineup=lineup), game, players
    )


class WatchedGame(Game):
    """In a notebook it shows as its replay."""

    _side: Side
    _language: str

    @classmethod
    def of(cls, say: Words, side: Side) -> "WatchedGame":
        game = cls.__new__(cls)
        game.__setstate__(side.game.__getstate__() | {"_side": side, "_language": say.language})
        return game

    def _repr_html_(self) -> str:
        page = escape(replay_html(Words(self._language), [self._side]))
        return (
            f'<iframe sandbox="allow-scripts" width="100%" height="800" srcdoc="{page}"></iframe>'
        )


def default_pair(folder: Folder, cell: Cell) -> list[Cell]:
    """A cell beside the variant that it is most naturally compared with, if there is one."""
    outline = folder.design.outline
    judged = outline.usually_judged()
    pairs = sorted(outline.comparisons, key=lambda pair: pair[0] != judged)
    for variant, reference in pairs:
        cells = [Cell(reference, cell.lineup), Cell(variant, cell.lineup)]
        if cell not in cells or not all(each in folder.design.games for each in cells):
            continue
        if deal_key(outline.rules(variant)) == deal_key(outline.rules(reference)):
            return cells
    return [cell]


def is_a_replay(path: Path) -> bool:
    """Whether a file may be replaced by one: it is such a page, or it is empty."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(20_000)
    return not start or b'<script id="sides" type="application/json">' in start


def report_address(folder: Folder, page: Path) -> str | None:
    """The way from a page to the folder's report, if it has one."""
    report = (folder.path / REPORT).resolve()
    if not report.is_file():
        return None
    try:
        return quote(os.fsencode(Path(os.path.relpath(report, page.resolve().parent)).as_posix()))
    except ValueError:  # they are on different drives
        return report.as_uri()


def replay_html(
    say: Words, sides: Sequence[Side], report: str | None = None, opening: Opening | None = None
) -> str:
    page = templates("experiments.watching").get_template("viewer.html")
    return page.render(
        say=say,
        number=sides[0].game.number,
        rules=sides[0].game.rules,
        sides=[_data(say, side) for side in sides],
        same_deal=len({deal_key(side.game.rules) for side in sides}) == 1,
        report=report,
        opening=opening,
    )
