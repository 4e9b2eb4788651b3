"""Made-up vignette layouts and maps, for studies that vary the board."""

import itertools
import random
from collections.abc import Sequence
from dataclasses import replace

from sim.board import Board, District

POINTS = "points"  # the board's column, which studies and reports treat as a setting


def even_layout(board: Board, parties: Sequence[str], rng: random.Random) -> Board:
    """A +1 and a -1 for each party in turn, in random districts, while districts last."""
    names = sorted(board.names, key=lambda _: rng.random())
    order = sorted(parties, key=lambda _: rng.random())
    return board.with_vignettes(
        {names[i]: (order[i // 2 % len(order)], (1, -1)[i % 2]) for i in range(len(names) // 2 * 2)}
    )


def lopsided_layout(board: Board, parties: Sequence[str], rng: random.Random) -> Board:
    """Each district draws its party and its sign on its own."""
    return board.with_vignettes(
        {
            name: (parties[int(rng.random() * len(parties))], 1 if rng.random() < 0.5 else -1)
            for name in board.names
        }
    )


def with_points(board: Board, points: Sequence[int]) -> Board:
    """The districts take these points in turn."""
    worth = zip(board.districts, itertools.cycle(points))
    return Board(replace(district, points=each) for district, each in worth)


def uneven_points(board: Board) -> Board:
    """A third of the districts each are worth 1, 2 and 3, at random."""
    rng, points = random.Random("points"), [1 + i % 3 for i in range(len(board.districts))]
    return with_points(board, sorted(points, key=lambda _: rng.random()))


def has_uneven_points(board: Board) -> bool:
    return len({district.points for district in board.districts}) > 1


def _grid(columns: int, rows: int) -> Board:
    def name(x: int, y: int) -> str:
        return f"{'ABCDEF'[y]}{x + 1}"

    return Board(
        District(name(x, y), (name(x - 1, y),) * (x > 0) + (name(x, y - 1),) * (y > 0), x=x, y=y)
        for y in range(rows)
        for x in range(columns)
    )


def _ring(size: int, reach: int) -> Board:
    return Board(
        District(f"D{i + 1}", tuple(f"D{(i + step) % size + 1}" for step in range(1, reach + 1)))
        for i in range(size)
    )


def other_maps(parties: Sequence[str]) -> dict[str, Board]:
    """Smaller, larger, sparser and denser cities, each with an even layout."""
    maps = {
        "grid of 9": _grid(3, 3),
        "grid of 18": _grid(6, 3),
        "ring of 12": _ring(12, 1),
        "dense 12": _ring(12, 4),
    }
    return {name: even_layout(board, parties, random.Random(name)) for name, board in maps.items()}
