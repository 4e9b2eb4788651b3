"""What an edit in the studio does to the study file, and what it refuses to do."""

import base64
import random
import re
import stat
import tomllib
from pathlib import Path

import pytest
from helpers import BOTH, EXAMPLES, snapshot
from studios import SMALL

from experiments.studio import form
from experiments.studio.requests import Editing
from experiments.studio.versions import Versions, differing
from experiments.words.say import Words
from sim import InputError, Rules, load_board, load_rules
from sim.language import speaking

FILE = Path("studio.toml")
PRINTED, MINE = 0, 1


def edit(request, version=None, **arguments):
    place = {} if version is None else {"version": version}
    return getattr(Editing(FILE, None), request)(state=Versions(FILE).state, **place, **arguments)


def put(version, key, *values, **more):
    return edit("set", version, key=key, values=tuple(map(str, values)), **more)


def rules(name):
    return Versions(FILE).rules[name]


@pytest.fixture(autouse=True)
def small(in_scratch_folder):
    FILE.write_text(SMALL)


def test_a_correction_reaches_every_version_that_has_not_changed_that_rule():
    put(MINE, "super_move_range", 1)
    put(PRINTED, "super_move_range", 3)
    put(PRINTED, "card_laps", 1)
    assert rules("Printed") == BOTH.replace(super_move_range=3, card_laps=1)
    assert rules("Mine") == BOTH.replace(super_move_range=1, card_laps=1)
    assert Versions(FILE).changes("Mine") == ["super_move_range"]
    edit("revert", MINE, key="super_move_range")
    assert rules("Mine") == rules("Printed")


def test_any_version_becomes_the_reference_and_all_keep_their_rules():
    put(MINE, "effect.move.cost", 1)
    before = Versions(FILE).rules
    edit("make_reference", MINE)
    versions = Versions(FILE)
    assert versions.baseline == "Mine" and versions.rules == before
    assert versions.changes("Printed") == ["effect.move.cost"]
    put(0, "supply", 9)
    assert Versions(FILE).rules == {name: each.replace(supply=9) for name, each in before.items()}


def test_every_control_takes_back_what_it_shows_and_shows_no_key():
    rich = BOTH.replace(card_deck=[[1, 30], [2, 20]], parties=[*BOTH.parties, "7", "a, b"])
    keys = [key for group in form.groups(Words(), rich).values() for key in group]
    assert set(keys) == set(Rules.model_fields) - {"seconds", "house_rules"}
    for key in set(keys) - {"board"}:
        shown = form.control(Words(), rich, key).values
        typed = [str(n) for row in shown for n in row] if key == "card_deck" else map(str, shown)
        assert form.filled(Words(), rich, key, list(typed), False, None)(rich) == rich
    text = re.sub("<[^>]*>", " ", Editing(FILE, None).versions()["html"])
    assert not re.findall(r"\w+_\w+|effect\.\w+", text)


def test_a_party_keeps_its_vignettes_under_a_new_name_in_every_version():
    with speaking("fr"):
        names = form.control(Words(), BOTH, "parties").values
        put(PRINTED, "parties", "Fées", *names[1:])
    renamed = dict(zip(BOTH.parties, ["Fées", *names[1:]], strict=True))
    wanted = {name: (renamed[p], value) for name, (p, value) in BOTH.board.vignettes.items()}
    assert rules("Printed").board.vignettes == rules("Mine").board.vignettes == wanted


def test_a_new_seat_has_the_card_if_every_seat_had():
    put(PRINTED, "super_joker_seats", 1)
    put(PRINTED, "super_joker_seats")
    put(PRINTED, "players", 5)
    assert rules("Mine") == BOTH.replace(players=5)


def test_a_guess_that_is_confirmed_is_the_designers():
    guesses = Editing(FILE, None).versions()["html"].count("That is right")
    assert put(PRINTED, "card_laps", BOTH.card_laps)["html"].count("That is right") == guesses - 1
    assert tomllib.loads(FILE.read_text())["rules"]["card_laps"] == BOTH.card_laps


