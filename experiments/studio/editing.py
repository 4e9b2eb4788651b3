"""Edits to a study file's versions. Each is saved only if the new text means what was intended."""

import copy
import hashlib
import itertools
import tomllib
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

from experiments.storage.files import write_files, writing_to
from experiments.storage.house_copies import copies, copy_name
from experiments.studio.versions import BASE, Raw, Versions, differing
from sim import Board, InputError, Rules
from sim.declared.dials import flattened
from sim.files.board_file import board_bytes, default_board
from sim.files.paths import path_from, write_new
from sim.files.rules_file import rules_toml, toml_value
from sim.files.toml_editing import renamed, rewritten
from sim.house.files import KEY
from sim.language import say
from sim.text import clean_name, slug, tidy

Edit = Callable[[Rules], Rules]


def board_file(folder: Path, board: Board) -> str:
    """Save a board under a name made from its contents, so that no edit changes another's."""
    contents = board_bytes(board, Path("board.csv"))
    name = f"boards/{hashlib.sha256(contents).hexdigest()[:10]}.csv"
    with writing_to(folder / "boards"):
        write_files({folder / name: contents}, durable=True)
    return name


def rules_bytes(folder: Path, rules: Rules) -> bytes:
    """A rules file for that folder."""
    board = None if rules.board == default_board() else board_file(folder, rules.board)
    with writing_to(folder):
        write_files({folder / name: data for name, data in copies([rules]).items()})
    return rules_toml(rules, board, list(map(copy_name, rules.house_rules))).encode()


def export(versions: Versions, name: str) -> Path:
    contents = rules_bytes(versions.folder, versions.rules[name])
    stem = slug(f"{say('Rules')} {name}")
    paths = (versions.folder / f"{stem}-{number}.toml" for number in itertools.count(1))
    path = next(each for each in paths if not each.exists() or each.read_bytes() == contents)
    write_new({path: contents})
    return path


def _holder(table: Raw, key: str) -> tuple[Raw, str]:
    """The table that has a setting, and its key there. A dial may lie in tables of its own."""
    for name, inner in table.items():
        is_its_table = isinstance(inner, dict) and key.startswith(f"{name}.")
        if is_its_table and (key in flattened({name: inner}) or key not in flattened(table)):
            return _holder(inner, key.removeprefix(f"{name}."))
    return table, key


def _drop(table: Raw, key: str) -> None:
    """A dial's tables go with it if nothing else is in them, since dotted keys leave none."""
    table.pop(key, None)
    for name, inner in list(table.items()):
        if isinstance(inner, dict) and key.startswith(f"{name}."):
            _drop(inner, key.removeprefix(f"{name}."))
            if not inner:
                del table[name]


class Draft:
    """A copy of the file's tables to change, with the rules that each version should then have."""

    def __init__(self, versions: Versions) -> None:
        self._old, self._raw = versions, copy.deepcopy(versions.raw)
        self._text = versions.file.text
        self._meant = {n: rules for n, rules in versions.rules.items() if versions.table_key(n)}

    def _table(self, name: str) -> Raw:
        if (key := self._old.table_key(name)) is None:
            raise InputError("“{name}” comes from a sweep or a grid. Edit a copy.", name=name)
        return self._raw.setdefault("variants", {}).setdefault(key, {})

    def _common_table(self) -> Raw:
        """Rules that lie in another file, which other studies may share, are first copied in."""
        if isinstance(self._raw.get("rules"), str):
            settings = dict(self._old.common_settings)
            if "board" in settings:
                settings["board"] = path_from(self._old.folder, Path(settings["board"]))
            if KEY in settings:
                settings[KEY] = self._house_paths(self._old.common)
            self._raw["rules"] = settings
        return self._raw.setdefault("rules", {})

    def _house_paths(self, rules: Rules) -> list[str]:
        return [path_from(self._old.folder, Path(each.path)) for each in rules.house_rules]

    def _state(self, table: Raw, key: str, rules: Rules) -> None:
        value = getattr(rules, key)
        if key == "board":
            value = board_file(self._old.folder, value)
        elif key == KEY:
            value = self._house_paths(rules)
        elif value is None:  # TOML has no null, which here is every seat
            value = list(range(1, rules.players + 1))
        holder, own = _holder(table, key)
        holder[own] = tomllib.loads(f"value = {toml_value(value)}")["value"]

    def _set_common(self, key: str, rules: Rules) -> None:
        if key == "players" and "players" in self._raw:
            self._raw["players"] = rules.players
        elif getattr(rules, key) is None:
            _drop(self._common_table(), key)
        else:
            self._state(self._common_table(), key, rules)

    def _inherits(self, table: Raw, key: str, rules: Rules) -> None:
        """Have a version take a setting from the reference, wherever that states it."""
        if key in differing(self._old.common, self._old.reference):
            self._state(table, key, rules)
        else:
            _drop(table, key)

    def change(self, name: str, edit: Edit, keys: Collection[str]) -> None:
        """Edit a version. The `keys` are written even if their values stay."""
        old = self._old.rules[name]
        new = edit(old)
        changed = list(dict.fromkeys([*keys, *differing(old, new)]))
        if name != self._old.baseline:
            self._meant[name] = new
            for key in changed:
                self._state(self._table(name), key, new)
            return
        for key in changed:
            self._set_common(key, new)
        for each in list(self._meant):
            self._follow(each, edit, keys, changed, new)

    def _follow(
        self, name: str, edit: Edit, keys: Collection[str], changed: list[str], reference: Rules
    ) -> None:
        """A version gets a correction to the reference, unless it has changed that rule itself."""
        old = self._old.rules[name]
        try:
            own = {*differing(self._old.reference, old), *(set(keys) - old.about().keys())}
            is_its_own = own.intersection(keys)
            new = self._meant[name] = old if is_its_own else edit(old)
        except InputError:
            raise InputError(
                "That does not fit the changes of “{name}”. Change that version first.", name=name
            ) from None
        for key in dict.fromkeys([*changed, *differing(old, new)]):
            if key in differing(reference, new):
                self._state(self._table(name), key, new)
            elif key in self._old.own_settings(name):
                _drop(self._table(name), key)

    def revert(self, name: str, key: str) -> None:
        """Take one change out of a version. A map that names its own parties goes with them."""
        keys = ["parties", "board"] if key == "parties" else [key]
        others = self._old.rules[name].usual  # for a house rule that the reference lacks
        usual = {each: getattr(self._old.reference, each, getattr(others, each)) for each in keys}
        self._meant[name] = fitting(self._old.rules[name], usual)
        for each in keys:
            self._inherits(self._table(name), each, self._meant[name])

    def add(self, name: str, rules: Rules) -> None:
        name, table = self._old.free_name(name), Raw()
        for key in differing(self._old.common, rules):
            if not (key == "players" and "players" in self._raw):
                self._state(table, key, rules)
        self._raw.setdefault("variants", {})[name], self._meant[name] = table, rules

    def _compared_with(self, name: str) -> list[Raw]:
        tables = self._raw["variants"].values()
        return [each for each in tables if tidy(each.get("reference", "")) == name]

    def rename(self, name: str, typed: str) -> None:
        new = clean_name(typed, say("A version"))
        if new != name and new in self._old.taken:
            raise InputError("There is already a version called “{name}”.", name=new)
        self._table(name)
        key, tables = str(self._old.table_key(name)), self._raw["variants"]
        self._text = renamed(self._text, ("variants", key), new)
        self._raw["variants"] = {new if each == key else each: tables[each] for each in tables}
        self._meant[new] = self._meant.pop(name)
        for table in self._compared_with(name):
            table["reference"] = new
        if name == tidy(self._raw.get("baseline", BASE)):
            self._raw["baseline"] = new

    def remove(self, name: str) -> None:
        if name == self._old.baseline or len(self._old.taken) < 3:
            raise InputError("A study keeps its reference, and at least one other version.")
        self._table(name)
        del self._raw["variants"][self._old.table_key(name)], self._meant[name]
        for table in self._compared_with(name):
            del table["reference"]

    def make_reference(self, name: str) -> None:
        """Every version keeps its rules, and is then compared with this one."""
        self._table(name).pop("reference", None)
        self._table(self._old.baseline)
        self._raw["baseline"] = name

    def save(self) -> None:
        unsafe = InputError("That cannot be done safely in this file, so nothing was changed.")
        try:
            text = rewritten(self._text, self._raw)
            new = Versions(self._old.path, tomllib.loads(text))
        except ValueError:
            raise unsafe from None
        named = {name: rules for name, rules in new.rules.items() if new.table_key(name)}
        if new.raw != self._raw or named.keys() != self._meant.keys():
            raise unsafe
        if any(differing(rules, self._meant[name]) for name, rules in named.items()):
            raise unsafe
        self._old.file.save(text)


def fitting(rules: Rules, changes: Mapping[str, Any]) -> Rules:
    """The changed rules. Their own errors name keys, which the studio never shows."""
    try:
        return rules.replace(**changes)
    except InputError:
        raise InputError("That does not fit the other rules of this version.") from None
