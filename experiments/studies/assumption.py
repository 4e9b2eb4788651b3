"""The assumed rule that matters most, for a verdict to name.

A folder of the sensitivity study ranks them itself. Any other relies on a shipped record of that
ranking, which `python -m experiments.studies.assumption FOLDER` rewrites from such a folder.
"""

import json
import sys
from pathlib import Path
from typing import NamedTuple

from experiments.analysis.analysis import Analysis
from experiments.analysis.in_force import Source, in_force
from experiments.storage.folder import Folder
from experiments.studies import sensitivity

RECORD = Path(__file__).with_name("assumptions_ranked.json")


class Assumption(NamedTuple):
    key: str
    measured_here: bool


def _ranked(analysis: Analysis) -> list[str]:
    """Those that move any headline, the one that moves them most first."""
    if analysis.outline.kind != "sensitivity" or not analysis.lineups:
        return []
    return [each.key for each in sensitivity.find(analysis).priorities if each.score]


def weightiest(analysis: Analysis, variant: str) -> Assumption | None:
    """A rule that the designer has set is no longer our assumption, and is passed over."""
    rules = in_force({variant: analysis.outline.rules(variant)})
    assumed = {each.key for each in rules if each.source == Source.ASSUMED and not each.idle}
    found = [Assumption(key, True) for key in _ranked(analysis)]
    found += [Assumption(key, False) for key in json.loads(RECORD.read_bytes())["ranked"]]
    return next((each for each in found if each.key in assumed), None)


def record(path: str) -> None:
    folder = Folder(path)
    analysis = Analysis.of(folder, folder.design.seconds)
    if not (ranked := _ranked(analysis)):
        raise SystemExit(f"{path}: ranks nothing. Name a folder of `caid study sensitivity`.")
    text = json.dumps({"table": analysis.main_table, "ranked": ranked}, indent=1)
    RECORD.write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    record(*sys.argv[1:])
