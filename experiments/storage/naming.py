"""A default folder's name, which says what was changed."""

import itertools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from experiments.plan.plan import Plan
from experiments.storage.bot_data import BotData
from experiments.storage.manifest import experiment_hash
from experiments.storage.request import unusual_settings
from sim.board import Board
from sim.files.paths import user_path
from sim.house.files import KEY
from sim.rules import Rules
from sim.text import slug


def _words(key: str, value: Any) -> Iterator[str]:
    """A board's file is left out, since a copy of it is the same experiment."""
    yield key.removeprefix("effect.")
    if key == KEY:
        yield from (each.declared.title for each in value)
    elif value is not True and not isinstance(value, Board):
        yield str(value)


def folder_name(kind: str, rules: Rules, more: Sequence[str] = ()) -> str:
    """A hash must follow, since it may be cut short."""
    changed = {key: value for key, value in unusual_settings(rules).items() if key != "seconds"}
    last = sorted(changed, key=lambda key: key in ("opinion", "super_joker"))
    words = [kind, *(word for key in last for word in _words(key, changed[key])), *more]
    return slug(" ".join(words))


def folder_for(plan: Plan, out: str | os.PathLike[str] | None, ending: str = "") -> Path:
    """By default it is named after the experiment, so that only the same command resumes it."""
    if out is not None:
        return user_path(out)
    design, outline, more = plan.design, plan.design.outline, []
    if outline.kind == "study":
        more += ["by", *outline.differences()[outline.baseline]]
    more += [] if plan.adapts else [label.partition(":")[0] for label in plan.lineups]
    more += [f"seed {design.seed}"] if design.seed else []
    name = folder_name(outline.kind, outline.rules(outline.baseline), more)
    name = f"{name}-{experiment_hash(design)}{ending}"
    # What a bot reads in play is known only afterwards, so a number tells its versions apart.
    paths = (Path("results", f"{name}-{n}" if n > 1 else name) for n in itertools.count(1))
    return next(path for path in paths if not _has_other_data(path, plan))


def _has_other_data(path: Path, plan: Plan) -> bool:
    """A file that is not here may be on a cluster's workers, which are asked later."""
    checks = BotData(path, plan.agents).checks()
    return any(not change.is_gone for check in checks for change in check())
