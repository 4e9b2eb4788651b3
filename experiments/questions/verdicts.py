"""Everything that a study's verdict needs, once the study's own games are played.

`study`, `extend` and `run` all end here, and `--dry-run` shows what is foreseen here. What is
needed follows from the games that the folder has, and not from the command that played them.
"""

from collections.abc import Sequence

from experiments.plan.model import Design
from experiments.plan.plan import Plan
from experiments.questions.challengers import foresee_challengers, play_challengers
from experiments.questions.further import foresee_further, play_further
from experiments.results.presentation import Presentation
from experiments.results.study import Study
from experiments.running.outlook import Forecast, Step
from experiments.running.planner import Planner
from experiments.running.roster import Roster
from experiments.storage.choices import Choices
from experiments.verdict.cautions import is_provisional
from experiments.verdict.companions import with_companions
from experiments.verdict.judge import before_last_stage
from sim.messages import later


def foresee(plan: Plan, study: Study, choices: Choices, roster: Roster) -> Forecast:
    """The most that `complete` may need, when the plan's own games are in."""
    design, outline = plan.design, plan.design.outline
    games = design.games if plan.first_look is None else plan.first_look
    provisional, variant = plan.first_look is not None, choices.judged(outline)
    forecast = {Step.COMPANIONS: [with_companions(design, study.compared(outline), games)]}
    if study.judges:
        versions = study.judged(outline, variant)
        forecast[Step.CHECKS] = foresee_challengers(design, games, versions, roster, study.thorough)
    if study.judges and study.thorough:
        forecast |= foresee_further(design, games, variant, roster, provisional)
    if study.follow_up and not provisional:
        forecast[Step.CONFIRMATION] = study.follow_up.foresee(design, roster)
    return forecast


def play_earlier_stages(planner: Planner, design: Design) -> None:
    """The games that show whether a network was still learning. Its practice has played them."""
    for practice in design.outline.details.practices:
        if earlier := before_last_stage(design, [practice]):
            planner.play(earlier, whole=True)


def complete(
    planner: Planner, study: Study, choices: Choices, named: Sequence[str] = ()
) -> Presentation:
    """Play what the verdict needs, and return the folder as it then reads.

    The lineups of any `named` variants are checked, besides those that the report judges.
    """
    folder = planner.study
    design, outline, provisional = folder.design, folder.design.outline, is_provisional(folder)
    with planner.step(Step.COMPANIONS):
        planner.play(with_companions(design, study.compared(outline), folder.stored()), whole=True)
        play_earlier_stages(planner, design)
    with planner.step(Step.CHECKS):
        if study.judges:
            versions = study.judged(outline, choices.judged(outline), *named)
            play_challengers(planner, folder, versions, study.thorough)
    reading = Presentation.of(folder, study, choices)
    if study.judges and study.thorough:
        planner.runner.tell(later("Analysing the games."))
        with planner.runner.analysing():
            judged = reading.judge(reading.variant)
        play_further(planner, judged, provisional)
    with planner.step(Step.CONFIRMATION):
        if study.follow_up and not provisional:
            study.follow_up.play(planner, reading)
    return reading.judged_again()


def play_in_full(planner: Planner, plan: Plan, study: Study, choices: Choices) -> Presentation:
    """Play the plan's own games, and then all that their verdict needs."""
    planner.expect(foresee(plan, study, choices, planner.roster))
    planner.play_study(plan)
    return complete(planner, study, choices)
