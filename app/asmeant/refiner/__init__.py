"""Refiners turn what was said into what was meant."""
