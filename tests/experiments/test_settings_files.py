"""Rules files, study files and `--set`, as people who are no programmers write them."""

import os
import re
import tomllib
from pathlib import Path

import numpy as np
import pytest
from helpers import caid, invoke
from small_studies import no_charts  # noqa: F401

import experiments
from agents.spec import parse_agent
from experiments.plan.study_file import read_study
from experiments.storage.request import RulesRequest
from sim import (
    Board,
    District,
    InputError,
    InputWarning,
    Rules,
    Seconds,
    load_board,
    load_rules,
    save_board,
)
from sim.files.rules_file import parse_settings

BOARD = Board([District("Marché", ("Quai",), "Elves", 1), District("Quai")])


def written(text, name="r.toml"):
    Path(name).write_text(text, encoding="utf-8")
    return Path(name)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        (r'board="C:\Users\me\b.csv"', "forward slashes"),
        (r'board = "boards\new.csv"', "forward slashes"),
        (r'board = "boards\ring"', "forward slashes"),
        (r'board = "my\maps.csv"', "forward slashes"),
        (r'agents = ["learned:weights=runs\try.weights"]', "forward slashes"),
        ("card = 7,5", "(card = 7,5): not valid TOML"),
        ("opinion = True", "Invalid value (at line 2, column 11)"),
        ("opinion\u00a0= true", r"opinion\xa0= true"),
        ("hand = [1, 2", "Unclosed array"),
        ("supply = 9", "Cannot overwrite"),
        pytest.param("hand" + ".a" * 3000 + "=1", "nested over", id="deep key"),
        pytest.param("hand" + '."a"' * 3000 + "=1", "nested over", id="deep quoted key"),
        pytest.param("hand=" + "[" * 400 + "]" * 400, "nested over", id="deep list"),
        pytest.param("players=0x" + "f" * 5000, "over 200 characters", id="huge hex"),
        pytest.param("players=" + "9" * 5000, "over 200 characters", id="huge number"),
    ],
)
def test_a_slip_is_shown_with_its_line(line, advice):
    with pytest.raises(InputError, match=r"^r\.toml, line 2 ") as caught:
        load_rules(written(f"supply = 10\n{line}\n"))
    assert advice in str(caught.value) and len(str(caught.value)) < 300


def test_dots_brackets_and_escapes_are_free_in_text_and_comments():
    title = "a.csv\\n" + "[." * 50
    path = written(f'title = "{title}"  # {"." * 50} "b\\new.csv"\n[sweep]\nplayers = [3]')
    assert read_study(path, [], []).outline.title == title.replace("\\n", "\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[seconds]\ncard=7\nplayers=5", r"Move players above \[seconds\]"),
        ("[seconds]\nopinion=true", r"Move opinion above \[seconds\]"),
        ("card = 7", r"Move it under \[seconds\]"),
        ("[rules]\nplayers=5", "only a study file"),
        ("{\\rtf1 players=5}", "Make Plain Text"),
    ],
)
def test_a_key_in_the_wrong_part_of_a_rules_file(text, message):
    with pytest.raises(InputError, match=rf"r\.toml: .*{message}"):
        load_rules(written(text))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[variants.a]\nopinion=true\ngames=5", r"games is under \[variants.a\].*top of the file"),
        ("[sweep]\nplayers=[3]\nagents=['greedy']", r"agents is under \[sweep\]"),
        ("[rules.seconds]\nplayers=3\n[variants.a]", r"Move players above \[seconds\]"),
        ("[variants.v1.5]\nopinion=true", r'\[variants."v1.5"\]'),
        ("[sweep]\nplayers=3", "players must be a list"),
        ("[grid]\nseconds.card=[3]", "paces change no game"),
        ('[sweep]\nboard=["a.csv",\n"maps\\two.csv"]', "line 3 .*forward slashes"),
        pytest.param(
            "[grid]\n" + "".join(f"k{i}=[1,2]\n" for i in range(200)), "grid limit", id="vast"
        ),
    ],
)
def test_a_slip_in_a_study_file(text, message):
    with pytest.raises(InputError, match=rf"r\.toml.*{message}"):
        read_study(written(text), [], [])


