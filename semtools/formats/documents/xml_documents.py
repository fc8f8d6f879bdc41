"""Documents in XML: TEI, collections of records, and any other file as one text."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder

from semtools.corpus import TextBatch
from semtools.errors import SemError
from semtools.formats.column_names import CLASS, GROUP, ID, LIKE_CLASS, TEXT
from semtools.formats.documents.batches import (
    Head,
    Record,
    record_batches,
    record_keys,
    running_batches,
)
from semtools.formats.documents.markup import (
    attribute_fields,
    feed,
    under_one_root,
    use_declared_encoding,
    xml_parser,
)
from semtools.formats.documents.options import ReadOptions
from semtools.formats.documents.plain import Origin
from semtools.formats.documents.tei import TEI_ROOTS, tei_parts
from semtools.formats.documents.xml_text import ANY_DEPTH, BLOCKS, PARAGRAPHS, XmlText, local_name
from semtools.formats.documents.xml_words import WORDS, wants_lemmas, xml_chunks
from semtools.formats.streams.records import clean, column_name
from semtools.formats.streams.sources import Source

_RECORDS = ("doc", "document", "article", "record", "item", "entry", "row", "post", "review")
_DEEPEST_RECORD = 4
_RUNNING = PARAGRAPHS | WORDS | {"div"}
_TEXT_NAMES = frozenset(TEXT)
_MUCH_TEXT = 1000
# A small tree stays in the processor's cache, and gives the garbage collector little to walk.
_TREE_BYTES = 1 << 16


def read_xml(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    use_declared_encoding(source)
    root = _opening_tree(source)
    is_tei = any(local_name(top.tag) in (*TEI_ROOTS, "teicorpus") for top in root)
    if not is_tei and (record := _record_element(root, source.is_short)):
        records = _records(source, reading, *record)
        if wants_lemmas(reading) and root.find(f".//{record[0]}/lemma") is None:
            reading = replace(reading, fields=replace(reading.fields, text=None))
        return record_batches(source, origin, reading, records)
    parts = tei_parts(source, origin, reading) if is_tei else _whole(source, origin, reading, root)
    return running_batches(parts, origin, reading.unit)


def _tree_parser(source: Source) -> tuple[Any, TreeBuilder, Element]:
    """A parser, its builder, and the element under which the tree can be watched as it grows."""
    parser, builder = xml_parser(source), TreeBuilder()
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    return parser, builder, builder.start("", {})


def _opening_tree(source: Source) -> Element:
    """As much of the tree as the opening holds. Its faults are reported when it is read again."""
    parser, builder, above = _tree_parser(source)
    with suppress(SemError):
        next(feed(source, parser, under_one_root([source.opening.encode()])))
    # The builder holds back text until the next tag.
    builder.start("", {})
    return above[0]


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
            has_text_field = any(local_name(child.tag) in TEXT for child in found[0])
            is_record = name in _RECORDS or is_labelled or has_text_field
            is_part = name in BLOCKS and not is_record and depth > 1
            # The opening of a large file may end within its first record.
            may_repeat = depth == 2 and not is_whole and is_record
            if (count > 1 or may_repeat) and 2 * sum(map(_size, found)) >= total:
                return None if is_part or name in WORDS else (tag, depth)
    return None


def _records(source: Source, reading: ReadOptions, tag: str, depth: int) -> Iterator[Record]:
    """Each record's attributes and children; if it holds running text, that as `text`."""
    not_text, text, left_out = _field_names(reading), XmlText(source, reading), 0

    def text_of(element: Element) -> str:
        if not len(element):
            return element.text or ""
        # Following each element would take most of the time of short records.
        if all(child.tag in ("p", "s") and not len(child) for child in element):
            paragraphs = list(element.itertext())
        else:
            paragraphs = text.of_tree(element).split("\n")
        return "\n\n".join(filter(None, map(str.strip, paragraphs)))

    for element in _elements(source, reading, depth):
        if element.tag != tag:
            left_out += _size(element)
            continue
        fields = attribute_fields(element.attrib)
        is_running = bool(element.text and not element.text.isspace())
        for child in element:
            if local_name(child.tag) in _RUNNING or (child.tail and not child.tail.isspace()):
                is_running = True
            elif child.tag in fields:
                fields[child.tag] += "\n\n" + text_of(child)
            else:
                fields[child.tag] = text_of(child)
        if is_running and _TEXT_NAMES.isdisjoint(map(str.lower, fields)):
            for child in element:
                if local_name(child.tag) in not_text:
                    child.text, child[:] = " ", []
            fields["text"] = text_of(element)
        yield 0, fields
    if left_out > _MUCH_TEXT:
        reading.note(source, f"each <{tag}> is a document, and the text beside them is left out")


def _elements(source: Source, reading: ReadOptions, depth: int) -> Iterator[Element]:
    """The elements at this depth, each forgotten once it is whole."""

    def whole(parent: Element, depth: int, is_open: bool) -> Iterator[Element]:
        children = parent[:]
        del parent[: len(children) - is_open]
        if depth == 1:
            yield from children[: len(children) - is_open]
            return
        for child in children:
            yield from whole(child, depth - 1, is_open and child is children[-1])

    parser, _builder, above = _tree_parser(source)
    pieces = (
        chunk[at : at + _TREE_BYTES]
        for chunk in xml_chunks(source, reading)
        for at in range(0, len(chunk), _TREE_BYTES)
    )
    for _ in feed(source, parser, pieces):
        yield from whole(above, depth + 1, is_open=True)
    yield from whole(above, depth + 1, is_open=False)


def _field_names(reading: ReadOptions) -> set[str]:
    given = (column_name(name) for name in vars(reading.fields).values() if name)
    return {*ID, *CLASS, *LIKE_CLASS, *GROUP, *given}


def _whole(
    source: Source, origin: Origin, reading: ReadOptions, root: Element
) -> Iterator[Head | bytes]:
    """One document, whose fields are its root's attributes and those children that hold one."""
    top = root[0] if len(root) else root
    known = _field_names(reading)
    children = {child.tag: child for child in top if local_name(child.tag) in known}
    fields = attribute_fields(top.attrib) | {
        tag: "".join(c.itertext()) for tag, c in children.items()
    }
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
    text = XmlText(source, reading, start, end, 0 if is_wanted else ANY_DEPTH, skipped=skipped)
    for _ in feed(source, text.parser, xml_chunks(source, reading)):
        rest = text.take()
        yield "".join([*held, rest if is_wanted or is_inside else ""]).encode()
        held.clear()
    if not is_found:
        raise source.error(f"no element is called '{wanted}'; name one with --text-field")
