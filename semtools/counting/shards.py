"""Adding tables of counts, exactly, or saying why their sum would not be true.

A Summation is worked out from the tables' outlines alone, and can then add any range of rows.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from semtools.arrays import Array
from semtools.counting.contexts import CONTEXTS, unscaled
from semtools.counting.windows import weight_scale
from semtools.errors import SemError
from semtools.runtime.memory import release_pages
from semtools.runtime.spilling import MemoryBudget
from semtools.runtime.threads import even_parts
from semtools.settings import TEXT_KEYS, Settings, differences, entries_of
from semtools.sparse.accumulator import collect
from semtools.sparse.algebra import summed
from semtools.sparse.csr import Csr
from semtools.sparse.tally import looked_up
from semtools.table import Table
from semtools.text.labels import usual_spellings
from semtools.text.lexicon import Lexicon, spans_of
from semtools.text.vocabulary import Pruning

_MUST_AGREE = (*TEXT_KEYS, "context", "columns", "window", "side", "weight", "count", "terms")
_TOTALS = ("tokens", "contexts")
_CELLS_A_BLOCK = 1 << 20


@dataclass(frozen=True)
class Outline:
    """A table of counts without its cells."""

    name: str
    # The ids of its words in a lexicon that all outlines share.
    words: Array
    columns: list[str] | None
    # As stored, with the typed fields among them.
    settings: Settings
    is_pruned: bool
    row_lengths: Array
    # Word frequencies if they are known, and otherwise row sums.
    weights: Array
    knows_frequencies: bool
    is_whole: bool
    # Its greatest count or frequency, if that may be large.
    bound: float


def _outline(name: str, table: Table, lexicon: Lexicon) -> Outline:
    if table.kind != "counts":
        raise SemError(f"{name} holds a table of kind '{table.kind}'; give documents or counts")
    values, frequencies = table.sparse(), table.row_statistics.get("frequency")
    words = lexicon.intern(spans_of(table.rows))
    if len(np.unique(words)) < len(words):
        raise SemError(f"{name} has two rows for one word; add them up first")
    return Outline(
        name,
        words,
        None if table.is_square else table.columns,
        table.stored_settings,
        table.is_pruned,
        np.diff(values.indptr).astype(np.int32),
        values.row_sums() if frequencies is None else frequencies,
        frequencies is not None,
        values.dtype.kind == "i" or weight_scale(table.settings) > 1,
        max(_bound(values.data), 0 if frequencies is None else _bound(frequencies)),
    )


def _bound(counts: Array) -> float:
    """0 for 32-bit counts and for those spilled from a text, which are too small to matter."""
    is_wide = isinstance(counts, np.ndarray) and counts.dtype != np.int32
    greatest = 0.0
    for start, stop in even_parts(len(counts), _CELLS_A_BLOCK) if is_wide else ():
        greatest = max(greatest, float(counts[start:stop].max()))
        release_pages(counts)
    return greatest


@dataclass(frozen=True)
class Placement:
    """Where a shard's counts go in the sum."""

    # For each row of the sum, the shard's row or -1; for each of the shard's columns, the sum's.
    rows: Array
    columns: Array
    width: int
    scale: int

    def part(self, values: Csr, start: int, stop: int) -> Csr:
        """The shard's share of these rows of the sum."""
        rows = self.rows[start:stop]
        own = values.take_rows(rows[rows >= 0])
        release_pages(values.indices, values.data)
        indptr = own.indptr[np.concatenate([[0], np.cumsum(rows >= 0)])]
        data = own.data if self.scale == 1 else np.rint(own.data * self.scale).astype(np.int64)
        return Csr(indptr, looked_up(self.columns, own.indices), data, (stop - start, self.width))


@dataclass(frozen=True)
class Summation:
    # The sum, with no values yet.
    table: Table
    placements: list[Placement]
    work: Array
    dtype: Any

    def finished(self, blocks: Iterator[Csr], budget: MemoryBudget) -> Table:
        shape = (len(self.table.rows), len(self.table.columns))
        values = collect(unscaled(blocks, self.table.settings), shape, budget, "adding")
        return replace(self.table, values=values)

    def add(self, shards: Sequence[Csr], budget: MemoryBudget) -> Table:
        def parts_of(start: int, stop: int) -> list[Csr]:
            pairs = zip(self.placements, shards, strict=True)
            return [placement.part(shard, start, stop) for placement, shard in pairs]

        return self.finished(
            summed(parts_of, self.work, len(self.table.columns), self.dtype), budget
        )


class Shards:
    """The tables to be added. To work out their Summation, their cells may be left out."""

    def __init__(self) -> None:
        self.outlines: list[Outline] = []
        self.values: list[Csr] = []
        self._lexicon = Lexicon()

    def take(self, name: str, table: Table) -> None:
        self.outlines.append(_outline(name, table, self._lexicon))
        self.values.append(table.sparse())

    def summation(self, pruning: Pruning) -> Summation:
        return _summation(self.outlines, self._lexicon, pruning)


