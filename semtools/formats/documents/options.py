"""What a user may say about how documents are read."""

from dataclasses import dataclass, field

from semtools.formats.column_names import GROUP, LABEL
from semtools.formats.streams.records import column_name
from semtools.formats.streams.sources import CHUNK_BYTES, Source
from semtools.runtime.progress import some

_USUAL_NAMES = {
    "id": ("id",),
    "label": tuple(name for name in LABEL if name != "cluster"),
    "group": GROUP,
    "text": ("text", "metin"),
}


@dataclass(frozen=True)
class Fields:
    """The names that the user gave to the fields, if any."""

    id: str | None = None
    label: str | None = None
    group: str | None = None
    text: str | None = None

    def names(self, role: str) -> tuple[str, ...]:
        given = getattr(self, role)
        return (column_name(given),) if given else _USUAL_NAMES[role]

    def places(self, source: Source, header: list[str], line: int) -> list[int | None]:
        """Where the id, label, group and text are among these field names."""
        names, places = list(map(column_name, header)), []
        for role in _USUAL_NAMES:
            name = next((name for name in self.names(role) if name in names), None)
            if name is None and (role == "text" or getattr(self, role)):
                raise source.error(
                    f"no field is called '{getattr(self, role) or role}' among {some(header, 6)}; "
                    f"add a header or name one with --{role}-field",
                    line,
                )
            if name and names.count(name) > 1:
                raise source.error(f"two fields are called '{name}'; rename one", line)
            places.append(None if name is None else names.index(name))
        return places


@dataclass(frozen=True)
class ReadOptions:
    """How to read documents."""

    encoding: str = "utf-8"
    unit: str | None = None
    fields: Fields = field(default_factory=Fields)
    # Pipes whose head the caller has looked at, and which cannot be opened again.
    opened: dict[str, Source] = field(default_factory=dict)
    chunk_bytes: int = CHUNK_BYTES
    # Whether the file being read was found in a folder.
    in_folder: bool = False

    def open(self, path: str) -> Source:
        return self.opened.pop(path, None) or Source(path, self.encoding)
