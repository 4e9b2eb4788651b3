"""What a folder's pages say, and the commands that they offer."""

import html
import re
import shlex
from pathlib import Path

from helpers import invoke


def said(results):
    return " ".join(results.findings["sentence"])


def page_text(folder, name="report.html", commands=True):
    markup = Path(folder, name).read_text(encoding="utf-8")
    if not commands:
        markup = re.sub(r"<code>.*?</code>", " ", markup)
    words = re.sub(r"<style>.*?</style>|<[^>]*>", " ", markup, flags=re.DOTALL)
    return " ".join(html.unescape(words).split())


def commands(folder, name=""):
    """Every one that the report prints, or those of one name."""
    markup = Path(folder, "report.html").read_text(encoding="utf-8")
    found = re.findall(rf"<code>(caid {name}.*?)</code>", markup)
    return list(dict.fromkeys(map(html.unescape, found)))


def run_printed(command, *smaller):
    """A flag given again replaces the first, so `smaller` can cut the games down."""
    done = invoke(*shlex.split(command)[1:], "--workers", 1, *smaller)
    assert done.exit_code == 0, done.output
    return done
