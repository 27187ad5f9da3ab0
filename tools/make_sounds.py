"""Synthesises every sound into assets/sounds: python tools/make_sounds.py

They are WAV files, the one format that plays everywhere with no codec.
"""

import wave
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parent.parent / "assets" / "sounds"
RATE = 22050


def envelope(count, decay):
    """Starts and ends at zero, or the speaker clicks."""
    return np.minimum(np.arange(count) / (RATE * 0.003), 1) * np.linspace(1, 0, count) ** decay


def tone(seconds, start, end=None, edge=0.0, decay=1.5, wobble=0.0):
    """A glide between two pitches. `edge` squares the wave off."""
    count = int(seconds * RATE)
    pitch = np.geomspace(start, end or start, count)
    pitch *= 1 + wobble * np.sin(np.arange(count) * 2 * np.pi * 28 / RATE)
    swing = np.sin(np.cumsum(pitch) * 2 * np.pi / RATE)
    return np.tanh(swing * (1 + edge)) * envelope(count, decay)


def noise(seconds, start, end, decay=2.0):
    """Noise that changes `start` times a second at first, and `end` at last."""
    count = int(seconds * RATE)
    steps = np.cumsum(np.geomspace(start, end, count)) / RATE
    levels = np.random.default_rng(count).uniform(-1, 1, int(steps[-1]) + 2)
    return np.interp(steps, np.arange(len(levels)), levels) * envelope(count, decay)


def together(*parts):
    count = max(map(len, parts))
    return sum(np.pad(part, (0, count - len(part))) for part in parts)


def tune(semitones, beat, ring=0.25):
    """Notes counted from the A above middle C."""
    notes = (tone(ring, 440 * 2 ** (semitone / 12), edge=1.5) for semitone in semitones)
    return together(*(np.pad(note, (int(n * beat * RATE), 0)) for n, note in enumerate(notes)))


def sounds():
    """Each with its loudness: what is heard often is quiet."""
    yield "shot", 0.3, together(tone(0.17, 1500, 240, edge=1.5), noise(0.04, 9000, 4000) / 2)
    yield "kill", 0.9, together(noise(0.95, 7000, 160), tone(0.6, 130, 32, edge=1) * 0.7)
    yield "pop", 0.35, together(noise(0.18, 6000, 700), tone(0.12, 420, 110) * 0.7)
    yield (
        "warp",
        0.35,
        together(tone(0.42, 160, 1700, decay=0.7, wobble=0.07), tone(0.42, 240, 2550) / 3),
    )
    yield "burst", 0.5, together(noise(0.5, 700, 4200, decay=1.2), tone(0.4, 70, 170) / 2)
    yield "brake", 0.25, noise(0.24, 9000, 1500, decay=1)
    yield "lasso", 0.3, tone(0.26, 320, 980, decay=0.8, wobble=0.16)
    yield "pickup", 0.4, tune((7, 12, 19), 0.06, 0.18)
    yield "fanfare", 0.5, tune((3, 7, 10, 15, 10, 15, 19), 0.1, 0.42)
    yield "defeat", 0.45, tune((0, -4, -7, -12), 0.19, 0.5)
    yield "alert", 0.4, tune((12, 6, 12, 6), 0.13, 0.14)
    yield "count", 0.35, tone(0.14, 587, edge=2)
    yield "go", 0.4, together(tone(0.45, 1175, edge=2), tone(0.45, 880))
    yield "move", 0.14, tone(0.045, 880, edge=1)
    yield "select", 0.25, tune((7, 14), 0.05, 0.1)


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    for name, loudness, samples in sounds():
        with wave.open(str(FOLDER / f"{name}.wav"), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes(
                (samples / abs(samples).max() * loudness * 32767).astype("<i2").tobytes()
            )
