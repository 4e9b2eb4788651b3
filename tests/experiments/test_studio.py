"""What the studio's server does with a request, and what it refuses."""

import base64
import json
import re
import socket

import psutil
import pytest
from helpers import BOTH, EXAMPLES, caid, snapshot
from studios import SMALL, Served

from experiments.studio import form
from experiments.studio.table import Table
from experiments.studio.versions import Versions
from experiments.words.say import Words
from sim import Rules, load_board, load_rules

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    yield (served := Served(tmp_path_factory.mktemp("studio")))
    served.close()


@pytest.fixture
def studio(running):
    running.file.write_text(SMALL)
    return running


def mine(studio):
    return Versions(studio.file)["Mine"]


def test_it_answers_only_on_loopback_to_its_own_page_with_its_token(studio):
    (listener,) = (c for c in psutil.Process(studio.process.pid).net_connections() if not c.raddr)
    assert (listener.family, listener.laddr.ip) == (socket.AF_INET, "127.0.0.1")
    page, action = f"/?token={studio.token}", f"/{studio.token}/versions"
    assert studio.request(page)[0] == studio.request(action, "{}")[0] == 200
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
    for key in ("board", "agents", "reference", "seconds"):
        answer = studio.ask("set", version="Mine", key=key, text=str(EXAMPLES / "ring.csv"))
        assert "no such field" in answer["error"]
    assert "error" in studio.ask("deal", version="Mine", seat=1, agents="bot.py:Bot")
    for path in ("results/../studio.toml", "results/%2e%2e/studio.toml", "studio.toml"):
        assert "My notes" not in studio.request(f"/{studio.token}/{path}")[1]
    assert studio.request(f"/{studio.token}/_finished", "{}")[0] == 404
    assert studio.request(f"/{studio.token}/set", "[1")[0] == 400
    assert snapshot(studio.file.parent) == before


def test_edits_keep_the_files_comments_and_a_wrong_value_changes_nothing(studio):
    studio.file.write_text(SMALL + "effect.move.uses = 2\n")
    for key, text in {"effect.move.cost": "1", "hand": "1, -1,2", "goals": '"open"'}.items():
        assert studio.ask("set", version="Mine", key=key, text=text) == {}
    dials = {"move": {"uses": 2, "cost": 1}}
    assert mine(studio) == BOTH.replace(hand=(1, -1, 2), goals="open", effect=dials)
    saved = studio.file.read_text()
    assert "# My notes." in saved and "# the one to keep" in saved
    assert (
        "from 1 to 9"
        in studio.ask("set", version="Mine", key="super_move_range", text="0")["error"]
    )
    assert "first version" in studio.ask("remove", version="Printed")["error"]
    assert studio.file.read_text() == saved
    studio.ask("copy", version="Mine")
    studio.ask("rename", version="Printed", text='a."b')
    versions = Versions(studio.file)
    assert (list(versions.rules), versions.baseline) == (['a."b', "Mine", "My idea"], 'a."b')
    assert versions["My idea"] == versions["Mine"]


def test_every_field_takes_back_what_it_shows():
    rules = BOTH.replace(card_deck=[[1, 30], [2, 20]], parties=[*BOTH.parties, "7", "a, b"])
    fields = dict(form.fields(Words(), rules))
    assert set(fields) == set(Rules.model_fields) - {"seconds"}
    for key in fields.keys() - {"board"}:
        assert rules.replace(**form.typed(rules, key, fields[key].text)) == rules
    renamed = rules.replace(
        **form.typed(rules, "parties", fields["parties"].text.replace("Elv", "X"))
    )
    assert renamed.board.vignettes["Banks"] == ("Xes", 1)


def test_a_swept_version_is_shown_and_copied_but_not_edited(studio):
    studio.file.write_text(SMALL + "[sweep]\nsupply = [9]\n")
    assert "Edit a copy" in studio.ask("set", version="supply=9", key="supply", text="7")["error"]
    studio.ask("copy", version="supply=9")
    assert Versions(studio.file)["My idea"] == BOTH.replace(supply=9)


def test_an_upload_has_a_files_limits_and_a_version_saves_with_its_board(studio):
    def upload(contents):
        encoded = base64.b64encode(contents).decode()
        return studio.ask("upload", version="Mine", name="../my.csv", contents=encoded)

    assert upload(b"a,b\n1,2\n")["error"].startswith("../my.csv")
    assert "limit of 1 MB" in upload(b"x" * 1_100_000)["error"]
    assert "error" not in upload((EXAMPLES / "ring.csv").read_bytes())
    saved = studio.ask("export", version="Mine")["message"].removeprefix("Saved as ")
    assert load_rules(saved) == BOTH.replace(board=load_board(EXAMPLES / "ring.csv"))


def test_a_second_studio_on_the_same_file_is_refused(studio):
    done = caid("studio", studio.file, "--no-browser")
    assert done.returncode == 2 and "another studio" in done.stderr


def test_a_seat_is_sent_the_same_whatever_the_others_secrets(studio):
    shown = studio.ask("deal", version="Mine", seat=2)
    assert "not over" in studio.ask("ending")["error"]
    assert studio.request(f"/{studio.token}/replay")[0] == 400
    while shown["choices"]:
        table = Table(studio.file)
        assert str(table.saved.seed) not in json.dumps(shown)
        assert not any(re.search(r"Seat [134]: play [+-]", line) for line in shown["news"])
        assert not any(re.search(r"(?<!\()[+-]\d \(seat [134]", line) for line in shown["cards"])
        for goals in (table.game._s.main, table.game._s.ally):
            goals[[0, 2, 3]] = goals[[2, 3, 0]]
        assert json.loads(json.dumps(table.shown(Words()))) == shown
        stale = {"choice": len(shown["choices"]) - 1, "after": shown["after"]}
        shown = studio.ask("move", **stale)
    assert "moved on" in studio.ask("move", **stale)["error"]
    assert studio.ask("ending")["html"].count(", ally ") == 4
