"""Plain text as books and PDFs give it: inside boilerplate, wrapped, and hyphenated."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from semtools.runtime.progress import note

_START = re.compile(
    rb"\*{3} ?START OF TH(?:E|IS) PROJECT GUTENBERG(?:[^*]{0,300}\*{3}|[^\n]{0,300})\s*"
)
_END = re.compile(
    rb"\*{3} ?END OF TH(?:E|IS) PROJECT GUTENBERG|End of (?:the |this )?Project Gutenberg"
)
_LONGEST_MARK = 400

_WIDTHS = range(30, 133)
_LINES_EXAMINED, _MANY_LINES = 500, 10
# A line is full if the next word would have taken it past this share of the width.
_FULL = 0.85
_SENTENCE_END = "[.!?…][\"'”’»)]?"

# A hyphen, a soft hyphen or U+2010, at a line's end and before what may be a small letter.
_LINE_END_HYPHEN = re.compile(rb"(?:-|\xc2\xad|\xe2\x80\x90) ?\n[ \t\f]{0,20}(?=[a-z\xc3-\xd5])")
_HYPHEN_AND_LINE_FEED = re.compile(rb"\n(?:(?<=[-\xad\x90]\n)|(?<=[-\xad\x90] \n))")
_HYPHEN_WIDTH_BY_LAST_BYTE = np.zeros(256, np.int8)
_HYPHEN_WIDTH_BY_LAST_BYTE[list(b"-\xad\x90")] = 1, 2, 3
_MOST_CHANCE_COMPOUNDS = 2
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
    note("leaving out Project Gutenberg's header and licence")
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
    """None unless many lines break off in mid-sentence, and are full or stand in paragraphs."""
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
    unfinished = [(line, word) for line, word in pairs if not ends_sentence(line)]
    next_words = [word for line, word in unfinished if len(line) + 1 + len(word) > _FULL * width]
    # A few short documents can be alike in length by chance, so of few lines all must be full.
    are_full = 2 * len(next_words) > len(pairs) and (
        len(pairs) >= _MANY_LINES or len(next_words) == len(unfinished)
    )
    run_on = sum(word[0].isalpha() and not word[0].isupper() for word in next_words)
    sentences = len(re.findall(rf"[^\W\d]{_SENTENCE_END}(?:\s|\Z)", "\n".join(lines)))
    is_prose = 10 * sentences >= len(pairs) and any(map(ends_sentence, lines))
    if is_prose and are_full and run_on >= max(len(next_words) / 2, 2):
        blank_lines = sum(not line for line in lines[:-1])
        return Wrapping(width, is_double_spaced, 50 * blank_lines >= len(lines))
    is_ragged = is_prose and _are_ragged_paragraphs(lines, unfinished, len(pairs))
    return Wrapping(width, is_double_spaced, True) if is_ragged else None


def _are_ragged_paragraphs(lines: list[str], unfinished: list[tuple[str, str]], pairs: int) -> bool:
    """Whether lines of any length run on in small letters, but seldom after a blank line.

    Text that is taken from a web page keeps such breaks, since the page's markup filled the lines.
    """
    firsts = [line.split()[0] for blank, line in pairwise(lines) if line and not blank]
    run_on = sum(_runs_on(word) for _, word in unfinished)
    are_paragraphs = len(firsts) >= _MANY_LINES and 5 * sum(map(_runs_on, firsts)) < len(firsts)
    return are_paragraphs and 3 * run_on > pairs >= _MANY_LINES


def _runs_on(first_word: str) -> bool:
    """`a)` begins an item of a list."""
    return first_word[0].islower() and first_word[1:2] != ")"


def without_line_end_hyphens(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The text with `öğren-` and `cilerin` as one word again."""
    for chunk in _cut_at_spaces(chunks):
        # Most small files have no such hyphen, and numpy takes longer to start than a search.
        if len(chunk) < _NEARBY_BYTES and not _HYPHEN_AND_LINE_FEED.search(chunk):
            yield chunk
            continue
        found = (_LINE_END_HYPHEN.match(chunk, start) for start in _possible_hyphens(chunk))
        hyphens = [(hyphen, halves) for hyphen in found if hyphen and (halves := _halves(hyphen))]
        signs = [_sign_of_compound(hyphen, *halves) for hyphen, halves in hyphens]
        # Some books break lines only at the hyphens that compounds have anyway.
        keeps_unknown = sum(signs) > _MOST_CHANCE_COMPOUNDS
        pieces, done = [], 0
        for (hyphen, _), sign in zip(hyphens, signs, strict=True):
            pieces += [
                chunk[done : hyphen.start()],
                b"-" if sign > 0 or (keeps_unknown and not sign) else b"",
            ]
            done = hyphen.end()
        yield b"".join([*pieces, chunk[done:]])


def _possible_hyphens(chunk: bytes) -> list[int]:
    """Where a hyphen that ends a line may start. Unlike a pattern, numpy lets other threads run."""
    text = np.frombuffer(chunk, np.uint8)
    ends = np.flatnonzero(text == ord("\n"))
    ends -= text[ends - 1] == ord(" ")
    widths = _HYPHEN_WIDTH_BY_LAST_BYTE[text.take(ends - 1, mode="clip")]
    return (ends - widths)[widths > 0].tolist()


def _halves(hyphen: re.Match[bytes]) -> tuple[bytes, bytes] | None:
    """The letters on either side, unless the hyphen is a dash or a capital follows it."""
    text, (start, stop) = hyphen.string, hyphen.span()
    before = _LAST_WORD.search(text[max(start - _LONGEST_HALF, 0) : start].decode(errors="ignore"))
    after = _FIRST_WORD.match(text[stop : stop + _LONGEST_HALF].decode(errors="ignore"))
    if before and after and after[0][0].islower():
        return before[0].encode(), after[0].encode()
    return None


def _sign_of_compound(hyphen: re.Match[bytes], first: bytes, second: bytes) -> int:
    """1 if the text nearby shows a compound such as `well-known`, -1 if one word, and else 0."""
    start, stop = max(hyphen.start() - _NEARBY_BYTES, 0), hyphen.end() + _NEARBY_BYTES

    def is_nearby(spelling: bytes) -> bool:
        return hyphen.string.find(spelling, start, stop) >= 0

    if hyphen[0].startswith(b"\xc2\xad") or is_nearby(first + second):
        return -1
    are_words = all(len(half) > 2 and is_nearby(b" %s " % half) for half in (second, first))
    return int(are_words or is_nearby(b"%s-%s" % (first, second)))


def _cut_at_spaces(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The same text, cut inside lines where it can be, so that no line break is near a cut."""
    held = b""
    for chunk in filter(None, chunks):
        cut = held.rfind(b" ", -_LONGEST_MARK)
        if held:
            yield held[:cut] if cut >= 0 else held
        held = held[cut:] + chunk if cut >= 0 else chunk
    yield held
