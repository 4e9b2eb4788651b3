"""The catalogue against the code that reads it, and reports in a made-up language."""

import ast
import html
import pickle
import re
import runpy
import shutil
from functools import partial
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.pofile import write_po
from experiments.reporting.catalogue import Words, read_language
from experiments.reporting.verdict.model import Request
from experiments.tuning import confirmation
from experiments.tuning.goal import Goal
from helpers import ROOT
from matplotlib.figure import Figure
from matplotlib.text import Text
from small_studies import GAMES, no_workbooks, shipped  # noqa: F401

import experiments
from agents.registry import REGISTRY
from experiments.api.comparing import compared
from experiments.api.kinds import results_of
from experiments.reporting import (
    catalogue,
    charts,
    page,
    studies,
)
from experiments.reporting.content import Answer, Chart, paragraph
from experiments.reporting.terminal import commands_html, print_answers
from experiments.studies import exploit
from sim import Rules, Seconds
from sim.files.rules_file import toml_value

# Each file of the catalogue has one here, for the keys that the code builds.
CASES = {
    start: endings
    for path in Path(__file__).with_name("cases").glob("*.py")
    for start, endings in runpy.run_path(str(path))["CASES"].items()
}
STYLES = r"<style>[^<]*</style>"
# For each way of telling a topic: its outcomes, and the values that Wording adds to each.
UNMOVED = {"ruled_out": {"bound"}, "too_few": {"games", "command"}}
MOVED = {"before", "after", "difference", "low", "high"}
OUTCOMES = {
    "change": UNMOVED | {"rises": MOVED, "falls": MOVED},
    "shifts": UNMOVED | {"moved": {"changes"}},
    "length": UNMOVED | {"moved": {"changes"}, "identical": set()},
}
RARER_OUTCOMES = {
    "minutes": "identical",
    "options.length_interaction": "identical",
    "options.margin": "identical",
    "variant.agents": "symmetry",
    "variant.holder": "symmetry",
    "variant.parties": "symmetry",
    "variant.seats": "symmetry",
    "options.seats": "symmetry",
}


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def placeholders(message):
    return {name for form in forms(message.string) for _, name, *_ in Formatter().parse(form)} - {
        None
    }


def uses():
    """Each key that the code can ask for, the values given, and whether it must show them all."""
    for path in (ROOT / "experiments").rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if not isinstance(call, ast.Call) or not call.args:
                continue
            caller, _, method = ast.unparse(call.func).partition(".")
            if caller != "say" and (caller != "self" or "reporting" not in path.parts):
                continue
            key, given = call.args[0], {keyword.arg for keyword in call.keywords}
            if method in OUTCOMES:
                for outcome, added in OUTCOMES[method].items():
                    yield f"{key.value}.{outcome}", given | added, False
                if key.value in RARER_OUTCOMES:
                    yield f"{key.value}.{RARER_OUTCOMES[key.value]}", given, False
            elif not method and isinstance(key, ast.Constant):
                yield key.value, given, True
            elif not method and (start := re.match(r"f'([\w.]+)\.\{", ast.unparse(key))):
                for case in CASES[start[1]]:
                    yield f"{start[1]}.{case}", given, start[1] != "row"
    for path in (ROOT / "experiments/reporting/templates").glob("*.html"):
        template = path.read_text(encoding="utf-8")
        for key, arguments in re.findall(r'say\("([^"]*\w)"([^)]*)\)', template):
            yield key, set(re.findall(r"(\w+)=", arguments)), True


def test_the_code_and_the_catalogue_have_the_same_keys_and_placeholders():
    messages = {forms(m.id)[0]: m for m in read_language(catalogue.LOCALES / "en") if m.id}
    used = list(uses())
    assert {key for key, _, _ in used} == messages.keys()
    for key, given, shows_all in used:
        shown = placeholders(messages[key])
        assert shown == given if shows_all else shown <= given, key
        assert messages[key].pluralizable == ("count" in given), key
        assert all(form and form.count("`") % 2 == 0 for form in forms(messages[key].string)), key


@pytest.fixture
def locales(monkeypatch):
    folder = Path(shutil.copytree(catalogue.LOCALES, Path("locales").absolute()))
    monkeypatch.setattr(catalogue, "LOCALES", folder)
    return folder


def test_another_language_is_one_folder_with_its_own_plurals_numbers_and_lists(locales):
    (locales / "fr_CA").mkdir()
    (locales / "fr_CA/tune.po").write_text(
        'msgid ""\nmsgstr "Language: fr\\nContent-Type: text/plain; charset=utf-8\\n'
        'Plural-Forms: nplurals=2; plural=(n > 1);\\n"\n\n'
        'msgid "tune.changes"\nmsgid_plural "tune.changes"\n'
        'msgstr[0] "{count} changement"\nmsgstr[1] "{count} changements"\n'
    )
    english, french = Words(), Words("fr_CA")
    assert [english("tune.changes", count=n) for n in (0, 1, 1200)] == [
        *("0 changes", "1 change", "1,200 changes")
    ]
    assert [french("tune.changes", count=n) for n in (0, 1, 1200)] == [
        *("0 changement", "1 changement", "1\u202f200 changements")
    ]
    assert (english.number(-0.04, 1, True), french.number(2.26, 1, True)) == ("+0.0", "+2,3")
    assert (english.all_of("abc"), french.one_of("abc")) == ("a, b and c", "a, b ou c")
    assert french("page.answers") == "The answers" and french("page.more", count=2) == "2 more"
    chart = Chart("c", "", lambda figure: figure.subplots().set(xticks=[0.5], yticks=[]))
    assert b"<!-- 0,5 -->" in charts.render(french, chart)[0]
    with pytest.raises(KeyError):
        french("no.such.key")


