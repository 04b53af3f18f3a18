"""What the picture shows of balls, kit and stands."""

import json
from dataclasses import replace

import numpy as np
import pytest

from support.children import Child
from support.playing import SCRIPTED
from touchline.components.look import Look
from touchline.components.pose import Pose
from touchline.components.spatial import Spatial
from touchline.engine.formats.control_log import StoredSeat
from touchline.engine.runs.run import RunOptions
from touchline.engine.schedule import Stage
from touchline.systems.app.devices.display import open_hidden_window
from touchline.systems.app.render.balls import clear_of, gaps_to
from touchline.systems.app.render.camera import Camera
from touchline.systems.app.render.shapes import sketch_shape
from touchline.systems.app.render.sketch import Sketch

MAGENTA = "#ff00ff"
LONG_PATH = "/clones" * 9 + "/" + "x" * 50
ODD_SIZES = (320, 100), (480, 90), (90, 200)


def print_magenta_pixels():
    with open_hidden_window():
        from touchline.systems.app.render.canvas import Box, Canvas
        from touchline.systems.app.render.gpu import capture
        from touchline.systems.app.render.picture import Picture
        from touchline.systems.app.render.renderer import Baked, Renderer
        from touchline.systems.app.screens.hud import draw_players
        from touchline.systems.app.screens.name_tags import NameTag, draw_name_tags

        renderer, counts = Renderer(), {}

        def count(size, draw):
            red, green, blue = np.asarray(capture(size, draw), int).T
            return int(((red > green + 70) & (blue > green + 70)).sum())

        def photograph(match, size, sky=None):
            picture = Picture(renderer, match)
            picture.camera.view = replace(match.scene.view, sky=sky or match.scene.view.sky)
            sketch = picture.sketch(match, 1.0)
            picture.follow(size, 1)
            return count(size, lambda: picture.draw(sketch))

        def start(scene):
            run = RunOptions(scene).prepare()
            return run.match(run.lineup(), 0, None, frozenset(Stage))

        for scene in ("duel", "football_crowd", "football"):
            match = start(scene)
            counts[scene] = [photograph(match, size, MAGENTA) for size in ODD_SIZES]

        ball, attacker = match.get("ball", Spatial), match.get("offence", Spatial)
        match.get("ball", Look).colour = MAGENTA
        match.step()
        match.history = []
        for name, aside in (("behind", 0.0), ("beside", 0.8)):
            ball.x, ball.y = attacker.x + 1.4, attacker.y + aside
            counts[name] = photograph(match, (960, 540))

        canvas, picture = Canvas(), Picture(renderer, match)
        canvas.begin((1280, 720))
        picture.sketch(match, 1.0)
        picture.follow(canvas.pixels, 1)
        tag = picture.camera.to_pixels((attacker.x, attacker.y, 2.3))
        ball.x, ball.y = picture.camera.to_ground(*tag)
        for name, seating in (
            ("untagged", {}),
            ("tagged", {"offence": [StoredSeat("pad", "Ann")]}),
        ):

            def draw(seating=seating):
                picture.draw(picture.sketch(match, 1.0))
                draw_players(canvas, picture, match, seating, {}, listed=False)
                canvas.flush()

            counts[name] = count(canvas.pixels, draw)

        match.get("offence", Look).colour, ball.y = MAGENTA, 20.0
        chest = picture.camera.to_pixels((attacker.x, attacker.y, 1.2))
        for name, owner in (("alone", None), ("chased", "Bo")):

            def draw(owner=owner):
                picture.draw(picture.sketch(match, 1.0))
                x, y = picture.camera.to_ground(chest[0], chest[1] + 8)
                eye = picture.camera.position
                picture.places["defence"] = tuple(eye + (1 - 2.2 / eye[2]) * ((x, y, 0) - eye))
                tags = [NameTag("offence", "Ann", "#ffffff")]
                tags += [NameTag("defence", f"Clone of {owner}", "#ffffff", True)] * bool(owner)
                draw_name_tags(canvas, picture, tags, (), [])
                canvas.flush()

            counts[name] = count(canvas.pixels, draw)

        write, counts["lines"] = canvas.text, []
        canvas.text = lambda text, *a, **k: counts["lines"].append((text, write(text, *a, **k)))
        canvas.paragraph(f"It is in {LONG_PATH}", Box(0, 0, 300, 200), 18)
        canvas.text = write

        canvas.text_size = 1.25
        counts["widths"] = [canvas.text("Wolfgang Maxim", 0, 0, n, room=150) for n in (23, 40)]

        camera, counts["thighs"] = Camera(match.scene.view), []
        camera.size = 200, 200
        camera.follow([(0, 0, 1)], 1)
        for slope in np.linspace(-1.4, 1.4, 9):
            way = np.cos(slope) * camera.axes[0] + np.sin(slope) * camera.axes[2]
            sketch, hip = Sketch(), np.array([0, 0, 1])
            sketch.bar([hip - way, hip + way], 1.0, (1, 1, 1, 1))
            sketch.bar([hip - 0.5 * way, hip + 0.5 * way], 0.85, (1, 0, 1, 1))
            baked = Baked.of(sketch)
            counts["thighs"].append(count(camera.size, lambda b=baked: renderer.draw(camera, b)))
        print(json.dumps(counts))


