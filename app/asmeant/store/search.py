"""How the history and the meetings are searched."""

import unicodedata

from asmeant.text.script import tidy_chinese
from asmeant.text.words import has_han

MOST_SEARCH_WORDS = 20


def fold(text: str) -> str:
    """The text as search sees it: case, accents, width and the Chinese script make no difference."""
    text = tidy_chinese(text) if has_han(text) else text
    letters = unicodedata.normalize("NFKD", text.replace("’", "'")).casefold()
    return letters if letters.isascii() else "".join(c for c in letters if not unicodedata.combining(c))


def search_words(query: str) -> list[str]:
    return [fold(word) for word in query.split()[:MOST_SEARCH_WORDS]]