@pytest.mark.parametrize(
    ("typed", "settings"),
    [
        ("'hand=[1,2]'", {"hand": [1, 2]}),
        ("re_election=\u201cdeck\u201d", {"re_election": "deck"}),
        (r'board="boards\new.csv"', {"board": r"boards\new.csv"}),
        (r"board=C:\Users\b.csv", {"board": r"C:\Users\b.csv"}),
        (r'board="a\\b.csv"', {"board": r"a\b.csv"}),
        ("players=3\nopinion=true", {"players": "3\nopinion=true"}),
    ],
)
def test_set_as_shells_pass_it_on(typed, settings):
    assert parse_settings([typed]) == settings


def test_a_repeated_set_is_named():
    with pytest.warns(InputWarning, match="--set players is given more than once"):
        assert parse_settings(["players=3", "players=5"]) == {"players": 5}


@pytest.mark.parametrize(
    "value", ["0x" + "f" * 5000, "[" * 400 + "]" * 400, "{a" + ".a" * 3000 + "=1}"], ids=len
)
def test_a_monstrous_value_on_the_command_line(value):
    with pytest.raises(InputError, match="players must be"):
        invoke("rules", "--set", f"players={value}")
    with pytest.raises(InputError, match="rollouts must be"):
        parse_agent(f"ismcts:rollouts={value}")


def test_a_backslash_that_python_took_for_a_code():
    with pytest.raises(InputError, match="/ in place of each backslash"):
        load_board("boards\new.csv")


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("seconds.card=7,5", "with a point: 7.5"),
        ("hand=1,2", "square brackets"),
        ('players="5"', "without quotes"),
    ],
)
def test_a_value_of_the_wrong_kind_gets_a_hint(typed, advice):
    with pytest.raises(InputError, match=advice):
        invoke("rules", "--set", typed)


def test_monstrous_values_in_python():
    deep = []
    for _ in range(5000):
        deep = [deep]
    for value in (deep, 10**5000, [10**5000]):
        for key in Rules.about():
            with pytest.raises(InputError, match=key):
                Rules(**{key: value})
        with pytest.raises(InputError, match="opinion must be"):
            Board([District("A", opinion=value), District("B")])


def test_numpy_values_equal_plain_ones():
    plain = {"players": 3, "opinion": True, "re_election": "deck", "hand": [1, 2]}
    plain |= {"parties": list(Rules().parties), "super_joker_effects": ["move"]}
    arrays = {key: np.array(value) for key, value in plain.items()}
    scalars = {key: list(a) if a.ndim else a[()] for key, a in arrays.items()}
    for values in (arrays, scalars):
        assert repr(Rules(**values)) == repr(Rules().replace(**values)) == repr(Rules(**plain))
    assert Seconds(card=np.float32(2.5), step=np.uint8(1)) == Seconds(card=2.5, step=1)
    with pytest.raises(InputError, match=r"players must be a whole number .* not True"):
        Rules(players=np.True_)


def test_numpy_values_in_files_and_requests():
    assert load_rules(players=np.int8(3), seconds={"card": np.float32(2.5)}) == Rules(
        players=3, seconds=Seconds(card=2.5)
    )
    district = District(np.str_("A"), np.array(["B"]), np.str_("Elves"), np.int8(1), np.float32(2))
    assert repr(district) == repr(District("A", ("B",), "Elves", 1, 2.0))
    settings = {"players": np.int64(3), "hand": np.array([1, 2]), "opinion": np.True_}
    experiments.run(games=3, agents="random", settings=settings, out="out", progress=False)
    assert experiments.load("out").rules["run"] == Rules(players=3, hand=[1, 2], opinion=True)


def test_one_pace_is_laid_over_the_others():
    rules = RulesRequest(Rules(seconds={"step": 1}), {"seconds.card": 2}).resolved()
    assert rules.seconds == Seconds(step=1, card=2)


def test_home_is_expanded_wherever_a_path_is_given(monkeypatch, tmp_path):
    (home := tmp_path / "home").mkdir()
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(home))
    save_board(BOARD, "~/b.csv")
    written('board = "~/b.csv"', home / "r.toml")
    written('rules = "~/r.toml"\n[variants.a]\nboard = "~/b.csv"', home / "s.toml")
    variants = read_study(Path("~/s.toml"), [], []).outline.variants
    assert variants["base"].board == variants["a"].board == load_rules("~/r.toml").board == BOARD
    invoke("rules", "--rules", "~/r.toml", "--out", "~/o.toml", "--write-board", "~/o.xlsx")
    assert load_rules(home / "o.toml").board == load_board(home / "o.xlsx") == BOARD
    save_board(BOARD, "~draft.csv")
    assert Path("~draft.csv").exists()


