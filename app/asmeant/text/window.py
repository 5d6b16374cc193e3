"""The sliding window: the last chunks are refined together, and what leaves the window is final."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from asmeant.text.chunks import chunks
from asmeant.text.words import Refine, Refined, Word, capitalised, following, gap_between, join, paused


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
        self._closed_count = 0
        self._last_heard: Word | None = None
        self._last_settled: Word | None = None
        self._live: list[Passage] = []

    def feed(self, words: Sequence[Word]) -> Update:
        """Add what was said up to a pause. It takes the place of any preview."""
        words = following(self._last_heard, paused(words))
        self._last_heard = words[-1] if words else self._last_heard
        new = chunks(words, self._chunk_chars)
        settled: list[Passage] = []
        for start in range(0, len(new) or 1, self._size):
            for chunk in new[start : start + self._size]:
                self._chunks.append(self._numbered(chunk))
                self._closed_count += 1
            passages, refined = self._refine_chunks(self._chunks)
            leaving = self._leave(refined)
            settled += passages[:leaving]
            self._live = passages[leaving:]
        return Update(settled, self._live)

    def preview(self, words: Sequence[Word], at_pause: bool = False) -> Update:
        """Show words that may yet be heard otherwise. The window does not keep them."""
        if not words:
            return Update([], self._live)
        tail = self._numbered(following(self._last_heard, paused(words) if at_pause else words))
        passages, refined = self._refine_chunks([*self._chunks, tail])
        # A doubtful repair of earlier chunks would come and go with each new word, and all after it be retyped.
        reach = tail.serial
        for repair in sorted(refined.repairs, key=lambda repair: -repair.stop):
            if repair.stop > reach:
                reach = min(reach, repair.start)
        standing = [passage for passage in self._live if passage.serial < reach]
        return Update([], standing + passages[len(standing) :])

    def finish(self) -> Update:
        """Make everything final."""
        settled, self._live, self._chunks = self._live, [], []
        return Update(settled, [])

    def _numbered(self, words: list[Word]) -> _Chunk:
        numbered = [replace(word, chunk=self._closed_count) for word in words]
        return _Chunk(numbered, numbered)

    def _refine_chunks(self, shown: Sequence[_Chunk]) -> tuple[list[Passage], Refined]:
        source = [word for chunk in shown for word in chunk.source]
        refined = self._refine(source) if source else Refined([])
        if refined.words:
            refined = Refined([self._fitted(refined.words[0], source[0]), *refined.words[1:]], refined.repairs)
        shares = _by_chunk(refined)
        return [
            Passage(c.serial, c.heard[0].start_s, c.heard[-1].end_s, join(c.heard), join(shares[c.serial]))
            for c in shown
        ], refined

    def _fitted(self, first: Word, heard: Word) -> Word:
        """The Refiner takes its first word for the start of a text, but it follows what is final."""
        before = self._last_settled
        if before is None:
            return replace(first, gap="")
        text = heard.text if not before.ends_sentence and first.text == capitalised(heard).text else first.text
        return replace(first, text=text, gap=gap_between(before, first, heard.gap))

    def _leave(self, refined: Refined) -> int:
        """Drop the oldest chunks, to make room for the next. Returns how many left."""
        count = len(self._chunks) - (self._size - 1)
        if count <= 0:
            return 0
        reach = self._chunks[count - 1].serial
        self._last_settled = next((w for w in reversed(refined.words) if w.chunk <= reach), self._last_settled)
        for repair in sorted(refined.repairs, key=lambda repair: repair.start):
            if repair.start <= reach:
                reach = max(reach, repair.stop - 1)
        self._chunks = self._chunks[count:]
        for chunk in self._chunks:
            if chunk.serial <= reach:
                chunk.source = _by_chunk(refined)[chunk.serial]
        return count


def _by_chunk(refined: Refined) -> dict[int, list[Word]]:
    shares = defaultdict(list)
    for word in refined.words:
        shares[word.chunk].append(word)
    return shares
