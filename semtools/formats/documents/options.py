"""What a caller may say about how documents are read."""

from dataclasses import dataclass, field, replace
from typing import Literal, Protocol

from semtools.errors import SemError
from semtools.formats.streams.sources import CHUNK_BYTES, Source
from semtools.runtime.progress import note

LabelUse = Literal["ignored", "shown", "needed"]


class Input(Protocol):
    """A file, or what stands for one in messages."""

    name: str
    # Whether its first rows are all there is.
    is_short: bool

    def error(self, problem: str, line: int | None = None) -> SemError: ...


@dataclass(frozen=True)
class Fields:
    """The names that the user gave to the fields, if any."""

    id: str | None = None
    label: str | None = None
    group: str | None = None
    text: str | None = None


@dataclass(frozen=True)
class ReadOptions:
    encoding: str = "utf-8"
    unit: str | None = None
    fields: Fields = field(default_factory=Fields)
    # Pipes whose head the caller has looked at, and which cannot be opened again.
    opened: dict[str, Source] = field(default_factory=dict)
    chunk_bytes: int = CHUNK_BYTES
    # Whether the file being read was found in a folder.
    in_folder: bool = False
    # Whether a treebank is to give its own tokens, and not the text as it was written.
    pretokenized: bool = False
    # A doubt about which field is the label is passed over, noted or an error.
    labels: LabelUse = "shown"
    # Whether `unit` is the command's choice and not the user's, and so says nothing of the format.
    is_unit_implied: bool = False
    _noted: set[str] = field(default_factory=set)

    def for_a_folder(self) -> "ReadOptions":
        """The options for a file that was found in a folder, which is one document by default."""
        return replace(self, in_folder=True, unit=self.unit or "file")

    def unnoted(self) -> "ReadOptions":
        """The options for a look ahead, whose notes are still to be given."""
        return replace(self, _noted=set())

    def open(self, path: str) -> Source:
        return self.opened.pop(path, None) or Source(path, self.encoding)

    def note(self, source: Input, message: str) -> None:
        """Say it of the first file only, since a folder may hold thousands alike."""
        if message not in self._noted:
            self._noted.add(message)
            note(f"{source.name}: {message}")
