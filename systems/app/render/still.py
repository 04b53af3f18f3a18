"""A picture that is drawn once and then copied, which software GL does fifty times as fast."""

from collections.abc import Iterator
from contextlib import contextmanager

from pyglet import gl
from pyglet.image import Texture
from pyglet.image.buffer import Framebuffer, Renderbuffer


class Still:
    """Mesa copies quickly only between images of one layout, and a window's is BGRA, top first."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.size = size
        self._colour = Texture.create(*size, internalformat=gl.GL_RGBA, fmt=gl.GL_BGRA)
        self._depth = Renderbuffer(*size, gl.GL_DEPTH_COMPONENT24)
        self._buffer = Framebuffer()
        with _bindings_kept():
            self._buffer.attach_texture(self._colour)
            self._buffer.attach_renderbuffer(self._depth, attachment=gl.GL_DEPTH_ATTACHMENT)

    @staticmethod
    def can_be_shown() -> bool:
        """Not where a driver has forced multisampling on the window."""
        return not _integer(gl.GL_SAMPLE_BUFFERS)

    @contextmanager
    def drawn_upside_down(self) -> Iterator[None]:
        with _bindings_kept():
            self._buffer.bind()
            yield

    def show(self) -> None:
        width, height = self.size
        with _bindings_kept():
            gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self._buffer.id)
            corners = 0, 0, width, height, 0, height, width, 0
            gl.glBlitFramebuffer(*corners, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)

    def delete(self) -> None:
        for resource in (self._buffer, self._colour, self._depth):
            resource.delete()


@contextmanager
def _bindings_kept() -> Iterator[None]:
    drawn, read = _integer(gl.GL_DRAW_FRAMEBUFFER_BINDING), _integer(gl.GL_READ_FRAMEBUFFER_BINDING)
    yield
    gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, drawn)
    gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, read)


def _integer(name: int) -> int:
    value = gl.GLint()
    gl.glGetIntegerv(name, value)
    return value.value
