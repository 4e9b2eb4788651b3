"""Laying a command's flags over what a folder remembers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from agents.selfplay.lineup import listed
from experiments.options import ExtendOptions, PathLike, ReportOptions, StudyOptions
from experiments.plan.model import Outline
from experiments.plan.plan import Plan
from experiments.playtests.lengths import Setup, check_setups
from experiments.results.reading import paces_of
from experiments.storage import manifest
from experiments.storage.choices import Choices, PlaytestLog, read_choices
from experiments.storage.folder import Folder
from experiments.storage.request import RulesRequest
from experiments.storage.store import Store
from experiments.verdict.thresholds import ThresholdsLike, thresholds_of
from sim import InputError, Rules, Seconds
from sim.errors import noted_warnings, shown, unknown
from sim.files.playtest_file import Playtest, load_playtests
from sim.files.rules_file import resolve
from sim.language import languages, speak
from sim.values import plain_value

FORGETTABLE = ("lang", "threshold", "judge", "seconds", "playtests")


@dataclass(frozen=True)
class Flags:
    """Each one that is given replaces what was remembered. Thresholds do so key by key."""

    lang: str | None = None
    thresholds: ThresholdsLike = None
    judge: str | None = None
    playtests: PathLike | None = None
    timed: Sequence[float] = ()

    @classmethod
    def of(cls, options: StudyOptions | ExtendOptions | ReportOptions) -> "Flags":
        return cls(
            options.lang, options.thresholds, options.judge, options.playtests, options.timed
        )

    def over(self, choices: Choices, outline: Outline) -> Choices:
        if self.lang not in (None, *languages()):
            raise InputError(f"--lang: {unknown('language', str(self.lang), languages())}")
        speak(self.lang or choices.lang)
        if self.judge not in (None, *outline.variants):
            raise InputError(f"--judge: {unknown('variant', str(self.judge), outline.variants)}")
        return replace(
            choices,
            lang=self.lang or choices.lang,
            threshold=thresholds_of(self.thresholds, choices.threshold),
            judge=self.judge or choices.judge,
            playtests=self._log(outline.rules(outline.baseline)) or choices.playtests,
        )

    def _log(self, baseline: Rules) -> PlaytestLog | None:
        if timed := listed(plain_value(self.timed)):
            if self.playtests is not None:
                raise InputError("choose --playtests or --timed. Add the timed games to the sheet.")
            return _timed_log(timed, baseline)
        if self.playtests is None:
            return None
        with noted_warnings(apart=True) as remarks:
            games = load_playtests(self.playtests)
        check_setups(games, baseline)
        return PlaytestLog(tuple(games), tuple(remarks), ("--playtests", str(self.playtests)))


def _timed_log(minutes: list[Any], baseline: Rules) -> PlaytestLog:
    if not all(type(each) in (int, float) and 0 < each < math.inf for each in minutes):
        raise InputError(
            "--timed: give minutes above 0, as in 55,62,48, not {value}.", value=shown(minutes)
        )
    setup = Setup.of(baseline)._asdict()
    games = tuple(
        Playtest(row, f"--timed {each:g}", minutes=float(each), typed=f"{each:g}", **setup)
        for row, each in enumerate(minutes, 1)
    )
    return PlaytestLog(games, (), ("--timed", ",".join(f"{each:g}min" for each in minutes)))


def forgetting(choices: Choices, keys: Sequence[str]) -> Choices:
    for key in listed(keys):
        if key not in FORGETTABLE:
            raise InputError(f"--forget: {unknown('key', key, FORGETTABLE)}")
        choices = replace(choices, **{key: getattr(Choices(), key)})
    return choices


def _is_pace(key: object) -> bool:
    return str(key).partition(".")[0] == "seconds"


def with_paces(choices: Choices, request: RulesRequest, outline: Outline) -> Choices:
    """For a command that takes its rules from a folder, so that only paces may be given."""
    for key in request.settings or ():
        if not _is_pace(key):
            raise InputError(
                "--set {key}: a folder's games keep their rules, so only paces can change, as in "
                "--set seconds.card=10. Use `caid study` for other rules.",
                key=key,
            )
    resolve(request.under, outline.rules(outline.baseline))  # to refuse a misspelt key
    layers = [
        (name, {key: value for key, value in settings.items() if _is_pace(key)})
        for name, settings in request.under + request.over
    ]
    return replace(choices, seconds=resolve(layers, Rules(seconds=choices.seconds)).seconds)


def _set_paces(request: RulesRequest, seconds: Seconds) -> dict[str, float]:
    """Those of `seconds` that --set gave."""
    settings = request.settings or {}
    table = dict(settings.get("seconds", {}))
    return {key: pace for key, pace in seconds if key in table or f"seconds.{key}" in settings}


def for_plan(
    plan: Plan, request: RulesRequest, flags: Flags, out: Path, has_file: bool = False
) -> Choices:
    """What a new or resumed folder is to remember. `has_file` is for a study file."""
    design = plan.design
    given = _set_paces(request, design.seconds)
    choices = Choices()
    if manifest.exists(out):
        choices = read_choices(out, manifest.read(out).design)
    if source := request.source:
        inherited, usual = vars(_inherited(source.path, design.outline)), vars(Choices())
        told = {key: value for key, value in inherited.items() if value != usual[key]}
        choices = replace(replace(choices, **told), judge=choices.judge)
    elif has_file or request.rules is not None:
        filed = {key: pace for key, pace in design.seconds if key not in given}
        before = dict(Seconds()) | choices.file_seconds
        given |= {key: pace for key, pace in filed.items() if pace != before[key]}
        choices = replace(choices, file_seconds=choices.file_seconds | filed)
    choices = replace(choices, seconds=choices.seconds.replace(**given))
    return flags.over(choices, design.outline)


def _inherited(path: Path, outline: Outline) -> Choices:
    """Playtests are fitted again only to the rules that they were played by.

    Under others the fit would explain the change away, so their fitted paces are taken instead.
    """
    source = Folder(Store.open(path))
    choices = read_choices(path, source.design)
    was, now = (each.rules(each.baseline) for each in (source.design.outline, outline))
    if Setup.covers(was, now):
        return choices
    return replace(choices, seconds=paces_of(source, choices), playtests=None)
