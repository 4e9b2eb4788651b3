"""Study files: named variants, sweeps and grids in TOML."""

import hashlib
import itertools
import math
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, StrictInt, StrictStr

from agents.selfplay.lineup import Lineup, listed
from experiments.plan.lineups import GREEDY
from experiments.plan.model import DEFAULT_RECORD, MOST_VERSIONS, Outline
from experiments.plan.panels import SHIPPED, shared_out
from experiments.plan.plan import Proposal, check_cells, default_games
from sim.board import Board
from sim.declared.dials import flattened
from sim.errors import InputError, unknown
from sim.files.board_file import board_bytes, load_board
from sim.files.paths import user_path
from sim.files.rules_file import Layer, from_table, read_settings, resolve, toml_value
from sim.files.toml_file import read_toml
from sim.house.files import KEY, mentioned
from sim.language import lazily, say
from sim.limits import MAX_GAME, MAX_NAME, MAX_SEED
from sim.rules import Rules
from sim.settings import Settings, number, setting
from sim.text import clean_name, tidy
from sim.values import plain_value

GAMES, _LEARNED_GAMES = 20_000, 6_000
_KEPT_OF_A_VALUE = 24  # letters, where a variant's name cannot hold it all
_Values = dict[str, Annotated[list[Any], Field(min_length=1)]]
_LISTS = lazily("a table of settings, each with a list of values")


class StudyFile(Settings):
    title: StrictStr = setting("", "The report's title", "text")
    baseline: StrictStr = setting(
        "base", "The variant that others are compared with", lazily("a variant's name")
    )
    games: Annotated[StrictInt, Field(ge=1, le=MAX_GAME)] | None = setting(
        None, "Games", lazily("a whole number from 1")
    )
    seed: int = number(0, 0, MAX_SEED, "The seed")
    record: int = number(DEFAULT_RECORD, 0, MAX_GAME, "Games to record")
    agents: StrictStr | Annotated[list[StrictStr], Field(min_length=1)] | None = setting(
        None,
        "The lineups",
        lazily('a list of lineups, such as ["greedy", "ismcts,greedy,greedy,greedy"]'),
    )
    players: StrictInt | list[StrictInt] = setting(
        [], "Table sizes", lazily("a list of player counts")
    )
    rules: StrictStr | dict[str, Any] = setting(
        {}, "Common rules", lazily("a rules file's path, or a table of settings")
    )
    variants: dict[str, dict[str, Any]] = setting(
        {}, "Named variants", lazily("tables such as [variants.name]")
    )
    sweep: _Values = setting({}, "One setting at a time", _LISTS)
    grid: _Values = setting({}, "Every combination", _LISTS)


def read_study(
    path: Path | None, under: list[Layer], over: list[Layer], more: Mapping[str, Any] | None = None
) -> Proposal:
    """The file's own `rules` lie between the layers `under` and `over`.

    `more` has any `variants`, `sweep` and `grid` that are given beside the file, or instead of it.
    """
    if path is None:
        return study_of({}, Path("study"), under, over, more)
    path = user_path(path)
    raw = read_toml(path)
    try:
        return study_of(raw, path, under, over, more)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def study_of(
    raw: dict[str, Any],
    path: Path,
    under: list[Layer],
    over: list[Layer],
    more: Mapping[str, Any] | None = None,
) -> Proposal:
    """Of a file that would hold `raw`."""
    raw = _with_flat_dials(raw)
    variants = raw["variants"].values() if isinstance(raw.get("variants"), dict) else ()
    for table in (*variants, raw.get("sweep"), raw.get("grid")):
        if isinstance(table, dict) and KEY in table:
            table[KEY] = mentioned(table[KEY], path.parent)
    for name, table in _with_flat_dials(plain_value(dict(more or {}), 6)).items():
        own = raw.get(name, {})
        raw[name] = own | table if isinstance(own, dict) and isinstance(table, dict) else table
    _check_places(raw)
    file = StudyFile(**raw)
    # The variants' names are tidied, so a name that points to one must be too.
    file = file.replace(baseline=tidy(file.baseline))
    if isinstance(file.rules, str):
        common = (file.rules, read_settings(user_path(file.rules, path.parent)))
    else:
        common = ("[rules]", from_table(path.parent, file.rules))
    return _proposal(file, path, [*under, common, *over])


