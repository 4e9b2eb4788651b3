"""No command overwrites a user's file, and what is printed and written suits Windows."""

import json
import pickle
import shutil
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from helpers import snapshot

import experiments
from experiments import shell
from experiments.reporting import sheets
from experiments.storage import files
from sim import InputError, InputWarning

FORMULA = "=1+1 é"


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    root = tmp_path_factory.mktemp("outputs")
    (root / "s.toml").write_text(
        f'agents = "random"\n[variants."{FORMULA}"]\ncard_laps = 1', "utf-8"
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("experiments.reporting.page.render", lambda *_: (b"<svg/>", b"png"))
        experiments.study(root / "s.toml", games=20, record=1, out=root / "out", progress=False)
    return root / "out"


@pytest.fixture
def folder(template, monkeypatch):
    monkeypatch.setattr("experiments.reporting.page.render", lambda *_: (b"<svg/>", b"png"))
    return shutil.copytree(template, Path("out"))


def write_a_report(command, out):
    if command == "report":
        return experiments.report("out", out=out)
    return experiments.compare("out", "out", out=out)


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("report", "summary.csv"),
        ("report", "effects.xlsx"),
        ("report", "replays/typical.html"),
        ("report", "charts"),
        ("compare", "effects.csv"),
        ("compare", "report.html"),
    ],
)
def test_a_users_file_is_refused_and_nothing_changes(folder, command, name):
    Path("mine", name).parent.mkdir(parents=True)
    Path("mine", name).write_text("mine")
    before = snapshot("mine")
    with pytest.raises(InputError, match=f"would overwrite .*{Path(name).name}"):
        write_a_report(command, "mine")
    assert snapshot("mine") == before


def test_our_own_report_is_replaced_until_it_is_edited(folder):
    Path("mine").mkdir()
    Path("mine/notes.txt").write_text("mine")
    write_a_report("report", "mine")
    before = Path("mine/effects.csv").read_text()
    experiments.report("out", out="mine", settings={"seconds.card": 30})
    assert Path("mine/effects.csv").read_text() != before
    Path("mine/effects.csv").write_text(before + "my own row\n")
    with pytest.raises(InputError, match=r"effects\.csv"):
        write_a_report("report", "mine")


def test_in_a_results_folder_a_users_file_is_set_aside(folder):
    ours = Path("out/summary.csv").read_text()
    Path("out/summary.csv").write_text("mine")
    with pytest.warns(InputWarning, match="summary-1.csv"):
        experiments.report("out", out="./out")
    assert Path("out/set-aside/summary-1.csv").read_text() == "mine"
    assert Path("out/summary.csv").read_text() == ours


@pytest.mark.parametrize(
    ("out", "message"), [("other", "results folder"), ("file/x", "in the way")]
)
def test_a_report_goes_neither_into_another_experiment_nor_onto_a_file(folder, out, message):
    shutil.copytree(folder, "other")
    Path("file").touch()
    with pytest.raises(InputError, match=message):
        write_a_report("report", out)


def test_a_replay_replaces_only_a_replay(folder):
    Path("mine.html").write_text("mine")
    for name in ("mine.html", "out/report.html"):
        with pytest.raises(InputError, match="is not a replay"):
            experiments.watch("out", 1, name)
    assert experiments.watch("out", 1, "game.html") == experiments.watch("out", 1, "game.html")
    assert Path("mine.html").read_text() == "mine"


def test_a_file_that_is_open_in_excel_is_named_and_the_rest_are_written(folder, monkeypatch):
    real, page = Path.replace, Path("out/report.html").read_bytes()

    def replace(path, target):
        if target.name == "effects.csv":
            raise PermissionError
        return real(path, target)

    with monkeypatch.context() as windows:
        windows.setattr(Path, "replace", replace)
        windows.setattr(files, "_PAUSES", (0, 0))
        with pytest.raises(experiments.RunError, match=r"effects\.csv: open in another program"):
            experiments.report("out", settings={"seconds.card": 30})
    assert Path("out/report.html").read_bytes() != page
    experiments.report("out", settings={"seconds.card": 31})
    assert not Path("out/set-aside").exists()


