"""One self-contained page that steps through a deal under one or two variants."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from experiments.plan.model import Cell
from experiments.reporting.city_plan import BOX, plan_of
from experiments.reporting.page import REPORT, templates
from experiments.storage.folder import Folder
from experiments.storage.replays import replayed
from experiments.watching.moments import Moment
from experiments.watching.narration import Narrator
from experiments.watching.stored import seat_labels
from experiments.words.say import Words
from sim import Announcement, Draw, Election, Game, LateAnnouncement, Turn
from sim.kernels.effects import EFFECTS
from sim.packing import deal_key
from sim.standings import supposed_standings

_EFFECTS = {effect.kind.name: effect.name for effect in EFFECTS}
_STEPS = ("carry", "stop", "place")


class Opening(NamedTuple):
    """What a report's link promised, and the side of the page on which it happens."""

    title: str
    side: int
    moment: Moment


def _frames(
    narrator: Narrator, game: Game, cities: list[list[list[int]]]
) -> Iterator[dict[str, Any]]:
    """The city after each event. `cities` has the militants, by the number of turns taken."""
    say, names, parties = narrator.say, game.rules.board.names, game.rules.parties
    held, agenda, turns, round_ = [-1] * len(names), list[int](), 0, 0
    cards, kind, paid = list[str](), "action", [0] * game.rules.players
    mains, allies = ([parties.index(pair[i]) for pair in game.secret_parties] for i in (0, 1))

    def frame(kind: str, text: str, **more: Any) -> dict[str, Any]:
        city: dict[str, Any] = {
            "militants": cities[turns],
            "held": list(held),
            "agenda": list(agenda),
        }
        city["points"] = supposed_standings(game.rules, [held], [mains], [allies], paid)[0][
            0
        ].tolist()
        return {
            "kind": kind,
            "text": text,
            "round": round_,
            "focus": [],
            "lines": [],
            **city,
            **more,
        }

    yield frame("setup", say("The deal"))
    for event in game.events:
        text = narrator.headline(event)
        if isinstance(event, Announcement):
            agenda, round_ = [names.index(name) for name in event.districts], event.round
            yield frame("round", text)
        elif isinstance(event, LateAnnouncement):
            agenda = [names.index(name) for name in event.districts] + agenda
            yield frame("announce", text)
        elif isinstance(event, Draw):
            yield frame("action", text, seat=event.seat)
        elif isinstance(event, Turn):
            action, turns = event.action, turns + 1
            focus = [
                names.index(name) for name in (action.origin, action.to, action.district) if name
            ]
            if action.kind in _EFFECTS:
                paid[event.seat - 1] += game.rules.effect[_EFFECTS[action.kind]].cost
            if action.kind == "assassinate":
                held[focus[0]] = -1
                agenda += focus * (game.rules.re_election == "same_round")
            if action.kind in ("card", "joker", "super_ballot"):
                cards, focus = [*cards, text], agenda[:1]
                text = say("{play} in {district}", play=text, district=names[focus[0]])
            if action.kind not in _STEPS:  # a step belongs to the action that it goes on with
                kind = "super" if action.kind in _EFFECTS else "action"
            yield frame(
                kind, text, focus=focus, seat=event.seat, lines=cards, opens=action.kind in _EFFECTS
            )
        elif isinstance(event, Election):
            district, cards = agenda.pop(0), []
            held[district] = parties.index(event.winner) if event.winner else -1
            yield frame(
                "election", text, focus=[district], lines=list(map(narrator.sum, event.candidates))
            )
    yield frame("end", narrator.ending(game), points=game.points)


def _side(say: Words, folder: Folder, cell: Cell, number: int) -> dict[str, Any]:
    cities: list[list[list[int]]] = []

    def observe(game: Game) -> None:
        city = game.militants.values()
        cities.append([[here.get(party, 0) for party in game.rules.parties] for here in city])

    (game,) = replayed(folder, cell, number, number, observe)
    rules, parties = game.rules, game.rules.parties
    vignettes = rules.board.vignettes if rules.opinion else {}
    plan, narrator = plan_of(rules.board), Narrator(say, rules)
    return {
        "title": f"{cell.variant} ({cell.lineup})",
        "parties": list(map(narrator.party, parties)),
        "seats": list(narrator.seat_lines(game, seat_labels(folder, cell, number))),
        "box": BOX,
        "size": plan.size.round(3).tolist(),
        "roads": [
            {"ends": pair, "points": road.round(3).tolist()} for pair, road in plan.roads.items()
        ],
        "districts": [
            {
                "name": name,
                "at": at,
                "points": rules.board.district(name).points,
                "vignette": [parties.index(v[0]), v[1]] if (v := vignettes.get(name)) else None,
            }
            for name, at in zip(rules.board.names, plan.places.round(3).tolist(), strict=True)
        ],
        "frames": list(_frames(narrator, game, cities)),
    }


def default_pair(folder: Folder, cell: Cell) -> list[Cell]:
    """A cell beside the variant that it is most naturally compared with, if there is one."""
    outline = folder.design.outline
    judged = outline.usually_judged()
    pairs = sorted(outline.comparisons, key=lambda pair: pair[0] != judged)
    for variant, reference in pairs:
        cells = [Cell(reference, cell.lineup), Cell(variant, cell.lineup)]
        stored = all(each in folder.design.games for each in cells)
        if (
            cell in cells
            and stored
            and deal_key(outline.rules(variant)) == deal_key(outline.rules(reference))
        ):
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


def viewer_html(
    say: Words,
    folder: Folder,
    cells: Sequence[Cell],
    number: int,
    report: str | None,
    opening: Opening | None = None,
) -> str:
    same_deal = len({deal_key(folder.design.outline.rules(cell.variant)) for cell in cells}) == 1
    sides = [_side(say, folder, cell, number) for cell in cells]
    return (
        templates("experiments.watching")
        .get_template("viewer.html")
        .render(
            say=say, number=number, sides=sides, same_deal=same_deal, report=report, opening=opening
        )
    )