def _with_flat_dials(raw: dict[str, Any]) -> dict[str, Any]:
    """TOML reads `effect.move.cost = 1` as a table in a table."""

    def flat(table: Any) -> Any:
        return flattened(table) if isinstance(table, dict) else table

    raw = {key: flat(each) if key in ("sweep", "grid") else each for key, each in flat(raw).items()}
    if isinstance(variants := raw.get("variants"), dict):
        raw["variants"] = {name: flat(table) for name, table in variants.items()}
    return raw


def _check_places(raw: dict[str, Any]) -> None:
    """In TOML a key belongs to the last [table] above it, which is easy to miss."""
    for key in raw:
        if key in Rules.model_fields and key not in StudyFile.model_fields:
            raise InputError("{key} is a rule, so it goes under [rules] or in a variant.", key=key)
    tables = {name: raw.get(name) for name in ("rules", "sweep", "grid")}
    if isinstance(rules := raw.get("rules"), dict):
        tables["rules.seconds"] = rules.get("seconds")
    if isinstance(variants := raw.get("variants"), dict):
        tables |= {f"variants.{name}": table for name, table in variants.items()}
    for name, table in tables.items():
        if not isinstance(table, dict):
            continue
        for key, value in table.items():
            if key in StudyFile.model_fields and key not in Rules.model_fields:
                raise InputError(
                    "{key} is under [{name}], but belongs to the whole study. Move it to the top of"
                    " the file, above every [table].",
                    key=key,
                    name=name,
                )
            if name.startswith("variants.") and isinstance(value, dict) and key != "seconds":
                whole = f"{name.removeprefix('variants.')}.{key}"
                raise InputError(
                    "[{name}.{key}] is a table inside a variant. If the dot is part of the "
                    'variant\'s name, write [variants."{whole}"].',
                    name=name,
                    key=key,
                    whole=whole,
                )
            if name in ("sweep", "grid"):
                _check_values(f"[{name}]", key, value)


def _check_values(where: str, key: str, values: Any) -> None:
    _refuse_paces(where, [key])
    if not (isinstance(values, list | tuple) and values):
        raise InputError(
            "{where}: {key} must be a list of values, as in {key} = [..., ...].",
            where=where,
            key=key,
        )


def _refuse_paces(where: str, keys: Iterable[str]) -> None:
    if any(key.partition(".")[0] == "seconds" for key in keys):
        raise InputError(
            "{where}: paces change no game. Set them under [rules], or give them to `caid report`.",
            where=where,
        )


