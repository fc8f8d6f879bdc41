"""Reading documents from files, folders and pipes, whatever their format."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

from semtools.corpus import Corpus, TextBatch
from semtools.formats.documents.folders import DocumentFile
from semtools.formats.documents.html import is_html, page_blocks, page_lists
from semtools.formats.documents.plain import (
    Document,
    Origin,
    document_batches,
    merge_small,
    plain_batches,
)
from semtools.formats.documents.structured import Fields, structured_documents
from semtools.formats.documents.tokenized import tokenized_batches, tokenized_settings
from semtools.formats.streams.header import declared_kind
from semtools.formats.streams.sources import CHUNK_BYTES, STANDARD_INPUT, Source
from semtools.runtime.progress import task
from semtools.settings import TEXT_KEYS, Settings, describe, differences

_NOT_TEXT = {
    b"PK\x03\x04": "an NPZ table, a zip or an Office file",
    b"%PDF-": "a PDF",
    b"{\\rtf": "RTF",
    b"\xd0\xcf\x11\xe0": "an Office file",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}
_VECTORS = re.compile(r"(\d+ \d+ *\n)?(\S+( -?\d+\.\d+(e-?\d+)?){5,}+ ?\n){2}")
_MAGIC = re.compile(b"|".join(map(re.escape, _NOT_TEXT)))


@dataclass(frozen=True)
class ReadOptions:
    """How to read documents."""

    encoding: str = "utf-8"
    unit: str | None = None
    fields: Fields = field(default_factory=Fields)
    # Pipes whose head the caller has looked at, and which cannot be opened again.
    opened: dict[str, Source] = field(default_factory=dict)
    chunk_bytes: int = CHUNK_BYTES

    def open(self, path: str) -> Source:
        return self.opened.pop(path, None) or Source(path, self.encoding)


def read_corpus(files: Sequence[DocumentFile], reading: ReadOptions) -> Corpus:
    first = reading.open(files[0].path)
    tokenized = _tokenized(first)

    def batches() -> Iterator[TextBatch]:
        is_sized = all(file.path != STANDARD_INPUT for file in files)
        by_file = len(files) > 50
        total = len(files) if by_file else sum(os.path.getsize(f.path) for f in files if is_sized)
        with task("reading", total or None) as advance:
            others = (reading.open(file.path) for file in files[1:])
            for source, (_, origin, in_folder) in zip(chain([first], others), files, strict=True):
                with source:
                    done = 0
                    for batch in _batches(source, origin, reading, in_folder, tokenized):
                        yield batch
                        if not by_file:
                            advance(source.bytes_read - done)
                            done = source.bytes_read
                    advance(by_file)

    if tokenized:
        whole_files = tokenized.pop("unit", None) == "file"
    else:
        whole_files = reading.unit == "file" or (files[0].in_folder and reading.unit is None)
    return Corpus(merge_small(batches(), reading.chunk_bytes // 2), tokenized, whole_files)


def _tokenized(source: Source) -> dict[str, str] | None:
    is_candidate = "tokens[" in source.opening[:40]
    return tokenized_settings(source.opening.partition("\n")[0]) if is_candidate else None


def _batches(
    source: Source,
    origin: Origin,
    reading: ReadOptions,
    in_folder: bool,
    tokenized: Settings | None,
) -> Iterator[TextBatch]:
    _refuse_other_kinds(source)
    own = _tokenized(source)
    if own != tokenized and differences(own or {}, tokenized or {}, TEXT_KEYS):
        ways = (f"tokenised with {describe(s, s)}" if s else "raw text" for s in (own, tokenized))
        raise source.error("this is {} and the first input is {}; give one kind".format(*ways))
    if own:
        # We wrote it, whatever the raw text was in.
        source.forget_encoding()
        return tokenized_batches(source, own)
    if is_html(source):
        text = ("\n" if reading.unit == "line" else "\n\n").join(page_blocks(source))
        return plain_batches([text.encode()], origin, reading.unit or "file")
    if documents := structured_documents(source, origin, reading.fields):
        return document_batches(documents)
    unit = reading.unit or ("file" if in_folder else "line")
    return plain_batches(source.text(reading.chunk_bytes), origin, unit)


def _refuse_other_kinds(source: Source) -> None:
    if magic := _MAGIC.match(source.head):
        raise source.error(
            f"this is {_NOT_TEXT[magic[0]]}, not text; give documents, or move it away"
        )
    if _VECTORS.match(source.opening):
        raise source.error("these are word vectors, not text; give documents")
    if kind := declared_kind(source.opening):
        raise source.error(f"this is a table of kind '{kind}', not text; give documents")


def read_html_lists(files: Sequence[DocumentFile], reading: ReadOptions) -> Corpus:
    """Every item of every list as a document, with the list as its group."""

    def items() -> Iterator[Document]:
        for path, origin, _ in files:
            with reading.open(path) as source:
                _refuse_other_kinds(source)
                if _tokenized(source) or "<" not in source.opening:
                    raise source.error(
                        "--context html needs raw HTML pages; give the pages themselves"
                    )
                for number, texts in enumerate(page_lists(source)):
                    yield from (Document("", "", f"{origin.name}:{number}", text) for text in texts)

    return Corpus(document_batches(items()))
