"""Wayland: the keyboard, the focus and the hotkeys each come by whichever route the compositor offers."""

from asmeant.desktop.wayland.desktop import WaylandDesktop

__all__ = ["WaylandDesktop"]