def swept_names(**sweep):
    return list(read_study(None, [], [], {"sweep": sweep}).outline.variants)[1:]


def test_a_swept_board_is_named_after_its_contents():
    usual = Rules().board
    other = usual.with_vignettes({"Banks": ("Elves", 2)})
    save_board(other, "b.csv")
    names = swept_names(board=[usual.with_vignettes({}), other])
    assert len(set(names)) == 2 and all(re.fullmatch("board=[0-9a-f]{8}", each) for each in names)
    assert swept_names(board=[load_board("b.csv")]) == names[1:]


def test_a_swept_path_is_named_as_typed_unless_it_is_absolute():
    paths = [Path("a/b.csv"), Path("c/b.csv")]
    for path in paths:
        path.parent.mkdir()
        save_board(BOARD, path)
    assert swept_names(board=[paths[0], "c/b.csv"]) == ["board=a/b.csv", "board=c/b.csv"]
    names = swept_names(board=[path.absolute() for path in paths])
    assert [name.partition("~")[0] for name in names] == ["board=b.csv"] * 2


def test_a_long_swept_value_is_cut_short_and_a_set_is_sorted():
    decks = [[[card, 5] for card in range(-9, 9)] + [[9, copies]] for copies in (1, 2)]
    names = swept_names(card_deck=decks)
    assert len(set(names)) == 2 and max(map(len, names)) < 50
    effects = swept_names(super_joker_effects=[{"move", "ballot"}])
    assert effects == ['super_joker_effects=["ballot", "move"]']


def test_printed_rules_are_ascii_and_load_back():
    save_board(BOARD, "é🎲.csv")
    printed = invoke("rules", "--set", "board=é🎲.csv", "--set", "parties=[Elves,Fées,a,b]").stdout
    assert printed.isascii() and tomllib.loads(printed)["parties"][1] == "Fées"
    assert load_rules(written(printed)).board == BOARD


@pytest.mark.parametrize(
    ("board", "out", "named"),
    [
        ("b.csv", "r.toml", "b.csv"),
        ("boards/b.xlsx", "r.toml", "boards/b.xlsx"),
        ("boards/b.csv", "rules/r.toml", "../boards/b.csv"),
    ],
)
@pytest.mark.parametrize("writes_board", [True, False])
def test_written_rules_and_their_board_can_be_moved_together(board, out, named, writes_board):
    for folder in ("here/boards", "here/rules"):
        Path(folder).mkdir(parents=True)
    save_board(BOARD, source := "first.csv" if writes_board else f"here/{board}")
    more = ["--write-board", Path("here", board).absolute()] if writes_board else []
    invoke("rules", "--set", f"board={source}", "--out", f"here/{out}", *more)
    moved = Path("here").rename("there") / out
    assert tomllib.loads(moved.read_text("utf-8"))["board"] == named
    assert load_rules(moved).board == BOARD


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege there")
def test_rules_written_through_a_link_find_their_board():
    Path("deep/down").mkdir(parents=True)
    Path("link").symlink_to("deep/down")
    invoke("rules", "--write-board", "b.csv", "--out", "link/r.toml")
    assert load_rules("link/r.toml").board.source.samefile("b.csv")


def test_rules_out_never_overwrites_other_contents():
    for _ in range(2):
        assert not invoke("rules", "--out", "r.toml").stdout
    with pytest.raises(InputError, match=r"r\.toml: already exists"):
        invoke("rules", "--set", "players=3", "--out", "r.toml", "--write-board", "b.csv")
    with pytest.raises(InputError, match="its own file"):
        invoke("rules", "--out", "b.csv", "--write-board", "b.csv")
    assert load_rules("r.toml") == Rules() and not Path("b.csv").exists()


@pytest.mark.slow
def test_a_warning_is_one_plain_line_on_stderr():
    written("district,neighbours,party,opinion\nA,B,,\nB,,,\n\nSource: me\n", "b.csv")
    written('[rules]\nboard = "b.csv"\n[variants.a]\nboard = "b.csv"', "s.toml")
    done = caid("study", "s.toml", "--dry-run", "--agents", "random")
    (line,) = [line for line in done.stderr.splitlines() if "row 5" in line]
    assert done.returncode == 0 and line.startswith("Warning: b.csv: left out")
    assert ".py" not in done.stderr and "Warning" not in done.stdout
