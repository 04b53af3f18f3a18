"""Keeping a brain's file up to date on a thread, so that saving never holds up a frame."""

import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from touchline.engine.errors import TouchlineError
from touchline.engine.formats.brain_file import BRAIN_SUFFIX, BrainFile, write_brain
from touchline.engine.players.home import free_name, home


class Autosave:
    """Each write is whole or not at all, and of several that are waiting only the last is made."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.failure: TouchlineError | None = None  # of the latest write
        self._stamp = self._on_disk()
        self._waiting: BrainFile | None = None
        self._lock = threading.Lock()
        self._writer: threading.Thread | None = None

    @property
    def busy(self) -> bool:
        return self._writer is not None

    def save(self, brain: BrainFile) -> None:
        with self._lock:
            self._waiting = brain
            if self._writer is None:
                self._writer = threading.Thread(target=self._write_all, name="autosave")
                self._writer.start()

    def wait(self) -> None:
        if writer := self._writer:
            writer.join()

    def rescue(self, brain: BrainFile) -> TouchlineError:
        """After a failure, save the brain wherever it can be. Returns what to tell the user."""
        for folder in (home() / "brains", Path(tempfile.gettempdir())):
            with suppress(TouchlineError):
                write_brain(copy := free_name(folder / f"rescued{BRAIN_SUFFIX}"), brain)
                return TouchlineError(f"{self.failure}. Your coaching is safe in {copy}")
        return TouchlineError(str(self.failure))

    def _write_all(self) -> None:
        while True:
            with self._lock:
                brain, self._waiting = self._waiting, None
                if brain is None:
                    self._writer = None
                    return
            try:
                self.save_now(brain)
                self.failure = None
            except TouchlineError as error:
                self.failure = error

    def save_now(self, brain: BrainFile) -> None:
        if self._on_disk() not in (self._stamp, None):  # another window's work: keep both
            self.path = free_name(self.path)
        write_brain(self.path, brain)
        self._stamp = self._on_disk()

    def _on_disk(self) -> tuple[int, int] | None:
        try:
            status = self.path.stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns
