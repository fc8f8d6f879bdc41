"""fastText's lines, in which any word that starts with `__label__` is a label."""

import re
from collections.abc import Iterator

from semtools.corpus import TextBatch
from semtools.formats.documents.batches import LABEL_MARK, row_batches, several_labels
from semtools.formats.documents.options import ReadOptions
from semtools.formats.documents.plain import Origin
from semtools.formats.streams.sources import Source

# The look-behind comes last, so that the search can skip from mark to mark.
_LABEL = re.compile(rf"{LABEL_MARK}(?<!\S{LABEL_MARK})(\S*)\s*")


def read_fasttext(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    def rows() -> Iterator[tuple[str, str, str, str]]:
        for line in source.lines():
            if line and not line.isspace():
                pieces = _LABEL.split(line)
                yield "", several_labels(pieces[1::2]), "", "".join(pieces[::2])

    return row_batches(rows(), origin)
