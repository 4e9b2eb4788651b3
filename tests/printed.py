"""What a folder's report answers, and the commands that it offers."""

import html
import re
import shlex

from helpers import invoke
from pages import page


def said(results):
    return " ".join(results.findings["sentence"])


def commands(folder, name=""):
    """Every one that the report prints, or those of one name."""
    found = re.findall(rf"<code>(caid {name}.*?)</code>", page(folder))
    return list(dict.fromkeys(map(html.unescape, found)))


def run_printed(command, *smaller):
    """A flag given again replaces the first, so `smaller` can cut the games down."""
    done = invoke(*shlex.split(command)[1:], "--workers", 1, *smaller)
    assert done.exit_code == 0, done.output
    return done
