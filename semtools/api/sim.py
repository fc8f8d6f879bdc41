"""`sim`"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import compress
from typing import Annotated, Unpack

import numpy as np

from semtools.api.calling import Streamed, public
from semtools.api.keywords import Between, Count, Labels, OneOf, Pairs, Share, Words, refuse_unless
from semtools.api.lists import pairs_in, words_in
from semtools.api.measure_options import MeasureChoice, bare_settings, fit_to_compare
from semtools.api.memory_cap import memory_budget
from semtools.api.results import TableBlocks
from semtools.api.table_input import (
    Selection,
    TableInput,
    find_space,
    open_space,
    open_table,
    read_input,
)
from semtools.api.text_frequencies import as_compared
from semtools.api.text_input import TextKeywords, TextOptions, Texts, is_piped
from semtools.arrays import Array
from semtools.errors import SemError, UsageError
from semtools.report import Report
from semtools.runtime.memory import require_memory
from semtools.settings import differences
from semtools.similarity.cosine import Cosine
from semtools.similarity.measures import MEASURES
from semtools.similarity.queries import Answer, Queries, rows_without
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
    against: TableInput = None,
    infer: bool = False,
    rare: bool = False,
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
    With `against`, another space, the words whose use differs most between the two.
    """
    typed = [query] if isinstance(query, str) else list(() if query is None else query)
    question = _Question(typed, top, words, pairs, analogy, explain, expand, docs is not None)
    measuring = MeasureChoice(
        measure,
        contexts=contexts,
        combine=combine,
        order=order,
        alpha=alpha,
        normalize=normalize,
        bonus=bonus,
        tree=tree,
        rare=rare,
    )
    text_options, asked = TextOptions(keywords), question.read()
    refuse_unless(asked and docs is None, "when you give words", infer=infer)
    refuse_unless(asked or top or against, "to neighbours", rare=rare)
    others = {"pairs": pairs, "analogy": analogy, "explain": explain, "expand": expand}
    refuse_unless(
        not against, "without --against", **others, docs=docs, infer=infer, measure=measure
    )
    if against:
        space = find_space(space, may_be_piped=not is_piped(against))
        table, concepts = open_space(space, max_words), None
    else:
        table, concepts = _open(space, asked, measuring, max_words, text_options)
    kind = measuring.kind(table)
    is_space = table.kind in ("space", "features") and kind is Cosine
    refuse_unless(is_space, "to the cosine in a space", infer=infer, docs=docs)
    stop_words = None
    if docs is None or expand:
        stop_words, text_options = _stop_words(table, text_options)
    finder = RowFinder(table, text_options.for_queries(table))
    among, row_labels = Selection(max_words, vocab, labels).rows(table, finder)
    shown = rows_without(finder, stop_words) if stop_words else None
    if shown is not None:
        among, row_labels = _only(
            shown, np.arange(len(table.rows)) if among is None else among, row_labels
        )
        if expand:
            # An expansion repeats the query's own words, so those are hidden too.
            is_kept = np.isin(finder.rows(asked), [*shown, NOT_FOUND])
            asked = list(compress(asked, is_kept)) or asked
    options = measuring.options(concepts, stop_words)
    if against:
        from semtools.api.comparison import compare

        other = open_space(against, max_words)
        return compare(table, other, finder, asked, top or _USUAL_TOP, among, options)
    if concepts and space:
        among, row_labels = _also_in(open_table(space, max_words), table, among), None
    # A search reads its queries as documents, not as words.
    sought = asked if docs is None or expand else []
    queries = Queries(table, finder, kind, options, sought, among, infer)
    if sought and (queries.rows == NOT_FOUND).all():
        queries.check()
    if docs is not None:
        from semtools.api.document_search import search

        if expand:
            asked = [
                " ".join(word for block in question.answer(queries, shown)[1] for word in block[1])
            ]
        k, by_cosine_alone = top or _USUAL_TOP, measure == "cosine"
        return search(table, asked, docs, k, by_cosine_alone, text_options, queries.check)
    if not asked and not top:
        return _whole_table(queries, row_labels, measuring.settings(table))
    return Report(*question.answer(queries, shown), queries.check)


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

    def answer(self, queries: Queries, shown: Array | None) -> Answer:
        """`shown` lists the rows that are no stop words, if any are."""
        k, table = self.top or _USUAL_TOP, queries.measure.table
        if self.analogy:
            return queries.analogy(k)
        if self.expand:
            return queries.expansion(self.top or _EXPANSION_TOP)
        if self.pairs is not None or self.explain or (len(self.typed) > 1 and not self.top):
            pairs = queries.every_pair() if self.pairs is None else queries.listed_pairs()
            if not self.explain:
                return queries.scores(*pairs)
            return queries.shared_contexts(*pairs, k, shown if table.is_square else None)
        return (
            queries.neighbours(k) if self.typed or self.words is not None else queries.thesaurus(k)
        )


def _stop_words(table: Table, text_options: TextOptions) -> tuple[list[str] | None, TextOptions]:
    """The words to hide, and the options less that list, unless the table was counted with it."""
    if "stopwords" not in text_options.given:
        return None, text_options
    listed = text_options.stop_words(RowFinder(table).rules)
    if differences({"stopwords": listed}, table.settings, ["stopwords"]):
        text_options = text_options.without("stopwords")
    return listed.split("\n"), text_options


def _only(shown: Array, rows: Array, labels: list[str] | None) -> tuple[Array, list[str] | None]:
    is_shown = np.isin(rows, shown)
    if not is_shown.any():
        raise SemError("--stopwords hides every word; give a shorter list")
    return rows[is_shown], labels and list(compress(labels, is_shown))


def _open(
    space: TableInput,
    words: list[str],
    measuring: MeasureChoice,
    max_words: int | None,
    text_options: TextOptions,
) -> tuple[Table, ConceptTree | None]:
    if measuring.has_tree:
        return measuring.read_tree(text_options)
    if not measuring.needs_table and len(words) > 1 and not space:
        return Table("space", np.empty((0, 0)), [], [], bare_settings(words, text_options)), None
    table = read_input(find_space(space), max_words)
    is_by_delta = measuring.measure in (None, "delta", "cosine-delta")
    table = as_compared(table, max_words, is_by_delta).top(max_words)
    return (table if measuring.measure else fit_to_compare(table)), None


def _also_in(space: Table, concepts: Table, among: Array | None) -> Array:
    shared = np.flatnonzero(RowFinder(space).rows(concepts.rows) != NOT_FOUND)
    shared = shared if among is None else np.intersect1d(shared, among)
    if not len(shared):
        raise SemError("no concept of the tree is in the space; leave out -s")
    return shared


def _whole_table(
    queries: Queries, labels: list[str] | None, settings: dict[str, str]
) -> Table | TableBlocks:
    measure, rows = queries.measure, queries.measure.candidates(queries.among)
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
