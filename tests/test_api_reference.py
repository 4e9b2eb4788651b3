"""The docstrings, from which the reference is written, against the product."""

import ast
import dataclasses
import inspect
import re
import shutil
import warnings
from pathlib import Path

import api_reference as reference
import numpy
import pytest
from documented import EVERYTHING, assert_documented
from helpers import ROOT
from matplotlib import pyplot
from small_studies import no_charts  # noqa: F401

import experiments
from experiments.stats.metrics import METRICS
from sim import Game, HouseRule

NAMES = {name: thing for names in reference.PUBLIC.values() for name, thing in names.items()}
HOOKS = list(reference.members(HouseRule))[4:]  # the manual's page on house rules shows these
ONLY_WITH_HOUSE_RULES = {
    "NAME_actions",
    "house_seconds",
    "final_holders",
    "points_by_round",
    "rival",
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    out = tmp_path_factory.mktemp("reference") / "out"
    quiet = {"workers": 1, "progress": False, "quick": True}
    return experiments.study(agents="greedy", games=40, timed=[50, 60, 55], out=out, **quiet)


def examples(is_played_here):
    """Those of `experiments` play whole studies, so only their calls are checked."""
    for name, thing in EVERYTHING.items():
        owner = name.partition(".")[0]
        is_quick = owner in ("Results", "Plots") or owner not in reference.PUBLIC["experiments"]
        if is_quick == is_played_here and (text := reference.sections(thing).get("Example")):
            yield name, text


def test_everything_public_says_what_it_takes_and_has_an_example():
    for name, thing in EVERYTHING.items():
        text = reference.docstring(thing)
        assert text, name
        if name.removeprefix("HouseRule.") in HOOKS:
            continue
        assert not callable(thing) or "Example" in reference.sections(thing), name
        wanted = [each.name for each in reference.parameters(thing)]
        if dataclasses.is_dataclass(thing):
            wanted += [each.name for each in dataclasses.fields(thing) if each.name[0] != "_"]
        assert [key for key in wanted if not re.search(rf"`{key}`|    {key}: ", text)] == [], name


@pytest.mark.slow
def test_the_examples_run(results):
    shutil.copytree(ROOT / "docs/examples", "docs/examples")
    Path("my_rules.toml").write_text("opinion = true")
    for name, text in examples(is_played_here=True):
        given = {"results": results, "game": Game(), "rule": HouseRule("A"), "numpy": numpy}
        with warnings.catch_warnings():
            exec(compile(text, name, "exec"), NAMES | given)
    assert pyplot.get_fignums() and Path("my_board.xlsx").exists()
    pyplot.close("all")


def test_the_longer_examples_call_the_functions_as_they_are():
    calls = [
        node
        for _, text in examples(is_played_here=False)
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in NAMES
    ]
    assert len(calls) > 15
    for call in calls:
        keywords = {each.arg: None for each in call.keywords}
        inspect.signature(NAMES[call.func.id]).bind(*call.args, **keywords)


@pytest.mark.slow
def test_every_table_of_results_has_just_the_columns_that_it_documents(results):
    tables = {"Results.estimate", "Results.table"}  # their columns are those of other tables
    for name, thing in EVERYTHING.items():
        function = getattr(thing, "fget", getattr(thing, "func", thing))
        if not name.startswith("Results.") or name in tables:
            continue
        if "DataFrame" in str(inspect.signature(function).return_annotation):
            table = getattr(results, name.removeprefix("Results."))
            table = table() if inspect.ismethod(table) else table
            assert_documented(name, table, ONLY_WITH_HOUSE_RULES)
    assert_documented("dry_run", experiments.dry_run(agents="greedy", games=10))
    ranked = experiments.tournament("greedy,random", games=4, workers=1, progress=False)
    assert_documented("Tournament.standings", ranked.standings)
    assert_documented("Tournament.head_to_head", ranked.head_to_head)


def test_every_metric_is_explained():
    text = (ROOT / "docs/results.md").read_text() + reference.docstring(EVERYTHING["Results.games"])
    assert [name for name in METRICS if not re.search(rf"\b{name}\b", text)] == []
