"""Failures that the user can mend. Each message reads `cause; what to do`."""


class SemError(Exception):
    """Bad input or an impossible request."""

    status = 1


class UsageError(SemError):
    """Options that make no sense together."""

    status = 2
