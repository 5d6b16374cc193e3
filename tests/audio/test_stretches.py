import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from asmeant.audio.stretches import Stretches
from asmeant.audio.vad import FRAME, Frame, Vad
from asmeant.sound import RATE
from support.speech import dinner


def cut(frames):
    stretches = Stretches()
    return [stretch for stretch in [*map(stretches.push, frames), stretches.close()] if stretch]


def numbered(runs):
    """Frames that hold their own index, from (whether speech, how many frames) pairs."""
    chances = [float(speech) for speech, count in runs for _ in range(count)]
    return [Frame(np.full(FRAME, index, np.float32), chance) for index, chance in enumerate(chances)]


def test_three_sentences_are_three_stretches_at_any_volume():
    assert len(cut(Vad().feed(dinner()))) == 3
    assert len(cut(Vad().feed(dinner() / 300))) == 3


def test_the_size_of_the_blocks_does_not_matter():
    audio, vad = dinner(), Vad()
    streamed = [frame.speech for start in range(0, len(audio), 317) for frame in vad.feed(audio[start : start + 317])]
    assert np.allclose(streamed, [frame.speech for frame in Vad().feed(audio)], atol=1e-4)


def test_a_stretch_has_sound_from_before_and_after_the_voice():
    (stretch,) = cut(numbered([(False, 50), (True, 20), (False, 50)]))
    assert stretch.audio[0] < 45
    assert stretch.audio[-1] > 72


def test_a_click_is_no_speech():
    assert cut(numbered([(False, 50), (True, 1), (False, 50)])) == []


@given(st.lists(st.tuples(st.booleans(), st.sampled_from([4, 7, 20, 200, 900])), max_size=12))
def test_all_speech_is_in_one_stretch_that_whisper_can_take(runs):
    frames = numbered(runs)
    stretches = cut(frames)
    taken = [int(index) for stretch in stretches for index in stretch.audio[::FRAME]]
    assert taken == sorted(set(taken))
    assert {index for index, frame in enumerate(frames) if frame.speech} <= set(taken)
    assert all(len(stretch.audio) < 25 * RATE for stretch in stretches)
