"""Damaged boards, workbooks, rules and study files end in a result or an InputError.

For a longer run, set CAID_FUZZ to the number of files of each kind.
"""

import csv
import io
import os
import random
import re
import zipfile
from pathlib import Path

import pytest

from experiments.plan.study_file import read_study
from sim import InputError, load_board, load_rules, save_board
from sim.files.workbook_writer import workbook_bytes

FILES = int(os.environ.get("CAID_FUZZ", "300"))
ROWS = [
    ["Quartier", "Voisins", "", "Parti", "Opinion", "x", "y", "points"],
    ["Banques", "Marché, Quai", "Île", "Elves", "+1", "0", "0,5", "2"],
    ["Marché", "Quai", "", "Orcs", "-1", "1", "1", ""],
    ["Quai", "", "", "", "", "n/a", "", ""],
    ["Île", "", "", "", "", "", "", ""],
]
RULES = 'players = 3\nhand = [-1, 2]\nparties = ["Elves", "Dwarves", "Orcs", "Goblins", "Trolls", '
RULES += '"Humans"]\nre_election = "deck"\nopinion = true\n[seconds]\ncard = 7.5\n'
STUDY = 'title = "a"\nplayers = [3, 4]\nagents = ["greedy:ally=1"]\n[rules]\nsupply = 9\n'
STUDY += '[variants.a]\nopinion = true\nreference = "base"\n[sweep]\nhand = [[1], [2]]\n'
STUDY += "[grid]\ncard_laps = [1, 3]\nmax_rounds = [4]\n"
CELLS = [
    *(cell for row in ROWS for cell in row),
    *("Total", "Note : a", "#REF!", "-", "1e999", "0", "a|b", "|", "'=1", "\x1b", "\n", "\u0301"),
    *("Quai/Ile", "é" * 90, ",".join(ROWS[0]), '"', "Voisin 2", "²", "\u200b"),
]
WORDS = [
    *"\"'[]{}=,;.#|\\\n\t\r\0<>&-é\u201c\u00a0",
    *('"""', "0", "-1", "99999999999999999999", "1e999", "nan", "true", "1979-05-27", "[]", "{}"),
    *('"~"', '"."', '"\\u0000"', "[[1]]", "{a=1}", ".a" * 3000, "[" * 3000, "0x" + "f" * 5000),
    *("seconds", "board", "rules", "variants", "players", "reference", "sole_holder", "hand"),
]
XML = [
    *('t="s"', 't="e"', 't="d"', 's="1"', 'r="XFD1048576"', 'r="0"', 'hidden="1"', "<f/>", "1e9"),
    *('<mergeCells><mergeCell ref="A2:XFD9"/><mergeCell ref="D:D"/></mergeCells>', "-1", "A3", ""),
]


def damaged(text, words, rng):
    pieces = re.findall(r'"[^"\n]*"|\w+|\W', text)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(pieces))
        pieces[at : at + rng.randint(0, 2)] = [rng.choice(rng.choice([words, pieces]))]
    return "".join(pieces)


def table(rng):
    rows = [list(row) for row in ROWS]
    for _ in range(rng.randint(0, 3)):
        if rng.random() < 0.3:
            rows.insert(rng.randint(0, len(rows)), rng.choices(CELLS, k=rng.randint(0, 9)))
        else:
            row, at = rng.choice(rows), rng.randrange(9)
            row[at : at + rng.choice([0, 1, 1, 1])] = [rng.choice(CELLS)]
    return rows


def board_file(rng):
    out = io.StringIO()
    csv.writer(out, delimiter=rng.choice(",;\t")).writerows(table(rng))
    text = damaged(out.getvalue(), WORDS, rng) if rng.random() < 0.5 else out.getvalue()
    return text.encode(rng.choice(["utf-8", "utf-16", "cp1252", "mac_roman"]), "replace")


def workbook_file(rng):
    source, out = zipfile.ZipFile(io.BytesIO(workbook_bytes({"a": table(rng)}))), io.BytesIO()
    chosen = rng.choice([*source.namelist(), *["xl/worksheets/sheet1.xml"] * 8])
    with zipfile.ZipFile(out, "w") as archive:
        for name in source.namelist():
            text = source.read(name).decode()
            archive.writestr(name, damaged(text, XML, rng) if name == chosen else text)
    data = bytearray(out.getvalue())
    if rng.random() < 0.1:
        data[-rng.randint(1, 700)] = rng.randrange(256)
    return data


def toml_file(text, rng):
    if rng.random() < 0.5:
        return damaged(text, WORDS, rng).encode()
    lines = text.splitlines()
    at = rng.randrange(len(lines))
    key = rng.choice([lines[at].partition("=")[0], rng.choice(WORDS[-8:])])
    lines[at] = f"{key} = {rng.choice(['{}', '[{}]']).format(rng.choice(WORDS))}"
    return "\n".join(lines).encode()


def read_and_write_board(path):
    board = load_board(path)
    Path("again.csv").unlink(missing_ok=True)
    save_board(board, "again.csv")
    assert load_board("again.csv") == board


KINDS = {
    "board": (board_file, read_and_write_board, 1),
    "workbook": (workbook_file, load_board, 3),
    "rules": (lambda rng: toml_file(RULES, rng), load_rules, 1),
    "study": (lambda rng: toml_file(STUDY, rng), lambda path: read_study(path, [], []), 1),
}


@pytest.mark.filterwarnings("ignore::sim.InputWarning")
@pytest.mark.parametrize("kind", KINDS)
def test_a_damaged_file_is_read_or_refused(kind):
    (make, read, cost), path, refused = KINDS[kind], Path("input"), []
    for seed in range(FILES // cost):
        path.write_bytes(make(random.Random(seed)))
        try:
            read(path)
        except InputError as error:
            assert "input" in str(error) and len(str(error)) < 2000, seed
            refused.append(seed)
    assert 0 < len(refused) < FILES // cost
