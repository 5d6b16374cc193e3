import numpy as np
import pytest

from asmeant.engine.meetings.echo import repeats_far_side, without_echo
from asmeant.sound import RATE
from asmeant.store.meeting_records import Line
from support.meetings import ami


def through_a_room(audio, delay_s, strength):
    rng = np.random.default_rng(0)
    ringing = rng.normal(size=RATE // 3) * np.geomspace(0.05, 0.00005, RATE // 3)
    response = np.concatenate([np.zeros(round(delay_s * RATE)), [1], ringing])
    size = len(audio) + len(response)
    echo = np.fft.irfft(np.fft.rfft(audio, size) * np.fft.rfft(response, size))[: len(audio)]
    return (strength * echo + rng.normal(size=len(audio)) * audio.std() / 300).astype(np.float32)


def energy(audio):
    return float(np.square(audio).sum())


@pytest.mark.parametrize(("delay_s", "strength"), [(0.02, 0.1), (0.15, 0.3), (0.5, 0.6)])
def test_the_echo_is_silenced_and_the_answer_is_kept(delay_s, strength):
    far, own = np.pad(ami(8, 15), (0, 4 * RATE)), np.pad(ami(50, 53), (8 * RATE, 0))
    near = through_a_room(far, delay_s, strength) + own
    cleaned = without_echo(near, far)
    assert energy(cleaned[: 7 * RATE]) < 0.02 * energy(near[: 7 * RATE])
    assert energy(cleaned[8 * RATE :]) > 0.99 * energy(near[8 * RATE :])


def test_a_delay_that_jumps_as_blocks_are_dropped_is_followed():
    far = ami(8, 19)
    parts = [np.roll(far, delay)[n * 4 * RATE :][: 4 * RATE] for n, delay in enumerate([640, 1600, 320])]
    near = 0.3 * np.concatenate(parts)
    assert energy(without_echo(near, far)) < 0.02 * energy(near)


def test_words_spoken_over_the_far_side_are_kept():
    far, own = ami(8, 19), np.pad(ami(50, 53), 4 * RATE)
    near = through_a_room(far, 0.1, 0.1) + own
    assert energy(without_echo(near, far)[4 * RATE : 7 * RATE]) > 0.98 * energy(near[4 * RATE : 7 * RATE])


def test_with_headphones_nothing_changes():
    near = ami(50, 61)
    assert np.array_equal(without_echo(near, ami(8, 19)), near)


@pytest.mark.parametrize(
    ("start_s", "said", "echo"),
    [
        (10.2, "we ship on thursday", True),
        (12.5, "We ship on Thursday?", False),
        (10.2, "We ship on Thursday, no!", False),
        (10.2, "Thursday.", False),
    ],
)
def test_only_the_same_words_at_the_same_time_are_an_echo(start_s, said, echo):
    far = [Line("others", 10, 12, "So we ship on Thursday.", "")]
    assert repeats_far_side(Line("me", start_s, start_s + 2, said, said), far) == echo
