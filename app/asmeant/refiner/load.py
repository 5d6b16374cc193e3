"""Makes the Refiner that the settings ask for."""

from collections.abc import Sequence
from pathlib import Path

from asmeant import hardware, paths
from asmeant.errors import AsmeantError, ModelError
from asmeant.progress import Notify, Progress
from asmeant.settings import Settings
from asmeant.text.words import Refine, Refined, Word, chain, split
from asmeant.text.written import written_forms

SHIPPED = ("small", "medium")
SMALL = paths.SHIPPED_MODELS / "small"


def unchanged(words: Sequence[Word]) -> Refined:
    return Refined(list(words))


def folder_of(name: str) -> Path:
    """Of a Refiner that we ship, or else whatever the name is the path of."""
    return paths.SHIPPED_MODELS / name if name in SHIPPED else Path(name).expanduser()


def load_refiner(settings: Settings, notify: Notify, progress: Progress | None = None) -> Refine:
    """With no `progress`, nothing is downloaded."""
    name = settings.refiner
    if name == "off":
        return unchanged
    from asmeant.refiner import adapter
    from asmeant.refiner.chat import LocalChat, load_chat
    from asmeant.refiner.edits import EditRefiner  # llama.cpp may not load, and "off" must work all the same
    from asmeant.refiner.generative import GenerativeRefiner
    from asmeant.refiner.tagger import Tagger
    from asmeant.refiner.tuned import LOYALTY, TunedRefiner

    path = None if name == "server" else folder_of(name)
    if path and not path.exists():
        raise ModelError(f"There is no Refiner named {name}: give small, medium, off, server, a GGUF file or a folder")
    tuned = adapter.merged(path, progress) if path and (path / adapter.FILE).exists() else None
    own_tagger = path if path and path.is_dir() and not tuned else None
    gpu, threads = _gpu_works(settings, notify), hardware.threads()
    tagger = Tagger(own_tagger or SMALL, threads, gpu)
    written_forms(split("The first run is the slowest: 三十元"))
    tagger(split("The first run is the slowest."))
    edit = _or_else(chain(EditRefiner(tagger), written_forms), unchanged, "The words are typed as heard", notify)
    if own_tagger:
        return edit
    writer: Refine
    if tuned:
        writer = TunedRefiner(LocalChat(tuned, threads, gpu, LOYALTY).revise, tagger)
        writer(split("The last run, no, the first run is the slowest."))
    elif chat := LocalChat(path, threads, gpu) if path else load_chat(settings):
        writer = GenerativeRefiner(chat, tagger)
    else:
        raise ModelError("The Refiner is set to server, but no chat server is set")
    return _or_else(chain(writer, written_forms), edit, "The small Refiner stands in", notify)


def _or_else(refine: Refine, fallback: Refine, consequence: str, notify: Notify) -> Refine:
    """No failure of a Refiner may cost the user's words. They are told as it begins, not at each update."""
    failing = False

    def guarded(words: Sequence[Word]) -> Refined:
        nonlocal failing
        try:
            refined = refine(words)
        except Exception as error:
            if not failing:
                cause = error if isinstance(error, AsmeantError) else type(error).__name__  # others may quote the words
                notify(f"{consequence}, as the Refiner failed: {cause}")
            failing = True
            return fallback(words)
        failing = False
        return refined

    return guarded


def _gpu_works(settings: Settings, notify: Notify) -> bool:
    import llama_cpp

    if settings.device == "cpu" or not llama_cpp.llama_supports_gpu_offload():
        return False
    fault = hardware.fault_in_child(_try_gpu, str(SMALL))
    if fault:
        notify(f"The Refiner runs on the CPU: {fault}")
    return fault is None


def _try_gpu(folder: str) -> None:
    from asmeant.refiner.tagger import Tagger

    Tagger(Path(folder), 1, gpu=True)(split("A trial."))
