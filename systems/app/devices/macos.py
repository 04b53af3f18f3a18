"""Cmd+Q, the Dock's Quit and pyglet itself end a Mac program without unwinding Python's stack."""

from collections.abc import Callable
from typing import Any


def before_termination(tidy_up: Callable[[], None], cocoapy: Any) -> object:
    """Returns what must be kept, since Cocoa holds no reference to an observer."""
    subclass = cocoapy.ObjCSubclass("NSObject", "TouchlineObserver")

    def willTerminate_(self: object, notification: object) -> None:  # noqa: N802
        tidy_up()

    subclass.method("v@")(willTerminate_)
    observer = cocoapy.ObjCClass("TouchlineObserver").alloc().init()
    cocoapy.ObjCClass("NSNotificationCenter").defaultCenter().addObserver_selector_name_object_(
        observer,
        cocoapy.get_selector("willTerminate:"),
        cocoapy.get_NSString("NSApplicationWillTerminateNotification"),
        None,
    )
    return subclass, observer
