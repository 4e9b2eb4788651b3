"""Reading what a report shows."""

from html.parser import HTMLParser
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.text import Text

from experiments.reporting.charts import fill

_INLINE = ("a", "b", "code")


class _Reader(HTMLParser):
    def __init__(self, skipped, unfolded):
        super().__init__()
        self.pieces, self._open = [], []
        self._skipped, self._unfolded = {"style", "title", *skipped}, unfolded

    def handle_starttag(self, tag, attrs):
        if tag in ("details", "summary", *self._skipped):
            self._open.append("open" if ("open", None) in attrs else tag)
        self.pieces.append("" if tag in _INLINE else " ")

    def handle_endtag(self, tag):
        if tag in ("details", "summary", *self._skipped):
            self._open.pop()

    def handle_data(self, data):
        folded = self._open.count("details") > self._open.count("summary")
        if not self._skipped & set(self._open) and (self._unfolded or not folded):
            self.pieces.append(data)


def text_of(markup, skipped=(), unfolded=True):
    """Without the elements that are `skipped`. Spaces that may not break are kept."""
    reader = _Reader(skipped, unfolded)
    reader.feed(markup)
    return " ".join(filter(None, "".join(reader.pieces).replace("\n", " ").split(" ")))


def page(folder, name="report.html"):
    return (Path(folder) / name).read_text(encoding="utf-8")


def page_text(folder, name="report.html", **how):
    return text_of(page(folder, name), **how)


def chart_texts(report):
    """The labels drawn inside a `Report`'s charts."""
    for section in (*report.answers, *report.sections):
        for chart in section.charts:
            fill(figure := Figure(), chart)
            yield from (each.get_text().replace("\n", " ") for each in figure.findobj(Text))
