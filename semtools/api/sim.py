"""`sim`"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated, Unpack

import numpy as np

from semtools.api.calling import Streamed, public
from semtools.api.keywords import Between, Count, Labels, OneOf, Pairs, Share, Words, refuse_unless
from semtools.api.lists import pairs_in, words_in
from semtools.api.measure_options import MeasureOptions, bare_settings
from semtools.api.memory_cap import memory_budget
from semtools.api.results import TableBlocks
from semtools.api.table_input import Selection, TableInput, find_space, open_table
from semtools.api.text_input import TextKeywords, TextOptions, Texts
from semtools.arrays import Array
from semtools.errors import SemError, UsageError
from semtools.report import Report
from semtools.runtime.memory import require_memory
from semtools.similarity.measures import MEASURES
from semtools.similarity.queries import Columns, Queries
from semtools.similarity.trees import ConceptTree
from semtools.sparse.accumulator import collect
from semtools.sparse.csr import Csr
from semtools.table import Table
from semtools.text.lookup import NOT_FOUND, RowFinder

_USUAL_TOP = 10
_EXPANSION_TOP = 3


@public
def sim(
    space: TableInput,
    query: str | Iterable[str] | None = None,
    *,
    top: Count = None,
    words: Words | None = None,
    pairs: Pairs | None = None,
    analogy: bool = False,
    explain: bool = False,
    expand: str | None = None,
    docs: Texts = None,
    infer: bool = False,
    measure: Annotated[str | None, OneOf(MEASURES)] = None,
    contexts: Count = None,
    combine: Annotated[str | None, OneOf(("sum", "max"))] = None,
    order: Annotated[int | None, Between(1, 50)] = None,
    alpha: Share = None,
    normalize: bool = False,
    bonus: Annotated[float | None, Between(0.0)] = None,
    tree: Pairs | None = None,
    max_words: Count = None,
    vocab: Words | None = None,
    labels: Labels | None = None,
    **keywords: Unpack[TextKeywords],
) -> Streamed[Report | Table]:
    """One word's neighbours, or the scores of several words' pairs, in a space or in counts.

    With no words, `top` gives every word's neighbours, and without it the whole table of scores.
    """
    typed = [query] if isinstance(query, str) else list(() if query is None else query)
    question = _Question(typed, top, words, pairs, analogy, explain, expand, docs is not None)
    measuring = MeasureOptions(
        measure,
        contexts=contexts,
        combine=combine,
        order=order,
        alpha=alpha,
        normalize=normalize,
        bonus=bonus,
        tree=tree,
    )
    text_options, asked = TextOptions(keywords), question.read()
    refuse_unless(asked and docs is None, "when you give words", infer=infer)
    table, concepts = _open(space, asked, measuring, max_words, text_options)
    is_space = table.kind in ("space", "features") and measure in (None, "cosine")
    refuse_unless(is_space, "to the cosine in a space", infer=infer, docs=docs)
    kind, stop_words = measuring.kind(table), None
    if "stopwords" in kind.options and "stopwords" in text_options.given:
        stop_words = text_options.stop_words(RowFinder(table).rules).split("\n")
        text_options = text_options.without("stopwords")
    finder = RowFinder(table, text_options.for_queries(table))
    among, row_labels = Selection(max_words, vocab, labels).rows(table, finder)
    if concepts and space:
        among, row_labels = _also_in(open_table(space, max_words), table, among), None
    # A search reads its queries as documents, not as words.
    sought = asked if docs is None or expand else []
    tuning = measuring.tuning(concepts, stop_words)
    queries = Queries(table, finder, kind, tuning, sought, among, infer)
    if sought and (queries.rows == NOT_FOUND).all():
        queries.check()
    if docs is not None:
        from semtools.api.document_search import search

        if expand:
            asked = [" ".join(word for block in question.answer(queries)[1] for word in block[1])]
        return search(table, asked, docs, top or _USUAL_TOP, text_options, queries.check)
    if not asked and not top:
        return _whole_table(queries, row_labels, measuring.settings(table))
    return Report(*question.answer(queries), queries.check)


@dataclass(frozen=True)
class _Question:
    typed: list[str]
    top: int | None
    words: Words | None
    pairs: Pairs | None
    analogy: bool
    explain: bool
    expand: str | None
    is_search: bool

    def __post_init__(self) -> None:
        has_words, has_pairs = self.words is not None, self.pairs is not None
        if sum(map(bool, (self.typed, has_words, has_pairs, self.expand))) > 1:
            raise UsageError("give words one way: on the line, or by --words, --pairs or --expand")
        if self.analogy and (len(self.typed) != 3 or self.explain or self.is_search):
            raise UsageError(
                "--analogy takes three words and nothing else, as in: erkek kral kadın"
            )
        if self.explain and (self.is_search or not (has_pairs or len(self.typed) > 1)):
            raise UsageError("--explain is about pairs; give two words or --pairs FILE")
        if self.is_search and not (self.typed or has_words or self.expand):
            raise UsageError('--docs needs a query; add one, as in: --docs news/ "faiz kararı"')
        refuse_unless(self.explain or not has_pairs, "to neighbours", top=self.top)

    def read(self) -> list[str]:
        if self.expand:
            return [word for part in self.expand.split() if (word := part.strip('.,;:!?"()'))]
        if self.pairs is not None:
            return [word for pair in pairs_in(self.pairs) for word in pair]
        return self.typed if self.words is None else words_in(self.words)

    def answer(self, queries: Queries) -> tuple[list[str], Iterator[Columns]]:
        k, neighbours = self.top or _USUAL_TOP, queries.header("query", "word")
        if self.analogy:
            return neighbours, queries.analogy(k)
        if self.expand:
            return neighbours, queries.expansion(self.top or _EXPANSION_TOP)
        if self.pairs is not None or self.explain or (len(self.typed) > 1 and not self.top):
            pairs = queries.every_pair() if self.pairs is None else queries.listed_pairs()
            if not self.explain:
                return queries.header("word1", "word2"), queries.scores(*pairs)
            return queries.header("word1", "word2", "context"), queries.shared_contexts(*pairs, k)
        rows = None if self.typed or self.words is not None else _everyone(queries)
        return neighbours, queries.neighbours(k, rows)


def _open(
    space: TableInput,
    words: list[str],
    measuring: MeasureOptions,
    max_words: int | None,
    text_options: TextOptions,
) -> tuple[Table, ConceptTree | None]:
    if measuring.has_tree:
        return measuring.read_tree(text_options)
    if not measuring.needs_table and len(words) > 1 and not space:
        return Table("space", np.empty((0, 0)), [], [], bare_settings(words, text_options)), None
    return open_table(find_space(space), max_words), None


def _also_in(space: Table, concepts: Table, among: Array | None) -> Array:
    shared = np.flatnonzero(RowFinder(space).rows(concepts.rows) != NOT_FOUND)
    shared = shared if among is None else np.intersect1d(shared, among)
    if not len(shared):
        raise SemError("no concept of the tree is in the space; leave out -s")
    return shared


def _everyone(queries: Queries) -> Array:
    return np.arange(len(queries.measure.table.rows)) if queries.among is None else queries.among


def _whole_table(
    queries: Queries, labels: list[str] | None, settings: dict[str, str]
) -> Table | TableBlocks:
    measure, rows = queries.measure, _everyone(queries)
    names = [measure.table.rows[row] for row in rows.tolist()]
    is_pruned = measure.table.is_pruned
    require_memory(
        0 if measure.is_sparse else 8 * len(rows) ** 2,
        f"the whole table of {len(names):,} words",
        "keep fewer with --max-words or --vocab, or ask for each word's neighbours with -k",
    )
    blocks = measure.blocks(rows, queries.among)
    if measure.is_sparse:
        values = collect(map(Csr.of, blocks), (len(names),) * 2, memory_budget(None), "writing")
        return Table("similarities", values, names, names, settings, labels, is_pruned=is_pruned)

    def tables() -> Iterator[Table]:
        start = 0
        for block in blocks:
            own = slice(start, start := start + block.shape[0])
            values = block.dense() if isinstance(block, Csr) else block
            own_labels = labels and labels[own]
            yield Table(
                "similarities", values, names[own], names, settings, own_labels, is_pruned=is_pruned
            )

    return TableBlocks(tables())
