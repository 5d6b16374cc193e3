"""The loaded models, which dictation, meetings and files share."""

from collections.abc import Callable
from dataclasses import dataclass

from asmeant.engine.transcript import Style
from asmeant.errors import AsmeantError
from asmeant.progress import Progress
from asmeant.recognizer.base import Recognizer
from asmeant.refiner.load import load_refiner, unchanged
from asmeant.settings import Settings
from asmeant.store import dictionary
from asmeant.text.dictionary import Dictionary
from asmeant.text.words import Refine

Notify = Callable[[str], None]

_RECOGNIZER_SETTINGS = {"model", "device", "transcription_server", "transcription_model"}
_REFINER_SETTINGS = {"refiner", "device", "chat_server", "chat_model"}


@dataclass(frozen=True)
class Parts:
    recognizer: Recognizer
    style: Style


def _same(settings: Settings, earlier: Style, names: set[str]) -> bool:
    return settings.model_dump(include=names) == earlier.settings.model_dump(include=names)


def load_style(settings: Settings, notify: Notify) -> Style:
    return Style(settings, load_refiner(settings, notify), Dictionary(dictionary.load()))


def load_parts(settings: Settings, progress: Progress, notify: Notify, earlier: Parts | None = None) -> Parts:
    """For the running app: keeps the models that have not changed, and goes on without what fails but Whisper."""
    from asmeant.recognizer.load import load_recognizer

    if earlier and _same(settings, earlier.style, _RECOGNIZER_SETTINGS):
        recognizer = earlier.recognizer
    else:
        try:
            recognizer = load_recognizer(settings, progress, notify)
        except AsmeantError as error:
            if earlier is None:
                raise
            notify(f"The earlier speech model stays in use: {error}")
            recognizer = earlier.recognizer
            settings = settings.changed(**earlier.style.settings.model_dump(include=_RECOGNIZER_SETTINGS))
    refine: Refine = unchanged
    entries = Dictionary([])
    try:
        keep = earlier and _same(settings, earlier.style, _REFINER_SETTINGS) and earlier.style.refine is not unchanged
        refine = earlier.style.refine if earlier and keep else load_refiner(settings, notify)
    except Exception as error:  # whatever is wrong with it, dictation must go on
        notify(f"The words are typed as heard: {error}")
    try:
        entries = Dictionary(dictionary.load())
    except AsmeantError as error:
        notify(f"The dictionary is not in use: {error}")
    return Parts(recognizer, Style(settings, refine, entries))
