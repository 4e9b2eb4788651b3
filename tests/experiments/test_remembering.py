"""A folder remembers what the designer told it, and warns scripts as it warns people."""

import json
import shutil
from pathlib import Path

import pytest
from helpers import TWO_EFFECTS, invoke, snapshot
from pages import page_text
from printed import commands, run_printed, said
from small_studies import no_charts  # noqa: F401

import experiments
from experiments.rebalancing.edits import KEYS
from experiments.storage.store import Store
from sim import Election, Game, InputError, InputWarning, Rules, Turn, load_rules

pytestmark = pytest.mark.slow
QUIET = {"workers": 1, "progress": False}
PLAY = {"agents": "greedy", "games": 60, "record": 0, **QUIET}
STUDY = """[rules]
super_joker_effects = ["move", "ballot"]
[variants.card]
super_joker = true
[variants.both]
opinion = true
super_joker = true
"""
SLOW_TABLE = """players,opinion,super_joker,minutes
4,no,no,60
4,yes,yes,95
4,no,no,62
4,yes,yes,98
4,no,no,58
4,yes,yes,93
"""
THREE_WARNINGS = """Joueurs;Opinion;Super Joker;Durée
4;non;non;62:30
4;oui;oui;80
4;non;non;
4;oui;oui;85
quatre;;;une heure
"""
TOLD = {
    "lang": ["--lang", "fr"],
    "threshold": ["--threshold", "shared_wins=90%"],
    "judge": ["--judge", "card"],
    "seconds": ["--set", "seconds.setup=900"],
    "playtests": ["--playtests", "slow.csv"],
}
EVERYTHING = [word for words in TOLD.values() for word in words]


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    root = tmp_path_factory.mktemp("remembering")
    (root / "s.toml").write_text(STUDY)
    (root / "slow.csv").write_text(SLOW_TABLE)
    experiments.study(root / "s.toml", out=root / "g", **PLAY)
    return root


@pytest.fixture(autouse=True)
def folder(template, in_scratch_folder):
    shutil.copytree(template, ".", dirs_exist_ok=True)


def report(*words, folder="g"):
    return invoke("report", folder, "--workers", 1, *words)


def in_force(folder="g"):
    """Which of `TOLD` the folder's verdict goes by."""
    results = experiments.load(folder)
    length, *_ = topics = json.loads(Path(folder, "verdict.json").read_text())
    signs = {
        "lang": 'lang="fr"' in Path(folder, "verdict.html").read_text(encoding="utf-8"),
        "threshold": any(each["threshold"] == 0.9 for each in topics),
        "judge": length["variant"] == "card",
        "seconds": results._reading.seconds.setup / results._reading.seconds.round > 29,
        "playtests": length["value"] > 25 and results.playtests is not None,
    }
    return {key for key, shows in signs.items() if shows}


def test_every_later_command_goes_on_from_what_the_folder_was_told():
    assert in_force() == set()
    report(*EVERYTHING)
    Path("slow.csv").unlink()
    report()
    assert in_force() == TOLD.keys()
    experiments.extend("g", "greedy", 70, **QUIET)
    assert in_force() == TOLD.keys()
    experiments.study("s.toml", out="g", **PLAY | {"games": 80})
    assert in_force() == TOLD.keys()


@pytest.mark.parametrize("command", ["study s.toml --record 0 --out g", "extend g"])
def test_a_study_and_an_extension_can_tell_it_too(command):
    invoke(*command.split(), "--agents", "greedy", "--games", 60, "--workers", 1, *EVERYTHING)
    report()
    assert in_force() == TOLD.keys()


def test_each_thing_is_forgotten_alone():
    report(*EVERYTHING)
    left = set(TOLD)
    for key in TOLD:
        report("--forget", key)
        left.remove(key)
        assert in_force() == left
    with pytest.raises(InputError, match="Did you mean 'playtests'"):
        report("--forget", "playtest")


def test_a_flag_replaces_only_its_own_key():
    experiments.report("g", thresholds={"shared_wins": 0.5}, settings={"seconds.card": 20})
    results = experiments.report("g", thresholds={"party_gap": 0.4}, settings={"seconds.step": 9})
    limits = results.verdict.set_index("topic")["threshold"]
    assert (limits["ties"], limits["parties"]) == (0.5, 0.4)
    assert (results._reading.seconds.card, results._reading.seconds.step) == (20, 9)


