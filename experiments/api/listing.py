"""What `caid list` does. It reads only each folder's description."""

import datetime
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from experiments.rebalancing.folder import REQUEST
from experiments.reporting.content import Table
from experiments.reporting.document import document
from experiments.reporting.page import REPORT
from experiments.reporting.terminal import print_table, show
from experiments.storage.folder import Folder
from experiments.storage.manifest import MANIFEST
from experiments.storage.request import RulesRequest, unusual_settings
from experiments.words.say import Words
from sim.errors import InputError
from sim.files.paths import user_path


def _descriptions(root: Path) -> Iterator[Path]:
    """The folders inside a results folder are part of it."""
    for folder, inner, files in os.walk(root):
        inner.sort()
        for name in {MANIFEST, REQUEST}.intersection(files):
            inner.clear()
            yield Path(folder, name)


def _contents(path: Path) -> dict[str, Any]:
    folder = Folder(path, verify=False)
    design, stored = folder.design, folder.stored()
    outline, baseline = design.outline, design.outline.rules(design.outline.baseline)
    changed = {key: v for key, v in unusual_settings(baseline).items() if key != "seconds"}
    return {
        "kind": outline.kind,
        "title": outline.title,
        "seed": design.seed,
        "changed": RulesRequest(None, changed).words()[1::2],
        "varied": list(outline.differences()[outline.baseline]),
        "variants": list(outline.variants),
        "lineups": list(design.lineups),
        "games": sum(stored.values()),
        "finished": all(stored[cell] >= games for cell, games in design.games.items()),
    }


class Listing:
    def __init__(self, root: Path) -> None:
        self.root, self.folders, self.warnings = user_path(root), [], []
        if not self.root.is_dir() and root != Path("results"):
            raise InputError("{path}: is not a folder. Check the path.", path=root)
        for file in _descriptions(self.root):
            path, report = file.parent, file.with_name(REPORT)
            try:
                search = {"kind": "rebalance", "finished": report.exists()}
                contents = _contents(path) if file.name == MANIFEST else search
            except InputError as error:
                self.warnings.append(str(error))
                continue
            day = datetime.date.fromtimestamp(file.stat().st_mtime)
            written = {"report": report if report.exists() else None, "date": day}
            self.folders.append({"path": path, **contents, **written})

    def _json(self) -> str:
        return document("list", path=self.root, warnings=self.warnings, folders=self.folders)

    def _print(self) -> None:
        say, rows = Words(), []
        for each in self.folders:
            games = say.whole(each["games"]) if "games" in each else ""
            games += "" if each["finished"] else f" ({say('unfinished')})"
            rules = each.get("changed", []) + (each["varied"] if each["kind"] == "study" else [])
            bots = "; ".join(each.get("lineups", [])[:3])
            row = str(each["path"]), each["kind"], ", ".join(rules), bots, games, str(each["date"])
            rows.append(row)
        header = [say("Folder"), "", say("Rules"), say("Bots"), say("Games played"), say("Date")]
        if rows:
            print_table(Table("", header, rows))
        else:
            show(say("There is no results folder under {path}.", path=str(self.root)))
        for warning in self.warnings:
            show(warning, "! ")
