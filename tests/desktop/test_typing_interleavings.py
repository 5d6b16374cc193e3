"""Speech, revisions, keys, clicks, modifiers and changes of focus in any order."""

import random
import re
from collections import Counter

import pytest

from support.dictating import Dictating

APPS = ["gedit", "gedit", "gedit", "slack", "unknown", "xterm"]
WORD = re.compile(r"w\d+x|[一-鿿]")


class Session:
    """Every word is said once, so that it can be traced."""

    def __init__(self, seed, meddles):
        self.random = random.Random(seed)
        self.user = Dictating(app=self.random.choice(APPS), sees_input=not meddles or self.random.random() < 0.9)
        self.desktop, self.planner = self.user.desktop, self.user.planner
        self.app = self.desktop.focused.app
        self.said, self.settled, self.live, self.own = 0, "", [], 0
        moves = [self.speak, self.speak, self.revise, self.settle, self.modifier, self.restart]
        moves += [self.key, self.click, self.switch, self.cancel] * meddles
        self.user.begin()
        for _ in range(12):
            self.random.choice(moves)()
            self.user.type(keys=self.random.randrange(9))
        self.desktop.modifier = False
        self.end(self.planner.finish)
        self.user.type()

    def word(self):
        self.said += 1
        return self.random.choice([f" w{self.said}x", f" w{self.said}x,", f"\nw{self.said}x", chr(0x4E00 + self.said)])

    def show(self, count=0):
        settled, self.live = "".join(self.live[:count]), self.live[count:]
        self.settled += settled
        self.planner.show(settled, "".join(self.live))

    def end(self, how):
        self.settled, self.live = self.settled + "".join(self.live), []
        how()

    def speak(self):
        self.live += [self.word(), self.word()]
        self.show()

    def revise(self):
        start = self.random.randint(0, len(self.live))
        self.live[start : start + self.random.randrange(3)] = [self.word() for _ in range(self.random.randrange(2))]
        self.show()

    def settle(self):
        self.show(self.random.randint(0, len(self.live)))

    def modifier(self):
        self.desktop.modifier = not self.desktop.modifier

    def restart(self):
        self.end(self.planner.finish)
        self.user.begin()

    def cancel(self):
        self.end(self.planner.cancel)
        self.user.begin()

    def key(self):
        self.own += 1
        self.desktop.user_types("#")

    def click(self):
        self.desktop.user_clicks(self.random.randint(0, len(self.desktop.field.chars)))

    def switch(self):
        self.desktop.user_focuses(self.random.choice("12"), self.app)


@pytest.mark.parametrize("first_seed", range(0, 10_000, 2_500))
def test_no_character_of_the_users_is_erased_and_no_word_is_lost(first_seed):
    for seed in range(first_seed, first_seed + 2_500):
        session = Session(seed, meddles=True)
        fields = session.desktop.fields.values()
        assert sum(len(field.text(by="user")) for field in fields) == session.own, seed
        assert not session.planner.busy, seed
        typed = ""
        for key in session.desktop.keys:  # in the order of typing, as clicks scatter the field
            typed = typed[:-1] if key == "<backspace>" else typed + ("\n" if "enter>" in key else key)
        arrived = Counter(WORD.findall(" ".join([typed, *session.user.held])))
        assert all(arrived[word] == 1 for word in WORD.findall(session.settled)), seed
        assert session.app not in ("xterm", "unknown") or "\n" not in typed, seed


def test_left_alone_the_field_ends_as_the_transcript():
    for seed in range(1_000):
        session = Session(seed, meddles=False)
        assert "".join(session.user.text.split()) == "".join(session.settled.split()), seed
        assert not any(session.user.held), seed
