"""What is written over a match: the score, who controls whom, the recording light, the verdict."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from touchline.components.intent import Actor
from touchline.components.look import Look
from touchline.components.readout import Bar, Label
from touchline.components.spatial import Name
from touchline.components.values import Point
from touchline.engine.formats.control_log import CORRECTION, PEOPLE, Row, StoredSeat
from touchline.engine.learning.examples import REPLAYED
from touchline.engine.match import Match
from touchline.engine.players.background import BackgroundTrainer
from touchline.engine.players.names import owner_of_seat
from touchline.engine.runs.playback import Playback
from touchline.engine.scenes.scene import Scene
from touchline.engine.schedule import TICK, TICK_RATE
from touchline.engine.seats import Seat
from touchline.engine.support.wording import counted
from touchline.systems.app.render.canvas import Box, Canvas
from touchline.systems.app.render.palette import ACCENT, ALERT, INK, MUTED, NIGHT, ink_on, rgba
from touchline.systems.app.render.picture import Picture
from touchline.systems.app.render.sketch import Sketch
from touchline.systems.app.screens import widgets
from touchline.systems.app.screens.name_tags import NameTag, draw_name_tags
from touchline.systems.app.screens.readouts import draw_readouts
from touchline.systems.app.screens.widgets import fitted
from touchline.systems.app.session.rounds import Rounds

Seating = Mapping[str, Sequence[Seat | StoredSeat]]

_Control = tuple[str, Seat | StoredSeat, str]
"""An actor's name, whoever decides for it at the moment, and its colour."""

_MAX_LISTED = 5  # actors; a crowd is not listed one by one
_MAX_TAGGED = 4  # clones
_UNDER_THE_SCORE = 68  # units from the top
_POINTED_AT = 30  # units from the middle of a figure
_HUMAN = (*PEOPLE, CORRECTION)
_LOCAL_SECONDS = 1.2  # for which an outcome within a crowd is shown


def who(seat: Seat | StoredSeat) -> str:
    if seat.source == CORRECTION:
        return "Taken over"
    return f"Scripted: {seat.name}" if seat.source == "scripted" else seat.name


def in_words(name: str) -> str:
    return name.replace("_", " ")


def spoken(name: str) -> str:
    return in_words(name).capitalize()


def caption(scene: Scene, outcome: str) -> str:
    declared = scene.outcomes.get(outcome)
    return (declared and declared.caption) or outcome.capitalize()


def clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def actor_at(
    canvas: Canvas, picture: Picture, actors: Iterable[str], at: Point, within: float = _POINTED_AT
) -> str | None:
    """Whichever of the actors is under the pointer."""
    places = {actor: picture.places[actor] for actor in actors if actor in picture.places}
    gaps = {actor: math.dist(canvas.locate(picture.camera, p), at) for actor, p in places.items()}
    return min(
        (actor for actor in gaps if gaps[actor] < within), key=gaps.__getitem__, default=None
    )


def balls_seen(canvas: Canvas, picture: Picture) -> list[Point]:
    """Where they are on the canvas. Of a crowd's, none matters enough to make way for."""
    places = picture.ball_places
    return [canvas.locate(picture.camera, at) for at in places if len(places) <= _MAX_LISTED]


def _in_control(match: Match, seating: Seating) -> Iterator[_Control]:
    for name, actor, look in match.world.query(Name, Actor, Look):
        if seats := seating.get(name.text):
            seat = seats[0] if len(seats) == 1 else _deciding(seats, actor.source)
            yield name.text, seat, look.colour


def _played_by_people(match: Match, seating: Seating) -> list[_Control]:
    return [control for control in _in_control(match, seating) if control[1].source in _HUMAN]


def _deciding(seats: Sequence[Seat | StoredSeat], source: str) -> Seat | StoredSeat:
    return next((seat for seat in seats if seat.source == source != REPLAYED), seats[-1])


def _owners(seating: Seating) -> Iterator[tuple[str, Seat | StoredSeat, str]]:
    """Each actor that is a person or a person's clone, with that seat and that person."""
    for actor, seats in seating.items():
        if seats and (owner := owner_of_seat(seats[-1])):
            yield actor, seats[-1], owner


def dress_people(picture: Picture, seating: Seating) -> None:
    """Put them and their clones in their own colours."""
    for actor, _, owner in _owners(seating):
        picture.dress(actor, owner)


