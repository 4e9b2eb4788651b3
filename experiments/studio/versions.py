"""The versions of a study file, as the studio shows them."""

import copy
import hashlib
import itertools
from functools import cached_property
from pathlib import Path
from typing import Any

from agents.bots import bots_not_run
from experiments.plan.layouts import POINTS
from experiments.plan.plan import Proposal
from experiments.plan.study_file import study_of
from experiments.storage.house_copies import files_of
from experiments.studio.study_text import StudyText
from experiments.words.rules import changed_keys
from sim import InputError, Rules
from sim.declared.dials import flattened
from sim.files.paths import user_path, write_new
from sim.files.rules_file import from_table, read_settings, resolve
from sim.files.toml_editing import rewritten
from sim.files.toml_file import read_toml
from sim.language import say
from sim.text import tidy

_MOST_VERSIONS = 40
BASE = "base"  # the baseline of a file that names none

Raw = dict[str, Any]  # a study file, as TOML parses it


def start_file(path: Path) -> None:
    first, second = say("As printed"), say("My idea")
    study = {
        "baseline": first,
        "rules": {"opinion": True, "super_joker": True},
        "variants": {first: {}, second: {}},
    }
    write_new({path: rewritten("", study).replace("[variants]\n\n", "").encode()})


def differing(before: Rules, after: Rules) -> list[str]:
    """The settings that differ. A list of all the seats is the same as no list."""

    def plain(rules: Rules) -> Rules:
        is_every_seat = len(rules.super_joker_seats or ()) == rules.players
        return rules.replace(super_joker_seats=None) if is_every_seat else rules

    keys = changed_keys(plain(before), plain(after))
    return list(dict.fromkeys("board" if key == POINTS else key for key in keys))


class Versions:
    """Those of the file as it is now, or of what it would be if it parsed as `raw`."""

    def __init__(self, path: Path, raw: Raw | None = None) -> None:
        self.path, self.folder, self.file = path, path.parent, StudyText(path)
        self.raw = read_toml(path) if raw is None else raw
        try:
            self.proposal = outline_of = self._proposal(self.raw)
            # A file that plays several table sizes is edited at the first of them.
            if isinstance(sizes := self.raw.get("players"), list) and sizes[1:]:
                outline_of = self._proposal(self.raw | {"players": sizes[0]})
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        outline = outline_of.outline
        self.rules = {name: outline.variants[name] for name in outline.ungrouped()}
        self.taken = {*outline.variants, *outline.groups}
        if not 0 < len(self.rules) <= _MOST_VERSIONS:
            raise InputError("the studio shows 1 to {n} versions.", n=_MOST_VERSIONS)
        self.baseline = next(iter(self.rules))

    def _proposal(self, raw: Raw) -> Proposal:
        with bots_not_run():
            return study_of(copy.deepcopy(raw), self.path, [], [])

    @cached_property
    def state(self) -> str:
        """It changes with the file, and with any board or rules file that it names."""
        return hashlib.sha256(self.file.data + self.experiment.encode()).hexdigest()[:16]

    @cached_property
    def experiment(self) -> str:
        """It changes with what the file asks to be played, and not with its comments."""
        outline = self.proposal.outline
        asked = [self.raw.get(k) for k in ("agents", "games", "seed")]
        sources = [each.digest for each in files_of(outline.variants.values())]
        return repr([sources, outline.variants, outline.comparisons, *asked])

    @property
    def bots(self) -> set[str]:
        """The labels of the Python bots that the file names."""
        return {a.label for lineup, _ in self.proposal.lineups for a in lineup.agents if a.bot}

    @property
    def reference(self) -> Rules:
        return self.rules[self.baseline]

    def name_at(self, place: int) -> str:
        """The page knows a version by its place, which a new name does not change."""
        if not 0 <= place < len(self.rules):
            raise InputError("That version is no longer there.")
        return list(self.rules)[place]

    def table_key(self, name: str) -> str | None:
        """Its name as [variants] spells it. One that a sweep or a grid makes has none."""
        keys = (key for key in self.raw.get("variants", {}) if tidy(key) == name)
        return next(keys, BASE if name == self.raw.get("baseline", BASE) == BASE else None)

    def own_settings(self, name: str) -> dict[str, Any]:
        return flattened(self.raw.get("variants", {}).get(self.table_key(name), {}))

    @cached_property
    def common_settings(self) -> dict[str, Any]:
        """Those that every variant starts from."""
        rules = self.raw.get("rules", {})
        if isinstance(rules, str):
            return read_settings(user_path(rules, self.folder))
        return from_table(self.folder, rules)

    @cached_property
    def common(self) -> Rules:
        return resolve([("", self.common_settings)])

    @property
    def stated(self) -> set[str]:
        """The settings that the designer has given the reference, if only to confirm our guess."""
        beside_the_rules = self.raw.keys() & {"players"}
        return {*self.common_settings, *self.own_settings(self.baseline), *beside_the_rules}

    def changes(self, name: str) -> list[str]:
        """The settings in which a version differs from the reference, or is about to."""
        rules, own = self.rules[name], self.own_settings(name)
        # One that it only repeats from the reference's own table is no change.
        repeated = differing(self.common, self.reference)
        keys = {*differing(self.reference, rules), *(key for key in own if key not in repeated)}
        keys &= rules.about().keys() - {"seconds"}
        return [key for key in dict.fromkeys([*own, *rules.about()]) if key in keys]

    def free_name(self, name: str) -> str:
        names = itertools.chain([name], (f"{name} {number}" for number in itertools.count(2)))
        return next(each for each in names if each not in self.taken)
