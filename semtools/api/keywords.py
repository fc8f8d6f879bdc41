"""The types of keywords that several functions share, and the rules on their values.

A rule stands in a keyword's annotation, where both the library and the commands find it.
"""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from os import PathLike
from typing import Annotated, Any, TypeAlias, TypedDict

from semtools.errors import UsageError
from semtools.report import Report


def flag_of(keyword: str) -> str:
    return "--" + keyword.replace("_", "-")


@dataclass(frozen=True)
class Between:
    """A finite number in this range; a whole one if `least` is an int."""

    least: float
    most: float = math.inf
    excludes_least: bool = False

    def check(self, keyword: str, value: Any) -> None:
        is_whole = isinstance(self.least, int)
        number_type: Any = Integral if is_whole else Real
        if not isinstance(value, number_type):
            kind = "a whole number" if is_whole else "a number"
            raise UsageError(f"{flag_of(keyword)} takes {kind}, not {value!r:.40}; change it")
        is_too_low = value <= self.least if self.excludes_least else value < self.least
        if is_too_low or value > self.most or not -math.inf < value < math.inf:
            raise UsageError(f"{flag_of(keyword)} {value} is out of range; give {self}")

    def __str__(self) -> str:
        least, most = (f"{bound:,.15g}" for bound in (self.least, self.most))
        if self.excludes_least:
            return f"a number above {least}"
        if self.most < math.inf:
            return f"{least} to {most}"
        return f"{least} or more" if self.least > -math.inf else "a finite number"


@dataclass(frozen=True, eq=False)
class OneOf:
    """A key of a registry; with `several`, a list of keys or keys with commas between them."""

    names: Collection[str]
    several: bool = False

    def check(self, keyword: str, value: Any) -> None:
        for name in names_in(value) if self.several else [value]:
            if name not in self.names:
                known = ", ".join(self.names)
                raise UsageError(f"{flag_of(keyword)} has no '{name}'; choose from {known}")


def names_in(value: str | Iterable[str] | None) -> list[str]:
    values = [value] if isinstance(value, str) else value or []
    return list(dict.fromkeys(name.strip() for each in values for name in each.split(",")))


class FileName(str):
    """A file's name as it was typed. A Path would drop the `./` that shows in documents' ids."""

    def __fspath__(self) -> str:
        return str(self)


File: TypeAlias = str | PathLike[str]
# A file that lists them, the entries themselves, or the first columns of another function's result.
Words: TypeAlias = File | Iterable[str] | Report
Labels: TypeAlias = File | Mapping[str, str] | Iterable[object] | Report
Pairs: TypeAlias = File | Mapping[str, str] | Iterable[tuple[str, str]] | Report

Count: TypeAlias = Annotated[int | None, Between(1)]
Seed: TypeAlias = Annotated[int, Between(0, 2**32 - 1)]
Number: TypeAlias = Annotated[float | None, Between(-math.inf)]
Positive: TypeAlias = Annotated[float | None, Between(0.0, excludes_least=True)]
Share: TypeAlias = Annotated[float | None, Between(0.0, 1)]


class RunKeywords(TypedDict, total=False):
    """What every function takes. `output` and `to` also save its result, as `save` does."""

    jobs: Annotated[int | None, Between(1, 1024)]
    quiet: bool
    output: File | None
    to: str | None


def given(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords that are set."""
    return {k: value for k, value in keywords.items() if value is not None and value is not False}


def refuse_unless(condition: object, needs: str, **keywords: object) -> None:
    """An option that would have no effect is an error, not a silent surprise."""
    if not condition and (names := list(given(keywords))):
        raise UsageError(f"{flag_of(names[0])} applies only {needs}; change or drop it")


def refuse_unheeded(
    flag: str, registry: Mapping[str, Any], chosen: Collection[str], **keywords: object
) -> None:
    """Refuse a keyword that is in the `options` of none of the chosen entries of a registry."""
    for keyword, value in keywords.items():
        heeding = [name for name, entry in registry.items() if keyword in entry.options]
        is_heeded = any(name in heeding for name in chosen)
        refuse_unless(is_heeded, f"to {flag} {' or '.join(heeding)}", **{keyword: value})
