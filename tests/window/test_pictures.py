"""Pictures and films, made with no display."""

import sys

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image

from support.playing import in_a_process


def share_near(image, colour):
    return (np.abs(np.asarray(image.convert("RGB"), int) - colour).sum(axis=2) < 90).mean()


def test_a_screenshot_and_a_gif_show_the_match(opengl, tmp_path):
    picture, film = tmp_path / "a picture.png", tmp_path / "film.gif"
    options = "--screenshot", picture, "--at", 2, "--video", film, "--seconds", 0.3
    assert in_a_process("watch", "--seed", 1, *options).status == 0
    image = Image.open(picture)
    assert image.size == (1280, 720)
    assert share_near(image, (60, 150, 65)) > 0.4  # grass
    assert share_near(image.crop((300, 300, 1000, 720)), (220, 60, 55)) > 0.0003  # a red shirt
    with Image.open(film) as gif:
        assert gif.n_frames == 6


@pytest.mark.slow
def test_a_log_is_filmed_as_mp4(opengl, cli, tmp_path):
    cli("simulate", "--seconds", 0.2, "--logs", tmp_path / "logs")
    (log,) = (tmp_path / "logs").iterdir()
    assert in_a_process("replay", log, "--video", tmp_path / "film.mp4").status == 0
    assert imageio_ffmpeg.count_frames_and_secs(tmp_path / "film.mp4")[0] == 36


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")
def test_a_window_that_cannot_open_is_a_sentence():
    ran = in_a_process("watch")
    assert (ran.status, ran.err.count("\n"), "--screenshot" in ran.err) == (1, 1, True)
