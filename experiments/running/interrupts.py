"""Starting a worker that Ctrl-C cannot catch before it is ready. The parent answers for both."""

import contextlib
import ctypes
import signal
import sys
import threading
from collections.abc import Iterator
from multiprocessing import resource_tracker


def shielding_children(method: str) -> contextlib.AbstractContextManager[None]:
    return _blocked(method) if hasattr(signal, "pthread_sigmask") else _ignored()


@contextlib.contextmanager
def _blocked(method: str) -> Iterator[None]:
    """A child inherits the mask, and the parent gets its Ctrl-C afterwards."""
    if method != "fork":
        resource_tracker.ensure_running()  # starting it later would unblock the signal
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)


@contextlib.contextmanager
def _ignored() -> Iterator[None]:
    """Windows has no mask, but a child inherits being deaf. So, for an instant, is the parent."""
    with contextlib.ExitStack() as stack:
        previous = signal.getsignal(signal.SIGINT)
        if previous is not None and threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, signal.SIGINT, previous)
            signal.signal(signal.SIGINT, signal.SIG_IGN)
        if sys.platform == "win32" and hasattr(ctypes, "windll"):
            set_ignoring = ctypes.windll.kernel32.SetConsoleCtrlHandler
            stack.callback(set_ignoring, None, False)
            set_ignoring(None, True)
        yield
