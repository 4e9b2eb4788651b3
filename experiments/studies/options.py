"""The default study: what the two optional rules do."""

from collections.abc import Iterator
from dataclasses import replace

from experiments.plan.model import Interaction, Outline
from experiments.plan.panels import shared_out
from experiments.plan.plan import Proposal
from experiments.reporting.city import vignette_map
from experiments.reporting.content import Chart, Section
from experiments.reporting.sections import grid_section
from experiments.results.kind import Listed
from experiments.results.reading import Reading
from experiments.results.study import Study
from experiments.stats.effects import HELD
from experiments.stats.metrics import district_subject
from experiments.studies.common import add_effects_alone, add_options, lineups
from experiments.studies.super_joker import card_worth
from experiments.studies.vignettes import DISTRICT
from experiments.verdict.changes import is_clear
from experiments.verdict.figures import Unit
from experiments.verdict.twins import SWITCHES
from experiments.words.names import OPTIONS, party_label
from experiments.words.say import Words
from sim.messages import later
from sim.rules import Rules


def propose(rules: Rules) -> Proposal:
    outline = Outline("options", STUDY.title)
    add_options(outline, rules)
    outline.comparisons += [(variant, "base") for variant in outline.groups["sole_holder"]]
    outline.interactions.append(Interaction("interaction", *OPTIONS))
    effects = add_effects_alone(outline, rules, "one_only_", reference="base")

    def games(whole: int, holder: int = 0, effect: int = 0) -> dict[str, int]:
        """A sole holder's seats are averaged, so each needs fewer games."""
        counts = dict.fromkeys(OPTIONS, whole) | outline.each(holder, "sole_holder")
        counts |= {seat: effect for group in effects for seat in outline.members(group)}
        return {variant: count for variant, count in counts.items() if count}

    # The panel can rule out a gap of 5 percentage points between parties, and each of its networks
    # measures a use value within 3. `greedy` need only show a large disagreement with it.
    main = games(6_000, 750, 750) | {"super_joker": 2_100}  # with no vignette to favour a party
    among_beginners = shared_out(games(1_200), ",novice" * (rules.players - 1))
    tables = lineups(main, {"greedy": games(20_000, 5_000, 2_000)})
    return Proposal(outline, [*tables, *among_beginners], set(SWITCHES))


def _versions(say: Words, outline: Outline) -> list[Listed]:
    return [
        Listed(name, say(label), None if name == "base" else "base")
        for name, label in OPTIONS.items()
    ]


def _map(reading: Reading) -> Chart:
    """Only the direction of a change is coloured, since the districts are too close to rank."""
    say, analysis, changes = reading.say, reading.analysis, {}
    rules = analysis.outline.rules("opinion")
    board, labelled = rules.board, {}
    for district, (party, opinion) in board.vignettes.items():
        labelled[district] = party_label(say, rules, party), opinion
        subject = district_subject(district, party)
        row = analysis.effect(analysis.main_table, "opinion", DISTRICT, subject)
        if row and is_clear(row, len(board.vignettes)):
            shown = Unit.POINTS.written(say, say.number(100 * row.difference, 0, True), short=True)
            changes[district] = 1.0 if row.difference > 0 else -1.0, shown
        else:
            changes[district] = 0.0, "?"
    caption = say(
        "How much more often (blue) or less often (red) each vignette's party holds its district, "
        "in percentage points. “?” marks no clear change."
    )
    return vignette_map("city", caption, board.with_vignettes(labelled), changes)


def _sections(reading: Reading) -> Iterator[Section]:
    say, analysis = reading.say, reading.analysis
    each_option = grid_section(say, reading.grid, say("What does each option do?"))
    worth = card_worth(reading, "sole_holder", with_wins=False)  # the topic has those
    yield replace(each_option, notes=[*each_option.notes, *filter(None, [worth])])
    if analysis.rows(analysis.main_table, "opinion", HELD):
        yield Section(say("What does each vignette do?"), charts=[_map(reading)])


STUDY = Study(
    "options",
    later("What the two optional rules do"),
    propose=propose,
    versions=_versions,
    sections=_sections,
)
