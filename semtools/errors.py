"""Failures that the user can mend. Each message reads `cause; what to do`."""


class SemError(Exception):
    """Bad input or an impossible request."""

    status = 1


class NoWordsError(SemError):
    """Fatal for a corpus, and harmless for one shard of it."""


class UsageError(SemError):
    """Options that make no sense together."""

    status = 2
