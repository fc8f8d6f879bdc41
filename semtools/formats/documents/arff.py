"""Documents in Weka's ARFF: a string attribute is the text, and the class is the label."""

from collections.abc import Iterator
from dataclasses import replace

from semtools.corpus import TextBatch
from semtools.formats.documents.batches import Record, record_batches
from semtools.formats.documents.options import ReadOptions
from semtools.formats.documents.plain import Origin
from semtools.formats.streams.sources import Source
from semtools.formats.tables.arff import (
    MISSING,
    class_place,
    read_attributes,
    read_data,
    row_cells,
    unquoted,
)


def read_arff(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    lines = enumerate(source.lines(), 1)
    attributes = read_attributes(source, lines)
    strings = [attribute.name for attribute in attributes if attribute.type == "text"]
    label_at, fields = class_place(attributes), reading.fields
    if label_at is not None and not fields.label:
        fields = replace(fields, label=attributes[label_at].name)
    if len(strings) == 1 and not fields.text:
        fields = replace(fields, text=strings[0])
    # A sparse row leaves out each first nominal value.
    blank = {attribute.name: next(iter(attribute.values), "") for attribute in attributes}

    def records() -> Iterator[Record]:
        for line, _, tokens in read_data(source, lines):
            record = dict(blank)
            try:
                for at, token in row_cells(tokens, len(attributes)).items():
                    record[attributes[at].name] = "" if token == MISSING else unquoted(token)
            except (ValueError, IndexError):
                raise source.error(
                    "this row does not match the attributes; mend it", line
                ) from None
            yield line, record

    return record_batches(source, origin, replace(reading, fields=fields), records())