def test_a_pace_outlasts_a_resumed_study_until_its_file_is_edited():
    experiments.report("g", settings={"seconds.card": 20})
    assert experiments.study("s.toml", out="g", **PLAY)._reading.seconds.card == 20
    Path("r.toml").write_text("[seconds]\ncard = 30\n")
    assert experiments.study("s.toml", rules="r.toml", out="g", **PLAY)._reading.seconds.card == 30


def test_a_report_elsewhere_and_a_refused_one_change_nothing():
    before = snapshot("g")
    report(*EVERYTHING, "--out", "elsewhere")
    experiments.load("g", lang="fr", judge="card")
    with pytest.raises(InputError, match="la variante 'nobody'"):
        report("--lang", "fr", "--judge", "nobody")
    assert snapshot("g") == before


@pytest.mark.parametrize("out", ["g", "elsewhere"])
def test_following_the_pages_advice_keeps_its_playtests_and_the_rest(out):
    report(*EVERYTHING, "--out", out)
    run_printed(commands(out, "extend")[0], "--games", 70)
    assert in_force() == TOLD.keys()


def test_a_length_that_real_games_make_a_problem_stays_one():
    report("--playtests", "slow.csv")
    run_printed(commands("g", "extend")[0], "--games", 70)
    length = experiments.load("g").verdict.set_index("topic").loc["length"]
    assert (length.status, length.value) == ("problem", pytest.approx(35, abs=0.5))


@pytest.mark.parametrize("order", [("g", "plain"), ("plain", "g")])
def test_a_comparison_goes_by_it_on_both_sides(order):
    shutil.copytree("g", "plain")
    report(*EVERYTHING)
    effects = experiments.compare(*order, out="c").query("metric == 'minutes'")
    base = effects.set_index("variant").loc["base"]
    assert (base.value, base.reference_value) == pytest.approx((60, 60))
    assert 'lang="fr"' in Path("c/report.html").read_text(encoding="utf-8")
    assert Path("c/versions.csv").read_text().count("shared_wins,,0.9,") == 6


def test_a_rebalancing_starts_from_it():
    report(*EVERYTHING)
    keep = [key for key in KEYS if key != "super_joker_uses"]
    small = {"games": 30, "train_games": 0, "max_changes": 1, "second_agents": "builder"}
    # So few games leave these in doubt, and each doubt is looked into at length.
    small["thresholds"] = dict.fromkeys(("seat_gap", "turn_gap", "party_gap", "effect_gap"), 1)
    found = experiments.rebalance("g", keep=keep, max_added_minutes=22, out="r", **small, **QUIET)
    start = found.confirmation.query("version == 0").set_index("figure")
    assert set(start.loc["shared_wins", "threshold"]) == {0.9}
    assert 'lang="fr"' in Path("r/report.html").read_text(encoding="utf-8")
    store = Store.open("r")
    assert store.cells[0].name == ("start", "greedy")
    fitted = experiments.load("g")._reading.seconds
    played = store.design.outline.variants["start"]
    assert played == Rules(super_joker=True, seconds=fitted, **TWO_EFFECTS)
    assert found.versions, "two uses of the card should cut the time added"
    for number in found.versions:
        assert load_rules(f"r/version-{number}/rules.toml").seconds == fitted
    for command in commands("r", "study"):
        run_printed(command, "--games", 4, "--record", 0, "--out", "again")
        assert in_force("again") >= {"lang", "threshold", "seconds"}
        shutil.rmtree("again")


def test_a_study_of_a_folders_rules_inherits_its_settings_and_keeps_its_own():
    report("--lang", "fr", "--playtests", "slow.csv")
    experiments.study("s.toml", rules="g:base", out="h", **PLAY)
    assert in_force("h") == {"lang", "playtests"}
    report(*TOLD["threshold"], *TOLD["judge"], *TOLD["seconds"], folder="h")
    experiments.study("s.toml", rules="g:base", out="h", **PLAY)
    assert in_force("h") == TOLD.keys()


def test_choices_that_cannot_be_read_are_named():
    Path("g/choices.json").write_text('{"lang": 3')
    with pytest.raises(InputError, match=r"choices\.json: cannot be read"):
        report()


