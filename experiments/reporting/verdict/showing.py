"""The verdict as a page, as a part of another page, and in the terminal."""

import math

from markupsafe import Markup

from experiments.console import console, plain
from experiments.reporting.content import Text, paragraph
from experiments.reporting.page import templates
from experiments.reporting.terminal import show
from experiments.reporting.verdict.model import Verdict

PAGE = "verdict.html"
_SHEET = 950  # pixels of height inside the margins of US Letter, which is shorter than A4


def _print_zoom(verdict: Verdict) -> float:
    """Shrinks a wordy verdict to one sheet. The sizes are verdict.css's, in a wide typeface."""

    def height(text: str, letters: int, line: int) -> int:
        return math.ceil(len(text) / letters) * line

    total = 40 + height(verdict.headline, 50, 27)
    for text in (verdict.rules, *verdict.cautions, verdict.next_step, *verdict.basis):
        total += 8 + height(text, 100, 16)
    for each in verdict.entries:
        words = height(each.text, 45, 17) + height(" ".join(each.notes), 58, 14)
        drawn = sum(18 + 13 * len(picture.bars) for picture in each.pictures)
        total += 16 + max(words, drawn, 44) + height(each.command, 85, 16)
    return round(min(_SHEET / total, 1), 2)


def article(verdict: Verdict) -> Markup:
    """With its own styles, so that a report and a notebook can hold it."""
    template = templates().get_template("verdict_article.html")
    return Markup(template.render(say=verdict.say, verdict=verdict, zoom=_print_zoom(verdict)))


def opening(verdict: Verdict, report_language: str) -> Markup:
    """Above a report, whose language may be another."""
    say = verdict.say
    note = Markup('<p lang="{}"><small>{}</small></p>').format(
        say.language, say("verdict.in_english")
    )
    return article(verdict) + note * (say.language != report_language)


def folded(verdict: Verdict) -> Markup:
    """One line of statuses, which opens on the whole verdict."""
    template = templates().get_template("verdict_folded.html")
    return Markup(template.render(say=verdict.say, verdict=verdict, article=article(verdict)))


def page(verdict: Verdict) -> bytes:
    template = templates().get_template(PAGE)
    return template.render(say=verdict.say, article=article(verdict)).encode()


def print_verdict(verdict: Verdict) -> None:
    say = verdict.say
    console().print(plain(verdict.headline), style="bold")
    for text in (verdict.rules, *verdict.cautions):
        show(text)
    print()
    names = [say(f"verdict.topic.{each.judgement.topic}") for each in verdict.entries]
    statuses = [say(f"verdict.status.{each.status}") for each in verdict.entries]
    for name, status, each in zip(names, statuses, verdict.entries, strict=True):
        start = f"{name:{max(map(len, names))}}  {status:{max(map(len, statuses))}}  "
        show(Text.of([each.text, each.command, ""]) if each.command else each.text, start)
        show(paragraph(*each.notes), " " * len(start), style="dim")
    print()
    for text in filter(None, (verdict.next_step, *verdict.basis)):
        show(text)
