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

VERTEX = """#version 330 core
in vec3 corner; in vec2 place; out float light;
void main() { light = corner.z; gl_Position = vec4(corner.xy * 0.012 + place, -0.1 * corner.z, 1); }
"""
FRAGMENT = """#version 330 core
in float light; out vec4 result;
void main() { result = vec4(vec3(0.5 + 0.5 * light), 1); }
"""


def bare_frame(window, capsules):
    """A clear, new places for one instanced mesh of 96 triangles, and a flip."""
    from pyglet import gl
    from pyglet.graphics.shader import Shader, ShaderProgram

    def corner(ring, side):
        height, turn = math.pi * (ring / 6 - 0.5), math.tau * side / 8
        girth = math.cos(height)
        return (
            girth * math.cos(turn),
            math.sin(height) + (1.5 if ring > 3 else -1.5),
            girth * math.sin(turn),
        )

    steps = ((0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1))
    quads = itertools.product(range(6), range(8), steps)
    mesh = np.array([corner(ring + up, side + on) for ring, side, (up, on) in quads], np.float32)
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
    for figures, rate in ((3, 60), (200, 30), (22, 60)):
        crowd = Recipe("football_crowd", settings={"characters": figures})
        sitting = Sitting(shell, (crowd if figures > 3 else Recipe()).prepare())
        shell.replace(WatchScreen(shell, sitting, sitting.machines))
        rows.append(timed(f"{figures} figures", lambda rate=rate: shell.frame(1 / rate), rate))
    capsules = sum(len(pose.limbs) for (pose,) in shell.renderer.subject.world.query(Pose))
    rows.append(timed(f"bare pyglet, {capsules} capsules", bare_frame(window, capsules)))
    print_table(("frame", "main thread ms", "median ms", "99th percentile", "in time"), rows)
    print(f"22 figures: {float(rows[-2][1]) / float(rows[-1][1]):.1f}× the bare main thread")


if __name__ == "__main__":
    main()
