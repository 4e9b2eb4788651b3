"""A progress bar with the time left; a line now and then where there is no terminal."""

import time

from rich.progress import BarColumn, Progress, TextColumn

from experiments.console import console, duration, tell

_LINE_SECONDS = 10.0


class ProgressBar:
    def __init__(self, games: int, shown: bool) -> None:
        self._games, self._shown = games, shown and games > 0
        self._start = self._last_line = time.monotonic()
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
            disable=not (self._shown and terminal.is_terminal),
        )
        self._task = self._bar.add_task("", total=1.0)
        self._bar.start()

    def update(self, played: int, seconds_left: float) -> None:
        now = time.monotonic()
        text = f"{played:,} of {self._games:,} games, about {duration(seconds_left)} left"
        if not self._bar.disable:
            done = (now - self._start) / (now - self._start + seconds_left + 1e-9)
            self._bar.update(self._task, description=text, completed=done, refresh=True)
        elif self._shown and now - self._last_line > _LINE_SECONDS:
            self._last_line = now
            tell(text)

    def close(self, played: int) -> None:
        if not self._bar.disable:
            self._bar.stop()
        if self._shown:
            tell(
                f"Played {played:,} of {self._games:,} games in "
                f"{duration(time.monotonic() - self._start)}."
            )
