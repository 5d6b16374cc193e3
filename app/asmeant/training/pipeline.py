"""`asmeant train`: every stage, from text to a Refiner that the app can load."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch

from asmeant import paths
from asmeant.audio.voice import Voice
from asmeant.errors import InputError, ModelError
from asmeant.refiner.chat import Chat
from asmeant.refiner.labels import Role
from asmeant.refiner.load import SHIPPED
from asmeant.training import corpus, quality
from asmeant.training import generate as generation
from asmeant.training import voiced as voicing
from asmeant.training.journal import Journal
from asmeant.training.markup import Dictation
from asmeant.training.medium import train_medium
from asmeant.training.mixture import Corpora
from asmeant.training.small import train_small

MOST_LAYERS = 12


@dataclass(frozen=True)
class Report:
    """How many dictations came from each source, and where they went."""

    marked_up: int
    generated: int
    filtered_out: int
    voiced: int
    training: int
    held_out: int
    pairs: int
    sentences: int
    held_out_loss: float | None


def train(
    work: Path,
    target: Path,
    *,
    oral: Sequence[Path],
    pairs: Sequence[Path],
    sentences: Sequence[Path],
    chat: Chat | None,
    generate: int,
    voice: Path | None,
    recognise: voicing.Recognise | None,
    voiced: int,
    size: str,
    count: int,
    layers: int,
    device: str,
) -> Report:
    """Goes on from what `work` holds. With no `oral` folder, it reads the project's own text."""
    if generate > 0 and not chat:
        raise InputError("Generating dictations needs a chat model: set chat_server or chat_model")
    if voiced > 0 and not (voice and recognise):
        raise InputError("Speaking dictations needs a Piper voice and a recogniser")
    if size not in SHIPPED:
        raise InputError(f"There is no Refiner size named {size}: give {' or '.join(SHIPPED)}")
    _prepare([work, target], oral, count, layers, device)
    speaker = Voice(voice) if voice and voiced > 0 else None
    marked_up = list(corpus.marked_up(oral or [paths.RESOURCES / "oral"]))
    paired = list(filter(quality.sound, corpus.pairs(pairs)))
    fluent = list(filter(quality.sound, corpus.sentences(sentences)))

    written = generation.generate(chat, generate, Journal(work / "chat.jsonl")) if chat and generate > 0 else []
    own = list(quality.distinct(filter(quality.sound, marked_up + written)))
    heard: list[Dictation] = []
    if speaker and recognise:
        heard += filter(quality.sound, voicing.voiced(own, voiced, speaker, recognise, Journal(work / "heard.jsonl")))
    training, held_out = _split(own + heard)

    corpora = Corpora(training, paired, fluent)
    run = _run_folder(work, corpora, f"{size} {count} {layers}")
    trainer = partial(train_small, layers=layers) if size == "small" else train_medium
    loss = trainer(corpora, Corpora(held_out), count, run, target, device)
    dropped = len(marked_up) + len(written) - len(own)
    sizes = (len(heard), len(training), len(held_out), len(paired), len(fluent))
    return Report(len(marked_up), len(written), dropped, *sizes, loss if held_out else None)


def _prepare(folders: Sequence[Path], oral: Sequence[Path], count: int, layers: int, device: str) -> None:
    """Fail now, and not after hours of work."""
    if count < 1 or not 1 <= layers <= MOST_LAYERS:
        raise InputError(f"Training needs at least one example, and from 1 to {MOST_LAYERS} layers")
    for folder in oral:
        if not any(folder.glob("*.txt")):
            raise InputError(f"{folder} is not a folder of marked-up .txt files")
    try:
        torch.zeros(1, device=device)
    except (RuntimeError, AssertionError, ImportError) as error:
        raise ModelError(f"torch cannot use the device {device!r} on this machine") from error
    for folder in folders:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot make the folder {folder}: {error.strerror}") from error


def _split(dictations: Sequence[Dictation]) -> tuple[list[Dictation], list[Dictation]]:
    training, held_out = ([item for item in dictations if corpus.held_out(item) == side] for side in (False, True))
    if not _has_own_language(training):
        raise InputError("No English or Chinese dictation is left to train on")
    return training, held_out if _has_own_language(held_out) else []


def _has_own_language(dictations: Sequence[Dictation]) -> bool:
    return any(item.spoken[0].role != Role.FOREIGN for item in dictations)


def _run_folder(work: Path, corpora: Corpora, options: str) -> Path:
    """A checkpoint is good only for the text and the options that it began with."""
    digest = hashlib.sha256(options.encode())
    for item in (*corpora.own, *corpora.pairs, *corpora.sentences):
        digest.update(ascii((item.oral, item.clean, [int(spoken.role) for spoken in item.spoken])).encode())
    folder = work / f"run-{digest.hexdigest()[:12]}"
    folder.mkdir(exist_ok=True)
    return folder
