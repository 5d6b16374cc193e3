"""The speed benchmark's inputs and arithmetic, with stand-ins for both Whispers."""

from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from asmeant import settings
from asmeant.bench.speed_clips import load_clips
from asmeant.bench.timeline import Timeline
from asmeant.cli.commands import app
from asmeant.errors import InputError
from asmeant.sound import silence, to_wav
from asmeant.store import dictionary
from asmeant.text.dictionary import Entry
from support.benchmark import write_rows
from support.speech import DINNER, DINNER_SAID, ScriptedRecognizer


def row(name, text="Hello.", **more):
    return {"id": name, "path": "short.wav", "lang": "en", "text": text} | more


@pytest.fixture
def manifest(tmp_path):
    (tmp_path / "short.wav").write_bytes(to_wav(silence(0.1)))
    (tmp_path / "long.wav").write_bytes(to_wav(silence(31)))
    return tmp_path / "manifest.jsonl"


def test_every_other_clip_is_for_tuning_and_noise_is_for_both(manifest):
    noise = [row("rain", "", lang=None), {"id": "wind", "path": f"{manifest.parent.name}/short.wav"}]
    write_rows(manifest, row(1), *noise, row(2, lang="de"), row(3), row(4, path="long.wav"))
    tuning, reported = load_clips(manifest, True), load_clips(manifest, False)
    assert [clip.name for clip in tuning.speech] == ["1", "3"]
    assert [clip.name for clip in reported.speech + reported.recordings] == ["2", "4"]
    assert [clip.name for clip in tuning.noise + reported.noise] == ["rain", "wind"] * 2
    assert reported.languages == ["de", "en"]


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ({"id": "b", "text": "Hello."}, "line 2: path: Field required"),
        (row("b", lang="en-US"), "line 2: lang"),
        (row("b", path="absent.wav"), "absent.wav"),
        (row("b", path="long.wav"), "too few clips"),
    ],
)
def test_a_bad_manifest_is_explained(manifest, second, message):
    with pytest.raises(InputError, match=message):
        load_clips(write_rows(manifest, row("a"), second), False)


def test_a_timeline_gives_the_wait_the_erasing_and_each_words_lag():
    timeline = Timeline([(1.5, "Meet"), (2.5, "Meet on Monday"), (3.25, "Meet on Friday.")])
    assert timeline.wait_s(3) == 0.25
    assert timeline.erased() == len("Monday")
    assert timeline.lags_s([("meet", 1), ("on", 1.5), ("friday", 2.25)]) == [0.5, 1, 1]


def test_the_users_dictionary_and_languages_give_us_no_advantage(manifest, monkeypatch):
    settings.save(settings.Settings(languages=("en",), refiner="off"))
    dictionary.save([Entry("Saturday")])
    ours = ScriptedRecognizer(DINNER_SAID)
    stock = SimpleNamespace(greedy=lambda *_: " ".join(DINNER_SAID[:2]), batched=lambda *_: "")
    monkeypatch.setattr("asmeant.recognizer.models.fetch", lambda *_: manifest.parent)
    monkeypatch.setattr("asmeant.bench.standard.load_recognizer", lambda *_: ours)
    monkeypatch.setattr("asmeant.bench.stock.Stock", lambda _: stock)
    write_rows(manifest, row("a"), row("b", " ".join(DINNER_SAID), path=str(DINNER)))

    arguments = ["bench", "speed", str(manifest), "--model", "base", "--only", "accuracy"]
    report = CliRunner().invoke(app, arguments, catch_exceptions=False).stdout

    assert report.split()[-4:] == ["ours", "0.0,", "stock", "35.7"]
    assert {(*hint.terms, *hint.languages) for _, hint in ours.heard} == {("en", "zh")}
