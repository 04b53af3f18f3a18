import io
import sys
import wave
from unittest import mock

import numpy as np
import pytest

from touchline.systems.app.devices import sound
from touchline.systems.app.devices.sound import RATE, SOUNDS, Sounds, as_wav


def samples_of(name):
    with wave.open(io.BytesIO(as_wav(name))) as wav:
        return np.frombuffer(wav.readframes(wav.getnframes()), "<i2") / 32767


@pytest.mark.parametrize("name", SOUNDS)
def test_each_sound_is_audible_and_ends_without_a_click(name):
    samples = samples_of(name)
    assert 0.1 < np.abs(samples).max() < 1
    assert abs(samples[-1]) < 0.001


def test_a_whistle_is_high_and_a_kick_is_low():
    def pitch(name):
        samples = samples_of(name)
        return np.fft.rfftfreq(len(samples), 1 / RATE)[np.abs(np.fft.rfft(samples)).argmax()]

    assert pitch("kick") < 300 < 2000 < pitch("whistle")


def test_football_asks_only_for_sounds_that_exist(football):
    asked = {*football.view.sounds.values(), *(each.sound for each in football.outcomes.values())}
    assert asked <= set(SOUNDS)


@pytest.mark.parametrize(("name", "heard"), [("rush", 2), ("cheer", 2), ("click", 8)])
def test_a_sound_that_is_asked_for_again_at_once_does_not_stutter(monkeypatch, name, heard):
    pyglet = mock.Mock()
    monkeypatch.setitem(sys.modules, "pyglet", pyglet)
    monkeypatch.setitem(sys.modules, "pyglet.media", pyglet.media)
    monkeypatch.setattr(sound, "monotonic", iter(np.arange(8) / 16).__next__)
    sounds = Sounds()
    for _ in range(8):
        sounds.play(name)
    assert pyglet.media.load.return_value.play.call_count == heard
