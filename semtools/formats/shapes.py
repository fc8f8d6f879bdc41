"""The tests of `detection` that a pattern cannot make: what shape a file's first lines have."""

import re
from itertools import takewhile

from semtools.formats.column_names import LABEL, LIKE_TEXT, TEXT
from semtools.formats.documents.columns import (
    KNOWN_NAMES,
    LONGEST_NAME,
    are_headings,
    columns_of,
    document_layout,
    text_candidates,
)
from semtools.formats.documents.options import Fields
from semtools.formats.streams.records import Layout, Row, column_name, find_layout, is_number
from semtools.formats.streams.sources import Source

VECTORS_HEADER = re.compile(r"(\d{1,18}) (\d{1,18}) *\n")
FLOAT = re.compile(r"(?i)[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|inf)")
# Android's `26.01.2020 16:19 - ` and an iPhone's `[1/26/20, 4:19:05 PM] `.
_WHEN = r"\d{1,4}[-./]\d\d?[-./]\d{1,4},?\s(?:Ö[ÖS]\s)?\d\d?[:.]\d\d"
_HALF_DAY = r"(?:\s?(?i:[ap]\.?\s?m\.?|ö[ös]))?"
CHAT_STAMP = re.compile(
    rf"\u200e?(?:{_WHEN}{_HALF_DAY}\s[-\u2013]\s|\[{_WHEN}[:.]\d\d{_HALF_DAY}\]\s)"
)
# The line before each message in an mbox.
MBOX_LINE = r"From \S+ .{0,100}\d:\d\d.{0,100}\n"
_TEXT_COLUMN = re.compile(r'(?:text|meti\u0307?n)(?:[ "]*[\t;,|\n]|" ")')
_FIRST_CELL = re.compile(r"\s*+(?:[^\t;,\n]{0,40}[;,]|[^\t\n]*\t)")
_R_HEADER = re.compile(r'"[^"\n]*"( "[^"\n]*")* *\n"1" ')
_THREE_WORDS = re.compile(r"\s*+(?!WEBVTT|From \S+ \w{3} \w{3} +\d)(?:[^\W\d][\w'’.,-]*+ ){3}")
_TWO_NUMBERS = re.compile(r"\d[\t;, ]+[-\d]")
_CELL_MARK = re.compile(r"[\t;, ]+")
_NAME = r"[^\t\n ]+(?: [^\t\n ]+){0,5} *"
_TRIPLE = rf" *{_NAME}\t *{_NAME}\t\d[-+\d.,eE]*(\n+|\Z)"
# A header that names two words; rows of two words and a number; the corner of a square table.
_COUNTS = re.compile(
    r'(?i)(.*\n){0,3}[ "]*(word|kelime) ?1[ "]*[\t;, ][ "]*(word|kelime) ?2.*\s++.*[\t;, "]\d'
    rf"|(({_TRIPLE}){{20}}|({_TRIPLE}){{1,19}}\Z)"
    r'|"?(word)?"?(?P<mark>[\t;,])(?P<first>[^\t;,\n]+)(?P=mark).*\n(?P=first)(?P=mark)(?![^\W\d])'
)
_TAG = re.compile(r"<[/!?]?[\w-].*>\s*")
_TAGGED_TOKEN = re.compile(r"\S++((\t\S++)+|( \S++){1,4})\n")
_TAGGED_WORDS = re.compile(r"\s*+(?:\S{1,40}[/_][^\s/_]{1,12}\s++){8}")
_ROWS_JUDGED = 20
_LONGEST_ROW_NAME = 120


def trailing_numbers(line: str) -> int:
    """How many numbers end the line, leaving one field for the key."""
    return len(list(takewhile(FLOAT.fullmatch, line.rstrip(" ").split(" ")[:0:-1])))


def opening_lines(source: Source) -> list[str]:
    lines = source.opening.split("\n", 20)
    return [
        line
        for line in lines[: None if source.is_short and len(lines) < 21 else -1]
        if line.strip()
    ]


