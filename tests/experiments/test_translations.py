"""Every message is collected and translated, and no word of a report goes round `say`."""

import ast
import errno
import functools
import gettext
import json
import os
import re
import shlex
from dataclasses import replace
from pathlib import Path
from string import Formatter

import pytest
from babel.messages import Catalog
from babel.messages.frontend import CommandLineInterface
from babel.messages.pofile import read_po, write_po
from helpers import ROOT, caid, invoke
from pages import chart_texts, text_of
from small_studies import GAMES, charts_drawn_but_not_saved, shipped  # noqa: F401

import experiments
from experiments.api.comparing import compared
from experiments.errors import RunError
from experiments.reporting import charts
from experiments.reporting.content import Chart, Drawn
from experiments.reporting.page import REPORT, html
from experiments.reporting.terminal import print_report
from experiments.results.choosing import Flags
from experiments.storage.files import writing_to
from experiments.storage.naming import slug
from experiments.verdict.figures import Unit
from experiments.words.say import Words
from sim import InputError, Rules, language, load_rules
from sim.files.playtest_file import load_playtests
from sim.language import LOCALES, languages

QUIET = {"record": 0, "workers": 1, "progress": False}
SETTING = re.compile(r'<td data-label="[^"]*">(?:board|[a-z_.]+(?: = [^<]*)?)</td></tr>')


def forms(text):
    return (text,) if isinstance(text, str) else tuple(text)


def placeholders(text):
    return {name for _, name, *_ in Formatter().parse(text) if name is not None}


@functools.cache
def catalogue(path):
    with path.open("rb") as file:
        return {forms(message.id): message for message in read_po(file) if message.id}


@pytest.fixture(scope="module")
def extracted(tmp_path_factory):
    """By the very command of `make words`."""
    recipe = (ROOT / "Makefile").read_text().replace("\\\n", "")
    words = shlex.split(re.search(r"pybabel -q extract.*", recipe)[0])
    words[words.index("-o") + 1] = str(out := tmp_path_factory.mktemp("words") / "messages.pot")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(ROOT)
        CommandLineInterface().run(words)
    return set(catalogue(out))


@functools.cache
def calls():
    """Each call that has its message written out, with that message's forms."""
    found = []
    for package in ("sim", "agents", "experiments"):
        for path in (ROOT / package).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                called = node.func if isinstance(node, ast.Call) else None
                name = getattr(called, "attr", getattr(called, "id", None))
                if name in ("say", "later", "lazily", "plural") and "runner" not in ast.unparse(
                    called
                ):
                    texts = node.args[: 1 + (name == "plural")]
                    assert not any(isinstance(each, ast.JoinedStr) for each in texts), path
                    if all(isinstance(each, ast.Constant) for each in texts):
                        found.append((name, tuple(each.value for each in texts), node))
    return found


@pytest.mark.slow
def test_babel_collects_every_message_of_the_code_and_the_templates(extracted):
    templates = (path.read_text("utf-8") for path in ROOT.glob("experiments/*/templates/*.html"))
    said = {(text,) for each in templates for text in re.findall(r'say\("([^"]+)"', each)}
    assert said and extracted >= said | {message for _, message, _ in calls()}


