"""Gold files: rated pairs, analogies and word classes, told apart by their columns."""

from collections import Counter

from semtools.formats.archive import is_archive
from semtools.formats.lists import FIRST, LABEL, SECOND, WORD
from semtools.formats.records import (
    Layout,
    Row,
    clean,
    column_name,
    decimal_mark,
    find_layout,
    is_number,
    read_rows,
)
from semtools.formats.sources import Source
from semtools.learning.gold_scores import Analogies, Classes, Gold, Similarities

_SHAPES = "give rows of word1 word2 score, of four words, or of word and class"
_NUMBERING = ("", "id", "qid", "no", "index", "sira")
_REMARKS = (":", "# ")


def read_gold(source: Source) -> list[Gold]:
    """One test, or one for each column of ratings."""
    if is_archive(source):
        raise source.error("this is an NPZ or a workbook, not a gold file; name a space with -s")
    layout = find_layout(source, _is_header, "\t;, ")
    rows = list(read_rows(source, layout)) if layout else []
    rows = [Row(line, list(map(clean, cells))) for line, cells in rows]
    rows = [row for row in rows if not row.cells[0].startswith(_REMARKS) and row.cells[0] != "#"]
    if not layout or not rows:
        raise source.error(f"it lists nothing; {_SHAPES}")
    if all(len(row.cells) == 1 for row in rows):
        # Many section lines can hide from the layout that spaces separate the rest.
        rows = [Row(line, cells[0].split()) for line, cells in rows]
    words, numbers = _columns(rows)
    first, second = layout.column(FIRST), layout.column(SECOND)
    if len(words) == 4 and not (numbers and numbers[-1] > words[0]):
        return [Analogies([_cells(source, row, words) for row in rows])]
    if first is not None and second is not None:
        words = [first, second]
    elif layout.has_header:
        return [_classes(source, rows, [layout.column(WORD) or 0, layout.column(LABEL) or 0])]
    elif len(words + numbers) == 2 and words and words[0] < max(words + numbers):
        return [_classes(source, rows, sorted(words + numbers))]
    ratings = [place for place in numbers if place not in words] if len(words) > 1 else []
    # Numbers before the words count the rows, unless there are no others.
    ratings = [place for place in ratings if place > min(words)] or ratings
    if not ratings:
        raise source.error(f"this is no gold file; {_SHAPES}")
    return _similarities(source, layout, rows, words[:2], ratings)


def _is_header(cells: list[str]) -> bool:
    names = set(map(column_name, cells))
    fields = ((FIRST, SECOND), (WORD, LABEL))
    is_pair = any(names & set(one) and names & set(other) for one, other in fields)
    return is_pair and not any(map(is_number, cells))


def _columns(rows: list[Row]) -> tuple[list[int], list[int]]:
    """The places that mostly hold words, and those that mostly hold numbers."""
    seen = Counter(
        (place, is_number(cell)) for _, cells in rows for place, cell in enumerate(cells) if cell
    )
    places = sorted({place for place, _ in seen})
    numbers = [place for place in places if seen[place, True] >= max(seen[place, False], 1)]
    words = [
        p for p in places if p not in numbers and 2 * (seen[p, False] + seen[p, True]) > len(rows)
    ]
    return words, numbers


def _cells(source: Source, row: Row, places: list[int]) -> list[str]:
    if max(places) >= len(row.cells) or not all(row.cells[place] for place in places):
        raise source.error("a cell is missing; fill it or remove the row", row.line)
    return [row.cells[place] for place in places]


def _classes(source: Source, rows: list[Row], places: list[int]) -> Classes:
    named = [_cells(source, row, places) for row in rows if any(row.cells[places[0] :][:1])]
    return Classes([word for word, _ in named], [label for _, label in named])


def _similarities(
    source: Source, layout: Layout, rows: list[Row], words: list[int], ratings: list[int]
) -> list[Gold]:
    heads = list(map(clean, layout.sample[0].cells)) if layout.has_header else []
    if not heads and not any(map(is_number, rows[0].cells)) and len(rows[0].cells) > max(ratings):
        heads, rows = rows[0].cells, rows[1:]
    if heads:
        ratings = [
            p for p in ratings if p < len(heads) and column_name(heads[p]) not in _NUMBERING
        ] or ratings
    tests: list[Gold] = []
    for number, place in enumerate(ratings, 1):
        name = heads[place] if place < len(heads) else f"score{number}"
        cells = [_cells(source, row, [*words, place]) for row in rows]
        for row, (*_, rating) in zip(rows, cells, strict=True):
            if not is_number(rating):
                raise source.error(f"the score '{rating}' is not a number; mend it", row.line)
        firsts, seconds, texts = map(list, zip(*cells, strict=True))
        mark = decimal_mark(source, texts)
        values = [float(text.replace(mark, ".")) for text in texts]
        tests.append(
            Similarities(name if len(ratings) > 1 else "similarity", firsts, seconds, values)
        )
    return tests
