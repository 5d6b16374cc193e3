"""Sound in, text out: VAD, recogniser, window. It has no thread and no clock of its own."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import accumulate

from asmeant.audio.stretches import Stretch, Stretches
from asmeant.audio.vad import Frame, Vad
from asmeant.engine.parts import Parts
from asmeant.engine.transcript import Transcript
from asmeant.errors import CrashError
from asmeant.recognizer.base import Heard, Hint
from asmeant.sound import RATE, Audio
from asmeant.text.script import tidy_chinese
from asmeant.text.steady import agreed, steadied
from asmeant.text.window import Passage, Update
from asmeant.text.words import Word, split

REFINED_LANGUAGES = ("en", "zh")
FIRST_PREVIEW_S = 0.9
PREVIEW_EVERY_S = 0.4
_BLOCK = 10 * RATE
UNHEARD = Heard("[not recognised]", "")

OnUnheard = Callable[[Audio], None]
"""Is given a stretch that crashed the recogniser twice. Without one, the text marks that stretch's place."""


class Pipeline:
    def __init__(self, parts: Parts, on_update: Callable[[Update], None], on_unheard: OnUnheard | None = None) -> None:
        self._recognizer = parts.recognizer
        self._terms = parts.style.dictionary.terms
        self._languages = list(parts.style.settings.languages)
        self._transcript = Transcript(parts.style)
        self._on_update, self._on_unheard = on_update, on_unheard
        self._vad = Vad()
        self._stretches = Stretches()
        self._before = ""
        self._draft: Heard | None = None
        self._previewed_s = 0.0
        self._shown: list[Word] = []
        self._ready: tuple[float, Heard] | None = None
        """The final result for the open stretch, should its voice end at this time."""
        self._crashed = False
        """Whether the open stretch has crashed the recogniser. It is then left alone until it ends."""

    @property
    def voice_is_on(self) -> bool:
        """Whether the sound so far ends in the middle of speech."""
        return self._stretches.speaking and not self._stretches.silence_s

    def feed(self, audio: Audio) -> None:
        """Each stretch of speech that this ends is recognised before it returns."""
        for start in range(0, len(audio), _BLOCK):
            self._push(self._vad.feed(audio[start : start + _BLOCK]))

    def anticipate(self, now: bool = False) -> bool:
        """As a pause begins, recognise the stretch as if it were over. Returns whether it did."""
        stretch = self._stretches.so_far() if now or self._stretches.pausing else None
        if stretch is None or self._crashed or (self._ready and self._ready[0] == stretch.end_s):
            return False
        heard = self._recognize(stretch)
        self._ready = (stretch.end_s, heard)
        if heard is not UNHEARD:
            self._draft, self._previewed_s = heard, stretch.end_s
            self._show(_words(heard, stretch), at_pause=True)
        return True

    def preview(self, abandon: Callable[[], bool]) -> bool:
        """Show the words of a stretch that is going on, if enough is new. Returns whether it tried."""
        stretch = self._stretches.so_far() if self.voice_is_on and not self._crashed else None
        if not stretch or stretch.end_s < max(stretch.start_s + FIRST_PREVIEW_S, self._previewed_s + PREVIEW_EVERY_S):
            return False
        self._previewed_s = stretch.end_s
        try:
            heard = self._recognizer.preview(stretch.audio, self._hint(stretch), abandon)
        except CrashError:
            heard, self._crashed = None, True
        if heard and heard.text:
            earlier, self._draft = _words(self._draft, stretch) if self._draft else [], heard
            if not abandon():
                self._show(agreed(earlier, _words(heard, stretch)), at_pause=False)
        return True

    def finish(self) -> None:
        if not self._ready or not (stretch := self._stretches.so_far()) or self._ready[0] != stretch.end_s:
            self._push(self._vad.flush())
        if stretch := self._stretches.close():
            self._commit(stretch)
        self._on_update(self._transcript.finish())

    def _show(self, words: list[Word], at_pause: bool) -> None:
        if (shown := steadied(self._shown, words)) != self._shown:
            self._shown = shown
            self._on_update(self._transcript.preview(shown, at_pause))

    def _push(self, frames: Iterable[Frame]) -> None:
        for frame in frames:
            if stretch := self._stretches.push(frame):
                self._commit(stretch)

    def _recognize(self, stretch: Stretch) -> Heard:
        try:
            return self._recognizer.recognize(stretch.audio, self._hint(stretch))
        except CrashError:
            self._crashed = True
            return UNHEARD

    def _commit(self, stretch: Stretch) -> None:
        heard = self._ready[1] if self._ready and self._ready[0] == stretch.end_s else self._recognize(stretch)
        self._before = "" if heard is UNHEARD else heard.text
        self._ready, self._draft, self._shown, self._crashed = None, None, [], False
        if heard is UNHEARD and self._on_unheard:
            self._on_unheard(stretch.audio)
            heard = replace(heard, text="")
        if heard.text:
            self._languages.sort(key=lambda code: code != heard.language)
        self._on_update(self._transcript.feed(_words(heard, stretch)))

    def _hint(self, stretch: Stretch) -> Hint:
        draft = self._draft
        languages = sorted(self._languages, key=lambda code: draft is not None and code != draft.language)
        same_language = languages[0] == self._languages[0]
        return Hint(languages, self._terms, self._before if stretch.runs_on and same_language else "", draft)


def _words(heard: Heard, stretch: Stretch) -> list[Word]:
    """Each word gets a share of the stretch's time, by its length."""
    words = split(tidy_chinese(heard.text) if heard.language == "zh" else heard.text)
    if not any(character.isalnum() for character in heard.text):
        return []
    marks = list(accumulate((len(word.text) + 1 for word in words), initial=0))
    times = [stretch.start_s + (stretch.end_s - stretch.start_s) * mark / marks[-1] for mark in marks]
    fixed = heard.language not in REFINED_LANGUAGES
    return [
        replace(word, fixed=fixed, start_s=start_s, end_s=end_s)
        for word, start_s, end_s in zip(words, times, times[1:], strict=False)
    ]


def run_through(
    audio: Audio, parts: Parts, on_update: Callable[[float, Update], None], on_unheard: OnUnheard | None = None
) -> None:
    """A whole recording, as fast as it goes. Each update comes with the seconds of sound that led to it."""
    done_s = 0.0
    pipeline = Pipeline(parts, lambda update: on_update(done_s, update), on_unheard)
    for start in range(0, len(audio), RATE):
        done_s = min(start + RATE, len(audio)) / RATE
        pipeline.feed(audio[start : start + RATE])
    pipeline.finish()


def transcribe(
    audio: Audio,
    parts: Parts,
    on_progress: Callable[[float], None] = lambda _: None,
    on_unheard: OnUnheard | None = None,
) -> list[Passage]:
    """`on_progress` is told the seconds done, and may raise to cancel."""
    passages: list[Passage] = []

    def on_update(done_s: float, update: Update) -> None:
        passages.extend(update.settled)
        on_progress(done_s)

    run_through(audio, parts, on_update, on_unheard)
    return passages
