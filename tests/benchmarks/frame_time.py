"""Frames of the real window, beside a bare pyglet frame of as many capsules. Run by `speed.py`."""

import itertools
import math
import time

import numpy as np

from touchline.components.pose import Pose
from touchline.engine.runs.run import RunOptions
from touchline.systems.app.cli.output import print_table
from touchline.systems.app.devices.display import open_window

FRAMES, WARM_UP = 900, 60
QUAD = ((0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1))

VERTEX = """#version 330 core
in vec3 corner; in vec2 place; out float light;
void main() { light = corner.z; gl_Position = vec4(corner.xy * 0.012 + place, -0.1 * corner.z, 1); }
"""
FRAGMENT = """#version 330 core
in float light; out vec4 result;
void main() { result = vec4(vec3(0.5 + 0.5 * light), 1); }
"""


def round_mesh():
    """A capsule of 96 triangles."""

    def corner(ring, side):
        height, turn = math.pi * (ring / 6 - 0.5), math.tau * side / 8
        girth = math.cos(height)
        return (
            girth * math.cos(turn),
            math.sin(height) + (1.5 if ring > 3 else -1.5),
            girth * math.sin(turn),
        )

    quads = itertools.product(range(6), range(8), QUAD)
    return np.array([corner(ring + up, side + on) for ring, side, (up, on) in quads], np.float32)


def flat_mesh():
    """One quad, as Touchline draws a capsule. Software GL moves vertices on the main thread."""
    return np.array([(2 * on - 1, 5 * up - 2.5, 0) for up, on in QUAD], np.float32)


def bare_frame(native, capsules, mesh):
    """A clear, new places for one instanced mesh, and a flip."""
    from pyglet import gl
    from pyglet.graphics.shader import Shader, ShaderProgram

    places = np.random.default_rng(0).uniform(-0.9, 0.9, (capsules, 2)).astype(np.float32)
    program = ShaderProgram(Shader(VERTEX, "vertex"), Shader(FRAGMENT, "fragment"))
    array, buffers = gl.GLuint(), (gl.GLuint * 2)()
    gl.glGenVertexArrays(1, array)
    gl.glGenBuffers(2, buffers)
    gl.glBindVertexArray(array)
    for divisor, (name, values) in enumerate({"corner": mesh, "place": places}.items()):
        location = program.attributes[name]["location"]
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, buffers[divisor])
        gl.glBufferData(gl.GL_ARRAY_BUFFER, values.nbytes, values.ctypes.data, gl.GL_STREAM_DRAW)
        gl.glEnableVertexAttribArray(location)
        gl.glVertexAttribPointer(location, values.shape[1], gl.GL_FLOAT, False, 0, 0)
        gl.glVertexAttribDivisor(location, divisor)
    program.use()
    gl.glEnable(gl.GL_DEPTH_TEST)

    def frame():
        native.clear()
        gl.glBufferData(gl.GL_ARRAY_BUFFER, places.nbytes, places.ctypes.data, gl.GL_STREAM_DRAW)
        gl.glDrawArraysInstanced(gl.GL_TRIANGLES, 0, len(mesh), capsules)
        native.flip()

    return frame


def timed(name, frame, rate=60):
    from pyglet import gl

    times = []
    for _ in range(WARM_UP + FRAMES * rate // 60):
        wall, own = time.perf_counter(), time.thread_time()
        frame()
        gl.glFinish()
        times.append((time.perf_counter() - wall, time.thread_time() - own))
    walls, owns = 1000 * np.array(times[WARM_UP:]).T
    in_time = f"{np.mean(walls <= 1000 / rate):.1%} of 1/{rate} s"
    return (
        name,
        *(f"{ms:.1f}" for ms in (np.median(owns), *np.percentile(walls, (50, 99)))),
        f"{1000 / walls.mean():.0f}",
        in_time,
    )


def main():
    native = open_window()
    from touchline.systems.app.screens.game_window import GameWindow
    from touchline.systems.app.screens.play_session import PlaySession
    from touchline.systems.app.screens.title import TitleScreen
    from touchline.systems.app.screens.watching import WatchScreen

    native.set_vsync(False)
    window = GameWindow(native)
    window.push(TitleScreen(window, PlaySession(window, RunOptions().prepare())))
    rows = [timed("menu", lambda: window.frame(1 / 60))]
    for name, options, rate in (
        ("football", RunOptions(), 60),
        ("scrimmage, simulated", RunOptions("scrimmage"), 60),
        ("scrimmage, posed", RunOptions("scrimmage", body="motion_tree"), 60),
        ("crowd of 200", RunOptions("football_crowd", settings={"characters": 200}), 30),
        ("crowd of 22", RunOptions("football_crowd", settings={"characters": 22}), 60),
    ):
        session = PlaySession(window, options.prepare())
        window.replace(WatchScreen(window, session, session.lineup))
        rows.append(timed(name, lambda rate=rate: window.frame(1 / rate), rate))
    capsules = sum(len(pose.limbs) for (pose,) in window.renderer.subject.world.query(Pose))
    for name, mesh in (("capsules", round_mesh()), ("quads", flat_mesh())):
        rows.append(timed(f"bare pyglet, {capsules} {name}", bare_frame(native, capsules, mesh)))
    columns = "frame", "main thread ms", "median ms", "99th percentile", "a second", "in time"
    print_table(columns, rows)
    ours, *bare = rows[-3:]
    for name, own, *_ in bare:
        print(f"22 figures: {float(ours[1]) / float(own):.1f}× the main thread of {name}")


if __name__ == "__main__":
    main()
