"""The desktop portals, through which GNOME and KDE give hotkeys, a keyboard and the clipboard on Wayland."""