def test_no_error_about_a_designers_file_goes_round_the_catalogue():
    files = [*ROOT.glob("sim/files/*.py"), *ROOT.glob("sim/declared/*.py")]
    files += [ROOT / f"sim/{name}.py" for name in ("rules", "board", "text", "settings", "advice")]
    for path in (*files, ROOT / "experiments/plan/study_file.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            parts = node.values if isinstance(node, ast.JoinedStr) else ()
            text = "0".join(each.value for each in parts if isinstance(each, ast.Constant))
            is_code = "|" in text or text.startswith("<")
            assert is_code or not re.search("[A-Za-z]{2,} [a-z]{2,}", text), (path, text)


def test_each_call_fills_its_messages_placeholders():
    for name, message, node in calls():
        given = {each.arg for each in node.keywords}
        if name != "later" and None not in given:
            wanted = set().union(*map(placeholders, message))
            assert wanted - ({"count"} if name == "plural" else set()) == given, message


@pytest.mark.slow
@pytest.mark.parametrize("name", languages()[1:])
def test_every_message_is_translated_with_its_placeholders_and_commands(name, extracted):
    messages = catalogue(LOCALES / f"{name}.po")
    assert set(messages) == extracted
    for english, message in messages.items():
        assert not message.fuzzy, english
        for original, translated in zip(english, forms(message.string), strict=True):
            spared = {"count"} if message.pluralizable and original == english[0] else set()
            assert translated, original
            assert placeholders(translated) - spared == placeholders(original) - spared, original
            assert translated.split("`")[1::2] == original.split("`")[1::2], original


def test_a_language_has_its_own_plurals_numbers_and_lists():
    english, french = Words(), Words("fr")
    counts, points = (0, 1, 1200), ("{count} point", "{count} points")
    assert [english.plural(*points, n) for n in counts] == ["0 points", "1 point", "1,200 points"]
    assert [french.plural(*points, n).split()[-1] for n in counts] == ["point", "point", "points"]
    assert (french.whole(1200), french.percent(0.012)) == ("1\u202f200", "1,2\u202f%")
    assert (english.number(-0.04, 1, True), french.number(2.26, 1, True)) == ("+0.0", "+2,3")
    assert (english.all_of("abc"), french.one_of("abc")) == ("a, b and c", "a, b ou c")
    chart = Chart("c", "", lambda axes: axes.set(xticks=[0.5], yticks=[]) and Drawn(2))
    assert b"<!-- 0,5 -->" in charts.render(french, chart)[0]


def report_in(lang, results):
    own = results._reading
    reading = replace(own, choices=replace(own.choices, lang=lang))
    reading.analysis, reading.evidence = own.analysis, own.evidence
    return reading.report()


def test_the_french_report_is_french_throughout(studied):
    markup = html(report_in("fr", studied), REPORT, images={}, version="")
    text = text_of(SETTING.sub("", markup), skipped=["code"])
    assert '<html lang="fr">' in markup
    assert all(term in text for term in ("Super fausses Urnes", "Elfes", "Glouton", "2\u202f000"))
    assert re.search(r"\d,\d\s%", text) and not re.findall(r"\d\.\d|\d%|\b(?:the|and|of)\b", text)


def test_a_number_under_two_is_singular_in_french():
    french, english = Words("fr"), Words()
    spans = [[0.012], [0.18, 0], [0.0196], [0.005, 0.03]]
    assert [Unit.POINTS.span(french, each) for each in spans] == [
        *("1,2 point", "0 à 18 points", "2 points", "0,5 à 3 points")
    ]
    assert [Unit.MINUTES.written(english, n) for n in ("1", "1.0")] == ["1 minute", "1.0 minutes"]


def test_no_sentence_in_words_has_a_code_name():
    """An error about a file or a flag has to name its key. It starts in lower case."""
    keys = "|".join(key for key in Rules.model_fields if "_" in key)
    for message in catalogue(LOCALES / "fr.po").values():
        for text in (each for each in forms(message.string) if each[:1].isupper()):
            assert not re.search(rf"\b({keys}|greedy|learned|novice)\b", text), text


def test_a_file_may_use_the_names_of_a_french_page():
    Path("b.csv").write_text("district,neighbours,party,opinion\nA,B,elfes,1\nB,A,Nains,-1\n")
    assert Rules(board="b.csv").board.vignettes == {"A": ("Elves", 1), "B": ("Dwarves", -1)}
    parties = ["Nains", "Elfes", "Orques", "Gobelins", "Trolls", "Humains"]
    assert Rules(parties=parties).board.vignettes["Banks"] == ("Elfes", 1)
    assert Rules().board.district("marche").name == "Market"
    results = experiments.run(games=2, agents="Glouton,debutant:error=0.5,hasard,greedy", **QUIET)
    assert set(results.games["lineup"]) == {"greedy,novice:error=0.5,random,greedy"}


def test_a_rules_file_keeps_its_accents_unless_a_shell_is_to_save_it():
    parties = ["Fées", *Rules().parties[1:], "Elves"]
    setting = "--set", f"parties={json.dumps(parties)}"
    invoke("rules", *setting, "--out", "r.toml")
    assert '"Fées"' in Path("r.toml").read_text("utf-8")
    Path("printed.toml").write_text(invoke("rules", *setting).stdout, "ascii")
    assert load_rules("printed.toml") == load_rules("r.toml") == Rules(parties=parties)
    assert slug("Règle imprimée + effets") == "règle-imprimée-effets"


@pytest.mark.parametrize(
    ("words", "french"),
    [
        (["study", "--gmes", "3"], "l.option --gmes n.existe pas. Vouliez-vous dire --games"),
        (["study", "--games", "dix"], "--games attend un nombre"),
        (["report"], "il manque DIR"),
        (["report", "nowhere"], "ce n.est pas un dossier de résultats"),
        (["run", "--agents", "greedy,greedy"], "donne 2 robots pour 4 joueurs"),
        (["run", "--out", "taken"], "ce dossier contient d.autres fichiers"),
        (["rebalance", "--free", "supply"], "écrivez RÉGLAGE=MIN..MAX"),
    ],
)
def test_an_error_about_a_flag_or_a_folder_is_in_french(words, french):
    Path("taken").mkdir()
    Path("taken/mine.txt").touch()
    with pytest.raises(InputError, match=french):
        invoke(*words, "--lang", "fr")


def test_a_read_only_disk_is_named_in_french():
    refused = pytest.raises(RunError, match=r"écrire dans x\s: le disque est en lecture seule")
    with language.speaking("fr"), refused, writing_to(Path("x")):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))


