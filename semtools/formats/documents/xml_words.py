"""XML with an element for each word, which would cost the parser two calls a word."""

import re
from collections.abc import Iterator

import numpy as np

from semtools.arrays import Array
from semtools.formats.documents.clitics import with_clitics_joined
from semtools.formats.documents.markup import under_one_root
from semtools.formats.documents.options import ReadOptions
from semtools.formats.streams.sources import Source
from semtools.kernels import inline, kernel

WORDS = frozenset(("w", "pc", "wf", "tok", "token"))
_WORD_END = re.compile(f"</(?:{'|'.join(WORDS)})>".encode())
_LEMMA = re.compile(rb"lemma[=>]|hw=")
_LINE_FEED, _SPACE, _OPEN, _CLOSE, _SLASH, _QUOTE, _APOSTROPHE = b"\n <>/\"'"
# The kernel compares up to seven bytes at once, as the digits of an integer in base 256.
_NAMES = tuple(int.from_bytes(name.encode()) for name in sorted(WORDS))
_LEMMA_IS, _HEADWORD_IS = int.from_bytes(b" lemma="), int.from_bytes(b" hw=")
_SIX_BYTES, _FOUR_BYTES = 256**6, 256**4


def wants_lemmas(reading: ReadOptions) -> bool:
    return (reading.fields.text or "").lower() == "lemma"


def xml_chunks(source: Source, reading: ReadOptions) -> Iterator[bytes]:
    """What to parse: the file, with the word or its lemma in place of each simple word element."""
    lacks_lemmas = lemmas = wants_lemmas(reading)
    for chunk in under_one_root(source.text()):
        lacks_lemmas = lacks_lemmas and not _LEMMA.search(chunk)
        if _WORD_END.search(chunk):
            bare = np.empty(len(chunk), np.uint8)
            chunk = bare[: _bare_words(np.frombuffer(chunk, np.uint8), int(lemmas), bare)].tobytes()
            if not (lemmas or reading.pretokenized):
                chunk = with_clitics_joined(chunk, b" \t\n")
        yield chunk
    if lacks_lemmas:
        reading.note(source, "it gives no lemmas, so its words are read; --stem lemma finds them")


@kernel
def _bare_words(xml: Array, lemmas: int, bare: Array) -> int:
    """The size of `bare`, once it holds the XML with spaces for the tags of simple words."""
    size = at = 0
    while at < len(xml):
        first, last, end = _word(xml, at, lemmas) if xml[at] == _OPEN else (0, 0, 0)
        if end:
            bare[size] = bare[size + 1 + last - first] = _SPACE
            for inner in range(first, last):
                bare[size + 1 + inner - first] = xml[inner]
            size, at = size + 2 + last - first, end
        else:
            bare[size] = xml[at]
            size, at = size + 1, at + 1
    return size


@inline
def _word(xml: Array, start: int, lemmas: int) -> tuple[int, int, int]:
    """Where the word starts and stops, and where its element ends; zeros if it is not simple.

    A simple one holds no other element, and has its opening tag on one line.
    """
    name, at = _name(xml, start + 1)
    if name not in _NAMES:
        return 0, 0, 0
    first = last = recent = 0
    while at < len(xml) and xml[at] != _CLOSE:
        if xml[at] == _QUOTE or xml[at] == _APOSTROPHE:
            value, at = at + 1, _next(xml, at + 1, xml[at], _LINE_FEED)
            if lemmas and (recent == _LEMMA_IS or recent % _FOUR_BYTES == _HEADWORD_IS):
                first, last = value, at
        if at == len(xml) or xml[at] == _LINE_FEED:
            return 0, 0, 0
        recent, at = recent % _SIX_BYTES * 256 + xml[at], at + 1
    stop = _next(xml, at, _OPEN, _OPEN)
    if stop + 1 >= len(xml) or xml[at - 1] == _SLASH:
        return 0, 0, 0
    closed, end = _name(xml, stop + 2)
    if xml[stop + 1] != _SLASH or closed != name or end == len(xml) or xml[end] != _CLOSE:
        return 0, 0, 0
    return (first, last, end + 1) if first < last else (at + 1, stop, end + 1)


@inline
def _name(xml: Array, at: int) -> tuple[int, int]:
    """A tag's name as an integer, and where it stops."""
    name = 0
    while at < len(xml) and xml[at] > _SPACE and xml[at] != _CLOSE and name < _SIX_BYTES:
        name, at = name * 256 + xml[at], at + 1
    return name, at


@inline
def _next(xml: Array, at: int, byte: int, or_byte: int) -> int:
    while at < len(xml) and xml[at] != byte and xml[at] != or_byte:
        at += 1
    return at
