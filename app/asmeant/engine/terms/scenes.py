"""Groups lines into scenes: as much speech as Whisper hears at once, cut at pauses."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from asmeant.engine.terms.record import TimedText
from asmeant.sound import RATE, Audio
from asmeant.text.frequency import commonness
from asmeant.text.words import has_han, keys

LONGEST_S = 28
MARGIN_S = 0.25
_EVERYDAY = 4
_ENGLISH_SHARE = 0.7
_KANA = re.compile("[\u3040-\u30ff]")


@dataclass(frozen=True)
class Scene:
    lines: tuple[int, ...]
    language: str


def scenes(lines: Sequence[TimedText], languages: Sequence[str]) -> list[Scene]:
    """Lines in other languages than English and Chinese, and lines too long to be heard, are in none."""
    found: list[Scene] = []
    length_s = 0.0
    for stretch in _stretches(lines):
        language = _language(" ".join(lines[index].text for index in stretch), languages)
        more_s = lines[stretch[-1]].end_s - lines[stretch[0]].start_s + 2 * MARGIN_S
        if not language or not 2 * MARGIN_S < more_s <= LONGEST_S:
            continue
        if found and found[-1].language == language and length_s + more_s <= LONGEST_S:
            found[-1] = Scene((*found[-1].lines, *stretch), language)
            length_s += more_s
        else:
            found.append(Scene(tuple(stretch), language))
            length_s = more_s
    return found


def sound(scene: Scene, lines: Sequence[TimedText], audio_of: Callable[[int], Audio]) -> Audio:
    """The lines' audio, joined so that nothing is heard twice."""
    timed, clips = [lines[index] for index in scene.lines], [audio_of(index) for index in scene.lines]
    given_s = max(len(clip) / RATE - (line.end_s - line.start_s) for line, clip in zip(timed, clips, strict=True)) / 2
    gaps_s = (abs(after.start_s - before.end_s) for before, after in pairwise(timed))
    margins_s = [MARGIN_S, *(min(MARGIN_S, gap_s / 2) for gap_s in gaps_s), MARGIN_S]
    pieces = []
    for line, clip, (before_s, after_s) in zip(timed, clips, pairwise(margins_s), strict=True):
        start_s = min(max(given_s, 0), line.start_s)
        end_s = start_s + line.end_s - line.start_s
        pieces.append(clip[max(0, round((start_s - before_s) * RATE)) : round((end_s + after_s) * RATE)])
    return np.concatenate(pieces)


def _stretches(lines: Sequence[TimedText]) -> list[list[int]]:
    """Lines that touch. Those of another track may lie between them."""
    found: list[list[int]] = []
    ending: dict[float, list[int]] = {}
    for index, line in enumerate(lines):
        stretch = ending.pop(line.start_s, None)
        if stretch is None or line.end_s - lines[stretch[0]].start_s + 2 * MARGIN_S > LONGEST_S:
            found.append(stretch := [])
        stretch.append(index)
        ending[line.end_s] = stretch
    return found


def _language(text: str, languages: Sequence[str]) -> str:
    words = keys(text)
    if has_han(text):
        return "zh" if "zh" in languages and not _KANA.search(text) else ""
    if not words or "en" not in languages:
        return ""
    everyday = sum(commonness(word) >= _EVERYDAY for word in words) / len(words)
    return "en" if set(languages) <= {"en", "zh"} or everyday >= _ENGLISH_SHARE else ""
