"""Documents in XML: TEI, collections of records, and any other file as one text."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from xml.etree.ElementTree import Element, TreeBuilder

from semtools.corpus import TextBatch
from semtools.errors import SemError
from semtools.formats.column_names import CLASS, GROUP, LIKE_CLASS, TEXT
from semtools.formats.documents.batches import (
    Head,
    Record,
    record_batches,
    record_keys,
    running_batches,
)
from semtools.formats.documents.markup import (
    feed,
    under_one_root,
    use_declared_encoding,
    xml_parser,
)
from semtools.formats.documents.options import ReadOptions
from semtools.formats.documents.plain import Origin
from semtools.formats.documents.xml_text import BLOCKS, PARAGRAPHS, WORDS, XmlText, local_name
from semtools.formats.streams.records import clean, column_name
from semtools.formats.streams.sources import Source

_TEI = ("tei", "tei.2")
_RECORDS = ("doc", "document", "article", "record", "item", "entry", "row", "post", "review")
_DEEPEST_RECORD = 4
_HAS_NO_LETTER = re.compile(r"[\W\d_]*")


def read_xml(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    use_declared_encoding(source)
    source.look_further()
    root = _opening_tree(source)
    is_tei = any(local_name(top.tag) in (*_TEI, "teicorpus") for top in root)
    if not is_tei and (record := _record_element(root, source.is_short)):
        return record_batches(source, origin, reading, _records(source, reading, *record))
    parts = _tei(source, origin, reading) if is_tei else _whole(source, origin, reading, root)
    return running_batches(parts, origin, reading.unit)


def _opening_tree(source: Source) -> Element:
    """As much of the tree as the opening holds. Its faults are reported when it is read again."""
    parser, builder = xml_parser(source), TreeBuilder()
    root = builder.start("", {})
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    with suppress(SemError):
        next(feed(source, parser, islice(under_one_root([source.opening.encode()]), 1)))
    # The builder holds back text until the next tag.
    builder.start("", {})
    return root[0] if len(root) else root


def _size(element: Element) -> int:
    """The length of the text in it, with that of attributes that hold sentences."""
    values = [value for inner in element.iter() for value in inner.attrib.values() if " " in value]
    return sum(len(text.strip()) for text in (*element.itertext(), *values) if "://" not in text)


def _record_element(root: Element, is_whole: bool) -> tuple[str, int] | None:
    """The name and depth of the outermost element that repeats and holds nearly all the text."""
    level, total = [root], _size(root)
    for depth in range(1, _DEEPEST_RECORD + 1):
        level = [child for parent in level for child in parent if child.tag]
        for tag, count in Counter(element.tag for element in level).most_common(20):
            name, found = local_name(tag), [element for element in level if element.tag == tag]
            fields = {column_name(key) for key in found[0].attrib}
            is_labelled = not fields.isdisjoint((*CLASS, *LIKE_CLASS))
            is_part = name in BLOCKS and name not in _RECORDS and not is_labelled and depth > 1
            # The opening of a large file may end within its first record.
            may_repeat = depth == 2 and not is_whole and (name in _RECORDS or is_labelled)
            if (count > 1 or may_repeat) and 2 * sum(map(_size, found)) >= total:
                return None if is_part or name in WORDS else (tag, depth)
    return None


def _fields(attributes: dict[str, str]) -> dict[str, str]:
    return {
        name.removeprefix("xml:"): value
        for name, value in attributes.items()
        if not name.startswith(("xmlns", "xsi:", "xml:lang", "xml:space"))
    }


def _records(source: Source, reading: ReadOptions, tag: str, depth: int) -> Iterator[Record]:
    """Each record's attributes and children; if it holds running text, that as `text`."""
    given = [column_name(name) for name in vars(reading.fields).values() if name]
    not_text = {"id", *CLASS, *LIKE_CLASS, *GROUP, *given}
    done: list[Record] = []
    fields: dict[str, str] = {}
    running: list[str] = []
    is_inside = is_running = False
    outside = 0

    def take_own_text() -> None:
        nonlocal is_running
        running.append(own := text.take())
        is_running = is_running or bool(own.strip())

    def start(name: str, attributes: dict[str, str], at: int) -> None:
        nonlocal fields, running, is_inside, is_running, outside
        if at == depth and name == tag:
            outside += len(text.take().strip())
            fields, running, is_inside, is_running = _fields(attributes), [], True, False
        elif at > depth and is_inside:
            take_own_text()

    def end(name: str, at: int) -> None:
        nonlocal is_inside, is_running
        if is_inside and at > depth:
            value, key = text.take(), local_name(name)
            if key in PARAGRAPHS or key in WORDS or key == "div":
                is_running = True
            else:
                fields[name] = f"{fields[name]}\n{value}" if name in fields else value
            running.append("\n" if key in not_text else value)
        elif is_inside:
            take_own_text()
            if is_running and not any(name.lower() in TEXT for name in fields):
                fields["text"] = "".join(running)
            record = {name: _paragraphs(value) for name, value in fields.items()}
            if record:
                done.append((text.parser.CurrentLineNumber, record))
            is_inside = False

    text = XmlText(source, reading, start, end, deepest=depth + 1)
    for _ in feed(source, text.parser, under_one_root(source.text())):
        yield from done
        done.clear()
        outside += 0 if is_inside else len(text.take().strip())
    if outside > 1000:
        reading.note(source, f"each <{tag}> is a document, and the text between them is left out")


