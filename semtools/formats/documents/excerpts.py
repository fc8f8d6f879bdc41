"""Short pieces of text from all over the input, by which to tell its language."""

import os
from collections.abc import Sequence
from itertools import groupby, islice

import numpy as np
import webencodings

from semtools.formats.detection import document_reader, is_plain
from semtools.formats.documents.folders import DocumentFile
from semtools.formats.documents.options import ReadOptions
from semtools.formats.streams.sources import STANDARD_INPUT, Source, find_encoding
from semtools.text.identification import EXCERPT_BYTES, EXCERPTS, excerpts_of

_BYTE_ORDER_MARKS = (b"\xff\xfe", b"\xfe\xff")


def spread_excerpts(files: Sequence[DocumentFile], reading: ReadOptions) -> list[str]:
    """Evenly spaced over the files' bytes; none if only the input's opening can be seen."""
    if not all(file.path != STANDARD_INPUT and os.path.isfile(file.path) for file in files):
        return []
    edges = np.cumsum([0, *(os.path.getsize(file.path) for file in files)])
    places = edges[-1] * np.arange(1, 2 * EXCERPTS, 2) // (2 * EXCERPTS)
    excerpts = []
    for number, own in groupby(places, lambda place: edges.searchsorted(place, "right") - 1):
        path, origin, in_folder = files[number]
        options = reading.for_a_folder() if in_folder else reading
        offsets = [int(place - edges[number]) for place in own]
        with Source(path, reading.encoding) as source:
            if is_plain(source, options) and (found := _at_offsets(source, offsets)):
                excerpts += found
            elif len(files) == 1:
                return []
            else:
                for batch in islice(document_reader(source, options)(source, origin, options), 1):
                    excerpts += excerpts_of(batch.text, len(offsets))
    return excerpts


def _at_offsets(source: Source, offsets: list[int]) -> list[str]:
    """Empty unless the file's own bytes are its text, as they are not if it is compressed."""
    with open(source.path, "rb") as file:
        start = file.read(EXCERPT_BYTES)
        if not source.head.startswith(start):
            return []
        mark = start[:2] if start.startswith(_BYTE_ORDER_MARKS) else b""
        last = max(os.path.getsize(source.path) - EXCERPT_BYTES, 0)
        # UTF-16 has its characters at even offsets.
        pieces = (os.pread(file.fileno(), EXCERPT_BYTES, min(at, last) // 2 * 2) for at in offsets)
        encoding = find_encoding(source.encoding or "utf-8")
        return [webencodings.decode(mark + piece, encoding)[0] for piece in pieces]
