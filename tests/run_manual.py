"""Run the manual's examples at small sizes, each in a fresh process: `make manual`.

A page is followed from top to bottom in a folder of its own. Its examples are the `caid` lines of
its `sh` blocks, and the `python` blocks that print. Arguments name the pages, if not all.
"""

import itertools
import json
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import typer

import experiments
from agents.selfplay.lineup import listed
from experiments.cli import app

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = typer.main.get_command(app).commands
PROGRAMS = Path(sys.executable).parent
HUNG_SECONDS = 1200

# Each is given to every command that has such a flag, and overrides the page's value.
SMALL = {"--games": 8, "--train-games": 96, "--trials": 2, "--rollouts": "2,4", "--workers": 1}
SMALL_FOR = {
    "extend": {"--games": 16},
    "rebalance": {
        "--games": 30,
        "--train-games": 0,
        "--max-changes": 1,
        "--keep": "super_joker",
        # So few games leave these in doubt, and each doubt is looked into at length.
        "--threshold": ["effect_use=0", "effect_gap=1", "party_gap=1", "seat_gap=1", "turn_gap=1"],
    },
    "tune": {"--games": 30},
    "play": {"--seed": 1},
    # A whole game of their searchers takes many seconds.
    "exploit": {"--games": 4, "--set": "max_rounds=1"},
    "tournament": {"--games": 4, "--set": "max_rounds=1"},
}
# Another page runs these long commands, so here only their flags are checked.
RETOLD = {
    "README.md": ("rebalance",),
    "tutorial.md": ("study",),
    "guide-fr.md": ("study", "rebalance"),
    "real-game.md": ("study",),
}


def examples(page):
    """Each as the words of a command."""
    for language, block in re.findall(r"```(sh|python)\n(.*?)```", page.read_text("utf-8"), re.S):
        if language == "python":
            if "print(" in block:
                yield ["python", "-c", block]
            continue
        for line in re.findall(r"^caid [^|>\n]*", block.replace("\\\n", " "), re.M):
            if "--scheduler" not in line:  # that is the address of the reader's cluster
                yield shlex.split(line, comments=True)


def made_small(words):
    if words[0] != "caid" or words[1] not in COMMANDS:
        return words
    name = words[1]
    sizes = SMALL | SMALL_FOR.get(name, {})
    if "--precision" in words:
        sizes["--max-games"] = sizes.pop("--games")
    if "--game" in words:
        sizes["--game"] = "1-8" if "-" in words[words.index("--game") + 1] else "7"
    flags = {flag for parameter in COMMANDS[name].params for flag in parameter.opts}
    return words + [
        f"{flag}={size}" for flag in sizes if flag in flags for size in listed(sizes[flag])
    ]


def studio_page(words, folder):
    command = [PROGRAMS / words[0], *words[1:], "--no-browser"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            return opener.open(server.stdout.readline().strip()).read().decode()
        finally:
            server.kill()


def run(words, folder):
    answers = "\n".join(random.Random(0).choices("1234", k=5000))
    if words[1] == "studio":
        return studio_page(words, folder)
    done = subprocess.run(
        [PROGRAMS / words[0], *words[1:]],
        cwd=folder,
        input=answers,
        capture_output=True,
        encoding="utf-8",
        timeout=HUNG_SECONDS,
    )
    codes = (0, 3) if "--fail-on" in words else (0,)
    assert done.returncode in codes and "Traceback" not in done.stderr, done.stderr
    return done.stdout


def supply_the_readers_files(words, folder, study):
    """What a command reads, if its page takes it that the reader has one already."""
    for flag, word in itertools.pairwise(words):
        if flag == "--out" or words[0] != "caid" or (folder / word).exists():
            continue
        if flag == "--rules" and "/" not in word:
            run(["caid", "rules", "--out", word], folder)
        elif flag == "--playtests":
            sheet = pd.read_csv(ROOT / "docs/examples/made_up_playtests.csv")
            write = sheet.to_excel if word.endswith(".xlsx") else sheet.to_csv
            write(folder / word, index=False)
        elif re.fullmatch(r"results/[\w-]+", word):
            shutil.copytree(study, folder / word)


def check(words, output):
    if words[1] == "play":
        assert re.search(r"wins?\. Points: ", output), "The game did not reach its end."
    elif words[1] == "replay" and "--json" in words:
        events = [json.loads(line)["event"] for line in output.splitlines()]
        assert events[-1] == "end"
    elif words[1] == "studio":
        assert "function drawMap" in output
    elif "--json" in words:
        json.loads(output)


def follow(page, scratch):
    """Returns how many of its examples failed."""
    folder, failures = scratch / page.name, 0
    shutil.copytree(ROOT / "docs/examples", folder / "docs/examples")
    for words in examples(page):
        start, fault = time.monotonic(), ""
        try:
            supply_the_readers_files(words, folder, scratch / "study")
            if words[1] in RETOLD.get(page.name, ()):
                COMMANDS[words[1]].make_parser(typer.Context(COMMANDS[words[1]])).parse_args(
                    words[2:]
                )
            else:
                check(words, run(made_small(words), folder))
        except Exception as error:
            failures, fault = failures + 1, f"\nFAILED with {type(error).__name__}: {error}"
        shown = shlex.join(words).splitlines()[0]
        print(f"{time.monotonic() - start:4.0f} s  {page.name}: {shown}{fault}", flush=True)
    return failures


def main(pages):
    assert Path(experiments.__file__).is_relative_to(sys.prefix), "Run this by `make manual`."
    shown = [words for page in PAGES for words in examples(page)]
    assert any(words[1] == "play" for words in shown), "No page shows `caid play`."
    assert any({"replay", "--json"} <= set(words) for words in shown), "No `caid replay --json`."
    longest_first = sorted(pages, key=lambda page: -len(list(examples(page))))
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        run(made_small(["caid", "study", "--agents", "greedy", "--out", "study"]), scratch)
        failures = sum(pool.map(lambda page: follow(page, Path(scratch)), longest_first))
    sys.exit(f"{failures} of the manual's examples failed." if failures else 0)


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]] or PAGES)
