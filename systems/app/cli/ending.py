"""How every command ends, whatever befalls it and whatever its console can show."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from touchline.engine.errors import TouchlineError
from touchline.engine.support.plugin_errors import blaming_plugins
from touchline.systems.app.cli.output import warn


@contextmanager
def as_a_command() -> Iterator[None]:
    """A failure becomes a sentence and an exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # on Windows a pipe has a code page
    try:
        with blaming_plugins():
            yield
    except TouchlineError as error:
        warn(f"{error}".rstrip(".") + ("" if f"{error}".endswith("?") else "."))
        sys.exit(error.exit_status)
