"""Opening the studio's page in the user's browser."""

import contextlib
import html
import os
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from pathlib import Path


def _has_a_screen() -> bool:
    """Without one, Python would start a text browser in the studio's own terminal."""
    names = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, names))


@contextlib.contextmanager
def opened(address: str) -> Iterator[None]:
    """The browser is sent to a private file that leads on, so that no process lists the token."""
    with tempfile.TemporaryDirectory(prefix="caid-") as folder:
        page = Path(folder, "studio.html")
        page.write_text(f'<meta http-equiv="refresh" content="0;url={html.escape(address)}">')
        if _has_a_screen():
            threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
        yield
