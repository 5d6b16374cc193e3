"""Downloads a model from the hub. The hub's own client would start a cut download again."""

import hashlib
import re
from collections.abc import Callable
from fnmatch import fnmatch
from pathlib import Path

from huggingface_hub import HfApi, get_hf_file_metadata, get_session, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from asmeant.errors import AsmeantError, ModelError

_SMALL_FILES = ("vocabulary.*", "config.json", "generation_config.json", "preprocessor_config.json", "tokenizer.json")
_WEIGHTS = ("model.bin", "model.safetensors")
_TIMEOUT_S = 60
_BLOCK_BYTES = 2**19
_PARTIAL_CONTENT = 206
_REFUSALS = (401, 403, 404, 410, 451)


class UnavailableError(ModelError):
    """The hub answers, but does not give us this model."""


def download(repository: str, folder: Path, progress: Callable[[int, int], None], revision: str | None = None) -> None:
    try:
        info = HfApi().model_info(repository, revision=revision, timeout=_TIMEOUT_S)
        files = {file.rfilename for file in info.siblings or [] if "/" not in file.rfilename}
        weights = next((name for name in _WEIGHTS if name in files), None)
        if weights is None or "tokenizer.json" not in files:
            raise UnavailableError(f"{repository} is not a model that we can use: it needs weights and tokenizer.json")
        folder.mkdir(parents=True, exist_ok=True)
        for name in (name for name in files if any(fnmatch(name, pattern) for pattern in _SMALL_FILES)):
            (folder / name).unlink(missing_ok=True)
            _extend(hf_hub_url(repository, name, revision=info.sha), folder / name, lambda _: None)
        _fetch_weights(hf_hub_url(repository, weights, revision=info.sha), folder / weights, progress)
    except AsmeantError:
        raise
    except Exception as error:  # the client raises those of its HTTP library as well as its own
        refused = isinstance(error, HfHubHTTPError) and error.response.status_code in _REFUSALS
        reason = getattr(error, "strerror", None) or str(error).strip().split("\n")[0][:160]
        message = f"{repository} is not installed and cannot be downloaded: {reason}"
        raise (UnavailableError if refused else ModelError)(message) from error


def _fetch_weights(url: str, path: Path, progress: Callable[[int, int], None]) -> None:
    listed = get_hf_file_metadata(url, timeout=_TIMEOUT_S)
    size, tag = listed.size or 0, listed.etag or ""
    if not path.exists() or path.stat().st_size < size:
        _extend(url, path, lambda done_bytes: progress(done_bytes, size))
    sound = path.stat().st_size == size
    if sound and re.fullmatch("[0-9a-f]{64}", tag):  # the hub tags a large file with its SHA-256
        with path.open("rb") as file:
            sound = hashlib.file_digest(file, "sha256").hexdigest() == tag
    if not sound:
        path.unlink()
        raise ModelError(f"The download of {path.name} was damaged: try again")


def _extend(url: str, path: Path, progress: Callable[[int], None]) -> None:
    """Fetch what the file lacks."""
    with path.open("ab") as file:
        headers = build_hf_headers() | ({"Range": f"bytes={file.tell()}-"} if file.tell() else {})
        with get_session().stream("GET", url, headers=headers, timeout=_TIMEOUT_S, follow_redirects=True) as answer:
            answer.raise_for_status()
            if answer.status_code != _PARTIAL_CONTENT:
                file.truncate(0)
                file.seek(0)
            for block in answer.iter_bytes(_BLOCK_BYTES):
                file.write(block)
                progress(file.tell())
