"""Where districts and roads are drawn, and the report's map."""

import itertools

import numpy as np
import pytest
from cities import city
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from experiments.reporting.charts import fill
from experiments.reporting.city import vignette_map
from experiments.reporting.city_plan import BOX, places, plan_of
from sim import Board, District, Rules


def placed(points):
    return Board(
        District(str(i), (str(i - 1),) if i else (), x=x, y=y) for i, (x, y) in enumerate(points)
    )


def shaped(size, near):
    return Board(District(str(i), tuple(map(str, near(i))) if i else ()) for i in range(size))


BOARDS = {
    **{f"{n} laid out": city(n) for n in (2, 3, 9, 32)},
    **{f"{n} placed": city(n, placed=True) for n in (2, 9, 32)},
    "line": shaped(32, lambda i: [i - 1]),
    "star": shaped(20, lambda i: [0]),
    "islands": shaped(5, lambda i: []),
    "all joined": shaped(7, range),
    "one place": placed([(1, 1)] * 4),
    "twins": placed([(0, 0), (5, 5), (0, 0), (0, 0)]),
    "outlier": placed([(0, 0), (2, 0), (1, 0), (1e300, -1e300)]),
    "one unplaced": placed([(0, 0), (1, 0), (None, None)]),
}


@pytest.mark.parametrize("name", BOARDS)
def test_no_box_hides_another_or_a_road(name):
    board = BOARDS[name]
    joined = {frozenset((d.name, other)) for d in board.districts for other in d.neighbours}
    for plan in (plan_of(board), plan_of(board).turned()):
        assert {frozenset(board.names[i] for i in pair) for pair in plan.roads} == joined
        assert (plan.places > 0.499).all() and plan.size.max() < 12
        assert min(abs(a - b).max() for a, b in itertools.combinations(plan.places, 2)) > 0.999
        for pair, road in plan.roads.items():
            assert road[[0, -1]] == pytest.approx(plan.places[list(pair)])
            along = np.concatenate([np.linspace(a, b, 100) for a, b in itertools.pairwise(road)])
            others = np.delete(plan.places, pair, axis=0)
            assert (abs(along[:, None] - others).max(axis=2) > BOX / 2).all()


def test_a_board_is_laid_out_the_same_way_each_time():
    assert np.array_equal(places(city(18)), places(city(18)))


def test_a_designers_places_keep_their_order_with_y_upwards():
    board = city(32, placed=True)
    x, y = plan_of(board).places.T
    assert list(x.argsort()) == list(np.argsort([d.x for d in board.districts]))
    assert list(y.argsort()) == list(np.argsort([-d.y for d in board.districts]))


def test_an_even_board_is_drawn_as_given():
    board = Rules().board
    given = np.array([(d.x, 2 - d.y) for d in board.districts])
    assert plan_of(board).places == pytest.approx(given + 0.5)


def test_a_ring_without_places_is_drawn_with_every_neighbour_next_door():
    plan = plan_of(shaped(10, lambda i: [i - 1, 0] if i == 9 else [i - 1]))
    assert max(abs(road[0] - road[-1]).max() for road in plan.roads.values()) == 1


@pytest.mark.parametrize(
    ("board", "is_numbered"),
    [
        (city(2), False),
        (city(9), False),
        (city(32, placed=True), True),
        (Board(District(name, (), "Elves", 1) for name in ("W" * 80, "$x$")), True),
    ],
)
def test_the_reports_map_shows_every_name_whole_apart_and_on_one_page(board, is_numbered):
    names, labels = {name: name for name in board.names}, dict.fromkeys(board.names, ("+10.0*",))
    canvas = FigureCanvasAgg(figure := Figure())
    fill(figure, vignette_map("city", "", board, names, labels, dict.fromkeys(names, 1)))
    texts = figure.axes[0].texts
    letters = "".join("".join(text.get_text().split()) for text in texts)
    assert all(name.replace(" ", "") in letters for name in board.names)
    assert texts[0].get_text().startswith("1") == is_numbered
    assert {text.get_size() for text in texts} == {10} and figure.get_figheight() < 9
    extents = [text.get_window_extent(canvas.get_renderer()).padded(-1) for text in texts]
    assert not any(a.overlaps(b) for a, b in itertools.combinations(extents, 2))
    assert all(figure.bbox.contains(*corner) for each in extents for corner in each.corners())
