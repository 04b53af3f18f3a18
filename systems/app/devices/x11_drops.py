"""Mends pyglet 2.1's file drops on X11.

It raises when a drag offers three formats or fewer, and when something other than files is dropped.
"""

from typing import Any

_HAS_A_LIST = 1  # a flag of XdndEnter: the formats are too many to be in the message itself


def mend_drops(native: Any) -> None:
    enter, drop = native._event_drag_enter, native._event_drag_drop

    def on_enter(event: Any) -> None:
        source, flags, *formats = event.xclient.data.l
        if flags & _HAS_A_LIST:
            enter(event)
            return
        files = native._xdnd_atoms["text/uri-list"]
        native._xdnd_source, native._xdnd_version = source, flags >> 24
        native._xdnd_format = files if files in formats else None

    def on_drop(event: Any) -> None:
        if native._xdnd_format:
            drop(event)

    native._event_drag_enter, native._event_drag_drop = on_enter, on_drop
