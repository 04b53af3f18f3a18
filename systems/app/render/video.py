"""Writing frames to a picture or a film."""

from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from touchline.engine.errors import InputError
from touchline.engine.formats.files import replacing
from touchline.engine.support.extras import needs_extra

_FRAME_RATES = {".gif": 20, ".webp": 20, ".mp4": 30}  # a GIF counts hundredths of a second
_LOOP_WIDTH = 640


def frame_rate(path: Path) -> int:
    """Also checks, before any work is done, that this kind of film can be written."""
    suffix = path.suffix.lower()
    if suffix not in _FRAME_RATES:
        raise InputError(f"{path}: this is no known video; end the name in .webp, .gif or .mp4")
    if suffix == ".mp4":
        try:
            import imageio_ffmpeg  # noqa: F401
        except ImportError as error:
            raise InputError(
                f"{path}: MP4 {needs_extra('video')}, or end the name in .gif"
            ) from error
    return _FRAME_RATES[suffix]


def check_picture_name(path: Path) -> None:
    if path.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise InputError(f"{path}: this kind of picture is unknown; end the name in .png or .jpg")


def write_picture(path: Path, image: Image.Image) -> None:
    with replacing(path) as temporary:
        image.save(temporary)


def write_video(path: Path, frames: Iterator[Image.Image]) -> None:
    write = _write_mp4 if path.suffix.lower() == ".mp4" else _write_loop
    with replacing(path) as temporary:
        write(temporary, next(frames), frames, frame_rate(path))


def _write_loop(path: Path, first: Image.Image, rest: Iterator[Image.Image], rate: int) -> None:
    def small(frame: Image.Image) -> Image.Image:
        shrunk = frame.reduce(max(1, frame.width // _LOOP_WIDTH))
        return shrunk.quantize(255) if path.suffix.lower() == ".gif" else shrunk

    timing = {"duration": 1000 // rate, "loop": 0}
    small(first).save(path, None, append_images=list(map(small, rest)), quality=45, **timing)


def _write_mp4(path: Path, first: Image.Image, rest: Iterator[Image.Image], rate: int) -> None:
    import imageio_ffmpeg

    encoder = imageio_ffmpeg.write_frames(str(path), first.size, fps=rate, quality=7)
    try:
        encoder.send(None)
        encoder.send(first.tobytes())
        for frame in rest:
            encoder.send(frame.tobytes())
    finally:
        encoder.close()
