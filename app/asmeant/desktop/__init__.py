"""Keyboard, hotkey and focus, for each platform."""
