"""The notes window."""

from asmeant.gui.meetings.window import MeetingsWindow

__all__ = ["MeetingsWindow"]
