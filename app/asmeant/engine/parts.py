"""The loaded models, which dictation, meetings and files share."""

from dataclasses import dataclass

from asmeant.engine.host import Host
from asmeant.engine.hosted import HostedRefiner, HostedWhisper
from asmeant.engine.transcript import Style
from asmeant.errors import AsmeantError
from asmeant.progress import Notify, Progress
from asmeant.recognizer.base import Recognizer
from asmeant.recognizer.server import ServerRecognizer
from asmeant.refiner.load import load_refiner, unchanged
from asmeant.settings import Settings
from asmeant.store import dictionary
from asmeant.text.dictionary import Dictionary
from asmeant.text.words import Refine

_RECOGNIZER_SETTINGS = {"model", "device", "transcription_server", "transcription_model"}
_REFINER_SETTINGS = {"refiner", "device", "chat_server", "chat_model"}


@dataclass(frozen=True)
class Parts:
    recognizer: Recognizer
    style: Style
    host: Host | None = None
    """Where the models run, if not in this process."""

    def forgive(self) -> None:
        """The user has asked anew, so a model that kept crashing is tried again."""
        if self.host:
            self.host.forgive()


def _same(settings: Settings, earlier: Style, names: set[str]) -> bool:
    return settings.model_dump(include=names) == earlier.settings.model_dump(include=names)


def load_style(settings: Settings, notify: Notify, progress: Progress) -> Style:
    return Style(settings, load_refiner(settings, notify, progress), Dictionary(dictionary.load()))


def load_parts(settings: Settings, progress: Progress, notify: Notify, earlier: Parts | None = None) -> Parts:
    """For the running app: keeps the models that have not changed, and goes on without what fails but Whisper."""
    host = earlier.host if earlier and earlier.host else Host(notify)
    host.forgive()
    if earlier and _same(settings, earlier.style, _RECOGNIZER_SETTINGS):
        recognizer = earlier.recognizer
    else:
        try:
            recognizer = _recognizer(host, settings, progress)
        except AsmeantError as error:
            if earlier is None:
                host.close()
                raise
            notify(f"The earlier speech model stays in use: {error}")
            recognizer = earlier.recognizer
            settings = settings.changed(**earlier.style.settings.model_dump(include=_RECOGNIZER_SETTINGS))
    refine: Refine = unchanged
    entries = Dictionary([])
    try:
        if earlier and _same(settings, earlier.style, _REFINER_SETTINGS) and earlier.style.refine is not unchanged:
            refine = earlier.style.refine
        elif settings.refiner != "off":
            settings, refine = _refiner(host, settings, progress)
    except AsmeantError as error:
        notify(f"The words are typed as heard: {error}")
    try:
        entries = Dictionary(dictionary.load())
    except AsmeantError as error:
        notify(f"The dictionary is not in use: {error}")
    return Parts(recognizer, Style(settings, refine, entries), host)


def _recognizer(host: Host, settings: Settings, progress: Progress) -> Recognizer:
    if settings.transcription_server:
        return ServerRecognizer(settings.transcription_server, settings.transcription_model)
    return HostedWhisper(host, settings, progress)


def _refiner(host: Host, settings: Settings, progress: Progress) -> tuple[Settings, Refine]:
    """The settings say which one it is, so that the next load tries the wanted one again."""
    try:
        return settings, HostedRefiner(host, settings, progress)
    except AsmeantError as error:
        if settings.refiner == "small":
            raise
        small = settings.changed(refiner="small")
        refine = HostedRefiner(host, small, progress)
        host.notify(f"The small Refiner stands in: {error}")
        return small, refine
