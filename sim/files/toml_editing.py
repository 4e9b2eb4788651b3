"""Changing what a TOML text says, and leaving its comments, its layout and its line ends alone.

A text is cut into statements, which are its headers and its assignments. Only those whose meaning
changes are written again, so a table may be spelt in any way that TOML allows.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from sim.files.rules_file import toml_value
from sim.files.toml_file import STRING_OR_COMMENT

Keys = tuple[str, ...]  # the way to a value, from the top of the text
_ABSENT = object()


@dataclass(frozen=True)
class _Statement:
    """Its text is `before + body + after`. The body of a blank line or a comment is empty."""

    before: str  # the indent, and an assignment's key and its equals sign
    body: str  # a header, or an assignment's value
    after: str  # any comment, and the line's end
    table: Keys  # that it opens, or that it is in
    key: Keys = ()  # of an assignment, within that table

    @property
    def text(self) -> str:
        return self.before + self.body + self.after

    @property
    def keys(self) -> Keys:
        return self.table + self.key

    @property
    def is_header(self) -> bool:
        return bool(self.body) and not self.key


def _keys_of(assignment: str) -> Keys:
    """The keys that lead to the only value, or the only table, of some TOML."""
    keys, table = [], tomllib.loads(assignment)
    while isinstance(table, dict) and table:
        ((key, table),) = table.items()
        keys.append(key)
    return tuple(keys)


def _masked(found: re.Match[str]) -> str:
    """Blanks for a comment and letters for a string, so that neither is taken for syntax."""
    return (" " if found[0].startswith("#") else "x") * len(found[0])


def _statements(text: str) -> Iterator[_Statement]:
    masked, start, table = STRING_OR_COMMENT.sub(_masked, text), 0, Keys()
    for line_end in re.finditer(r"\n|\Z", masked):
        own, bare = text[start : line_end.end()], masked[start : line_end.end()]
        if not own or bare.count("[") + bare.count("{") > bare.count("]") + bare.count("}"):
            continue  # the value goes on
        first, last, key = len(bare) - len(bare.lstrip()), len(bare.rstrip()), Keys()
        if bare.lstrip().startswith("["):
            table = _keys_of(own[first:last])
        elif assignment := re.match(r"[^=]*=[ \t]*", bare):
            first = assignment.end()
            key = _keys_of(f"{own[:first]}0")
        else:
            first = last = 0
        yield _Statement(own[:first], own[first:last], own[last:], table, key)
        start = line_end.end()


def _spelt(keys: Keys) -> str:
    return ".".join(key if re.fullmatch(r"[\w-]+", key, re.ASCII) else _value(key) for key in keys)


def _value(value: Any) -> str:
    if not isinstance(value, Mapping):
        return toml_value(value)
    pairs = ", ".join(f"{_spelt((key,))} = {_value(each)}" for key, each in value.items())
    return f"{{ {pairs} }}" if pairs else "{}"


def _at(table: Any, keys: Keys) -> Any:
    for key in keys:
        table = table.get(key, _ABSENT) if isinstance(table, Mapping) else _ABSENT
    return table


def _comments(text: str, line_end: str) -> str:
    """Each comment of a text, on a line of its own."""
    found = (each.rstrip("\r") for each in STRING_OR_COMMENT.findall(text))
    return "".join(each + line_end for each in found if each.startswith("#"))


def _changed(text: str, wanted: Mapping[str, Any], line_end: str) -> Iterator[str]:
    """The statements, with their new values. Of one that has none, only the comments are left."""
    old = tomllib.loads(text)
    for each in _statements(text):
        value = _at(wanted, each.keys)
        if not each.body or (each.is_header and isinstance(value, Mapping)):
            yield each.text
        elif value is _ABSENT or each.is_header:
            yield _comments(each.text, line_end)
        elif isinstance(value, Mapping) and not isinstance(_at(old, each.keys), Mapping):
            yield _comments(each.text, line_end)  # it is to be a table with a header
        elif _value(value) == _value(_at(old, each.keys)):
            yield each.text
        else:
            yield _comments(each.body, line_end) + replace(each, body=_value(value)).text


def _first_missing(have: Any, wanted: Mapping[str, Any], keys: Keys = ()) -> Keys | None:
    for key, value in wanted.items():
        if key not in have:
            return (*keys, key)
        if isinstance(value, Mapping) and (inner := _first_missing(have[key], value, (*keys, key))):
            return inner
    return None


def _with(text: str, keys: Keys, value: Any, line_end: str) -> str:
    """The text with one more value, or with the header of one more table."""
    text += "" if text.endswith("\n") or not text else line_end
    if isinstance(value, Mapping):
        return f"{text}{line_end}[{_spelt(keys)}]{line_end}"
    statements = list(_statements(text))
    opened = (each.table for each in statements if each.table == keys[: len(each.table)])
    table = max(opened, key=len, default=())
    own = [place for place, each in enumerate(statements, 1) if each.body and each.table == table]
    lines, place = [each.text for each in statements], max(own, default=0)
    lines.insert(place, f"{_spelt(keys[len(table) :])} = {_value(value)}{line_end}")
    return "".join(lines)


def rewritten(text: str, wanted: Mapping[str, Any]) -> str:
    """A text like this one, which parses as `wanted`."""
    line_end = "\r\n" if "\r\n" in text else "\n"
    text = "".join(_changed(text, wanted, line_end))
    while keys := _first_missing(tomllib.loads(text), wanted):
        text = _with(text, keys, _at(wanted, keys), line_end)
    return text


def renamed(text: str, keys: Keys, name: str) -> str:
    """The text with a new `name` for the table at `keys`, unless that lies in an inline table."""
    lines = []
    for each in _statements(text):
        if each.body and each.keys[: len(keys)] == keys:
            new = (*keys[:-1], name, *each.keys[len(keys) :])
            if each.is_header:
                each = replace(each, body=f"[{_spelt(new)}]")
            elif len(each.table) < len(keys):
                each = replace(each, before=f"{_spelt(new[len(each.table) :])} = ")
        lines.append(each.text)
    return "".join(lines)
