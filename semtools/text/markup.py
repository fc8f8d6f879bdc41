"""What web text holds besides words: entities, tags, links and addresses."""

import html
import re
from typing import Any

import numpy as np

from semtools.arrays import Array
from semtools.kernels import inline, kernel, load_eight, trailing_zeros

LONGEST_TAG = 1000

# Text that passed through several web forms has `&amp;amp;uuml;`.
_ENTITY = re.compile(rb"&(?:amp;){0,4}(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z][a-zA-Z\d]{1,30});")
_COLOUR_CODE = re.compile(rb"\x1b\[[\d;]{0,30}[mK]")

_SPACE, _DOT, _SLASH, _COLON, _AT, _OPEN, _CLOSE, _EQUALS, _BANG, _QUOTE, _LINE_FEED = (
    b' ./:@<>=!"\n'
)
# A link leaves punctuation, so that no phrase is formed across it.
_LINK_FILL = ord("*")
_MAILBOX_MARKS = tuple(b"._-+%")
_HOST_MARKS = tuple(b"._-")
_CLOSING_MARKS = tuple(b".,;:!?)]'")
_WWW = int.from_bytes(b"www", "little")
_GENERIC_DOMAINS = tuple(
    int.from_bytes(domain, "little") for domain in (b"com", b"org", b"net", b"gov", b"edu")
)
_EACH_BYTE = 0x0101010101010101


def unescaped(text: bytes) -> bytes:
    """The text with `&uuml;` and its like as characters, and without a terminal's colour codes."""
    text = _COLOUR_CODE.sub(b"", text) if b"\x1b" in text else text
    # `find` reaches an ampersand seven times as quickly as the pattern's own search does.
    pieces: list[bytes] = []
    done, at = 0, -1
    while (at := text.find(b"&", at + 1)) >= 0:
        if entity := _ENTITY.match(text, at):
            pieces += text[done:at], _character(entity)
            done = entity.end()
    return b"".join([*pieces, text[done:]])


def _character(entity: re.Match[bytes]) -> bytes:
    name = entity[1].decode()
    if name[0] != "#" and f"{name};" not in html.entities.html5:
        return entity[0].replace(b"amp;", b"")
    # A line feed would end the document.
    return html.unescape(f"&{name};").replace("\n", "\r").encode()


@kernel
def blank_markup(text: Array, size: int) -> None:
    """Overwrite tags with spaces, and links and addresses with punctuation. Words do not move."""
    at = 0
    while at < size:
        marks = _marks_among(load_eight(text, at))
        if not marks:
            at += 8
            continue
        at += trailing_zeros(marks) >> 3
        if at >= size:
            break
        fill = _LINK_FILL
        if text[at] == _OPEN:
            start, stop, fill = at, _tag_end(text, at, size), _SPACE
        elif text[at] == _AT:
            start, stop = _address(text, at, size)
        elif text[at] == _SLASH:
            start, stop = _link_with_scheme(text, at, size)
        else:
            start, stop = _bare_link(text, at, size)
        for place in range(start, stop):
            text[place] = fill
        at = max(stop, at + 1)


@inline
def _marks_among(eight: Any) -> Any:
    """Bits set within the first of eight bytes that is one of `< @ . /`; 0 if none is.

    Testing eight bytes at once makes this pass cost a small part of the scanner's.
    """
    ones = np.uint64(_EACH_BYTE)
    # The dot and the slash differ in their lowest bit alone.
    return (
        _zero_bytes(eight ^ ones * np.uint64(_OPEN))
        | _zero_bytes(eight ^ ones * np.uint64(_AT))
        | _zero_bytes((eight | ones) ^ ones * np.uint64(_SLASH))
    )


@inline
def _zero_bytes(eight: Any) -> Any:
    """The top bit of each byte that is 0: only there does adding 127 to the low bits not set it."""
    low_bits = np.uint64(_EACH_BYTE * 0x7F)
    return ~((eight & low_bits) + low_bits | eight | low_bits)


@inline
def _is_letter(byte: int) -> bool:
    return 0x61 <= byte | 0x20 <= 0x7A


@inline
def _is_alphanumeric(byte: int) -> bool:
    return _is_letter(byte) or 0x30 <= byte <= 0x39


