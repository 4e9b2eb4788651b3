import json
import re
from pathlib import Path

import pytest
from helpers import invoke
from pages import page

import experiments
from sim import InputError

FIELDS = {
    **dict.fromkeys(["pass", "stop", "super_recruit"], ()),
    "move": ("party", "from", "to"),
    **dict.fromkeys(["recruit", "carry", "place"], ("party", "to")),
    "super_move": ("from",),
    "assassinate": ("district",),
    "card": ("party", "value"),
    **dict.fromkeys(["joker", "super_ballot"], ("party",)),
}


def test_json_has_the_fixed_form_and_agrees_with_the_tables(studied):
    lineup = "novice,novice,novice,novice"
    output = invoke(
        "replay", studied.path, "--game", "1-40", "--variant", "both", "--lineup", lineup, "--json"
    ).stdout
    events = {}
    for event in map(json.loads, output.splitlines()):
        events.setdefault(event.pop("event"), []).append(event)
    assert {(a["kind"], tuple(a)[2:]) for a in events["action"]} == set(FIELDS.items())
    assert [tuple(events[name][0]) for name in ("setup", "round", "election", "end")] == [
        ("game", "players", "militants"),
        ("round", "districts", "starter"),
        ("district", "scores", "winner", "decided_by"),
        ("points", "win", "truncated"),
    ]
    where = "variant == 'both' and lineup == 'novice' and game <= 40"
    assert len(events["action"]) == studied.games.query(where)["decisions"].sum()
    assert [e["district"] for e in events["election"]] == list(
        studied.elections.query(where)["district"]
    )
    assert [win for e in events["end"] for win in e["win"]] == list(
        studied.players.query(where)["win"]
    )


def test_the_default_lineup_is_the_reports_main_lineup():
    Path("study.toml").write_text('agents = ["greedy", "learned"]\n[sweep]\nmax_rounds = [1, 2]')
    results = experiments.study("study.toml", games=2, progress=False)
    assert "Seat 1 (learned)" in invoke("replay", results.path).stdout


def test_text_spells_out_the_sums(studied):
    text = invoke("replay", studied.path, "--game", 7, "--variant", "opinion").stdout
    assert text.startswith("Game 7 of variant opinion, lineup greedy") and " + 1) x " in text


def test_replay_as_a_dataframe(studied):
    assert list(experiments.replay(studied.path, "2-3").query("event == 'end'")["game"]) == [2, 3]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"game": 301}, "recorded: 1-300"),
        ({"game": "5-2"}, "a range such as"),
        ({"game": 0}, "from 1"),
        ({"variant": "bth"}, "Did you mean 'both'"),
        ({"lineup": "gredy"}, "Did you mean 'greedy'"),
    ],
)
def test_bad_requests(studied, arguments, message):
    with pytest.raises(InputError, match=message):
        experiments.replay(studied.path, **arguments)


def test_the_linked_games_are_what_the_links_say(studied):
    links = re.findall(r'href="(replays/[^"]*)">[^<]*game (\d+)', page(studied.path))
    number = {address: int(game) for address, game in links}
    games = studied.games.query(
        "variant == 'both' and lineup == 'greedy' and game <= 300"
    ).set_index("game")
    assert number["replays/longest.html"] == games["decisions"].idxmax()
    assert games.loc[number["replays/assassination.html"], "assassinations"] > 0
    vignette = number["replays/vignette.html"]
    assert studied.elections.query(
        f"variant == 'both' and lineup == 'greedy' and game == {vignette}"
    )["vignette_decided"].any()


def test_a_late_announcement_is_an_event_of_its_own_and_the_viewer_follows_it():
    settings = {"announce": "after_movement", "turn_order": "lot", "militants_per_move": 3}
    results = experiments.run(games=1, settings=settings | {"super_joker": True}, progress=False)
    events = experiments.replay(results.path)
    first, second = events.query("event in ('round', 'announce')").head(2).itertuples()
    assert (first.districts, first.starter) == (
        [],
        events.query("event == 'action'")["seat"].iloc[0],
    )
    assert second.event == "announce" and second.districts == list(
        results.elections["district"][:3]
    )
    page = experiments.watch(results.path, 1, "game.html").read_text()
    (side,) = json.loads(page.partition('type="application/json">')[2].partition("</script>")[0])
    counted = [frame["focus"][0] for frame in side["frames"] if frame["kind"] == "election"]
    assert [side["districts"][i]["name"] for i in counted] == list(results.elections["district"])
    carries = {frame["kind"] for frame in side["frames"] if "carry one" in frame["text"]}
    assert carries == {"action", "super"}
