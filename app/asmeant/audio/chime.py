"""The two notes that mark the start and the end of a dictation."""

from contextlib import suppress

import numpy as np

from asmeant.audio.microphone import PORTAUDIO_LOCK, load_portaudio
from asmeant.sound import Audio

_NOTES_HZ = (660, 880)
_NOTE_S = 0.06
_LOUDNESS = 0.15


def chime(rising: bool, rate: int) -> Audio:
    time_s = np.arange(round(_NOTE_S * rate)) / rate
    notes = [np.sin(2 * np.pi * hz * time_s) * np.hanning(len(time_s)) for hz in sorted(_NOTES_HZ, reverse=not rising)]
    return (_LOUDNESS * np.concatenate(notes)).astype(np.float32)


def play_chime(rising: bool) -> None:
    """Blocks while it sounds, as a search for microphones would end its stream. With no speaker it does nothing."""
    portaudio = load_portaudio()
    with PORTAUDIO_LOCK, suppress(portaudio.PortAudioError):
        rate = round(portaudio.query_devices(kind="output")["default_samplerate"])
        portaudio.play(chime(rising, rate), rate, blocking=True)
