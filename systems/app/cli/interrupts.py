"""Ctrl-C as a `KeyboardInterrupt`, wherever it lands."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_AGAIN_AFTER = 0.02  # s


@contextmanager
def heeding_ctrl_c(*, last: bool) -> Iterator[None]:
    """An import may turn it into another error, and a finalizer would print it and carry on.

    If this is the `last` thing that the process does, Ctrl-C afterwards ends it at once.
    """
    usual, report = signal.getsignal(signal.SIGINT), sys.unraisablehook
    in_a_thread = threading.current_thread() is not threading.main_thread()
    if in_a_thread or usual is not signal.default_int_handler:
        yield  # such as a background job, which ignores it
        return
    pressed = False

    def interrupt(number: int, frame: object) -> None:
        nonlocal pressed
        pressed = True
        raise KeyboardInterrupt

    def repeat_if_lost(lost: "sys.UnraisableHookArgs") -> None:
        if lost.exc_type is KeyboardInterrupt:
            threading.Timer(_AGAIN_AFTER, signal.raise_signal, [signal.SIGINT]).start()
        elif not pressed:  # or else it is the finalizer of something left half made
            report(lost)

    try:
        sys.unraisablehook = repeat_if_lost
        signal.signal(signal.SIGINT, interrupt)
        yield
    except BaseException as error:
        if pressed and not isinstance(error, SystemExit):
            raise KeyboardInterrupt from error
        raise
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL if last else usual)
        if not last:
            sys.unraisablehook = report
