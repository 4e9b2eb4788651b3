"""Reading a designer's sheet of real games."""

import datetime
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest
from openpyxl.styles import Font

from sim import InputError, InputWarning
from sim.files.playtest_file import load_playtests

pytestmark = pytest.mark.filterwarnings("error::sim.InputWarning")
HEADER = "players;opinion;super_joker;minutes;winning_seat"


def read(*lines, encoding="utf-8"):
    Path("games.csv").write_bytes("\r\n".join(lines).encode(encoding))
    return load_playtests("games.csv")


def workbook(*rows, **style_of_d2):
    book = openpyxl.Workbook()
    for row in (HEADER.split(";"), *rows):
        book.active.append(row)
    for name, value in style_of_d2.items():
        setattr(book.active["D2"], name, value)
    book.save("games.xlsx")
    return load_playtests("games.xlsx")


def facts(games):
    return [(g.row, g.players, g.opinion, g.super_joker, g.minutes, g.winners) for g in games]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16", "mac_roman"])
def test_a_sheet_as_a_french_spreadsheet_saves_it(encoding):
    games = read(
        "Siège gagnant;Date;Nb de joueurs;Super-Joker ?;Opinion publique;Durée (min);Remarques",
        "2;14/02/2025;4;non;Oui;1h05;",
        "",
        ";21/02/2025;3;OUI;non;49,5;serrée",
        encoding=encoding,
    )
    assert facts(games) == [(2, 4, True, False, 65, (2,)), (4, 3, False, True, 49.5, ())]


LENGTHS = {
    62: ["62", "62 min", "62mn", "62'", "1h02", "1 H 02 min", "1h2min", "1:02", "01:02:00"],
    62.5: ["62,5", "62.5 minutes", "1:02:30", "62 min 30", "1h02m30s", "62'30"],
    90: ["1,5 h", "1.5 hours", "1 heure 30", "1 hour and 30 minutes"],
    120: ["2h", "2,00 h"],
    8: ["8 min"],
}


@pytest.mark.parametrize(("minutes", "typed"), [(m, t) for m in LENGTHS for t in LENGTHS[m]])
def test_a_length_that_has_one_meaning(minutes, typed):
    assert read(HEADER, f"4;no;no;{typed};")[0].minutes == pytest.approx(minutes)


@pytest.mark.parametrize("typed", ["62:30", "62:30:00"])
def test_too_many_hours_are_minutes_with_a_warning(typed):
    with pytest.warns(InputWarning, match=f"{typed} in row 2 as 62.5 minutes"):
        assert read(HEADER, f"4;no;no;{typed};")[0].minutes == 62.5


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("4;no;no;1,5;", "D3 in row 3: '1,5' could be hours or minutes"),
        ("4;no;no;1.02;", "could be hours or minutes"),
        ("4;no;no;1h5;", "could mean 1h05 or 1h50"),
        ("4;no;no;1,30 h;", "could mean 1h30 or 78 min"),
        ("4;no;no;20:30;", "or a time of day"),
        ("4;no;no;0:02;", "not a likely length"),
        ("4;no;no;62:30:15;", "not a likely length"),
        ("4;no;no;3720;", "not a likely number"),
        ("4;no;no;0;", "not a likely number"),
        *(
            (f"4;no;no;{t};", "not a game's length")
            for t in ("-60", "-1h", "50-60", "1h75", "45mn-50")
        ),
        ("4;no;no;#REF!;", "spreadsheet error"),
        ("4;;no;60;", "B3 in row 3: opinion must be yes or no .*, not blank"),
        ("4;no;parfois;60;", "C3 in row 3: super_joker must be"),
        (";;;60;", "A3 in row 3: players must be .*, not blank"),
        ("4,5;no;no;60;", "players must be"),
        ("3;no;no;60;4", "E3 in row 3: '4' is not a seat from 1 to 3"),
        ("4;no;no;60;1/4", "could mean more than one thing"),
        ("4;no;no;60;1-3", "could mean more than one thing"),
        ("4;no;no;60;égalité", r"1\+3 for a shared win"),
        ("4;no;no;60;2+2", "not a seat"),
        ("4;no;no;60;12", "not a seat"),
    ],
)
def test_a_doubtful_cell_is_refused_with_its_row(line, message):
    with pytest.raises(InputError, match=message) as refusal:
        read(HEADER, "4;no;no;60;1", line)
    assert "games.csv" in str(refusal.value) and "row 3" in str(refusal.value)


