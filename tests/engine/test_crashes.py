"""The models' process dies, of real signals, in the middle of dictations and meetings."""

import gc
import os
import signal
import subprocess
import sys
from contextlib import closing, contextmanager
from types import SimpleNamespace

import numpy as np
import pytest

from asmeant.audio.files import read_audio
from asmeant.engine import hosted
from asmeant.engine.dictation import Dictation
from asmeant.engine.host import Host, Hosted
from asmeant.engine.meetings.notebook import Notebook
from asmeant.engine.parts import load_parts
from asmeant.engine.pipeline import Pipeline, transcribe
from asmeant.engine.transcript import refine_text, text_of
from asmeant.errors import ModelError
from asmeant.progress import Cancelled
from asmeant.recognizer.base import Hint
from asmeant.recognizer.scoring import scoring
from asmeant.settings import Settings
from asmeant.sound import RATE, silence, to_pcm
from asmeant.store import recovery
from asmeant.text.words import keys
from support import fragile
from support.chat_model import chat_gguf
from support.fake_desktop import FakeDesktop
from support.fragile import ABORT, FIRST, LAST, SEGFAULT, UM_YES, spoken
from support.meetings import SPEAKERS, LoudnessVad, fake_devices, notices, until
from support.processes import alive
from support.speech import FakeMicrophone, dinner

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs signals and /proc")
SPEECH = np.concatenate([dinner(), silence(1)])
FIRST_SENTENCE = int(2.75 * RATE)


def ignore(*_):
    pass


def pid_of(parts):
    return parts.host.child().call(os.getpid)


def crashes(messages):
    return sum("started again" in message for message in messages)


@pytest.fixture
def fragile_models(monkeypatch):
    monkeypatch.setattr(hosted, "_load_whisper", fragile.Recognizer)
    monkeypatch.setattr(hosted, "load_refiner", fragile.load_refiner)
    monkeypatch.setattr("asmeant.engine.pipeline.Vad", LoudnessVad)


@pytest.fixture
def tiny(whisper_folder):
    return Settings(model=str(whisper_folder("tiny")), languages=("en",), device="cpu")


@contextmanager
def dictating(settings=None, **desktop):
    user = SimpleNamespace(desktop=FakeDesktop(**desktop), microphone=FakeMicrophone(), events=[])

    def dictate(*pieces):
        """Each piece is sound to hear, or something to do meanwhile."""
        if user.desktop.text:
            user.desktop.user_focuses("another field")
        user.engine.start().result()
        for piece in pieces:
            piece() if callable(piece) else user.microphone.hear(piece)
        user.engine.stop().result()
        until(lambda: user.engine.state == "idle", 120)
        return user.desktop.text

    user.dictate = dictate
    user.engine = Dictation(settings or Settings(), user.desktop, user.events.append, open_microphone=user.microphone)
    with closing(user.engine):
        until(lambda: user.engine.state == "idle", 120)
        yield user


def test_a_dictation_goes_on_through_a_crash_and_the_next_one_works(tiny):
    def crash():
        until(lambda: "Thursday" in user.desktop.text)
        os.kill(pid_of(user.engine.parts), signal.SIGSEGV)

    with dictating(tiny) as user:
        text = user.dictate(SPEECH[:FIRST_SENTENCE], crash, SPEECH[FIRST_SENTENCE:])
        assert "Saturday" in text and "Thursday" not in text and "table" in text
        assert keys(user.dictate(SPEECH)) == keys(text)
    (notice,) = notices(user.events)
    assert "Segmentation fault" in notice
    assert recovery.undelivered() == []


