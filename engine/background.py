"""Training in a child process, so that a window neither stalls nor imports scikit-learn."""

import multiprocessing
import os
import signal
from collections.abc import Sequence
from multiprocessing.connection import Connection
from pathlib import Path

from touchline.engine.errors import TouchlineError
from touchline.engine.setup import Recipe
from touchline.engine.training import train


class TrainingJob:
    """Call `poll` each frame until `done`; then read `brains`, `advice` and `error`."""

    def __init__(self, recipe: Recipe, logs: Sequence[Path], output: Path) -> None:
        self.doing, self.share = "Starting", 0.0
        self.done = False
        self.brains: dict[str, Path] = {}
        self.advice: dict[str, str] = {}
        self.error: str | None = None
        # A forked child would share the window's GL context and its pads.
        context = multiprocessing.get_context("spawn")
        self._inbox, outbox = context.Pipe(duplex=False)
        self._child = context.Process(
            target=_work, args=(outbox, recipe, logs, output), daemon=True
        )
        self._child.start()
        outbox.close()

    def poll(self) -> None:
        try:
            while not self.done and self._inbox.poll():
                vars(self).update(self._inbox.recv())
        except (EOFError, OSError):
            self.done, self.error = (
                True,
                "Training stopped early. Run `touchline train` to see why.",
            )

    def close(self) -> None:
        """Brains are renamed into place when whole, so stopping at any moment is safe."""
        if not self.done:
            self._child.terminate()
        self._inbox.close()


def _work(outbox: Connection, recipe: Recipe, logs: Sequence[Path], output: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer
    if hasattr(os, "nice"):
        os.nice(10)
    try:
        trained = train(
            recipe.prepare().app,
            logs,
            progress=lambda doing, share: outbox.send({"doing": doing, "share": share}),
        )
        outbox.send({"brains": trained.save(output), "advice": trained.advice, "done": True})
    except TouchlineError as error:
        outbox.send({"error": str(error), "done": True})
