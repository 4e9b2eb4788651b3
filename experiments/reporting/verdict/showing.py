"""The verdict as a page, as a part of another page, and in the terminal."""

import math

from markupsafe import Markup

from experiments.console import console, plain
from experiments.reporting.content import Text, paragraph
from experiments.reporting.page import templates
from experiments.reporting.terminal import show
from experiments.reporting.verdict.model import Verdict

PAGE = "verdict.html"
_WIDTH, _HEIGHT = 700, 960  # pixels inside the margins, of both A4 and US Letter


def _printed_height(verdict: Verdict, width: float) -> float:
    """In pixels, with some to spare. The sizes are verdict.css's, in a wide typeface."""

    def height(text: str, room: float, size: float) -> float:
        return math.ceil(0.6 * size * len(text) / room) * 1.35 * size

    total, column = 24 + height(verdict.headline, 0.9 * width, 20), width - 350
    for text in (verdict.rules, *verdict.cautions, verdict.next_step, *verdict.basis):
        total += 4 + height(text, width, 12.5)
    for each in verdict.entries:
        words = height(each.text, column, 12.5) + height(" ".join(each.notes), column, 10.3)
        drawn = sum(18 + 13 * len(picture.bars) for picture in each.pictures)
        total += 14 + max(words + 6, drawn, 58) + height(each.command, 0.9 * (width - 108), 10)
    return total


def _print_zoom(verdict: Verdict) -> float:
    """Shrinks a wordy verdict to one sheet."""
    zooms = (percent / 100 for percent in range(100, 30, -2))
    return next((z for z in zooms if z * _printed_height(verdict, _WIDTH / z) <= _HEIGHT), 0.3)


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
