import re

import pytest
from helpers import caid, invoke

from sim import Game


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
    assert "Cards: seat" in during and after.count("ally") == 4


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
