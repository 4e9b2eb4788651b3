"""Keeping one folder for a study file whose variants are edited, renamed and removed."""

import shutil
from dataclasses import replace
from pathlib import Path

from experiments.plan.details import Practice
from experiments.plan.model import Design, Outline
from experiments.storage.choices import read_choices, write_choices
from experiments.storage.claiming import claimed
from experiments.storage.copying import copy_games
from experiments.storage.files import ACTIONS, TABLES, writing_to
from experiments.storage.store import Store
from experiments.storage.stored_cell import OWN
from sim.limits import MAX_GAME


def _practices(old: Outline, new: Outline) -> list[Practice]:
    """Each practice under the new names of its rules, unless newer ones cover all that is left."""
    kept: list[Practice] = []
    for practice in reversed(old.details.practices):
        was = {old.variants[name]: name for name in practice.variants}
        names = {name: was[rules] for name, rules in new.variants.items() if rules in was}
        newer = (each for each in kept if each.network == practice.network)
        if names.keys() - {name for each in newer for name in each.variants}:
            measured = {k: practice.measured[n] for k, n in names.items() if n in practice.measured}
            kept.insert(0, replace(practice, variants=list(names), measured=measured))
    return kept


def _make_evidence(store: Store) -> None:
    """Turn the study's own games into evidence, from which a later study can copy them.

    They are copied before they are deleted, so a kill at any point loses none.
    """
    twins = {}
    for name, cell in store.own.items():
        alike = store.alike(cell.rules, cell.agents, cell.seed)
        others = [each for each in alike if each.subfolder != OWN and each.agents == cell.agents]
        if cell.coverage():
            twins[cell] = others[0] if others else store.add(store.design, name)
    store.save()
    for cell, twin in twins.items():
        copy_games(cell, twin, MAX_GAME, MAX_GAME)
    with writing_to(store.path):
        for table in (*reversed(TABLES), ACTIONS):
            if (store.path / table).exists():
                shutil.rmtree(store.path / table)
    store.own.clear()
    store.manifest.design = replace(store.design, lineups={}, games={})


def revise(path: Path, stored: Design, new: Design, keeps_its_cells: bool) -> None:
    """Give a folder the variants of `new`. It keeps every game, and every practised network."""
    with claimed(path, stored) as store:
        choices = read_choices(path, stored)
        if choices.judge not in new.outline.variants:
            write_choices(path, replace(choices, judge=None))
        if not keeps_its_cells:
            _make_evidence(store)
        design = replace(store.design, outline=new.outline, seed=new.seed)
        practices = _practices(stored.outline, new.outline)
        store.manifest.design = design.with_details(practices=practices, panels=stored.panels)
        store.save()
