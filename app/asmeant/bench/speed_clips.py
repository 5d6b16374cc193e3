"""The recordings that the speed benchmark uses, from a folder with a manifest."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from asmeant.audio.files import read_audio
from asmeant.audio.vad import FRAME, Vad
from asmeant.bench.manifest import Recording, load_manifest
from asmeant.errors import InputError
from asmeant.sound import RATE, Audio, silence

SHORT_S = (4, 6.5)
LONG_S = 20
_WHOLE_CLIP_S = 30
_PAUSE_S = 0.4


@dataclass(frozen=True)
class Clip:
    name: str
    language: str
    text: str
    audio: Audio

    @property
    def seconds(self) -> float:
        return len(self.audio) / RATE


@dataclass(frozen=True)
class Clips:
    speech: list[Clip]
    noise: list[Clip]
    recordings: list[Clip]
    """Those of several minutes."""

    @property
    def languages(self) -> list[str]:
        return [*dict.fromkeys(clip.language for clip in self.speech + self.recordings)]

    def short(self) -> list[Clip]:
        return [clip for clip in map(_up_to_last_word, self.speech) if SHORT_S[0] <= clip.seconds <= SHORT_S[1]]

    def long(self) -> list[Clip]:
        """English clips joined, with a breath between them."""
        joined: list[Clip] = []
        group: list[Clip] = []
        for clip in (_up_to_last_word(clip) for clip in self.speech if clip.language == "en"):
            group.append(clip)
            if sum(member.seconds for member in group) >= LONG_S:
                pieces = [piece for member in group for piece in (silence(_PAUSE_S), member.audio)]
                joined.append(Clip(clip.name, "en", " ".join(c.text for c in group), np.concatenate(pieces[1:])))
                group = []
        return joined


def load_clips(manifest: Path, tuning: bool) -> Clips:
    """Every other speech row is for tuning, and the rest for reporting. All noise is in both."""
    rows = load_manifest(manifest)
    spoken = [_clip(row) for row in [row for row in rows if row.text][0 if tuning else 1 :: 2]]
    if not (speech := [clip for clip in spoken if clip.seconds <= _WHOLE_CLIP_S]):
        raise InputError(
            f"{manifest} lists too few clips with text and of up to {_WHOLE_CLIP_S} s: half are for tuning"
        )
    noise = [_clip(row) for row in rows if not row.text]
    return Clips(speech, noise, [clip for clip in spoken if clip.seconds > _WHOLE_CLIP_S])


def _clip(row: Recording) -> Clip:
    return Clip(row.id, row.lang, row.text, read_audio(row.path))


def _up_to_last_word(clip: Clip) -> Clip:
    voiced = [index for index, frame in enumerate(Vad().feed(clip.audio)) if frame.speech >= 0.5]
    return replace(clip, audio=clip.audio[: (voiced[-1] + 1) * FRAME]) if voiced else clip
