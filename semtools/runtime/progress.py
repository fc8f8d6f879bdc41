"""How logic tells of its work without knowing who listens."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Protocol, TypeVar

T = TypeVar("T")


class Advance(Protocol):
    def __call__(self, amount: float, /) -> None: ...


class Listener:
    """Ignores everything. The command line installs one that writes to standard error."""

    def note(self, message: str) -> None:
        pass

    def task(self, label: str, total: float | None) -> AbstractContextManager[Advance]:
        return nullcontext(lambda amount: None)


_SILENT = Listener()
_listener: ContextVar[Listener] = ContextVar("listener", default=_SILENT)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """The listener also hears the threads that `runtime.threads` starts within this."""
    before = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(before)


def note(message: str) -> None:
    _listener.get().note(message)


def task(label: str, total: float | None = None) -> AbstractContextManager[Advance]:
    return _listener.get().task(label, total)


def track(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    with task(label, total) as advance:
        for item in items:
            yield item
            advance(1)


def some(names: Sequence[str], limit: int = 8, total: int = 0) -> str:
    """The first few names, of a `total` if more exist, for a message that must stay one line."""
    more = max(total, len(names)) - limit
    shown = ", ".join(name if len(name) <= 60 else f"{name[:57]}..." for name in names[:limit])
    return f"{shown} and {more:,} more" if more > 0 else shown


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")
