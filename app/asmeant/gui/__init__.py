"""The windows and the tray. The only package that uses Qt."""
