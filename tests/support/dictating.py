"""The planner on a fake desktop, stepped by hand: no thread and no clock."""

from asmeant.desktop.planner import Delivered, Planner, Refused, Waiting
from support.fake_desktop import FakeDesktop


class Dictating:
    def __init__(self, profiles=(), **desktop):
        self.desktop, self.events = FakeDesktop(**desktop), []
        self.planner = Planner(self.desktop.sees_input, lambda: profiles, self.events.append)
        self.desktop.listen({}, lambda event: self.planner.interrupted())

    @property
    def text(self):
        return self.desktop.text

    @property
    def held(self):
        return [event.held for event in self.events if isinstance(event, Delivered)]

    @property
    def refusals(self):
        return [event.reason for event in self.events if isinstance(event, Refused)]

    @property
    def waiting(self):
        return ["", *(event.text for event in self.events if isinstance(event, Waiting))][-1]

    def type(self, keys=10**9):
        """Send at most this many of the keys that are due."""
        while (stroke := self.planner.next(self.desktop.focus())) and keys and not self.desktop.modifier:
            stroke.send(self.desktop)
            self.planner.sent(stroke)
            keys -= 1
        self.planner.announce()
        return self.text

    def begin(self):
        self.planner.begin()
        self.type(keys=0)
        return self

    def hear(self, live, settled="", **limit):
        self.planner.show(settled, live)
        return self.type(**limit)

    def finish(self, by_user=True):
        self.planner.finish(by_user)
        return self.type()

    def dictate(self, text):
        self.begin().hear(text)
        return self.finish()

    def replace_last(self, text):
        self.planner.replace_last(text)
        return self.type()
