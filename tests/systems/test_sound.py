import io
import wave

import numpy as np
import pytest

from touchline.systems.app.devices.sound import RATE, SOUNDS, as_wav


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
