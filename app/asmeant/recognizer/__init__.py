"""Speech to raw text."""
