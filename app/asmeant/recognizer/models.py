"""Whisper models on disk: fetched once, then used with no network."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from asmeant import paths
from asmeant.errors import ModelError
from asmeant.progress import Progress

# name: (the ready-made CTranslate2 model, the checkpoint to convert where that cannot be had, download in MB)
KNOWN = {
    "tiny": ("Systran/faster-whisper-tiny", "openai/whisper-tiny", 75),
    "base": ("Systran/faster-whisper-base", "openai/whisper-base", 145),
    "small": ("Systran/faster-whisper-small", "openai/whisper-small", 485),
    "medium": ("Systran/faster-whisper-medium", "openai/whisper-medium", 1530),
    "turbo": ("mobiuslabsgmbh/faster-whisper-large-v3-turbo", "openai/whisper-large-v3-turbo", 1620),
    "large-v3": ("Systran/faster-whisper-large-v3", "openai/whisper-large-v3", 3090),
}
_PARTIAL = ".partial"


@dataclass(frozen=True)
class Installed:
    name: str
    folder: Path
    size_bytes: int


def _folder(name: str) -> Path:
    if not name.strip(".") or "\\" in name or ":" in name:
        raise ModelError(f"{name!r} is neither a model's name nor a folder that exists")
    return paths.data_dir("models") / name.replace("/", "--")


def _complete(folder: Path) -> bool:
    """Given a folder with no tokenizer, faster-whisper would go online for one."""
    return (folder / "model.bin").exists() and (folder / "tokenizer.json").exists()


def installed() -> list[Installed]:
    folders = sorted(file.parent for file in paths.data_dir("models").glob("*/model.bin"))
    return [
        Installed(folder.name.replace("--", "/"), folder, sum(file.stat().st_size for file in folder.iterdir()))
        for folder in folders
        if folder.suffix != _PARTIAL
    ]


def unfinished() -> list[str]:
    """The models whose download was cut."""
    return sorted(folder.stem.replace("--", "/") for folder in paths.data_dir("models").glob(f"*{_PARTIAL}"))


def remove(name: str) -> None:
    folder = _folder(name)
    present = [path for path in (folder, folder.with_name(folder.name + _PARTIAL)) if path.exists()]
    if not present:
        raise ModelError(f"The model {name} is not installed")
    for path in present:
        path.unlink() if path.is_symlink() else shutil.rmtree(path)


def fetch(name: str, progress: Progress) -> Path:
    """The folder of a model, given a known name, a hub name or a folder."""
    given = Path(name).expanduser()
    if name not in KNOWN and given.exists():
        if _complete(given):
            return given
        if not (given / "model.safetensors").exists():
            raise ModelError(f"{given} is not a Whisper model: it needs model.bin and tokenizer.json")
    elif given.is_absolute() or name.startswith("."):
        raise ModelError(f"The model folder {given} does not exist")
    local = name not in KNOWN and given.exists()
    folder = _folder(f"converted{given.resolve().as_posix().replace(':', '')}" if local else name)
    if not _complete(folder):
        try:
            with FileLock(folder.with_name(folder.name + ".lock")):
                if not _complete(folder):
                    _install(given if local else name, folder, progress)
        except OSError as error:
            raise ModelError(f"Cannot install the model {name} in {folder.parent}: {error.strerror}") from error
    return folder


def _install(source: Path | str, folder: Path, progress: Progress) -> None:
    partial = folder.with_name(folder.name + _PARTIAL)
    files = source if isinstance(source, Path) else _download(source, partial, progress)
    if not (files / "model.bin").exists():
        from asmeant.recognizer.convert import convert

        (converted := partial / "converted").mkdir(parents=True, exist_ok=True)
        try:
            convert(files, converted)
        except Exception as error:  # safetensors, json and CTranslate2 each fail in their own way
            shutil.rmtree(partial)
            raise ModelError(f"{source} is not a Whisper model that can be converted: {error}") from error
        files = converted
    shutil.rmtree(folder, ignore_errors=True)
    files.rename(folder)
    shutil.rmtree(partial)


def _download(name: str, partial: Path, progress: Progress) -> Path:
    from asmeant.download import UnavailableError, download

    def fetched(repository: str) -> Path:
        target = partial / repository.replace("/", "--")
        download(repository, target, lambda done_bytes, total_bytes: progress(name, done_bytes, total_bytes))
        return target

    if name not in KNOWN:
        from faster_whisper.utils import _MODELS

        if name not in _MODELS and "/" not in name:
            raise ModelError(f"There is no model named {name}: try {', '.join(KNOWN)}, a hub name or a folder")
        return fetched(_MODELS.get(name, name))
    try:
        return fetched(KNOWN[name][0])
    except UnavailableError:
        return fetched(KNOWN[name][1])
