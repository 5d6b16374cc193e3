"""What Whisper is told before it writes, and what it may not write."""

from collections.abc import Callable, Sequence

import numpy as np
from faster_whisper.tokenizer import Tokenizer
from numpy.typing import NDArray

from asmeant.errors import SettingsError
from asmeant.recognizer.base import Hint
from asmeant.text.words import keys

# Unprompted, Whisper often writes Chinese with no punctuation.
_STYLE = {"zh": "好的，下面是普通话的句子。"}
_NEEDED_IN_DICTATION = ":/@_+"  # stock Whisper bars these, and writes "3.30" and "anna at example.com"
# Barred from opening a quotation, Whisper ends the text there and drops what was quoted. So it may write
# the marks, and we take them out: one that opens in one stretch of speech often never closes.
_QUOTES = ('"', ' "')
_MARKS = frozenset(",.;:!?，。、！？")
_TERM_TOKENS = 128
_BEFORE_TOKENS = 24
_SWITCH_ODDS = 3
_ECHO_TERMS = 3


class Prompts:
    def __init__(self, tokenizer: Tokenizer, languages: Sequence[str]) -> None:
        self.tokenizer = tokenizer
        self._languages = languages
        self.start: int = tokenizer.sot
        self.end: int = tokenizer.eot
        self.no_speech: int = tokenizer.no_speech
        needed = {tokenizer.encode(symbol)[0] for symbol in (*_NEEDED_IN_DICTATION, *_QUOTES)}
        special = range(self.end + 1, tokenizer.timestamp_begin)
        self.suppressed: list[int] = [*(set(tokenizer.non_speech_tokens) - needed), *special]

    def barred(self, vocabulary: int) -> NDArray[np.float32]:
        """To be added to the logits."""
        penalty = np.zeros(vocabulary, np.float32)
        penalty[self.suppressed] = penalty[self.end + 1 :] = -np.inf
        return penalty

    def language_id(self, code: str) -> int:
        if code not in self._languages:
            raise SettingsError(f"This Whisper model does not know the language {code!r}")
        return int(self.tokenizer.tokenizer.token_to_id(f"<|{code}|>"))

    def choose(self, hint: Hint, chance: Callable[[str], float]) -> str:
        """Among the user's languages only, and leaning to the one last spoken."""
        if len(self._languages) == 1:
            return self._languages[0]
        for code in hint.languages:
            self.language_id(code)
        return max(hint.languages, key=lambda code: chance(code) * (_SWITCH_ODDS if code == hint.languages[0] else 1))

    def prompt(self, language: str, hint: Hint) -> list[int]:
        tokenizer = self.tokenizer
        context = tokenizer.encode(f" {', '.join(hint.terms)}.")[-_TERM_TOKENS:] if hint.terms else []
        if before := (hint.before if language == hint.languages[0] else "") or _STYLE.get(language):
            context += tokenizer.encode(before if language in _STYLE else f" {before}")[-_BEFORE_TOKENS:]
        task = [self.language_id(language), tokenizer.transcribe] if len(self._languages) > 1 else []
        return [*([tokenizer.sot_prev, *context] if context else []), self.start, *task, tokenizer.no_timestamps]

    def text(self, tokens: Sequence[int]) -> str:
        """A preview can end inside a character's bytes."""
        return str(self.tokenizer.decode(list(tokens))).replace("\ufffd", "").replace('"', "").strip()

    def differ_in_style(self, first: int, second: int) -> bool:
        """Whether a choice between two tokens is one of punctuation or case, and not one of words."""
        one, other = (self.tokenizer.decode([token]).strip().casefold() for token in (first, second))
        return one == other or one in _MARKS or other in _MARKS

    def echoes(self, text: str, hint: Hint) -> bool:
        """Given noise, Whisper may read its prompt back. A term or two alone is more likely speech."""
        heard = " ".join(keys(text))
        starts = range(len(hint.terms) - _ECHO_TERMS + 1)
        runs = [", ".join(hint.terms[start : start + _ECHO_TERMS]) for start in starts[-_TERM_TOKENS:]]
        whole = [" ".join(keys(prompt)) for prompt in (", ".join(hint.terms[-_TERM_TOKENS:]), *_STYLE.values())]
        long_enough = any(" ".join(keys(prompt)) in heard for prompt in (*runs, *_STYLE.values()))
        return long_enough and any(heard in prompt for prompt in whole)
