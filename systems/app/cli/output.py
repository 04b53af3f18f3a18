"""Results go to stdout; progress and warnings go to stderr. Names in them stay text."""

import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.markup import escape
from rich.progress import Progress
from rich.table import Table

from touchline.engine.support.wording import printable

_Report = Callable[[str, float], None]

_LINE_EVERY, _REDRAW_EVERY = 2.0, 0.1  # s


def say(*lines: str) -> None:
    for line in lines:
        print(printable(line))  # noqa: T201


def warn(message: str) -> None:
    print(printable(message), file=sys.stderr)  # noqa: T201


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in columns:
        table.add_column(printable(column), overflow="fold")
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    width = None if sys.stdout.isatty() else 1000  # so that a pipe gets whole paths
    Console(markup=False, highlight=False, emoji=False, width=width).print(table)


@contextmanager
def progress_bar() -> Iterator[_Report]:
    """Yields `report(doing, share)`. Without a terminal it prints a line now and then."""
    if not sys.stderr.isatty():
        yield _at_most_every(_LINE_EVERY, lambda doing, share: warn(f"{doing}: {share:.0%}"))
        return
    # It is redrawn by reports, and not by a thread, whose locks a forked worker would inherit.
    with Progress(
        console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("", total=1.0)
        yield _at_most_every(
            _REDRAW_EVERY,
            lambda doing, share: bar.update(
                task, description=escape(printable(doing)), completed=share, refresh=True
            ),
        )


@contextmanager
def noting_if_slow(doing: str) -> Iterator[None]:
    """For work that is mostly quick, and cannot tell how far it is."""
    timer = threading.Timer(_LINE_EVERY, warn, [f"{doing}..."])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()


def _at_most_every(seconds: float, show: _Report) -> _Report:
    """A new activity is shown at once."""
    last = ("", 0.0)

    def report(doing: str, share: float) -> None:
        nonlocal last
        if doing != last[0] or time.monotonic() - last[1] > seconds:
            last = (doing, time.monotonic())
            show(doing, share)

    return report
