"""The games that a study plays once it has seen its first ones."""

from experiments.api.results import Results
from experiments.design.plan import Plan
from experiments.running.runner import Runner
from experiments.storage.manifest import experiment_hash
from experiments.studies import sensitivity


def follow_up(results: Results, plan: Plan, runner: Runner) -> None:
    kind = plan.design.outline.kind
    if kind == "sensitivity":
        with runner.analysing():
            analysis = results._analysis
        for again in sensitivity.confirmations(plan, analysis):
            runner.say("Playing the seeming reversals again, on fresh seeds.")
            name = f"{sensitivity.CONFIRMATION}-{experiment_hash(again.design)}"
            runner.play(again, results.path / name)
