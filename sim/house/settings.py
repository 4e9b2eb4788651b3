"""The settings that house rules add to the `Rules`, and what becomes of them when those change."""

from collections.abc import Mapping
from typing import Any

from pydantic import StrictBool

from sim import packers
from sim.declared.dials import dials_of
from sim.declared.forms import flag
from sim.declared.options import EFFECTS, effects_setting
from sim.house.combined import Combined
from sim.house.declarations import Setting
from sim.house.files import KEY, house_files
from sim.settings import OTHER, number

_EFFECTS = "super_joker_effects"


def _field(setting: Setting) -> tuple[Any, Any]:
    says, zero = (each.replace("{value}", "{count}") for each in (setting.says, setting.zero))
    if isinstance(setting.default, bool):
        words = {False: zero, True: says}
        return StrictBool, flag(setting.default, setting.label, says=words, pack=packers.elsewhere)
    about = {"says": {0: zero, OTHER: says}, "pack": packers.elsewhere}
    return int, number(setting.default, setting.low, setting.high, setting.label, **about)


def fields_of(combined: Combined) -> dict[str, Any]:
    """For pydantic's `create_model`."""
    fields = {name: _field(setting) for name, setting in combined.settings.items()}
    for effect in combined.effects[len(EFFECTS) :]:
        fields |= dials_of(effect)
    names = tuple(each.name for each in combined.effects)
    return fields | {_EFFECTS: (tuple[str, ...], effects_setting(names))}


def carried_over(values: Mapping[str, Any], house_rules: Any) -> dict[str, Any]:
    """These settings under other house rules. A rule brings and takes away its own."""
    old, new = (Combined(house_files(each)) for each in (values[KEY], house_rules))
    gone = fields_of(old).keys() - fields_of(new).keys()
    kept = {key: value for key, value in values.items() if key not in gone}
    if isinstance(effects := values[_EFFECTS], list | tuple):
        was, now = ([each.name for each in combined.effects] for combined in (old, new))
        left = [each for each in effects if each in now or each not in was]
        kept[_EFFECTS] = [*left, *(each for each in now if each not in was)]
    return kept | {KEY: new.files}
