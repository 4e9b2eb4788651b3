"""Running kernels as plain Python, so that a debugger reaches them.

Compiled code widens a small integer as it reads it, and numpy does not: `1 << party` would
overflow. So kernels get their arrays behind wrappers that hand out Python's own numbers.
"""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np

F = TypeVar("F", bound=Callable[..., Any])


def _wrapped(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return _Record(value) if value.dtype.names and not value.ndim else _Array(value)
    if isinstance(value, tuple):
        return tuple(map(_wrapped, value))
    # A key keeps its type, since random draws rely on its wrapping round.
    is_number = isinstance(value, np.generic) and not isinstance(value, np.uint64)
    return value.item() if is_number else value


class _Array:
    def __init__(self, data: np.ndarray) -> None:
        self._data, self._of_numbers = data, not data.dtype.names
        self._records: dict[int, _Record] = {}

    def __len__(self) -> int:
        return len(self._data)

    def __getitem__(self, where: Any) -> Any:
        if self._of_numbers and self._data.ndim == (len(where) if type(where) is tuple else 1):
            return _Array(self._data[where]) if type(where) is slice else self._data.item(where)
        if self._of_numbers or isinstance(where, slice):
            return _wrapped(self._data[where])
        if where not in self._records:
            self._records[where] = _Record(self._data[where, ...])
        return self._records[where]

    def __setitem__(self, where: Any, value: Any) -> None:
        self._data[where] = value._data if isinstance(value, _Record) else value

    def __repr__(self) -> str:
        return repr(self._data)


class _Record:
    """`data` is an array of no dimensions, so that each of its fields is a view."""

    def __init__(self, data: np.ndarray) -> None:
        fields = {name: data[name] for name in data.dtype.names or ()}
        parts = {name: _wrapped(f) for name, f in fields.items() if f.ndim or f.dtype.names}
        vars(self).update(parts, _data=data, _fields=fields)

    def __getattr__(self, name: str) -> Any:
        if (field := self._fields.get(name)) is None:
            raise AttributeError(name)
        return field[()] if field.dtype.kind == "u" and field.itemsize == 8 else field.item()

    def __setattr__(self, name: str, value: Any) -> None:
        self._fields[name][()] = value._data if isinstance(value, _Record) else value

    def __dir__(self) -> list[str]:
        return list(self._fields)

    def __repr__(self) -> str:
        return repr(self._data)


def interpreted(function: F) -> F:
    @functools.wraps(function)
    def run(*arguments: Any) -> Any:
        with np.errstate(over="ignore"):
            return function(*_wrapped(arguments))

    return cast(F, run)
