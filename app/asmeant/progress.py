"""How long work reports on itself, and is stopped."""

from collections.abc import Callable

from asmeant.errors import AsmeantError

Notify = Callable[[str], None]

Progress = Callable[[str, int, int], None]
"""Is told a download's name, the bytes so far and the total. It may raise `Cancelled`; the next fetch resumes."""


class Cancelled(AsmeantError):
    pass