def test_a_key_stands_in_one_file_only(locales):
    shutil.copy(locales / "en/report.po", locales / "en/twin.po")
    with pytest.raises(ValueError, match="in two files"):
        Words()


def test_a_name_is_neither_a_format_nor_a_command(capsys):
    name = "{0} {count} %s `caid <b>`"
    sentence = Words()("layouts.few_games.even", command="caid run --set 'board=a`b.csv'")
    text = paragraph(Words()("name.party", party=name), sentence)
    assert commands_html(text).startswith(f"the {html.escape(name)} There")
    assert re.findall("<code>(.*?)</code>", html.unescape(commands_html(text))) == [
        "caid run --set 'board=a`b.csv'"
    ]
    print_answers([Answer("?", [text])])
    lines = capsys.readouterr().out.splitlines()
    assert name in lines[2] and lines[3] == "    caid run --set 'board=a`b.csv'"
    assert commands_html(pickle.loads(pickle.dumps(text))) == commands_html(text)


@pytest.fixture
def shown(locales, monkeypatch):
    """Adds the language "xx", which has no Latin letter. Collects the text of each chart."""
    messages = read_language(locales / "en")
    for message in (each for each in messages if each.id):
        hidden = [
            re.sub(r"(\{\w+\})|[A-Za-z]", lambda found: found[1] or "\u0436", form)
            for form in forms(message.string)
        ]
        message.string = tuple(hidden) if message.pluralizable else hidden[0]
    declared = [each.about for each in REGISTRY.values()]
    declared += [about.meaning for kind in (Rules, Seconds) for about in kind.about().values()]
    for text in declared:
        messages.add(text, "\u0436", context="declared")
    messages.locale, messages.fuzzy = "ru", False
    (locales / "xx").mkdir()
    with (locales / "xx/all.po").open("wb") as file:
        write_po(file, messages)
    texts = []

    def render(say, chart):
        if say.language == "xx":
            chart.draw(figure := Figure())
            texts.extend(each.get_text().replace("\n", " ") for each in figure.findobj(Text))
        return b"", b""

    monkeypatch.setattr(page, "render", render)
    no_workbooks(monkeypatch)
    return texts


def latin_words(text):
    return set(re.findall(r"[A-Za-z]+", text))


def english_left(results, folder, texts):
    """The words of a report that are not names from the study's own data."""
    design = results._folder.design
    markup = (Path(folder) / "report.html").read_text(encoding="utf-8")
    markup = re.sub(STYLES, "", markup)
    labels = re.findall(r'(?:alt|data-label|aria-label)="([^"]*)"', markup)
    cures = map(html.unescape, re.findall(r"<code>(caid rebalance.*?)</code>", markup))
    text = html.unescape(" ".join([re.sub(r"<[^>]*>", " ", markup), *labels, *texts]))
    for command in [*results.verdict["command"].dropna(), *cures]:
        text = text.replace(command, "")
    rules = design.outline.rules(design.outline.baseline)
    names = [
        *(*design.outline.variants, *design.outline.groups, *design.lineups, *design.command),
        *(*rules.board.names, *Seconds.model_fields, "--agents --games", results.path.name),
        *(f"{key} {toml_value(v)}" for key, v in rules if key not in ("board", "seconds")),
        *("board", page.package_version()),
    ]
    assert text.count("\u0436") > 500
    return latin_words(text) - latin_words(" ".join(names))


def small(name):
    play = partial(experiments.study, games=40, record=0, workers=1, progress=False, out="x")
    mixed = ["greedy", "novice", "greedy,novice,novice,novice"]
    if name == "run":
        return experiments.run(games=40, record=0, settings={"max_rounds": 2}, progress=False)
    if name == "tournament":
        agents = "random,montecarlo:rollouts=1"
        return experiments.tournament(agents, games=4, record=0, workers=1, progress=False)
    if name == "exploit":
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(exploit, "CHALLENGERS", {"greedy": exploit.CHALLENGERS["greedy"]})
            patch.setattr(exploit, "RECORD", 0)
            return experiments.exploit("novice", games=40, train_games=0, workers=1, progress=False)
    if name == "file":
        Path("s.toml").write_text("players = [3, 4]\n[variants.a]\nopinion = true\n")
        return play("s.toml", agents=mixed)
    return play(name, agents=mixed)


@pytest.mark.slow
@pytest.mark.parametrize("name", [*studies.KINDS, "file"])
def test_no_word_of_a_report_bypasses_the_catalogue(name, shown, shipped, capsys):
    english = shipped(name) if name in GAMES else small(name)
    results = results_of(english._folder, english._seconds, (), Request("xx"))
    results._analysis = english._analysis
    results._write_report(Path("xx"))
    results._print()
    summary = re.sub(f"{STYLES}|<[^>]*>", " ", results._repr_html_())
    assert not english_left(results, "xx", [*shown, summary, capsys.readouterr().out])


def test_no_word_of_a_comparison_bypasses_the_catalogue(shown):
    results = small("run")
    results.path.rename("run")
    compared("run", "run", "xx", "xx")
    assert not english_left(experiments.load("run"), "xx", shown)


@pytest.mark.slow
def test_no_word_of_a_tuning_bypasses_the_catalogue(shown):
    tuned = experiments.tune(trials=2, games=30, second_agent="novice", workers=1, progress=False)
    results = experiments.load(tuned.path / "confirmation")
    content = confirmation.describe(results._analysis, Goal("party_gap", 5), "xx")
    page.write_report(Path("xx"), "", content, [], {}, "xx")
    assert not english_left(results, "xx", shown)
