"""What Windows and macOS do differently in a run, imitated step by step."""

import multiprocessing
import os
import signal
import tempfile
from functools import partial
from multiprocessing import resource_tracker, util
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from forked import caid
from helpers import assert_same_tables

import experiments
from experiments.running import local
from experiments.storage import files

run = partial(experiments.run, games=20, agents="random", progress=False)


@pytest.mark.slow
@pytest.mark.parametrize("has_a_mask", [True, False], ids=["macOS", "Windows"])
def test_a_spawned_worker_is_deaf_to_ctrl_c_from_its_first_instant(has_a_mask):
    def imitate():
        def spawn(path, arguments, fds):
            pid = real(path, arguments, fds)
            if "--multiprocessing-fork" in arguments:
                os.kill(pid, signal.SIGINT)
            return pid

        real, util.spawnv_passfds = util.spawnv_passfds, spawn
        resource_tracker._resource_tracker._fd = None  # as in a command that has just started
        if not has_a_mask:
            del signal.pthread_sigmask
            resource_tracker._HAVE_SIGMASK = False

    words = ["run", "--games", 5, "--agents", "random", "--workers", 1, "--out", "out"]
    done = caid(*words, before=imitate, CAID_START_METHOD="spawn")
    assert done.returncode == 0 and "Traceback" not in done.stderr
    assert "failed" not in Path("out/run.log").read_text()


def test_the_windows_console_hears_ctrl_c_again_once_a_worker_has_started(monkeypatch):
    calls, handler = [], signal.getsignal(signal.SIGINT)
    kernel = SimpleNamespace(SetConsoleCtrlHandler=lambda *call: calls.append(call))
    monkeypatch.delattr(signal, "pthread_sigmask")
    monkeypatch.setattr(local, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr("ctypes.windll", SimpleNamespace(kernel32=kernel), raising=False)
    with local.shielding_children("spawn"):
        assert calls == [(None, True)]
    assert calls[1:] == [(None, False)] and signal.getsignal(signal.SIGINT) is handler


def run_into(out):
    return run(out=out, workers=2)


def test_a_daemonic_process_plays_by_itself():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        results = pool.apply_async(run_into, ["inside"]).get(100)
    assert len(results.games) == 20 and "played games" in Path("inside/run.log").read_text()
    assert_same_tables("inside", run_into("outside").path)


def test_a_tilde_is_the_home_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    assert run(out="~/out").path == tmp_path / "home/out"
    assert len(run(out="~/out", games=30).games) == len(experiments.load("~/out").games) == 30
    assert len(experiments.replay("~/out", 1)) and os.listdir() == ["home"]


def test_a_folder_that_denies_writing_is_said_to_at_once(monkeypatch):
    """Windows calls it writable, so `tempfile` would try one name after another."""

    def denying(real):
        def open_(path, *arguments, **named):
            if Path(path).absolute().parent == Path("out").absolute():
                tries.append(path)
                assert len(tries) < 5, "it keeps trying"
                raise PermissionError(13, "Access is denied")
            return real(path, *arguments, **named)

        return open_

    tries = []
    Path("out").mkdir()
    monkeypatch.setattr(os, "open", denying(os.open))
    monkeypatch.setattr(Path, "open", denying(Path.open))
    monkeypatch.setattr(tempfile, "_os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    with pytest.raises(experiments.RunError, match="cannot write to out: Permission denied"):
        run(out="out")


@pytest.fixture
def deny(monkeypatch):
    """Have renames onto the paths that match fail, this many times for each."""

    def start(pattern, times):
        def replace(path, target):
            denied[target] = denied.get(target, 0) + 1
            if Path(target).match(pattern) and denied[target] <= times:
                raise PermissionError(13, "Access is denied")
            return real(path, target)

        monkeypatch.setattr(Path, "replace", replace)

    real, denied = Path.replace, {}
    monkeypatch.setattr(files, "time", SimpleNamespace(sleep=lambda _: None))
    return start


def test_renames_that_are_denied_for_a_moment(deny):
    deny("*", 3)
    assert len(run(out="out").games) == len(pd.read_parquet("out/games")) == 20


def test_a_chunk_whose_rename_stays_denied_never_looks_whole(deny):
    deny("players/*", 1000)
    with pytest.raises(experiments.RunError, match="cannot write to out"):
        run(out="out")
    assert not list(Path("out/games").iterdir())
    deny("*", 0)
    assert len(run(out="out").games) == 20


def test_a_file_that_is_open_in_excel_is_named_and_the_rest_are_written(deny):
    Path("b.csv").write_bytes(b"old")
    deny("b.csv", 1000)
    with pytest.raises(experiments.RunError, match=r"cannot replace b\.csv: open in .* Close that"):
        files.write_files({Path(f"{name}.csv"): b"new" for name in "abc"})
    assert [path.read_bytes() for path in sorted(Path().iterdir())] == [b"new", b"old", b"new"]
