"""Parsing XML as a stream, and the encoding that a page or an XML file declares."""

import html.entities
import re
from collections.abc import Iterable, Iterator
from typing import Any, NoReturn
from xml.parsers import expat

from semtools.formats.streams.sources import Source, find_encoding

_DECLARATION = re.compile(
    rb"""(?i)\A\s*<\?xml[^<>]*encoding\s*=\s*["']([\w.:-]+)|<meta\s[^<>]*charset\s*=[\s"']*([\w.:-]+)"""
)
_PROLOG = re.compile(
    rb"(?s)(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)*+",
)
_XML_DECLARATION = re.compile(rb"\A(\s*)<\?xml\s[^>]*\?>")


def use_declared_encoding(source: Source) -> None:
    """Unless it is wrong on its face: a page that is saved again keeps its old declaration."""
    found = _DECLARATION.search(source.head)
    if not found or not find_encoding(name := (found[1] or found[2]).decode()):
        return
    as_utf8 = source.head.decode(errors="replace")[: None if source.is_short else -1]
    says_unicode = name.lower().startswith("utf")
    if "\ufffd" not in as_utf8 and (says_unicode or not as_utf8.isascii()):
        source.use_encoding("utf-8")
    elif not says_unicode:
        source.use_encoding(name)


def xml_parser(source: Source) -> Any:
    """A parser that opens no other file. HTML's entities, on which old DTDs rely, are known."""
    parser = expat.ParserCreate("utf-8")
    parser.buffer_text, parser.buffer_size = True, 1 << 16
    parser.UseForeignDTD(True)

    def refuse(names: str | None, *_: object) -> NoReturn:
        # Expat gives all the open entities, parted by form feeds.
        name = (names or "").rpartition("\f")[2]
        raise source.error(
            f"the entity &{name}; stands for something outside the file, which is never read; "
            "if you trust the file, expand it with xmllint --noent --loaddtd",
            parser.CurrentLineNumber,
        )

    def undefined(name: str, is_parameter: bool) -> None:
        if not is_parameter:
            character = html.entities.html5.get(f"{name};") or refuse(name)
            if parser.CharacterDataHandler:
                parser.CharacterDataHandler(character)

    parser.ExternalEntityRefHandler, parser.SkippedEntityHandler = refuse, undefined
    return parser


def attribute_fields(attributes: dict[str, str]) -> dict[str, str]:
    """Those that say something of the document, with `xml:id` as `id`."""
    return {
        name.removeprefix("xml:"): value
        for name, value in attributes.items()
        if not name.startswith(("xmlns", "xsi:", "xml:lang", "xml:space"))
    }


def feed(source: Source, parser: Any, chunks: Iterable[bytes]) -> Iterator[None]:
    """Parse the chunks, pausing after each so that the caller can take what it has gathered."""
    try:
        for chunk in chunks:
            parser.Parse(chunk, False)
            yield
        parser.Parse(b"", True)
        yield
    except expat.ExpatError as failure:
        raise source.error(
            f"not well-formed XML ({expat.ErrorString(failure.code)}); "
            "mend it, perhaps with xmllint --recover",
            failure.lineno,
        ) from None


def under_one_root(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The text inside an element `_`, since corpora often string their documents together."""
    stream = iter(chunks)
    first = _XML_DECLARATION.sub(rb"\1", next(stream, b""))
    start = _PROLOG.match(first).end()  # type: ignore[union-attr]
    yield first[:start] + b"<_>" + first[start:]
    yield from stream
    yield b"</_>"
