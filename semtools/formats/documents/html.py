"""The readable text of an HTML page, and the items of its lists."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from semtools.corpus import TextBatch
from semtools.formats.documents.markup import use_declared_encoding
from semtools.formats.documents.options import ReadOptions
from semtools.formats.documents.plain import Origin, plain_batches
from semtools.formats.streams.sources import Source

_UNSEEN = ["script", "style", "template", "noscript", "svg", "iframe", "noframes", "noembed"]
_BLOCKS = (
    "title,p,div,li,dt,dd,td,th,caption,option,h1,h2,h3,h4,h5,h6,blockquote,pre,section,article,"
    "header,footer,nav,aside,figcaption,button,label,summary,ul,ol,table,hr,center,address,main,"
    "figure,form,fieldset,legend,details,dialog,dl,dir,menu,hgroup,search,textarea,select,"
    "optgroup,listing,xmp,marquee,rt"
)
# In XHTML these may close themselves. As HTML, the rest of the page would be their content.
_SELF_CLOSED = re.compile(
    r"(?i)<(script|style|title|textarea|iframe|noscript|template|object|select|noframes)"
    r"(\s[^<>]*)?/>"
)
_BREAK = "\u2029"
# HTML's own limits are larger, but a wider span says nothing about a column.
_WIDEST_SPAN = 100


def read_html(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    text = ("\n" if reading.unit == "line" else "\n\n").join(blocks_of(_markup(source)))
    return plain_batches([text.encode()], origin, reading.unit or "file")


def _markup(source: Source) -> str:
    use_declared_encoding(source)
    return b"".join(source.text()).decode()


def _parse(markup: str, *skipped: str) -> Any:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(_SELF_CLOSED.sub(r"<\1\2></\1>", markup))
    page.strip_tags([*_UNSEEN, *skipped])
    for node in page.css("br"):
        node.insert_after(" ")
    return page


def blocks_of(markup: str, *skipped: str) -> list[str]:
    """Paragraphs, headings, cells and the like, but for the elements `skipped`."""
    page = _parse(markup, *skipped)
    for node in page.css(_BLOCKS):
        node.insert_before(_BREAK)
        node.insert_after(_BREAK)
    blocks = (" ".join(block.split()) for block in page.root.text().split(_BREAK))
    return [block for block in blocks if block]


def page_lists(source: Source) -> Iterator[list[str]]:
    """The items of each list, option list and table column."""
    page = _parse(_markup(source))
    for node in page.css("ul,ol,menu,dl,select,datalist"):
        options = node.css("option") if node.tag in ("select", "datalist") else []
        items = options or [child for child in node.iter() if child.tag in ("li", "dt")]
        yield [_own_text(item) or item.attributes.get("value") or "" for item in items]
    for table in page.css("table"):
        yield from _columns(table)


def _own_text(item: Any) -> str:
    """An item's text without that of the lists inside it."""
    children = item.iter(include_text=True)
    outside = (
        child for child in children if child.tag not in ("ul", "ol", "dl", "table", "-comment")
    )
    return " ".join("".join(child.text() for child in outside).split())


def _columns(table: Any) -> Iterator[list[str]]:
    columns = defaultdict(list)
    taken_until: dict[int, int] = {}
    rows = (row for part in table.iter() for row in part.iter() if row.tag == "tr")
    for number, row in enumerate(rows):
        cells = [cell for cell in row.iter() if cell.tag in ("td", "th")]
        is_heading = row.parent.tag == "thead" or all(cell.tag == "th" for cell in cells)
        column = 0
        for cell in cells:
            while taken_until.get(column, 0) > number:
                column += 1
            width, height = _span(cell, "colspan"), _span(cell, "rowspan")
            if width == 1 and not is_heading:
                columns[column].append(_own_text(cell))
            taken_until |= dict.fromkeys(range(column, column + width), number + height)
            column += width
    return iter(columns.values())


def _span(cell: Any, name: str) -> int:
    value = (cell.attributes.get(name) or "").strip()[:4]
    return max(1, min(int(value), _WIDEST_SPAN)) if value.isdecimal() else 1
