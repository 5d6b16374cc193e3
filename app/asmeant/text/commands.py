"""Spoken commands: line breaks, punctuation and "scratch that". When unsure, the words are text."""

import re
from collections.abc import Sequence
from dataclasses import replace

from asmeant.text.mentions import STARTERS, introduces_quote, is_mention
from asmeant.text.words import Refined, Word, capitalised, gap_between, keys, lowered

_SCRATCH, _OPEN, _CLOSE = "scratch", "“", "”"
_SAID = {
    "\n": "new line|newline|new-line|换行|另起一行|換行",
    "\n\n": "new paragraph|新段落|另起一段",
    ",": "comma",
    ".": "period|full stop",
    "?": "question mark",
    "!": "exclamation mark|exclamation point",
    ":": "colon",
    ";": "semicolon|semi-colon|semi colon",
    "，": "逗号|逗號",
    "。": "句号|句號",
    "？": "问号|問號",
    "！": "感叹号|叹号|惊叹号|感嘆號|驚嘆號",
    "：": "冒号|冒號",
    "；": "分号|分號",
    "、": "顿号|頓號",
    _OPEN: "open quote|open quotes|左引号|前引号|左引號",
    _CLOSE: "close quote|close quotes|end quote|右引号|后引号|右引號",
    _SCRATCH: "scratch that|删掉上一句|删除上一句|刪掉上一句|刪除上一句",
}
_COMMANDS = {tuple(keys(said)): effect for effect, ways in _SAID.items() for said in ways.split("|")}
_FIRST_WORDS = {said[0] for said in _COMMANDS}
_LONGEST = max(map(len, _COMMANDS))
_LONGEST_QUOTE = 100
_GUESSED = ",.?!:;，。？！：；、…"
"""What a recogniser puts round a command, not knowing that it is one."""


def spoken_commands(words: Sequence[Word]) -> Refined:
    result = Refined(list(words))
    # One command can lay bare another, and running this on its own output must change nothing.
    while (step := _obey(result.words)).repairs:
        result = Refined(step.words, result.repairs + step.repairs)
    return result


def _obey(words: Sequence[Word]) -> Refined:
    ahead = list(reversed(words))
    done: list[Word] = []
    repairs = []
    after_command = after_mention = False
    while ahead:
        said, effect = _command(ahead)
        following = ahead[-len(said) - 1 : -len(said) - 3 : -1]
        listed = after_mention and done[-1].punct in (",", "，", "、")
        unpaired = effect in (_OPEN, _CLOSE) and not after_command and _unpaired(effect, done, ahead)
        if not said or listed or unpaired or not _meant(effect, done, said, following, after_command):
            done += [ahead.pop() for _ in range(len(said) or 1)]
            after_command, after_mention = False, bool(said)
            continue
        del ahead[-len(said) :]
        first = _carry_out(effect, done, said, after_command)
        if ahead:
            ahead[-1] = _resumed(ahead[-1], effect, done, said)
        changed_next = ahead and ahead[-1] != following[0]
        repairs.append(range(first, (ahead[-1] if changed_next else said[-1]).chunk + 1))
        after_command, after_mention = True, False
    return Refined(done, repairs)


def _command(ahead: list[Word]) -> tuple[list[Word], str]:
    """The words of the command that comes next, if any. `ahead` has the next word last."""
    if ahead[-1].key in _FIRST_WORDS:
        for length in range(min(_LONGEST, len(ahead)), 0, -1):
            said = ahead[: -length - 1 : -1]
            effect = _COMMANDS.get(tuple(word.text.casefold() for word in said))
            if effect and not any(word.punct for word in said[:-1]) and not said[-1].punct.strip(_GUESSED):
                return said, effect
    return [], ""


def _unpaired(effect: str, done: list[Word], ahead: list[Word]) -> bool:
    """In "three open quotes" and "a year end quote", nothing sets the words apart and no other half answers them."""
    if not done or ahead[-1].han or introduces_quote(done[-1]):
        return False
    if effect == _CLOSE:
        return not any(word.text.startswith(('"', _OPEN)) for word in done[-_LONGEST_QUOTE:])
    near = ahead[-_LONGEST_QUOTE:]
    return not any(_command(near[:end])[1] == _CLOSE for end in range(1, len(near)))


def _meant(effect: str, done: list[Word], said: list[Word], following: list[Word], after_command: bool) -> bool:
    if effect == _SCRATCH:
        return bool(done) and done[-1].pause and said[-1].pause and _sentence_start(done) is not None
    if effect == _OPEN:
        if not following or following[0].text.isspace():
            return False
    elif not effect.isspace() and (not done or done[-1].text.isspace()):
        return False
    command_follows = bool(following and _command(following[::-1])[0])
    return not is_mention(done[-6:], said, [] if command_follows else following, after_command)


def _sentence_start(words: list[Word]) -> int | None:
    """Where the last sentence starts, or None if that may lie before the window."""
    if words[-1].text.isspace():
        return len(words) - 1
    for index in range(len(words) - 1, 0, -1):
        before = words[index - 1]
        if before.ends_sentence or (before.pause and not words[-1].punct):
            return index
    first = words[0]
    return 0 if first.chunk == 0 or lowered(first) != first else None


def _carry_out(effect: str, done: list[Word], said: list[Word], after_command: bool) -> int:
    """Change the end of `done`. Returns the first chunk that this rests on."""
    first = (done[-1] if done else said[0]).chunk
    if effect == _SCRATCH:
        start = _sentence_start(done) or 0
        first = done[start].chunk
        del done[start:]
    elif effect.isspace():
        if done and not after_command and done[-1].punct == said[-1].punct and done[-1].punct in ",，":
            done[-1] = replace(done[-1], punct="")
        done.append(replace(said[0], text=effect, punct="", gap="", pause=said[-1].pause, end_s=said[-1].end_s))
    elif effect != _OPEN:
        mark = '"' if effect == _CLOSE and not said[0].han else effect
        kept = done[-1].punct
        if effect != _CLOSE or not after_command:
            kept = kept.rstrip(_GUESSED)
        if effect == _CLOSE and not kept:
            mark += said[-1].punct
        done[-1] = replace(done[-1], punct=kept + mark, pause=said[-1].pause)
    return first


def _resumed(word: Word, effect: str, done: list[Word], said: list[Word]) -> Word:
    """The word after a command, with the space and the capital that it now needs."""
    if not done or done[-1].ends_sentence:
        word = word if effect == _SCRATCH or word.fixed else capitalised(word)
    elif effect != _OPEN and re.split("['’]", word.key)[0] in STARTERS:
        word = lowered(word)
    if effect == _OPEN:
        word = replace(word, text=(_OPEN if said[0].han else '"') + word.text)
    return replace(word, gap=gap_between(done[-1], word, word.gap) if done else said[0].gap)
