"""Compiled kernels are kept between runs, and the cache can never make a run fail or lie."""

import os
from pathlib import Path

import pytest
from editing import copy_of_the_sources, edit, python

from sim.kernels.cache import cache_folder

pytestmark = pytest.mark.slow

# One small kernel of each sort stands for the rest, which would take half a minute to compile.
TINY = """
import numba
from agents.runtime.jit import address_of, call_at, entry
from sim.kernels.bits import size

def counted(mask):
    return size(mask)

@entry
def call(address):
    return call_at(address, (7,))

def answer():
    return call(address_of(counted, (numba.int64,))), sum(call.stats.cache_hits.values())
"""


def test_the_cache_is_used_mended_and_left_behind_by_an_edit():
    environment = copy_of_the_sources()
    Path("tiny.py").write_text(TINY)

    def answer():
        return python("import tiny; print(*tiny.answer())", environment).strip()

    assert [answer(), answer()] == ["3 0", "3 1"]
    for pattern, harm in [("*.nbi", b""), ("*.nbc", b""), ("*.nb?", b"\0" * 99)]:
        victims = list(Path("cache").rglob(pattern))
        assert len(victims) >= 2
        for path in victims:
            path.write_bytes(harm)
        assert answer() == "3 0"
    assert answer() == "3 1"
    edit("sim/kernels/bits.py", "return _popcount(mask)", "return 100 + _popcount(mask)")
    assert answer() == "103 0"


def test_it_runs_with_no_writable_cache_and_writes_nothing_into_the_install():
    Path("file").touch()
    environment = copy_of_the_sources() | {"CAID_CACHE_DIR": "file/cache"}
    before = sorted(Path("copy").rglob("*"))
    Path("tiny.py").write_text(TINY)
    script = """
import tiny
from experiments.running import warm
warm.tell = print
print(*warm.compiling(tiny.answer))
"""
    notice, answer = python(script, environment).splitlines()
    assert "CAID_CACHE_DIR" in notice and answer == "3 0"
    assert sorted(Path("copy").rglob("*")) == before


def test_compiling_is_announced_whenever_it_happens_and_only_then():
    script = """
import os, sys
from experiments.running import warm
warm.tell = lambda message: (print(message, flush=True), os._exit(0))
warm.warm()
"""
    assert python(script, os.environ) == ""
    second_install = os.environ | {"PYTHONPATH": copy_of_the_sources()["PYTHONPATH"]}
    assert python(script, second_install) == ""
    assert "Compiling" in python(script, second_install | {"CAID_CACHE_DIR": "cache"})


def test_a_folder_that_denies_writing_is_tried_once(monkeypatch):
    attempts = []

    def denied(path, *_):
        attempts.append(path)
        raise PermissionError

    monkeypatch.setenv("CAID_CACHE_DIR", "cache")
    monkeypatch.setattr(os, "open", denied)
    assert cache_folder(Path(__file__)) is None and len(attempts) == 1


def test_an_agent_is_loaded_only_if_it_plays():
    script = """
import experiments
from sim.kernels.jit import AT_ADDRESS
experiments.study(games=8, agents=["greedy", "montecarlo"], quick=True, workers=1, progress=False)
modules = {each.__wrapped__.__module__ for each in AT_ADDRESS.values()}
print(*sorted(each for each in modules if each.startswith("agents.")))
"""
    assert python(script, os.environ).split() == ["agents.habits", "agents.scripted.policy"]


def test_workers_compile_only_what_is_lacking_and_the_caller_nothing():
    """Its process would otherwise keep the compiler's memory."""
    script = """
from agents.runtime import jit
from experiments.running import warm
from experiments.running.runner import Runner

@jit.entry
def tiny(x):
    return x + 1

def part():
    tiny(1)

warm.tell = lambda _: print("announced")
warm._parts = lambda *_: [part, dict]
warm._load_engine = warm.fingerprint = str
pool = Runner(2).local_pool()
submit = pool.submit
pool.submit = lambda task: print(task.__name__) or submit(task)
warm.warm(pool=pool)
part()
print(sum(tiny.stats.cache_hits.values()))
warm.warm(pool=pool)
"""
    Path("main.py").write_text(script)
    forking = os.environ | {"CAID_START_METHOD": "fork", "CAID_CACHE_DIR": "cache"}
    assert python("import main", forking).split() == ["announced", "part", "1"]


def test_a_report_needs_no_kernel_that_was_not_loaded_for_it():
    """It would be compiled with no word said, and in the process that already holds the most."""
    script = """
import experiments
from experiments.running.warm import Kernels, warm
from sim.kernels.cache import _ForgivingCache
warm(["greedy", "learned"], Kernels.REPORTING)  # the second challenges the table
_ForgivingCache.load_overload = lambda self, *_: print(self._name)
experiments.study(games=40, agents="greedy", workers=1, progress=False)
"""
    assert python(script, os.environ) == ""
