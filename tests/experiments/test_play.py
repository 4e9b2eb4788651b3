import functools
import re

import pytest
from helpers import caid, invoke

from experiments.watching.narration import Narrator
from experiments.watching.typed_moves import meant
from experiments.words.say import Words
from sim import Action, Game, Rules, Turn


def played(answers, *flags):
    return invoke("play", "--seed", 5, *flags, input=answers).stdout


def test_a_whole_game_in_short_steps():
    output = played(
        "2\n" * 900,
        "--set",
        "super_joker=true",
        "--set",
        "opinion=true",
        "--seat",
        2,
        "--agents",
        "random,greedy,novice",
    )
    assert (
        re.search(r"wins?\. Points: ", output)
        and "Seat 2 (you)" in output
        and "Seat 4 (novice)" in output
    )
    assert max(len(re.findall(r"\d+\) ", line)) for line in output.splitlines()) <= 12


def test_it_shows_only_what_the_seat_knows():
    during, _, after = played("1\n" * 200).partition("Seat 1 (you)")
    main, ally = Game(seed=5).secret_parties[0]
    assert set(re.findall(r"\w+, ally \w+", during)) == {f"{main}, ally {ally}"}
    assert "Seat 2: play a face-down card" in during and not re.search(
        r"Seat [234]: play [+-]", during
    )
    assert re.search(r"= -?\d+, with .*[+-]\d \(seat [234]\)", during) and after.count("ally") == 4


def test_slips_hints_and_going_back():
    output = played("99\n\nzzz\n²\nmove\nb\nh\npass\nq\n")
    assert output.count("That is not one of the choices") == 4
    assert "Which party?" in output and "Hint: " in output and "Seat 1: pass" in output


@pytest.mark.slow
def test_end_of_input_quits_cleanly():
    done = caid("play", "--agents", "random", input="2\n")  # which is compiled already
    assert done.returncode == 0 and "You leave the table" in done.stdout and not done.stderr


def test_it_shows_what_other_readings_lay_open():
    readings = ["goals=open", "card_faces=up", "announce=after_movement", "militants_per_move=3"]
    flags = [word for each in (*readings, "majority=3") for word in ("--set", each)]
    during = played("2\n" * 900, *flags).partition("Seat 1 (you)")[0]
    assert "Seat 3: {}, ally {}".format(*Game(seed=5).secret_parties[2]) in during
    assert re.search(r"Seat 2: play [+-]", during) and "face-down" not in during
    assert all(
        each in during for each in ("Announced: ", "Carrying from", "with 3 Representatives")
    )


@pytest.mark.parametrize(("lang", "verb"), [("en", "mov"), ("fr", "BOUGER")])
def test_a_whole_move_goes_on_one_line(lang, verb):
    move = next(each for each in Game(seed=5).legal_actions() if each.kind == "move")
    narrator = Narrator(Words(lang), Rules())
    origin, to = narrator.district(move.origin), narrator.district(move.to)
    line = f"{verb} {narrator.party(move.party)[:4]} from {origin} to {to[:4]}\nq\n"
    assert narrator.headline(Turn(1, move)) in played(line, "--lang", lang)


def test_a_line_that_fits_several_moves_leaves_them_to_choose_from():
    cards = [Action("card", party, value=n) for party in ("Elves", "Orcs") for n in (-1, 1)]
    moves = [Action("move", "Orcs", "Old Town", to) for to in ("Park", "Park Lane")]
    found = functools.partial(meant, Narrator(Words(), Rules()), actions=cards + moves)
    assert (found("+1 elv"), found("card orcs"), found("+2 orcs")) == ([cards[1]], cards[2:], [])
    assert (found("old town park"), found("old park l"), found("old pa")) == (
        [moves[0]],
        [moves[1]],
        moves,
    )
