"""What `caid rules` does."""

import itertools
import sys
from pathlib import Path

from experiments.console import tell
from experiments.shell import command_line
from experiments.storage.request import RulesRequest, Settings
from sim.advice import warn_of_settings
from sim.board import Board
from sim.errors import InputError, noted_warnings
from sim.files.board_file import board_bytes, default_board
from sim.files.paths import path_from, user_path, write_new
from sim.files.rules_file import for_any_shell, rules_toml
from sim.language import say
from sim.rules import Rules


def _wrote(path: Path | None, *flag: str) -> None:
    flags = command_line(flag)
    tell(say("Wrote {path}. Edit it, then play it with {flags}", path=path, flags=flags))


def _place_for(board: Board, request: RulesRequest, out: Path | None) -> Path:
    """A results folder keeps no file of its board. One that has since been edited is left alone."""
    assert request.source
    folder = user_path(out).parent if out else request.source.path
    contents = board_bytes(board, Path("board.csv"))
    paths = (folder / f"board-{number}.csv" for number in itertools.count(1))
    return next(each for each in paths if not each.exists() or each.read_bytes() == contents)


def _page_of(rules: Rules) -> bytes:
    from experiments.reporting.rule_page import rule_page  # slow to import
    from experiments.words.say import Words

    return rule_page(Words(), rules)


class WrittenRules:
    def __init__(
        self,
        folder: Path | None,
        file: Path | None,
        settings: Settings,
        board: Path | None,
        out: Path | None,
        page: Path | None = None,
    ) -> None:
        if folder and file:
            raise InputError("name a results folder or --rules, not both.")
        request = RulesRequest(folder or file, settings)
        self._rules, self._out, self._page = request.resolved(), out, page
        warn_of_settings([self._rules.replace(super_joker=True), self._rules])  # as a study would
        own, files = self._rules.board, {}
        if board:
            files[user_path(board).absolute()] = board_bytes(own, Path(board))
        elif own.source is None and own != default_board() and (out or not page):
            board = _place_for(own, request, out)
            files = {} if board.exists() else {board.absolute(): board_bytes(own, board)}
        self._board = user_path(board).absolute() if board else None
        if out and user_path(out).absolute() == self._board:
            raise InputError(
                "--out and --write-board both name {out}. Give each its own file.", out=out
            )
        written = files | ({user_path(out).absolute(): self._text().encode()} if out else {})
        if page and user_path(page).absolute() in written:
            raise InputError(
                "--page names {path}, as another flag does. Give each its own file.", path=page
            )
        write_new(written | ({user_path(page): _page_of(self._rules)} if page else {}))
        if page:
            tell(say("Page: {path}", path=page))
        if files:
            _wrote(board, "--set", f"board={board}")
        if out:
            _wrote(out, "--rules", str(out))

    def _text(self) -> str:
        own = self._rules.board
        board = self._board or (None if own == default_board() else own.source)
        house = [self._named(Path(each.path).absolute()) for each in self._rules.house_rules]
        return rules_toml(self._rules, self._named(board) if board else None, house)

    def _named(self, file: Path) -> str:
        """Printed rules may be saved anywhere, so only those in a file get a relative path."""
        return path_from(user_path(self._out).parent, file) if self._out else file.as_posix()

    def _print(self) -> None:
        sys.stdout.write("" if self._out or self._page else for_any_shell(self._text()))

    def _json(self) -> str:
        from experiments.reporting.document import document  # pandas is slow to import

        with noted_warnings() as told:
            return document(
                "rules", path=self._out, report=self._page, rules=self._rules, warnings=told
            )
