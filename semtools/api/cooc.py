"""`cooc`"""

import os
from dataclasses import replace
from typing import Annotated, Any, Unpack

from semtools.api.calling import Streamed, public
from semtools.api.keywords import Between, Count, Labels, OneOf, Words, given, refuse_unless
from semtools.api.lists import labels_in, words_in
from semtools.api.memory_cap import memory_budget
from semtools.api.table_input import labelled
from semtools.api.text_input import (
    TextKeywords,
    TextOptions,
    Texts,
    file_names,
    listed,
    require_known_rules,
)
from semtools.counting.contexts import COLUMNS, CONTEXTS, count_text
from semtools.counting.job import CountOptions
from semtools.counting.shards import Shards
from semtools.counting.windows import SIDES, WEIGHTS, WIDEST_WINDOW
from semtools.errors import SemError
from semtools.formats.detection import holds_counts
from semtools.formats.documents.options import LabelUse
from semtools.formats.streams.claims import allow_update
from semtools.formats.streams.sources import Source
from semtools.formats.tables.reader import read_table
from semtools.runtime.progress import note
from semtools.runtime.spilling import MemoryBudget
from semtools.table import Table
from semtools.text.vocabulary import Pruning

_FEWEST_WORDS_NOTED = 100


@public
def cooc(
    inputs: Texts | Table,
    *,
    context: Annotated[str | None, OneOf(CONTEXTS)] = None,
    window: Annotated[int | None, Between(1, WIDEST_WINDOW)] = None,
    side: Annotated[str | None, OneOf(SIDES)] = None,
    weight: Annotated[str | None, OneOf(WEIGHTS)] = None,
    count: Annotated[str | None, OneOf(("once", "all"))] = None,
    columns: Annotated[str | None, OneOf(("words", *COLUMNS))] = None,
    min_count: Count = None,
    max_words: Count = None,
    vocab: Words | None = None,
    labels: Labels | None = None,
    memory: str | None = None,
    cluster: str | None = None,
    **keywords: Unpack[TextKeywords],
) -> Streamed[Table]:
    """Counts of the words that occur together. Tables of counts among the inputs are added in."""
    budget, text_options = memory_budget(memory), TextOptions(keywords)
    asked = given({"context": context, "count": count, "columns": columns})
    asked |= given({"window": window, "side": side, "weight": weight})
    refuse_unless(vocab is None, "without --vocab", labels=labels)
    label_of = {} if labels is None else labels_in(labels)
    terms = list(label_of) if vocab is None else words_in(vocab, unique=True)
    pruning = Pruning(min_count, max_words, terms)
    if (min_count or 1) == 1 and not max_words and not terms:
        allow_update()
    if cluster:
        from semtools.api.dask_counting import count_on_cluster

        paths, counting = file_names(listed(inputs)), _over(CountOptions(), asked)
        table = count_on_cluster(cluster, paths, text_options, counting, pruning, budget)
    else:
        table = _count_here(listed(inputs), text_options, asked, pruning, budget)
    return labelled(table, label_of, "the list") if label_of else table


def _over(base: CountOptions, asked: dict[str, Any]) -> CountOptions:
    counting = replace(base, **asked)
    is_square = counting.columns == "words"
    is_window = is_square and counting.context == "window"
    refuse_unless(is_square, "to word by word counts", context=asked.get("context"))
    of_windows = {name: asked.get(name) for name in ("window", "side", "weight")}
    refuse_unless(is_window, "to --context window", **of_windows)
    refuse_unless(counting.count != "once", "with --count all", weight=counting.weight != "flat")
    refuse_unless(counting.context != "frame", "to other contexts", count=asked.get("count"))
    return counting


def _count_here(
    inputs: list[Any],
    text_options: TextOptions,
    asked: dict[str, Any],
    pruning: Pruning,
    budget: MemoryBudget,
) -> Table:
    shards, texts, opened = Shards(), [], {}
    for number, item in enumerate(inputs, 1):
        is_file = isinstance(item, os.PathLike) and not os.path.isdir(item)
        source = Source(os.fspath(item), text_options.encoding) if is_file else None
        if isinstance(item, Table):
            shards.take(f"input {number}", item)
        elif source and holds_counts(source):
            with source:
                source.budget = budget
                shards.take(source.name, read_table(source))
        else:
            texts.append(item)
            if source and os.path.isfile(item) and not source.is_sheet:
                source.close()
            elif source:
                opened[source.path] = source
    like = shards.outlines[0].settings if shards.outlines else None
    counting = _over(CountOptions.from_settings(like or {}), asked)
    if like is not None and counting != CountOptions.from_settings(like):
        raise SemError("the counts were made another way; leave out the counting options")
    if texts and like is not None and "lang" not in like:
        raise SemError("nothing says how these counts were made; count the text separately")
    first = texts[:_FEWEST_WORDS_NOTED]
    if len(first) == _FEWEST_WORDS_NOTED and all(
        isinstance(t, str) and " " not in t for t in first
    ):
        note("each string is a document, and these are single words; give [words] for one text")
    if texts or like is None:
        is_html = counting.context == "html"
        labels: LabelUse = "needed" if counting.columns == "classes" else "ignored"
        text = text_options.open(
            texts, like, "the counts", opened=opened, html_lists=is_html, labels=labels
        )
        if like is not None and not text.corpus.tokenized:
            require_known_rules(like)
        text = text.with_terms(pruning.terms)
        if like is None:
            return count_text(text, counting, pruning, budget)
        shards.take("the new text", count_text(text, counting, Pruning(1), budget))
    else:
        text_options.matching(like or {}, "the counts")
    return shards.summation(replace(pruning, min_count=pruning.min_count or 1)).add(
        shards.values, budget
    )
