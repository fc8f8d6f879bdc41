"""Documents in TEI: the text of each TEI element, with its id and label from the header."""

from collections.abc import Iterator

from semtools.formats.documents.batches import Head
from semtools.formats.documents.markup import attribute_fields, feed
from semtools.formats.documents.options import ReadOptions
from semtools.formats.documents.plain import Origin
from semtools.formats.documents.xml_text import ANY_DEPTH, XmlText, local_name
from semtools.formats.documents.xml_words import xml_chunks
from semtools.formats.streams.records import clean, column_name
from semtools.formats.streams.sources import Source

TEI_ROOTS = ("tei", "tei.2")
# A speech in a play, and an utterance in a transcript.
_TURNS = ("sp", "u")


def tei_parts(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[Head | bytes]:
    """Each TEI element's text. Its label is its author, or the element of the header named so.

    If the text field names a kind of turn, each of those is a document, labelled by its speaker.
    """
    field = column_name(reading.fields.text or "text")
    if field not in ("text", "lemma", *_TURNS):
        raise source.error("TEI has no such text; use --text-field lemma, sp or u, or none")
    turn = field if field in _TURNS else None
    given = [reading.fields.id, reading.fields.label, reading.fields.group]
    wanted = [
        (name or usual).lower() for name, usual in zip(given, ("", "author", ""), strict=True)
    ]
    # A class's folder says more than the author does, and so does a file that is a class.
    is_in_class = bool(origin.label) and f"{origin.label}/" in f"{origin.name}/"
    parts: list[Head | bytes] = []
    header: dict[str, str] = {}
    unfinished: set[str] = set()
    number = text_depth = turn_depth = turns = 0
    own_id, is_alone = "", True

    def start(name: str, attributes: dict[str, str], at: int) -> None:
        nonlocal header, number, text_depth, turn_depth, turns, own_id, is_alone
        name = local_name(name)
        if name in TEI_ROOTS:
            header, number = {}, number + 1
            own_id, is_alone = attribute_fields(attributes).get("id", ""), at == 1 and number == 1
        elif name in ("text", "sourcedoc") and number and not text_depth:
            text.take()
            text_depth, text.deepest = at, ANY_DEPTH if turn else at
            parts.extend([] if turn else [head()])
        elif name == turn and text_depth and not turn_depth:
            text.take()
            turn_depth, turns, whole = at, turns + 1, head()
            label = whole.label if given[1] else clean(attributes.get("who", "").replace("#", ""))
            parts.append(Head(f"{whole.id}:{turns}", label, whole.group))
        elif name in wanted and not text_depth and not header.get(name):
            text.take()
            header[name] = attributes.get("key", "")
            unfinished.add(name)

    def end(name: str, at: int) -> None:
        nonlocal text_depth, turn_depth
        name = local_name(name)
        if at == turn_depth or (at == text_depth and not turn):
            parts.append(text.take().encode())
            turn_depth = 0
        if at == text_depth:
            text_depth, text.deepest = 0, ANY_DEPTH
        elif name in unfinished:
            unfinished.remove(name)
            header[name] = " ".join(text.take().split()) or header.get(name, "")

    def head() -> Head:
        for role, name in zip(("id", "label", "group"), given, strict=True):
            if name and name.lower() not in header:
                raise source.error(f"its header has no <{name}>; name one with --{role}-field")
        name, label, group = (clean(header.get(key, "")) for key in wanted)
        unnamed = origin.name if is_alone else f"{origin.prefix}{number}"
        name = name or (unnamed if is_alone and reading.in_folder else own_id or unnamed)
        return Head(name, "" if is_in_class and not given[1] else label, group)

    # An author's element may hold catalogue numbers beside the name.
    skipped = {"idno", *(["stage", "note"] if turn else [])}.difference(wanted)
    text = XmlText(source, reading, start, end, ANY_DEPTH, is_tei=True, skipped_anywhere=skipped)
    for _ in feed(source, text.parser, xml_chunks(source, reading)):
        yield from parts
        parts.clear()
        if turn_depth or (text_depth and not turn):
            yield text.take_finished().encode()
    if turn and not turns:
        raise source.error(f"it has no <{turn}> element; leave --text-field out")
