"""Real processes that start at once, being forked from a server that has done the imports."""

import contextlib
import ctypes
import multiprocessing
import os
import signal
import sys
import tempfile
from importlib.metadata import entry_points
from pathlib import Path
from unittest import mock

from support.desktop import PATIENCE, ROOT, wait_for
from support.playing import Ran
from touchline.systems.app.cli.main import main

_HEAVY = [
    "pytest",
    "sklearn.svm",
    "scipy.stats",
    "PIL.ImageGrab",
    "touchline.engine.runs.training",
]
_CAPABILITIES_V3 = 0x20080522
_DAC_OVERRIDE = 1 << 1  # Linux's capability to write where the permissions say no


def context():
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    server = multiprocessing.get_context("forkserver")
    groups = ("touchline.commands", "touchline.plugins")
    server.set_forkserver_preload(
        _HEAVY + [entry.module for group in groups for entry in entry_points(group=group)]
    )
    return server


class Child:
    """Calls `work(*arguments)` in a process group of its own, after each of `before`."""

    def __init__(self, work, *arguments, before=()):
        self._folder = tempfile.TemporaryDirectory()
        self._streams = [Path(self._folder.name, name) for name in ("out", "err")]
        for stream in self._streams:
            stream.touch()
        setting = (dict(os.environ), Path.cwd(), self._streams, before)
        self.process = context().Process(target=_enter, args=(setting, work, arguments))
        with mock.patch.object(sys, "path", [*sys.path, str(ROOT)]):  # where it finds the test
            self.process.start()

    def wait_for(self, condition, what):
        def holds():
            alive = self.process.is_alive()
            held = condition()
            assert held or alive, self._streams[1].read_text()
            return held

        wait_for(holds, what)

    def wait_until_it_says(self, words):
        self.wait_for(lambda: words in self._streams[1].read_text("utf-8"), words)

    def interrupt(self):
        """As a terminal does: to the whole group."""
        os.killpg(self.process.pid, signal.SIGINT)
        return self.finish()

    def kill(self):
        self.process.kill()
        assert self.finish().status == -signal.SIGKILL

    def finish(self):
        self.process.join(PATIENCE)
        self.process.kill()
        with self._folder:
            return Ran(self.process.exitcode, *(each.read_text("utf-8") for each in self._streams))


def command(*arguments, before=()):
    return Child(main, list(map(str, arguments)), before=before)


def fill_the_disk(room):
    """No file can grow beyond `room` bytes from now on."""
    import resource

    sys.dont_write_bytecode = True  # Python would keep a cut .pyc, and fail on it ever after
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))


def obey_permissions():
    """Root, as in CI, gives up its right to write to a read-only folder."""
    if os.geteuid() == 0 and sys.platform == "linux":
        libc = ctypes.CDLL(None)
        header, sets = (ctypes.c_uint32 * 2)(_CAPABILITIES_V3, 0), (ctypes.c_uint32 * 6)()
        libc.capget(header, sets)
        sets[0] &= ~_DAC_OVERRIDE
        assert libc.capset(header, sets) == 0


def _enter(setting, work, arguments):
    environment, folder, streams, before = setting
    with contextlib.suppress(AttributeError):  # Windows has no sessions
        os.setsid()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    for descriptor, stream in enumerate(streams, 1):
        os.dup2(os.open(stream, os.O_WRONLY), descriptor)
    for step in before:
        step()
    work(*arguments)
