"""The sliding window: the last chunks are refined together, and what leaves the window is final."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from asmeant.text.chunks import close_chunks
from asmeant.text.words import Refine, Refined, Word, capitalised, gap_between, join


@dataclass(frozen=True)
class Passage:
    """One chunk. Both texts start with the space, if any, that follows the passage before."""

    serial: int
    start_s: float
    end_s: float
    raw: str
    text: str


@dataclass(frozen=True)
class Update:
    settled: list[Passage]
    """Newly final. They follow those of earlier updates."""
    live: list[Passage]
    """All that may still change. They replace the live passages of the update before."""


@dataclass
class _Chunk:
    heard: list[Word]
    source: list[Word]
    """What the Refiner is shown: as heard, or as decided once part of a repair has left the window."""

    @property
    def serial(self) -> int:
        return self.heard[0].chunk


class Window:
    """Each new chunk is refined with at least `size - 1` chunks before it."""

    def __init__(self, refine: Refine, size: int, chunk_chars: int) -> None:
        self._refine = refine
        self._size = size
        self._chunk_chars = chunk_chars
        self._chunks: list[_Chunk] = []
        self._unclosed: list[Word] = []
        self._closed_count = 0
        self._last_heard: Word | None = None
        self._last_settled: Word | None = None
        self._live: list[Passage] = []

    def feed(self, words: Sequence[Word], tentative: Sequence[Word] = ()) -> Update:
        """Add words. Tentative ones are shown after them until the next call."""
        words = _following(self._last_heard, words)
        self._last_heard = words[-1] if words else self._last_heard
        closed, self._unclosed = close_chunks([*self._unclosed, *words], self._chunk_chars)
        tail = [*self._unclosed, *_following(self._last_heard, tentative)]
        settled: list[Passage] = []
        while len(closed) + bool(tail) > self._size or (tail and len(self._chunks) > 2 * self._size):
            settled += self._advance(closed[: self._size], [], self._size - 1)
            closed = closed[self._size :]
        settled += self._advance(closed, tail, self._size - 1)
        return Update(settled, self._live)

    def finish(self, words: Sequence[Word] = ()) -> Update:
        """Add the last words, and make everything final."""
        if words:
            settled = self.feed([*words[:-1], replace(words[-1], pause=True)]).settled
        elif self._unclosed or (self._live and self._live[-1].serial == self._closed_count):
            settled = self._advance([self._unclosed] if self._unclosed else [], [], 0)
        else:
            settled = []
        settled, self._live, self._chunks, self._unclosed = settled + self._live, [], [], []
        return Update(settled, [])

    def _advance(self, closed: Sequence[list[Word]], tail: list[Word], keep: int) -> list[Passage]:
        for words in closed:
            self._chunks.append(self._numbered(words))
            self._closed_count += 1
        shown = [*self._chunks, self._numbered(tail)] if tail else list(self._chunks)
        refined = self._refined([word for chunk in shown for word in chunk.source])
        output = {chunk.serial: list[Word]() for chunk in shown}
        for word in refined.words:
            output[word.chunk].append(word)
        passages = [
            Passage(c.serial, c.heard[0].start_s, c.heard[-1].end_s, join(c.heard), join(output[c.serial]))
            for c in shown
        ]
        leaving = self._leave(refined, output, keep)
        self._live = passages[leaving:]
        return passages[:leaving]

    def _numbered(self, words: list[Word]) -> _Chunk:
        numbered = [replace(word, chunk=self._closed_count) for word in words]
        return _Chunk(numbered, numbered)

    def _refined(self, source: list[Word]) -> Refined:
        """The Refiner takes its first word for the start of a text, so we fit it to what is final."""
        refined = self._refine(source) if source else Refined([])
        words, before = list(refined.words), self._last_settled
        if words and before is None:
            words[0] = replace(words[0], gap="")
        elif words and before:
            if not before.ends_sentence and words[0].text == capitalised(source[0]).text:
                words[0] = replace(words[0], text=source[0].text)
            words[0] = replace(words[0], gap=gap_between(before, words[0], source[0].gap))
        return Refined(words, refined.repairs)

    def _leave(self, refined: Refined, output: dict[int, list[Word]], keep: int) -> int:
        """Drop all but `keep` chunks. Returns how many left."""
        count = max(0, len(self._chunks) - keep)
        if not count:
            return 0
        reach = self._chunks[count - 1].serial
        for repair in sorted(refined.repairs, key=lambda repair: repair.start):
            if repair.start <= reach:
                reach = max(reach, repair.stop - 1)
        if reach >= self._closed_count:  # the repair rests on words that may yet change
            return 0
        for chunk in self._chunks[:count]:
            self._last_settled = output[chunk.serial][-1] if output[chunk.serial] else self._last_settled
        self._chunks = self._chunks[count:]
        if self._last_settled and not self._last_settled.ends_sentence and self._chunks:
            first = self._chunks[0]
            decided = output[first.serial]
            if decided and decided[0].key == first.source[0].key:
                first.source = [replace(first.source[0], text=decided[0].text), *first.source[1:]]
        for chunk in self._chunks:
            if chunk.serial <= reach:
                chunk.source = output[chunk.serial]
        return count


def _following(before: Word | None, words: Sequence[Word]) -> list[Word]:
    if before is None or not words:
        return list(words)
    return [replace(words[0], gap=gap_between(before, words[0], words[0].gap)), *words[1:]]
