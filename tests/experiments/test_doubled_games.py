"""Folders that were copied together count each game once."""

import json
import shutil
from functools import partial
from pathlib import Path

import pandas as pd
import pytest
from helpers import TABLES, assert_same_tables, snapshot

import experiments
from experiments.running import backlog, chunk
from experiments.storage.deduplicate import deduplicate
from experiments.storage.files import SET_ASIDE
from experiments.storage.folder import Folder
from sim import InputError, InputWarning, Rules

ALL = (*TABLES, "actions")
run = partial(experiments.run, games=60, settings={"super_joker": True}, workers=1, progress=False)
pytestmark = pytest.mark.filterwarnings("error::sim.InputWarning")


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return run(out=tmp_path_factory.mktemp("whole"))


def play(out, size, stamped=True, **request):
    """In chunks of this size. The first release made no stamps."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(backlog, "BLOCK", size)
        if not stamped:
            patch.setattr(chunk, "stamped", lambda table, _: table)
        run(out=out, **request)


def copy_in(source):
    for table in ALL:
        shutil.copytree(Path(source, table), Path("out", table), dirs_exist_ok=True)


def assert_read_once(whole):
    folder = Folder.open("out")
    for table in ALL:
        assert folder.table(table).to_pandas().equals(pd.read_parquet(whole.path / table)), table
    assert not list(folder.store.damaged())


def assert_resumes_clean(whole):
    run(out="out")
    assert_same_tables("out", whole.path, ALL)
    assert json.loads(Path("out/manifest.json").read_text())["cells"][0]["games"] == 60


@pytest.mark.slow
@pytest.mark.parametrize("stamped", [True, False])
@pytest.mark.parametrize(("size", "other", "games"), [(25, 14, 50), (14, 25, 30), (60, 7, 60)])
def test_two_folders_cut_differently(whole, size, other, games, stamped):
    play("out", size, stamped, games=games, record=20)
    play("other", other, stamped)
    copy_in("other")
    before = snapshot("out")
    assert len(pd.read_parquet("out/games")) == 60 + games
    assert_read_once(whole)
    pd.testing.assert_frame_equal(experiments.load("out").summary, whole.summary)
    assert experiments.replay("out", "24-29").equals(experiments.replay(whole.path, "24-29"))
    assert snapshot("out") == before
    assert_resumes_clean(whole)
    assert not Path("out", SET_ASIDE).exists()


@pytest.mark.parametrize("name", ["{} (1)", "{} - Copy", "{} copy 2", "Copie de {}"])
@pytest.mark.parametrize("original", ["kept", "deleted", "damaged"])
def test_a_file_managers_copies(whole, name, original):
    shutil.copytree(whole.path, "out")
    for path in list(Path("out").glob("*/*.parquet")):
        shutil.copy(path, path.with_stem(name.format(path.stem)))
        if original == "deleted":
            path.unlink()
        elif original == "damaged":
            path.write_bytes(b"")
    assert_read_once(whole)
    assert_resumes_clean(whole)
    assert snapshot("out/games").keys() == {
        Path("out/games", path.name) for path in (whole.path / "games").iterdir()
    }


def test_an_altered_copy_is_kept(whole):
    shutil.copytree(whole.path, "out")
    (path,) = Path("out/games").iterdir()
    path.with_stem(f"{path.stem} annotated").write_bytes(b"mine")
    with pytest.warns(InputWarning, match="annotated"):
        assert_resumes_clean(whole)
    assert list(snapshot("out/set-aside").values()) == [b"mine"]


def test_a_glance_at_a_damaged_double_names_the_folder(whole):
    shutil.copytree(whole.path, "out")
    path = next(Path("out/games").iterdir())
    path.with_stem(f"{path.stem[:-8]}00000000").write_bytes(b"broken")
    with pytest.raises(InputError, match="out: cannot be read"):
        Folder.open("out", verify=False)
    assert_resumes_clean(whole)


def test_other_paces_are_the_same_games(whole):
    shutil.copytree(whole.path, "out")
    run(out="other", rules=Rules(seconds={"setup": 900}))
    copy_in("other")
    assert len(list(Path("out/games").iterdir())) == 2
    assert experiments.load("out").games.equals(whole.games)


@pytest.mark.parametrize("size", [60, 25])
@pytest.mark.parametrize(
    "change", [{"seed": 1}, {"agents": "random"}, {"settings": {"players": 3}}], ids=str
)
def test_chunks_of_another_experiment_are_set_aside(whole, change, size):
    shutil.copytree(whole.path, "out")
    play("other", size, games=75, **change)
    copy_in("other")
    with pytest.warns(InputWarning, match="another experiment"):
        assert_read_once(whole)
        assert_resumes_clean(whole)
    for table in ALL:
        kept, theirs = (snapshot(Path(f, table)) for f in ("out/set-aside", "other"))
        assert sorted(kept.values()) == sorted(theirs.values())
    assert_read_once(whole)  # and nothing is left to warn of


def test_chunks_of_a_cell_that_the_folder_lacks(whole):
    shutil.copytree(whole.path, "out")
    for path in list(Path("out").glob("*/*.parquet")):
        shutil.copy(path, path.with_name(f"00001{path.name[5:]}"))
    with pytest.warns(InputWarning, match="00001-"):
        assert_resumes_clean(whole)


@pytest.mark.parametrize("size", [60, 25])
def test_unstamped_chunks_that_disagree_are_played_again(whole, size):
    play("out", 60, stamped=False)
    play("other", size, stamped=False, seed=1)
    copy_in("other")
    files = len(list(Path("out").glob("*/*.parquet")))
    with pytest.warns(InputWarning, match="disagree"):
        assert sum(Folder.open("out").stored().values()) == 0
        assert_resumes_clean(whole)
    assert len(snapshot("out/set-aside")) == files


@pytest.mark.slow
def test_a_crash_at_any_step_of_tidying_loses_no_game(whole, monkeypatch):
    play("mixed", 40, games=40)
    play("other", 30)
    shutil.copytree("other", "mixed", dirs_exist_ok=True)

    def crashing(real, steps, allowed):
        def step(path, *arguments, **named):
            steps.append(path)
            if len(steps) > allowed:
                raise KeyboardInterrupt
            return real(path, *arguments, **named)

        return step

    for allowed in range(100):
        shutil.rmtree("out", ignore_errors=True)
        shutil.copytree("mixed", "out")
        steps = []
        with monkeypatch.context() as patch:
            patch.setattr(Path, "unlink", crashing(Path.unlink, steps, allowed))
            patch.setattr(Path, "replace", crashing(Path.replace, steps, allowed))
            try:
                deduplicate(Path("out"), Folder.open("out").store.cells[0].inventory)
                break
            except KeyboardInterrupt:
                pass
        assert_read_once(whole)
    assert 15 < allowed < 99
    assert_same_tables("out", whole.path, ALL)
