"""Failures that the user can mend. Each message reads `cause; what to do`."""


class SemError(Exception):
    """Bad input or an impossible request."""

    status = 1


class NoWordsError(SemError):
    """Fatal for a corpus, and harmless for one shard of it."""


class UsageError(SemError):
    """Options that make no sense together."""

    status = 2


def escaped(text: str, kept: str = "") -> str:
    """With `\\x1b` and the like for control characters, which a terminal would obey."""
    codes = (code for code in (*range(0x20), *range(0x7F, 0xA0)) if chr(code) not in kept)
    return text.translate({code: f"\\x{code:02x}" for code in codes})
