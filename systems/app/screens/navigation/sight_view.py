"""A match shown beside one character's view of it, in the window or in a film."""

from collections.abc import Mapping

from touchline.components.building import WallGrid
from touchline.components.look import Look
from touchline.components.sight import Eye
from touchline.components.spatial import Name
from touchline.engine.match import Match
from touchline.engine.navigation.senses import Senses
from touchline.engine.schedule import TICK_RATE
from touchline.engine.seats import Lineup
from touchline.engine.support.wording import counted
from touchline.systems.app.render.canvas import Box, Canvas
from touchline.systems.app.render.palette import ACCENT, ALERT, INK, MUTED, NIGHT, rgba
from touchline.systems.app.render.renderer import Renderer
from touchline.systems.app.render.sketch import Sketch
from touchline.systems.app.screens import hud
from touchline.systems.app.screens.match_view import MatchView
from touchline.systems.app.screens.navigation import panels
from touchline.systems.app.screens.navigation.panels import plain_name
from touchline.systems.app.session.rounds import Rounds
from touchline.systems.navigation.building import Building
from touchline.systems.navigation.journeys import SOURCE
from touchline.systems.navigation.walker import Walker
from touchline.systems.perception.sight import Optics, Sight, id_of

PANEL = Box(16, 72, 312, 478)  # it ends above a list of four seats
_INSET = 0.21  # of the window's width, which the panel hides
_IMAGE_HEIGHT, _MAP_HEIGHT = 132, 204
_DOINGS = {
    "walk": "Walking",
    "between": "Keeping between the walls",
    "avoid": "Avoiding an obstacle",
    "go_round": "Going round",
    "cross": "Passing someone",
    "give_way": "Giving way",
    "pass_door": "Passing a door",
    "follow": "Following",
    "look_around": "Looking around",
}


def is_sighted(lineup: Lineup) -> bool:
    return any(seat.source == SOURCE for seats in lineup.values() for seat in seats)


class SightView(MatchView):
    def __init__(self, renderer: Renderer, canvas: Canvas, rounds: Rounds) -> None:
        super().__init__(renderer, canvas, rounds)
        seats = rounds.match.seats
        sighted = (name for name in seats if is_sighted({name: seats[name]}))
        self.chosen = next(sighted, next(iter(seats), ""))
        self.rooms = Building(rounds.match).rooms
        self.shows_panel = True
        self.picture.camera.inset = _INSET
        self.decorate = self._sketch_senses
        self._match: Match | None = None
        self._glance: tuple[str, int, Senses] | None = None

    @property
    def actors(self) -> list[str]:
        return list(self.rounds.match.seats)

    def walker(self, actor: str | None = None) -> Walker | None:
        return self.rounds.match.find(actor or self.chosen, Walker)

    def draw(self, seconds: float, devices: Mapping[str, str] | None = None) -> None:
        canvas, rounds, match = self._canvas, self.rounds, self.rounds.match
        self.picture.camera.inset = _INSET * self.shows_panel
        self.draw_pitch(seconds)
        for room in self.rooms.values():
            x, y = canvas.locate(self.picture.camera, (room.centre.real, room.centre.imag, 0))
            canvas.text(plain_name(room.name), x, y, 15, INK, align="centre", opacity=0.7)
        if match.scene.view.sides:
            hud.draw_players(canvas, self.picture, match, match.seats, devices or {})
            hud.draw_score(canvas, rounds)
        else:
            self._draw_title()
        hud.draw_recording(canvas, rounds)
        if self.shows_panel and self.chosen in match.seats:
            self._draw_panel()
        hud.draw_verdict(canvas, match, rounds.since_outcome)

    def _sketch_senses(self, sketch: Sketch) -> None:
        self.picture.ring(sketch, self.chosen, 0.45, 0.07, rgba(ACCENT))
        if self.shows_panel and self.chosen in self.rounds.match.seats:
            panels.sketch_cone(sketch, self._senses(), "#fff3b0")
        if walker := self.walker():
            panels.sketch_route(sketch, walker.navigator)

    def _senses(self) -> Senses:
        """The chosen character's own, or what it would see if it used its eyes."""
        match = self.rounds.match
        if match is not self._match:
            self._match, self._optics, self._glance = match, Optics(match), None
        sight = match.find(self.chosen, Sight)
        if sight and sight.senses:
            return sight.senses
        eye = sight.eye if sight else match.find(self.chosen, Eye) or Eye()
        turn = match.tick * eye.rate // TICK_RATE
        if self._glance is None or self._glance[:2] != (self.chosen, turn):
            self._glance = self.chosen, turn, self._optics.look(self.chosen, eye)
        return self._glance[2]

    def _draw_title(self) -> None:
        canvas, match = self._canvas, self.rounds.match
        canvas.panel(Box(16, 16, PANEL.width, 44), NIGHT, 0.88)
        canvas.text(match.scene.title or match.scene.name, 30, 38, 22, weight="Bold")
        canvas.text(hud.clock(self.rounds.played), PANEL.width + 2, 38, 20, MUTED, align="right")

    def _draw_panel(self) -> None:
        canvas, senses, walker = self._canvas, self._senses(), self.walker()
        match = self.rounds.match
        colours = {id_of(match, n.text): look.colour for n, look in match.world.query(Name, Look)}
        colours |= {id_of(match, n.text): g.colour for n, g in match.world.query(Name, WallGrid)}
        colour = colours.get(senses.body.id, INK)
        x, y, width = PANEL.x + 12, PANEL.y, PANEL.width - 24
        canvas.panel(PANEL if walker else PANEL._replace(height=_IMAGE_HEIGHT + 52), NIGHT, 0.88)
        name = canvas.text(plain_name(self.chosen).upper(), x, y + 21, 16, colour, weight="Bold")
        canvas.text("sees", x + name + 6, y + 21, 16, MUTED)
        panels.draw_image(canvas, Box(x, y + 40, width, _IMAGE_HEIGHT), senses.image, colours)
        if walker is None:
            return
        y += 40 + _IMAGE_HEIGHT
        doing, paint = _doing(walker)
        canvas.paragraph(doing, Box(x, y + 8, width, 24), 17, paint)
        canvas.paragraph(_whereabouts(walker), Box(x, y + 34, width, 62), 15, MUTED)
        box = Box(x, PANEL.y + PANEL.height - 12 - _MAP_HEIGHT, width, _MAP_HEIGHT)
        panels.draw_map(canvas, box, walker.navigator, senses.body.position, colour)


def _doing(walker: Walker) -> tuple[str, str]:
    if walker.status == "failed":
        return "Gave up", ALERT
    if walker.status != "running":
        return "Arrived" if walker.status == "arrived" else "Waiting", INK
    active = walker.controller.active
    return _DOINGS.get(active, plain_name(active).capitalize() or "Thinking"), ACCENT


def _whereabouts(walker: Walker) -> str:
    graph, place = walker.navigator.graph, walker.place
    if walker.status == "failed":
        return f"{walker.reason.capitalize()}."
    known = f"Knows {counted(len(graph.places), 'place')}."
    if place is None:
        return known if graph.places else "On open ground."
    itinerary = [plain_name(name) for name in walker.navigator.itinerary() if name != place][:3]
    onward = f" Next: {', '.join(itinerary)}." if itinerary else ""
    return f"{known} Now in: {plain_name(place)}.{onward}"