def test_a_meeting_and_its_term_repair_go_on_through_crashes(tiny):
    told, devices = [], fake_devices()
    parts = load_parts(tiny.changed(refiner="off"), ignore, told.append)
    with closing(Notebook(lambda: parts, lambda: tiny, ignore, devices)) as notebook:
        meeting = notebook.record("Planning", {"me": SPEAKERS["me"]})
        devices.microphone.hear(np.concatenate([SPEECH[:FIRST_SENTENCE], silence(1)]))
        until(lambda: notebook.store.contents(meeting).lines)
        pid = pid_of(parts)
        devices.microphone.hear(SPEECH[FIRST_SENTENCE:])
        os.kill(pid, signal.SIGABRT)
        notebook.stop()
        until(lambda: not notebook.store.unfinished(), 120)
        text = " ".join(line.text for line in notebook.store.contents(meeting).lines)
    assert [text.count(word) for word in ("Thursday", "Saturday", "table")] == [1, 1, 1]

    scorer = scoring(parts.recognizer)(SPEECH[:FIRST_SENTENCE], "en")
    before = scorer.log_probs("Thursday")
    os.kill(pid_of(parts), signal.SIGSEGV)
    assert scorer.log_probs("Thursday") == pytest.approx(before)
    assert crashes(told) == 2


def test_speech_that_crashes_twice_is_kept_as_sound_and_the_rest_is_typed(fragile_models, home):
    with dictating() as user:
        assert user.dictate(spoken(FIRST, SEGFAULT, LAST)) == "First. Last."
        (kept,) = (home / "recovery").iterdir()
        assert str(kept) in notices(user.events)[-1]
        assert read_audio(kept).max() == pytest.approx(spoken(SEGFAULT).max(), abs=0.001)
        assert user.dictate(spoken(LAST)) == LAST
    assert crashes(notices(user.events)) == 2


def test_of_a_password_no_sound_is_kept(fragile_models, home):
    with dictating(password=True) as user:
        user.dictate(spoken(FIRST, SEGFAULT))
    assert list((home / "recovery").iterdir()) == []


def test_such_speech_from_an_earlier_run_is_not_tried_for_ever(fragile_models, home):
    (home / "recovery").mkdir()
    (home / "recovery" / "1.v1.pcm").write_bytes(to_pcm(spoken(SEGFAULT, LAST)))
    with dictating() as user:
        until(lambda: not recovery.undelivered())
        assert recovery.load_held() == LAST
    assert ".wav" in notices(user.events)[-1]


def test_in_a_meeting_its_place_is_marked(fragile_models):
    passages = transcribe(spoken(FIRST, SEGFAULT, LAST), load_parts(Settings(), ignore, ignore))
    assert [(round(p.start_s), p.text.strip()) for p in passages] == [(0, FIRST), (2, "[not recognised]"), (4, LAST)]


def test_after_a_crash_a_stretch_gets_no_more_previews(fragile_models):
    told = []
    pipeline = Pipeline(load_parts(Settings(refiner="off"), ignore, told.append), ignore)
    for _ in range(5):
        pipeline.feed(spoken(SEGFAULT)[:RATE])
        pipeline.preview(lambda: False)
    assert crashes(told) == 1


def test_a_refiner_that_crashes_twice_rests_until_the_next_dictation(fragile_models):
    with dictating() as user:
        assert user.dictate(spoken(ABORT, UM_YES, LAST)) == "Abort. Um, yes. Last."
        assert crashes(notices(user.events)) == 2 and "typed as heard" in notices(user.events)[-1]
        assert keys(user.dictate(spoken(UM_YES))) == ["yes"]


def test_a_model_that_crashes_as_it_loads_is_tried_again_only_when_the_user_asks(fragile_models, monkeypatch):
    told = []
    parts = load_parts(Settings(refiner="off"), ignore, told.append)
    monkeypatch.setenv("FRAGILE_LOAD", "1")
    parts.host.retire()
    for _ in range(5):
        with pytest.raises(ModelError, match="as a model was loading"):
            transcribe(spoken(FIRST), parts)
    assert crashes(told) == 1
    monkeypatch.delenv("FRAGILE_LOAD")
    parts.host.forgive()
    assert text_of(transcribe(spoken(FIRST), parts)) == FIRST


