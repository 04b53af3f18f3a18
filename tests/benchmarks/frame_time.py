"""Frames of the real window, beside a bare pyglet frame of as many capsules. Run by `speed.py`."""

import itertools
import math
import time

import numpy as np

from touchline.components.pose import Pose
from touchline.engine.cli.output import print_table
from touchline.engine.setup import Recipe
from touchline.systems.display import open_window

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


def bare_frame(window, capsules, mesh):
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
        window.clear()
        gl.glBufferData(gl.GL_ARRAY_BUFFER, places.nbytes, places.ctypes.data, gl.GL_STREAM_DRAW)
        gl.glDrawArraysInstanced(gl.GL_TRIANGLES, 0, len(mesh), capsules)
        window.flip()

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
    window = open_window()
    from touchline.systems.screens.shell import Shell
    from touchline.systems.screens.sitting import Sitting
    from touchline.systems.screens.title import TitleScreen
    from touchline.systems.screens.watching import WatchScreen

    window.set_vsync(False)
    shell = Shell(window)
    shell.push(TitleScreen(shell, Sitting(shell, Recipe().prepare())))
    rows = [timed("menu", lambda: shell.frame(1 / 60))]
    for name, recipe, rate in (
        ("football", Recipe(), 60),
        ("scrimmage, simulated", Recipe("scrimmage"), 60),
        ("scrimmage, posed", Recipe("scrimmage", body="motion_tree"), 60),
        ("crowd of 200", Recipe("football_crowd", settings={"characters": 200}), 30),
        ("crowd of 22", Recipe("football_crowd", settings={"characters": 22}), 60),
    ):
        sitting = Sitting(shell, recipe.prepare())
        shell.replace(WatchScreen(shell, sitting, sitting.machines))
        rows.append(timed(name, lambda rate=rate: shell.frame(1 / rate), rate))
    capsules = sum(len(pose.limbs) for (pose,) in shell.renderer.subject.world.query(Pose))
    for name, mesh in (("capsules", round_mesh()), ("quads", flat_mesh())):
        rows.append(timed(f"bare pyglet, {capsules} {name}", bare_frame(window, capsules, mesh)))
    columns = "frame", "main thread ms", "median ms", "99th percentile", "a second", "in time"
    print_table(columns, rows)
    ours, *bare = rows[-3:]
    for name, own, *_ in bare:
        print(f"22 figures: {float(ours[1]) / float(own):.1f}× the main thread of {name}")


if __name__ == "__main__":
    main()
