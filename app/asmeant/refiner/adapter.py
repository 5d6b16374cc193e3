"""The medium Refiner on disk: our adapter is merged into a hub model once, and then used with no network."""

import hashlib
import shutil
from pathlib import Path

from filelock import FileLock

from asmeant import paths
from asmeant.errors import ModelError
from asmeant.progress import Progress

BASE = "ibm-granite/granite-4.0-350m"
REVISION = "bd8a1497065c0d6ba1ef19af6b0d2b14bacf71c2"  # an adapter fits only the weights that it was trained on
DOWNLOAD_MB = 712
FILE = "adapter_model.safetensors"
SCALE = 2
MARKERS = ("<|start_of_role|>", "<|end_of_role|>", "<|end_of_text|>")
"""What stands before the speech, between it and the clean text, and after that."""

_TEMPLATE = MARKERS[0] + "{% for message in messages %}{{ message.content }}{% endfor %}" + MARKERS[1]


def merged(adapter: Path, progress: Progress | None) -> Path:
    """The GGUF file for the adapter in this folder. With no `progress`, nothing is downloaded."""
    if not (adapter / FILE).is_file():
        raise ModelError(f"{adapter.name} is not a Refiner that needs a download: medium is")
    try:
        with (adapter / FILE).open("rb") as file:
            target = _folder(adapter) / f"{hashlib.file_digest(file, 'sha256').hexdigest()[:16]}.gguf"
        if not target.exists():
            if progress is None:
                raise ModelError(f"The Refiner {adapter.name} has not been downloaded yet")
            with FileLock(target.parent.with_name(target.parent.name + ".lock")):
                if not target.exists():
                    _install(adapter, target, progress)
    except OSError as error:
        raise ModelError(f"Cannot install the Refiner {adapter.name}: {error.strerror}") from error
    return target


def installed(adapter: Path) -> Path | None:
    return next(_folder(adapter).glob("*.gguf"), None)


def remove(adapter: Path) -> None:
    if not _folder(adapter).exists():
        raise ModelError(f"The Refiner {adapter.name} is not installed")
    shutil.rmtree(_folder(adapter))


def _folder(adapter: Path) -> Path:
    place = adapter.resolve()
    shipped = place.parent == paths.SHIPPED_MODELS.resolve()
    return paths.data_dir("refiners") / (place.name if shipped else hashlib.sha256(bytes(place)).hexdigest()[:16])


def _install(adapter: Path, target: Path, progress: Progress) -> None:
    from asmeant.download import download
    from asmeant.refiner.convert import convert

    base, draft = target.parent / "base", target.with_suffix(".partial")
    download(BASE, base, lambda done, total: progress(f"Refiner {adapter.name}", done, total), REVISION)
    try:
        convert(base, draft, _TEMPLATE, adapter / FILE, SCALE)
        for outdated in target.parent.glob("*.gguf"):
            outdated.unlink()
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
    shutil.rmtree(base)
