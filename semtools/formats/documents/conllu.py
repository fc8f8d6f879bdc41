"""CoNLL-U treebanks: a sentence is a document, and `# newdoc` names its group."""

import re
from collections.abc import Iterator
from itertools import chain

from semtools.corpus import TextBatch
from semtools.formats.documents.batches import row_batches
from semtools.formats.documents.options import ReadOptions
from semtools.formats.documents.plain import Origin
from semtools.formats.streams.records import column_name
from semtools.formats.streams.sources import Source

# A word's number, a range such as 3-4 for a word as it was written, or an empty node such as 8.1.
_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")


def read_conllu(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    field = column_name(reading.fields.text or "form")
    if field not in ("form", "lemma"):
        raise source.error("CoNLL-U has no such text; use --text-field form or lemma")
    return row_batches(_sentences(source, origin, field == "lemma", reading.pretokenized), origin)


def _sentences(
    source: Source, origin: Origin, lemmas: bool, pretokenized: bool
) -> Iterator[tuple[str, str, str, str]]:
    words: list[str] = []
    name, group, number, covered = "", "", 1, 0
    for line, text in enumerate(chain(source.lines(), [""]), 1):
        cells = text.split("\t")
        if text.startswith("#"):
            key, _, value = (part.strip() for part in text[1:].partition("="))
            name = value if key == "sent_id" else name
            group = (value or f"{origin.prefix}{number}") if key.startswith("newdoc") else group
        elif not text.strip():
            if words:
                yield name, "", group, "".join(words)
                words, name, number, covered = [], "", number + 1, 0
        elif len(cells) < 10 or not (place := _ID.fullmatch(cells[0])):
            raise source.error("not a CoNLL-U row of ten cells; mend it", line)
        elif lemmas or pretokenized:
            if not place[2]:
                word = cells[2] if lemmas and cells[2] != "_" else cells[1]
                words.append((word.replace(" ", "_") if pretokenized else word) + " ")
        elif place[2] != "." and int(place[1]) > covered:
            # A range hides its parts.
            covered = int(place[3] or 0)
            words.append(cells[1] + ("" if "SpaceAfter=No" in cells[9] else " "))
