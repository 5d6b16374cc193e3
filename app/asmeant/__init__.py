"""Voice typing that writes what you meant."""
