"""The settings that travel down the pipe, as text values by option name.

A list (stop words, lemmas, phrases) is one value with an entry a line.
"""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

Settings: TypeAlias = Mapping[str, str]

LISTS = ("stopwords", "lemmas", "phrases")
# The versions of the token rules and of the stemmer. Files of format 1 record neither.
VERSIONS = ("rules", "stemmer")
TEXT_KEYS = ("lang", "stem", "pretokenized", "numbers", "hyphens", *LISTS, *VERSIONS)

# What it means when a key is absent, if not "none".
_UNRECORDED = {"rules": "1", "numbers": "keep", "hyphens": "split"}
_DIGEST = "sha256:"
_LONGEST_INLINE = 400


def text_settings(settings: Settings) -> dict[str, str]:
    return {key: settings[key] for key in TEXT_KEYS if key in settings}


def as_list(entries: Iterable[str]) -> str:
    return "\n".join(sorted(set(entries)))


def entries_of(settings: Settings, key: str) -> list[str]:
    return settings[key].split("\n") if settings.get(key) else []


def abridged(value: str) -> str:
    """The value if it is short enough for a header, else its digest."""
    if len(value) <= _LONGEST_INLINE:
        return value
    from hashlib import sha256

    return _DIGEST + sha256(value.encode()).hexdigest()[:16]


def is_digest(value: str) -> bool:
    return value.startswith(_DIGEST)


def differences(first: Settings, second: Settings, keys: Iterable[str]) -> tuple[str, str] | None:
    """How each side reads, for the keys on which they disagree."""
    keys = [k for k in keys if abridged(first.get(k, "")) != abridged(second.get(k, ""))]
    return (describe(first, keys), describe(second, keys)) if keys else None


def describe(settings: Settings, keys: Iterable[str]) -> str:
    values = {key: settings.get(key) or _UNRECORDED.get(key, "none") for key in keys}
    values = {key: abridged(value).replace("\n", "|") for key, value in values.items()}
    return ", ".join(f"{key}={value:.40}" for key, value in values.items())
