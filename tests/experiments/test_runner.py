"""Determinism, resuming and the results folder."""

import json
import os
import shutil
import zlib
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest
from helpers import TABLES, assert_same_tables, caid, invoke, snapshot
from small_studies import charts_drawn_but_not_saved  # noqa: F401

import experiments
from agents.selfplay.loop import play_games
from experiments.running import backlog
from experiments.storage import ranges
from experiments.storage.tables import parquet
from sim import InputError, Rules

run = partial(
    experiments.run,
    games=300,
    agents="greedy,random,novice,spoiler",
    settings={"super_joker": True, "opinion": True},
    progress=False,
)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """Makes `out` a copy of a run's folder. Each run is played once, for all the tests."""
    folders = {}

    def copy(**request):
        if (key := repr(request)) not in folders:
            folders[key] = run(workers=1, out=tmp_path_factory.mktemp("played"), **request).path
        shutil.copytree(folders[key], "out")
        return folders[key]

    return copy


def edit_manifest(folder, change):
    manifest = json.loads(Path(folder, "manifest.json").read_text())
    change(manifest)
    Path(folder, "manifest.json").write_text(json.dumps(manifest))


@pytest.mark.slow
def test_workers_and_chunk_size_change_nothing(monkeypatch):
    request = {"games": 32, "agents": "montecarlo:rollouts=4,greedy,random,ismcts:rollouts=4"}
    run(workers=1, out="one", **request)
    monkeypatch.setattr(backlog, "BLOCK", 2)
    run(workers=2, out="two", **request)
    assert len(list(Path("two/games").iterdir())) >= 16
    assert_same_tables("one", "two", (*TABLES, "actions"))


@pytest.mark.slow
def test_the_hash_seed_changes_nothing():
    """This process has one seed, and the command is given another."""
    words = ["run", "--games", "50", "--set", "super_joker=true", "--out"]
    seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    done = caid(*words, "1", env=os.environ | {"PYTHONHASHSEED": seed})
    assert done.returncode == 0, done.stderr
    invoke(*words, "2")
    assert_same_tables("1", "2")
    assert Path("1/manifest.json").read_text() == Path("2/manifest.json").read_text()


def test_the_tables_hold_together():
    results = run(out="out")
    games, players, elections = (pd.read_parquet(f"out/{name}") for name in TABLES[:3])
    assert list(games["game"]) == list(range(1, 301)) and set(games["variant"]) == {"run"}
    assert list(players.groupby("game")["win"].sum()) == pytest.approx([1] * 300)
    assert set(players.groupby(["agent", "seat"]).size()) == {75}
    assert list(elections.groupby("game")["number"].max()) == list(games["elections"])
    assert elections["winner"].isna().any() and set(elections["district"]) == set(
        Rules().board.names
    )
    plays = games[["super_moves", "super_recruits", "super_ballots", "assassinations"]].sum(axis=1)
    assert len(results.super_jokers) == plays.sum()
    assert (elections["assassinated_in"] > 0).sum() == games["assassinations"].sum()
    seconds = games.eval(
        "300 + 30*rounds + 15*movement_decisions + 4*step_decisions + "
        "8*(card_decisions - idle_passes) + 35*counted_elections"
    )
    assert list(games["minutes"]) == pytest.approx(list((seconds + 10 * plays) / 60))
    pd.testing.assert_frame_equal(results.players, players)
    assert "played games 1 to" in Path("out/run.log").read_text()


@pytest.mark.slow
def test_every_variant_and_lineup_gets_the_same_deal(studied):
    parties = studied.players.groupby(["game", "seat"])[["main_party", "ally_party"]].nunique()
    first_vote = studied.elections.query("number == 1").groupby("game")["district"].nunique()
    assert (parties == 1).all(axis=None) and (first_vote == 1).all()


def test_raising_games_extends_and_lowering_deletes_nothing():
    run(games=100, out="grown")
    before = snapshot("grown/games")
    run(out="grown")
    assert before.items() <= snapshot("grown/games").items()
    assert len(run(games=10, out="grown").games) == 300
    run(out="whole")
    assert_same_tables("grown", "whole")


def test_raising_record_adds_only_the_actions():
    run(record=5, out="out")
    with pytest.raises(InputError, match="recorded: 1-5"):
        experiments.replay("out", 6)
    before = snapshot("out/games")
    run(record=20, out="out")
    assert snapshot("out/games") == before and len(pd.read_parquet("out/actions")) == 20


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"seed": 1}, "seed is 0"),
        ({"agents": "greedy"}, "lineups are"),
        ({"settings": {"opinion": True}}, "super_joker = True"),
        ({"rules": Rules(board=Rules().board.with_vignettes({}))}, "another board"),
    ],
)
def test_another_experiment_is_refused_and_overwrites_nothing(change, reason, played):
    played(games=10)
    before = snapshot("out")
    with pytest.raises(InputError, match=reason):
        run(out="out", **change)
    assert snapshot("out") == before


def test_paces_are_no_part_of_an_experiment():
    first = run(games=10, out="out").games["minutes"]
    slower = run(games=20, out="out", rules=Rules(seconds={"setup": 900})).games["minutes"]
    assert list(slower[:10] - first) == pytest.approx([10] * 10)
    assert list(slower - pd.read_parquet("out/games")["minutes"]) == pytest.approx([10] * 20)


def test_a_folder_of_other_files_is_left_alone():
    Path("mine").mkdir()
    Path("mine/report.html").write_text("mine")
    with pytest.raises(InputError, match="holds other files"):
        run(out="mine")
    assert os.listdir("mine") == ["report.html"]


