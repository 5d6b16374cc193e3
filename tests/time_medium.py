"""Times the medium Refiner against plain generation by its own language model. It runs outside CI.

python tests/time_medium.py [unseen | hard]
"""

import sys
import time
from dataclasses import replace

from asmeant.cli import share_cores

CASES = 40


def windows_of(cases):
    """What the live window gives the Refiner, update by update."""
    from asmeant.engine.transcript import refine_text
    from support.speech import style_for

    windows, style = [], style_for(refiner="small")
    for case in cases:
        refine_text(case.lines, replace(style, refine=lambda words: windows.append(words) or style.refine(words)))
    return list(dict.fromkeys(tuple(words) for words in windows if words))


def main(name="unseen"):
    from asmeant import hardware
    from asmeant.bench.cases import load_cases, sample
    from asmeant.refiner import adapter
    from asmeant.refiner.chat import LocalChat
    from asmeant.refiner.load import SMALL, folder_of
    from asmeant.refiner.tagger import Tagger
    from asmeant.refiner.tuned import LOYALTY, TunedRefiner
    from asmeant.text.words import join

    chat = LocalChat(adapter.merged(folder_of("medium"), lambda *_: None), hardware.threads(), loyalty=LOYALTY)
    windows, doubted = windows_of(sample(load_cases(name), CASES)), set()
    medium = TunedRefiner(lambda *asked: doubted.add(words) or chat.revise(*asked), Tagger(SMALL, hardware.threads()))

    def write(words, drafted):
        text = join(words).strip()
        chat.complete("", text, max_tokens=400, draft=text * drafted)

    ways = {
        "Medium": medium,
        "Generation with the source as its draft": lambda words: write(words, True),
        "Plain generation": lambda words: write(words, False),
    }
    for way, refine in ways.items():
        times_s = {}
        for words in windows:
            began = time.perf_counter()
            refine(words)
            times_s[words] = time.perf_counter() - began
        print(f"{way}: {sum(times_s.values()):.1f} s for {len(windows)} updates, ", end="")
        print(f"{sum(map(times_s.get, doubted)):.1f} s for the {len(doubted)} in which medium ran its language model")


if __name__ == "__main__":
    share_cores()
    main(*sys.argv[1:])
