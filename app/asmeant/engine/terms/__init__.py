"""Repairs names and jargon from the evidence of the whole recording."""

from asmeant.engine.terms.record import TermChange, TimedText
from asmeant.engine.terms.repair import repair_passages, repair_terms

__all__ = ["TermChange", "TimedText", "repair_passages", "repair_terms"]
