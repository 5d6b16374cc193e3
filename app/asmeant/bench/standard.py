"""Our side of a benchmark, without the personal choices that would make its figures differ from anyone else's."""

from asmeant.engine.parts import Parts
from asmeant.engine.transcript import Style
from asmeant.progress import Notify, Progress
from asmeant.recognizer.load import load_recognizer
from asmeant.refiner.load import load_refiner
from asmeant.settings import Settings

_PERSONAL = {"languages", "chinese_script", "spoken_commands"}


def standard(settings: Settings) -> Settings:
    return settings.changed(**Settings().model_dump(include=_PERSONAL))


def without_dictionary(settings: Settings, notify: Notify, progress: Progress) -> Parts:
    """Its terms would prompt our Whisper, and not the ones that it is compared with."""
    style = Style(settings, load_refiner(settings, notify, progress))
    return Parts(load_recognizer(settings, progress, notify), style)
