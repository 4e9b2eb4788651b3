"""A bot's own modules: who gets them, what they count for, and how they travel."""

import copy
import json
import pickle
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from helpers import EXAMPLES

import experiments
from agents import make_agent
from agents.bots import BotError
from agents.selfplay.playing import GameError
from agents.spec import parse_agent
from sim import Game, IllegalActionError, InputError

run = partial(experiments.run, games=2, workers=1, progress=False)

# How a bot reaches a value, and the files that hold it.
WAYS = {
    "module": ("import tuning; value = tuning.VALUE", {"tuning.py": "VALUE = @"}),
    "from": ("from tuning import VALUE as value", {"tuning.py": "VALUE = @"}),
    "relative": ("from .tuning import VALUE as value", {"tuning.py": "VALUE = @"}),
    "through another": (
        "from first import VALUE as value",
        {"first.py": "from tuning import *", "tuning.py": "VALUE = @"},
    ),
    "package": (
        "import kit.deep.end; value = kit.deep.end.VALUE",
        {
            "kit/__init__.py": "",
            "kit/deep/__init__.py": "",
            "kit/deep/end.py": "from ..base import VALUE",
            "kit/base.py": "VALUE = @",
        },
    ),
    "plain folder": ("from kit import base; value = base.VALUE", {"kit/base.py": "VALUE = @"}),
    "importlib": (
        "import importlib; value = importlib.import_module('tuning').VALUE",
        {"tuning.py": "VALUE = @"},
    ),
    "computed": (
        "from importlib import import_module; value = import_module('gninut'[::-1]).VALUE",
        {"tuning.py": "VALUE = @"},
    ),
}


def write(folder, files, value=""):
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text.replace("@", str(value)) + "\n")


def bot(folder, statements, files, value=""):
    """It imports nothing until it is asked for its `value`."""
    source = (
        f"class Bot:\n    def value(self):\n        {statements}\n        return value\n"
        "    def choose(self, view, legal, rng):\n        return legal[self.value()]"
    )
    write(folder, {"bot.py": source, **files}, value)
    return f"{folder}/bot.py:Bot"


def version(name):
    return parse_agent(name).identity()["version"]


@pytest.mark.parametrize("way", WAYS)
def test_each_bot_gets_the_modules_beside_it(way, monkeypatch):
    names = [bot(folder, *WAYS[way], value) for value, folder in enumerate("ab")]
    monkeypatch.syspath_prepend("a")  # as when Python is started there
    path = list(sys.path)
    assert [agent.value() for agent in [*map(make_agent, names)]] == [0, 1]
    assert sys.path == path and not {"tuning", "first", "kit"} & sys.modules.keys()


@pytest.mark.parametrize("way", WAYS)
def test_an_edited_module_is_picked_up_and_is_another_version(way):
    name = bot("a", *WAYS[way], 1)
    old, before = make_agent(name), version(name)
    bot("a", *WAYS[way], 2)
    assert (make_agent(name).value(), old.value()) == (2, 1) and version(name) != before
    assert version(bot("moved", *WAYS[way], 1)) == before


