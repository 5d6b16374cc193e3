"""One dictation's sound: from the microphone to the feed, and to disk in case of a crash."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

import numpy as np

from asmeant import paths
from asmeant.audio.microphone import MUTED, Microphone, MuteWatch
from asmeant.engine.events import Event, Level, Notice
from asmeant.engine.live import Feed
from asmeant.errors import MicrophoneError
from asmeant.sound import Audio, to_wav
from asmeant.store.recovery import Recording

OpenMicrophone = Callable[[str, Callable[[Audio], None]], Microphone]


def keep_unheard(stretches: list[Audio], publish: Callable[[Event], None]) -> bool:
    """What crashed the recogniser becomes a file that the user can play. Returns whether all is safe."""
    if not stretches:
        return True
    try:
        path = paths.data_dir("recovery") / f"{time.time_ns()}.wav"
        paths.write_atomically(path, to_wav(np.concatenate(stretches)))
    except OSError as error:
        publish(Notice(f"Part of the dictation is missing, and is tried again at the next start: {error.strerror}"))
        return False
    publish(Notice(f"Part of the dictation could not be recognised. Its sound is in {path}"))
    return True


class Take:
    """Used from one thread, to which `post` hands the microphone's blocks."""

    def __init__(
        self,
        device: str,
        open_microphone: OpenMicrophone,
        post: Callable[[Callable[[], None]], None],
        publish: Callable[[Event], None],
    ) -> None:
        self.feed = Feed()
        self.delivering: Future[None] = Future()
        self.cancelled = False
        self._device, self._open_microphone, self._post, self._publish = device, open_microphone, post, publish
        self._mute = MuteWatch()
        self._reopened = False
        self._recording: Recording | None = None
        self._microphone: Microphone | None = self._open()
        self.recovery_file: Path | None = None
        try:
            self._recording = Recording()
            self.recovery_file = self._recording.path
        except OSError as error:
            self._cannot_record(error)

    def check_microphone(self) -> None:
        """One that has stopped is opened again. Raises MicrophoneError if that does not help."""
        if self._microphone is None or not self._microphone.stalled:
            return
        self._microphone.close()
        self._microphone = None
        if self._reopened or not self.delivering.done():
            raise MicrophoneError("The microphone delivers no sound: check that it is plugged in")
        self._reopened = True
        self._microphone = self._open()
        self._publish(Notice("The microphone stopped and was opened again: the last words may be missing"))

    def forget(self) -> None:
        """Keep none of it on disk."""
        if self._recording:
            self._recording.close()
        if self.recovery_file:
            self.recovery_file.unlink(missing_ok=True)
        self._recording = self.recovery_file = None

    def close(self, error: Exception | None = None) -> None:
        self.feed.end()
        if not self.delivering.done():
            self.delivering.set_exception(error) if error else self.delivering.set_result(None)
        microphone, recording, self._microphone, self._recording = self._microphone, self._recording, None, None
        if microphone:
            microphone.close()
        if recording:
            with suppress(OSError):
                recording.close()

    def _open(self) -> Microphone:
        microphone = self._open_microphone(self._device, self._deliver)
        if microphone.substituted:
            self._publish(Notice(f"The microphone {self._device} is not there, so the default one is used"))
        return microphone

    def _deliver(self, audio: Audio) -> None:
        if self.feed.wants_sound():
            self.feed.put(audio)
            self._post(lambda: self._note(audio))
        else:  # the models may still be loading, and the microphone must not stay on for that
            self._post(self.close)

    def _note(self, audio: Audio) -> None:
        self._reopened = False
        if not self.delivering.done():
            self.delivering.set_result(None)
        self._publish(Level(min(1, float(np.abs(audio).max()))))
        if self._mute.seems_muted(audio):
            self._publish(Notice(MUTED))
        try:
            if self._recording:
                self._recording.append(audio)
        except OSError as error:
            self._recording = None
            self._cannot_record(error)

    def _cannot_record(self, error: OSError) -> None:
        self._publish(Notice(f"Dictation goes on, but would not survive a crash: {error.strerror}"))
