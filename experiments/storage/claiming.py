"""Claiming a folder to write in, which must hold this experiment or nothing."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from experiments.plan.details import Identity
from experiments.plan.model import Design
from experiments.storage import manifest, migration
from experiments.storage.files import locked, writing_to
from experiments.storage.manifest import Manifest
from experiments.storage.rules_json import settings_of
from experiments.storage.store import Store
from experiments.storage.stored_cell import agent_key
from sim.errors import InputError
from sim.files.paths import user_path
from sim.house.files import KEY
from sim.language import say


class AnotherExperiment(InputError):
    """A folder's games cannot be mixed with those that are asked for."""


def check_no_file_in_the_way(path: Path) -> None:
    if any(each.exists() and not each.is_dir() for each in (path, *path.parents)):
        raise InputError("--out {path}: a file is in the way. Name a folder.", path=path)


def stored_manifest(path: Path) -> Manifest | None:
    """A folder's manifest, or None if it is new or empty. A folder of other files is refused."""
    path = user_path(path)
    with writing_to(path):
        check_no_file_in_the_way(path)
        if not manifest.exists(path):
            has_files = any(not each.name.startswith(".") for each in path.glob("*"))
            if has_files and not migration.is_stopped_in_practice(path):
                raise InputError(
                    "--out {path}: holds other files. Name a new or empty folder.", path=path
                )
            return None
    return manifest.read(path)


def another_experiment(path: Path, reason: str) -> InputError:
    return AnotherExperiment(
        "{path}: holds a different experiment: {reason}. Nothing was changed, and `caid report` "
        "still reads it. Play the new games into another folder.",
        path=path,
        reason=reason,
    )


def check_usable(path: Path, design: Design) -> Manifest | None:
    """Refuse a path that holds anything but this experiment. Returns its manifest, if any."""
    stored = stored_manifest(path)
    if stored and (reason := difference(stored.design, design)):
        raise another_experiment(user_path(path), reason)
    return stored


def _own_weights(agents: Iterable[Identity]) -> list[str]:
    """The weights chosen for these agents. Shipped weights count as part of an agent's version."""
    return [weights for _, weights in map(agent_key, agents) if weights]


def difference(stored: Design, new: Design) -> str | None:
    """The first thing that makes `new` another experiment, in words. It may add to `stored`."""
    if stored.outline.details.rebalancing and not new.outline.details.rebalancing:
        return say("it is a search for better rules")
    if stored.seed != new.seed:
        return say("its seed is {old}, not {new}", old=stored.seed, new=new.seed)
    if stored.engine_version != new.engine_version:
        return say(
            "it was played by engine version {old}, not {new}",
            old=stored.engine_version,
            new=new.engine_version,
        )
    if not stored.outline.variants.keys() <= new.outline.variants.keys():
        return say("its variants are {names:.300}", names=", ".join(stored.outline.variants))
    for name, rules in stored.outline.variants.items():
        was, now = settings_of(rules), settings_of(new.outline.variants[name])
        if was[KEY] != now[KEY]:
            return say("its variant {name!r} has other house rules", name=name)
        if key := next((key for key in was if was[key] != now[key]), None):
            return say(
                "its variant {name!r} has {key} = {old!r}, not {new!r}",
                name=name,
                key=key,
                old=was[key],
                new=now[key],
            )
        if rules.board != new.outline.variants[name].board:
            return say("its variant {name!r} has another board", name=name)
    if not stored.games.keys() <= new.games.keys():
        return say("its lineups are {names}", names=say(" and ").join(stored.lineups))
    for label, agents in stored.lineups.items():
        if _own_weights(agents) != _own_weights(new.lineups[label]):
            return say("its lineup {label} was played with other weights", label=label)
        if agents != new.lineups[label]:
            return say("its lineup {label} was played by another version of an agent", label=label)
    return None


def changed_probe(stored: Design, probes: dict[str, str]) -> str | None:
    """Says which agent, or the engine, no longer plays the stored probe games alike, if any."""
    for name, probe in probes.items():
        if stored.probes.get(name, probe) != probe:
            if name == "random":
                return say("it was played by another version of the engine")
            return say("it was played by another version of the agent {name}", name=name)
    return None


@contextlib.contextmanager
def claimed(path: Path, design: Design) -> Iterator[Store]:
    """Lock a folder for this experiment, creating it if need be. Nothing else is written."""
    in_use = InputError(
        "--out {path}: another process is using this folder. Wait for it, or name another.",
        path=path,
    )
    with locked(path / ".lock", in_use):
        stored = check_usable(path, design)
        store = Store(path, stored) if stored else Store.new(path, design)
        store.adopt(design)
        yield store
