"""Windows: `SendInput`, low-level hooks and the foreground window."""

from asmeant.desktop.windows.desktop import WindowsDesktop

__all__ = ["WindowsDesktop"]
