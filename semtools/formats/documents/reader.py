"""Reading documents from files, folders and pipes, whatever their format."""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice

from semtools.corpus import Corpus, TextBatch
from semtools.formats.detection import document_reader
from semtools.formats.documents.batches import row_batches
from semtools.formats.documents.excerpts import spread_excerpts
from semtools.formats.documents.folders import DocumentFile, refuse_splits_as_classes
from semtools.formats.documents.options import ReadOptions
from semtools.formats.documents.plain import Origin, merge_small
from semtools.formats.documents.tokenized import tokenized_batches, tokenized_settings
from semtools.formats.streams.sources import STANDARD_INPUT, Source
from semtools.runtime.progress import Listener, listening, task
from semtools.settings import TEXT_KEYS, Settings, describe, differences


def read_corpus(files: Sequence[DocumentFile], reading: ReadOptions) -> Corpus:
    if reading.labels == "needed":
        refuse_splits_as_classes(files)
    first = reading.open(files[0].path)
    tokenized = tokenized_settings(first)

    by_place = {False: reading, True: reading.for_a_folder()}

    def batches() -> Iterator[TextBatch]:
        is_sized = all(file.path != STANDARD_INPUT for file in files)
        by_file = len(files) > 50
        total = len(files) if by_file else sum(os.path.getsize(f.path) for f in files if is_sized)
        with task("reading", total or None) as advance:
            others = (reading.open(file.path) for file in files[1:])
            for source, (_, origin, in_folder) in zip(chain([first], others), files, strict=True):
                with source:
                    done = 0
                    for batch in _batches(source, origin, by_place[in_folder], tokenized):
                        yield batch
                        if not by_file:
                            advance(source.bytes_read - done)
                            done = source.bytes_read
                    advance(by_file)

    if tokenized:
        whole_files = tokenized.pop("unit", None) == "file"
    else:
        whole_files = by_place[files[0].in_folder].unit == "file"
    merged = merge_small(batches(), reading.chunk_bytes // 2)
    return Corpus(merged, tokenized, whole_files, partial(spread_excerpts, files, reading))


def lack_labels(files: Sequence[DocumentFile], reading: ReadOptions) -> bool:
    """Whether no file's first documents have one. A pipe, which cannot be read twice, may."""

    def has_label(file: DocumentFile) -> bool:
        if file.origin.label or not os.path.isfile(file.path):
            return True
        own = reading.for_a_folder() if file.in_folder else reading
        with Source(file.path, reading.encoding) as source, listening(Listener()):
            batches = document_reader(source, own)(source, file.origin, own.unnoted())
            return any(any(batch.documents.labels) for batch in islice(batches, 1))

    return not any(map(has_label, files))


def _batches(
    source: Source,
    origin: Origin,
    reading: ReadOptions,
    tokenized: Settings | None,
) -> Iterator[TextBatch]:
    read, own = document_reader(source, reading), tokenized_settings(source)
    if own != tokenized and differences(own or {}, tokenized or {}, TEXT_KEYS):
        ways = (f"tokenised with {describe(s, s)}" if s else "raw text" for s in (own, tokenized))
        raise source.error("this is {} and the first input is {}; give one kind".format(*ways))
    return read(source, origin, reading)


def read_tokens(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    settings = tokenized_settings(source) or {}
    # We wrote it, whatever the raw text was in.
    source.use_encoding(None)
    return tokenized_batches(source, settings)


def read_html_lists(files: Sequence[DocumentFile], reading: ReadOptions) -> Corpus:
    """Every item of every list as a document, with the list as its group."""
    from semtools.formats.documents.html import page_lists

    def items() -> Iterator[tuple[str, str, str, str]]:
        for path, origin, _ in files:
            with reading.open(path) as source:
                document_reader(source, reading)
                if tokenized_settings(source) or "<" not in source.opening:
                    raise source.error(
                        "--context html needs raw HTML pages; give the pages themselves"
                    )
                for number, texts in enumerate(page_lists(source)):
                    yield from (("", "", f"{origin.name}:{number}", text) for text in texts)

    return Corpus(row_batches(items(), Origin("", "")))