def may_be_vectors(source: Source) -> bool:
    if VECTORS_HEADER.match(source.opening):
        return True
    lines = opening_lines(source)
    widths = [trailing_numbers(line) for line in lines]
    # Two words and a number are a count, and a tab marks a table.
    is_counts = all(
        w == 1 and len(line.split()) == 3 for w, line in zip(widths, lines, strict=True)
    )
    return bool(widths) and widths[0] > 0 and not is_counts and "\t" not in lines[0]


def begins_as_prose(source: Source) -> bool:
    """With three words, as no signature does. That spares a folder's files the tests for them."""
    is_unmarked = source.suffix in ("", ".txt") and b"\0" not in source.head[:512]
    return is_unmarked and bool(_THREE_WORDS.match(source.opening))


def is_vectors(source: Source) -> bool:
    """Surely so, where `may_be_vectors` chooses only among tables."""
    number = r" -?\d+\.\d+(e-?\d+)?"
    if header := VECTORS_HEADER.match(source.opening):
        first = source.opening[header.end() :][:100_000]
        is_binary = source.suffix == ".bin" or re.match(r"\S+ (?s:.){0,400}[\x00-\x08]", first)
        return bool(is_binary or re.match(rf"\S+({number})++ ?\n", first))
    return bool(re.match(rf"(\S++({number}){{5,}}+ ?\n){{2}}", source.opening))


def is_numbers(source: Source) -> bool:
    """Lines 2 to 4 are mostly numbers. Whole numbers between spaces may be the ids of words."""
    lines = [line for line in source.opening[:8192].split("\n", 4)[1:4] if line]
    if not lines or not _TWO_NUMBERS.search(lines[0], 0, _LONGEST_ROW_NAME):
        return False
    for line in lines[: max(1, len(lines) - (len(source.opening) > 8192 and len(lines) < 3))]:
        cells = _CELL_MARK.split(line.strip())
        numbers = sum(map(is_number, cells))
        is_set_out = re.search(r"\d[\t;,.]-?\d", line)
        if numbers < 3 or numbers < len(cells) - 2 or numbers < 0.7 * len(cells) or not is_set_out:
            return False
    return len(lines) > 1 or len(source.opening) > 8192


def is_counts(source: Source) -> bool:
    if not _COUNTS.match(source.opening[:8192]):
        return False
    # An id, a short text and a numbered class have the shape of a pair of words and a count.
    rows = [line.split("\t") for line in source.opening.split("\n", _ROWS_JUDGED)[:_ROWS_JUDGED]]
    ids, texts = columns_of(rows, 2)
    return not (ids.may_be_ids and ids.mean_words == 1 and texts.mean_words > 2)


def is_features(source: Source, fields: Fields) -> bool:
    """Another tool's table has no text column, and short cells of which some are numbers."""
    if is_counts(source):
        return True
    layout = find_layout(source, lambda cells: False, "\t;, ", quiet=True)
    header = list(map(column_name, layout.sample[0].cells)) if layout else []
    text = next((at for at, name in enumerate(header) if name in (*TEXT, "tokens")), None)
    if layout and text is not None and not _counts_a_word(layout.sample[1:], text):
        return False
    if not source.is_sheet and may_be_vectors(source):
        # Prose too may end a line with a number, but not every line.
        lines = opening_lines(source)
        is_alone = len(lines) == 1 and trailing_numbers(lines[0]) < len(lines[0].split()) - 1
        if all(map(trailing_numbers, lines)) and not is_alone:
            return True
    if not layout or layout.width < 2 or (layout.width == 2 and _has_prose(layout)):
        return False
    label_names = (*LABEL, column_name(fields.label or "label"))
    extra_columns = {at for at, name in enumerate(header) if name in ("id", *label_names)}
    rows = layout.sample[1:_ROWS_JUDGED] or layout.sample
    cells = [cell for row in rows for at, cell in enumerate(row.cells) if at not in extra_columns]
    numbers = sum(map(is_number, cells))
    are_short = all(len(cell.split()) <= LONGEST_NAME for cell in cells)
    if set(header).isdisjoint(label_names):
        return 2 * numbers >= len(cells) > 0 and are_short
    return numbers > 0 and are_short


