"""What `caid list` does. It reads only each folder's description and its verdict."""

import datetime
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from experiments.api.kinds import study_of
from experiments.plan.model import Outline
from experiments.reporting.document import document
from experiments.reporting.page import REPORT
from experiments.reporting.terminal import show
from experiments.storage import manifest, migration
from experiments.storage.request import RulesRequest, unusual_settings
from experiments.storage.store import Store
from experiments.verdict.checks import Status
from experiments.verdict.topics import TOPICS
from experiments.words.say import Words
from sim.errors import InputError
from sim.files.paths import user_path

_NO_VERDICT = {"verdict": None, "judged": None, "provisional": False}
_MOST_LINEUPS, _LONGEST_NAME = 3, 40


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


def _verdict_of(path: Path) -> dict[str, Any]:
    """What the folder's report last gave: each topic's status, and on which version."""
    try:
        lines = json.loads((path / "verdict.json").read_bytes())
        return {
            "verdict": {line["topic"]: Status(line["status"]).value for line in lines},
            "judged": lines[0].get("variant"),
            "provisional": bool(lines[0].get("provisional")),
        }
    except (OSError, ValueError, LookupError, TypeError):
        return _NO_VERDICT


def _contents(path: Path) -> dict[str, Any]:
    if not manifest.exists(path):
        return {"kind": "study", "finished": False} | _NO_VERDICT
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
    } | (_verdict_of(path) if has_verdict else _NO_VERDICT)


def _verdict(say: Words, folder: dict[str, Any]) -> str:
    if not (statuses := folder["verdict"]):
        return say("No verdict.")
    parts = []
    for status in (Status.PROBLEM, Status.UNCLEAR):
        if topics := [say(each.title) for each in TOPICS if statuses.get(each.name) == status]:
            parts.append(say("{status}: {topics}", status=say(status), topics=", ".join(topics)))
    found = " / ".join(parts) or say(Status.OK)
    return say("Verdict on {version}: {found}", version=folder["judged"], found=found)


def _shortened(names: list[str]) -> list[str]:
    return [each if len(each) <= _LONGEST_NAME else f"{each[:_LONGEST_NAME]}..." for each in names]


def _lines(say: Words, folder: dict[str, Any]) -> Iterator[str]:
    """What stands under a folder's path."""
    state = say("provisional") if folder["provisional"] else say("finished")
    if not (folder["finished"] or folder["provisional"]):
        state = say("unfinished")
    games = [say("{n} games", n=say.whole(folder["games"]))] if "games" in folder else []
    yield ", ".join([folder["kind"], state, *games, str(folder["date"])])
    varied = folder.get("varied", []) if folder["kind"] == "study" else []
    if rules := folder.get("changed", []) + varied:
        yield say("Rules: {rules}", rules=", ".join(_shortened(rules)))
    if lineups := _shortened(folder.get("lineups", [])):
        more = ["..."] if lineups[_MOST_LINEUPS:] else []
        yield say("Bots: {bots}", bots="; ".join(lineups[:_MOST_LINEUPS] + more))
    yield _verdict(say, folder)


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
        say = Words()
        for folder in self.folders:
            show(str(folder["path"]), style="bold")
            for line in _lines(say, folder):
                show(line, "  ")
        if not self.folders:
            show(say("There is no results folder under {path}.", path=str(self.root)))
        for warning in self.warnings:
            show(warning, "! ")
