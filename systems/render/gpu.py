"""The little OpenGL that the renderer needs: programs, rows of floats, and textures."""

import ctypes
from collections.abc import Callable
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image
from pyglet import gl
from pyglet.graphics.shader import Shader, ShaderProgram
from pyglet.graphics.vertexarray import VertexArray
from pyglet.image import ImageData, Texture
from pyglet.image.buffer import Framebuffer, Renderbuffer


class Drawer:
    """A program, and a buffer whose rows feed its attributes in the order given."""

    def __init__(self, vertex: str, fragment: str, layout: dict[str, int], *, quads: bool) -> None:
        """With `quads`, each row is one instance of a quad; otherwise three make a triangle."""
        folder = files("touchline.systems.render") / "shaders"
        self._program = ShaderProgram(
            Shader((folder / f"{vertex}.vert.glsl").read_text("utf-8"), "vertex"),
            Shader((folder / f"{fragment}.frag.glsl").read_text("utf-8"), "fragment"),
        )
        self._quads = quads
        self._array = VertexArray()
        self._buffer = gl.GLuint()
        gl.glGenBuffers(1, self._buffer)
        self._array.bind()
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._buffer)
        stride, offset = 4 * sum(layout.values()), 0
        for name, width in layout.items():
            if attribute := self._program.attributes.get(name):  # unused ones are compiled away
                location = attribute["location"]
                gl.glEnableVertexAttribArray(location)
                gl.glVertexAttribPointer(location, width, gl.GL_FLOAT, False, stride, offset)
                gl.glVertexAttribDivisor(location, int(quads))
            offset += 4 * width

    def draw(self, rows: ArrayLike, **uniforms: Any) -> None:
        values = np.ascontiguousarray(rows, np.float32)
        if not len(values):
            return
        self._program.use()
        for name, value in uniforms.items():
            self._program[name] = value
        self._array.bind()
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._buffer)
        data = ctypes.c_void_p(values.ctypes.data)
        gl.glBufferData(gl.GL_ARRAY_BUFFER, values.nbytes, data, gl.GL_STREAM_DRAW)
        if self._quads:
            gl.glDrawArraysInstanced(gl.GL_TRIANGLE_STRIP, 0, 4, len(values))
        else:
            gl.glDrawArrays(gl.GL_TRIANGLES, 0, len(values))


def repeating_texture(image: Image.Image) -> Texture:
    pixels = image.convert("RGBA").transpose(Image.Transpose.FLIP_TOP_BOTTOM).tobytes()
    texture = ImageData(*image.size, "RGBA", pixels).get_texture()
    texture.bind()
    gl.glGenerateMipmap(gl.GL_TEXTURE_2D)
    gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR_MIPMAP_NEAREST)
    return texture


def capture(size: tuple[int, int], draw: Callable[[], None]) -> Image.Image:
    """Draw off the screen: the pixels of a window that is hidden or covered are undefined."""
    target = Framebuffer()
    colour, depth = (Renderbuffer(*size, kind) for kind in (gl.GL_RGBA8, gl.GL_DEPTH_COMPONENT24))
    target.attach_renderbuffer(colour, attachment=gl.GL_COLOR_ATTACHMENT0)
    target.attach_renderbuffer(depth, attachment=gl.GL_DEPTH_ATTACHMENT)
    target.bind()
    draw()
    pixels = (gl.GLubyte * (4 * size[0] * size[1]))()
    gl.glReadPixels(0, 0, *size, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels)
    target.unbind()
    for resource in (target, colour, depth):
        resource.delete()
    return Image.frombytes("RGB", size, bytes(pixels), "raw", "RGBX", 0, -1)
