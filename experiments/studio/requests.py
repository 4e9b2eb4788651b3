"""All that the page may ask for. Each method's arguments are checked against its types."""

import base64
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from experiments.reporting.charts import render
from experiments.reporting.page import templates
from experiments.studio import findings, form
from experiments.studio.ending import Ending
from experiments.studio.runs import Runs
from experiments.studio.table import Table
from experiments.studio.versions import Versions
from experiments.watching.city_map import city_of, vignettes_of
from experiments.watching.narration import Narrator
from experiments.watching.viewer import Side, replay_html
from experiments.words.say import Words
from sim import District, InputError, Rules, load_board
from sim.advice import contradictions
from sim.errors import noted_warnings
from sim.files.rules_file import parse_value
from sim.language import language, say

Answer = dict[str, Any]


def html(template: str, **values: Any) -> str:
    pages = templates("experiments.studio", "experiments.watching")
    return pages.get_template(template).render(say=Words(), **values)


class Requests:
    """The methods of one instance run one at a time."""

    def __init__(self, study_file: Path, runs: Runs) -> None:
        self._file, self._runs, self._lock = study_file, runs, threading.Lock()

    @property
    def _versions(self) -> Versions:
        return Versions(self._file)


class Editing(Requests):
    def _change(self, version: str, changes: Callable[[Rules], dict[str, Any]]) -> None:
        """A run that is under way starts again, so as not to go on with rules that are gone."""
        versions = self._versions
        versions.change(version, changes(versions[version]))
        if self._runs.status.running:
            self.run()

    def _replace_district(self, version: str, old: str | None, new: District | None) -> None:
        self._change(version, lambda rules: {"board": form.with_district(rules.board, old, new)})

    def versions(self) -> Answer:
        versions = self._versions
        fields = {name: dict(form.fields(Words(), rules)) for name, rules in versions.rules.items()}
        clashes = {name: list(contradictions(rules)) for name, rules in versions.rules.items()}
        page = html("form.html", form=form, versions=versions, fields=fields, clashes=clashes)
        return {"html": page}

    def set(self, version: str, key: str, text: str) -> None:
        self._change(version, lambda rules: form.typed(rules, key, text))

    def copy(self, version: str) -> None:
        versions = self._versions
        versions.add(version, versions[version], say("My idea"))

    def rename(self, version: str, text: str) -> None:
        self._versions.rename(version, text)

    def remove(self, version: str) -> None:
        self._versions.remove(version)

    def export(self, version: str) -> Answer:
        return {"message": say("Saved as {path}", path=self._versions.export(version))}

    def board(self, version: str) -> Answer:
        rules = self._versions[version]
        count, vignettes = len(rules.board.names), vignettes_of(rules, rules.board.vignettes)
        frame = {"militants": [()] * count, "held": [-1] * count, "vignettes": vignettes}
        frame |= {"agenda": [], "focus": []}
        return {"city": city_of(Narrator(Words(), rules), [frame])}

    def district(self, version: str, name: str | None) -> Answer:
        rules = self._versions[version]
        district = District("") if name is None else rules.board.district(name)
        return {"html": html("district.html", narrator=Narrator(Words(), rules), district=district)}

    def set_district(
        self,
        version: str,
        old: str | None,
        name: str,
        party: str,
        opinion: str,
        points: str,
        neighbours: tuple[str, ...],
    ) -> None:
        value = parse_value(opinion) if party else 0
        new = District(name, neighbours, party or None, value, points=parse_value(points))
        self._replace_district(version, old, new)

    def remove_district(self, version: str, old: str) -> None:
        self._replace_district(version, old, None)

    def upload(self, version: str, name: str, contents: str) -> Answer:
        """`contents` is in base 64. The file's own `name` is only for messages."""
        with tempfile.TemporaryDirectory() as scratch, noted_warnings(apart=True) as remarks:
            path = Path(scratch, "board")
            try:
                path.write_bytes(base64.b64decode(contents))
                self._change(version, lambda _: {"board": load_board(path)})
            except ValueError as error:
                raise InputError(str(error).replace(str(path), name)) from None
        return {"message": " ".join(remarks).replace(str(path), name)}

    def status(self) -> Answer:
        """`played` changes whenever the grid would."""
        versions = self._versions
        reached = findings.furthest(versions)
        played = [
            (name, name in reached and findings.edition(reached[name][1]))
            for name in versions.rules
        ]
        return self._runs.status.model_dump() | {"played": played}

    def run(self) -> None:
        self._runs.start(language())

    def stop(self) -> None:
        self._runs.stop()


class Judging(Requests):
    def __init__(self, study_file: Path, runs: Runs, editing: Editing) -> None:
        super().__init__(study_file, runs)
        self._editing = editing

    def grid(self) -> Answer:
        versions = self._versions
        grid, reached = findings.grid(Words(), versions), findings.furthest(versions)
        waiting = [name for name in versions.rules if name not in reached]
        firm = all(stage for stage, _ in reached.values())
        return {"html": html("grid.html", grid=grid, waiting=waiting, firm=firm)}

    def cell(self, version: str, topic: str) -> Answer:
        folder, verdict, line = findings.cell(Words(), self._versions, version, topic)
        place = f"results/{folder.name}/"
        page = html("cell.html", version=version, verdict=verdict, line=line, folder=place)
        return {"html": page}

    def try_cure(self, version: str, topic: str) -> None:
        _, _, line = findings.cell(Words(), self._versions, version, topic)
        if line.cure:
            name = f"{version[:40]} + {say(line.judgement.topic.title).lower()}"
            with self._editing._lock:
                self._versions.add(version, line.cure.rules, name)
                self._editing.run()


class Playing(Requests):
    def table(self) -> Answer:
        return Table(self._file).shown(Words())

    def deal(self, version: str, seat: int) -> Answer:
        return Table.start(self._versions, version, seat).shown(Words())

    def move(self, choice: int, after: int) -> Answer:
        (table := Table(self._file)).move(choice, after)
        return table.shown(Words())

    def undo(self) -> Answer:
        Table(self._file).undo()
        return self.table()

    def hint(self) -> Answer:
        return {"message": Table(self._file).hint(Words())}

    def _finished(self) -> tuple[Table, list[str]]:
        """With who sat where. Until the end, the secrets stay here."""
        if not (table := Table(self._file)).game.is_over:
            raise InputError("the game is not over yet.")
        players = ["learned"] * table.game.rules.players
        players[table.saved.seat - 1] = say("you")
        return table, players

    def ending(self) -> Answer:
        (table, players), words = self._finished(), Words()
        game, narrator = table.game, Narrator(words, table.game.rules)
        ending = Ending(words, game, table.saved.seat, table.agent)
        image = base64.b64encode(render(words, ending.chart)[0]).decode()
        secrets = [narrator.ending(game), *narrator.seat_lines(game, players)]
        return {"html": html("ending.html", secrets=secrets, ending=ending, image=image)}

    def _replay(self) -> str:
        table, players = self._finished()
        return replay_html(Words(), [Side(table.saved.version, table.game, players)])
