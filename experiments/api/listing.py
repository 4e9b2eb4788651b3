"""What `caid list` does. It reads only each folder's description and its verdict."""

import datetime
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from experiments.api.kinds import study_of
from experiments.plan.model import Outline
from experiments.reporting.content import Table
from experiments.reporting.document import document
from experiments.reporting.page import REPORT
from experiments.reporting.terminal import print_table, show
from experiments.storage import manifest, migration
from experiments.storage.request import RulesRequest, unusual_settings
from experiments.storage.store import Store
from experiments.verdict.checks import Status
from experiments.verdict.topics import TOPICS
from experiments.words.say import Words
from sim.errors import InputError
from sim.files.paths import user_path


def _folders(root: Path) -> Iterator[Path]:
    """The folders inside a results folder are part of it."""
    for folder, inner, _ in os.walk(root):
        inner.sort()
        if manifest.exists(Path(folder)) or migration.is_stopped_in_practice(Path(folder)):
            inner.clear()
            yield Path(folder)


def _changed(outline: Outline) -> list[str]:
    """The settings of its baseline that are not at their defaults."""
    changed = unusual_settings(outline.rules(outline.baseline))
    if board := changed.get("board"):
        changed["board"] = outline.details.board_file or f"({len(board.names)} districts)"
    return RulesRequest(None, changed).words()[1::2]


def _statuses(path: Path) -> dict[str, str] | None:
    """Of each topic, as the folder's report last gave them."""
    try:
        lines = json.loads((path / "verdict.json").read_bytes())
        return {line["topic"]: Status(line["status"]).value for line in lines}
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _contents(path: Path) -> dict[str, Any]:
    if not manifest.exists(path):
        return {"kind": "study", "finished": False, "verdict": None}
    store = Store.open(path, verify=False)
    design, outline = store.design, store.design.outline
    finished = store.manifest.finished and not store.missing()
    # A verdict that was written before the folder's last games may no longer hold.
    has_verdict = store.manifest.finished and study_of(outline).judges
    is_a_search = outline.details.rebalancing is not None
    return {
        "kind": outline.kind,
        "title": outline.title,
        "seed": design.seed,
        "changed": _changed(outline),
        "varied": list(outline.differences()[outline.baseline]),
        "variants": list(outline.variants),
        "lineups": list(design.lineups),
        "games": sum(cell.stored for cell in (store.cells if is_a_search else store.own.values())),
        "finished": finished,
        "verdict": _statuses(path) if has_verdict else None,
    }


def _verdict(say: Words, statuses: dict[str, str] | None) -> str:
    if not statuses:
        return ""
    for status in (Status.PROBLEM, Status.UNCLEAR):
        if topics := [say(each.title) for each in TOPICS if statuses.get(each.name) == status]:
            return say("{status}: {topics}", status=say(status), topics=", ".join(topics))
    return say(Status.OK)


class Listing:
    def __init__(self, root: Path) -> None:
        self.root, self.folders, self.warnings = user_path(root), [], []
        if not self.root.is_dir() and root != Path("results"):
            raise InputError("{path}: is not a folder. Check the path.", path=root)
        for path in _folders(self.root):
            try:
                contents = _contents(path)
            except InputError as error:
                self.warnings.append(str(error))
                continue
            day, report = datetime.date.fromtimestamp(path.stat().st_mtime), path / REPORT
            written = {"report": report if report.exists() else None, "date": day}
            self.folders.append({"path": path, **contents, **written})

    def _json(self) -> str:
        return document("list", path=self.root, warnings=self.warnings, folders=self.folders)

    def _print(self) -> None:
        say, rows = Words(), []
        for each in self.folders:
            games = say.whole(each["games"]) if "games" in each else ""
            games += "" if each["finished"] else f" ({say('unfinished')})"
            rules = each.get("changed", []) + (
                each.get("varied", []) if each["kind"] == "study" else []
            )
            bots, verdict = "; ".join(each.get("lineups", [])[:3]), _verdict(say, each["verdict"])
            rows.append(
                [
                    str(each["path"]),
                    each["kind"],
                    ", ".join(rules),
                    bots,
                    games,
                    verdict,
                    str(each["date"]),
                ]
            )
        header = [say("Folder"), "", say("Rules"), say("Bots"), say("Games played")]
        if rows:
            print_table(Table("", [*header, say("Verdict"), say("Date")], rows))
        else:
            show(say("There is no results folder under {path}.", path=str(self.root)))
        for warning in self.warnings:
            show(warning, "! ")
