"""Documents in Weka's ARFF: a string attribute is the text, and the class is the label."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from semtools.corpus import TextBatch
from semtools.formats.documents.batches import row_batches
from semtools.formats.documents.columns import find_places
from semtools.formats.documents.options import ReadOptions
from semtools.formats.documents.plain import Origin
from semtools.formats.streams.sources import Source
from semtools.formats.tables.arff_syntax import MISSING, class_place, open_arff, unquoted

_SAMPLE_ROWS = 200


def read_arff(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    attributes, blocks = open_arff(source)
    strings = [attribute.name for attribute in attributes if attribute.type == "text"]
    label_at, fields = class_place(attributes), reading.fields
    if label_at is not None and not fields.label:
        fields = replace(fields, label=attributes[label_at].name)
    if len(strings) == 1 and not fields.text:
        fields = replace(fields, text=strings[0])
    # A sparse row leaves out each first nominal value.
    blank = [next(iter(attribute.values), "") for attribute in attributes]

    def rows() -> Iterator[list[str]]:
        for block in blocks:
            owners = block.values.attributes
            cells = zip(owners.tolist(), block.tokens(np.arange(len(owners))), strict=True)
            for length in block.lengths.tolist():
                row = blank.copy()
                for at, token in islice(cells, length):
                    row[at] = "" if token == MISSING else unquoted(token)
                yield row

    sample = list(islice(rest := rows(), _SAMPLE_ROWS))
    names = [attribute.name for attribute in attributes]
    places = find_places(source, replace(reading, fields=fields), names, sample, bool(origin.label))
    return row_batches(chain(sample, rest), origin, places)
