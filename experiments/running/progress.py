"""A progress bar with the time left; a line now and then where there is no terminal."""

import html
import sys
import time
from collections.abc import Callable
from typing import Any

from rich.progress import BarColumn, Progress, TextColumn

from experiments.console import console, duration, plain, tell
from sim.language import say

_LINE_SECONDS = 10.0
_QUIET_SECONDS = 5.0  # longer than a chunk should take
_LISTENER_SECONDS = 0.2

Listener = Callable[[str, float | None], None]  # of what is going on, and the share that is done
Shown = bool | Listener


class _NotebookBar:
    """One line of a cell's output, which needs no widget."""

    def __init__(self) -> None:
        self._handle: Any = None

    def __call__(self, text: str, done: float | None) -> None:
        from IPython.display import display

        bar = f'<progress value="{done or 0:.3f}"></progress> ' if done is not None else ""
        line = f'<p class="tex2jax_ignore mathjax_ignore">{bar}{html.escape(text)}</p>'
        shown = {"text/html": line, "text/plain": plain(text)}
        if self._handle is None:
            self._handle = display(shown, raw=True, display_id=True)
        else:
            self._handle.update(shown, raw=True)


def _in_its_place(shown: Shown) -> Shown:
    ipython = sys.modules.get("IPython")
    in_a_notebook = ipython and hasattr(ipython.get_ipython(), "kernel")
    return _NotebookBar() if shown is True and in_a_notebook else shown


def _outlook(seconds_left: float, quiet: float, is_bound: bool) -> str:
    """An estimate is dropped once the wait for the next game has outlasted it."""
    left = say("about {seconds_left} left", seconds_left=duration(seconds_left))
    if is_bound:
        left = say("up to about {seconds_left} left", seconds_left=duration(seconds_left))
    stalled = say("none finished for {quiet}", quiet=duration(quiet))
    if quiet < _QUIET_SECONDS:
        return left
    return f"{left}, {stalled}" if seconds_left > quiet else stalled


class ProgressBar:
    """One bar for all the games of a command, which come in batches.

    Its total includes the most that later batches may need, and falls when they need less.
    """

    def __init__(self, shown: Shown) -> None:
        self._shown = _in_its_place(shown)
        self._listener = self._shown if callable(self._shown) else None
        self._bar: Progress | None = None
        self._start: float | None = None
        self._last_line = self._last_game = self._batch_start = time.monotonic()
        self._before = self._batch = self._played = 0  # games: of earlier batches, and of this one
        self._done = 0.0
        self.later = 0
        self._later_seconds: Callable[[], float] = float

    def expect(self, games: int, seconds: Callable[[], float]) -> None:
        """Say the most that may come after the next batch."""
        self.later, self._later_seconds = games, seconds

    def start(self, games: int) -> None:
        """Begin a batch."""
        self._before, self._batch, self._played = self._before + self._played, games, 0
        self._last_game = self._batch_start = time.monotonic()
        if self._start is not None:
            return
        self._start = self._last_line = self._batch_start
        terminal = console(stderr=True)
        if self._shown is True and terminal.is_terminal:
            # No refresh thread: workers are forked while the bar is up.
            self._bar = Progress(
                BarColumn(bar_width=30),
                TextColumn("{task.description}"),
                console=terminal,
                auto_refresh=False,
                redirect_stdout=False,
                redirect_stderr=False,
                transient=True,
            )
            self._bar.add_task("", total=1.0)
            self._bar.start()

    def advance(self, played: int) -> None:
        """As `update`, where every game of the batch takes about as long."""
        spent = time.monotonic() - self._batch_start
        self.update(played, spent / played * (self._batch - played))

    def update(self, played: int, seconds_left: float) -> None:
        """Both are of the present batch."""
        assert self._start is not None
        now, seconds_left = time.monotonic(), seconds_left + self._later_seconds()
        if played > self._played:
            self._played, self._last_game = played, now
        figures = {
            "played": self._before + played,
            "games": self._before + self._batch + self.later,
            "outlook": _outlook(seconds_left, now - self._last_game, self.later > 0),
        }
        text = say("{played:,} of {games:,} games, {outlook}", **figures)
        if self.later:
            text = say("{played:,} of up to {games:,} games, {outlook}", **figures)
        spent, pause = self._last_game - self._start, now - self._last_line
        self._done = max(self._done, spent / (spent + seconds_left + 1e-9))
        if self._bar:
            task = self._bar.task_ids[0]
            self._bar.update(task, description=text, completed=self._done, refresh=True)
        elif pause > (_LISTENER_SECONDS if self._listener else _LINE_SECONDS):
            self._last_line = now
            self.tell(text)

    def tell(self, text: str) -> None:
        """Say what is going on, if progress is shown."""
        if self._listener:
            self._listener(text, None if self._start is None else self._done)
        elif self._shown:
            self.say(text)

    def say(self, message: str) -> None:
        """A line above the bar. It is shown even if the bar is not."""
        if self._bar:
            self._bar.console.print(plain(message), soft_wrap=True)
        else:
            tell(message)

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None
        if self._start is not None:
            played, games = self._before + self._played, self._before + self._batch + self.later
            self._done = max(self._done, played / max(games, 1))
            figures = {"played": played, "games": games}
            time_taken = duration(time.monotonic() - self._start)
            self.tell(
                say("Played {played:,} of {games:,} games in {time}.", **figures, time=time_taken)
            )

    def finish(self) -> None:
        if self._listener:
            self._listener(say("Done."), 1.0)