def test_a_stale_edit_is_refused_and_a_hand_edit_can_be_undone_to():
    stale = Versions(FILE).state
    put(MINE, "supply", 9)
    FILE.write_text(by_hand := FILE.read_text() + "card_laps = 1\n")
    with pytest.raises(InputError, match="changed meanwhile"):
        Editing(FILE, None).set(stale, MINE, "supply", ("8",))
    edit("copy", MINE)
    edit("undo")
    assert FILE.read_text() == by_hand
    edit("undo")
    edit("undo")
    assert FILE.read_text() == SMALL
    edit("redo")
    edit("redo")
    assert FILE.read_text() == by_hand


def test_line_ends_and_the_mode_stay_and_a_read_only_file_is_left_alone():
    FILE.write_bytes(b"\xef\xbb\xbf" + SMALL.replace("\n", "\r\n").encode())
    FILE.chmod(0o600)
    edit("copy", MINE)
    data = FILE.read_bytes()
    assert data.startswith(b"\xef\xbb\xbf") and data.count(b"\n") == data.count(b"\r\n")
    assert {stat.S_IMODE(each.stat().st_mode) for each in Path().glob("*studio.toml*")} == {0o600}
    FILE.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        edit("copy", MINE)
    assert FILE.read_bytes() == data and stat.S_IMODE(FILE.stat().st_mode) == 0o444


def test_nothing_is_rewritten_from_a_guessed_encoding():
    FILE.write_bytes(data := "# règle\n".encode() + "# idée\n".encode("cp1252") + SMALL.encode())
    with pytest.raises(InputError, match="UTF-8"):
        put(MINE, "supply", 9)
    assert FILE.read_bytes() == data


def test_a_name_that_a_hidden_variant_has_is_refused():
    FILE.write_text(SMALL + "[variants.alone]\nsole_holder = true\n")
    before = FILE.read_text()
    with pytest.raises(InputError, match="already a version"):
        edit("rename", MINE, text="alone")
    assert FILE.read_text() == before


def test_a_copy_has_the_same_rules_at_every_table_size():
    FILE.write_text("players = [3, 4]\n" + SMALL + "supply = 9\n")
    edit("copy", MINE)
    variants = Versions(FILE).proposal.outline.variants
    mine, copied = ([r for n, r in variants.items() if part in n] for part in ("Mine", "My idea"))
    assert mine == copied and [each.players for each in mine] == [3, 4]


def test_a_swept_version_is_copied_but_not_edited():
    FILE.write_text(SMALL + "[sweep]\nsupply = [9]\n")
    with pytest.raises(InputError, match="Edit a copy"):
        put(2, "supply", 7)
    edit("copy", 2)
    assert rules("My idea") == BOTH.replace(supply=9)


def test_a_map_starts_from_nothing_and_warns_of_a_district_with_no_neighbour():
    edit("clear_map", MINE)
    page = edit("set_district", MINE, name="Île", party="Elves", opinion=-2, points=1)["html"]
    assert "Île has no neighbour" in page and rules("Printed") == BOTH
    page = edit("set_district", MINE, name="Port", party="", opinion=1, points=2, values=(2,))
    assert "no neighbour" not in page["html"]
    assert rules("Mine").board.vignettes == {"Île": ("Elves", -2)}


def upload(contents, name="my.xlsx"):
    return edit("upload", MINE, name=name, contents=base64.b64encode(contents).decode())


@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_sheet_to_fill_in_reads_back_as_the_same_city(language):
    with speaking(language):
        upload(Editing(FILE, None)._sheet(MINE))
    board, usual = rules("Mine").board, BOTH.board
    assert list(board.vignettes.values()) == list(usual.vignettes.values())
    assert [len(d.neighbours) for d in board.districts] == [
        len(d.neighbours) for d in usual.districts
    ]


def test_a_bad_sheet_changes_nothing_and_a_version_saves_with_its_board():
    before = snapshot(".")
    with pytest.raises(InputError, match=r"^\.\./my\.csv"):
        upload(b"a,b\n1,2\n", "../my.csv")
    assert snapshot(".") == before
    upload((EXAMPLES / "ring.csv").read_bytes())
    edit("rename", MINE, text="Règle imprimée")
    saved = Path(edit("export", MINE)["message"].removeprefix("Saved as "))
    assert saved.name == "rules-règle-imprimée-1.toml"
    assert load_rules(saved) == BOTH.replace(board=load_board(EXAMPLES / "ring.csv"))


