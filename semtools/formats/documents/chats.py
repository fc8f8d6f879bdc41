"""WhatsApp's exported chats: a message is a document, and its sender is its label."""

import re
from collections.abc import Iterator

from semtools.corpus import TextBatch
from semtools.formats.documents.batches import row_batches
from semtools.formats.documents.options import ReadOptions
from semtools.formats.documents.plain import Origin, plain_batches
from semtools.formats.shapes import CHAT_STAMP
from semtools.formats.streams.sources import Source

_SENDER = re.compile(r'[~\s]*([^:"“]{1,80}):(?:\s|$)')
# Direction marks surround a telephone number.
_NAME_PART = re.compile(r"[^\s\u200e\u202a\u202c]+")
# An iPhone marks what the app wrote with U+200E. Android uses brackets, or a fixed phrase.
_BY_THE_APP = re.compile(
    r"\u200e.*|<[^<>]{1,40}>\s*$|^\S+\.\w{3,4} \([^()]{1,30}\)$|^null$"
    r"|^POLL:$|^OPTION: (?P<choice>.*) \(\d+ votes?\)$"
    r"|^(Missed (voice|video) call|Cevapsız (sesli|görüntülü) arama)$"
    r"|^(This message was deleted|You deleted this message|Bu mesaj silindi|Bu mesajı sildiniz)\.?$"
)


def read_chat(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    if reading.unit == "file":
        texts = (text.encode() + b"\n\n" for _, text in _messages(source))
        return plain_batches(texts, origin, "file")
    return row_batches((("", sender, "", text) for sender, text in _messages(source)), origin)


def _messages(source: Source) -> Iterator[tuple[str, str]]:
    """Each sender and text. A notice, such as that someone has joined, has no sender."""
    sender, lines = "", [""]
    for line in source.lines():
        if stamp := CHAT_STAMP.match(line):
            if sender and (text := "\n".join(lines).strip()):
                yield sender, text
            named = _SENDER.match(line, stamp.end())
            sender, lines = " ".join(_NAME_PART.findall(named[1])) if named else "", []
            line = line[named.end() :] if named else ""
        lines.append(_BY_THE_APP.sub(r"\g<choice>", line.rstrip()))
    if sender and (text := "\n".join(lines).strip()):
        yield sender, text
