"""A figure along one setting, or over two, with every other setting held still."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from experiments.plan.model import Outline
from experiments.plan.study_file import variant_name
from experiments.reporting.charts import Point, curves, heat_map, wrapped
from experiments.reporting.content import Chart
from experiments.words.say import Words
from sim.errors import InputError, unknown
from sim.files.rules_file import toml_value
from sim.rules import Rules

Points = Callable[[str], Mapping[str, Point]]  # of a variant, by subject

_LIMITS = {key for key, about in Rules.about().items() if about.is_limit}


class Slice:
    """The largest set of variants that differ only in `keys`, among those that match `where`."""

    def __init__(
        self, say: Words, outline: Outline, keys: Sequence[str], where: Mapping[str, Any]
    ) -> None:
        self._say, self._keys, rows = say, keys, outline.differences()
        varied = list(next(iter(rows.values())))
        if fixed := [key for key in (*keys, *where) if key not in varied]:
            problem = unknown("setting", fixed[0], varied)
            raise InputError(f"{problem} It must differ between variants.")
        others = [key for key in varied if key not in keys]
        groups: dict[tuple[Any, ...], dict[tuple[Any, ...], str]] = defaultdict(dict)
        for name, row in rows.items():
            if all(toml_value(row[key]) == toml_value(value) for key, value in where.items()):
                group = groups[tuple(row[key] for key in others)]
                group.setdefault(tuple(row[key] for key in keys), name)
        if not groups:
            raise InputError(f"where: no variant has {variant_name(dict(where))}.")
        held, self._variants = max(groups.items(), key=lambda group: len(group[1]))
        stated = zip(others, held, strict=True)
        self._held = variant_name({key: value for key, value in stated if value is not None})

    def _caption(self, text: str) -> str:
        return f"{text} ({self._held})" if self._held else text

    def _labels(self, place: int) -> dict[Any, str]:
        """Of one key's values, in order. No limit is more than any limit."""
        say, is_limit = self._say, self._keys[place] in _LIMITS
        values = list(dict.fromkeys(each[place] for each in self._variants))
        if all(isinstance(each, int) for each in values):
            values.sort(key=lambda value: (is_limit and not value, value))
        texts = {each: each if isinstance(each, str) else toml_value(each) for each in values}
        if is_limit and 0 in texts:
            texts[0] = say("0 (no limit)")
        return {value: wrapped(text, 12) for value, text in texts.items()}

    def curve(self, name: str, caption: str, points: Points, unit: str) -> list[Chart]:
        """Along the first key, with a line for each value of the second, and each subject."""
        say, labels = self._say, self._labels(0)
        is_a_scale = all(type(each) is int for each in labels) and list(labels) == sorted(labels)
        places = {value: value if is_a_scale else i for i, value in enumerate(labels)}
        series: dict[str, dict[int, Point]] = defaultdict(dict)
        for (x, *by), variant in self._variants.items():
            line = variant_name(dict(zip(self._keys[1:], by, strict=True)))
            for subject, point in points(variant).items():
                series[", ".join(filter(None, (line, subject)))][places[x]] = point
        ticks = {places[value]: text for value, text in labels.items()}
        return curves(say, name, self._caption(caption), series, self._keys[0], unit, labels=ticks)

    def heat_map(self, name: str, caption: str, points: Points, unit: str) -> list[Chart]:
        across, down = self._labels(0), self._labels(1)
        values = np.full((len(down), len(across), 3), np.nan)
        for (x, y), variant in self._variants.items():
            if len(found := points(variant)) > 1:
                raise InputError(f"{name} has several subjects. Choose one of {', '.join(found)}.")
            for point in found.values():
                values[list(down).index(y), list(across).index(x)] = point
        sides = (self._keys[0], list(across.values())), (self._keys[1], list(down.values()))
        chart = heat_map(self._say, name, self._caption(caption), values, *sides, unit)
        return [chart] if np.isfinite(values).any() else []
