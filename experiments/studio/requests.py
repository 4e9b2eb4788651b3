"""All that the page may ask for. Each method's arguments are checked against its types."""

import base64
import binascii
import contextlib
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from experiments.reporting.charts import render
from experiments.reporting.page import templates
from experiments.reporting.rule_page import rule_page
from experiments.studio import findings, form, maps
from experiments.studio.editing import Draft, export, fitting
from experiments.studio.ending import Ending
from experiments.studio.findings import Findings
from experiments.studio.jobs import Job
from experiments.studio.runs import Runs
from experiments.studio.sitting import Sitting
from experiments.studio.study_text import own_file, stale_edit
from experiments.studio.versions import Versions, differing
from experiments.verdict.checks import Status
from experiments.watching.city_map import city_of, vignettes_of
from experiments.watching.narration import Narrator
from experiments.watching.viewer import Side, replay_html
from experiments.words.in_force import reconstruction
from experiments.words.names import agent_name
from experiments.words.rulebook import Rulebook
from experiments.words.say import Words, paragraph
from sim import Board, District, InputError
from sim.advice import contradictions
from sim.language import language, say
from sim.limits import MAX_VALUE

Answer = dict[str, Any]
_Value = Annotated[int, Field(ge=-MAX_VALUE, le=MAX_VALUE)]


def html(template: str, **values: Any) -> str:
    pages = templates("experiments.studio", "experiments.watching")
    return pages.get_template(template).render(say=Words(), **values)


class Requests:
    """The methods of one instance run one at a time."""

    def __init__(self, study_file: Path, runs: Runs) -> None:
        self._file, self._runs, self._lock = study_file, runs, threading.Lock()

    def _versions(self, state: str | None = None) -> Versions:
        """The file's versions. A request that was made on another `state` of it is refused."""
        versions = Versions(self._file)
        if state not in (None, versions.state):
            raise stale_edit()
        return versions


