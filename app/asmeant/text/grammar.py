"""The small closed classes of English words, by which rules read a sentence."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = words("a an the this that these those my your his her its our their each every any another some no")
PRONOUNS = words("i you he she it we they me him us them i'm i'll i've it's we're we'll you're you'll that's there's")
PREPOSITIONS = words(
    "at in on to for from of by with without into onto about after before until till since as than via under over"
)
CONJUNCTIONS = words("and or but so because if when while then unless though which where who")
AUXILIARIES = words(
    "is are was were be been has have had will would can could should must does did do "
    "isn't aren't wasn't doesn't didn't don't won't can't not"
)
FUNCTION_WORDS = DETERMINERS | PRONOUNS | PREPOSITIONS | CONJUNCTIONS | AUXILIARIES