def ring_people(sketch: Sketch, picture: Picture, match: Match, seating: Seating) -> None:
    """They are also dressed."""
    dress_people(picture, seating)
    for actor, _, colour in _played_by_people(match, seating):
        picture.ring(sketch, actor, 0.62, 0.1, rgba(colour, 0.95))


def draw_players(
    canvas: Canvas,
    picture: Picture,
    match: Match,
    seating: Seating,
    devices: Mapping[str, str],
    logged: Row | None = None,
    *,
    listed: bool = True,
    top: float = _UNDER_THE_SCORE,
) -> None:
    """The game's labels and bars, a tag over each person, and a list of every seat.

    `devices` is by actor. A replay gives the row that it shows. `top` is under the score.
    """
    people, query = _played_by_people(match, seating), match.world.query
    labels = logged.labels if logged else {name.text: each for name, each in query(Name, Label)}
    bars = logged.bars if logged else {name.text: each for name, each in query(Name, Bar)}
    names = [NameTag(actor, who(seat), colour) for actor, seat, colour in people]
    names += _clone_tags(picture, seating, {tag.actor for tag in names})
    heads = draw_name_tags(canvas, picture, names, bars, balls_seen(canvas, picture))
    draw_readouts(canvas, picture, labels, bars, heads, top)
    controlled = list(itertools.islice(_in_control(match, seating), _MAX_LISTED + 1))
    if len(controlled) > _MAX_LISTED or not listed:
        return
    for index, (actor, seat, colour) in enumerate(controlled):
        y = canvas.height - 16 - 38 * (len(controlled) - index)
        text = f"{who(seat)}  ·  {devices[actor]}" if actor in devices else who(seat)
        canvas.panel(Box(16, y + 4, 128 + canvas.measure(text, 18), 34), NIGHT, 0.94)
        canvas.panel(Box(24, y + 11, 6, 20), colour, 1, 3)
        canvas.text(spoken(actor).upper(), 38, y + 21, 15, colour, weight="Bold")
        canvas.text(text, 130, y + 21, 18)


def _clone_tags(picture: Picture, seating: Seating, taken: set[str]) -> list[NameTag]:
    """Of many clones, each owner's first has one."""
    clones = [it for it in _owners(seating) if it[0] in picture.places and it[0] not in taken]
    if len(clones) > _MAX_TAGGED:
        clones = [*{each[2]: each for each in reversed(clones)}.values()]
    return [
        NameTag(actor, seat.name, picture.colours_of(owner).shorts, of_a_clone=True)
        for actor, seat, owner in clones
    ]


def draw_score(canvas: Canvas, rounds: Rounds) -> Point:
    """By side. Returns the corner that is beside it and below it."""
    scene, x = rounds.run.scene, 16.0
    sides = list(scene.view.sides.items())
    widths = [canvas.measure(side.upper(), 19, "Bold") + 72 for side, _ in sides]
    canvas.panel(Box(x, 16, sum(widths) + 160, 44), NIGHT, 0.88)
    for (side, colour), width in zip(sides, widths, strict=True):
        canvas.text(side.upper(), x + 14, 38, 19, weight="Bold")
        canvas.panel(Box(x + width - 48, 22, 44, 32), colour, 1, 6)
        canvas.centred(str(rounds.score[side]), x + width - 26, 38, 24, ink_on(colour), "Bold")
        x += width
    label = f"First to {rounds.first_to}" if rounds.first_to else f"Round {rounds.ordinal}"
    canvas.text(label, x + 14, 38, 18, MUTED)
    draw_clock(canvas, rounds, x + 148, 38)
    return x + 168, _UNDER_THE_SCORE


def draw_clock(canvas: Canvas, rounds: Rounds, right: float, y: float) -> None:
    limit = rounds.run.scene.time_limit
    shown = math.ceil(limit - rounds.played - 1e-6) if limit else rounds.played
    hurry = limit is not None and shown <= 3
    canvas.text(clock(shown), right, y, 20, ALERT if hurry else INK, align="right")


def draw_recording(canvas: Canvas, rounds: Rounds) -> None:
    if rounds.log is None:
        return
    saved = len(rounds.recorded)
    text = "Recording stopped" if rounds.log.failure else f"REC  ·  {counted(saved, 'round')} saved"
    width = canvas.measure(text, 18) + 50
    x = canvas.width - 16 - width
    live = not (rounds.log.failure or rounds.waiting or rounds.match.outcome)
    canvas.panel(Box(x, 16, width, 44), NIGHT, 0.88)
    canvas.panel(Box(x + 14, 31, 14, 14), ALERT if live else MUTED, 1, 7)
    canvas.text(text, x + 36, 38, 18)
    if rounds.log.failure:
        widgets.notice(canvas, str(rounds.log.failure))


