import json
from dataclasses import astuple

import pytest

from asmeant.bench.manifest import Recording
from asmeant.bench.terms import count_errors, load_recordings, measure, total
from asmeant.errors import InputError
from support.speech import DINNER, scripted_parts


@pytest.mark.parametrize(
    ("heard", "rare", "every"),
    [
        ("We met Torvane, at noon.", 0, 0),
        ("we met torvayne at noon", 1, 1),
        ("we met at noon", 1, 1),
        ("we met torvane at noon torvane", 1, 1),
        ("he met torvane at the moon", 0, 3),
    ],
)
def test_the_biased_rate_counts_only_errors_on_rare_words(heard, rare, every):
    assert astuple(count_errors("we met torvane at noon", heard, ["torvane"])) == (rare, 1, every, 5)


def test_half_of_the_recordings_are_for_tuning(tmp_path):
    rows = [{"id": name, "path": "a.flac", "text": "a", "rare_words": ["a"]} for name in "abcd"]
    manifest = tmp_path / "manifest.jsonl"
    manifest.write_text(
        "\r\n".join(map(json.dumps, [{"id": "short", "path": "b.flac", "text": "b"}, *rows])), encoding="utf-8-sig"
    )
    assert [[r.id for r in load_recordings(manifest, tuning)] for tuning in (True, False)] == [["a", "b"], ["c", "d"]]


@pytest.mark.parametrize("content", [None, "", "[1]", "{", '{"rare_words": ["a"]}'])
def test_a_bad_manifest_is_named(tmp_path, content):
    manifest = tmp_path / "manifest.jsonl"
    if content is not None:
        manifest.write_text(content)
    with pytest.raises(InputError, match=r"manifest\.jsonl"):
        load_recordings(manifest, tuning=False)


def test_a_recording_is_scored_before_and_after():
    said = "We met Torvane. We told Torvane. So did Torvane."
    parts = scripted_parts(["We met Torvane.", "We told Torvane.", "So did Torvayne.", said], refiner="off")
    result = total([measure(Recording(id="dinner", path=DINNER, text=said, rare_words=["torvane"]), parts)])
    assert str(result).startswith("All: rare-word errors 1 → 0 of 3 (-100.0%), B-WER 33.3 → 0.0, WER 11.11 → 0.00")
