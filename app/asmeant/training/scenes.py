"""What the chat model is asked to write: scenes, correction structures and degrees (Jiang et al., section 3.2)."""

import random
from dataclasses import dataclass
from typing import NamedTuple

PASS_THROUGH_SHARE = 0.08
_CHINESE_SHARE = 0.3


class Scene(NamedTuple):
    percent: int
    setting: str


SCENES = {
    "daily chat": Scene(15, "a message to a friend or to family"),
    "vibe coding": Scene(12, "an instruction to a coding assistant"),
    "explanation": Scene(12, "a message that gives a rare or ambiguous name"),
    "meeting": Scene(11, "a remark in a meeting at work"),
    "customer service": Scene(11, "a request to a shop, a bank or a help desk"),
    "dictation memo": Scene(10, "a note or a reminder to oneself"),
    "tech": Scene(10, "a report on servers, networks or devices"),
    "academic": Scene(9, "a remark on a lecture, an experiment or a paper"),
    "voice search": Scene(7, "a query to a search engine"),
    "navigation": Scene(3, "a request for directions"),
}
STRUCTURES = {
    "none": "The speaker corrects nothing.",
    "single": "The speaker says one detail wrongly, and at once corrects it: A, then B.",
    "rollback": "The speaker changes one detail and then goes back to the first version: A, then B, then A again.",
    "multiple": "The speaker changes one detail twice: A, then B, then C.",
}
DEGREES = {
    "low": "The speech is nearly fluent, with one filler at most.",
    "moderate": "The speech has two or three fillers or repeated words.",
    "high": "The speech is halting, with many different fillers, repeats and stutters.",
}

SEED_PROMPT = (
    "List 20 things that might come up in the given scene, in the given language: names, places, terms, "
    "numbers or dates, and rare expressions. Write one a line, of a few words each, and nothing else. "
    "Leave out any that are listed as used."
)
ORAL_PROMPT = (
    "Write down one thing that a person says aloud in the given scene, in the given language, as a speech "
    "recogniser would. It is one to three sentences long, and uses three to five of the seeds. "
    "Reply with the spoken words alone, on one line."
)
# Numbers stay as they were said, since the app gives them their written form by rule.
CLEAN_PROMPT = (
    "The user's message is a transcript of speech. Delete its fillers, stutters and repeats, whatever the speaker "
    "takes back, and the words that announce a correction. Apply a spelling or an explanation of a name, then delete "
    "it. Mend punctuation and capitals. Change no other word, and leave numbers as they are. Reply with the text alone."
)
CHECK_PROMPT = (
    "You check training data. The clean text must mean what the speaker finally meant, resolve every correction, "
    "hold no filler, lose nothing that was meant, and add nothing. Does it? Reply with one word: yes or no."
)
_EXPLANATION = "Right after saying one rare name, the speaker spells it or explains how it is written."
_PASS_THROUGH = "The speech is fluent and well formed, with no correction, filler or repeat."


@dataclass(frozen=True)
class Order:
    """One dictation to be written."""

    scene: str
    language: str
    structure: str
    degree: str
    pass_through: bool

    @property
    def topic(self) -> str:
        return f"Scene: {self.scene}, {SCENES[self.scene].setting}.\nLanguage: {self.language}."

    @property
    def manner(self) -> str:
        if self.pass_through:
            return _PASS_THROUGH
        explanation = [_EXPLANATION] if self.scene == "explanation" else []
        return " ".join([STRUCTURES[self.structure], *explanation, DEGREES[self.degree]])


def orders(count: int) -> list[Order]:
    """A larger count starts with the same orders, so that a run can be extended."""
    rng = random.Random(0)
    return [
        Order(
            scene=rng.choices(list(SCENES), [scene.percent for scene in SCENES.values()])[0],
            language="Simplified Chinese" if rng.random() < _CHINESE_SHARE else "English",
            structure=rng.choice(list(STRUCTURES)),
            degree=rng.choice(list(DEGREES)),
            pass_through=rng.random() < PASS_THROUGH_SHARE,
        )
        for _ in range(count)
    ]
