"""Finding what a bot is made of: its file, the modules beside it and the data that it reads."""

import functools
import hashlib
import os
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.machinery import PathFinder
from modulefinder import ModuleFinder
from pathlib import Path
from types import CodeType

from sim.errors import InputError
from sim.text import decode, read_bytes

_OURS = ("sim", "agents", "experiments")
OUR_FOLDERS = [Path(__file__).parent.with_name(name) for name in _OURS]
SITES = ("site-packages", "dist-packages")
_MOST_BYTES = 20_000_000  # they are sent with every chunk


@dataclass(frozen=True)
class Code:
    """Text and bytes only, so that it means the same on any machine."""

    folder: str
    file: str
    modules: tuple[tuple[str, bytes], ...]  # by their path from the folder, its own file too
    data: tuple[tuple[str, str], ...] = ()  # a hash of each file there that making it reads

    @classmethod
    def read(cls, path: Path) -> "Code":
        folder = Path(os.path.abspath(path)).parent
        source = decode(read_bytes(path), path).encode()
        modules, unread = {path.name: source}, [source]
        while unread:
            for file in filter(Path.is_file, _imported_files(unread.pop(), folder)):
                if (name := file.relative_to(folder).as_posix()) not in modules:
                    modules[name] = file.read_bytes().replace(b"\r\n", b"\n")
                    unread.append(modules[name])
            if sum(map(len, modules.values())) > _MOST_BYTES:
                raise InputError(
                    "the modules beside it come to over {size} MB. Install the large ones as "
                    "packages.",
                    size=_MOST_BYTES // 10**6,
                )
        return cls(folder.as_posix(), path.name, tuple(sorted(modules.items())))

    @functools.cached_property
    def digest(self) -> str:
        """Of a single file, it is that of the file alone, as stored folders have it."""
        modules = dict(self.modules)
        digest = hashlib.sha256(modules.pop(self.file))
        for name, source in modules.items():
            digest.update(f"\0{name!a}\0{len(source)}\0".encode() + source)
        for file in self.data:
            digest.update(ascii(file).encode())
        return digest.hexdigest()[:16]

    def mentions(self, text: str) -> bool:
        return any(text.encode() in source for _, source in self.modules)

    def owns(self, file: Path) -> bool:
        """Whether it is in the bot's folder, and is no part of a library or a hidden cache."""
        if not file.is_relative_to(self.folder) or any(map(file.is_relative_to, OUR_FOLDERS)):
            return False
        folders = file.relative_to(self.folder).parent.parts
        return not any(name.startswith(".") or name in SITES for name in folders)


def _imported_files(source: bytes, folder: Path) -> Iterator[Path]:
    """Each module beside the bot that this source imports, and the whole of each such package."""
    try:
        with warnings.catch_warnings(action="ignore"):
            names = set(_imported_names(compile(source, "", "exec")))
    except (SyntaxError, ValueError, RecursionError):
        return  # it fails when it is imported, if ever
    if b"import_module" in source or b"__import__" in source:  # which could import any of them
        names |= {file.stem for file in folder.glob("*.py")}
        names |= {file.parent.name for file in folder.glob("*/__init__.py")}
    for name in names:
        if name.isidentifier() and not _is_installed(name):
            yield from folder.glob(f"{name}.py")
            yield from folder.glob(f"{name}/**/[!.]*.py")


def _imported_names(code: CodeType) -> Iterator[str]:
    """Top-level names, from functions too."""
    for kind, arguments in ModuleFinder().scan_opcodes(code):
        if kind != "store":
            members, module = arguments[-2:]
            yield from [module.partition(".")[0]] if module else members
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _imported_names(constant)


def _is_installed(name: str) -> bool:
    """The rest of `sys.path` does not count: it may well hold another bot's folder."""
    if name in sys.stdlib_module_names or name in _OURS:
        return True
    spec = PathFinder.find_spec(name, [entry for entry in sys.path if str(entry).endswith(SITES)])
    return spec is not None and spec.origin is not None
