"""A house rule's file. It is code, so it runs only once the user has agreed to its contents."""

import ast
import contextlib
import functools
import hashlib
import os
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from sim.errors import InputError
from sim.files.paths import user_path
from sim.house.declarations import Declarations
from sim.house.declaring import HouseRule
from sim.text import decode, read_bytes

KEY = "house_rules"
_MODULES = ("sim", "math", "typing")  # any other could change without the file's changing


@dataclass
class _Consent:
    """Of the user of this process."""

    digests: set[str] = field(default_factory=set)
    named: dict[Path, bool] = field(default_factory=dict)  # with whether each has been needed
    ask: Callable[[str], bool] | None = None  # given a path, if someone can answer


CONSENT = _Consent()


class Mentioned(str):
    """A path as a file gives it. Unlike one that the user types, it agrees to nothing."""

    folder = Path()


def mentioned(value: Any, folder: Path) -> Any:
    """The value that a file in that folder gives to `house_rules`, or a list of such values."""
    if isinstance(value, list):
        return [mentioned(each, folder) for each in value]
    if isinstance(value, str):
        value = Mentioned(value)
        value.folder = folder
    return value


def digest_of(source: str) -> str:
    return hashlib.sha256(source.encode(errors="replace")).hexdigest()[:16]


def _read(path: Path) -> str:
    return decode(read_bytes(path), path)


def trust_house_rule(path: str | os.PathLike[str]) -> None:
    """Agree to run the house rule at `path`, wherever a file or a folder names the same contents.

    That lasts until Python exits, and follows your edits to the file.

    Example:
        trust_house_rule("docs/examples/house_rules/gold.py")
    """
    _read(path := user_path(path).absolute())
    CONSENT.named.setdefault(path, False)


def _is_agreed(digest: str) -> bool:
    if digest in CONSENT.digests:
        return True
    for path in CONSENT.named:
        with contextlib.suppress(InputError):
            if digest_of(_read(path)) == digest:
                CONSENT.digests.add(digest)
                CONSENT.named[path] = True
    return digest in CONSENT.digests


def _need_consent(source: str, path: str) -> None:
    if not (_is_agreed(digest_of(source)) or (CONSENT.ask and CONSENT.ask(path))):
        raise InputError(
            "{path} is a house rule, which is a program, so it was not run. Read it. If you trust "
            "it, give --house-rule with its path, or call sim.trust_house_rule in Python.",
            path=path,
        )
    CONSENT.digests.add(digest_of(source))


def mistake(path: str, line: int | None, problem: object) -> InputError:
    if line is None:
        return InputError("{path}: {problem}", path=path, problem=problem)
    return InputError("{path}, line {line}: {problem}", path=path, line=line, problem=problem)


def _problem(error: BaseException) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        cause = first.get("ctx", {}).get("error")
        return str(cause) if cause else f"{first['loc'][0]}: {first['msg']}."
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"


def _check_imports(tree: ast.Module, path: str) -> None:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            is_plain = isinstance(node, ast.Import)
            names = [each.name for each in node.names] if is_plain else [str(node.module)]  # type: ignore[union-attr]
            if not set(names) <= set(_MODULES):
                problem = InputError("a house rule is one file, and imports only sim and math.")
                raise mistake(path, node.lineno, problem)


@functools.lru_cache(maxsize=64)
def executed(source: str, path: str) -> tuple[HouseRule, dict[str, Any]]:
    """The rule that a file makes, and all the names that it defines. It asks no consent."""
    try:
        tree = ast.parse(source, path)
        code = compile(tree, path, "exec")
    except SyntaxError as error:
        raise mistake(path, error.lineno, f"{error.msg}.") from None
    _check_imports(tree, path)
    names: dict[str, Any] = {"__name__": __name__}
    try:
        exec(code, names)
        rules = {each for each in names.values() if isinstance(each, HouseRule)}
        if len(rules) != 1:
            raise InputError('it must make one rule, as in rule = HouseRule("Gold").')
        (rule,) = rules
        rule._declared.check_names()
    except (Exception, SystemExit) as error:
        lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == path]
        raise mistake(path, lines[-1] if lines else None, _problem(error)) from None
    return rule, names


@dataclass(frozen=True)
class HouseFile:
    """Two are the same rule if they have the same contents, whatever their names."""

    source: str
    declared: Declarations = field(compare=False)
    path: str = field(compare=False)

    def __str__(self) -> str:
        return self.path

    def __repr__(self) -> str:
        return repr(self.path)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker takes its consent from the process that sends it work."""
        return _received, (self.source, self.declared, self.path, self.may_run)

    @property
    def digest(self) -> str:
        return digest_of(self.source)

    @property
    def may_run(self) -> bool:
        """Without asking anyone."""
        return _is_agreed(self.digest)

    def need_consent(self) -> None:
        _need_consent(self.source, self.path)


def _received(source: str, declared: Declarations, path: str, may_run: bool) -> HouseFile:
    if may_run:
        CONSENT.digests.add(digest_of(source))
    return HouseFile(source, declared, path)


def _house_file(value: Any) -> HouseFile:
    if isinstance(value, HouseFile):
        return value
    path = user_path(value, value.folder if isinstance(value, Mentioned) else None)
    source = _read(path)
    if isinstance(value, Mentioned):
        _need_consent(source, str(path))
    _is_agreed(digest_of(source))  # so that a flag that names it too counts as needed
    CONSENT.digests.add(digest_of(source))
    return HouseFile(source, executed(source, str(path))[0]._declared, path.as_posix())


def house_files(value: Any) -> tuple[HouseFile, ...]:
    """Those that a value of `house_rules` names. One that is named twice counts once."""
    is_a_list = isinstance(value, list | tuple)
    if not (is_a_list and all(isinstance(each, str | os.PathLike | HouseFile) for each in value)):
        raise InputError('house_rules must be a list of files, as in house_rules = ["gold.py"].')
    return tuple(dict.fromkeys(map(_house_file, value)))