class Editing(Requests):
    """A `version` is a place in the page's list. Each edit answers with the list as it then is."""

    @contextlib.contextmanager
    def _editing(self, state: str, version: int) -> Iterator[tuple[Draft, Versions, str]]:
        versions = self._versions(state)
        yield (draft := Draft(versions)), versions, versions.name_at(version)
        draft.save()

    def _set_board(self, state: str, version: int, board: Board) -> Answer:
        with self._editing(state, version) as (draft, _, name):
            draft.change(name, lambda rules: fitting(rules, {"board": board}), ["board"])
        return self.versions()

    def versions(self) -> Answer:
        versions = self._versions()
        helpers = {"contradictions": contradictions, "differing": differing}
        page = html("form.html", versions=versions, form=form, maps=maps, **helpers)
        return {"state": versions.state, "html": page}

    def status(self) -> Answer:
        """A file that was broken by hand has no `state`. Its error shows until it is mended."""
        status = self._runs.status.model_dump() | {"edition": findings.edition(self._file)}
        try:
            return status | {"state": self._versions().state}
        except InputError as error:
            return status | {"broken": str(error)}

    def set(
        self,
        state: str,
        version: int,
        key: str,
        values: tuple[str, ...] = (),
        add: bool = False,
        drop: int | None = None,
    ) -> Answer:
        with self._editing(state, version) as (draft, versions, name):
            edit = form.filled(Words(), versions.rules[name], key, list(values), add, drop)
            draft.change(name, edit, [key])
        return self.versions()

    def add_change(self, state: str, version: int, key: str) -> Answer:
        with self._editing(state, version) as (draft, versions, name):
            if key not in versions.changes(name):
                draft.change(name, form.first_change(versions.rules[name], key), [key])
        return self.versions()

    def revert(self, state: str, version: int, key: str) -> Answer:
        with self._editing(state, version) as (draft, versions, name):
            if key in versions.changes(name) and key != "house_rules":
                draft.revert(name, key)
        return self.versions()

    def copy(self, state: str, version: int) -> Answer:
        with self._editing(state, version) as (draft, versions, name):
            draft.add(say("My idea"), versions.rules[name])
        return self.versions()

    def rename(self, state: str, version: int, text: str) -> Answer:
        with self._editing(state, version) as (draft, _, name):
            draft.rename(name, text)
        return self.versions()

    def remove(self, state: str, version: int) -> Answer:
        with self._editing(state, version) as (draft, _, name):
            draft.remove(name)
        return self.versions() | {
            "message": say("“{name}” is removed. You can undo that.", name=name)
        }

    def make_reference(self, state: str, version: int) -> Answer:
        with self._editing(state, version) as (draft, _, name):
            draft.make_reference(name)
        return self.versions()

    def undo(self, state: str) -> Answer:
        self._versions(state).file.undo()
        return self.versions()

    def redo(self, state: str) -> Answer:
        self._versions(state).file.redo()
        return self.versions()

    def export(self, state: str, version: int) -> Answer:
        versions = self._versions(state)
        return {"message": say("Saved as {path}", path=export(versions, versions.name_at(version)))}

    def map(self, state: str, version: int, district: int | None = None) -> Answer:
        """A version's map, with the form for one district. A new one's place is -1."""
        versions = self._versions(state)
        name = versions.name_at(version)
        rules, narrator = versions.rules[name], Narrator(Words(), versions.rules[name])
        count, vignettes = len(rules.board.names), vignettes_of(rules, rules.board.vignettes)
        frame = {"militants": [()] * count, "held": [-1] * count, "vignettes": vignettes}
        frame |= {"agenda": [], "focus": [district] if district in range(count) else []}
        values = {"name": name, "version": version, "place": district, "maps": maps, "form": form}
        return {
            "city": city_of(narrator, [frame]),
            "html": html("map.html", narrator=narrator, **values),
        }

    def set_district(
        self,
        state: str,
        version: int,
        name: str,
        party: str,
        opinion: _Value,
        points: _Value,
        place: int | None = None,
        values: tuple[int, ...] = (),
    ) -> Answer:
        """`values` are the places of its neighbours."""
        versions = self._versions(state)
        rules = versions.rules[versions.name_at(version)]
        new = District(name, (), party or None, opinion if party else 0, points=points)
        return self._set_board(
            state, version, maps.with_district(Words(), rules, place, new, values)
        )

    def remove_district(self, state: str, version: int, place: int) -> Answer:
        versions = self._versions(state)
        rules = versions.rules[versions.name_at(version)]
        return self._set_board(state, version, maps.with_district(Words(), rules, place, None))

    def clear_map(self, state: str, version: int) -> Answer:
        return self._set_board(state, version, maps.blank(Words()))

    def upload(self, state: str, version: int, name: str, contents: str) -> Answer:
        """`contents` is in base 64."""
        versions = self._versions(state)
        try:
            data = base64.b64decode(contents)
        except binascii.Error:
            raise InputError("the form has no such field.") from None
        board, remarks = maps.uploaded(
            Words(), versions.rules[versions.name_at(version)], name, data
        )
        return self._set_board(state, version, board) | {"message": remarks}

    def run(self) -> None:
        self._runs.start(Job(language=language()))

    def stop(self) -> None:
        self._runs.stop()

    def _rule_page(self, name: str) -> bytes:
        if name not in (rules := self._versions().rules):
            raise InputError("That version is no longer there.")
        return rule_page(Words(), rules[name], name)

    def _sheet(self, version: int) -> bytes:
        versions = self._versions()
        return maps.sheet(Words(), versions.rules[versions.name_at(version)])