def test_a_new_meeting_tries_such_a_model_again(fragile_models):
    parts, devices = load_parts(Settings(refiner="off"), ignore, ignore), fake_devices()
    parts.recognizer._whisper.refuse("It crashed twice")
    with closing(Notebook(lambda: parts, Settings, ignore, devices)) as notebook:
        meeting = notebook.record("Planning", {"me": SPEAKERS["me"]})
        devices.microphone.hear(spoken(FIRST))
        notebook.stop()
        until(lambda: not notebook.store.unfinished(), 20)
        assert [line.text for line in notebook.store.contents(meeting).lines] == [FIRST]


def test_a_dropped_model_is_freed_though_it_refers_to_itself():
    with closing(Host(ignore)) as host:
        model = Hosted(host, fragile.Cyclic, {})
        assert host.child().call(fragile.cycles_held) == 1
        host.child().call(gc.disable)
        del model
        until(lambda: not host.child().call(fragile.cycles_held), 10)


def test_a_hung_child_is_replaced(fragile_models):
    told = []
    parts = load_parts(Settings(refiner="off"), ignore, told.append)
    parts.host.patience_s = 2
    os.kill(pid_of(parts), signal.SIGSTOP)
    assert text_of(transcribe(spoken(FIRST), parts)) == FIRST
    assert "did not answer" in told[0]


def test_a_preview_is_abandoned_as_it_runs(fragile_models):
    recognizer, answers = load_parts(Settings(refiner="off"), ignore, ignore).recognizer, [True, True, False, False]
    assert recognizer.preview(spoken(FIRST), Hint(["en"], before="slow"), answers.pop) is None
    assert answers == []


def test_a_download_shows_its_progress_and_can_be_cancelled(fragile_models):
    def cancel(*progress):
        raise Cancelled(str(progress))

    with pytest.raises(Cancelled, match="'missing', 1, 2"):
        load_parts(Settings(model="missing"), cancel, ignore)


def test_a_change_of_settings_keeps_the_child_and_frees_the_old_model(fragile_models):
    parts = load_parts(Settings(), ignore, ignore)
    pid = pid_of(parts)
    parts = load_parts(Settings(model="base"), ignore, ignore, parts)
    until(lambda: parts.host.child().call(fragile.objects_held) == 2)
    assert pid_of(parts) == pid
    parts = None
    gc.collect()
    until(lambda: not alive(pid), 10)


def test_a_new_server_key_reaches_the_refiner(fragile_models, monkeypatch):
    monkeypatch.setattr(hosted, "server_key", lambda _: "old")
    parts = load_parts(Settings(refiner="server", chat_server="http://chat.invalid/v1"), ignore, pytest.fail)
    pid = pid_of(parts)
    monkeypatch.setattr(hosted, "server_key", lambda _: "new")
    assert keys(refine_text(UM_YES, parts.style)) == ["yes"]
    assert pid_of(parts) != pid


def test_a_chat_model_has_a_child_of_its_own_and_is_asked_again_after_a_crash():
    chat = hosted.load_chat(Settings(chat_model=str(chat_gguf())))
    os.kill(chat._chat._host.child().call(os.getpid), signal.SIGABRT)
    assert "Paris" in chat.complete("Answer briefly.", "What is the capital of France?", max_tokens=12)
    assert chat.context_tokens > 1000


def test_a_chat_models_error_crosses_over(tmp_path):
    assert hosted.load_chat(Settings()) is None
    with pytest.raises(ModelError, match="no GGUF file"):
        hosted.load_chat(Settings(chat_model=str(tmp_path / "model.gguf")))


def test_the_app_imports_no_library_that_only_the_models_need():
    check = "import sys, asmeant.gui.shell; print(*{'ctranslate2', 'llama_cpp', 'onnx'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).split() == []


def test_the_small_refiner_stands_in_for_one_that_cannot_load():
    told = []
    wanted = Settings(refiner="missing.gguf", transcription_server="http://127.0.0.1:9/v1")
    parts = load_parts(wanted, ignore, told.append)
    with closing(parts.host):
        assert refine_text("Um, take the red, no, the blue one.", parts.style) == "Take the blue one."
    assert len(told) == 1 and "small Refiner stands in" in told[0] and "missing.gguf" in told[0]
