"""A folder's copies of its house rules. Their declarations can be read without running them."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from sim.house.declarations import Declarations
from sim.house.files import HouseFile
from sim.rules import Rules
from sim.text import slug


def copy_name(file: HouseFile) -> str:
    """Where a folder keeps it. It has its contents' hash, so that no edit changes another's."""
    stem = Path(file.path).stem.removesuffix(f"-{file.digest[:8]}")
    return f"house_rules/{slug(stem)}-{file.digest[:8]}.py"


def files_of(rules: Iterable[Rules]) -> list[HouseFile]:
    return list(dict.fromkeys(file for each in rules for file in each.house_rules))


def copies(rules: Iterable[Rules]) -> dict[str, bytes]:
    """For a user to read, and to name with --house-rule."""
    return {copy_name(file): file.source.encode() for file in files_of(rules)}


def to_json(rules: Iterable[Rules]) -> list[dict[str, Any]]:
    return [
        {"file": copy_name(file), "source": file.source, "declared": file.declared.model_dump()}
        for file in files_of(rules)
    ]


def from_json(folder: Path, listed: Iterable[Mapping[str, Any]]) -> dict[str, HouseFile]:
    """By their hashes."""
    found = {}
    for each in listed:
        declared = Declarations.model_validate(each["declared"])
        declared.check_names()
        name = copy_name(HouseFile(each["source"], declared, each["file"]))
        file = HouseFile(each["source"], declared, (folder / name).as_posix())
        found[file.digest] = file
    return found
