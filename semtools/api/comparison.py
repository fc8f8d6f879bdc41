"""`sem-sim --against`: the words that two spaces use most differently."""

import numpy as np

from semtools.arrays import Array
from semtools.errors import SemError
from semtools.report import Report
from semtools.runtime.progress import note
from semtools.settings import differences
from semtools.similarity.base import MeasureOptions
from semtools.similarity.change import Shared, change_scores, rows_by_key
from semtools.similarity.cosine import Cosine
from semtools.similarity.queries import check_found, note_merged, rounded, rows_without
from semtools.table import Table
from semtools.text.lookup import NOT_FOUND, RowFinder, settings_of

_NEIGHBOURS = 6
_COMMON_WORDS = 1000
_HEADER = ["word", "score", "neighbours", "other_neighbours"]


def compare(
    space: Table,
    other: Table,
    finder: RowFinder,
    words: list[str],
    k: int,
    among: Array | None,
    options: MeasureOptions,
) -> Report:
    """The k most changed of the rows `among`, or else the change in each of `words`."""
    _check_alike(space, other)
    other_finder = RowFinder(other, finder.rules.settings if other.is_foreign else None)
    vectors, other_vectors = space.dense(), other.dense()
    shared = Shared.of(
        rows_by_key(finder.keys, vectors), rows_by_key(other_finder.keys, other_vectors)
    )
    scores, cosines = change_scores(vectors[shared.rows], other_vectors[shared.other_rows])
    common = cosines[:_COMMON_WORDS]
    note(
        f"the {len(common):,} commonest shared words have a median cosine of "
        f"{np.median(common):.2f} between the spaces; scores only rank the words against each other"
    )
    rows = finder.rows(words)
    note_merged(words, rows, space.rows)
    finder.note_restemmed(words, rows)
    place_of = np.full(len(space.rows) + 1, NOT_FOUND)
    place_of[shared.rows] = np.arange(len(scores))
    if words:
        names = [word for word, row in zip(words, rows, strict=True) if place_of[row] != NOT_FOUND]
        places = place_of[rows][place_of[rows] != NOT_FOUND]
    else:
        places = np.argsort(-scores, kind="stable")
        places = (places if among is None else places[np.isin(shared.rows[places], among)])[:k]
        names = finder.printed([space.rows[row] for row in shared.rows[places].tolist()])

    def check() -> None:
        check_found(words, rows, finder)
        if len(names) < len(words):
            lacking = next(word for word in words if word not in names)
            raise SemError(f"'{lacking}' has no vector in one of the spaces; give words of both")

    if not names:
        check()
        raise SemError("none of the listed words is in both spaces; check the list")
    own = _neighbours(space, finder, shared.rows[places], options)
    others = _neighbours(other, other_finder, shared.other_rows[places], options)
    return Report(_HEADER, [[names, rounded(scores[places].round(3)), own, others]], check)


def _check_alike(space: Table, other: Table) -> None:
    if space.is_foreign or other.is_foreign:
        return
    if difference := differences(settings_of(space), settings_of(other), ["lang", "stem"]):
        raise SemError(
            f"the space was made with {difference[0]} but the other with {difference[1]}, "
            "so their words differ; make both with the same options"
        )


def _neighbours(space: Table, finder: RowFinder, rows: Array, options: MeasureOptions) -> list[str]:
    among = rows_without(finder, options.stop_words) if options.stop_words else None
    lists: list[list[str]] = [[] for _ in rows]
    for best in Cosine(space, options).neighbours(rows, _NEIGHBOURS, among):
        for place, row in zip(best.rows.tolist(), best.columns.tolist(), strict=True):
            lists[place].append(space.rows[row])
    return [" ".join(finder.printed(names)) for names in lists]
