"""Work on a whole meeting: import, export and term repair."""

from collections.abc import Callable
from pathlib import Path

from asmeant import paths
from asmeant.audio.files import stream_audio
from asmeant.engine.parts import Parts
from asmeant.engine.terms import TimedText, repair_terms
from asmeant.errors import InputError, StoreError
from asmeant.refiner.chat import Chat
from asmeant.sound import Audio
from asmeant.store import dictionary, exports
from asmeant.store.meeting_records import Change, Contents, Line
from asmeant.store.meetings import MeetingStore
from asmeant.store.tapes import Tape
from asmeant.text.dictionary import Dictionary, Entry

_MARGIN_S = 0.5  # a line's times are estimates, unless it begins or ends at a pause


def sound_of(store: MeetingStore, meeting: int, line: Line) -> Audio:
    return store.tape(meeting, line.track).between(line.start_s - _MARGIN_S, line.end_s + _MARGIN_S)


def copy_sound(path: Path, tape: Tape, on_progress: Callable[[float], None]) -> None:
    """The tape appears only once it is whole."""
    half = _unfinished(tape)
    for audio, done in stream_audio(path):
        half.append(audio)
        on_progress(done)
    if not half.samples:
        raise InputError(f"{path} holds no sound")
    half.sync()
    half.path.rename(tape.path)


def _unfinished(tape: Tape) -> Tape:
    return Tape(tape.path.with_suffix(".part"))


def discard_import(store: MeetingStore, meeting: int) -> None:
    """One that the user has written in stays, as far as it has got."""
    contents, tape = store.contents(meeting), store.tape(meeting, "file")
    if contents.notes or any(line.edit is not None for line in contents.lines):
        _unfinished(tape).path.unlink(missing_ok=True)
        store.mark_transcribed(meeting, "file", tape.samples)
    else:
        store.delete(meeting)


def discard_half_imports(store: MeetingStore) -> None:
    for meeting in store.meetings():
        if _unfinished(store.tape(meeting.id, "file")).path.exists():
            discard_import(store, meeting.id)


def export(contents: Contents, path: Path, format: str, translate: Callable[[str], str] = str) -> None:
    speakers, starts_s = contents.meeting.speakers, {line.id: line.start_s for line in contents.lines}
    lines = [exports.Line(n.start_s, n.end_s, n.text, speakers[n.track], n.raw) for n in contents.lines]
    summary = [exports.Point(p.kind, p.text, tuple(starts_s[line] for line in p.lines)) for p in contents.summary]
    content = exports.render(
        lines, format, contents.meeting.title, notes=contents.notes, summary=summary, translate=translate
    )
    try:
        paths.write_atomically(path, content)
    except OSError as error:
        raise StoreError(f"Cannot save {path}: {error.strerror}") from error


def repair(
    store: MeetingStore, meeting: int, parts: Parts, chat: Chat | None, on_progress: Callable[[float], None]
) -> int:
    """Returns how many terms changed. Edited lines are read, as the best evidence there is, but never changed."""
    contents = store.contents(meeting)
    lines = [line for line in contents.lines if line.text]
    found = repair_terms(
        [TimedText(line.start_s, line.end_s, line.text, line.raw) for line in lines],
        lambda index: sound_of(store, meeting, lines[index]),
        parts.recognizer,
        languages=parts.style.settings.languages,
        known=Dictionary(dictionary.load()).terms,
        context="\n".join([contents.meeting.title, *contents.meeting.speakers.values(), contents.notes]),
        chat=chat,
        on_progress=on_progress,
    )
    on_progress(1)
    return store.apply_changes(meeting, [Change(lines[c.line].id, c.start, c.old, c.new, c.evidence) for c in found])


def add_to_dictionary(term: str) -> None:
    if Entry(term) not in (entries := dictionary.load()):
        dictionary.save([*entries, Entry(term)])
