"""Reports are for a designer: an answer first, no code names, and one meaning for a word."""

import re

import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text
from small_studies import GAMES, shipped  # noqa: F401

from experiments.reporting import catalogue
from experiments.reporting.catalogue import Words, read_language
from experiments.reporting.content import pieces
from experiments.reporting.names import variant_name
from experiments.studies import SHIPPED
from sim import Rules

pytestmark = pytest.mark.slow


def drawn(chart):
    chart.draw(figure := Figure())
    return figure


def charts_of(results):
    return {chart.name: chart for each in results._content.sections for chart in each.charts}


def words_of(results):
    """All but commands and the cells of tables."""
    content = results._content
    texts = [text for each in content.answers for text in (each.question, *each.sentences)]
    for section in content.sections:
        texts += [section.title, *section.paragraphs, *(chart.caption for chart in section.charts)]
        texts += [text for table in section.tables for text in (table.caption, *table.header)]
        texts += [t.get_text() for chart in section.charts for t in drawn(chart).findobj(Text)]
    return [piece for text in texts for piece in pieces(text)[::2]]


@pytest.mark.parametrize("name", GAMES)
def test_a_study_opens_with_its_answer_and_uses_no_code_name(name, shipped):
    results = shipped(name)
    opening = results._content.answers[0]
    assert opening.question == "In short" and 2 <= len(opening.sentences) == opening.brief <= 4
    assert not re.search("interval|ruled out", " ".join(opening.sentences))
    assert not [text for text in words_of(results) if re.search(r"\w_\w|\b(base|both)$", text)]


@pytest.mark.parametrize("name", SHIPPED)
def test_every_shipped_variant_has_a_name_in_words(name):
    outline = SHIPPED[name](Rules()).outline
    names = {variant_name(Words(), outline, arm) for arm in (*outline.variants, *outline.groups)}
    assert "no option" in " ".join(names) and not re.search("[_@=]", " ".join(names))


def test_the_super_joker_study_keeps_use_apart_from_strength(shipped):
    _, strength, rest, use = shipped("super-joker")._content.answers[0].sentences
    assert "the Super Move is too strong" in strength
    assert re.search("the Super Recruit.* the assassination are idle", rest)
    assert "a game sees" in use


def test_charts_that_are_compared_share_a_scale(shipped):
    sizes, vignettes = charts_of(shipped("table-size")), charts_of(shipped("vignettes"))
    first, second = (drawn(sizes[name]).axes[0] for name in ("seats-base", "seats-both"))
    assert first.get_ylim() == pytest.approx(second.get_ylim())
    first, second = (drawn(vignettes[name]).axes[0] for name in ("districts", "backers"))
    assert first.get_xlim() == pytest.approx(second.get_xlim())


def test_points_are_the_score_unless_they_are_called_percentage_points():
    about_the_score = ("rule.", "answer.", "moment.", "rebalance.rule", "change.")
    for message in read_language(catalogue.LOCALES / "en"):
        key, text = message.id[0] if message.pluralizable else message.id, str(message.string)
        if not key.startswith(about_the_score):
            assert not re.search(r"(?<!ercentage )(?<!victory )(?<!{)\bpoints\b", text), key
