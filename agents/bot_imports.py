"""Running a bot's code as a package of its own, named after that code.

Its `import tuning` means `caid_bot_<hash>.tuning`. So two bots never share a module, an edit
makes a new package, and a worker needs no file.
"""

import builtins
import contextlib
import copyreg
import functools
import hashlib
import importlib
import importlib.abc
import importlib.util
import linecache
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import ModuleType
from typing import Any

from agents.bot_code import Code

PREFIX = "caid_bot_"
_MAIN = "__bot__"
_lock = threading.RLock()


class Package(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Finds and loads one bot's modules. Get one from `package_of`."""

    def __init__(self, code: Code) -> None:
        self._code, self._files = code, {code.file: code.source.encode(), **dict(code.modules)}
        place = ascii((code.folder, code.file, code.digest, code.names))
        self._name = PREFIX + hashlib.sha256(place.encode()).hexdigest()[:12]
        self._names = {name: f"{self._name}.{path}" for name, path in code.names}
        self._importlib = ModuleType("importlib")
        vars(self._importlib).update(
            import_module=self._import_module, __getattr__=functools.partial(getattr, importlib)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return package_of, (self._code,)

    def main(self) -> ModuleType:
        return importlib.import_module(f"{self._name}.{_MAIN}")

    def make_portable(self, kind: type) -> None:
        """Have its instances carry the code, since no other process could import their class."""
        if kind.__module__.startswith(self._name):
            copyreg.pickle(kind, self._reduce_instance)

    def _reduce_instance(self, instance: object) -> Any:
        reduced = instance.__reduce_ex__(4)
        if isinstance(reduced, str):
            return reduced
        # The package is unpickled first, so that the class and the state can then be found.
        return _rebuild, (self, *reduced[:2]), *reduced[2:]

    @contextlib.contextmanager
    def folder_on_path(self) -> Iterator[None]:
        """For what a library imports on a bot's behalf, such as the class of a pickled model."""
        folder = self._code.folder
        with _lock:
            if folder in sys.path:
                yield
                return
            before = len(sys.modules)
            sys.path.append(folder)
            try:
                yield
            finally:
                with contextlib.suppress(ValueError):
                    sys.path.remove(folder)
                if len(sys.modules) > before:
                    _forget(list(sys.modules)[before:], folder)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        top, _, rest = name.partition(".")
        if top != self._name:
            return None
        stem = rest.replace(".", "/")
        for file in [self._code.file] if rest == _MAIN else [f"{stem}/__init__.py", f"{stem}.py"]:
            if file in self._files:
                spec = ModuleSpec(name, self, origin=f"{self._code.folder}/{file}")
                spec.loader_state, spec.has_location = file, True
                if file == f"{stem}/__init__.py":
                    spec.submodule_search_locations = [f"{self._code.folder}/{stem}"]
                return spec
        if rest and not any(file.startswith(f"{stem}/") for file in self._files):
            return None
        return ModuleSpec(name, self, is_package=True)

    def exec_module(self, module: ModuleType) -> None:
        spec = module.__spec__
        if spec is None or spec.origin is None:
            return  # a folder without an __init__.py
        file = spec.loader_state
        source = (
            self._code.source
            if file == self._code.file
            else importlib.util.decode_source(self._files[file])
        )
        if self._names:
            vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
        linecache.cache[spec.origin] = (len(source), None, source.splitlines(True), spec.origin)
        exec(compile(source, spec.origin, "exec"), vars(module))

    def get_resource_reader(self, name: str) -> Any:
        """Data files stay on the disk, where `importlib.resources` finds them."""
        file = sys.modules[name].__file__ or ""
        return SourceFileLoader(name, file).get_resource_reader(name)

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> ModuleType:
        top, dot, rest = name.partition(".")
        # Compiled code, such as pickle's, passes an empty list and then looks in sys.modules.
        if level or top not in self._names or fromlist == []:
            module = builtins.__import__(name, globals, locals, fromlist, level)
            return self._importlib if module is importlib else module
        module = builtins.__import__(self._names[top] + dot + rest, fromlist=fromlist)
        return module if fromlist else sys.modules[self._names[top]]

    def _import_module(self, name: str, package: str | None = None) -> ModuleType:
        top, dot, rest = importlib.util.resolve_name(name, package).partition(".")
        return importlib.import_module(self._names.get(top, top) + dot + rest)


@functools.cache
def package_of(code: Code) -> Package:
    package = Package(code)
    sys.meta_path.insert(0, package)
    return package


def _rebuild(_: Package, make: Callable[..., object], arguments: tuple[Any, ...]) -> object:
    return make(*arguments)


def _forget(names: list[str], folder: str) -> None:
    """Drop the modules that came from a folder, so that nobody else is handed them."""
    for name in names:
        file = str(getattr(sys.modules.get(name), "__dict__", {}).get("__file__"))
        start = f"{folder}/{name.partition('.')[0]}"
        if file.replace("\\", "/").startswith((f"{start}.", f"{start}/")):
            del sys.modules[name]