def _digest(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()[:8]


def _value_name(key: str, value: Any) -> str:
    """The value as it is typed. A hash stands for a board, and for whatever is cut from a name."""
    if isinstance(value, Board):
        return _digest(board_bytes(value, Path("board.csv")))
    if key == KEY and isinstance(value, list | tuple):
        return "+".join(Path(str(each)).stem[:_KEPT_OF_A_VALUE] for each in value) or "none"
    if isinstance(value, set | frozenset):  # whose order changes from one run to the next
        value = sorted(value, key=toml_value)
    if isinstance(value, os.PathLike):
        value = Path(value).as_posix()
    text = value if isinstance(value, str) else toml_value(value)
    if len(f"{key}={text}") <= MAX_NAME and not os.path.isabs(text):
        return text
    start = (Path(text).name if key == "board" else text)[:_KEPT_OF_A_VALUE]
    return f"{start}~{_digest(ascii(text).encode())}"


def variant_name(changes: dict[str, Any]) -> str:
    return ", ".join(f"{key}={_value_name(key, value)}" for key, value in changes.items())


def _variants(file: StudyFile) -> Iterator[tuple[str, dict[str, Any]]]:
    for name, settings in file.variants.items():
        yield clean_name(name, say("a variant")), settings
    for key, values in file.sweep.items():
        yield from ((variant_name({key: value}), {key: value}) for value in values)
    if not file.grid:
        return
    for combination in itertools.product(*file.grid.values()):
        settings = dict(zip(file.grid, combination, strict=True))
        yield variant_name(settings), settings


def _proposal(file: StudyFile, path: Path, layers: list[Layer]) -> Proposal:
    lineups = listed(GREEDY if file.agents is None else file.agents)
    sizes = [file.players] if isinstance(file.players, int) else list(dict.fromkeys(file.players))
    grid = math.prod(map(len, file.grid.values())) if file.grid else 0
    count = len(file.variants) + sum(map(len, file.sweep.values())) + grid
    check_cells(count * len(lineups) * max(len(sizes), 1))
    variants: dict[str, dict[str, Any]] = {}
    for name, settings in _variants(file):
        if name in variants:
            raise InputError("the variant {name!r} is given twice.", name=name)
        variants[name] = dict(settings)
        if isinstance(reference := settings.get("reference"), str):
            variants[name]["reference"] = tidy(reference)
    if file.baseline == "base":
        variants = {"base": {}} | variants
    if file.baseline not in variants:
        raise InputError(f"baseline: {unknown('variant', file.baseline, variants)}")
    baseline_first = {file.baseline: variants[file.baseline]} | variants
    outline = _outline(file, path, baseline_first, sizes, layers)
    if len(outline.variants) < 2:
        raise InputError("nothing to compare. Add a [variants.name] table, a [sweep] or a [grid].")
    overrides = set.intersection(*map(set, variants.values())) | ({"players"} if sizes else set())
    parsed = [Lineup.parse(names, path.parent) for names in lineups]
    games = [(each, outline.each(file.games or default_games(each, GAMES))) for each in parsed]
    names_agents = file.agents is not None
    if not names_agents and len(outline.ungrouped()) <= MOST_VERSIONS:
        in_all = min(len(SHIPPED) * (file.games or _LEARNED_GAMES), _LEARNED_GAMES)
        games = [*shared_out(outline.each(in_all)), *games]
    return Proposal(outline, games, overrides, file.seed, file.record, file.games, names_agents)


def _outline(
    file: StudyFile,
    path: Path,
    variants: dict[str, dict[str, Any]],
    sizes: list[int],
    layers: list[Layer],
) -> Outline:
    outline, common = Outline("study", file.title or path.stem), resolve(layers)
    boards: dict[str, Board] = {}
    baselines = []
    # A sweep or a grid may come back to the baseline, which is then not played twice.
    named = {clean_name(name, say("a variant")) for name in file.variants}
    references = {str(settings.get("reference")) for settings in variants.values()}
    generated = variants.keys() - named - references
    for size in [{"players": n} for n in sizes] or [{}]:
        tag = f", {variant_name(size)}" if len(sizes) > 1 else ""
        for name, given in variants.items():
            settings, where = dict(given), say("variant {name!r}", name=name)
            reference = settings.pop("reference", file.baseline)
            sole_holder = settings.pop("sole_holder", False)
            _check_variant(where, settings, bool(size), sole_holder)
            if not isinstance(reference, str) or reference not in variants:
                raise InputError(
                    "{where}, reference: {unknown}",
                    where=where,
                    unknown=unknown("variant", reference, variants),
                )
            if isinstance(board := settings.get("board"), str):
                boards[board] = boards.get(board) or load_board(user_path(board, path.parent))
                settings["board"] = boards[board]
            add = outline.add_sole_holder if sole_holder else outline.add
            rules = resolve([(where, settings), ("players", size)], common)
            is_baseline = rules == outline.variants.get(file.baseline + tag) and not sole_holder
            if not (is_baseline and name in generated):
                add(name + tag, rules, None if reference == name else reference + tag)
        baselines.append(file.baseline + tag)
    outline.comparisons += [(other, baselines[0]) for other in baselines[1:]]
    outline.baseline = baselines[0]
    if file.grid:
        outline.note(grid=list(file.grid))
    return outline


def _check_variant(where: str, settings: dict[str, Any], has_sizes: bool, sole_holder: Any) -> None:
    _refuse_paces(where, settings)
    if has_sizes and "players" in settings:
        raise InputError(
            "{where} sets players, and so does the study's own `players`. Keep one.", where=where
        )
    if not isinstance(sole_holder, bool):
        raise InputError("{where}: sole_holder must be true or false.", where=where)
