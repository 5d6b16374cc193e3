"""Times the medium Refiner's language model with each kind of draft. It runs outside CI.

python tests/time_medium.py
"""

import statistics
import time

from asmeant.cli import share_cores

CASES = 40


def main():
    from asmeant import hardware
    from asmeant.bench.cases import load_cases, sample
    from asmeant.refiner import adapter
    from asmeant.refiner.chat import LocalChat
    from asmeant.refiner.edits import EditRefiner
    from asmeant.refiner.load import SMALL, folder_of
    from asmeant.refiner.tagger import Tagger
    from asmeant.refiner.tuned import LOYALTY
    from asmeant.text.words import join, split

    chat = LocalChat(adapter.merged(folder_of("medium"), lambda *_: None), hardware.threads(), loyalty=LOYALTY)
    edit = EditRefiner(Tagger(SMALL, hardware.threads()))
    texts = [" ".join(case.lines.split()) for case in sample(load_cases("unseen"), CASES)]
    drafts = {"No draft": lambda _: "", "The source": str, "Small's result": lambda text: join(edit(split(text)).words)}
    for name, draft in drafts.items():
        times_s = []
        for text in texts:
            began = time.perf_counter()
            chat.complete("", text, max_tokens=400, draft=draft(text))
            times_s.append(time.perf_counter() - began)
        print(f"{name}: median {1000 * statistics.median(times_s):.0f} ms, {sum(times_s):.1f} s in all")


if __name__ == "__main__":
    share_cores()
    main()
