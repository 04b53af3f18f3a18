"""The game's sounds, synthesised when first wanted. Without an audio device it is silent."""

import io
import math
import wave
from collections.abc import Callable
from time import monotonic
from typing import Any

import numpy as np
from numpy.typing import NDArray

RATE = 22_050  # Hz
_REPEATS_AFTER = 0.3  # s, or when it has ended; any sooner and a sound stutters

Samples = NDArray[np.float64]


class Sounds:
    def __init__(self) -> None:
        self.volume = 1.0
        self._sources: dict[str, Any] = {}
        self._started: dict[str, float] = {}  # s, when each was last played
        try:
            import pyglet.media

            driver = pyglet.media.get_audio_driver()
        except Exception:  # each of pyglet's audio drivers fails in its own way
            return
        if driver is not None and "Silent" not in type(driver).__name__:
            for name in SOUNDS:
                wav = io.BytesIO(as_wav(name))
                self._sources[name] = pyglet.media.load(f"{name}.wav", wav, streaming=False)

    def play(self, name: str | None) -> None:
        if name not in self._sources or not self.volume:
            return
        now = monotonic()
        if now - self._started.get(name, -math.inf) >= min(SOUNDS[name][0], _REPEATS_AFTER):
            self._started[name] = now
            try:
                self._sources[name].play().volume = self.volume**2  # as the ear hears it
            except Exception:  # the device has gone, which must not end the game
                self._sources.clear()


def as_wav(name: str) -> bytes:
    seconds, volume, make = SOUNDS[name]
    samples = make(np.arange(round(seconds * RATE)) / RATE)
    samples *= np.minimum(1, np.arange(len(samples))[::-1] / 200)  # or it ends with a click
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((1, 2, RATE, len(samples), "NONE", ""))
        wav.writeframes((samples / np.abs(samples).max() * volume * 32767).astype("<i2").tobytes())
    return file.getvalue()


def _tone(time: Samples, hertz: Samples | float) -> Samples:
    phase: Samples = np.cumsum(np.broadcast_to(hertz, time.shape)) * 2 * np.pi / RATE
    return np.sin(phase)


def _roar(time: Samples, hertz: float) -> Samples:
    """Noise around one pitch, as from many voices."""
    spectrum = np.fft.rfft(np.random.default_rng(0).normal(size=len(time)))
    octaves = np.log2((np.fft.rfftfreq(len(time), 1 / RATE) + 1) / hertz)
    return np.fft.irfft(spectrum * np.exp(-(octaves**2)), len(time))


def _leap_and_land(time: Samples) -> Samples:
    since = np.maximum(time - 0.3, 0)  # the landing
    air = _roar(time, 700) * np.sin(np.pi * np.minimum(time / 0.3, 1)) ** 2
    samples: Samples = air + (time > 0.3) * _tone(time, 85) * np.exp(-22 * since)
    return samples


SOUNDS: dict[str, tuple[float, float, Callable[[Samples], Samples]]] = {
    # seconds, volume, waveform
    "kick": (0.15, 0.7, lambda t: _tone(t, 70 + 190 * np.exp(-45 * t)) * np.exp(-28 * t)),
    "knock": (0.1, 0.45, lambda t: (_tone(t, 150) + 2 * _roar(t, 900)) * np.exp(-45 * t)),
    "whistle": (0.35, 0.2, lambda t: _tone(t, 2700 + 160 * _tone(t, 38)) * np.minimum(1, 60 * t)),
    "cheer": (1.8, 0.6, lambda t: _roar(t, 900) * t * np.exp(-3.2 * t)),
    "groan": (1.1, 0.4, lambda t: _roar(t, 330) * t * np.exp(-5.5 * t)),
    "rush": (0.3, 0.25, lambda t: _roar(t, 1800) * t * np.exp(-16 * t)),
    "pant": (0.6, 0.25, lambda t: _roar(t, 1100) * _tone(t, 1 / 0.6) ** 4 * np.exp(-t)),
    "slide": (0.45, 0.4, lambda t: _roar(t, 3000) * np.minimum(1, 30 * t) * np.exp(-7 * t)),
    "thud": (0.5, 0.55, _leap_and_land),
    "click": (0.05, 0.2, lambda t: _tone(t, 880) * np.exp(-60 * t)),
}