def test_a_subfolder_that_it_puts_on_the_path_is_its_own_too(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    source = (
        "import sys; sys.path.insert(0, __file__[:-7] + '/lib')\nimport first\n"
        "class Bot: choose, value = print, first.value"
    )
    files = {"bot.py": source, "lib/first.py": "from second import *", "lib/second.py": "value = @"}
    names = ["a/bot.py:Bot", "b/bot.py:Bot"]
    for value, folder in enumerate("ab"):
        write(folder, files, value)
    assert [make_agent(name).value for name in names] == [0, 1]
    assert version(names[0]) != version(names[1])


def test_a_bot_does_not_find_another_bots_module():
    assert make_agent(bot("a", *WAYS["module"], 1)).value() == 1
    with pytest.raises(ModuleNotFoundError):
        make_agent(bot("b", WAYS["module"][0], {})).value()


@pytest.mark.parametrize("module", ["numpy", "colorsys", "sim"])
def test_a_file_beside_it_does_not_shadow_what_is_installed(module):
    name = bot("a", f"import {module} as value", {f"{module}.py": "raise SystemExit"})
    assert make_agent(name).value() is sys.modules[module]


def test_files_that_it_does_not_use_are_no_part_of_a_version():
    shutil.copy(EXAMPLES / "my_bot.py", ".")
    before = version("my_bot.py:MyBot")
    write(".", {"unused.py": "", "numpy.py": "", "kit/__init__.py": ""})
    assert version("my_bot.py:MyBot") == before


def test_line_ends_are_no_part_of_a_version():
    before = version(name := bot("a", *WAYS["module"], 1))
    Path("a/tuning.py").write_bytes(b"VALUE = 1\r\n")
    assert version(name) == before


READERS = {
    "on import": "VALUE = int(DATA.read_text())\nclass Bot:\n    def __init__(self): pass",
    "when made": "class Bot:\n    def __init__(self): self.value = int(DATA.read_text())",
}


def reader(folder, way, value):
    source = (
        "from pathlib import Path\nDATA = Path(__file__).with_suffix('.txt')\n"
        f"{READERS[way]}\n    def choose(self, view, legal, rng):\n"
        "        return legal[self.value if hasattr(self, 'value') else VALUE]"
    )
    write(folder, {"bot.py": source, "bot.txt": "@"}, value)
    return f"{folder}/bot.py:Bot"


@pytest.mark.parametrize("way", READERS)
def test_bots_that_differ_only_in_a_data_file_are_not_taken_for_one(way):
    old, new = reader("old", way, 0), reader("new", way, -1)
    with pytest.raises(InputError, match="Rename one file"):
        run(agents=[old, new], settings={"players": 2})
    assert version(old) == version(reader("moved", way, 0)) != version(new)


@pytest.mark.parametrize("way", READERS)
def test_an_edited_data_file_is_picked_up_and_is_another_experiment(way):
    before = run(agents=reader("a", way, 0))
    after = run(agents=reader("a", way, -1))
    assert before.path != after.path and not before.games.equals(after.games)


def test_a_bot_that_it_makes_is_part_of_it_and_its_log_is_not():
    source = (
        "from agents import make_agent\nclass Bot:\n    def __init__(self):\n"
        "        with open('a/log.txt', 'a') as log: log.write('made')\n"
        "        self.choose = make_agent('a/other.py:Other').choose"
    )
    files, versions = {"bot.py": source, "other.py": "class Other: choose, n = print, @"}, []
    for n in (1, 1, 2):
        write("a", files, n)
        versions.append(version("a/bot.py:Bot"))
    assert versions[0] == versions[1] != versions[2]


def test_one_label_for_two_folders_is_refused_whenever_they_read_their_data():
    names = [bot(folder, "value = int(open(__file__ + '.txt').read())", {}) for folder in "ab"]
    with pytest.raises(InputError, match="Rename one file"):
        run(agents=names, settings={"players": 2})


def test_a_dry_run_runs_no_bot():
    study = 'agents = ["bot.py:Bot"]\n[sweep]\nplayers = [2, 3]'
    write(".", {"bot.py": "open('ran', 'w').close()", "study.toml": study})
    assert (experiments.dry_run("study.toml")["core_seconds"] > 0).all()
    assert not Path("ran").exists()


def test_a_folder_refuses_an_edited_module():
    run(agents=bot("a", *WAYS["package"], 0), out="out")
    assert len(run(agents="a/bot.py:Bot", games=3, out="out").games) == 3
    with pytest.raises(InputError, match="another version of an agent"):
        run(agents=bot("a", *WAYS["package"], -1), out="out")


def test_a_folder_refuses_a_changed_agent_that_a_bot_falls_back_on():
    name = bot("a", "from agents import make_agent; make_agent('novice:error=0.5'); value = 0", {})
    run(agents=name, games=1, out="out")
    manifest = json.loads(Path("out/manifest.json").read_text())
    assert set(manifest["experiment"]["probes"]) == {"random", "novice"}
    manifest["experiment"]["probes"]["novice"] = "other"
    Path("out/manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(InputError, match="another version of the agent novice"):
        run(agents=name, out="out")


def test_an_error_names_the_modules_line():
    name = bot("a", "import tuning", {"tuning.py": "\n1 / 0"})
    with pytest.raises(experiments.RunError, match=r"ZeroDivisionError.*\(tuning.py, line 2\)"):
        run(agents=name)


def test_a_pickled_model_finds_its_class_and_data_files_are_found():
    source = (
        "import importlib.resources, pickle, kit\nclass Bot:\n    choose = print\n"
        "    net = pickle.loads(b'cmodel\\nNet\\n)R.')\n"
        "    text = importlib.resources.files(kit).joinpath('data.txt').read_text()"
    )
    model = "class Net:\n    size = @"
    files = {"bot.py": source, "model.py": model, "kit/__init__.py": "", "kit/data.txt": "@"}
    for size in (1, 2):
        write(str(size), files, size)
        made = make_agent(f"{size}/bot.py:Bot")
        assert (made.net.size, made.text) == (size, f"{size}\n") and "model" not in sys.modules


def test_a_tilde_is_the_home_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    bot("home", *WAYS["module"], 3)
    assert make_agent("~/bot.py:Bot").value() == 3
    assert parse_agent("~/bot.py:Bot", Path("studies")).bot.make().value() == 3


@pytest.fixture
def remembering():
    source = (
        "from memory import Memory\nclass Bot:\n"
        "    def __init__(self): self.memory = Memory()\n"
        "    def choose(self, view, legal, rng):\n"
        "        import tuning\n        self.memory.turns += tuning.STEP\n"
        "        return legal[self.memory.turns]"
    )
    memory = "import dataclasses\n@dataclasses.dataclass\nclass Memory:\n    turns: int = 0"
    write("a", {"bot.py": source, "tuning.py": "STEP = 2"})
    Path("a/memory.py").write_text(memory)
    agent = make_agent("a/bot.py:Bot")
    choose(agent)
    shutil.rmtree("a")
    return agent


def choose(agent):
    game = Game()
    return game.legal_actions().index(
        agent.choose(game.view(), game.legal_actions(), np.random.default_rng(0))
    )


def test_a_bot_is_copied_as_any_object_is(remembering):
    for twin in (copy.deepcopy(remembering), pickle.loads(pickle.dumps(remembering))):
        assert type(twin) is type(remembering) and choose(twin) == 4
    assert copy.copy(remembering).memory is remembering.memory and choose(remembering) == 4


@pytest.mark.slow
def test_a_bot_goes_to_another_process_with_its_state_and_modules(remembering):
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer)(None, range(9), None))"
    done = subprocess.run(
        [sys.executable, "-c", script], input=pickle.dumps(remembering.choose), capture_output=True
    )
    assert done.stdout.strip() == b"4", done.stderr


@pytest.mark.parametrize(
    "kind", [InputError, IllegalActionError, BotError, GameError, experiments.RunError]
)
def test_errors_are_pickled_whole(kind):
    error = kind("why")
    error.game = 7
    twin = pickle.loads(pickle.dumps(error))
    assert (type(twin), str(twin), twin.game) == (kind, "why", 7)


def test_results_are_pickled_before_and_after_use():
    results = run(agents=bot("a", *WAYS["module"], 0))
    fresh = pickle.loads(pickle.dumps(results))
    assert len(results.summary) and results._repr_html_()
    for twin in (fresh, pickle.loads(pickle.dumps(results)), copy.deepcopy(results)):
        assert twin.players.equals(results.players) and twin.summary.equals(results.summary)
