"""Learning clones in a child process, so that a window neither stalls nor imports scikit-learn."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from multiprocessing import connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import NamedTuple

from touchline.engine.errors import TouchlineError
from touchline.engine.formats.drills import Drill
from touchline.engine.players import clones
from touchline.engine.players.archive import list_rounds
from touchline.engine.runs.processes import ignoring_ctrl_c
from touchline.engine.runs.run import RunOptions
from touchline.engine.support.plugin_errors import blaming_plugins

if sys.platform == "win32":
    from multiprocessing.connection import PipeConnection as Connection
else:
    from multiprocessing.connection import Connection

__all__ = ["BackgroundJob", "BackgroundTrainer", "Connection"]

_STOP_AGAIN_AFTER = 0.05  # s


class _TrainingJob(NamedTuple):
    options: RunOptions
    folders: Sequence[Path]  # of logs
    only: Sequence[str]
    drills_for: Mapping[str, str] | None


class BackgroundJob:
    """Work in a child process. `poll` each frame: what the child sends becomes attributes."""

    stopped_early = "The work stopped early."

    def __init__(self) -> None:
        self.doing, self.share = "", 0.0
        self.error: str | None = None
        self._job: tuple[BaseProcess, Connection] | None = None

    @property
    def busy(self) -> bool:
        return self._job is not None

    def poll(self, wait: float = 0.0) -> None:
        """Take in the child's news, after waiting up to `wait` seconds for some."""
        while self._job is not None:
            child, inbox = self._job
            # On Windows the pipe stays open if the child dies before it has taken its end.
            if not connection.wait([inbox, child.sentinel], wait):
                return
            try:
                if not inbox.poll():
                    raise EOFError
                news = inbox.recv()
            except (EOFError, OSError):
                self.error, news = self.stopped_early, None
            wait = 0.0
            if news is not None:
                vars(self).update(news)
                continue
            self.close()
            self._finished()

    def close(self, wait: float = 0.0) -> None:
        """Files are renamed into place when whole, so stopping at any moment is safe.

        It waits up to `wait` seconds for the child to have gone.
        """
        if self._job is not None:
            (child, inbox), self._job = self._job, None
            child.terminate()
            inbox.close()
            child.join(wait)

    def _start(self, work: Callable[[Connection], None], *, urgent: bool = False) -> None:
        self.close()
        self.doing, self.share, self.error = "Starting", 0.0, None
        # A forked child would share the window's GL context and its pads.
        context = multiprocessing.get_context("spawn")
        inbox, outbox = context.Pipe(duplex=False)
        child = context.Process(target=_work, args=(outbox, work, urgent), daemon=True)
        with ignoring_ctrl_c():
            child.start()
        outbox.close()
        self._job = child, inbox

    def _finished(self) -> None:
        """The child has ended by itself."""


class BackgroundTrainer(BackgroundJob):
    """Ask for a `refresh` whenever the rounds have changed."""

    stopped_early = "Learning stopped early. Run `touchline train` to see why."

    def __init__(self, options: RunOptions, folders: Sequence[Path]) -> None:
        super().__init__()
        self.advice: dict[str, dict[str, str]] = {}  # by owner, then by a role that has no brain
        self.drills: list[Drill] = []
        self._options, self._folders = options, folders
        self._again = False

    def refresh(
        self, only: Sequence[str] = (), drills_for: Mapping[str, str] | None = None
    ) -> None:
        """Bring every clone up to date when there is time, or `only` some, at once.

        With `drills_for`, people by actor, it goes on to find `drills` for them.
        """
        if self.busy and not only:
            self._again = True
            return
        self.advice, self.drills, self._again = {}, [], False
        job = _TrainingJob(self._options, self._folders, only, drills_for)
        self._start(partial(_refresh, job=job), urgent=bool(only))

    def _finished(self) -> None:
        if self._again:
            self.refresh()


def _stop_again(ignored: "sys.UnraisableHookArgs") -> None:
    """Python ignores an exit that comes during a finalizer, and the work would go on."""
    if ignored.exc_type is not SystemExit:
        sys.__unraisablehook__(ignored)
        return
    timer = threading.Timer(_STOP_AGAIN_AFTER, signal.raise_signal, [signal.SIGTERM])
    timer.daemon = True
    timer.start()


def _work(outbox: Connection, work: Callable[[Connection], None], urgent: bool) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that a half-written file is removed
    sys.unraisablehook = _stop_again
    if hasattr(os, "nice") and not urgent:
        os.nice(4)  # behind the window, yet not starved by it where drawing takes every core
    with suppress(BrokenPipeError):  # the window has gone
        try:
            with blaming_plugins():
                work(outbox)
        except TouchlineError as error:
            outbox.send({"error": str(error)})
        signal.signal(signal.SIGTERM, signal.SIG_DFL)  # an exit within the exit prints a traceback
        outbox.send(None)


def _refresh(outbox: Connection, job: _TrainingJob) -> None:
    run = job.options.prepare()
    rounds = list_rounds(job.folders, run.scene.name)
    owners = job.only or clones.owners_in(rounds)
    advice = {}

    def report(doing: str, share: float, index: int = 0, of: int = 1) -> None:
        outbox.send({"doing": doing, "share": (index + share) / of})

    for index, owner in enumerate(owners):
        progress = partial(report, index=index, of=len(owners))
        try:
            advice[owner] = clones.refresh(run.app, run.scene, owner, rounds, progress)
        except TouchlineError as error:
            outbox.send({"error": str(error)})
    outbox.send({"advice": advice})
    if job.drills_for:
        # Only the child needs the report's parts.
        from touchline.engine.players.weak_spots import weak_spots

        outbox.send({"drills": weak_spots(run, job.drills_for, rounds, report)})
