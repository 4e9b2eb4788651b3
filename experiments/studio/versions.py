"""The versions of a study file, and edits to them. The file is all the state that there is."""

import hashlib
import itertools
import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import tomlkit

from agents.bots import bots_not_run
from experiments.plan.model import Outline
from experiments.plan.study_file import study_of
from experiments.storage.files import write_files, writing_to
from experiments.storage.naming import slug
from experiments.words.rules import changed_keys
from sim import Board, InputError, Rules
from sim.declared.dials import TABLE, flattened
from sim.files.board_file import board_bytes, default_board
from sim.files.paths import write_new
from sim.files.rules_file import rules_toml
from sim.files.toml_file import read_toml
from sim.language import say
from sim.text import clean_name, decode, read_bytes

_MOST_VERSIONS = 40


def start_file(path: Path) -> None:
    first, second = say("As printed"), say("My idea")
    study = {
        "baseline": first,
        "rules": {"opinion": True, "super_joker": True},
        "variants": {first: {}, second: {}},
    }
    write_new({path: tomlkit.dumps(study).encode()})


class Versions:
    """The file as it is now. Each edit saves it with its comments, or changes nothing."""

    def __init__(self, path: Path) -> None:
        self.path, self.folder, self.raw = path, path.parent, read_toml(path)
        try:
            outline = self._outline(self.raw)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        self.rules = {name: outline.variants[name] for name in outline.ungrouped()}
        self.baseline = (
            outline.baseline if outline.baseline in self.rules else next(iter(self.rules))
        )

    def _outline(self, raw: dict[str, Any]) -> Outline:
        with bots_not_run():
            outline = study_of(raw, self.path, [], []).outline
        if not 0 < len(outline.ungrouped()) <= _MOST_VERSIONS:
            raise InputError("the studio shows 1 to {n} versions.", n=_MOST_VERSIONS)
        return outline

    def __getitem__(self, name: str) -> Rules:
        if name not in self.rules:
            raise InputError("there is no version “{name}” any more. Reload the page.", name=name)
        return self.rules[name]

    def is_editable(self, name: str) -> bool:
        """One that a sweep or a grid makes has no table of its own."""
        return name in self.raw.get("variants", {}) or name == "base"

    @cached_property
    def _document(self) -> Any:
        return tomlkit.parse(decode(read_bytes(self.path), self.path))

    @property
    def _variants(self) -> Any:
        return self._document.setdefault("variants", tomlkit.table(is_super_table=True))

    def _editable(self, name: str) -> Rules:
        """Its rules. From now on it has a table, even if it is the base."""
        rules = self[name]
        if not self.is_editable(name):
            raise InputError("“{name}” comes from a sweep or a grid. Edit a copy.", name=name)
        self._variants.setdefault(name, {})
        return rules

    def _save(self) -> None:
        self._outline(self._document.unwrap())
        with writing_to(self.folder):
            write_files({self.path.resolve(): tomlkit.dumps(self._document).encode()}, durable=True)

    def _board_file(self, board: Board) -> str:
        """Named after its contents, so that no edit can change another version's."""
        contents = board_bytes(board, Path("board.csv"))
        name = f"boards/{hashlib.sha256(contents).hexdigest()[:10]}.csv"
        with writing_to(self.folder / "boards"):
            write_files({self.folder / name: contents}, durable=True)
        return name

    def _write(self, name: str, before: Rules, after: Rules) -> None:
        table = self._variants[name]
        if TABLE in table:  # its dials may be spelt as tables inside it
            table.update(flattened({TABLE: table.pop(TABLE).unwrap()}))
        for key in changed_keys(before, after):
            if key in Rules.model_fields and key != "board":
                value = getattr(after, key)  # TOML has no null, which here is every seat
                table[key] = list(range(1, after.players + 1)) if value is None else value
        if before.board != after.board:
            table["board"] = self._board_file(after.board)
        self._save()

    def change(self, name: str, changes: Mapping[str, Any]) -> None:
        rules = self._editable(name)
        self._write(name, rules, rules.replace(**changes))

    def add(self, like: str, rules: Rules, name: str) -> None:
        """A new version, with any number that its name needs."""
        names = itertools.chain([name], (f"{name} {number}" for number in itertools.count(2)))
        name = next(each for each in names if each not in self.rules)
        source = like if self.is_editable(like) else self.raw.get("baseline", "base")
        self._variants[name] = dict(self.raw.get("variants", {}).get(source, {}))
        self._write(name, self.rules.get(source, self[like]), rules)

    def rename(self, name: str, new: str) -> None:
        self._editable(name)
        if (new := clean_name(new, say("a variant"))) != name and new in self.rules:
            raise InputError("two variants are called {name!r}. Rename one.", name=new)
        for each in list(self._variants):  # all move to the end, so that their order stays
            self._variants[new if each == name else each] = table = self._variants.pop(each)
            if table.get("reference") == name:
                table["reference"] = new
        if name == self.raw.get("baseline", "base"):
            self._document["baseline"] = new
        self._save()

    def remove(self, name: str) -> None:
        if name == self.baseline or len(self.rules) < 3:
            raise InputError("a study keeps its first version, and at least one other.")
        self._editable(name)
        del self._variants[name]
        self._save()

    def rules_bytes(self, rules: Rules, beside: Path) -> bytes:
        """A rules file, for that folder."""
        if rules.board == default_board():
            return rules_toml(rules).encode()
        board = os.path.relpath(self.folder / self._board_file(rules.board), beside)
        return rules_toml(rules, Path(board).as_posix()).encode()

    def export(self, name: str) -> Path:
        contents, stem = self.rules_bytes(self[name], self.folder), slug(f"rules {name}")
        paths = (self.folder / f"{stem}-{number}.toml" for number in itertools.count(1))
        path = next(each for each in paths if not each.exists() or each.read_bytes() == contents)
        write_new({path: contents})
        return path
