"""The little OpenGL that the renderer needs: programs, rows of floats, and textures."""

import ctypes
from collections.abc import Callable
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image
from pyglet import gl
from pyglet.graphics.shader import Shader, ShaderProgram
from pyglet.graphics.vertexarray import VertexArray
from pyglet.image import ImageData, Texture
from pyglet.image.buffer import Framebuffer, Renderbuffer

_SOFTWARE = ("llvmpipe", "swiftshader", "software", "basic render")
_FINER = -0.8  # mipmap levels, so that an unsmoothed texel is no larger than a pixel


class Drawer:
    """A program, and a buffer whose rows feed its attributes in the order given."""

    def __init__(self, vertex: str, fragment: str, layout: dict[str, int], *, quads: bool) -> None:
        """With `quads`, each row is a whole quad; otherwise three make a triangle."""
        folder = files("touchline.systems.app.render") / "shaders"
        self._program = ShaderProgram(
            Shader((folder / f"{vertex}.vert.glsl").read_text("utf-8"), "vertex"),
            Shader((folder / f"{fragment}.frag.glsl").read_text("utf-8"), "fragment"),
        )
        self._quads = quads
        self._uniforms: dict[str, Any] = {}
        self._array = VertexArray()
        self._buffer = _new_buffer()
        self._array.bind()
        self._indexed_quads = 0
        gl.glBindBuffer(gl.GL_ELEMENT_ARRAY_BUFFER, _new_buffer())
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._buffer)
        stride, offset = 4 * sum(layout.values()), 0
        for name, width in layout.items():
            if attribute := self._program.attributes.get(name):  # unused ones are compiled away
                location = attribute["location"]
                gl.glEnableVertexAttribArray(location)
                gl.glVertexAttribPointer(location, width, gl.GL_FLOAT, False, stride, offset)
            offset += 4 * width

    def draw(self, rows: ArrayLike, **uniforms: Any) -> None:
        values = np.ascontiguousarray(rows, np.float32)
        if not len(values):
            return
        self._program.use()
        for name, value in uniforms.items():
            if self._uniforms.get(name) != value:  # pyglet takes longer to set one than to draw
                self._program[name] = self._uniforms[name] = value
        self._array.bind()
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._buffer)
        if not self._quads:
            _upload(gl.GL_ARRAY_BUFFER, values)
            gl.glDrawArrays(gl.GL_TRIANGLES, 0, len(values))
            return
        # Not instanced: software GL starts its pipeline afresh for each instance, however small.
        _upload(gl.GL_ARRAY_BUFFER, np.repeat(values, 4, axis=0))
        if len(values) > self._indexed_quads:
            self._indexed_quads = 2 * len(values)
            corners = 4 * np.arange(self._indexed_quads)[:, None] + (0, 1, 2, 2, 1, 3)
            _upload(gl.GL_ELEMENT_ARRAY_BUFFER, corners.astype(np.uint32))
        gl.glDrawElements(gl.GL_TRIANGLES, 6 * len(values), gl.GL_UNSIGNED_INT, 0)


def in_software() -> bool:
    """Whether the processor does the shading."""
    return any(name in gl.gl_info.get_renderer().lower() for name in _SOFTWARE)


def _new_buffer() -> int:
    name = gl.GLuint()
    gl.glGenBuffers(1, name)
    return name.value


def _upload(target: int, values: NDArray[Any]) -> None:
    gl.glBufferData(target, values.nbytes, ctypes.c_void_p(values.ctypes.data), gl.GL_STREAM_DRAW)


def repeating_texture(image: Image.Image, *, smooth: bool) -> Texture:
    """Unless `smooth`, a pixel takes the nearest texel, which is far quicker in software."""
    pixels = image.convert("RGBA").transpose(Image.Transpose.FLIP_TOP_BOTTOM).tobytes()
    texture = ImageData(*image.size, "RGBA", pixels).get_texture()
    texture.bind()
    gl.glGenerateMipmap(gl.GL_TEXTURE_2D)
    far = gl.GL_LINEAR_MIPMAP_NEAREST if smooth else gl.GL_NEAREST_MIPMAP_NEAREST
    near = gl.GL_LINEAR if smooth else gl.GL_NEAREST
    gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MIN_FILTER, far)
    gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MAG_FILTER, near)
    gl.glTexParameterf(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_LOD_BIAS, 0.0 if smooth else _FINER)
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