def _summation(outlines: Sequence[Outline], lexicon: Lexicon, pruning: Pruning) -> Summation:
    settings = _summed_settings(outlines)
    is_whole = all(shard.is_whole for shard in outlines)
    largest = sum(shard.bound for shard in outlines) * weight_scale(settings)
    if largest >= (2**63 if is_whole else np.inf):
        raise SemError("the sum of these counts may pass 9e18, the largest count; scale them down")
    knows_frequencies = all(shard.knows_frequencies for shard in outlines)
    if (pruning.min_count or 1) > 1 and not knows_frequencies:
        unknown = next(shard.name for shard in outlines if not shard.knows_frequencies)
        raise SemError(
            f"--min-count needs word frequencies, and {unknown} has none; "
            "give sem-cooc's NPZ files, or use --max-words"
        )
    weights = np.zeros(len(lexicon), np.int64 if knows_frequencies else np.float64)
    for shard in outlines:
        weights[shard.words] += shard.weights
    # Without frequencies, a word with no counts at all must still pass the threshold of 1.
    vocabulary = pruning.choose(lexicon, weights + (not knows_frequencies), settings)
    earlier = settings.pop("min-count", "1")
    if threshold := vocabulary.settings.get("min-count"):
        vocabulary.settings["min-count"] = max(threshold, earlier, key=int)
    # A threshold depends on every word's frequency; a list, only on its own words.
    _refuse_unequal_pruning(outlines, lexicon, vocabulary.ids if pruning.terms else slice(-1))
    size = len(vocabulary.ids)
    row_of = np.full(len(lexicon), size, np.int32)
    row_of[vocabulary.ids] = np.arange(size)
    columns, column_places = _summed_columns(outlines)
    placements, work = [], np.zeros(size + 1, np.int64)
    for number, shard in enumerate(outlines):
        places, rows = row_of[shard.words], np.full(size + 1, -1, np.int32)
        rows[places] = np.arange(len(places))
        work[places] += shard.row_lengths
        own_columns = column_places[number] if columns else places
        placements.append(
            Placement(rows[:-1], own_columns, len(columns) or size, weight_scale(settings))
        )
    table = Table(
        "counts",
        np.empty(0),
        vocabulary.words,
        columns or vocabulary.words,
        row_statistics={"frequency": weights[vocabulary.ids]} if knows_frequencies else {},
    ).with_stored_settings(settings | vocabulary.settings)
    table = replace(table, is_pruned=table.is_pruned or vocabulary.is_pruned)
    return Summation(table, placements, work[:-1], np.int64 if is_whole else np.float64)


def _summed_settings(outlines: Sequence[Outline]) -> dict[str, str]:
    first = outlines[0]
    context = CONTEXTS.get(first.settings.get("context", ""))
    if len(outlines) > 1 and context and not context.adds_up:
        raise SemError(
            f"{first.settings['context']} counts are not sums over documents, so they cannot be "
            "added; count all the text in one run"
        )
    settings: dict[str, str] = {}
    for shard in outlines:
        if len(outlines) > 1 and "filtered" in shard.settings:
            raise SemError(
                f"lines were taken out of {shard.name}, so a sum would lack their counts; "
                "add the whole counts, and filter the sum"
            )
        if difference := differences(first.settings, shard.settings, _MUST_AGREE):
            raise SemError(
                f"{first.name} was counted with {difference[0]} and {shard.name} with "
                f"{difference[1]}; count both one way"
            )
        if (first.columns is None) != (shard.columns is None):
            raise SemError(
                f"only one of {first.name} and {shard.name} is word by word; give one kind"
            )
        # Of a list and its digest, the list is the longer.
        settings |= {k: max(v, settings.get(k, ""), key=len) for k, v in shard.settings.items()}
    for key in _TOTALS:
        if key in settings:
            settings[key] = str(sum(int(shard.settings.get(key, 0)) for shard in outlines))
    absent = set.intersection(*(set(entries_of(shard.settings, "absent")) for shard in outlines))
    settings.pop("absent", None)
    return settings | ({"absent": "\n".join(sorted(absent))} if absent else {})


def _refuse_unequal_pruning(
    outlines: Sequence[Outline], lexicon: Lexicon, needed: Array | slice
) -> None:
    """A pruned table knows nothing of the words it lacks, unless --vocab sought them in vain."""
    for shard in outlines:
        if not shard.is_pruned or len(shard.words) == len(lexicon):
            continue
        is_unknown = np.zeros(len(lexicon) + 1, bool)
        is_unknown[needed], is_unknown[shard.words] = True, False
        is_unknown[lexicon.find(spans_of(entries_of(shard.settings, "absent")))] = False
        if is_unknown.any():
            [word] = lexicon.words(np.flatnonzero(is_unknown)[:1])
            raise SemError(
                f"{shard.name} was pruned to a different vocabulary and may have lost counts of "
                f"'{word}'; count each part with --min-count 1, and prune the sum"
            )


def _summed_columns(outlines: Sequence[Outline]) -> tuple[list[str], list[Array]]:
    """Documents are set side by side; other columns are matched by name."""
    own, settings = [shard.columns or [] for shard in outlines], outlines[0].settings
    if settings.get("columns") == "documents":
        columns = [name for names in own for name in names]
        if all(names == [str(n + 1) for n in range(len(names))] for names in own):
            columns = [str(number + 1) for number in range(len(columns))]
        edges = np.cumsum([len(names) for names in own])[:-1]
        return columns, np.split(np.arange(len(columns), dtype=np.int32), edges)
    if settings.get("columns") == "classes":
        usual = usual_spellings([n for names in own for n in names], settings.get("lang", "en"))
        own = [[usual[name] for name in names] for names in own]
    columns = sorted({name for names in own for name in names})
    place = {name: number for number, name in enumerate(columns)}
    return columns, [np.array([place[name] for name in names], np.int32) for names in own]
