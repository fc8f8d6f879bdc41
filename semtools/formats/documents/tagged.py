"""Text with tags that need not be XML: WikiExtractor's around lines, a tagger's after words."""

import html
import re
from collections.abc import Iterable, Iterator

from semtools.corpus import TextBatch
from semtools.formats.documents.batches import Head, record_keys, running_batches
from semtools.formats.documents.options import ReadOptions
from semtools.formats.documents.plain import Origin, plain_batches
from semtools.formats.streams.records import clean
from semtools.formats.streams.sources import Source

_ATTRIBUTE = re.compile(r"""\s([\w:.-]+)=(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_PART_OF_SPEECH = re.compile(rb"(?<=\S)[/_][^\s/_]++(?!\S)")


def read_tagged_words(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    """`The/DT cat/NN`, or `The_DT cat_NN`."""
    reading.note(source, "leaving out the words' tags; --pretokenized keeps them")
    blocks = (_PART_OF_SPEECH.sub(b"", block) for block in source.blocks())
    return plain_batches(blocks, origin, reading.unit or "line")


def read_wikiextractor(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    """An article is a document. Its first line is its title, and the others are paragraphs."""
    blocks = (block.replace(b"</doc>", b"") for block in source.blocks())
    parts = tagged_parts(source, origin, reading, "doc", blocks)
    return running_batches(parts, origin, reading.unit)


def tagged_parts(
    source: Source,
    origin: Origin,
    reading: ReadOptions,
    tag: str,
    blocks: Iterable[bytes],
) -> Iterator[Head | bytes]:
    """A head for each line that opens the tag, and the lines between."""
    if not tag:
        yield Head(origin.name)
        yield from blocks
        return
    opening_tag = re.compile(rb"\n<%s((?: [^\n]*)?)>[ \t]*(?=\n)" % tag.encode())
    sample = list(map(_attributes, opening_tag.findall(b"\n" + source.opening.encode())))
    keys = record_keys(source, origin, reading, [{**own, "text": ""} for own in sample or [{}]])
    number = 0
    for block in blocks:
        before, *rest = opening_tag.split(b"\n" + block)
        text = before[1:]
        if not number and text.strip():
            number += 1
            yield Head(f"{origin.prefix}1")
        if number:
            yield text
        for attributes, lines in zip(map(_attributes, rest[::2]), rest[1::2], strict=True):
            number += 1
            name, label, group = (attributes.get(key, "") for key in keys[:3])
            yield Head(name or f"{origin.prefix}{number}", label, group)
            yield lines[1:]


def _attributes(text: bytes) -> dict[str, str]:
    return {
        name.removeprefix("xml:"): clean(html.unescape("".join(values)))
        for name, *values in _ATTRIBUTE.findall(text.decode())
    }
