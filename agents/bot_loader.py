"""Running a bot's code as a package of its own, named after that code.

Its `import tuning` means `caid_bot_<hash>.tuning`. So two bots never share a module, an edit
makes a new package, and a worker needs no file. What its modules keep lasts as long as they do,
and so does the package's record of the files that they read.
"""

import builtins
import contextlib
import copyreg
import functools
import hashlib
import importlib
import importlib.util
import inspect
import os
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any

from agents.bot_code import Code
from agents.bot_reads import CHANGED, IMPORTED, Reads, listen

PREFIX = "caid_bot_"
_MAIN = "__bot__"
_path_lock = threading.RLock()
RUNNING: ContextVar["Package | None"] = ContextVar("running", default=None)


class _Loader(SourceFileLoader):
    """Runs the source that it is handed. `__file__` still leads to the data beside it."""

    def __init__(self, name: str, path: str, source: str | bytes, package: "Package") -> None:
        super().__init__(name, path)
        self._source, self.package = source, package

    def get_code(self, name: str) -> CodeType:
        return compile(self._source, self.path, "exec")

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": self.package._import}
        super().exec_module(module)


class Package:
    """Finds one bot's modules. `outer` is the package of the bot that made this one, if any."""

    def __init__(self, code: Code, name: str, outer: "Package | None" = None) -> None:
        _listen()
        self._code, self._name, self._files = code, PREFIX + name, dict(code.modules)
        self.outer, self.reads = outer or self, Reads(code.folder)
        self._inner: dict[Code, Package] = {}
        self._runs: set[str] = set()
        beside = self._files.keys() - {code.file}
        self._own = {file.partition("/")[0].removesuffix(".py") for file in beside}
        self._importlib = ModuleType("importlib")
        vars(self._importlib).update(
            import_module=self._import_module, __getattr__=functools.partial(getattr, importlib)
        )
        sys.meta_path.insert(0, self)

    def __reduce__(self) -> tuple[Any, ...]:
        if self.outer is not self:
            return self.outer.inner, (self._code,)
        return package_of, (self._code,)

    def inner(self, code: Code) -> "Package":
        """A bot that this one makes is imported for it alone, so that its reads count here."""
        with _path_lock:
            if code not in self._inner:
                name = f"{self._name.removeprefix(PREFIX)}_{_name_of(code)}"
                self._inner[code] = Package(code, name, self)
            return self._inner[code]

    def begin(self, run: str) -> Reads:
        """Each run imports it anew, since a module keeps whatever it found in the last one."""
        with _path_lock:
            if run not in self._runs:
                self._runs.add(run)
                self.forget()
            return self.reads

    def refreshed(self) -> "Package":
        """Outside a run, it is imported anew only when a file that it read has changed."""
        if CHANGED in self.reads.hashes().values():
            self.forget()
        return self

    def forget(self) -> None:
        """Drop its modules, and those that bots have imported from elsewhere, but no library."""
        with _path_lock:
            self.reads = Reads(self._code.folder)
            spent = _made_only_of(IMPORTED) if IMPORTED else set()
            IMPORTED.clear()
            for name in list(sys.modules):
                if name.startswith(self._name) or name.partition(".")[0] in spent:
                    del sys.modules[name]

    def close(self) -> None:
        for package in (self, *self._inner.values()):
            sys.meta_path.remove(package)
        self.forget()

    def main(self) -> ModuleType:
        return importlib.import_module(f"{self._name}.{_MAIN}")

    def make_portable(self, kind: type) -> None:
        """Have its instances carry the code, since no other process could import their class."""
        if kind.__module__.startswith(self._name):
            copyreg.pickle(kind, self._reduce_instance)

    def _reduce_instance(self, instance: object) -> Any:
        make, arguments, *state = tuple(instance.__reduce_ex__(4))
        # The package is unpickled first, so that the class and the state can then be found.
        return _rebuild, (self, make, arguments), *state

    @contextlib.contextmanager
    def folder_on_path(self) -> Iterator[None]:
        """For what a library imports on a bot's behalf, such as the class of a pickled model."""
        with _path_lock:
            before = len(sys.modules)
            sys.path.append(self._code.folder)
            try:
                yield
            finally:
                del sys.path[-1 - sys.path[::-1].index(self._code.folder)]
                for name, module in list(sys.modules.items())[before:]:
                    file = Path(getattr(module, "__file__", None) or "")
                    if self._code.owns(file) and not name.startswith(PREFIX):
                        del sys.modules[name]  # so that no other bot is handed it

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        top, _, rest = name.partition(".")
        if top != self._name:
            return None
        stem = rest.replace(".", "/")
        for file in [self._code.file] if rest == _MAIN else [f"{stem}/__init__.py", f"{stem}.py"]:
            if file in self._files:
                origin, source = f"{self._code.folder}/{file}", self._files[file]
                # The bot's own file was decoded on reading, whatever its `coding` line says.
                text = source.decode() if file == self._code.file else source
                loader = _Loader(name, origin, text, self)
                return importlib.util.spec_from_file_location(name, origin, loader=loader)
        is_folder = not rest or any(file.startswith(f"{stem}/") for file in self._files)
        return ModuleSpec(name, None, is_package=True) if is_folder else None

    def _full_name(self, name: str) -> str:
        return f"{self._name}.{name}" if name.partition(".")[0] in self._own else name

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> ModuleType:
        # Compiled code, such as pickle's, passes an empty list and then looks in sys.modules.
        if level or self._full_name(name) == name or fromlist == []:
            module = builtins.__import__(name, globals, locals, fromlist, level)
            return self._importlib if module is importlib else module
        module = builtins.__import__(self._full_name(name), fromlist=fromlist)
        return module if fromlist else sys.modules[self._full_name(name.partition(".")[0])]

    def _import_module(self, name: str, package: str | None = None) -> ModuleType:
        return importlib.import_module(self._full_name(name), package)


@functools.cache
def package_of(code: Code) -> Package:
    return Package(code, _name_of(code))


def package_for_caller(code: Code) -> Package:
    """The package for a bot that another bot, or the user's own program, asks for."""
    outer = _running()
    return outer.inner(code) if outer else package_of(code).refreshed()


def _name_of(code: Code) -> str:
    place = ascii((code.folder, code.file, code.digest))
    return hashlib.sha256(place.encode()).hexdigest()[:12]


def _made_only_of(files: set[str]) -> set[str]:
    """Top-level modules. One that has a compiled part, or was there before, must stay."""
    sources = defaultdict(set)
    for name, module in list(sys.modules.items()):
        if isinstance(file := inspect.getattr_static(module, "__file__", None), str):
            sources[name.partition(".")[0]].add(os.path.abspath(file))
    return {name for name, its in sources.items() if its <= files}


def _running() -> Package | None:
    """In a thread that a bot has started, only the stack tells whose code runs."""
    package = RUNNING.get()
    frame: FrameType | None = sys._getframe()
    while package is None and frame:
        if isinstance(loader := frame.f_globals.get("__loader__"), _Loader):
            package = loader.package
        frame = frame.f_back
    return package.outer if package else None


@functools.cache
def _listen() -> None:
    listen(lambda: package.reads if (package := _running()) else None)


def _rebuild(_: Package, make: Callable[..., object], arguments: tuple[Any, ...]) -> object:
    return make(*arguments)