class Judging(Requests):
    """A `row` is a version's name in the grid."""

    def __init__(self, study_file: Path, runs: Runs, editing: Editing) -> None:
        super().__init__(study_file, runs)
        self._editing = editing
        self._last: tuple[object, Findings] | None = None

    @property
    def _findings(self) -> Findings:
        versions = self._versions()
        key = versions.experiment, findings.edition(self._file), language()
        if not (self._last and self._last[0] == key):
            self._last = key, Findings(Words(), versions)
        return self._last[1]

    def grid(self) -> Answer:
        values = {"folder": findings.folder_of(self._file).name}
        try:
            found, reports = self._findings, findings.other_reports(self._file)
            return {"html": html("grid.html", findings=found, reports=reports, **values)}
        except (OSError, InputError):
            if not self._runs.status.running:
                raise
            self._last = None
            return {}  # files were moved while they were read, and the page will ask again

    def cell(self, row: str, topic: str) -> Answer:
        found = self._findings
        verdict, line = found.cell(row, topic)
        folder = f"results/{findings.folder_of(self._file).name}/"
        is_untried = line.judgement.status == Status.PROBLEM and not found.has_examples(row)
        page = html(
            "cell.html",
            row=row,
            verdict=verdict,
            line=line,
            folder=folder if found.has_examples(row) else None,
            is_finished=found.is_finished,
            may_look_for_a_cure=is_untried and not line.cure,
        )
        return {"html": page}

    def try_cure(self, state: str, row: str, topic: str) -> Answer:
        _, line = self._findings.cell(row, topic)
        with self._editing._lock:
            versions = self._versions(state)
            if not line.cure:
                return self._editing.versions()
            for name, rules in versions.rules.items():
                if not differing(rules, line.cure.rules):
                    message = say("You already have that version: it is “{name}”.", name=name)
                    return {"message": message}
            draft = Draft(versions)
            draft.add(f"{row[:40]} + {say(line.judgement.topic.title).lower()}", line.cure.rules)
            draft.save()
            self._editing.run()
            return self._editing.versions()

    def look_for_a_cure(self, state: str, row: str, topic: str) -> None:
        self._versions(state)
        self._findings.cell(row, topic)
        self._runs.start(Job(language=language(), judge=row))

    def settle(self, state: str, row: str, topic: str) -> None:
        """Play the games, or the practice, that an unclear cell asks for."""
        self._versions(state)
        advice = self._findings.cell(row, topic)[1].advice
        job = Job(language=language(), practice=advice.practice, extension=advice.extension)
        self._runs.start(job)


class Playing(Requests):
    def _shown(self, sitting: Sitting) -> Answer:
        words, rules, name = Words(), sitting.game.rules, sitting.saved.version
        notice = ""
        with contextlib.suppress(InputError):
            now = self._versions().rules.get(name)
            if now and differing(now, rules):
                notice = say(
                    "This game has the rules that “{name}” had before you changed it.", name=name
                )
        lessons = [clause.text for clause in Rulebook(words, rules).in_short]
        how = {"lessons": [*lessons, reconstruction(words, rules)], "notice": notice}
        return sitting.shown(words) | how

    def table(self) -> Answer:
        """It is empty until a first game has been dealt."""
        if not own_file(self._file, "game").exists():
            return {}
        return self._shown(Sitting(self._file))

    def deal(self, state: str, version: int, seat: int, leaving: str = "") -> Answer:
        """A game that is under way is left only if the page names its position, after asking."""
        versions = self._versions(state)
        name, weights = versions.name_at(version), None
        with contextlib.suppress(InputError):
            old = Sitting(self._file)
            if old.is_under_way and leaving != old.position:
                question = paragraph(
                    self._shown(old)["notice"],
                    say(
                        "A game of “{old}” is under way. Leave it for a new game of “{new}”?",
                        old=old.saved.version,
                        new=name,
                    ),
                )
                return self._shown(old) | {"question": question}
        with contextlib.suppress(InputError, OSError):
            weights = findings.practised_weights(versions, name)
        return self._shown(Sitting.start(versions, name, seat, weights))

    def move(self, position: str, choice: int) -> Answer:
        (sitting := Sitting(self._file)).move(choice, position)
        return self._shown(sitting)

    def take_back(self, position: str) -> Answer:
        Sitting(self._file).undo(position)
        return self.table()

    def hint(self) -> Answer:
        return {"message": Sitting(self._file).hint(Words())}

    def _finished(self) -> Sitting:
        """Until the end, the secrets stay here."""
        if not (sitting := Sitting(self._file)).game.is_over:
            raise InputError("the game is not over yet.")
        return sitting

    def ending(self) -> Answer:
        sitting, words = self._finished(), Words()
        ending = Ending(words, sitting.game, sitting.saved.seat, sitting.agent)
        image = base64.b64encode(render(words, ending.chart)[0]).decode()
        return {"html": html("ending.html", ending=ending, image=image)}

    def _replay(self) -> bytes:
        sitting, words = self._finished(), Words()
        players = [agent_name(words, sitting.agent.name)] * sitting.game.rules.players
        players[sitting.saved.seat - 1] = say("you")
        return replay_html(words, [Side(sitting.saved.version, sitting.game, players)]).encode()

    def _rule_page(self) -> bytes:
        sitting = Sitting(self._file)
        return rule_page(Words(), sitting.game.rules, sitting.saved.version)
