"""Subtitles in SubRip, WebVTT, SBV, SubStation Alpha and MicroDVD: what is said, a cue a line."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from semtools.corpus import TextBatch
from semtools.formats.documents.options import ReadOptions
from semtools.formats.documents.plain import Origin, plain_batches
from semtools.formats.streams.sources import Source

# The lines after a cue's times, up to a blank line or the number or times of the next cue.
_CUE = re.compile(
    rb"-->[ \t]*\d+:\d.*(?:\n (?=\n.*<c>))?"
    rb"((?:\n(?![ \t]*(?:\d+[ \t]*\n)?\d+:\d[\d:., ]*-->).*\S.*)*)"
)
_SBV_TIMES = re.compile(rb"(?m)^([\d:]+\.\d+),(?=[\d:]+\.\d+$)")
_DIALOGUE = re.compile(
    # MicroDVD may give the frame rate as its first line.
    rb"(?m)^(?:Dialogue:(?:[^,\n]*,){9}|(?!\{[01]\}\{[01]\}[\d.]+$)\{\d+\}\{\d*\})(.*)"
)
# YouTube's automatic captions time each word, and show each line in two or three cues.
_ROLLING = re.compile(r"\d><c[.>]")
_STYLE = re.compile(rb"</?[a-zA-Z\d][^<>\n]{0,200}>|\{(?:\\|[a-zA-Z]:)[^{}\n]{0,500}\}")
_LONGEST_CUE = 1 << 16


def read_cues(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    def texts() -> Iterator[bytes]:
        for block in _whole_cues(source.blocks()):
            if cues := _CUE.findall(block if has_arrows else _SBV_TIMES.sub(rb"\1 --> ", block)):
                yield b"\n".join([cue.strip().replace(b"\n", b"\r") for cue in cues]) + b"\n"

    has_arrows = "-->" in source.opening
    if not _ROLLING.search(source.opening):
        return _batches(texts(), origin, reading)
    lines = (line.strip() for text in texts() for line in _STYLE.sub(b"", text).splitlines())
    return _batches((line + b"\n" for line, _ in groupby(filter(None, lines))), origin, reading)


def read_lines(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    texts = (b"\n".join([*_DIALOGUE.findall(block), b""]) for block in source.blocks())
    return _batches((re.sub(rb"\\[Nnh]|\|", b" ", text) for text in texts), origin, reading)


def _whole_cues(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """The text again, cut before the last cue of each block, which may go on in the next."""
    held = b""
    for block in blocks:
        text = held + block
        cut = text.rfind(b"\n\n", -_LONGEST_CUE) + 1 or len(text)
        yield text[:cut]
        held = text[cut:]
    yield held


def _batches(texts: Iterable[bytes], origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    plain = (_STYLE.sub(b"", text) if b"<" in text or b"{" in text else text for text in texts)
    return plain_batches(plain, origin, "file" if reading.unit == "file" else "line")
