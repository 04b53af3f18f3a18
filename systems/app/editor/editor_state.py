"""What the editor's panels share: the playhead, the selection, and the change under the mouse."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from touchline.components.values import Point
from touchline.engine.animation.clip import Channel, Track
from touchline.engine.animation.plants import Plant
from touchline.engine.animation.skeleton import SampledMotion
from touchline.systems.app.editor.document import Document, Draft

Tool = Literal["Pose", "Path", "Stones"]
Drag = Callable[[float, float], None]
"""Follows the mouse from a press to its release."""


class EditorState:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.tool: Tool = "Pose"
        self.playing = False
        self.seconds = document.draft.source.anatomy.lead * document.draft.take.frame_time
        self.channel: Channel = (0, "rotation")
        self.plant: Plant | None = None  # chosen; or else the key at the playhead is
        self.spot: int | None = None  # the chosen point or stone of the route
        self.preview: Draft | None = None  # while the mouse is down
        self.pose: SampledMotion | None = None  # of a limb that is being dragged

    @property
    def draft(self) -> Draft:
        return self.preview or self.document.draft

    @property
    def frame(self) -> int:
        return self.frame_at(self.seconds)

    @property
    def track(self) -> Track:
        return self.draft.clip.tracks[self.channel]

    @property
    def spots(self) -> tuple[Point, ...]:
        """The points or the stones of the route, whichever the tool places."""
        return self.draft.route.points if self.tool == "Path" else self.draft.route.stones

    def routed(self, spots: tuple[Point, ...]) -> Draft:
        old = self.draft.route
        route = replace(old, points=spots) if self.tool == "Path" else replace(old, stones=spots)
        return replace(self.draft, route=route)

    def frame_at(self, seconds: float) -> int:
        take = self.draft.take
        return max(0, min(len(take) - 1, round(seconds / take.frame_time)))

    def go_to(self, frame: int) -> None:
        step = self.draft.take.frame_time
        self.playing, self.seconds = False, self.frame_at(frame * step) * step

    def let_go(self) -> None:
        """Make the change under the mouse one step to undo."""
        draft = self.draft if self.pose is None else self.draft.with_pose(self.frame, self.pose)
        self.preview = self.pose = None
        self.document.commit(draft)

    def settle(self) -> None:
        """After the draft has been swapped for another, which may have another skeleton."""
        self.spot = self.plant = None
        if self.channel not in self.draft.clip.tracks:
            self.channel = (0, "rotation")