def test_winning_seats():
    shared = ["1 et 3", "3+1", "1 & 3", "1,3", "1, 3", "1 3", "J1 and J3", "1/3"]
    alone, unknown = ["3", "3.0", "siège 3", "3e"], ["", "-", "?"]
    typed = enumerate((*shared, *alone, *unknown), 60)
    games = read(HEADER, *(f"4;no;no;{minutes};{seats}" for minutes, seats in typed))
    assert [game.winners for game in games] == [(1, 3)] * 8 + [(3,)] * 4 + [()] * 3


def test_a_blank_means_no_only_among_ticks():
    games = read(HEADER, "4;x;1;60;", "4;;0;60;", "4;\u2713;VRAI;61;")
    assert [(g.opinion, g.super_joker) for g in games] == [(1, 1), (0, 0), (1, 1)]
    with pytest.raises(InputError, match="row 3"):
        read(HEADER, "4;oui;non;60;", "4;;non;60;")


@pytest.mark.parametrize("line", ["4,no,no,74,3,", "4,no,no,74.5,1,3"])
def test_a_stray_comma_does_not_shift_the_columns(line):
    with pytest.raises(InputError, match="row 2: the row has more cells than the header"):
        read(HEADER.replace(";", ","), line)


def test_all_that_is_left_out_is_named():
    with pytest.warns(InputWarning) as caught:
        games = read(
            "Spring playtests",
            "players;opinion;super_joker;minutes;winner",
            "4;no;no;60;Elves;;fun",
            "4;no;no;;Orcs",
            "Average;;;60",
        )
    assert facts(games) == [(3, 4, False, False, 60, ()), (4, 4, False, False, None, ())]
    said = " ".join(str(each.message) for each in caught)
    assert all(name in said for name in ("Spring", "'winner'", "'fun'", "count: row 4", "Average"))


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["players;opinion;minutes", "4;no;60"], "missing: super_joker"),
        ([HEADER], "no timed game"),
        ([f"{HEADER};Durée", "4;no;no;60;1;61"], "gives minutes too"),
    ],
)
def test_a_sheet_that_is_no_table_of_games(lines, message):
    with pytest.raises(InputError, match=message):
        read(*lines)


def test_a_workbook_with_times_and_durations():
    lengths = [55, 74.5, datetime.time(1, 20), datetime.timedelta(minutes=66, seconds=30)]
    games = workbook(*([4, True, False, each, 2] for each in lengths))
    assert facts(games) == [(2 + i, 4, 1, 0, m, (2,)) for i, m in enumerate([55, 74.5, 80, 66.5])]
    with pytest.warns(InputWarning, match="62:30:00 in row 2 as 62.5"):
        workbook([4, True, False, datetime.timedelta(hours=62, minutes=30)])


@pytest.mark.parametrize("cells", [[datetime.date(2025, 2, 1), 1], [60, datetime.date(2025, 3, 1)]])
def test_a_cell_that_became_a_date_is_refused(cells):
    with pytest.raises(InputError, match="in row 2: the spreadsheet made a date"):
        workbook([4, True, False, *cells])


def test_a_length_is_what_its_cell_shows_or_is_refused():
    assert workbook([4, 0, 0, 1.5], number_format='0.0" h"')[0].minutes == 90
    assert workbook([4, 0, 0, 62], number_format='0" min"')[0].minutes == 62
    with pytest.raises(InputError, match="cell D2 in row 2: its format"):
        workbook([4, 0, 0, 102], number_format='0"h"00')


def test_true_and_false_spelt_out_in_a_workbook():
    workbook([4, False, False, 50], [4, True, True, 70])
    with zipfile.ZipFile("games.xlsx") as source, zipfile.ZipFile("spelt.xlsx", "w") as copy:
        for name in source.namelist():
            part = source.read(name).replace(b"<v>1<", b"<v>true<")
            copy.writestr(name, part.replace(b"<v>0<", b"<v>false<"))
    assert facts(load_playtests("spelt.xlsx")) == [(2, 4, 0, 0, 50, ()), (3, 4, 1, 1, 70, ())]


def test_a_struck_row_and_a_formula_over_other_games_are_left_out():
    rows = [4, 0, 0, 50], [4, 0, 0, 60], [4, 0, 0, "=(D2+D3)/2"]
    with pytest.warns(InputWarning) as caught:
        assert [game.minutes for game in workbook(*rows, font=Font(strike=True))] == [60]
    assert "struck through: A2" in str(caught[0].message)
    assert "an average: D4" in str(caught[1].message)