@pytest.fixture(scope="module")
def magenta(opengl):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("DISPLAY", raising=False)
        return json.loads(Child(print_magenta_pixels).finish().out)


@pytest.mark.parametrize("scene", ["football", "duel", "football_crowd"])
def test_stands_and_turf_fill_a_window_of_any_shape(magenta, scene):
    assert magenta[scene] == [0] * len(ODD_SIZES)  # pixels of sky


def test_a_ball_shows_through_the_player_who_hides_it(magenta):
    assert magenta["behind"] > 0.7 * magenta["beside"] > 20


def test_a_name_tag_does_not_hide_a_ball(magenta):
    assert magenta["tagged"] > 0.7 * magenta["untagged"] > 20


def test_a_clones_tag_does_not_hide_a_person(magenta):
    assert magenta["chased"] > 0.7 * magenta["alone"] > 20


def test_enlarged_text_keeps_to_its_room(magenta):
    assert magenta["widths"] == pytest.approx([150, 150], abs=6)


def test_a_limb_inside_another_is_hidden_whichever_way_they_point(magenta):
    assert not any(magenta["thighs"])


@pytest.mark.parametrize(("seed", "outcome"), [(3, "goal"), (10, "saved")])
def test_a_ball_is_never_drawn_inside_a_diving_keeper(app, seed, outcome):
    run, gaps, moved = RunOptions(seats=SCRIPTED).prepare(app), [], []
    with run.match(run.lineup(), seed, None, frozenset(Stage)) as match:
        pose, at = match.get("keeper", Pose), match.get("keeper", Spatial)
        ball, look, aftermath = match.get("ball", Spatial), match.get("ball", Look), 60
        while aftermath:
            match.clock.shown = ball.x > -8
            match.step()
            aftermath -= match.outcome is not None
            if pose.cue and pose.cue.clip == "dive":
                centre = ball.x, ball.y, look.radius
                x, y, _ = clear_of([(pose, look, (at.x, at.y))], look.radius, centre)
                gaps += [*gaps_to(pose.limbs, np.array([[x - at.x, y - at.y, look.radius]]))]
                moved.append(np.hypot(x - ball.x, y - ball.y))
        assert match.outcome == outcome
    assert look.radius - 0.06 < min(gaps) < look.radius + 0.25
    assert outcome == "saved" or max(moved) < 0.1  # a shot that beats him does not swerve


@pytest.mark.parametrize("turn", [0.0, 0.3])
@pytest.mark.parametrize(("stand", "seat"), [("end", (6, 0, 1)), ("left", (0, 15, 1))])
def test_spectators_look_upright(football, turn, stand, seat):
    camera = Camera(replace(football.view, yaw=football.view.yaw + turn))
    camera.follow([(-18, -8, 0), (-18, 8, 0), (0, 0, 2)], 1)
    (parts,) = (it.instances() for it in football.blueprints if it.name.endswith(f"{stand}_stand"))
    sketch_shape(sketch := Sketch(axes=camera.axes), parts[Look], parts[Spatial])
    corners = np.array(*sketch.surfaces.values())
    sides = corners[1:3] - corners[0]
    foot_to_head = np.linalg.solve(sides[:, 3:5].T, (0, 0.01)) @ sides[:, :3]
    across, down = np.subtract(camera.to_pixels(seat + foot_to_head), camera.to_pixels(seat))
    assert abs(across) < -0.35 * down


def test_a_word_too_long_for_a_paragraph_is_broken_and_kept_whole(magenta):
    lines, widths = zip(*magenta["lines"], strict=True)
    assert (lines[0], "".join(lines[1:])) == ("It is in", LONG_PATH)
    assert lines[1].endswith("clones/")
    assert 270 < max(widths) <= 300
