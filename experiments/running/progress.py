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


def in_its_place(shown: Shown) -> Shown:
    ipython = sys.modules.get("IPython")
    in_a_notebook = ipython and hasattr(ipython.get_ipython(), "kernel")
    return _NotebookBar() if shown is True and in_a_notebook else shown


def _outlook(seconds_left: float, quiet: float) -> str:
    """An estimate is dropped once the wait for the next game has outlasted it."""
    left = say("about {seconds_left} left", seconds_left=duration(seconds_left))
    stalled = say("none finished for {quiet}", quiet=duration(quiet))
    if quiet < _QUIET_SECONDS:
        return left
    return f"{left}, {stalled}" if seconds_left > quiet else stalled


class ProgressBar:
    def __init__(self, games: int, shown: Shown) -> None:
        self._listener = shown if callable(shown) else None
        self._games, self._shown = games, bool(shown) and games > 0
        self._start = self._last_line = self._last_game = time.monotonic()
        self._played = 0
        terminal = console(stderr=True)
        # No refresh thread: workers are forked while the bar is up.
        self._bar = Progress(
            BarColumn(bar_width=30),
            TextColumn("{task.description}"),
            console=terminal,
            auto_refresh=False,
            redirect_stdout=False,
            redirect_stderr=False,
            transient=True,
            disable=not (self._shown and terminal.is_terminal) or callable(shown),
        )
        self._task = self._bar.add_task("", total=1.0)
        self._bar.start()

    def advance(self, played: int) -> None:
        """Where every game takes about as long."""
        self.update(played, (time.monotonic() - self._start) / played * (self._games - played))

    def update(self, played: int, seconds_left: float) -> None:
        now = time.monotonic()
        if played > self._played:
            self._played, self._last_game = played, now
        text = say(
            "{played:,} of {games:,} games, {outlook}",
            played=played,
            games=self._games,
            outlook=_outlook(seconds_left, now - self._last_game),
        )
        spent, pause = self._last_game - self._start, now - self._last_line
        done = spent / (spent + seconds_left + 1e-9)
        if not self._bar.disable:
            self._bar.update(self._task, description=text, completed=done, refresh=True)
        elif self._shown and pause > (_LISTENER_SECONDS if self._listener else _LINE_SECONDS):
            self._last_line = now
            self._tell(text, done)

    def _tell(self, text: str, done: float) -> None:
        if self._listener:
            self._listener(text, done)
        else:
            tell(text)

    def say(self, message: str) -> None:
        """A line above the bar. It is shown even if the bar is not."""
        if self._bar.disable:
            tell(message)
        else:
            self._bar.console.print(plain(message), soft_wrap=True)

    def close(self, played: int) -> None:
        if not self._bar.disable:
            self._bar.stop()
        if self._shown:
            time_taken = duration(time.monotonic() - self._start)
            figures = {"played": played, "games": self._games, "monotonic": time_taken}
            text = say("Played {played:,} of {games:,} games in {monotonic}.", **figures)
            self._tell(text, played / self._games)
