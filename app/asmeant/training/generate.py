"""Has a chat model write dictations: seeds, oral text, clean targets, and a check of each pair."""

import math
import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from tqdm import tqdm

from asmeant.errors import ModelError
from asmeant.refiner.alignment import changes, matches
from asmeant.refiner.chat import Chat
from asmeant.refiner.labels import Role
from asmeant.text.spelling import respell
from asmeant.text.words import join, keys, split
from asmeant.training import scenes
from asmeant.training.journal import Journal
from asmeant.training.markup import Dictation, Spoken
from asmeant.training.pairs import from_pair

SEEDS_PER_ORDER = 5
_ORDERS_PER_SEED_ROUND = 25
_EXCLUDED_SEEDS = 100
_LONGEST_SEED = 60
_BULLET = re.compile(r"^\s*(?:[-*•]\s|\d{1,2}[.)]\s|\d{1,2}、)")
_TEXT_TOKENS = 400
_VARIED = 0.9


def generate(chat: Chat, count: int, journal: Journal) -> list[Dictation]:
    """Those of `count` attempts that pass the model's check, and that the edit model can express."""
    writer = _Writer(chat, journal)
    orders = scenes.orders(count)
    topics = Counter(order.topic for order in orders)
    seeds = {topic: _deal(writer.seeds(topic, total)) for topic, total in tqdm(topics.items(), "Seeds")}
    orals = [writer.oral(n, order, next(seeds[order.topic])) for n, order in enumerate(tqdm(orders, "Oral text"))]
    written = [(oral, order.pass_through) for oral, order in zip(orals, orders, strict=True) if oral]
    pairs = [(oral, oral if same else writer.clean(oral)) for oral, same in tqdm(written, "Clean targets")]
    dictations = [labelled(oral, clean) for oral, clean in pairs]
    passed = [item for item in tqdm(dictations, "Quality control") if item and writer.approves(item)]
    return _balanced(passed)


class _Writer:
    def __init__(self, chat: Chat, journal: Journal) -> None:
        self._chat = chat
        self._journal = journal

    def seeds(self, topic: str, orders: int) -> list[str]:
        pool: dict[str, None] = {}
        for round_ in range(math.ceil(orders / _ORDERS_PER_SEED_ROUND)):
            request = f"{topic}\nUsed: {'; '.join(list(pool)[-_EXCLUDED_SEEDS:])}"
            answer = self._ask(f"seeds {round_} {topic}", scenes.SEED_PROMPT, request, _VARIED)
            lines = (_BULLET.sub("", line).strip() for line in answer.splitlines())
            pool |= dict.fromkeys(line for line in lines if 0 < len(line) <= _LONGEST_SEED and line[-1] not in ":：")
        return list(pool)

    def oral(self, number: int, order: scenes.Order, seeds: Sequence[str]) -> str:
        request = f"{order.topic}\nSeeds: {'; '.join(seeds)}\n{order.manner}"
        return _one_line(self._ask(f"oral {number}", scenes.ORAL_PROMPT, request, _VARIED))

    def clean(self, oral: str) -> str:
        return _one_line(self._ask(f"clean {oral}", scenes.CLEAN_PROMPT, oral, draft=oral))

    def approves(self, dictation: Dictation) -> bool:
        pair = f"Spoken: {dictation.oral}\nClean: {dictation.clean}"
        return bool(re.match(r"\W*yes\b", self._ask(f"check {pair}", scenes.CHECK_PROMPT, pair), re.IGNORECASE))

    def _ask(self, key: str, system: str, user: str, temperature: float = 0, draft: str = "") -> str:
        def ask() -> str:
            return self._chat.complete(system, user, max_tokens=_TEXT_TOKENS, draft=draft, temperature=temperature)

        return self._journal.recall(key, ask)


def _deal(pool: list[str]) -> Iterator[list[str]]:
    """Five seeds at a time. The pool is shuffled before each pass."""
    rng = random.Random(0)
    while True:
        rng.shuffle(pool)
        for start in range(0, max(1, len(pool) - SEEDS_PER_ORDER + 1), SEEDS_PER_ORDER):
            yield pool[start : start + SEEDS_PER_ORDER]


def _one_line(answer: str) -> str:
    """Empty for an answer that has more than the text in it."""
    return "" if "\n" in answer.strip() else re.sub(r'^["“](.*)["”]$', r"\1", answer.strip())


def _balanced(dictations: list[Dictation]) -> list[Dictation]:
    """Unchanged text passes the checks most easily, so it is cut back to its share."""
    changed = [item for item in dictations if item.oral != item.clean]
    if not changed:
        raise ModelError("The chat model wrote no usable dictation: generate more, or use a larger model")
    room = math.ceil(len(changed) * scenes.PASS_THROUGH_SHARE / (1 - scenes.PASS_THROUGH_SHARE))
    return changed + [item for item in dictations if item.oral == item.clean][:room]


def labelled(oral: str, clean: str) -> Dictation | None:
    """As `from_pair`, but halting speech may lose any number of runs, and a name may be spelled."""
    said, meant = split(oral), split(clean)
    spoken = [Spoken(word, Role.DROPPED, unsure=True) for word in said]
    for new, old in matches(keys(oral), keys(clean)).items():
        spoken[old] = Spoken(said[old], Role.KEEP, meant[new].punct)
    spellings = []
    for gone, added in changes(keys(oral), keys(clean)):
        if not added:
            continue
        name, clue = gone[: len(added)], gone[len(added) :]
        heard = "".join(said[at].gap + said[at].text for at in name).strip()
        spelled = respell(heard, join(said[at] for at in clue).strip()) if clue else None
        if not spelled or keys(spelled) != [meant[at].key for at in added]:
            return from_pair(oral, clean)
        spellings.append(spelled)
        spoken[gone.start : gone.stop] = [
            *(Spoken(said[old], Role.TARGET, meant[new].punct) for old, new in zip(name, added, strict=True)),
            *(Spoken(said[at], Role.CLUE) for at in clue),
        ]
    return from_pair(oral, clean) or (Dictation(spoken, clean, spellings) if meant else None)