def test_timed_games_set_the_length_at_the_main_lineup():
    experiments.study("s.toml", out="two", **PLAY | {"agents": ["greedy", "learned"], "games": 30})
    report("--timed", "55,62,48", folder="two")
    results = experiments.load("two")
    minutes = results.games.query("variant == 'base'").groupby("lineup")["minutes"].mean()
    assert minutes["learned"] == pytest.approx(55) != minutes["greedy"]
    assert "a game of about 55 minutes" in page_text("two", "verdict.html")


@pytest.mark.parametrize(
    ("text", "minutes"), [("52.5", [52.5]), ("52,5;1h02", [52.5, 62]), ("52,48", [52, 48])]
)
def test_timed_games_are_read_as_typed_and_printed_back(text, minutes):
    report("--timed", text, "--out", "elsewhere")
    run_printed(commands("elsewhere", "extend")[0], "--games", 60)
    assert list(experiments.load("g").playtests["minutes"]) == minutes


def test_a_decimal_comma_is_not_taken_for_two_games():
    with pytest.raises(InputError, match=r"Write 52\.5 for one, or 52;5 for two"):
        report("--timed", "52,5")


def test_every_warning_is_on_the_page_in_the_json_and_on_the_results():
    Path("three.csv").write_text(THREE_WARNINGS, encoding="utf-8")
    first = report("--playtests", "three.csv", "--json")
    warnings = json.loads(first.stdout)["warnings"]
    assert sum("three.csv" in each for each in warnings) == 3
    assert all(line.removeprefix("Warning: ") in warnings for line in first.stderr.splitlines())
    terminal = " ".join(report().output.split())
    for name in ("report.html", "verdict.html"):
        assert all(each in page_text("g", name) and each in terminal for each in warnings)
    assert experiments.load("g").warnings == warnings
    compared = experiments.compare("g", "g").attrs["warnings"]
    assert all(any(each in other for other in compared) for each in warnings)


def test_a_warning_raised_on_the_way_is_kept_too():
    with pytest.warns(InputWarning) as raised:
        results = experiments.run(settings={"super_move_range": 3, "max_rounds": 1}, **PLAY)
    assert {str(each.message) for each in raised} < set(results.warnings)
    assert any("cut some games short" in each for each in results.warnings)
    assert experiments.load(results.path).warnings == results.warnings


def test_a_game_logged_twice_counts_once():
    rows = ["1,4,no,no,51", "2,4,yes,yes,67", "3,4,no,no,46"]
    Path("twice.csv").write_text("\n".join(["id,players,opinion,super_joker,minutes", *rows * 2]))
    report("--playtests", "twice.csv")
    results = experiments.load("g")
    assert len(results.playtests) == 3 and any("twice.csv" in each for each in results.warnings)
    assert "What do your real games say?" in page_text("g") and "At your pace" in said(results)


def idle_passes(played):
    """In an election whose only candidate cannot lose."""
    game, count, passes = Game(played.rules, number=played.number), 0, 0
    for event in played.events:
        if isinstance(event, Turn):
            passes += event.action.kind == "pass" and game.view().phase == "election"
            game.apply(event.action)
        elif isinstance(event, Election):
            is_idle = len(event.candidates) == 1 and game.rules.winning_score == "any"
            count, passes = count + passes * is_idle, 0
    return count


@pytest.mark.parametrize("winning_score", ["any", "positive"])
@pytest.mark.parametrize("agents", ["greedy", "random"])
def test_idle_passes_are_counted_and_take_no_time(agents, winning_score):
    paces = dict.fromkeys(dict(Rules().seconds), 0) | {"card": 60}
    rules = Rules(super_joker=True, winning_score=winning_score, seconds=paces)
    results = experiments.run(rules=rules, agents=agents, games=30, **QUIET)
    games = results.games
    assert list(games["idle_passes"]) == [idle_passes(results.game(n)) for n in range(1, 31)]
    assert games["idle_passes"].any() == (winning_score == "any")
    charged = games["card_decisions"] - games["idle_passes"]
    assert list(games["minutes"]) == list(charged)
    mean = results.summary.query("metric == 'minutes'")["value"].item()
    assert mean == pytest.approx(charged.mean())
