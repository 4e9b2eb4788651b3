"""Picking a few recorded games for the report to link."""

import numpy as np

from experiments.analysis.analysis import Analysis
from experiments.analysis.block import Block
from experiments.analysis.scan import block_size
from experiments.design.model import Cell
from experiments.reporting.catalogue import ENGLISH, Words
from experiments.reporting.content import Section, paragraph
from experiments.storage import ranges
from experiments.storage.audit import recorded
from experiments.watching.viewer import default_pair, viewer_html
from sim.errors import InputError
from sim.kernels.layout import NOBODY

KINDS = ("typical", "longest", "vignette", "assassination")


def _turned(block: Block, elections: np.ndarray, otherwise: np.ndarray) -> np.ndarray:
    """The games whose win would pass wholly to others, were that election's district otherwise."""
    game = block.election_game[elections]
    holders = block.holders[:, game]
    holders[block.elections("district")[elections], np.arange(len(game))] = otherwise[elections]
    keeps_a_winner = (block.players("win")[:, game] * block.scored(holders, game)[1]).any(axis=0)
    return game[~keeps_a_winner]


def telling_games(block: Block) -> dict[str, int]:
    """For each of KINDS that it has, the game's place in the block."""
    decisions = block.games("decisions")
    winner, removed = map(block.elections, ("winner", "assassinated_in"))
    picks = {
        "typical": int(np.abs(decisions - np.median(decisions)).argmin()),
        "longest": int(decisions.argmax()),
    }
    decided = block.elections("vignette_decided") & (winner != NOBODY) & (removed == 0)
    if (found := _turned(block, decided, np.full_like(winner, NOBODY))).size:
        picks["vignette"] = int(found[0])
    if (found := _turned(block, removed > 0, winner)).size:
        picks["assassination"] = int(found[0])
    return picks


def games_to_watch(
    analysis: Analysis, language: str = ENGLISH
) -> tuple[list[Section], dict[str, bytes]]:
    """A section of links, and the pages that they lead to."""
    say, folder, variants = Words(language), analysis.folder, analysis.outline.variants
    cells = [
        c for c in analysis.design.games if c.lineup == analysis.main_table and recorded(folder, c)
    ]
    if not cells:
        return [], {}
    cell: Cell = max(
        cells, key=lambda c: variants[c.variant].opinion + variants[c.variant].super_joker
    )
    pair = default_pair(folder, cell)
    shared = ranges.common(recorded(folder, pair[0]), recorded(folder, pair[-1]))
    pair, (first, last) = (pair, shared[0]) if shared else ([cell], recorded(folder, cell)[0])
    block = Block(
        folder,
        cell,
        first,
        min(last, first + block_size(variants[cell.variant]) - 1),
        analysis.seconds,
    )
    links, pages = list[tuple[str, str]](), {}
    try:
        for kind, place in telling_games(block).items():
            pages[f"replays/{kind}.html"] = viewer_html(folder, pair, first + place).encode()
            text = say(f"watch.game.{kind}", number=str(first + place))
            links.append((text, f"replays/{kind}.html"))
    except InputError:
        return [Section(say("watch.title"), [say("watch.other_engine")])], {}
    about = paragraph(
        say("watch.source", count=block.size, variant=cell.variant, lineup=cell.lineup),
        *(say("watch.beside", variant=other.variant) for other in pair if other != cell),
        say("watch.folder"),
    )
    return [Section(say("watch.title"), [about], links=links)], pages
