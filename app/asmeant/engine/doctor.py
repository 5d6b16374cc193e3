"""Checks of this machine, each failure with its fix. Nothing is downloaded, and nothing is typed."""

import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from asmeant.audio.microphone import Microphone
from asmeant.child import Child, explained
from asmeant.desktop import detect
from asmeant.desktop.base import Desktop
from asmeant.engine import control
from asmeant.engine.take import OpenMicrophone
from asmeant.errors import AsmeantError, DesktopError, ModelError, NotRunningError
from asmeant.recognizer import models
from asmeant.recognizer.base import Hint
from asmeant.settings import Settings
from asmeant.sound import RATE, Audio, silence

_SAMPLE_S = 0.5


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str
    fix: str = ""


class Route(BaseModel):
    """How text and hotkeys travel. The running app holds its hotkeys, so only it can tell which it lacks."""

    name: str
    sees_input: bool
    lost: list[str]

    @classmethod
    def of(cls, desktop: Desktop, lost: list[str]) -> "Route":
        return cls(name=desktop.name, sees_input=desktop.sees_input, lost=lost)


def checks(
    settings: Settings, route: Route | None = None, open_microphone: OpenMicrophone = Microphone
) -> Iterator[Check]:
    yield _microphone(settings, open_microphone)
    try:
        yield from desktop_checks(settings, route or _find_route(settings))
    except DesktopError as error:
        for name in ("Hotkey", "Typing"):
            yield Check(name, False, str(error), "Run Asmeant in a desktop session.")
    for name, check in {"Speech model": _speech_model, "Refiner": _refiner, "GPU": _gpu}.items():
        try:
            with closing(Child()) as child:  # a damaged model can crash its library
                found = child.call(explained, check, settings)
        except AsmeantError as error:
            found = Check(name, False, str(error), "Choose another in Settings, or install Asmeant again.")
        yield found


def desktop_checks(settings: Settings, route: Route) -> Iterator[Check]:
    if not settings.hotkey:
        yield Check("Hotkey", True, "None is set, so only the menu and `asmeant toggle` start a dictation.")
    elif {"dictate", settings.hotkey} & set(route.lost):
        fix = "Choose another in Settings > Hotkeys, or bind `asmeant toggle` in your desktop's keyboard settings."
        yield Check("Hotkey", False, "Another program has the hotkey, or this desktop does not offer it.", fix)
    else:
        yield Check("Hotkey", True, settings.hotkey)
    if route.name.startswith("Clipboard only"):
        fix = "Allow Asmeant to control the keyboard, then start it again. Until then, paste each dictation."
        yield Check("Typing", False, route.name, fix)
    else:
        yield Check("Typing", True, route.name if route.sees_input else f"{route.name}; only settled text is typed")


def _find_route(settings: Settings) -> Route:
    with suppress(NotRunningError):
        return Route.model_validate_json(control.send("route"))
    with closing(detect.connect(lambda _: None)) as desktop:
        return Route.of(
            desktop, desktop.listen({"dictate": settings.hotkey} if settings.hotkey else {}, lambda _: None)
        )


def _microphone(settings: Settings, open_microphone: OpenMicrophone) -> Check:
    fix = "Plug in a microphone, allow Asmeant to use it, and choose it in Settings > Dictation."
    blocks: list[Audio] = []
    try:
        with closing(open_microphone(settings.microphone, blocks.append)) as microphone:
            while sum(map(len, blocks)) < _SAMPLE_S * RATE and not microphone.stalled:
                time.sleep(0.05)
    except AsmeantError as error:
        return Check("Microphone", False, str(error), fix)
    if not blocks:
        return Check("Microphone", False, "It opens, but delivers no sound.", fix)
    if microphone.substituted:
        return Check("Microphone", False, f"{settings.microphone} is not there, so the default one is used.", fix)
    heard = any(block.any() for block in blocks)
    return Check("Microphone", True, "It delivers sound." if heard else "It gives pure silence: it may be muted.")


def _whisper_folder(settings: Settings) -> Path:
    present = {model.name: model.folder for model in models.installed()}
    for name in ("small", "base") if settings.model == "auto" else (settings.model,):
        if name in present:
            return present[name]
    if settings.model not in models.KNOWN and Path(settings.model).expanduser().exists():
        return models.fetch(settings.model, lambda *_: None)
    raise ModelError("It is not downloaded." if settings.model == "auto" else f"{settings.model} is not on this disk.")


def _speech_model(settings: Settings) -> Check:
    from asmeant.recognizer.load import load_recognizer

    if settings.transcription_server:
        fix = "Check the address, the model and the key in Settings > Recognition."
    else:
        fix = "Download it in Settings > Models, or with `asmeant models`. If it is damaged, remove it first."
    try:
        source = settings.transcription_server or str(_whisper_folder(settings))
        recognizer = load_recognizer(settings.changed(model=source, device="cpu"), lambda *_: None, lambda _: None)
        if settings.transcription_server:
            recognizer.recognize(silence(1), Hint(settings.languages))
    except AsmeantError as error:
        return Check("Speech model", False, str(error), fix)
    return Check("Speech model", True, "The server answers." if settings.transcription_server else source)


def _refiner(settings: Settings) -> Check:
    from asmeant.refiner.load import load_refiner
    from asmeant.text.words import split

    faults: list[str] = []
    try:
        load_refiner(settings.changed(device="cpu"), faults.append)(split("Call on Monday, no, um, on Friday."))
    except AsmeantError as error:
        faults.append(str(error))
    if faults:
        return Check("Refiner", False, faults[0], "Choose another in Settings > Refiner, or install Asmeant again.")
    return Check("Refiner", True, settings.refiner)


def _gpu(settings: Settings) -> Check:
    import ctranslate2

    from asmeant.recognizer.load import gpu_fault

    fix = "Install NVIDIA's driver and cuBLAS for CUDA 12, or set the device to CPU in Settings > Recognition."
    if settings.device == "cpu" or settings.transcription_server:
        return Check("GPU", True, "The settings do not ask for one.")
    if not ctranslate2.get_cuda_device_count():
        ok = settings.device == "auto"
        return Check("GPU", ok, "No CUDA device was found, so the CPU does the work.", "" if ok else fix)
    try:
        fault = gpu_fault(_whisper_folder(settings))
    except AsmeantError:
        return Check("GPU", True, "There is a CUDA device, which cannot be tried without a speech model.")
    return Check("GPU", False, fault, fix) if fault else Check("GPU", True, "Whisper runs on it.")
