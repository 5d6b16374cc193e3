from types import SimpleNamespace

import pytest
from huggingface_hub import hf_hub_download
from typer.testing import CliRunner

from asmeant.audio.voice import Voice
from asmeant.cli.commands import app
from asmeant.errors import AsmeantError
from asmeant.text.words import Refined
from support.benchmark import bench, bench_runs, write_rows

TURN = {
    "id": "turn",
    "lang": "en",
    "scene": "navigation",
    "kind": "restart",
    "oral": "Go left. | Whoops. | Turn right at the station.",
    "clean": "Turn right at the station.",
    "checks": [{"dim": "content", "any": ["station"]}, {"dim": "rephrase", "any": ["right"], "absent": ["left"]}],
}
THANKS = {"id": "thanks", "lang": "zh", "kind": "passthrough", "oral": "谢谢你。", "clean": "谢谢你。"}


@pytest.fixture
def cases(tmp_path):
    return write_rows(tmp_path / "cases.jsonl", TURN, THANKS)


@pytest.fixture
def whoops(monkeypatch):
    """A Refiner that drops all it can see up to "whoops"."""

    def refine(words):
        cut = max((index + 1 for index, word in enumerate(words) if word.key == "whoops"), default=0)
        return Refined(list(words[cut:]), [range(words[0].chunk, words[cut - 1].chunk + 1)] if cut else [])

    monkeypatch.setattr("asmeant.bench.accuracy.load_refiner", lambda *_: refine)


def test_the_report_is_by_language_and_scene(cases):
    lines = bench("--cases", cases, "--refiner", "off", "--misses").splitlines()
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]
    assert ["", "Cases", "Overall", "Content", "Rephrase", "Intact"] in rows
    assert ["scene:navigation", "1", "33.3", "100.0", "0.0", ""] in rows
    assert ["lang:zh", "1", "", "", "", "100.0"] in rows
    assert "turn: rephrase" in lines
    assert "    got     Go left. Whoops. Turn right at the station." in lines


def test_a_repair_needs_a_window_that_reaches_it(cases, whoops):
    runs = bench_runs("--cases", cases, "--window", 1, "--window", 3, "--offline", "--then", 4)
    rephrase = {name: run["groups"]["all"]["rephrase"] for name, run in runs.items()}
    assert rephrase == {"small, offline": 100, "small, K=1": 0, "small, K=3": 100}
    assert runs["small, K=3"]["groups"]["all"]["right_words"] == 100


def test_refiners_are_compared_in_one_table(cases, whoops):
    table = bench("--cases", cases, "--refiner", "a", "--refiner", "b", "--window", 2).split("## Compared")[1]
    assert [line.split("|")[1].strip() for line in table.strip().splitlines()[2:]] == ["a, K=2", "b, K=2"]


def test_a_refiner_that_failed_is_not_credited_with_its_stand_ins_scores(cases, monkeypatch):
    def load(settings, notify, _):
        notify("The Refiner runs on the CPU")

        def refine(words):
            if settings.refiner == "server":
                notify("The small Refiner stands in")
            return Refined(list(words))

        return refine

    monkeypatch.setattr("asmeant.bench.accuracy.load_refiner", load)
    runs = bench_runs("--cases", cases, "--refiner", "server", "--refiner", "small", "--window", 2)
    assert list(runs) == ["server, K=2, with a stand-in", "small, K=2"]


def test_a_wrong_refiner_is_found_before_any_run(cases, monkeypatch):
    monkeypatch.setattr("asmeant.bench.accuracy.Bench._run", lambda *_: pytest.fail("a run began"))
    with pytest.raises(AsmeantError, match="no Refiner named smal"):
        bench("--cases", cases, "--refiner", "off", "--refiner", "smal")


def test_two_voices_for_one_language_are_refused(cases, monkeypatch):
    monkeypatch.setattr("asmeant.bench.systems.Voice", lambda _: SimpleNamespace(chinese=False))
    with pytest.raises(AsmeantError, match="one --voice for each language"):
        bench("--cases", cases, "--voice", "amy.onnx", "--voice", "joe.onnx")