def _paragraphs(text: str) -> str:
    if "\n" not in text:
        return text
    return "\n\n".join(filter(None, map(str.strip, text.split("\n"))))


def _whole(
    source: Source, origin: Origin, reading: ReadOptions, root: Element
) -> Iterator[Head | bytes]:
    """One document, whose fields are its root's attributes and those children that hold one."""
    top = root[0] if len(root) else root
    given = {column_name(name) for name in vars(reading.fields).values() if name}
    known = {"id", *CLASS, *LIKE_CLASS, *GROUP, *given}
    children = {child.tag: child for child in top if local_name(child.tag) in known}
    fields = _fields(top.attrib) | {tag: "".join(c.itertext()) for tag, c in children.items()}
    fields = {name: value for name, value in fields.items() if column_name(name) in known}
    wanted = column_name(reading.fields.text or "")
    name, label, group = (
        clean(fields.get(key, ""))
        for key in record_keys(source, origin, reading, [{wanted or "text": "", **fields}])[:3]
    )
    yield Head(name if name and not reading.in_folder else origin.name, label, group)
    held: list[str] = []
    is_wanted = is_found = wanted in ("", "lemma")
    is_inside = 0

    def start(name: str, attributes: dict[str, str], at: int) -> None:
        nonlocal is_inside, is_found
        if not is_wanted and not is_inside and local_name(name) == wanted:
            text.take()
            is_inside, is_found = at, True

    def end(name: str, at: int) -> None:
        nonlocal is_inside
        if at == is_inside:
            held.append(text.take() + "\n")
            is_inside = 0

    skipped = {local_name(tag) for tag in children} - {wanted}
    text = XmlText(source, reading, start, end, 0 if is_wanted else 1000, skipped=skipped)
    for _ in feed(source, text.parser, under_one_root(source.text())):
        rest = text.take()
        yield "".join([*held, rest if is_wanted or is_inside else ""]).encode()
        held.clear()
    if not is_found:
        raise source.error(f"no element is called '{wanted}'; name one with --text-field")


def _tei(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[Head | bytes]:
    """Each TEI element's text. Its label is its author, or the element of the header named so."""
    if column_name(reading.fields.text or "text") not in ("text", "lemma"):
        raise source.error("TEI has no such text; use --text-field lemma, or none")
    given = [reading.fields.id, reading.fields.label, reading.fields.group]
    wanted = [
        (name or usual).lower() for name, usual in zip(given, ("", "author", ""), strict=True)
    ]
    # A class's folder says more than the author does.
    is_in_class = bool(origin.label) and f"{origin.label}/" in origin.name
    parts: list[Head | bytes] = []
    header: dict[str, str] = {}
    unfinished: set[str] = set()
    number = text_depth = 0
    own_id, is_alone = "", True

    def start(name: str, attributes: dict[str, str], at: int) -> None:
        nonlocal header, number, text_depth, own_id, is_alone
        name = local_name(name)
        if name in _TEI:
            header, number = {}, number + 1
            own_id, is_alone = _fields(attributes).get("id", ""), at == 1 and number == 1
        elif name in ("text", "sourcedoc") and number and not text_depth:
            text.take()
            text_depth, text.deepest = at, at
            parts.append(head())
        elif name in wanted and not text_depth and not header.get(name):
            text.take()
            header[name] = attributes.get("key", "")
            unfinished.add(name)

    def end(name: str, at: int) -> None:
        nonlocal text_depth
        name = local_name(name)
        if at == text_depth:
            parts.append(text.take().encode())
            text_depth, text.deepest = 0, 1000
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

    text = XmlText(source, reading, start, end, deepest=1000, is_tei=True)
    for _ in feed(source, text.parser, under_one_root(source.text())):
        yield from parts
        parts.clear()
        if text_depth:
            yield text.take_finished().encode()
