"""Playing made-to-measure designs, without a command around them."""

import json
from pathlib import Path

import pandas as pd

from agents.selfplay.lineup import Lineup
from experiments.plan.model import Outline
from experiments.plan.plan import Proposal, make_plan
from experiments.running.planner import planning
from experiments.running.runner import Runner
from experiments.storage.store import Store


def played_plan(plan, out):
    with planning(Runner(1, None, False), plan, Path(out)) as planner:
        return planner.play_study(plan)


def planner_for(rules, agent="greedy", out="out"):
    """Of a store whose study has these rules, and no games."""
    outline = Outline("study", "", {"start": rules})
    plan = make_plan(Proposal(outline, [(Lineup.parse(agent), outline.each(1))], record=0))
    return planning(Runner(1, None, False), plan.changed(games={}, lineups={}), Path(out))


def evidence(folder):
    """The games of each cell of a folder's evidence, by the name that first asked for it."""
    return {cell.name: cell.stored for cell in Store.open(folder).manifest.evidence}


def evidence_table(folder, name):
    return pd.read_parquet(Path(folder, "evidence", name))


def all_games(folder):
    manifest = json.loads(Path(folder, "manifest.json").read_text())
    return sum(cell["games"] for cell in (*manifest["cells"], *manifest["evidence"]["cells"]))
