"""A folder never mixes the games of a bot that has changed, whatever it read and when."""

import contextlib
import json
import pickle
import shutil
import sqlite3
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from helpers import assert_same_tables, invoke, snapshot

import experiments
from agents import make_agent
from agents.spec import parse_agent
from experiments.running import backlog, chunk, runner
from experiments.storage import audit, stored_cell
from sim import Game, InputError, InputWarning

BOT, LABEL = "bots/bot.py:Bot", "bot.py:Bot"
QUIET = {"workers": 1, "progress": False}
run = partial(
    experiments.run, agents=f"{BOT},random", games=2, settings={"players": 2}, out="out", **QUIET
)
HEADER = """import functools, json, os, pickle, random, sqlite3, sys, numpy
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from agents import make_agent
HERE = Path(__file__).parent
def read(name="place.txt"): return int((HERE / name).read_text())
"""


@pytest.fixture(autouse=True)
def own_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)


@pytest.fixture
def in_process(monkeypatch):
    """As on a worker that outlives a run."""
    monkeypatch.setattr(runner.Runner, "local_pool", lambda _: None)


def bot(place, top="", made="pass", file="bots/bot.py"):
    write(
        file,
        f"{HEADER}{top}\nclass Bot:\n    def __init__(self, option=0): {made}\n"
        f"    def choose(self, view, legal, rng): return legal[{place}]\n",
    )


