"""The figure in 3-D, with handles on its hands and feet, and the route on the floor."""

import math

import numpy as np

from touchline.components.values import Point
from touchline.engine.animation.limbs import Limb
from touchline.engine.animation.plants import BALL
from touchline.engine.animation.quaternions import Array
from touchline.engine.animation.walking import PlannedWalk
from touchline.engine.support.geometry import rotated
from touchline.systems.app.editor.editor_state import Drag, EditorState
from touchline.systems.app.editor.sources import game_body
from touchline.systems.app.editor.studio import SIDE_COLOURS, Orbit, figure, floor
from touchline.systems.app.render.canvas import Box, Canvas
from touchline.systems.app.render.palette import ACCENT, INK, rgba
from touchline.systems.app.render.renderer import Baked, Renderer
from touchline.systems.app.render.sketch import Sketch

_GRAB = 14  # units from a handle within which a press takes it
_POSING, _PLANNING = (0.22, 5.6), (1.05, 22.0)  # the camera's tilt, and its distance in m


class Viewport:
    def __init__(self, editor: EditorState, canvas: Canvas, renderer: Renderer) -> None:
        self._editor, self._canvas, self._renderer = editor, canvas, renderer
        draft = editor.draft
        facing = draft.source.anatomy.headings(draft.take) if draft.source.anatomy.legs else [0.0]
        self._yaw = float(facing[min(editor.frame, len(facing) - 1)]) + 2.2
        self._tilt = 0.0  # on top of the tool's own
        self.zoom = 1.0
        self._centre = self._hips()
        self._camera = Orbit(canvas.pixels, self._centre, self._yaw, *_POSING)

    def draw(self, box: Box, walk: PlannedWalk | None) -> None:
        editor, canvas = self._editor, self._canvas
        posing = editor.tool == "Pose"
        tilt, distance = _POSING if posing else _PLANNING
        if posing or editor.playing:
            self._centre = self._hips()
        focus = ((box.x + box.width / 2) * canvas.scale, (box.y + box.height / 2) * canvas.scale)
        tilt = min(1.5, max(0.06, tilt + self._tilt))
        self._camera = Orbit(
            canvas.pixels, self._centre, self._yaw, tilt, distance * self.zoom, focus
        )

        sketch = floor(self._centre, 4 if posing else 12)
        self._sketch_route(sketch, walk)
        self._sketch_plants(sketch)
        pose = editor.pose or editor.draft.take[editor.frame : editor.frame + 1]
        sketch.capsule_blocks.append(figure(pose, editor.draft.source.anatomy, 0, game_body()))
        self._renderer.draw(self._camera, Baked.of(sketch))
        if posing:
            placed = pose.world[1][0]
            for limb in self._limbs():
                self._mark(placed[limb.end], 9, INK, 2)
            self._mark(placed[editor.channel[0]], 5, ACCENT, 0)

    def press(self, x: float, y: float) -> Drag:
        editor = self._editor
        if editor.tool != "Pose":
            return self._press_route(x, y)
        placed = editor.draft.take[editor.frame : editor.frame + 1].world[1][0]
        gaps = [math.dist(self._on_screen(place), (x, y)) for place in placed]
        limb = min(self._limbs(), key=lambda limb: gaps[limb.end], default=None)
        if limb is not None and gaps[limb.end] < _GRAB:
            return self._drag_limb(limb, placed[limb.end])
        if min(gaps) < _GRAB:
            editor.channel, editor.plant = (int(np.argmin(gaps)), "rotation"), None
        yaw, tilt = self._yaw, self._tilt

        def orbit(new_x: float, new_y: float) -> None:
            self._yaw, self._tilt = yaw - 0.01 * (new_x - x), tilt + 0.005 * (new_y - y)

        return orbit

    def _drag_limb(self, limb: Limb, start: Array) -> Drag:
        editor, scale = self._editor, self._canvas.scale
        editor.go_to(editor.frame)
        editor.channel, editor.plant = (limb.top, "rotation"), None

        def drag(x: float, y: float) -> None:
            goal = self._camera.moved_by(start, x * scale, y * scale)
            editor.pose = editor.draft.reaching(limb, editor.frame, goal)

        return drag

    def _press_route(self, x: float, y: float) -> Drag:
        """Take hold of a point or a stone, or else lay a new one."""
        editor, scale, spots = self._editor, self._canvas.scale, self._editor.spots
        gaps = [math.dist(self._on_screen(np.array([*spot, 0.0])), (x, y)) for spot in spots]
        held = editor.spot = int(np.argmin(gaps)) if gaps and min(gaps) < _GRAB else len(spots)
        editor.playing = False

        def drag(x: float, y: float) -> None:
            place = self._camera.to_ground(x * scale, y * scale)
            editor.preview = editor.routed((*spots[:held], place, *spots[held + 1 :]))

        if held == len(spots):
            drag(x, y)
        return drag

    def _sketch_route(self, sketch: Sketch, walk: PlannedWalk | None) -> None:
        editor, route = self._editor, self._editor.draft.route
        for stone in route.stones:
            sketch.stroke([stone, stone], 0.17, rgba("#8792a6"))
        if walk is not None:
            sketch.stroke([(x, y) for x, y, _ in walk.path[::5]], 0.012, rgba(INK, 0.7))
            for number, (x, y, heading) in enumerate(walk.prints):
                heel = np.subtract((x, y), rotated(0.17, 0.0, heading))
                sketch.stroke([(heel[0], heel[1]), (x, y)], 0.048, rgba(SIDE_COLOURS[number % 2]))
        if editor.tool != "Pose":
            for number, spot in enumerate(editor.spots):
                sketch.ring(spot, 0.17, 0.035, rgba(ACCENT if number == editor.spot else INK))

    def _sketch_plants(self, sketch: Sketch) -> None:
        """A ring round each foot that is planted now, and a dot for its neighbours in time."""
        editor, draft = self._editor, self._editor.draft
        for plant in draft.plants:
            seconds = (
                max(plant.first - editor.frame, editor.frame - plant.last) * draft.take.frame_time
            )
            if plant.part == BALL and seconds < 1.5 and editor.tool == "Pose":
                middle = (plant.first + plant.last) // 2
                x, y, _ = draft.source.anatomy.balls(draft.take[middle : middle + 1])[0, plant.side]
                colour = rgba(SIDE_COLOURS[plant.side], 1.0 if seconds <= 0 else 0.4)
                sketch.ring((x, y), 0.13 if seconds <= 0 else 0.05, 0.015, colour)

    def _limbs(self) -> tuple[Limb, ...]:
        anatomy = self._editor.draft.source.anatomy
        return anatomy.arms + anatomy.legs

    def _hips(self) -> Array:
        editor = self._editor
        legs = editor.draft.source.anatomy.legs
        placed = editor.draft.take[editor.frame : editor.frame + 1].world[1][0]
        x, y, _ = placed[[leg.top for leg in legs] or [0]].mean(axis=0)
        return np.array([x, y, 0.95])

    def _on_screen(self, place: Array) -> Point:
        x, y = self._camera.to_pixels((place[0], place[1], place[2]))
        return x / self._canvas.scale, y / self._canvas.scale

    def _mark(self, place: Array, radius: float, colour: str, outline: float) -> None:
        x, y = self._on_screen(place)
        box = Box(x - radius, y - radius, 2 * radius, 2 * radius)
        self._canvas.panel(box, colour, 0.9, radius, outline)
