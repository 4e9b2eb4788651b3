"""Picking a few recorded games for the report to link."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from experiments.plan.model import Cell
from experiments.reporting.content import Section
from experiments.reporting.page import REPORT
from experiments.stats.analysis import Analysis
from experiments.stats.block import Block
from experiments.stats.scan import block_size
from experiments.storage import ranges
from experiments.storage.replays import replayed
from experiments.verdict.wording import Verdict
from experiments.watching import moments
from experiments.watching.viewer import Opening, Side, default_pair, replay_html, stored_side
from experiments.words.say import Words
from sim import Game
from sim.errors import InputError
from sim.kernels.layout import NOBODY
from sim.messages import later

KINDS = {
    "typical": later("A game of typical length (game {number})"),
    "longest": later("The longest (game {number})"),
    "vignette": later("Won by a district that a vignette decided (game {number})"),
    "assassination": later("Turned by an assassination (game {number})"),
    "super-move": later("Turned by a Super Move (game {number})"),
}
_MOST_SEARCHED = 60  # games, each of which is played again


class Pick(NamedTuple):
    place: int  # in the block
    explain: Callable[[Words, Game], moments.Moment]


def _turned(
    block: Block, rows: np.ndarray, otherwise: ArrayLike, explain: Callable[..., moments.Moment]
) -> Pick | None:
    """The first game whose win would pass wholly to others, were an election's district otherwise.

    `explain` is given that election's number, and the points that would result.
    """
    game = block.election_game[rows]
    holders = block.holders[:, game]
    holders[block.elections("district")[rows], np.arange(len(game))] = otherwise
    points, wins = block.scored(holders, game)
    keeps_a_winner = (block.players("win")[:, game] * wins).any(axis=0)
    if keeps_a_winner.all():
        return None
    i = keeps_a_winner.argmin()
    number = int(block.elections("number")[rows[i]])
    return Pick(int(game[i]), partial(explain, number=number, points=points[:, i].tolist()))


def pick_games(block: Block) -> dict[str, Pick]:
    """A game for each of KINDS that the block has."""
    decisions = block.games("decisions")
    winner, removed = map(block.elections, ("winner", "assassinated_in"))
    middle, longest = int(np.abs(decisions - np.median(decisions)).argmin()), decisions.argmax()
    swayed = block.elections("vignette_decided") & (winner != NOBODY) & (removed == 0)
    victims = np.flatnonzero(removed)
    picks = {
        "typical": Pick(middle, partial(moments.typical, games=block.size)),
        "longest": Pick(int(longest), partial(moments.longest, usual=int(decisions[middle]))),
        "vignette": _turned(block, np.flatnonzero(swayed), NOBODY, moments.vignette),
        "assassination": _turned(block, victims, winner[victims], moments.assassination),
    }
    return {kind: pick for kind, pick in picks.items() if pick}


def _super_move(block: Block, games: Iterable[Game]) -> dict[str, Pick]:
    """The first game whose win rests on a district that a Super Move left to one party."""
    for place, game in enumerate(games):
        for number, at in moments.cleared_districts(game):
            rows = np.searchsorted(block.election_game, [place]) + number - 1
            rows = rows[block.elections("assassinated_in")[rows] == 0]
            if pick := _turned(block, rows, NOBODY, partial(moments.super_move, at=at)):
                return {"super-move": pick}
    return {}


def _page(say: Words, name: str, sides: list[Side], opening: Opening) -> dict[str, bytes]:
    """Its way back leads to its own link in the report."""
    address = f"replays/{name}.html"
    return {address: replay_html(say, sides, f"../{REPORT}#{address}", opening).encode()}


def games_to_watch(
    say: Words, analysis: Analysis, variant: str
) -> tuple[list[Section], dict[str, bytes]]:
    """A section of links, and the pages that they lead to."""
    folder, variants = analysis.folder, analysis.outline.variants
    cells = (Cell(variant, lineup) for lineup in analysis.lineups)
    cell = next((c for c in cells if c in folder.design.games and folder.recorded(c)), None)
    if cell is None:
        return [], {}
    pair = default_pair(folder, cell)
    if not all(variants[each.variant].may_run for each in pair):
        return [], {}
    shared = ranges.common(folder.recorded(pair[0]), folder.recorded(pair[-1]))
    pair, (first, last) = (pair, shared[0]) if shared else ([cell], folder.recorded(cell)[0])
    last = min(last, first + block_size(variants[cell.variant]) - 1)
    block = Block.of(folder, cell, first, last, analysis.seconds)
    links, pages = list[tuple[str, str]](), dict[str, bytes]()
    try:
        picks = pick_games(block)
        if block.games("super_moves").any():
            last = first + min(block.size, _MOST_SEARCHED) - 1
            picks |= _super_move(block, replayed(folder, cell, first, last))
        for kind, pick in picks.items():
            sides = [stored_side(say, folder, each, first + pick.place) for each in pair]
            text, side = say(KINDS[kind], number=str(first + pick.place)), pair.index(cell)
            moment = pick.explain(say, sides[side].game)
            pages |= _page(say, kind, sides, Opening(text, side, moment))
            links.append((text, f"replays/{kind}.html"))
    except InputError:  # another version of the engine played them
        return [], {}
    return [Section(say("Games to watch"), links=links)], pages


def example_pages(say: Words, verdict: Verdict) -> dict[str, bytes]:
    """The games that its explanations link."""
    case, pages = verdict.judged.case, dict[str, bytes]()
    for line in verdict.lines:
        for why in line.why:
            if why.example:
                moment = moments.Moment([why.text], [(say("The moment"), why.example.events)])
                opening = Opening(say(line.judgement.topic.title), 0, moment)
                cell = Cell(case.variant, case.listened_to[0])
                side = stored_side(say, case.analysis.folder, cell, why.example.game)
                pages |= _page(say, why.name, [side], opening)
    return pages
