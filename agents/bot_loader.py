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
import importlib.util
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from agents.bot_code import Code

PREFIX = "caid_bot_"
_MAIN = "__bot__"
_path_lock = threading.RLock()


class _Loader(SourceFileLoader):
    """Runs the source that it is handed. `__file__` still leads to the data beside it."""

    def __init__(self, name: str, path: str, source: str | bytes, importer: Any) -> None:
        super().__init__(name, path)
        self._source, self._importer = source, importer

    def get_code(self, name: str) -> CodeType:
        return compile(self._source, self.path, "exec")

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._importer}
        super().exec_module(module)


class Package:
    """Finds one bot's modules."""

    def __init__(self, code: Code, name: str) -> None:
        self._code, self._name, self._files = code, PREFIX + name, dict(code.modules)
        beside = self._files.keys() - {code.file}
        self._own = {file.partition("/")[0].removesuffix(".py") for file in beside}
        self._importlib = ModuleType("importlib")
        vars(self._importlib).update(
            import_module=self._import_module, __getattr__=functools.partial(getattr, importlib)
        )
        sys.meta_path.insert(0, self)

    def __reduce__(self) -> tuple[Any, ...]:
        return package_of, (self._code,)

    def close(self) -> None:
        sys.meta_path.remove(self)
        for name in [name for name in sys.modules if name.startswith(self._name)]:
            del sys.modules[name]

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
                loader = _Loader(name, origin, text, self._import)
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
    place = ascii((code.folder, code.file, code.digest))
    return Package(code, hashlib.sha256(place.encode()).hexdigest()[:12])


def _rebuild(_: Package, make: Callable[..., object], arguments: tuple[Any, ...]) -> object:
    return make(*arguments)
