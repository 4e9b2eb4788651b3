"""Random rules, derived from the declarations so that no key escapes the property tests."""

from typing import Literal, get_args, get_origin

from hypothesis import strategies as st

from sim import Board, District, Rules
from sim.rules import EFFECTS


def small(low, usual, high):
    """Anywhere in a range, but mostly up to `usual`, so that games stay short."""
    return st.integers(0, 9).flatmap(lambda n: st.integers(low, usual if n else high))


@st.composite
def any_board(draw, parties):
    vignettes = st.just((None, 0)) | st.tuples(st.sampled_from(parties), st.integers(-9, 9))
    points = draw(st.sampled_from([st.just(1), small(0, 3, 9)]))
    return Board(
        District(
            f"D{i}",
            tuple(f"D{j}" for j in draw(st.sets(st.integers(0, i - 1), max_size=3))) if i else (),
            *draw(vignettes),
            points=draw(points),
        )
        for i in range(draw(small(2, 7, 32)))
    )


def declared(key):
    """What a key's declaration allows. Its default comes first, where Hypothesis starts."""
    field, about = Rules.model_fields[key], Rules.about()[key]
    if field.annotation is bool:
        return st.sampled_from([field.default, not field.default])
    if get_origin(field.annotation) is Literal:
        return st.sampled_from(get_args(field.annotation))
    assert about.bounds, f"`any_rules` needs to be told how to draw {key}"
    low, high = about.bounds
    if key.endswith(".rest"):
        return st.sampled_from([field.default, 0, 1, 2, high])
    return st.just(field.default) | small(low, min(field.default + 3, high), high)


@st.composite
def any_rules(draw):
    parties = list("ABCDEFGH"[: draw(st.integers(2, 8))])
    players, supply = draw(st.integers(2, len(parties))), draw(declared("supply"))
    cards = st.tuples(st.integers(-2, 2) | st.integers(-9, 9), small(1, 6, 40))
    settings = {
        "parties": parties,
        "players": players,
        "supply": supply,
        "starting_militants": supply - draw(st.integers(0, supply)),
        "board": draw(any_board(parties)),
        "hand": draw(st.lists(st.integers(-2, 2) | st.integers(-9, 9), max_size=12)),
        "card_deck": draw(st.just([]) | st.lists(cards, max_size=5)),
        "super_joker": draw(st.integers(0, 3)) < 3,
        "super_joker_effects": draw(st.just(EFFECTS) | st.lists(st.sampled_from(EFFECTS))),
        "super_joker_seats": draw(st.none() | st.lists(st.integers(1, players))),
        "seconds": {},
        "house_rules": [],
    }
    settings |= {key: draw(declared(key)) for key in Rules.model_fields if key not in settings}
    if len(settings["board"].names) > 5:  # many laps on a large board make a very long game
        for key, most in {"movement_laps": 3, "card_laps": 3, "max_rounds": 12}.items():
            settings[key] = min(settings[key], most)
    return Rules(**settings)
