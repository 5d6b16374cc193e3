"""The commands, each in a process of its own."""

import json
import os
import subprocess
import sys

import av
import numpy as np
import pytest
import soxr

from asmeant.sound import RATE, silence, to_wav
from asmeant.text.words import keys
from support.speech import DINNER, DINNER_MEANT, DINNER_SAID, dinner


def asmeant(*arguments, stdin=b"", env=None):
    command = [sys.executable, "-m", "asmeant", *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, env=os.environ | (env or {}))
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def fails_in_one_line(result, cause):
    code, out, error = result
    assert code != 0
    assert out == ""
    assert len(error.splitlines()) == 1, error
    assert cause in error


def save(path, codec, rate=RATE, audio=None):
    channels = np.atleast_2d(dinner() if audio is None else audio)
    layout = "stereo" if len(channels) == 2 else "mono"
    frame = av.AudioFrame.from_ndarray(np.stack([soxr.resample(c, RATE, rate) for c in channels]), "fltp", layout)
    frame.sample_rate = rate
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate, layout=layout)
        container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


@pytest.mark.parametrize("options", [[], ["--offline"]])
def test_refine_reads_text_as_windows_saves_it(options):
    text = "\r\n".join([*DINNER_SAID, ""]).encode("utf-8-sig")
    assert asmeant("refine", "-", *options, stdin=text) == (0, DINNER_MEANT + "\n", "")


def test_refine_keeps_rows_and_their_ids():
    rows = [{"id": 1, "text": "Um, hello."}, {"id": "空", "text": ""}, {"id": "z", "text": "呃，你好。"}]
    code, out, _ = asmeant("refine", "--jsonl", "-", stdin="\n".join(map(json.dumps, rows)).encode())
    assert code == 0
    assert [tuple(json.loads(line).values()) for line in out.splitlines()] == [
        (1, "Hello."),
        ("空", ""),
        ("z", "你好。"),
    ]


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        (["refine", "missing.txt"], b"", "missing.txt"),
        (["refine", "-"], "hello".encode("utf-16"), "UTF-8"),
        (["refine", "-"], b"a " * 11 * 2**20, "limit"),
        (["refine", "--jsonl", "-"], b'{"text": "a"}\n{"id": 2}', "line 2"),
        (["refine", "-", "--refiner", "huge"], b"a", "huge"),
        (["refine", "-", "--refiner", __file__], b"a", "test_commands.py"),
        (["refine", "-", "--window", "0"], b"a", "window"),
        (["transcribe", __file__], b"", "test_commands.py is not audio"),
        (["transcribe", DINNER, "--format", "pdf"], b"", "pdf"),
        (["transcribe", DINNER, "--model", "tiny"], b"", "cannot be downloaded"),
        (["toggle"], b"", "not running"),
        ([], b"", "display"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_is_one_line_that_names_the_cause(arguments, stdin, cause, tmp_path):
    cut_off = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path), "DISPLAY": "", "WAYLAND_DISPLAY": ""}
    fails_in_one_line(asmeant(*arguments, stdin=stdin, env=cut_off | {"QT_QPA_PLATFORM": ""}), cause)


def test_ordinary_files_give_the_same_words_and_a_bad_one_is_named(tmp_path, whisper_folder):
    (bad := tmp_path / "bad.mp3").write_bytes(b"")
    (quiet := tmp_path / "nothing said.wav").write_bytes(to_wav(silence(1)))
    files = [
        save(tmp_path / "语音 备忘录.m4a", "aac", 44100),
        save(tmp_path / "a.mp3", "libmp3lame", 44100),
        save(tmp_path / "a.webm", "libopus", 48000),
        save(tmp_path / "phone.wav", "pcm_mulaw", 8000),
        save(tmp_path / "right.wav", "pcm_s24le", 48000, audio=np.stack([dinner() * 0, dinner()])),
        save(tmp_path / "faint.flac", "flac", audio=dinner() / 200),
    ]
    code, out, error = asmeant("transcribe", "--model", whisper_folder("small"), "--format", "json", bad, quiet, *files)
    nothing, *records = map(json.loads, out.splitlines())
    assert (code, error.count("\n"), str(bad) in error) == (1, 1, True)
    assert (nothing["text"], nothing["segments"]) == ("", [])
    assert [keys(record["text"]) for record in records] == [keys(DINNER_MEANT)] * len(files)
    assert all(" ".join(part["text"] for part in record["segments"]) == record["text"] for record in records)


def test_a_failed_term_repair_still_gives_the_transcript(whisper_folder, home):
    (home / "settings.toml").write_text("chat_model = 'missing.gguf'")
    code, out, error = asmeant("transcribe", DINNER, "--model", whisper_folder("base"), "--repair-terms")
    assert (code, keys(out)) == (1, keys(DINNER_MEANT))
    assert "not repaired" in error and "missing.gguf" in error


def test_raw_subtitles_keep_the_correction(whisper_folder):
    code, out, _ = asmeant("transcribe", DINNER, "--model", whisper_folder("base"), "--raw", "--format", "srt")
    assert code == 0
    assert out.startswith("1\n00:00:00,")
    assert "Thursday" in out


def test_the_events_applied_in_order_give_the_text(whisper_folder):
    code, out, _ = asmeant("transcribe", DINNER, "--model", whisper_folder("base"), "--realtime", "--events")
    events, text = [json.loads(line) for line in out.splitlines()], ""
    for event in events:
        assert event["erase"] <= len(text)
        text = text[: len(text) - event["erase"]] + event["insert"]
    assert (code, keys(text)) == (0, keys(DINNER_MEANT))
    assert [event["t"] for event in events] == sorted(event["t"] for event in events)
