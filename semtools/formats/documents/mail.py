"""E-mail, as one message or an mbox: a message's subject and what its sender wrote."""

import re
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import EmailMessage
from functools import lru_cache
from typing import Any

from semtools.corpus import TextBatch
from semtools.formats.documents.batches import row_batches
from semtools.formats.documents.html import blocks_of
from semtools.formats.documents.options import ReadOptions
from semtools.formats.documents.plain import Origin, plain_batches
from semtools.formats.shapes import MBOX_LINE
from semtools.formats.streams.sources import STANDARD_INPUT, Source, find_encoding

# Python's `mailbox` needs a file that it can open by name, so no pipe and no gzip.
_MBOX_START = re.compile(f"(?m)^{MBOX_LINE}(?=[!-9;-~]+:)".encode())
_HEADER = re.compile(rb"(?im)^MIME-Version:")
_QUOTED = re.compile(r"(?m)^>(?!From ).*\n?")
_LONGEST_START = 1000
# The library parses a header anew whenever it looks at it.
_POLICY = policy.default.clone(header_factory=lru_cache(1024)(policy.default.header_factory))


def read_mail(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    fields = reading.fields
    if fields.text:
        raise source.error("the text of an e-mail is its subject and body; leave --text-field out")
    is_box = bool(_MBOX_START.match(source.head))

    def rows() -> Iterator[tuple[str, str, str, str]]:
        headers = fields.id, fields.label, fields.group
        unseen = {header for header in headers if header}
        for raw in _boxed(source) if is_box else [bytes(source.whole())]:
            with source.parsed_as("e-mail"):
                # A space that is added at a line's end would undo a soft break.
                lines = b"\n".join(map(bytes.rstrip, raw.splitlines()))
                message = message_from_bytes(lines, policy=_POLICY)
                if source.path == STANDARD_INPUT and not is_box and _runs_on(message):
                    raise source.error("these e-mails run together; name their files or folder")
                name, label, group = (str(message.get(header or "", "")) for header in headers)
                unseen = {header for header in unseen if header not in message}
                text = f"{message.get('subject', '')}\n\n{_body(source, message)}"
            yield name or ("" if is_box else origin.name), label, group, text
        if unseen:
            raise source.error(f"it has no header '{min(unseen)}'; name one such as from or to")

    if reading.unit == "file" and not reading.in_folder:
        return plain_batches(
            (f"{row[3]}\n\n".encode(errors="replace") for row in rows()), origin, "file"
        )
    return row_batches(rows(), origin)


def _boxed(source: Source) -> Iterator[bytes]:
    held = bytearray()
    for chunk in source.chunks():
        searched, start = max(len(held) - _LONGEST_START, 1), 0
        held += chunk
        for stop in [found.start() for found in _MBOX_START.finditer(held, searched)]:
            yield bytes(held[start:stop])
            start = stop
        del held[:start]
    yield bytes(held)


def _runs_on(message: EmailMessage) -> bool:
    """After `cat *.eml`, the other messages would pass for the end of the first, and be lost."""
    rest = message.epilogue if message.is_multipart() else message.get_payload()
    return bool(_HEADER.search(str(rest).encode(errors="replace")))


def _body(source: Source, message: Any) -> str:
    if message.get_content_type() == "multipart/mixed":
        # Some programs cut the text in two where a picture stands.
        return "\n\n".join(_body(source, part) for part in message.iter_parts())
    if (part := message.get_body(("plain", "html"))) is None:
        return ""
    declared = find_encoding(part.get_content_charset() or "")
    codec = (declared or find_encoding(source.encoding or "utf-8")).codec_info
    try:
        text = codec.decode(part.get_payload(decode=True), "replace" if declared else "strict")[0]
    except UnicodeError:
        problem = f"a message names no character set and is not {source.encoding or 'utf-8'}"
        raise source.error(f"{problem}; name its encoding, such as --encoding cp1254") from None
    if part.get_content_subtype() == "html":
        return "\n\n".join(blocks_of(text, "blockquote"))
    return _QUOTED.sub("", text)
