"""sem-cooc"""

import os
from dataclasses import dataclass, replace
from typing import Annotated

import typer

from semtools.cli import options
from semtools.cli.output import TableOutput
from semtools.cli.table_input import labelled
from semtools.cli.text_input import TextOptions
from semtools.counting.contexts import COLUMNS, CONTEXTS, count_text
from semtools.counting.job import CountOptions
from semtools.counting.shards import Shards
from semtools.counting.windows import WEIGHTS, WIDEST_WINDOW
from semtools.errors import SemError
from semtools.formats.lists import read_labels, read_words
from semtools.formats.streams.sources import STANDARD_INPUT, Source
from semtools.formats.tables.reader import is_table, read_table
from semtools.runtime.spilling import MemoryBudget
from semtools.table import Table
from semtools.text.vocabulary import Pruning


@dataclass(frozen=True)
class CountingOptions:
    context: Annotated[
        str | None,
        options.choice("--context", CONTEXTS, "What two words must share; window if unset."),
    ] = None
    window: Annotated[
        int | None,
        typer.Option(
            "-w",
            "--window",
            min=1,
            max=WIDEST_WINDOW,
            metavar="N",
            help="Places on either side; 5 if unset.",
        ),
    ] = None
    weight: Annotated[
        str | None, options.choice("--weight", WEIGHTS, "By distance in the window; flat if unset.")
    ] = None
    count: Annotated[
        str | None,
        options.choice("--count", ("once", "all"), "Count a pair once a context, or each time."),
    ] = None
    columns: Annotated[
        str | None,
        options.choice(
            "--columns", ("words", *COLUMNS), "Count words by document or by class instead."
        ),
    ] = None

    def over(self, base: CountOptions) -> CountOptions:
        counting = replace(base, **{name: value for name, value in vars(self).items() if value})
        is_square, refuse_unless = counting.columns == "words", options.refuse_unless
        is_window = is_square and counting.context == "window"
        refuse_unless(is_square, "to word by word counts", context=self.context)
        refuse_unless(is_window, "to --context window", window=self.window, weight=self.weight)
        refuse_unless(
            counting.count != "once", "with --count all", weight=counting.weight != "flat"
        )
        refuse_unless(counting.context != "frame", "to other contexts", count=self.count)
        return counting


def main(
    *,
    inputs: options.DocumentInputs = None,
    counting_options: CountingOptions,
    min_count: options.MinCount = None,
    max_words: options.MaxWords = None,
    vocab: options.Vocab = None,
    labels: options.Labels = None,
    memory: options.Memory = None,
    cluster: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Count the files on this Dask scheduler's workers."),
    ] = None,
    text_options: TextOptions,
    output: TableOutput,
) -> None:
    """Count which words occur together, or add up files of counts.

    Counts are exact. No context crosses a document, and a dropped word keeps its place. Terms in
    --vocab may be several words long. Files of counts, ours or word1 word2 count rows made
    elsewhere, are added to each other and to any text; their sum is pruned only on request.

    Contexts:
      window    the times j stands within -w places of i; with --count once, the documents
      sentence  the sentences that hold both; with --count all, the product of frequencies
      document  the same, for documents
      class     the same, for labels
      frame     the distinct frames W1 W2 _ W3 W4 in which both have filled the gap
      html      the lists, table columns and option lists in which both are items

    Columns, with --tsv (the default is NPZ):
      word1  a word; the most frequent come first
      word2  another word, or with --columns a document or class
      count  how often they occur together

    Examples:
      cat corpus.txt | sem-cooc -w 5 | sem-embed -d 10
      sem-cooc --context document --max-words 500 news/ --tsv | head
      sem-cooc --min-count 1 corpus.txt > old.npz
      sem-cooc --min-count 2 old.npz news/ > all.npz
    """
    budget = options.memory_budget(memory)
    options.refuse_unless(not vocab, "without --vocab", labels=labels)
    label_of = read_labels(labels) if labels else {}
    pruning = Pruning(
        min_count, max_words, read_words(vocab, unique=True) if vocab else list(label_of)
    )
    if cluster:
        from semtools.cli.dask_counting import count_on_cluster

        counting = counting_options.over(CountOptions())
        table = count_on_cluster(cluster, inputs or [], text_options, counting, pruning, budget)
    else:
        table = _count_here(
            inputs or [STANDARD_INPUT], text_options, counting_options, pruning, budget
        )
    if label_of:
        table = labelled(table, label_of, "the list")
    output.table(table, npz_by_default=True)


def _count_here(
    inputs: list[str],
    text_options: TextOptions,
    counting_options: CountingOptions,
    pruning: Pruning,
    budget: MemoryBudget,
) -> Table:
    shards, texts, opened = Shards(), [], {}
    for path in inputs:
        source = None if os.path.isdir(path) else Source(path, text_options.encoding)
        if source and is_table(source):
            with source:
                shards.take(source.name, read_table(source))
            continue
        texts.append(path)
        if source and os.path.isfile(path):
            source.close()
        elif source:
            opened[path] = source
    like = shards.outlines[0].settings if shards.outlines else None
    counting = counting_options.over(CountOptions.from_settings(like or {}))
    if like is not None and counting != CountOptions.from_settings(like):
        raise SemError("the counts were made another way; leave out the counting options")
    if texts and like is not None and "lang" not in like:
        raise SemError("nothing says how these counts were made; count the text separately")
    if texts:
        is_html = counting.context == "html"
        text = text_options.open(texts, like, "the counts", opened=opened, html_lists=is_html)
        text = text.with_terms(pruning.terms)
        if like is None:
            return count_text(text, counting, pruning, budget)
        shards.take("the new text", count_text(text, counting, Pruning(1), budget))
    else:
        text_options.matching(like or {}, "the counts")
    return shards.plan(replace(pruning, min_count=pruning.min_count or 1)).add(
        shards.values, budget
    )
