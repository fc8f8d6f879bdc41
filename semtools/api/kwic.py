"""`kwic`"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Annotated, Unpack

from semtools.api.calling import Streamed, public
from semtools.api.keywords import Between, Count, OneOf, refuse_unless
from semtools.api.table_input import TableInput, open_table
from semtools.api.text_input import TextKeywords, TextOptions, Texts, listed
from semtools.report import Report
from semtools.text.concordance import Lines, alphabetical_order, concordance

WINDOW = 5
_WIDEST = 1000


@public
def kwic(
    query: str,
    inputs: Texts,
    *,
    width: Annotated[int, Between(0, _WIDEST)] = 5,
    near: str | None = None,
    window: Annotated[int | None, Between(1, _WIDEST)] = None,
    sort: Annotated[str | None, OneOf(("left", "right"))] = None,
    top: Count = None,
    space: TableInput = None,
    **keywords: Unpack[TextKeywords],
) -> Streamed[Report]:
    """Each place where the query occurs, with `width` words on either side."""
    refuse_unless(near is not None, "with --near", window=window)
    options, items = TextOptions(keywords), listed(inputs)
    table = open_table(space, max_words=1) if space else None
    text = options.open(items, table.settings if table and not table.is_foreign else None)
    if not text.corpus.tokenized:
        # The lines show every word, so a query may hold stop words and parts of phrases.
        settings = {k: v for k, v in text.settings.items() if k not in ("stopwords", "phrases")}
        text = replace(text, settings=settings)
    blocks = concordance(text, query, width, near, window or WINDOW)
    if sort:
        blocks = _sorted(blocks, sort, text.settings["lang"])
    return Report(["id", "label", "left", "match", "right"], _first(blocks, top) if top else blocks)


def _sorted(blocks: Iterator[Lines], side: str, lang: str) -> Iterator[Lines]:
    if columns := [list(chain(*parts)) for parts in zip(*blocks, strict=True)]:
        order = alphabetical_order(Lines(*columns), side, lang)
        yield Lines(*([column[place] for place in order] for column in columns))


def _first(blocks: Iterator[Lines], count: int) -> Iterator[Lines]:
    for lines in blocks:
        yield Lines(*(column[:count] for column in lines))
        if (count := count - len(lines.ids)) <= 0:
            return