GAMES = ["3;no;no;51;2", "3;yes;yes;67;1", "3;no;no;46;1"]


def log(heading, labels, games=GAMES):
    rows = zip(labels, games, strict=True)
    return [f"{heading};{HEADER}", *(f"{label};{game}" for label, game in rows)]


def with_row(heading, ours, other):
    return log(heading, [*ours, other], [*GAMES, "3;no;no;55;"])


BY_PLAYER = [game for game in GAMES for _ in range(3)]
TIMED_ONCE = [row for game in GAMES for row in (game, game[:-5] + ";;", game[:-5] + ";;")]
DATES = ["2026-03-02", "2026-03-09", "2026-03-16"]
NOT_GAMES = {
    "same ids": (log("id", "123123", GAMES * 2), "counted once.*rows 2 and 5"),
    "same date": (log("date", [*DATES, DATES[0]], [*GAMES, GAMES[0]]), "counted once"),
    "respelt": (log("id", "1232", [*GAMES, "3;oui;oui;1h07;1"]), "counted once.*rows 3 and 5"),
    "pasted": ([HEADER, *GAMES * 3], "counted once.*rows 2 and 5, 8"),
    "by player": (log("player", ["Ann", "Max", "Léa"] * 3, BY_PLAYER), "counted once"),
    "by player, unnamed": ([HEADER, *BY_PLAYER], "counted once"),
    "by player, timed once": (log("Partie", "111222333", TIMED_ONCE), "counted once"),
    "header again": ([HEADER, GAMES[0], HEADER.upper(), *GAMES[1:]], "repeated header: A3"),
    "average": (with_row("date", DATES, "Moyenne (3 parties)"), "an average: A5"),
    "total": (with_row("notes", ["Total chaos", "", ""], "Total"), "an average: A5"),
    "example": (with_row("notes", [""] * 3, "Example: delete me"), "an example: A5"),
    "another game": (with_row("Jeu", ["Caïd", "caid", ""], "Azul"), "another game: A5"),
    "remark": (with_row("notes", [""] * 3, "late, so not finished"), "unfinished: A5"),
    "flag": (with_row("Terminée ?", ["oui"] * 3, "non"), "unfinished: A5"),
    "no tick": (with_row("finished", "xxx", ""), "unfinished: B5"),
    "incomplete": (with_row("Incomplete", "000", "1"), "unfinished: A5"),
}


@pytest.mark.parametrize("form", NOT_GAMES)
def test_only_one_row_for_each_finished_game_of_ours_counts(form):
    lines, said = NOT_GAMES[form]
    with pytest.warns(InputWarning) as caught:
        games = read(*lines)
    assert [(game.minutes, game.winners) for game in games] == [(51, (2,)), (67, (1,)), (46, (1,))]
    assert any(re.search(said, str(each.message)) for each in caught)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (log("id", "121"), "rows 2 and 4 have the same id, but differ in minutes"),
        (log("game", ["Azul", "Proto", "Proto"]), "names several games: 'Azul', 'Proto'"),
        (log("Nombre de parties", "151"), "A3 in row 3: this row stands for 5 games"),
        ([HEADER, *GAMES, ";;;164;"], "A5 in row 5: .*if it is a total"),
        ([HEADER, GAMES[0], "minutes;opinion;super_joker;players"], "a second header"),
    ],
)
def test_rows_that_may_not_be_games_are_refused(lines, message):
    with pytest.raises(InputError, match=message):
        read(*lines)


def test_games_with_the_same_figures_all_count():
    assert len(read(*log("Game", "123", GAMES[:1] * 3))) == 3
    assert len(read(*log("date", DATES, GAMES[:1] * 3))) == 3
    with pytest.warns(InputWarning, match="alike, but all counted: rows 2 and 5"):
        assert len(read(HEADER, *GAMES, GAMES[0])) == 4
    with pytest.warns(InputWarning, match="alike, but all counted"):
        assert len(read(HEADER, *GAMES[:1] * 7)) == 7


def test_a_mark_on_the_winners_own_row_is_no_seat():
    rows = ["Ann;2;no;no;50;", "Léa;2;no;no;50;1"]
    with pytest.warns(InputWarning):
        games = read("name;players;opinion;super_joker;minutes;winner", *rows)
    assert facts(games) == [(2, 2, False, False, 50, ())]