def test_default_folders_do_not_clash():
    assert run(games=5).path == run(games=6).path != run(games=5, seed=1).path


@pytest.mark.slow
@pytest.mark.parametrize("table", [*TABLES, "actions"])
@pytest.mark.parametrize("harm", ["cut", "flip", "delete"])
def test_a_damaged_chunk_is_named_and_played_again(table, harm, capsys, played):
    whole = played(games=40)
    victim = next(Path("out", table).iterdir())
    data = victim.read_bytes()
    victim.write_bytes(
        data[:100] if harm == "cut" else data[:50] + bytes([data[50] ^ 1]) + data[51:]
    )
    if harm == "delete":
        victim.unlink()
    if harm != "delete" or table not in ("games", "actions"):  # those just look unplayed
        assert victim.name[:27] in " ".join(experiments.load("out").warnings)
    run(games=40, out="out")
    assert harm == "delete" or victim.name in capsys.readouterr().err
    assert_same_tables("out", whole, (*TABLES, "actions"))


@pytest.mark.parametrize(
    ("change", "name"),
    [
        (lambda m: m.update(format_version=99), "format version 99"),
        (lambda m: m.update(weather=1), "'weather'"),
        (lambda m: m["seconds"].update(weather=1), "'weather'"),
        (lambda m: m["experiment"].update(weather=1), "'weather'"),
        (lambda m: m["experiment"]["variants"]["run"].update(weather=1), "'weather'"),
        (lambda m: m["experiment"]["variants"]["run"].update(tie_break="duel"), "duel"),
        (lambda m: next(iter(m["experiment"]["boards"].values()))[3].update(toll=1), "'toll'"),
    ],
)
def test_a_later_releases_folder_says_upgrade(change, name, played):
    played(games=5)
    edit_manifest("out", change)
    for call in (
        lambda: run(out="out"),
        lambda: experiments.report("out"),
        lambda: experiments.replay("out"),
    ):
        with pytest.raises(InputError, match=f"{name}.* upgrade caid-sim"):
            call()


@pytest.mark.parametrize("content", ["", "[]", '{"format_version": 1}'])
def test_a_broken_manifest(content, played):
    played(games=5)
    Path("out/manifest.json").write_text(content)
    with pytest.raises(InputError, match=r"manifest\.json: cannot be read"):
        experiments.report("out")


@pytest.mark.parametrize(
    ("change", "replays"),
    [
        (lambda e: e.update(engine_version=0), False),
        (lambda e: e["lineups"]["greedy"][0].update(version=0), True),
        (lambda e: e["probes"].update(greedy="other"), True),
    ],
)
def test_games_from_another_version_are_read_but_never_extended(change, replays, played):
    played(games=40, agents="greedy")
    edit_manifest("out", lambda manifest: change(manifest["experiment"]))
    assert len(experiments.report("out").games) == 40
    with pytest.raises(InputError, match="version"):
        run(agents="greedy", out="out")
    if replays:
        assert experiments.replay("out")["event"].iloc[-1] == "end"
    else:
        with pytest.raises(InputError, match="cannot be replayed"):
            experiments.replay("out")


def test_a_game_that_comes_out_differently_is_not_told(played):
    played(games=5)
    edit_manifest(
        "out", lambda manifest: manifest["experiment"]["variants"]["run"].update(main_points=3)
    )
    with pytest.raises(InputError, match="plays game 1 differently"):
        experiments.replay("out")


@pytest.mark.parametrize(
    ("table", "column"),
    [
        ("games", "truncated"),
        ("games", "minutes"),
        ("players", "win"),
        ("elections", "ballot_decided"),
        ("super_jokers", "seat"),
    ],
)
@pytest.mark.parametrize("record", [0, 50])
def test_any_column_that_comes_out_differently_stops_an_extension(table, column, record, played):
    played(games=30, record=record)
    (path,) = Path("out", table).iterdir()
    rows = pq.read_table(path)
    values = rows[column].to_numpy().copy()
    values[-1] = not values[-1] if values.dtype == bool else values[-1] + 1
    data = parquet(rows.set_column(rows.column_names.index(column), column, [values]))
    path.unlink()
    path.with_stem(f"{path.stem[:-8]}{zlib.crc32(data):08x}").write_bytes(data)
    before = snapshot("out")
    with pytest.raises(InputError, match=f"game 30 .*`{column}` of `{table}`"):
        run(record=record, out="out")
    assert snapshot("out") == before
    if record:
        assert len(experiments.replay("out", 29))
        with pytest.raises(InputError, match=f"game 30 .*`{column}`"):
            experiments.replay("out", "29-30")


def test_changing_the_rules_compiles_nothing():
    from agents.selfplay.lineup import Lineup
    from agents.selfplay.playing import play

    play(
        Rules(players=2, hand=[3], supply=40),
        Lineup.parse("greedy").seated(2),
        2**62,
        1,
        2,
        record=True,
    )
    assert len(play_games.signatures) == 1


def test_ranges():
    assert ranges.merged([(5, 6), (1, 2), (3, 3), (9, 8)]) == [(1, 3), (5, 6)]
    assert ranges.without([(1, 10)], [(1, 2), (5, 5), (10, 12)]) == [(3, 4), (6, 9)]
    assert ranges.common([(1, 4), (8, 9)], [(3, 8)]) == [(3, 4), (8, 8)]
