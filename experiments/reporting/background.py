"""What every report rests on: who played, and what was assumed."""

from agents.registry import REGISTRY
from experiments.plan.model import abstaining_label
from experiments.reporting.content import Section, Table
from experiments.stats.analysis import Analysis
from experiments.storage.house_copies import copy_name
from experiments.words.in_force import in_force, source_of
from experiments.words.names import agent_name, lineup_name
from experiments.words.rules import FIXED, rule
from experiments.words.say import Words, paragraph
from sim.files.rules_file import toml_value
from sim.rules import Rules, Seconds


def _in_the_file(rules: Rules, key: str) -> str:
    if key in ("board", "points"):
        return "board"
    value = getattr(rules, key)
    if key == "house_rules":
        value = list(map(copy_name, value))
    return key if value is None else f"{key} = {toml_value(value)}"


def _agents(say: Words, analysis: Analysis) -> str:
    lineups = analysis.design.lineups
    names = dict.fromkeys(agent["name"] for each in analysis.lineups for agent in lineups[each])
    shipped = {name: say(REGISTRY[name].about) for name in names if name in REGISTRY}
    said = (
        say("“{agent}” {about}.", agent=agent_name(say, name), about=about)
        for name, about in shipped.items()
    )
    return paragraph(say("The players are bots."), *said)


def background(say: Words, analysis: Analysis, variant: str, label: str = "") -> Section:
    """With the rules of one variant, which `label` names if there are several."""
    design, variants = analysis.design, analysis.outline.variants
    rules = analysis.outline.rules(variant)
    stated = [
        [rule(say, rules, key), say(source_of(rules, key)), _in_the_file(rules, key)]
        for key in in_force(rules)
    ]
    stated += [[say(each), say("Our assumption"), ""] for each in FIXED]
    paces = [
        [say(about.meaning), say.significant(getattr(analysis.seconds, key)), f"seconds.{key}"]
        for key, about in Seconds.about().items()
    ]
    played = {
        each: sum(
            analysis.played(each, variants) + analysis.played(abstaining_label(each), variants)
        )
        for each in analysis.lineups
    }
    games = [[lineup_name(say, design, each), say.whole(count)] for each, count in played.items()]
    caption = say("The rules of “{version}”", version=label) if label else say("The rules played")
    setting = say("In a rules file")
    return Section(
        say("Who played, and by what rules"),
        [_agents(say, analysis)],
        tables=[
            Table(caption, [say("Rule"), say("Source"), setting], stated),
            Table(say("The paces behind the minutes"), ["", say("Seconds"), setting], paces),
            Table(say("The games"), [say("Bots"), say("Games played")], games),
        ],
    )
