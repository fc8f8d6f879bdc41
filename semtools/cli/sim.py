"""sem-sim"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
import typer

from semtools.arrays import Array
from semtools.cli import options
from semtools.cli.measure_options import MeasureOptions, bare_settings
from semtools.cli.output import TableOutput
from semtools.cli.table_input import LabelledSelection, open_table, space_path
from semtools.cli.text_input import TextOptions
from semtools.errors import SemError, UsageError
from semtools.runtime.memory import require_memory
from semtools.similarity.base import Measure
from semtools.similarity.queries import Columns, Queries
from semtools.similarity.trees import ConceptTree
from semtools.sparse.accumulator import collect
from semtools.sparse.csr import Csr
from semtools.table import Table
from semtools.text.lookup import NOT_FOUND, RowFinder

_USUAL_K = 10
_EXPANSION_K = 3


@dataclass(frozen=True)
class Question:
    typed: Annotated[
        list[str] | None, typer.Argument(metavar="[WORD]...", help="Words to look up.")
    ] = None
    k: Annotated[
        int | None,
        typer.Option("-k", "--top", min=1, metavar="N", help="Answers for each; 10 if unset."),
    ] = None
    words: Annotated[
        str | None, typer.Option(metavar="FILE", help="The neighbours of each listed word.")
    ] = None
    pairs: Annotated[str | None, typer.Option(metavar="FILE", help="Score each listed pair.")] = (
        None
    )
    analogy: Annotated[
        bool, typer.Option("--analogy", help="For three words A B C: A is to B as C is to what?")
    ] = False
    explain: Annotated[
        bool,
        typer.Option("--explain", help="On counts: the contexts that make each pair's cosine."),
    ] = False
    expand: Annotated[
        str | None,
        typer.Option(
            metavar="QUERY", help="The query's words, each with 3 (or -k) close neighbours."
        ),
    ] = None
    docs: Annotated[
        list[str] | None,
        typer.Option(
            metavar="INPUT", help="Search these documents for each quoted query. Repeatable."
        ),
    ] = None
    infer: Annotated[
        bool, typer.Option("--infer", help="Give unknown words a vector from their spelling.")
    ] = False

    def __post_init__(self) -> None:
        if sum(map(bool, (self.typed, self.words, self.pairs, self.expand))) > 1:
            raise UsageError("give words one way: on the line, or by --words, --pairs or --expand")
        if self.analogy and (len(self.typed or ()) != 3 or self.explain or self.docs):
            raise UsageError(
                "--analogy takes three words and nothing else, as in: erkek kral kadın"
            )
        if self.explain and (self.docs or not (self.pairs or len(self.typed or ()) > 1)):
            raise UsageError("--explain is about pairs; give two words or --pairs FILE")
        if self.docs and not (self.typed or self.words or self.expand):
            raise UsageError('--docs needs a query; add one, as in: --docs news/ "faiz kararı"')
        options.refuse_unless(self.explain or not self.pairs, "to neighbours", top=self.k)

    def read(self) -> list[str]:
        if self.expand:
            return [word for part in self.expand.split() if (word := part.strip('.,;:!?"()'))]
        if self.words or self.pairs:
            from semtools.formats.lists import read_pairs, read_words

            if self.words:
                return read_words(self.words)
            return [word for pair in read_pairs(str(self.pairs)) for word in pair]
        return self.typed or []

    def answer(self, queries: Queries) -> tuple[list[str], Iterator[Columns]]:
        k, neighbours = self.k or _USUAL_K, queries.header("query", "word")
        if self.analogy:
            return neighbours, queries.analogy(k)
        if self.expand:
            return neighbours, queries.expansion(self.k or _EXPANSION_K)
        if self.pairs or self.explain or (len(self.typed or ()) > 1 and not self.k):
            pairs = queries.listed_pairs() if self.pairs else queries.every_pair()
            if not self.explain:
                return queries.header("word1", "word2"), queries.scores(*pairs)
            return queries.header("word1", "word2", "context"), queries.shared_contexts(*pairs, k)
        rows = None if self.typed or self.words else _everyone(queries)
        return neighbours, queries.neighbours(k, rows)


def main(
    *,
    question: Question,
    space: Annotated[
        str | None,
        typer.Option(
            "-s",
            "--space",
            metavar="FILE",
            help="A space or counts; else what is piped in, else $SEM_SPACE.",
        ),
    ] = None,
    measuring: MeasureOptions,
    selection: LabelledSelection,
    text_options: TextOptions,
    output: TableOutput,
) -> None:
    """Look up how alike words are, in a space or in counts.

    One word gives its neighbours, and several give every pair (with -k, the neighbours of each).
    With no words, -k gives a thesaurus, and without -k the whole table goes on to sem-embed. Words
    are normalised as the corpus was. An unknown word is reported with near spellings after the
    others are answered, and the exit status is 1.

    Measures:
      cosine   of two vectors; on counts, of two PPMI rows
      count    the count itself; ppmi is its positive pointwise mutual information
      google   from the numbers of documents; needs sem-cooc --context document
      second   the counts of one word's closest contexts with the other word
      order    a power of the counts
      overlap  the words that two neighbour lists share
      edit     by spelling; path and wup, by a concept tree

    Columns:
      query, word   a word that you gave and one of its neighbours; with --docs, query and id
      word1, word2  a pair; with --explain, then a context that they share
      score         higher is more alike; with --explain, the context's part of the cosine
      inferred      with --infer, whether the row rests on an inferred vector

    Examples:
      sem-sim -s space.npz KEDİLER -k 10
      sem-sim kedi köpek elma < space.npz
      sem-sim -s space.npz --analogy erkek kral kadın
      sem-sim -s space.npz -k 10 > thesaurus.tsv
      sem-sim -s space.npz --docs news/ "faiz kararı"
      sem-sim -s counts.npz --explain kedi köpek
      sem-cooc --context document news/ | sem-sim --measure google | sem-embed -d 2
    """
    words = question.read()
    options.refuse_unless(not (words or question.k), "to the whole table", npz=output.npz)
    options.refuse_unless(words and not question.docs, "when you give words", infer=question.infer)
    table, tree = _open(space, words, measuring, selection, text_options)
    is_space = table.kind in ("space", "features") and measuring.measure in (None, "cosine")
    for_spaces = {"infer": question.infer, "docs": question.docs}
    options.refuse_unless(is_space, "to the cosine in a space", **for_spaces)
    kind, stop_words = measuring.kind(table), None
    if "stopwords" in kind.options and text_options.stopwords:
        stop_words = text_options.stop_words(RowFinder(table).rules).split("\n")
        text_options = replace(text_options, stopwords=None)
    finder = RowFinder(table, text_options.for_queries(table))
    among, labels = selection.rows(table, finder)
    if tree and space:
        among, labels = _also_in(open_table(space, selection.max_words), table, among), None
    # A search reads its queries as documents, not as words.
    sought = [] if question.docs and not question.expand else words
    tuning = measuring.tuning(tree, stop_words)
    queries = Queries(table, finder, kind, tuning, sought, among, question.infer)
    if question.docs:
        from semtools.cli.document_search import search

        if question.expand:
            words = [" ".join(w for block in question.answer(queries)[1] for w in block[1])]
        search(table, words, question.docs, question.k or _USUAL_K, text_options, output)
    elif not words and not question.k:
        _write_whole(queries, labels, measuring.settings(table), output)
    elif (queries.rows != NOT_FOUND).any() or not words:
        output.report(*question.answer(queries))
    queries.check()


def _open(
    space: str | None,
    words: list[str],
    measuring: MeasureOptions,
    selection: LabelledSelection,
    text_options: TextOptions,
) -> tuple[Table, ConceptTree | None]:
    if measuring.tree:
        return measuring.read_tree(text_options)
    if not measuring.needs_table and len(words) > 1 and not space:
        return Table("space", np.empty((0, 0)), [], [], bare_settings(words, text_options)), None
    return open_table(space_path(space), selection.max_words), None


def _also_in(space: Table, concepts: Table, among: Array | None) -> Array:
    shared = np.flatnonzero(RowFinder(space).rows(concepts.rows) != NOT_FOUND)
    shared = shared if among is None else np.intersect1d(shared, among)
    if not len(shared):
        raise SemError("no concept of the tree is in the space; leave out -s")
    return shared


def _everyone(queries: Queries) -> Array:
    return np.arange(len(queries.measure.table.rows)) if queries.among is None else queries.among


def _write_whole(
    queries: Queries, labels: list[str] | None, settings: dict[str, str], output: TableOutput
) -> None:
    measure: Measure = queries.measure
    rows = _everyone(queries)
    names = [measure.table.rows[row] for row in rows.tolist()]
    settings.pop("columns", None)
    require_memory(
        0 if measure.is_sparse else 8 * len(rows) ** 2,
        f"the whole table of {len(names):,} words",
        "keep fewer with --max-words or --vocab, or ask for each word's neighbours with -k",
    )
    blocks = measure.blocks(rows, queries.among)
    if measure.is_sparse:
        values = collect(
            map(Csr.of, blocks), (len(names),) * 2, options.memory_budget(None), "writing"
        )
        output.table(
            Table("similarities", values, names, names, settings, labels), npz_by_default=True
        )
        return

    def tables() -> Iterator[Table]:
        start = 0
        for block in blocks:
            own = slice(start, start := start + block.shape[0])
            values = block.dense() if isinstance(block, Csr) else block
            yield Table("similarities", values, names[own], names, settings, labels and labels[own])

    output.stream(tables(), npz_by_default=True)
