"""Finding all the code that a bot plays with: its file, and the modules beside it."""

import ast
import functools
import hashlib
import re
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.machinery import PathFinder
from pathlib import Path

from sim.errors import InputError
from sim.text import decode, read_bytes

_OURS = ("sim", "agents", "experiments")
_IMPORTERS = ("import_module", "__import__")
_ANY = "*"  # a module whose name is only known as the bot plays
_FILE = re.compile(r"(\w[\w/-]*\.py)(:\w+(:\S*)?)?")
_SUBFOLDER = re.compile(r"\.?/?(\w[\w/-]{0,200})")
_MOST_BYTES = 20_000_000  # they are sent with every chunk


@dataclass(frozen=True)
class Code:
    """Text and bytes only, so that it means the same on any machine."""

    folder: str
    file: str
    source: str
    modules: tuple[tuple[str, bytes], ...]  # by their path from the folder
    names: tuple[tuple[str, str], ...]  # what `import` asks for, and its dotted path from there

    @classmethod
    def read(cls, path: Path) -> "Code":
        source, folder = decode(read_bytes(path), path), path.absolute().parent
        modules, names = {path.name: source.encode()}, dict[str, str]()
        unread, roots, size = [path.name], [folder], 0
        while unread:
            file = unread.pop()
            tree = _parsed(modules[file])
            found = [*_named_files(tree, folder)]
            if b"sys.path" in modules[file]:
                roots = [*_named_folders(tree, folder), *roots]
            for name, relative in _imports(tree, folder, depth=file.count("/")):
                if relative:
                    found += _files(folder, name)
                elif name not in names and (root := _root_of(name, roots)):
                    found += _files(root, name)
                    names[name] = ".".join((root / name).relative_to(folder).parts)
            for each in found:
                if (key := each.relative_to(folder).as_posix()) not in modules:
                    modules[key] = _contents(each)
                    unread.append(key)
                    size += len(modules[key])
                if size > _MOST_BYTES:
                    raise InputError(
                        f"the modules beside it come to over {_MOST_BYTES // 10**6} MB, at {key}. "
                        "Install the large ones as packages."
                    )
        del modules[path.name]
        beside = tuple(sorted(modules.items()))
        return cls(folder.as_posix(), path.name, source, beside, tuple(sorted(names.items())))

    @functools.cached_property
    def digest(self) -> str:
        """Of a single file, it is that of the file alone, as stored folders have it."""
        digest = hashlib.sha256(self.source.encode())
        for name, data in self.modules:
            digest.update(f"\0{name!a}\0{len(data)}\0".encode() + data)
        return digest.hexdigest()[:16]

    @property
    def makes_agents(self) -> bool:
        return any(b"make_agent" in source for source in self._sources())

    def words(self) -> set[str]:
        """All that it has in quotes, up to any colon."""
        texts = (text for source in self._sources() for text in _texts(_parsed(source)))
        return {text.partition(":")[0].strip() for text in texts}

    def _sources(self) -> list[bytes]:
        return [self.source.encode(), *(data for _, data in self.modules)]


def _contents(path: Path) -> bytes:
    try:
        return path.read_bytes().replace(b"\r\n", b"\n")
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from None


def _parsed(source: bytes) -> ast.AST:
    """A file that does not parse names nothing. It fails when it is imported, if ever."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return ast.Module([], [])


def _texts(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


def _named_files(tree: ast.AST, folder: Path) -> Iterator[Path]:
    """Python files that it names in quotes, as another bot is named."""
    for text in _texts(tree):
        if len(text) < 200 and (match := _FILE.fullmatch(text)) and (folder / match[1]).is_file():
            yield folder / match[1]


def _named_folders(tree: ast.AST, folder: Path) -> Iterator[Path]:
    """Subfolders that it names in quotes, as when it puts "lib" on `sys.path`."""
    for text in _texts(tree):
        if (match := _SUBFOLDER.fullmatch(text)) and (folder / match[1]).is_dir():
            yield folder / match[1]


def _imports(tree: ast.AST, folder: Path, depth: int) -> Iterator[tuple[str, bool]]:
    """Top-level names, each with whether it is imported relatively. Functions count too."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((alias.name.partition(".")[0], False) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level in (0, depth + 1):
            names = [node.module] if node.module else [alias.name for alias in node.names]
            yield from ((name.partition(".")[0], node.level > 0) for name in names)
        elif isinstance(node, ast.Call) and (name := _imported_by(node)):
            yield from ((each, False) for each in (_all_names(folder) if name == _ANY else [name]))


def _imported_by(call: ast.Call) -> str | None:
    if getattr(call.func, "attr", getattr(call.func, "id", None)) not in _IMPORTERS:
        return None
    match call.args:
        case [ast.Constant(str(name)), *_]:
            return name.partition(".")[0]
        case [ast.JoinedStr([ast.Constant(str(start)), *_]), *_] if "." in start:
            return start.partition(".")[0]
    return _ANY


def _all_names(folder: Path) -> list[str]:
    packages = (path.parent.name for path in folder.glob("*/__init__.py"))
    return [*(path.stem for path in folder.glob("*.py")), *packages]


def _root_of(name: str, roots: list[Path]) -> Path | None:
    return None if _is_installed(name) else next((r for r in roots if _files(r, name)), None)


def _is_installed(name: str) -> bool:
    """The rest of `sys.path` does not count: it may well hold another bot's folder."""
    if name in sys.stdlib_module_names or name in _OURS:
        return True
    sites = [entry for entry in sys.path if str(entry).endswith(("site-packages", "dist-packages"))]
    spec = PathFinder.find_spec(name, sites)
    return spec is not None and spec.origin is not None


def _files(folder: Path, name: str) -> list[Path]:
    """A module, or the whole of a package, in Python's own order of preference."""
    if not name.isidentifier():
        return []
    package, module = folder / name, folder / f"{name}.py"
    if module.is_file() and not (package / "__init__.py").is_file():
        return [module]
    return [
        path
        for path in package.rglob("*.py")
        if path.is_file() and not any(p.startswith(".") for p in path.relative_to(package).parts)
    ]
