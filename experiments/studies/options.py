"""The default study: what the two optional rules do."""

from collections.abc import Iterator
from dataclasses import replace

from experiments.plan.model import Interaction, Outline
from experiments.plan.panels import shared_out
from experiments.plan.plan import Proposal
from experiments.reporting.city import vignette_map
from experiments.reporting.content import Section
from experiments.reporting.richness import richness_section
from experiments.results.kind import Listed
from experiments.results.reading import Reading
from experiments.results.study import Study
from experiments.stats.effects import HELD
from experiments.stats.metrics import district_subject
from experiments.stats.rows import Effect
from experiments.studies.common import add_effects_alone, add_options, lineups
from experiments.studies.super_joker import card_worth
from experiments.studies.vignettes import DISTRICT, districts_apart
from experiments.verdict.changes import is_clear
from experiments.verdict.figures import Unit
from experiments.verdict.twins import SWITCHES
from experiments.words.names import OPTIONS, district_label, party_label
from experiments.words.say import Words, paragraph
from sim.board import vignette_label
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
    lineup_games = lineups(main, {"greedy": games(20_000, 5_000, 2_000)})
    return Proposal(outline, [*lineup_games, *among_beginners], set(SWITCHES))


def _versions(say: Words, outline: Outline) -> list[Listed]:
    return [
        Listed(name, say(label), None if name == "base" else "base")
        for name, label in OPTIONS.items()
    ]


def _vignettes(reading: Reading) -> Section:
    """A map on which only the direction of a change is coloured, since districts are close."""
    say, analysis = reading.say, reading.analysis
    rules, changes, labels = analysis.outline.rules("opinion"), {}, {}
    gains: dict[int, dict[str, Effect]] = {}
    for district, (party, opinion) in rules.board.vignettes.items():
        subject = district_subject(district, party)
        row = analysis.effect(analysis.main_lineup, "opinion", DISTRICT, subject)
        changes[district], shown = 0.0, "?"
        if row and is_clear(row, len(rules.board.vignettes)):
            shown = Unit.POINTS.written(say, say.number(100 * row.difference, 0, True), short=True)
            changes[district] = 1.0 if row.difference > 0 else -1.0
        labels[district] = [vignette_label(party_label(say, rules, party), opinion), shown]
        if row:
            gains.setdefault(opinion, {})[district] = row
    game = say(
        "This map shows {players} players, with public opinion and no Super Joker.",
        players=rules.players,
    )
    caption = say(
        "How much more often (blue) or less often (red) each vignette's party holds its district, "
        "in percentage points. “?” marks no clear change."
    )
    names = {name: district_label(say, rules, name) for name in rules.board.names}
    chart = vignette_map("city", caption, rules.board, names, labels, changes)
    text = paragraph(game, districts_apart(say, rules, gains))
    return Section(say("What does each vignette do?"), [text], charts=[chart])


def _sections(reading: Reading) -> Iterator[Section]:
    say, analysis = reading.say, reading.analysis
    worth = card_worth(reading, "sole_holder", with_wins=False)  # the topic has those
    title, lines = say("What does each option do?"), reading.grid.lines(say)
    yield Section(title, list(filter(None, [worth])), reading.grid, more=lines, early=True)
    richness = richness_section(say, reading.grid, folded=True)  # the verdict opens with its gist
    yield from (replace(each, early=True) for each in richness)
    if analysis.rows(analysis.main_lineup, "opinion", HELD):
        yield _vignettes(reading)


STUDY = Study(
    "options",
    later("What the two optional rules do"),
    propose=propose,
    versions=_versions,
    sections=_sections,
)