def names_text(source: Source, fields: Fields) -> bool:
    """A header names the text column, and the rows match it."""
    start = source.opening[:1000].lower()
    if not fields.text and not (
        ("text" in start or "meti" in start) and _TEXT_COLUMN.search(start)
    ):
        return False
    layout = document_layout(source, fields)
    names = [column_name(fields.text)] if fields.text else TEXT
    if not layout or layout.width == 1 or (text := layout.column(names)) is None:
        return False
    if not fields.text and _counts_a_word(layout.body, text):
        return False
    is_named = layout.column(("id", "group", "grup", *LABEL)) is not None
    return are_headings(layout.sample[0].cells) and (is_named or _share_of_full_rows(layout) >= 0.5)


def _counts_a_word(rows: list[Row], place: int) -> bool:
    """In a document-term matrix, `text` is a word like any other."""
    cells = [row.cells[place] for row in rows[:_ROWS_JUDGED] if len(row.cells) > max(place, 2)]
    return bool(cells) and all(map(is_number, cells))


def is_rows(source: Source) -> bool:
    """Texts with their labels or ids, in a file that neither its name nor a `text` marks so."""
    if _R_HEADER.match(source.opening):
        return True
    if not _FIRST_CELL.match(source.opening) and source.opening.count("\t", 0, 4096) < 5:
        return False
    layout = document_layout(source, Fields())
    if not layout or layout.width == 1 or not layout.body or _share_of_full_rows(layout) < 0.9:
        return False
    above = source.opening.split("\n", layout.sample[0].line)[: layout.sample[0].line - 1]
    is_titled = not layout.has_header and any(map(str.strip, above))
    # Rows without a header must be many and all alike to show that what is above is a title.
    fewest = _ROWS_JUDGED // 2 if is_titled else 1 + (source.is_short and not layout.has_header)
    if (
        len(layout.body) < fewest
        or (is_titled and _share_of_full_rows(layout) < 1)
        or not _has_prose(layout)
    ):
        return False
    if len(KNOWN_NAMES.intersection(layout.header)) > (layout.delimiter != "\t"):
        return True
    # Only quoting lets a cell span lines, as a poem does, and leaves the rows all alike.
    if layout.has_header and 2 * sum("\n" in "".join(r.cells) for r in layout.body) > len(
        layout.body
    ):
        return True
    columns = columns_of([row.cells for row in layout.body], layout.width)
    marks = [c for c in columns if c.is_terse and len(c.cells) >= 0.9 * len(layout.body)]
    if layout.delimiter != "\t":
        # Prose has commas too, so here a word must keep coming before or after them.
        return any(c.repeats and c.mean_words == 1 and c.distinct > 1 for c in marks)
    longest = max(column.mean_words for column in columns)
    prose = sum(not column.is_terse and 3 * column.mean_words > longest for column in columns)
    return prose <= 1 and any(
        c.mean_words < longest and (c.may_be_labels or c.may_be_ids) for c in marks
    )


def _share_of_full_rows(layout: Layout) -> float:
    widths = [len(row.cells) for row in layout.body]
    return widths.count(layout.width) / len(widths) if widths else 1


def _has_prose(layout: Layout) -> bool:
    columns = columns_of([row.cells for row in layout.body], layout.width)
    return bool(text_candidates(layout.header or [""] * layout.width, dict(enumerate(columns))))


def is_chat(source: Source) -> bool:
    """It starts with a time, and most of the lines that do so go on with a name and a colon."""
    if not CHAT_STAMP.match(source.opening):
        return False
    lines = source.opening.split("\n", 500)[:500]
    rests = [line[stamp.end() :] for line in lines if (stamp := CHAT_STAMP.match(line))]
    return 2 * sum(": " in rest[:80] for rest in rests) >= len(rests)


def is_fasttext(source: Source) -> bool:
    """The first line has a word that is a label, or most lines do."""
    if "__label__" not in source.opening:
        return False
    lines = source.opening.lstrip().split("\n", _ROWS_JUDGED)[:_ROWS_JUDGED]
    marked = [bool(re.search(r"(?<!\S)__label__\S", line)) for line in lines if line.strip()]
    return lines[0].startswith("__label__") or 2 * sum(marked) > len(marked)


