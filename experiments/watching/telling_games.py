"""Picking a few recorded games for the report to link."""

import numpy as np

from experiments.analysis.analysis import Analysis
from experiments.analysis.block import Block
from experiments.analysis.scan import block_size
from experiments.design.model import Cell
from experiments.reporting.content import Section
from experiments.storage import ranges
from experiments.watching.stored import recorded
from experiments.watching.viewer import default_pair, viewer_html
from sim.errors import InputError
from sim.kernels.layout import NOBODY


def _winners_change(
    block: Block, game: np.ndarray, lose: np.ndarray, gain: np.ndarray | None
) -> np.ndarray:
    """Whether each game's winners would differ if party `lose` had one Representative less."""
    rules, points = block.rules, block.standings[-1][:, game]
    main, ally = block.players("main_party")[:, game], block.players("ally_party")[:, game]
    other = points - rules.main_points * (main == lose) - rules.ally_points * (ally == lose)
    if gain is not None:
        other = other + rules.main_points * (main == gain) + rules.ally_points * (ally == gain)
    # Only a win that passes wholly to others counts.
    return ~((points == points.max(axis=0)) & (other == other.max(axis=0))).any(axis=0)


def telling_games(block: Block) -> dict[str, tuple[str, int]]:
    """By file name: a description, and the game's place in the block."""
    decisions, game = block.games("decisions"), block.election_game
    district, winner, removed = map(block.elections, ("district", "winner", "assassinated_in"))
    picks = {
        "typical": (
            "A game of typical length",
            int(np.abs(decisions - np.median(decisions)).argmin()),
        ),
        "longest": ("The longest", int(decisions.argmax())),
    }
    decided = block.elections("vignette_decided") & (winner != NOBODY) & (removed == 0)
    if (found := game[decided][_winners_change(block, game[decided], winner[decided], None)]).size:
        picks["vignette"] = ("Won by a district that a vignette decided", int(found[0]))
    killed = removed > 0
    successor = block.holders[district[killed], game[killed]]
    if (
        found := game[killed][_winners_change(block, game[killed], successor, winner[killed])]
    ).size:
        picks["assassination"] = ("Turned by an assassination", int(found[0]))
    return picks


def games_to_watch(analysis: Analysis) -> tuple[list[Section], dict[str, bytes]]:
    """A section of links, and the pages that they lead to."""
    folder, variants = analysis.folder, analysis.outline.variants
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
    links, pages = [], {}
    try:
        for name, (text, place) in telling_games(block).items():
            pages[f"replays/{name}.html"] = viewer_html(folder, pair, first + place).encode()
            links.append((f"{text} (game {first + place})", f"replays/{name}.html"))
    except InputError:
        return [
            Section(
                "Games to watch",
                ["Another version of the engine played these games, so none can be replayed."],
            )
        ], {}
    beside = "".join(
        f", beside the same deal under {other.variant}" for other in pair if other != cell
    )
    text = (
        f"From {block.size:,} recorded games of {cell.variant} ({cell.lineup}){beside}. The "
        "pages are in the folder replays."
    )
    return [Section("Games to watch", [text], links=links)], pages
