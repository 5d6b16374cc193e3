"""X11: keys go out through XTest, and the user's input comes in through RECORD."""

from asmeant.desktop.x11.desktop import X11Desktop

__all__ = ["X11Desktop"]