def is_json(source: Source) -> bool:
    """Values that may span lines, as against one a line."""
    if re.match(r'\s*+(\[\s*\{\s*|\{ *\n\s*)"', source.opening):
        return True
    return source.suffix == ".json" and not re.match(r"\s*+\{.*\}\s*\n\s*\{", source.opening)


def has_arff_text(source: Source, fields: Fields) -> bool:
    """It has a string attribute that is not just the names of rows of numbers."""
    declared = re.findall(r"""(?im)^\s*@attribute\s+('.*?'|".*?"|\S+)\s+(\w+|\{)""", source.opening)
    strings = [column_name(name) for name, kind in declared if kind.lower() == "string"]
    if not strings or fields.text or re.match(r"@relation semtools-", source.opening):
        return bool(strings and fields.text)
    has_numbers = any(kind.lower() in ("numeric", "real", "integer") for _, kind in declared)
    data = re.split(r"(?im)^\s*@data", source.opening, maxsplit=1)[1:]
    has_sentences = data and re.search(
        r"""(?m)(^|[, ])['"]([^\s'"]+ ){6}""", re.sub("(?m)^%.*", "", data[0])
    )
    return bool(not has_numbers or has_sentences or set(strings) & {*TEXT, *LIKE_TEXT})


def is_vertical(source: Source) -> bool:
    """Lines that are each a tag or a token, with any annotations after tabs."""
    if source.suffix in (".vrt", ".vert"):
        return True
    if not source.opening[:100].lstrip().startswith("<"):
        return False
    lines = [line for line in source.opening.split("\n", 500)[:500] if line.strip()]
    tokens = [line for line in lines if not _TAG.fullmatch(line)]
    has_unit = re.search(r"(?m)^<(text|doc|s|sentence|p)[ >]", source.opening)
    # A line that starts with a tab is indented XML.
    words = sum(
        line[0] != "\t" and line.partition("\t")[0].count(" ") <= 2 * ("\t" in line)
        for line in tokens
    )
    has_inline_tags = any(line.find("</", 1) > 0 for line in lines if "\t" not in line)
    return bool(
        has_unit and not has_inline_tags and words >= max(2, 0.9 * len(tokens), 0.2 * len(lines))
    )


def is_tagged_tokens(source: Source) -> bool:
    """A vertical file with no tags, as taggers write: a token, a tab, a part of speech."""
    if not (first := _TAGGED_TOKEN.match(source.opening)):
        return False
    mark = "\t" if "\t" in first[0] else " "
    rows = [line.split(mark) for line in source.opening.split("\n", 500)[:-1] if line]
    if len(rows) < 5 or any(len(row) != len(rows[0]) or " " in row[0] for row in rows):
        return False
    has_tags = any(
        sum(cell.isupper() for cell in column.cells) > 0.7 * len(rows) and column.mean_words == 1
        for column in columns_of(rows, len(rows[0]))[1:3]
    )
    return has_tags and any(row[0] in (".", "!", "?") for row in rows)


def is_tagged_words(source: Source) -> bool:
    """Each word has a tag after a slash or an underscore, and so has punctuation."""
    return bool(_TAGGED_WORDS.match(source.opening) and re.search(r"\s[.,!?][/_]", source.opening))


def is_xml(source: Source) -> bool:
    """Tweets and chat logs may begin with a tag too, but do not keep all their text inside one."""
    start = source.opening[:4096].lstrip()
    if not start.startswith("<"):
        return False
    if source.suffix in (".xml", ".tei") or re.match(
        r"<\?xml\s|<!DOCTYPE\s|<TEI|<teiCorpus", start
    ):
        return True
    text = re.sub(r"(?s)\A(\s*<!--.*?-->)+", "", source.opening).strip()
    root = re.match(r"<([A-Za-z_][\w:.-]*)(\s[^<>]*)?>", text)
    if not root or root[1].lower() in ("s", "p", "b", "i", "a", "div", "span", "unk"):
        return False
    if source.is_short:
        return text.endswith(f"</{root[1]}>")
    return bool(re.match(r"\s*<\w", text[root.end() :]) and "</" in text) or bool(
        re.search(rf"</{re.escape(root[1])}>\s*<{re.escape(root[1])}\b", text)
    )
