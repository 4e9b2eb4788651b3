"""What the studio's server does with a request, and what it refuses."""

import json
import re
import socket

import psutil
import pytest
from helpers import EXAMPLES, caid, snapshot
from studios import SMALL, Served

from experiments.studio.sitting import Sitting
from experiments.words.say import Words

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    yield (served := Served(tmp_path_factory.mktemp("studio")))
    served.close()


@pytest.fixture
def studio(running):
    running.file.write_text(SMALL)
    return running


def test_it_answers_only_on_loopback_to_its_own_page_with_its_token(studio):
    (listener,) = (c for c in psutil.Process(studio.process.pid).net_connections() if not c.raddr)
    assert (listener.family, listener.laddr.ip) == (socket.AF_INET, "127.0.0.1")
    page, action = f"/?token={studio.token}", f"/{studio.token}/versions"
    assert studio.request(page)[0] == studio.request(action, "{}")[0] == 200
    forwarded = {"Host": "localhost:9", "Origin": "http://localhost:9"}
    assert studio.request(action, "{}", **forwarded)[0] == 200
    refused = [
        studio.request("/"),
        studio.request("/?token=%C3%A9"),
        studio.request("/wrong/versions", "{}"),
        studio.request(page, Host="example.invalid"),
        studio.request(action, "{}", Origin="http://example.invalid"),
        studio.request(action, "{}", Origin="null"),
    ]
    assert [status for status, _ in refused] == [403] * 6
    assert not any(studio.token in text for _, text in refused)


def test_the_page_names_no_bot_and_reaches_no_other_file(studio):
    before = snapshot(studio.file.parent)
    for key in ("board", "agents", "reference", "seconds", "house_rules"):
        answer = studio.edit("set", version=1, key=key, values=[str(EXAMPLES / "ring.csv")])
        assert "no such" in answer["error"]
    assert "error" in studio.edit("deal", version=1, seat=1, agents="bot.py:Bot")
    for path in ("results/../studio.toml", "results/%2e%2e/studio.toml", "studio.toml"):
        assert "My notes" not in studio.request(f"/{studio.token}/{path}")[1]
    assert studio.request(f"/{studio.token}/_finished", "{}")[0] == 404
    assert studio.request(f"/{studio.token}/set", "[1")[0] == 400
    assert snapshot(studio.file.parent) == before


def test_an_upload_has_a_files_limit(studio):
    answer = studio.edit("upload", version=1, name="my.csv", contents="eHh4" * 370_000)
    assert "limit of 1 MB" in answer["error"]


def test_a_second_studio_on_the_same_file_is_refused_under_any_name(studio, tmp_path):
    (link := tmp_path / "link.toml").symlink_to(studio.file)
    done = caid("studio", link, "--no-browser")
    assert done.returncode == 2 and "another studio" in done.stderr


def test_a_game_is_left_only_after_asking_and_a_move_belongs_to_one_position(studio):
    first = studio.deal(version=1, seat=1)
    second = studio.ask("move", position=first["position"], choice=0)
    assert "moved on" in studio.ask("move", position=first["position"], choice=0)["error"]
    studio.edit("set", version=1, key="supply", values=["9"])
    asked = studio.edit("deal", version=1, seat=1)
    assert "before you changed it" in asked["question"] and asked["position"] == second["position"]
    dealt = studio.edit("deal", version=1, seat=1, leaving=asked["position"])
    assert Sitting(studio.file).game.rules.supply == 9 and not dealt["notice"]
    assert "moved on" in studio.ask("move", position=first["position"], choice=0)["error"]


def test_a_seat_is_sent_the_same_whatever_the_others_secrets(studio):
    studio.file.write_text(SMALL + "max_rounds = 2\n")
    shown = studio.deal(version=1, seat=2)
    assert "not over" in studio.ask("ending")["error"]
    assert studio.request(f"/{studio.token}/replay")[0] == 400
    while shown["choices"]:
        table = Sitting(studio.file)
        assert str(table.saved.seed) not in json.dumps(shown)
        assert not any(re.search(r"Seat [134]: play [+-]", line) for line in shown["news"])
        for goals in (table.game._s.main, table.game._s.ally):
            goals[[0, 2, 3]] = goals[[2, 3, 0]]
        assert json.loads(json.dumps(table.shown(Words()))).items() <= shown.items()
        shown = studio.ask("move", choice=len(shown["choices"]) - 1, position=shown["position"])
    assert re.search("You (won|lost|share)", studio.ask("ending")["html"])
