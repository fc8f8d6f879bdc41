"""What every way of counting is given, and gives back."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from semtools.arrays import Array
from semtools.runtime.spilling import MemoryBudget
from semtools.settings import Settings
from semtools.sparse.csr import Csr
from semtools.text.vocabulary import EncodedCorpus


@dataclass(frozen=True)
class CountOptions:
    """The options that say what is counted."""

    context: str = "window"
    window: int = 5
    weight: str = "flat"
    count: str | None = None
    columns: str = "words"
    side: str = "both"

    @classmethod
    def from_settings(cls, settings: Settings) -> "CountOptions":
        known: dict[str, Any] = {key: settings[key] for key in vars(cls()) if key in settings}
        known["window"] = int(known.get("window", cls.window))
        return cls(**known)


@dataclass(frozen=True)
class Job:
    options: CountOptions
    encoded: EncodedCorpus
    # Each token id's row; `size` for a word that is not counted, and for the reserved ids.
    row_of: Array
    size: int
    budget: MemoryBudget
    lang: str


@dataclass(frozen=True)
class Counts:
    blocks: Iterator[Csr]
    # Complete only once the blocks have been read.
    settings: dict[str, str] = field(default_factory=dict)
    # None where the columns are the words.
    columns: list[str] | None = None
