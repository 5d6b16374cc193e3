"""macOS: Quartz events, an event tap and the Accessibility API."""

from asmeant.desktop.macos.desktop import MacDesktop

__all__ = ["MacDesktop"]