@pytest.fixture
def without_latin(monkeypatch):
    """Adds a language, as one file, in which no message has a Latin letter."""
    hidden = Catalog(locale="el", fuzzy=False)
    for english, message in catalogue(LOCALES / "fr.po").items():
        texts = [re.sub(r"(\{\w+\})|[A-Za-z]", lambda m: m[1] or "\u03be", t) for t in english]
        hidden.add(message.id, texts if message.pluralizable else texts[0])
    with Path("el.po").open("wb") as file:
        write_po(file, hidden)
    monkeypatch.setattr(language, "LOCALES", Path.cwd())
    monkeypatch.setattr(language, "_known", language._known.__wrapped__)
    return "el"


def english_left(report, capsys, *names):
    """The words of a page, its charts and its printed form, but for commands and names."""
    print_report(report)
    printed = re.sub(r"(?m)^ *(caid|--agents) .*", "", capsys.readouterr().out)
    markup = SETTING.sub("", html(report, REPORT, images={}, version=""))
    labels = re.findall(r'(?:title|data-label|aria-label)="([^"]*)"', markup)
    text = " ".join([text_of(markup, skipped=["code"]), *labels, *chart_texts(report), printed])
    names = [*names, "rollouts ok X"]
    assert text.count("\u03be") > 500
    return set(re.findall("[A-Za-z]+", text)) - set(re.findall("[A-Za-z]+", " ".join(names)))


def test_no_word_of_the_default_report_is_left_in_english(without_latin, studied, capsys):
    assert not english_left(report_in(without_latin, studied), capsys)


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_no_word_of_a_shipped_study_is_left_in_english(name, without_latin, shipped, capsys):
    assert not english_left(report_in(without_latin, shipped(name)), capsys)


@pytest.mark.slow
def test_no_word_of_the_other_reports_is_left_in_english(without_latin, capsys):
    Path("s.toml").write_text("title = '1'\nplayers = [3, 4]\n[variants.a]\nopinion = true\n")
    run = experiments.run(games=40, settings={"max_rounds": 2}, out="2", **QUIET)
    study = experiments.study("s.toml", games=40, agents="greedy", **QUIET)
    tournament = experiments.tournament("random,montecarlo:rollouts=1", games=4, **QUIET)
    reports = [report_in(without_latin, each) for each in (run, study, tournament)]
    for report in (*reports, compared(["2", "2"], None, Flags(without_latin))[1]):
        assert not english_left(report, capsys, *study.rules)


