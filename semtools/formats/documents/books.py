"""Plain text as books and PDFs give it: inside boilerplate, wrapped, and hyphenated."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple

_START = re.compile(
    rb"\*{3} ?START OF TH(?:E|IS) PROJECT GUTENBERG(?:[^*]{0,300}\*{3}|[^\n]{0,300})\s*"
)
_END = re.compile(
    rb"\*{3} ?END OF TH(?:E|IS) PROJECT GUTENBERG|End of (?:the |this )?Project Gutenberg"
)
_LONGEST_MARK = 400

_WIDTHS = range(30, 133)
_LINES_EXAMINED = 500
# A line is full if the next word would have taken it past this share of the width.
_FULL = 0.85
_SENTENCE_END = "[.!?…][\"'”’»)]?"

_LINE_END_HYPHEN = re.compile(
    rb"(?:-|\xc2\xad|\xe2\x80\x90)[ \t]{0,3}\n[ \t\f]{0,20}(?=[a-z\xc3-\xd5])"
)
_LAST_WORD, _FIRST_WORD = re.compile(r"(?<![\w-])[^\W\d_]{2,}\Z"), re.compile(r"[^\W\d_]{2,}")
_LONGEST_HALF = 40
_NEARBY_BYTES = 20_000


def without_boilerplate(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Of Project Gutenberg's books, what lies between START and END lines; other text whole."""
    chunks = iter(chunks)
    first = next(chunks, b"")
    chunks = chain([first], chunks)
    if b"gutenberg" not in first[:1000].lower() or not _START.search(first):
        yield from chunks
        return
    held, is_inside = b"", False
    for chunk in chunks:
        held += chunk
        while mark := (_END if is_inside else _START).search(held):
            if is_inside:
                yield held[: mark.start()] + b"\n\n"
            held, is_inside = held[mark.end() :], not is_inside
        # The end of the chunk may be the start of a mark.
        cut = _character_start(held, max(len(held) - _LONGEST_MARK, 0))
        if is_inside:
            yield held[:cut]
        held = held[cut:]
    if is_inside:
        yield held


def _character_start(text: bytes, at: int) -> int:
    while at and text[at] & 0xC0 == 0x80:
        at -= 1
    return at


class Wrapping(NamedTuple):
    """How prose was broken into lines."""

    width: int
    is_double_spaced: bool
    marks_paragraphs: bool

    def with_blank_lines(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """The text with blank lines between its paragraphs, and nowhere else."""
        short_line = re.compile(rf"(\n.{{0,{int(_FULL * self.width)}}}{_SENTENCE_END}) *(?=\n)")
        for chunk in _cut_at_spaces(chunks):
            if self.is_double_spaced:
                chunk = chunk.replace(b"\n\n", b"\n")
            yield (
                chunk if self.marks_paragraphs else short_line.sub("\\1\n", chunk.decode()).encode()
            )


def wrapping_of(opening: str) -> Wrapping | None:
    """None unless most lines are full and break off in mid-sentence, as wrapped prose does."""
    lines = [line.rstrip() for line in opening.split("\n", _LINES_EXAMINED)[:_LINES_EXAMINED]]
    is_double_spaced = not any(line and following for line, following in pairwise(lines))
    if is_double_spaced:
        lines = "\n".join(lines).replace("\n\n", "\n").split("\n")
    pairs = [(line, after.split()[0]) for line, after in pairwise(lines) if line and after]
    lengths = sorted(len(line) for line, _ in pairs)
    width = lengths[9 * len(lengths) // 10] if pairs else 0
    if width not in _WIDTHS:
        return None
    ends_sentence = re.compile(rf"{_SENTENCE_END}\Z").search
    next_words = [
        word
        for line, word in pairs
        if len(line) + 1 + len(word) > _FULL * width and not ends_sentence(line)
    ]
    run_on = sum(word[0].isalpha() and not word[0].isupper() for word in next_words)
    sentences = len(re.findall(rf"[^\W\d]{_SENTENCE_END}(?:\s|\Z)", "\n".join(lines)))
    is_prose = 10 * sentences >= len(pairs) and any(map(ends_sentence, lines))
    if is_prose and 2 * len(next_words) > len(pairs) and run_on >= max(len(next_words) / 2, 2):
        blank_lines = sum(not line for line in lines[:-1])
        return Wrapping(width, is_double_spaced, 50 * blank_lines >= len(lines))
    return None


def without_line_end_hyphens(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The text with `öğren-` and `cilerin` as one word again."""
    for chunk in _cut_at_spaces(chunks):
        yield _LINE_END_HYPHEN.sub(_rejoined, chunk) if _may_be_hyphenated(chunk) else chunk


def _may_be_hyphenated(chunk: bytes) -> bool:
    """Far quicker than the full pattern, which most files never match."""
    return any(hyphen in chunk for hyphen in (b"-\n", b"- \n", b"\xad\n", b"\x90\n"))


def _rejoined(hyphen: re.Match[bytes]) -> bytes:
    """Nothing; or a hyphen, where the text nearby shows a compound such as `well-known`."""
    text, (start, stop) = hyphen.string, hyphen.span()
    before = _LAST_WORD.search(text[max(start - _LONGEST_HALF, 0) : start].decode(errors="ignore"))
    after = _FIRST_WORD.match(text[stop : stop + _LONGEST_HALF].decode(errors="ignore"))
    if not (before and after and after[0][0].islower()):
        return hyphen[0]
    first, second = before[0].encode(), after[0].encode()
    nearby = text[max(start - _NEARBY_BYTES, 0) : stop + _NEARBY_BYTES]
    if hyphen[0].startswith(b"\xc2\xad") or first + second in nearby:
        return b""
    are_words = all(len(half) > 2 and b" %s " % half in nearby for half in (second, first))
    return b"-" if are_words or b"%s-%s" % (first, second) in nearby else b""


def _cut_at_spaces(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The same text, cut inside lines where it can be, so that no line break is near a cut."""
    held = b""
    for chunk in chunks:
        chunk = held + chunk
        cut = chunk.rfind(b" ", -_LONGEST_MARK)
        chunk, held = (chunk[:cut], chunk[cut:]) if cut >= 0 else (chunk, b"")
        yield chunk
    yield held
