"""A study file's text: how it is saved, and the earlier texts that undo and redo go back to."""

import codecs
import contextlib
import stat
from pathlib import Path

from pydantic import BaseModel

from experiments.storage.files import write_files, writing_to
from sim import InputError
from sim.text import read_bytes

_MOST_STEPS = 200


def own_file(study_file: Path, name: str) -> Path:
    """A hidden file beside the study file, in which the studio keeps something of its own."""
    return study_file.with_name(f".{study_file.name}.{name}")


class _History(BaseModel):
    earlier: list[str] = []
    saved: str | None = None  # the text that the studio last wrote
    undone: list[str] = []


class StudyText:
    """The file as it is now. An edit by hand is one more step to undo, so undoing loses nothing."""

    def __init__(self, path: Path) -> None:
        self._path, self.data = path, read_bytes(path)
        self._history = _History()
        with contextlib.suppress(OSError, ValueError):
            self._history = _History.model_validate_json(own_file(path, "history").read_bytes())
        saved = self._history.saved
        if saved is not None and saved.encode() != self.data.removeprefix(codecs.BOM_UTF8):
            self._history = _History(earlier=[*self._history.earlier, saved])

    @property
    def text(self) -> str:
        """Any other encoding would be a guess, and a wrong guess would garble accents for good."""
        try:
            return self.data.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise InputError(
                "{path} is not all in UTF-8, so the studio leaves it as it is. Save it as UTF-8 in "
                "a text editor, and check its accents.",
                path=self._path.name,
            ) from None

    @property
    def can_undo(self) -> bool:
        return bool(self._history.earlier)

    @property
    def can_redo(self) -> bool:
        return bool(self._history.undone)

    def _write(self, text: str, earlier: list[str], undone: list[str]) -> None:
        mode, file = self._path.stat().st_mode, own_file(self._path, "history")
        if not mode & stat.S_IWUSR:
            raise InputError("{path} is read-only, so nothing was changed.", path=self._path.name)
        if read_bytes(self._path) != self.data:
            raise stale_edit()
        history = _History(earlier=earlier[-_MOST_STEPS:], saved=text, undone=undone)
        mark = codecs.BOM_UTF8 if self.data.startswith(codecs.BOM_UTF8) else b""
        with writing_to(self._path.parent):
            file.touch(stat.S_IMODE(mode))  # it is as private as the study file
            files = {
                file: history.model_dump_json().encode(),
                self._path.resolve(): mark + text.encode(),
            }
            write_files(files, durable=True)

    def save(self, text: str) -> None:
        if text != self.text:
            self._write(text, [*self._history.earlier, self.text], [])

    def undo(self) -> None:
        if self.can_undo:
            *earlier, text = self._history.earlier
            self._write(text, earlier, [*self._history.undone, self.text])

    def redo(self) -> None:
        if self.can_redo:
            *undone, text = self._history.undone
            self._write(text, [*self._history.earlier, self.text], undone)


def stale_edit() -> InputError:
    return InputError("The versions have changed meanwhile, so that was not done. Here they are.")
