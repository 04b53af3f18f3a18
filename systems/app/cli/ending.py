"""How every command ends, whatever befalls it and whatever its console can show."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from touchline.engine.errors import TouchlineError
from touchline.engine.support.plugin_errors import blaming_plugins

_INTERRUPTED = 130  # as shells report Ctrl-C


@contextmanager
def as_a_command() -> Iterator[None]:
    """A failure becomes a sentence and an exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # on Windows a pipe has a code page
    try:
        with blaming_plugins():
            yield
    except TouchlineError as error:
        print(f"{error}".rstrip(".") + ("" if f"{error}".endswith("?") else "."), file=sys.stderr)
        sys.exit(error.exit_status)
    except KeyboardInterrupt:  # while the commands were still being imported
        sys.exit(_INTERRUPTED)