SETTINGS = {
    "super_move_range": (1, 2, 3),
    "supply": (9, 10, 12),
    "effect.move.cost": (0, 1, 2),
    "effect.ballot.uses": (0, 1),
}
NAMES = ["near", "Mon idée", 'a."b', "x # y", "[z]", "1"]


def spelt(rng, table, path=()):
    """A table's lines, in headers, dotted keys or inline tables, with quotes and comments."""

    def key(name):
        ways = [f"'{name}'", '"{}"'.format(name.replace('"', '\\"'))]
        return rng.choice(ways + [name] * 2 * bool(re.fullmatch(r"\w+", name, re.ASCII)))

    def dotted(names):
        return rng.choice([".", " . "]).join(map(key, names))

    def inline(value):
        if isinstance(value, dict):
            return "{" + ", ".join(f"{key(k)} = {inline(v)}" for k, v in value.items()) + "}"
        if isinstance(value, list):
            return rng.choice(["[{}]", "[ # why\n  {},\n]"]).format(", ".join(map(inline, value)))
        if isinstance(value, str):
            return rng.choice(["'{}'", "'''{}'''"]).format(value)
        return str(value).lower()

    def remark():
        return rng.choice(["", f"  # note {rng.random()} = [\"'"])

    def assignments(names, value):
        if isinstance(value, dict) and value and rng.random() < 0.6:
            return [line for k, v in value.items() for line in assignments((*names, k), v)]
        return [f"{dotted(names)}{rng.choice([' = ', '='])}{inline(value)}{remark()}"]

    headed = [k for k, v in table.items() if isinstance(v, dict) and rng.random() < 0.5]
    lines = [line for k, v in table.items() if k not in headed for line in assignments((k,), v)]
    for name in headed:
        lines += [remark(), f"[{dotted((*path, name))}]{remark()}"]
        lines += spelt(rng, table[name], (*path, name))
    return lines


def random_study(rng):
    def settings():
        keys = rng.sample(list(SETTINGS), rng.randrange(3))
        return tomllib.loads("\n".join(f"{key} = {rng.choice(SETTINGS[key])}" for key in keys))

    names = rng.sample(NAMES, 3)
    study = {"agents": ["greedy"], "baseline": names[0]}
    study["rules"] = {"super_joker": True} | settings()
    study["variants"] = {name: settings() for name in names}
    return rng.choice(["\n", "\r\n"]).join("\n".join(spelt(rng, study)).split("\n"))


def random_edit(rng, old):
    """Make one, and return the rules that each version should then have."""
    wanted, place = dict(old.rules), rng.randrange(len(old.rules))
    name, kind = old.name_at(place), rng.choice(["set", "set", "rename", "copy", "other"])
    if kind == "set":
        key = rng.choice(list(SETTINGS))
        put(place, key, value := rng.choice(SETTINGS[key]))
        alike = [each for each in wanted if not place and key not in keys_of(old, each)]
        wanted |= {each: wanted[each].replace(**{key: value}) for each in (name, *alike)}
    elif kind == "rename":
        edit("rename", place, text=(new := old.free_name(rng.choice(NAMES))))
        wanted[new] = wanted.pop(name)
    elif kind == "copy":
        edit("copy", place)
        wanted[old.free_name("My idea")] = wanted[name]
    elif place and keys_of(old, name) and rng.random() < 0.5:
        edit("revert", place, key=(key := rng.choice(keys_of(old, name))))
        wanted[name] = wanted[name].replace(**{key: getattr(old.reference, key)})
    elif place and len(wanted) > 2 and rng.random() < 0.5:
        edit("remove", place)
        del wanted[name]
    else:
        edit("make_reference", place)
    return wanted


def keys_of(versions, name):
    return differing(versions.reference, versions.rules[name])


@pytest.mark.parametrize("seed", range(25))
def test_random_edits_in_every_spelling_mean_what_was_asked_and_lose_nothing(seed):
    rng = random.Random(seed)
    FILE.write_bytes(first := random_study(rng).encode())
    for _ in range(4):
        wanted = random_edit(rng, Versions(FILE))
        assert Versions(FILE).rules == wanted
        data = FILE.read_bytes()
        assert all(note in data for note in re.findall(rb"# note [^\r\n]*|# why", first))
        assert data.count(b"\r\n") == (data.count(b"\n") if b"\r\n" in first else 0)
    while Versions(FILE).file.can_undo:
        edit("undo")
    assert FILE.read_bytes() == first
