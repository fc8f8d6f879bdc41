"""Gold files: rated pairs, analogies and word classes, told apart by their columns."""

from collections import Counter

from semtools.evaluation import Analogies, Classes, Gold, Similarities
from semtools.formats.column_names import FIRST, LABEL, SECOND, TOTAL, WORD
from semtools.formats.detection import require_rows
from semtools.formats.streams.records import (
    Row,
    clean,
    column_name,
    decimal_mark,
    find_layout,
    is_number,
    read_rows,
)
from semtools.formats.streams.sources import Source
from semtools.runtime.progress import note

_SHAPES = "give rows of word1 word2 score, of four words, or of word and class"
_NUMBERING = ("", "id", "qid", "no", "index", "sira")
_NO_VALUE = ("nan", "na", "inf", "infinity", "null", "none")
_MOST_CLASSES = 1000
_REMARKS = (":", "# ")


def read_gold(source: Source) -> list[Gold]:
    """One test, or one for each column of ratings."""
    require_rows(source, "a gold file", "name a space with -s")
    layout = find_layout(source, _is_header, "\t;, ")
    rows = list(read_rows(source, layout)) if layout else []
    rows = [Row(line, list(map(clean, cells))) for line, cells in rows]
    rows = [row for row in rows if not row.cells[0].startswith(_REMARKS) and row.cells[0] != "#"]
    if not layout or not rows:
        raise source.error(f"it lists nothing; {_SHAPES}")
    if len(rows) > 1 and _is_summary(rows[-1].cells):
        note(f"{source.name}: leaving out line {rows.pop().line}, which sums up the others")
    if all(len(row.cells) == 1 for row in rows):
        # Many section lines can hide from the layout that spaces separate the rest.
        rows = [Row(line, cells[0].split()) for line, cells in rows]
    words, numbers = _columns(rows)
    first, second = layout.column(FIRST), layout.column(SECOND)
    if len(words) == 4 and not (numbers and numbers[-1] > words[0]):
        return [Analogies([_cells(source, row, words) for row in rows])]
    if first is not None and second is not None:
        words = [first, second]
    elif layout.has_header and _is_header(layout.sample[0].cells):
        return [_classes(source, rows, [layout.column(WORD) or 0, layout.column(LABEL) or 0])]
    elif words and sorted(words + numbers) == [words[0], words[0] + 1]:
        return [_classes(source, rows, sorted(words + numbers))]
    numbers = [place for place in numbers if place not in words]
    if len(words) < 2 or not numbers:
        raise source.error(f"this is no gold file; {_SHAPES}")
    heads = list(map(clean, layout.sample[0].cells)) if layout.has_header else []
    if not heads and _names_ratings(rows[0].cells, numbers):
        note(f"{source.name}: taking line {rows[0].line} as a header")
        heads, rows = rows[0].cells, rows[1:]
    ratings = _ratings(heads, words, numbers)
    return [
        _similarities(source, rows, [*words[:2], place], name if len(ratings) > 1 else "similarity")
        for place, name in ratings.items()
    ]


def _is_header(cells: list[str]) -> bool:
    names = set(map(column_name, cells))
    fields = ((FIRST, SECOND), (WORD, LABEL))
    is_pair = any(names & set(one) and names & set(other) for one, other in fields)
    return is_pair and not any(map(is_number, cells))


def _is_summary(cells: list[str]) -> bool:
    """Such as `Total,,412.5`: a pair that begins with such a word has a second, and no gap."""
    words = [column_name(cell) for cell in cells if cell and not is_number(cell)]
    is_named_so = len(words) == 1 and words[0] in (*TOTAL, "average", "mean", "ortalama")
    return is_named_so and len(cells) > 2 and not all(cells[:3])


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
    if len({label for _, label in named}) > _MOST_CLASSES:
        raise source.error(
            f"it names over {_MOST_CLASSES:,} classes, so it is no gold file; {_SHAPES}"
        )
    return Classes([word for word, _ in named], [label for _, label in named])


def _names_ratings(cells: list[str], numbers: list[int]) -> bool:
    last = column_name(cells[numbers[-1]]) if numbers[-1] < len(cells) else ""
    return last[:1].isalpha() and last not in _NO_VALUE


def _ratings(heads: list[str], words: list[int], numbers: list[int]) -> dict[int, str]:
    """The name of each column of ratings. Other numbers only count the rows."""
    named = {place: heads[place] for place in numbers if place < len(heads)}
    named = {place: name for place, name in named.items() if column_name(name) not in _NUMBERING}
    after = [place for place in numbers if place > min(words)] or numbers
    return named or {place: f"score{number}" for number, place in enumerate(after, 1)}


def _similarities(source: Source, rows: list[Row], places: list[int], task: str) -> Similarities:
    firsts, seconds, texts = map(list, zip(*(_cells(source, r, places) for r in rows), strict=True))
    for row, text in zip(rows, texts, strict=True):
        if not is_number(text):
            raise source.error(f"the score '{text}' is not a number; mend it", row.line)
    mark = decimal_mark(source, texts)
    return Similarities(task, firsts, seconds, [float(text.replace(mark, ".")) for text in texts])
