"""The section that sets the signs of a richer game side by side, for a few versions."""

from experiments.reporting.content import Section, Table
from experiments.verdict import choices
from experiments.verdict.changes import Change, changes
from experiments.verdict.checks import Check
from experiments.verdict.grid import Grid, Row
from experiments.verdict.topics import skill, suspense
from experiments.words.say import Words, capital

_MOST_VERSIONS = 5
_SIGNS = (
    *(suspense.COMEBACKS, suspense.LEAD_CHANGES, suspense.EDGE, skill.LUCK, skill.EDGE),
    *(choices.PASSING, choices.NO_CHOICE, choices.FOLLOWING),
)


def _cell(say: Words, check: Check | None, change: Change | None) -> str:
    if check is None:
        return ""
    figures = check.figure.unit.span(say, (each.estimate for each in check.voices), short=True)
    if change is None:
        return figures
    return f"{figures} {'↑' if change.difference > 0 else '↓'}"


def _column(say: Words, row: Row, looks: int) -> list[str]:
    judged, reference = row.version.judged, row.version.reference
    own = choices.on_choices(judged)
    moves = row.moves | (changes(choices.on_choices(reference), own, looks) if reference else {})
    checks = judged.figures | own.figures
    return [_cell(say, checks.get(sign.key), moves.get(sign.key)) for sign in _SIGNS]


def richness_section(say: Words, grid: Grid, folded: bool = False) -> list[Section]:
    shown = grid.most_changed(_MOST_VERSIONS)
    columns = [_column(say, row, len(shown) * len(_SIGNS)) for row in shown]
    rows = [
        [capital(say(sign.name)), *cells]
        for sign, *cells in zip(_SIGNS, *columns, strict=True)
        if any(cells)
    ]
    caption = say("Side by side (↑ and ↓ mark a clear change from the reference)")
    table = Table(caption, ["", *(row.version.label for row in shown)], rows, folded=folded)
    caution = say("These are only signs of a richer game. Players will tell you if they enjoy it.")
    return [Section(say("Is the game richer?"), [caution], tables=[table])] if rows else []
