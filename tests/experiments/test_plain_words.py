"""Reports are for a designer: an answer first, no code names, and no statistician's terms."""

import re

import pytest
from pages import chart_texts, page, text_of
from small_studies import GAMES, shipped  # noqa: F401

from experiments.studies import SHIPPED
from experiments.words.say import Words
from sim import Rules

CODE_NAME = re.compile(r"\w*(?:\w_\w|@|=)\w*")
JARGON = re.compile(
    r"\b(?:interval|confidence|significan|p-value|standard error|variance|bonferroni|holm|paired"
    r"|sampling|symmetry|baseline|lineup|metric|ruled out|nan\b)",
    re.IGNORECASE,
)
# The last column of the rules in force is what to write in a rules file.
SETTING = re.compile(r'<td data-label="In a rules file">[^<]*</td>')


def assert_plain(results):
    text = text_of(SETTING.sub("", page(results.path)), skipped=["code"])
    text = " ".join([text, *chart_texts(results._reading.report())])
    assert not CODE_NAME.findall(text) and not JARGON.findall(text)


def test_the_default_report_is_in_plain_words(studied):
    assert_plain(studied)


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_a_shipped_study_opens_with_its_answer_in_plain_words(name, shipped):
    results = shipped(name)
    report = results._reading.report()
    opening = " ".join([report.title, *report.answers[0].paragraphs])
    assert text_of(page(results.path)).startswith(opening) and 8 < len(opening.split()) < 120
    assert_plain(results)


@pytest.mark.parametrize("study", [s for s in SHIPPED if s.versions], ids=lambda study: study.name)
def test_every_shipped_version_has_a_name_of_its_own_in_words(study):
    listed = study.versions(Words(), study.propose(Rules()).outline)
    assert len({each.label for each in listed}) == len(listed)
    assert not CODE_NAME.findall(" ".join(f"{each.label} {each.about}" for each in listed))


@pytest.mark.slow
def test_the_super_joker_study_says_which_effect_is_missed(shipped):
    answer = " ".join(shipped("super-joker").findings["sentence"][:2])
    assert re.search(
        "gains its only holder 4\\d .* Without the Super Move, that gain goes from 4\\d to 1",
        answer,
    )
    assert re.search("Taking away .*the Super Recruit.* makes no clear difference", answer)


@pytest.mark.slow
def test_districts_that_the_games_cannot_tell_apart_are_not_ranked(shipped):
    assert "cannot tell the districts apart" in " ".join(shipped("vignettes").findings["sentence"])