def test_an_option_before_the_benchmarks_name_is_not_ignored(cases):
    options = ["--cases", str(cases), "--refiner", "off"]
    assert CliRunner().invoke(app, ["bench", "accuracy", *options]).exit_code == 0
    with pytest.raises(AsmeantError, match="Options go after the word accuracy"):
        CliRunner().invoke(app, ["bench", "--limit", "1", "accuracy", *options], catch_exceptions=False)


def test_a_limit_takes_cases_from_the_whole_set():
    [run] = bench_runs("--refiner", "off", "--limit", 15).values()
    assert run["groups"]["all"]["cases"] == 15
    assert {"lang:en", "lang:zh", "kind:passthrough", "kind:single"} <= set(run["groups"])


def test_pairs_are_measured_before_and_after_and_when_fluent(tmp_path, whoops):
    pairs = write_rows(
        tmp_path / "pairs.jsonl",
        {"id": 1, "lang": "en", "oral": "Who whoops Where is Rome?", "clean": "Where is Rome?"},
        {"id": 2, "lang": "en", "oral": "He said whoops twice.", "clean": "He said whoops twice."},
    )
    before, after = bench_runs("--pairs", pairs, "--misses").values()
    assert {"cases": 2, "wer": 28.57, "intact": 100}.items() <= before["groups"]["all"].items()
    assert {"cases": 2, "wer": 42.86, "intact": 50, "right_words": 50}.items() <= after["groups"]["all"].items()
    assert [miss["id"] for miss in after["misses"]] == ["2", "2 (fluent)"]


def test_a_file_saved_on_windows_scores_the_same(cases):
    cases.write_bytes(b"\xef\xbb\xbf" + cases.read_bytes().replace(b"\n", b" \r\n\r\n"))
    [run] = bench_runs("--cases", cases, "--refiner", "off").values()
    assert {"cases": 2, "overall": 33.33}.items() <= run["groups"]["all"].items()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "has no cases"),
        (b"\n{", "line 2: Invalid JSON"),
        (b'{"id": "1", "lang": "en", "oral": "Hi."}', "line 1: clean: Field required"),
        ("谢谢".encode("gbk") + b"\xff", "is not UTF-8"),
    ],
)
def test_a_bad_file_is_named(cases, content, message):
    cases.write_bytes(content)
    with pytest.raises(AsmeantError, match=f"cases.jsonl.*{message}"):
        bench("--cases", cases)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--cases absent.jsonl", "Cannot read absent.jsonl"),
        ("--cases dev --pairs pairs.jsonl", "only one of"),
        ("--window 0", "window_chunks"),
        ("--model tiny", "needs audio"),
        ("--aasr folder --then 2", "its own recordings"),
        ("--aasr folder", "needs a judge"),
    ],
)
def test_bad_options_are_explained(arguments, message):
    with pytest.raises(AsmeantError, match=message):
        bench(*arguments.split())


def test_speech_is_made_once_and_heard_by_both_systems(cases, whisper_folder, monkeypatch):
    pytest.importorskip("piper")
    name = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
    try:
        voice, _ = (hf_hub_download("rhasspy/piper-voices", name + ending) for ending in ("", ".json"))
    except Exception as error:
        pytest.skip(f"The voice cannot be fetched: {type(error).__name__}")
    spoken, speak = [], Voice.speak
    monkeypatch.setattr(Voice, "speak", lambda self, text: spoken.append(text) or speak(self, text))

    runs = bench_runs("--cases", cases, "--voice", voice, "--model", whisper_folder("tiny"), "--refiner", "off")

    assert spoken == ["Go left.\nWhoops.\nTurn right at the station."]
    assert next(iter(runs)) == "stock Whisper"
    assert [run["groups"]["all"]["content"] for run in runs.values()] == [100, 100]
    assert [run["groups"]["all"]["loss_to_stock"] for run in runs.values()] == [100, 100]
