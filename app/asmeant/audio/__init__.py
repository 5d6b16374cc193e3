"""Sound in: the microphone, files, and where speech starts and ends."""