@pytest.mark.parametrize(
    ("system", "found"),
    [
        ({"LANG": "fr_FR.UTF-8"}, "fr"),
        ({"LANG": "fr_CA.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "en_GB.UTF-8", "LANGUAGE": "fr:en"}, "fr"),
        ({"LANG": "de_DE.UTF-8"}, "en"),
        ({"LANG": "fr-FR"}, "fr"),
    ],
)
def test_the_systems_language_is_the_default_and_is_not_remembered(system, found, monkeypatch):
    experiments.run(games=2, out="run", **QUIET)
    for name, value in system.items():
        monkeypatch.setenv(name, value)
    assert f'lang="{found}"' in experiments.load("run")._repr_html_()
    assert 'lang="en"' in experiments.load("run", lang="en")._repr_html_()


@pytest.mark.parametrize(
    "wanted",
    ["br:fr", "en:fr", "de:en_GB:fr", "br:oc:fr_CA.UTF-8", ":fr@euro", "C:fr", "br", "frr:en", ""],
)
@pytest.mark.parametrize("system", ["fr_FR.UTF-8", "en_US.UTF-8"])
def test_a_list_of_languages_is_read_as_gettext_reads_it(wanted, system, monkeypatch):
    for name in languages():
        Path(name, "LC_MESSAGES").mkdir(parents=True)
        Path(name, "LC_MESSAGES", "caid.mo").touch()
    monkeypatch.setenv("LANGUAGE", wanted)
    monkeypatch.setenv("LANG", system)
    assert language.language() == Path(gettext.find("caid", ".") or "en").parts[0]


@pytest.mark.parametrize(
    ("name", "found"), [("French_Canada.1252", "fr"), ("Frisian_Netherlands.1252", "en")]
)
def test_without_any_variable_the_locale_decides_as_on_windows(name, found, monkeypatch):
    monkeypatch.delenv("LANG")
    monkeypatch.setattr(language.locale, "setlocale", lambda _: name)
    assert language.language() == found


def test_a_french_rules_file_has_french_comments_and_the_same_rules():
    invoke("rules", "--lang", "fr", "--set", "effect.move.cost=1", "--out", "règles.toml")
    comments = " ".join(re.findall("# .*", Path("règles.toml").read_text("utf-8")))
    assert "[supposé]" in comments and "un nombre entier de 0 à 9" in comments
    assert not re.findall(r"\b(?:the|and|of|each|from)\b", comments, re.IGNORECASE)
    assert load_rules("règles.toml") == Rules(**{"effect.move.cost": 1})
    assert "Allowed: true or false" in invoke("rules").stdout


@pytest.mark.parametrize(
    ("rules", "board", "french"),
    [
        ("card_laps = 12", "", "card_laps doit être un nombre entier de 0 à 9"),
        ("playres = 3", "", "^r.toml: le réglage 'playres' n.existe pas. Vouliez-vous dire"),
        ('board = "b.csv"', "A,B,Elves,\nB,A,,", "cellule D2 en ligne 2: un Parti sans opinion"),
    ],
)
def test_an_error_about_a_file_is_in_the_language_of_its_command(rules, board, french):
    Path("r.toml").write_text(rules)
    Path("b.csv").write_text(f"district,neighbours,party,opinion\n{board}")
    with pytest.raises(InputError, match=french):
        experiments.study(rules="r.toml", lang="fr")
    with pytest.raises(InputError, match=r"must be|unknown|without an"):
        experiments.study(rules="r.toml")


def test_an_empty_cell_is_named_in_french():
    Path("games.csv").write_text("players,opinion,super_joker,minutes\n4,no,no,50\n,no,no,60\n")
    with language.speaking("fr"), pytest.raises(InputError, match="non une cellule vide"):
        load_playtests("games.csv")


@pytest.mark.slow
def test_a_french_system_gets_french_progress_replays_and_errors():
    french = {"env": os.environ | {"LANG": "fr_FR.UTF-8"}}
    played = caid("run", "--games", 2, "--set", "super_joker=true", "--out", "run", **french)
    told, page = caid("replay", "run", **french), experiments.watch("run", 1, "g.html", lang="fr")
    refused = caid("study", "--rules", "none.toml", "--lang", "fr")
    assert "parties jouées" in played.stderr and "Elfes" in told.stdout
    assert refused.stderr.startswith("Erreur")
    sides = re.search('application/json">(.*)', markup := page.read_text("utf-8"))[1]
    for text in (played.stderr, played.stdout, told.stdout, sides, text_of(markup, ["script"])):
        assert not re.findall(r"\b(?:the|and|of|Seat|Round|Elves)\b", text)
