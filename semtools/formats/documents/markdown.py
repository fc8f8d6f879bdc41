"""The prose of Markdown, without front matter, blocks of code, pictures or links' targets."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from semtools.corpus import TextBatch
from semtools.formats.documents.html import blocks_of
from semtools.formats.documents.options import ReadOptions
from semtools.formats.documents.plain import Origin, plain_batches
from semtools.formats.streams.sources import Source

_FRONT_MATTER = re.compile(r"(?s)\A(---|\+\+\+) *\n[\w-]+ *[:=].*?\n(\1|\.\.\.) *(\n|\Z)")
_FOOTNOTE_MARK = re.compile(r"(?m)^\[\^[\w-]+\]:|\[\^[\w-]+\]")


def read_markdown(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    # Writers indent paragraphs more often than they mean code by it.
    parser = MarkdownIt().enable(["table", "strikethrough"]).disable("code")
    marked = _FRONT_MATTER.sub("", b"".join(source.text()).decode())
    page = parser.render(_FOOTNOTE_MARK.sub("", marked))
    is_whole = reading.unit == "file"
    text = ("\n\n" if is_whole else "\n").join(blocks_of(page, "pre"))
    return plain_batches([text.encode()], origin, "file" if is_whole else "line")