@inline
def _is_accented(text: Array, at: int) -> bool:
    """Whether this is either byte of a Latin letter with an accent."""
    return 0xC3 <= text[at] <= 0xC5 or (at > 0 and 0xC3 <= text[at - 1] <= 0xC5)


@inline
def _name_start(text: Array, at: int) -> int:
    while at > 0 and (
        _is_alphanumeric(text[at - 1])
        or text[at - 1] in _MAILBOX_MARKS
        or _is_accented(text, at - 1)
    ):
        at -= 1
    return at


@inline
def _three_bytes(text: Array, at: int) -> int:
    return int(np.int64(load_eight(text, at) & np.uint64(0xFFFFFF)))


@inline
def _host_end(text: Array, at: int, size: int) -> tuple[int, bool]:
    """Where a host's or a user's name stops, and whether it has a dot in it."""
    dotted = False
    while at < size and (
        _is_alphanumeric(text[at]) or text[at] in _HOST_MARKS or _is_accented(text, at)
    ):
        if text[at] == _DOT:
            # A capital after the dot begins the next sentence, unless all are capitals.
            starts_sentence = text[at + 1] < 0x61 <= text[at + 2] and _is_letter(text[at + 1])
            if starts_sentence or not _is_alphanumeric(text[at + 1]):
                break
            dotted = True
        at += 1
    return at, dotted


@inline
def _link_end(text: Array, start: int, size: int) -> int:
    """A link runs to a space, a bracket, a quote or an emoji, less the punctuation at its end."""
    at = start
    while at < size and _SPACE < text[at] < 0xE0 and text[at] != 0xC2:
        if text[at] in (_OPEN, _CLOSE, _QUOTE):
            break
        at += 1
    while at > start and text[at - 1] in _CLOSING_MARKS:
        at -= 1
    return at


@inline
def _link_with_scheme(text: Array, slash: int, size: int) -> tuple[int, int]:
    if slash < 2 or text[slash - 1] != _COLON or text[slash + 1] != _SLASH:
        return slash, slash
    start = slash - 1
    while start > 0 and _is_letter(text[start - 1]):
        start -= 1
    return start, _link_end(text, slash, size)


@inline
def _bare_link(text: Array, dot: int, size: int) -> tuple[int, int]:
    """`www.ankara.bel.tr`, `example.com` or `t.co/Ab3`; an empty span if this dot is in none."""
    if dot == 0 or not _is_alphanumeric(text[dot + 1]) or not _is_alphanumeric(text[dot - 1]):
        return dot, dot
    after = dot + 1
    while after < dot + 5 and 0x61 <= text[after] <= 0x7A:
        after += 1
    is_generic = _three_bytes(text, dot + 1) in _GENERIC_DOMAINS and after == dot + 4
    has_path = after > dot + 2 and text[after] == _SLASH and _is_alphanumeric(text[after + 1])
    has_www = dot >= 3 and _three_bytes(text, dot - 3) | 0x202020 == _WWW
    if not (has_path or has_www or (is_generic and not _is_accented(text, after))):
        return dot, dot
    stop, _ = _host_end(text, dot + 1, size)
    if text[stop] in (_SLASH, _AT):
        stop = _link_end(text, stop, size)
    return dot - 3 if has_www else _name_start(text, dot), stop


@inline
def _address(text: Array, sign: int, size: int) -> tuple[int, int]:
    """`ali@example.com` or `@ali`; an empty span for `amig@s` and `3 @ 5`."""
    stop, dotted = _host_end(text, sign + 1, size)
    if dotted:
        return _name_start(text, sign), stop
    is_in_word = sign > 0 and _is_alphanumeric(text[sign - 1])
    return sign, sign if is_in_word else stop


@inline
def _tag_end(text: Array, start: int, size: int) -> int:
    """The end of the tag or comment here; `start` for the likes of `a<b and c>d`."""
    at = start + 1 + (text[start + 1] == _SLASH)
    may_have_spaces = text[at] == _BANG
    if not (_is_letter(text[at]) or may_have_spaces):
        return start
    words = 1
    while at < min(size, start + LONGEST_TAG) and text[at] not in (_OPEN, _LINE_FEED):
        if text[at] == _CLOSE:
            return at + 1 if words == 1 or may_have_spaces else start
        may_have_spaces |= text[at] == _EQUALS
        words += text[at] <= _SPACE and _is_alphanumeric(text[at + 1])
        at += 1
    return start
