"""Real processes that start at once, being forked from a server that has done the imports.

Off Linux they are spawned, as the product's own are.
"""

import ctypes
import functools
import multiprocessing
import os
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager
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
_CTRL_C_IN_THE_CONSOLE_OF = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1]))
kernel.SetConsoleCtrlHandler(None, True)
assert kernel.GenerateConsoleCtrlEvent(0, 0)
"""
_CAPABILITIES_V3 = 0x20080522
_DAC_OVERRIDE = 1 << 1  # Linux's capability to write where the permissions say no


@functools.cache
def context():
    if sys.platform != "linux":
        return multiprocessing.get_context("spawn")
    server = multiprocessing.get_context("forkserver")
    groups = ("touchline.commands", "touchline.plugins")
    modules = [entry.module for group in groups for entry in entry_points(group=group)]
    games = [f"{entry.module}.plugin" for entry in entry_points(group="touchline.games")]
    server.set_forkserver_preload(_HEAVY + modules + games)
    return server


class Child:
    """Calls `work(*arguments)` in a process group of its own, after each of `before`."""

    def __init__(self, work, *arguments, before=()):
        self._folder = tempfile.TemporaryDirectory()
        self._streams = [Path(self._folder.name, name) for name in ("out", "err")]
        for stream in self._streams:
            stream.touch()
        self._ctrl_c = context().Semaphore(0)
        setting = (dict(os.environ), Path.cwd(), self._streams, before, self._ctrl_c)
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
        if sys.platform == "win32":
            self._ctrl_c.release()
        else:
            os.killpg(self.process.pid, signal.SIGINT)
        return self.finish()

    def kill(self):
        self.process.kill()
        assert self.finish().status == -(
            signal.SIGTERM if sys.platform == "win32" else signal.SIGKILL
        )

    def finish(self):
        self.process.join(PATIENCE)
        self.process.kill()
        self.process.join()
        with self._folder:
            return Ran(self.process.exitcode, *(each.read_text("utf-8") for each in self._streams))


def command(*arguments, before=()):
    return Child(main, list(map(str, arguments)), before=before)


@contextmanager
def in_a_terminal(*arguments):
    """Yields a new Python process, and a function that sends Ctrl-C to it and all its children."""

    def press_ctrl_c():
        if sys.platform == "win32":
            command = [sys.executable, "-c", _CTRL_C_IN_THE_CONSOLE_OF, str(process.pid)]
            subprocess.run(command, check=True)
        else:
            os.killpg(process.pid, signal.SIGINT)

    apart = {"start_new_session": True}
    if sys.platform == "win32":
        apart = {"creationflags": subprocess.CREATE_NO_WINDOW}  # a hidden console of its own
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, *arguments], **pipes, **apart) as process:
        try:
            yield process, press_ctrl_c
        finally:
            process.kill()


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


def _interrupt_at(ctrl_c):
    """From a thread, as a Windows console does. A real Ctrl-C would also reach pytest."""
    ctrl_c.acquire()
    signal.raise_signal(signal.SIGINT)


def _enter(setting, work, arguments):
    environment, folder, streams, before, ctrl_c = setting
    if sys.platform == "win32":
        threading.Thread(target=_interrupt_at, args=[ctrl_c], daemon=True).start()
    else:
        os.setsid()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    for descriptor, stream in enumerate(streams, 1):
        with stream.open("wb") as file:  # in text mode Windows would end each line twice
            os.dup2(file.fileno(), descriptor)
        (sys.stdout, sys.stderr)[descriptor - 1].reconfigure(encoding="utf-8")
    for step in before:
        step()
    work(*arguments)