def draw_get_ready(canvas: Canvas, call: str, ticks: int, left: float) -> None:
    """At the top, and no further than `left`. Its line runs out as the ticks to wait do."""
    text = fitted(canvas, call, 36, 440)
    width = canvas.measure(text, 36, "BlackIt") + 56
    box = Box(max(left, (canvas.width - width) / 2), 8, width, 60)
    middle, line = box.x + width / 2, min(width - 28, 1.2 * ticks)
    canvas.panel(box, NIGHT, 0.92, 12)
    canvas.centred(text, middle, box.y + 27, 36, ACCENT, weight="BlackIt")
    canvas.panel(Box(middle - line / 2, box.y + 52, line, 4), ACCENT, 1, 2)


def draw_subtitle(canvas: Canvas, text: str) -> None:
    """Under the verdict, or the call to get ready."""
    if text:
        text = fitted(canvas, text, 20, 520)
        width = canvas.measure(text, 20) + 32
        canvas.panel(Box((canvas.width - width) / 2, 72, width, 32), NIGHT, 0.92, 16)
        canvas.centred(text, canvas.width / 2, 88, 20)


def draw_learning(canvas: Canvas, trainer: BackgroundTrainer, top: float = 66) -> None:
    if not trainer.busy:
        return
    box = Box(canvas.width - 176, top, 160, 30)
    canvas.panel(box, NIGHT, 0.88)
    canvas.centred("Clones are learning", box.x + 80, box.y + 13, 15)
    canvas.panel(Box(box.x + 10, box.y + 24, 4 + 136 * trainer.share, 3), ACCENT, 1, 1)


def draw_local_outcomes(canvas: Canvas, picture: Picture, rounds: Rounds) -> None:
    """The outcome of each attack in a crowd, rising from where it ended."""
    scene = rounds.match.scene
    for tick, outcome, (x, y, z) in rounds.local_outcomes:
        if not 0 <= (age := (rounds.match.tick - tick) * TICK) < _LOCAL_SECONDS:
            continue
        (x, y), text = canvas.locate(picture.camera, (x, y, z + 1.4 + age)), caption(scene, outcome)
        shown, width = min(1.0, 3 * (_LOCAL_SECONDS - age)), canvas.measure(text, 16, "Bold") + 16
        colour = _side_colour(scene, outcome)
        canvas.panel(Box(x - width / 2, y - 11, width, 22), colour, shown, 11)
        canvas.text(text, x, y, 16, ink_on(colour), weight="Bold", align="centre", opacity=shown)


def _side_colour(scene: Scene, outcome: str) -> str:
    declared = scene.outcomes.get(outcome)
    return scene.view.sides.get(declared.side or "", ACCENT) if declared else ACCENT


def draw_verdict(canvas: Canvas, match: Match, ticks: int, *, low: bool = False) -> None:
    """Beside the score or, if `low`, in a corner: clear of the play. `ticks` is its age."""
    scene, outcome = match.scene, match.outcome
    if outcome is None:
        return
    text, shown = caption(scene, outcome), min(1.0, ticks * TICK / 0.15)
    width = (canvas.measure(text, 42, "BlackIt") + 64) * (0.6 + 0.4 * shown)
    box = Box((canvas.width - width) / 2, 8, width, 60)
    if low:
        box = box._replace(x=canvas.width - 16 - width, y=canvas.height - 76)
    canvas.panel(box, NIGHT, 0.92 * shown, 12)
    canvas.panel(Box(box.x + 14, box.y + 52, width - 28, 4), _side_colour(scene, outcome), shown, 2)
    middle = box.x + width / 2
    canvas.text(text, middle, box.y + 27, 42, weight="BlackIt", align="centre", opacity=shown)


def draw_playback(
    canvas: Canvas,
    picture: Picture,
    playback: Playback,
    blend: float,
    seconds: float,
    chosen: str = "",
) -> None:
    match, seating = playback.match, playback.log.seats
    sketch = picture.sketch(match, blend)
    ring_people(sketch, picture, match, seating)
    picture.ring(sketch, chosen, 0.62, 0.1, rgba(INK))
    picture.follow(canvas.pixels, seconds)
    picture.draw(sketch)
    draw_players(canvas, picture, match, seating, {}, playback.row)
    if match.outcome != "abandoned":
        draw_verdict(canvas, match, TICK_RATE, low=True)
