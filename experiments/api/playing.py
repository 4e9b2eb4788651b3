"""What `caid run` and `tournament` do, as Python calls."""

from dataclasses import replace

from agents.selfplay.lineup import Lineup, split_agents
from agents.spec import parse_agent
from experiments.command import takes
from experiments.options import RunOptions, TournamentOptions
from experiments.plan.plan import make_plan
from experiments.questions.verdicts import play_in_full
from experiments.results.choosing import Flags, for_plan
from experiments.results.results import Results
from experiments.running import sizing
from experiments.running.planner import planning
from experiments.running.runner import Runner
from experiments.running.warm import warm
from experiments.storage.claiming import check_usable
from experiments.storage.naming import folder_for
from experiments.storage.request import RulesRequest
from experiments.studies import single_run
from experiments.tournaments import lineups as meetings
from experiments.tournaments import study as ranking
from experiments.tournaments.study import Tournament
from sim.advice import warn_of_settings


@takes(RunOptions)
def run(options: RunOptions) -> Results:
    """Play one batch of games under one set of rules, and return its `Results`.

    Example:
        results = run(games=1000, agents="greedy", settings={"super_joker": True})
    """
    request = RulesRequest(options.rules, options.settings)
    runner = Runner(options.workers, options.scheduler, options.progress)
    proposal, lineups = single_run.propose(request.resolved()), [Lineup.parse(options.agents)]
    plan = make_plan(
        proposal, lineups, games=options.games, seed=options.seed, record=options.record
    )
    path = folder_for(plan, options.out)
    choices = for_plan(plan, request, Flags(options.lang), path)
    warn_of_settings(plan.design.outline.variants.values())
    plan = replace(plan, reported=False)
    with planning(runner, plan, path, choices) as planner:
        return Results(play_in_full(planner, plan, single_run.STUDY, choices))


@takes(TournamentOptions)
def tournament(options: TournamentOptions) -> Tournament:
    """Have some agents play each other, and return a `Tournament` that ranks them.

    Example:
        tournament("greedy,spoiler,random", games=400).standings
    """
    request = RulesRequest(options.rules, options.settings)
    runner = Runner(options.workers, options.scheduler, options.progress)
    entrants = [parse_agent(name) for name in split_agents(options.agents)]
    proposal = meetings.propose(rules := request.resolved(), entrants, options.rollouts)
    plan = make_plan(proposal, games=options.games, seed=options.seed, record=options.record)
    warn_of_settings([rules])
    path, outline = folder_for(plan, options.out), plan.design.outline
    check_usable(path, plan.design)
    warm([agent.kind for agent in plan.agents if not agent.bot], pool=runner.local_pool())
    seconds = {a.label: sizing.seconds_per_decision(a, rules, plan.design.seed) for a in entrants}
    outline.note(tournament=replace(meetings.details_of(outline), seconds_per_decision=seconds))
    choices = for_plan(plan, request, Flags(options.lang), path)
    with planning(runner, plan, path, choices) as planner:
        results = Tournament(play_in_full(planner, plan, ranking.STUDY, choices))
    results._publish(runner)
    return results