@pytest.mark.parametrize("name", ["effects", "summary"])
def test_a_workbook_holds_its_table_with_text_as_text(template, name):
    table = getattr(experiments.load(template), name)
    header, *rows = openpyxl.load_workbook(template / f"{name}.xlsx").active.rows
    assert [cell.value for cell in header] == list(table.columns) and len(rows) == len(table)
    assert (rows[-1][1].value, rows[-1][1].data_type) == (FORMULA, "s")
    values = [row[list(table.columns).index("value")].value for row in rows]
    assert values == pytest.approx(list(table["value"]))


def test_a_workbook_that_is_shortened_says_so(folder, monkeypatch):
    monkeypatch.setattr(sheets, "WORKBOOK_ROWS", 150)
    experiments.report("out")
    *rows, note = openpyxl.load_workbook("out/summary.xlsx").active.values
    assert "summary.csv" in note[0] and not any("district_hold_rate" in row for row in rows)
    assert (pd.read_csv("out/summary.csv")["metric"] != "district_hold_rate").sum() >= len(rows) - 1


def test_a_long_scorecard_stays_whole(folder, monkeypatch):
    monkeypatch.setattr(sheets, "WORKBOOK_ROWS", 1)
    cells = len(experiments.report("out").scorecard)
    assert len(pd.read_excel("out/scorecard.xlsx")) == cells > 1


def test_a_tilde_is_the_home_folder(folder, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(Path().absolute()))
    Path("s").write_text('agents = "random"\n[variants.v]\ncard_laps = 1')
    experiments.report("~/out", out="~/a")
    experiments.compare("~/out", "~/out", out="~/b")
    experiments.watch("~/out", 1, "~/c.html")
    assert len(experiments.dry_run("~/s").query("purpose == 'study'")) == 2
    assert all(Path(name).exists() for name in ("a/report.html", "b/report.html", "c.html"))
    assert not Path("~").exists()


def words_on_windows(line):
    """As the C runtime splits the line that cmd.exe hands it."""
    words, quoted, slashes, i = [""], False, 0, 0
    while i < len(line):
        char, i = line[i], i + 1
        if char == '"':
            words[-1] = words[-1][: len(words[-1]) - (slashes + 1) // 2]
            if slashes % 2 or (quoted and line[i : i + 1] == '"'):
                words[-1], i = words[-1] + '"', i + (slashes % 2 == 0)
            else:
                quoted = not quoted
        elif char == " " and not quoted:
            words.append("")
        else:
            words[-1] += char
        slashes = slashes + 1 if char == "\\" else 0
    return words


def test_printed_commands_survive_cmd_exe(monkeypatch):
    words = ["caid", "--out", "C:\\Mes résultats\\", "a,b", f"parties={json.dumps(['A B', 'C'])}"]
    words += ["l'été & co", "C:\\plain\\path", 'a\\"b']
    monkeypatch.setattr(shell, "WINDOWS", True)
    line = shell.command_line(words)
    assert words_on_windows(line) == words and '"a,b"' in line and " C:\\plain\\path " in line


@pytest.mark.slow
def test_batches_and_a_temporary_file_change_no_figure(monkeypatch):
    Path("s.toml").write_text('agents = "random"\nplayers = [3, 4]\n[sweep]\ncard_laps = [0, 1, 3]')
    monkeypatch.setattr(experiments.Results, "_write_report", lambda self: None)
    whole = experiments.study("s.toml", games=20, progress=False)
    monkeypatch.setattr("experiments.stats.effects._BATCH", 2)
    monkeypatch.setattr("experiments.stats.row_table._BYTES_IN_MEMORY", 1)
    monkeypatch.setattr("experiments.stats.row_table._ROWS_IN_A_PART", 77)
    batched = experiments.load(whole.path)
    pd.testing.assert_frame_equal(batched.effects, whole.effects)
    assert sorted(map(str, batched.summary.values)) == sorted(map(str, whole.summary.values))
    written = b"".join(sheets.csv_parts(batched._effects_parts))
    assert written == whole.effects.to_csv(index=False, lineterminator="\n").encode()
    assert pickle.loads(pickle.dumps(batched)).effects.equals(whole.effects)
