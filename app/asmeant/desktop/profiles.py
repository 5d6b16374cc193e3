"""How to type into an app: by the user's profiles first, then by those that we ship."""

import tomllib
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache

from asmeant import paths
from asmeant.settings import Profile

UNKNOWN = Profile(name="Other apps", apps=("*",), mode="revise", newline="space")
CLIPBOARD = Profile(name="Clipboard", apps=("*",), mode="once", newline="enter")
"""Enter could send a message or run a command in an unknown app, but the clipboard takes it as text."""


@cache
def shipped() -> tuple[Profile, ...]:
    table = tomllib.loads((paths.RESOURCES / "profiles.toml").read_text(encoding="utf-8"))
    return tuple(Profile.model_validate(entry) for entry in table["profiles"])


def profile_for(app: str, own: Sequence[Profile] = ()) -> Profile:
    """The first profile that names the app. Case and a trailing ".exe" do not count."""
    for profile in (*own, *shipped()):
        if any(fnmatchcase(_bare(app), _bare(pattern)) for pattern in profile.apps):
            return profile
    return UNKNOWN


def _bare(name: str) -> str:
    return name.strip().lower().removesuffix(".exe")