def write(name, value):
    (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".npy":
        np.save(path, [value])
    elif path.suffix == ".db":
        with contextlib.closing(sqlite3.connect(path)) as database:
            database.execute(f"pragma user_version = {value}")
    elif path.suffix == ".pickle":
        path.write_bytes(pickle.dumps(value))
    else:
        path.write_text(f"PLACE = {value}" if path.stem == "far" else str(value))


def noted(folder="out"):
    return json.loads(Path(folder, "bot-data.json").read_text())


def assert_refused(message, **request):
    before = snapshot("out")
    with pytest.raises(InputError, match=message):
        run(**request)
    assert snapshot("out") == before


FAR = "sys.path.append(str(HERE.parent / 'lib'))"
# The file, as named from the bot's folder, and the bot that reads it.
READERS = {
    "pathlib": ("place.txt", "read()"),
    "open": ("./place.txt", "int(open('place.txt').read())"),
    "json": ("deep/place.json", "json.load(open(HERE / 'deep/place.json'))"),
    "pickle": ("place.pickle", "pickle.load(open(HERE / 'place.pickle', 'rb'))"),
    "numpy": ("place.npy", "numpy.load(HERE / 'place.npy')[0]"),
    "for update": ("place.txt", "int(open(HERE / 'place.txt', 'r+').read())"),
    "sqlite": (
        "place.db",
        "sqlite3.connect(HERE / 'place.db').execute('pragma user_version').fetchone()[0]",
    ),
    "hidden": (".data/place.txt", "read('.data/place.txt')"),
    "kept": ("place.txt", "kept()", "kept = functools.cache(read)"),
    "in a thread": (
        "place.txt",
        "kept()",
        "kept = functools.cache(lambda: ThreadPoolExecutor().submit(read).result())",
    ),
    "outside, on import": ("../place.txt", "PLACE", "PLACE = read('../place.txt')"),
    "outside, when made": ("../place.txt", "self.place", "", "self.place = read('../place.txt')"),
    "module elsewhere": ("../lib/far.py", "far.PLACE", f"{FAR}; import far"),
    "module elsewhere, late": ("../lib/far.py", "__import__('far').PLACE", FAR),
}


@pytest.mark.parametrize("way", READERS)
def test_an_edited_file_is_named_and_its_new_contents_are_played(way, in_process):
    name, *source = READERS[way]
    file = name if name.startswith("./") else f"bots/{name}"
    bot(*source)
    write(file, 0)
    before = run().games
    assert list(noted()[LABEL]) == [name]
    write(file, -1)
    for games in (2, 3):
        assert_refused(f"{name}, which the bot {LABEL} reads, has changed", games=games)
    assert not run(out="new").games.equals(before)
    assert list(noted("new")[LABEL]) == [name]


def test_a_default_folder_is_kept_for_each_version_of_the_data():
    bot("read()")
    results = []
    for place in (0, -1, 0, -1):
        write("bots/place.txt", place)
        results.append(run(out=None))
    first, second, *again = (each.path for each in results)
    assert again == [first, second] and second.name == f"{first.name}-2"
    assert not results[0].games.equals(results[1].games)


def test_a_file_that_only_one_game_reads_is_noticed(monkeypatch):
    monkeypatch.setattr(audit, "_AGENT_SECONDS", 0)
    monkeypatch.setattr(audit, "_FEWEST_GAMES", 2)  # which leaves out game 3
    deal = Game(number=3).militants
    bot(f"read() if view.militants == {deal} else 0")
    write("bots/place.txt", 0)
    request = {"agents": BOT, "settings": {}, "games": 5}
    run(**request)
    write("bots/place.txt", -1)
    assert_refused("place.txt, which", **request)


def test_a_file_that_was_missing_is_noticed_when_it_comes():
    bot("tried()", "def tried():\n    try: return read()\n    except OSError: return 0")
    run()
    write("bots/place.txt", -1)
    assert_refused("place.txt, which")


def test_what_a_bot_that_it_makes_has_kept_counts_too():
    bot("PLACE", "PLACE = read()", file="other/bot.py")
    write("other/place.txt", 0)
    inner = "make_agent(f'{HERE.parent}/other/bot.py:Bot')"
    bot(f"{inner}.choose(view, range(len(legal)), rng)")
    make_agent("other/bot.py:Bot")  # so that this process holds it
    run()
    write("other/place.txt", -1)
    assert_refused("../other/place.txt, which")


def test_bots_from_one_file_answer_for_what_either_has_read():
    bot("kept()", "kept = functools.cache(read)")
    write("bots/place.txt", 0)
    experiments.tournament(f"{BOT},{BOT}:option=1", games=1, out="out", **QUIET)
    assert [list(files) for files in noted().values()] == [["place.txt"]] * 2


@pytest.mark.parametrize("place", ["read()", "kept()"])
def test_an_edit_during_a_run_stops_it_and_it_resumes_to_the_same_bytes(place, monkeypatch):
    def then_edit(*arguments):
        write("bots/place.txt", -1)
        return write_chunk(*arguments)

    bot(place, "kept = functools.cache(read)")
    write("bots/place.txt", 0)
    monkeypatch.setattr(backlog, "BLOCK", 1)
    run(games=5, out="whole")
    write_chunk = stored_cell.write_chunk
    with monkeypatch.context() as patch, pytest.raises(experiments.RunError, match="during the"):
        patch.setattr(stored_cell, "write_chunk", then_edit)
        run(games=5)
    write("bots/place.txt", 0)
    run(games=5)
    assert_same_tables("out", "whole")
    assert Path("out/bot-data.json").read_bytes() == Path("whole/bot-data.json").read_bytes()


def test_workers_that_hold_different_contents_stop_the_run(in_process, monkeypatch):
    def on_a_new_worker(work):
        write("bots/place.txt", 0 if work.first == 1 else -1)
        parse_agent(BOT).bot.package.forget()
        return play_chunk(work)

    bot("read()")
    play_chunk = chunk.play_chunk
    monkeypatch.setattr(chunk, "play_chunk", on_a_new_worker)
    monkeypatch.setattr(backlog, "BLOCK", 1)
    with pytest.raises(experiments.RunError, match="differs between workers"):
        run()
    assert len(experiments.load("out").games) == 1


def test_libraries_and_its_own_notes_are_not_its_data():
    notes = """def notes():
    import colorsys
    make_agent("greedy"), open(numpy.__file__).close()
    with open(HERE / "log", "a") as log: log.write("moved")
    (HERE / "new").write_text(str(random.random()))
    (HERE / "new").replace(HERE / "memo")
    return 0 * len((HERE / "log").read_text() + (HERE / "memo").read_text())"""
    bot("notes() + read()", notes)
    write("bots/place.txt", 0)
    run()
    assert len(run(games=3).games) == 3 and list(noted()[LABEL]) == ["place.txt"]


def test_a_project_can_be_moved_and_its_files_saved_again():
    bot("read('../place.txt')", file="a/bots/bot.py")
    write("a/place.txt", 0)
    run(agents=f"a/{BOT}", out="a/out")
    shutil.move("a", "b")
    write("b/place.txt", 0)
    assert len(run(agents=f"b/{BOT}", out="b/out", games=3).games) == 3


def test_a_folder_with_no_record_is_still_checked_and_a_damaged_record_is_named():
    bot("read()")
    write("bots/place.txt", 0)
    run()
    write("out/bot-data.json", "[")
    assert_refused("bot-data.json: cannot be read")
    Path("out/bot-data.json").unlink()
    write("bots/place.txt", -1)
    assert_refused("a bot has changed")
    write("bots/place.txt", 0)
    assert len(run(games=3).games) == 3 and list(noted()[LABEL]) == ["place.txt"]


@pytest.mark.parametrize("record", [0, 2])
@pytest.mark.parametrize("source", [["int(os.getenv('AT'))"], ["AT", "AT = int(os.getenv('AT'))"]])
def test_a_change_that_is_no_file_is_noticed(source, record, in_process, monkeypatch):
    bot(*source)
    monkeypatch.setenv("AT", "0")
    run(record=record)
    monkeypatch.setenv("AT", "-1")
    for games in (2, 3):
        assert_refused("game 1 of lineup .* a bot has changed", games=games, record=record)


UNSTEADY = {
    "at each move": ("random.randrange(len(legal))",),
    "on import": ("hash((AT, view.round)) % len(legal)", "AT = random.random()"),
}


@pytest.mark.parametrize("way", UNSTEADY)
def test_a_bot_that_does_not_repeat_itself_is_told_so(way):
    bot(*UNSTEADY[way])
    before = run().games
    with pytest.warns(InputWarning, match="does not play the same way twice"):
        assert run().games.equals(before)
    assert_refused("does not play the same way twice", games=3)


def test_make_agent_imports_a_bot_again_only_when_its_data_has_changed():
    bot("kept()", "kept = functools.cache(read)")
    made = []
    for place in (0, 0, 1):
        write("bots/place.txt", place)
        made.append(make_agent(BOT))
        assert made[-1].choose(None, range(2), None) == place
    assert type(made[0]) is type(made[1])


@pytest.mark.slow
def test_a_folder_whose_bot_has_changed_is_still_reported_and_replayed():
    bot("read()")
    write("bots/place.txt", 0)
    run()
    write("bots/place.txt", -1)
    with pytest.raises(InputError, match=r"place\.txt, which"):
        experiments.extend("out", f"{BOT},random", 3, **QUIET)
    assert [invoke(command, "out").exit_code for command in ("report", "replay")] == [0, 0]
