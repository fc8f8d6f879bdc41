"""`embed`"""

from dataclasses import replace
from typing import Annotated, Any, Unpack

from semtools.api.calling import Streamed, public
from semtools.api.keywords import (
    Count,
    Labels,
    OneOf,
    Positive,
    Seed,
    Share,
    Words,
    refuse_unheeded,
    refuse_unless,
)
from semtools.api.results import TableBlocks
from semtools.api.table_input import Selection, TableInput, open_space, open_table
from semtools.api.text_input import TextKeywords, TextOptions, Texts, listed
from semtools.embedding.distances import DISTANCES
from semtools.embedding.documents import POOLS, document_vectors
from semtools.embedding.methods import METHODS, default_method, make_space
from semtools.embedding.options import EmbedOptions
from semtools.errors import UsageError
from semtools.runtime.memory import reuse_large_blocks
from semtools.table import Table
from semtools.text.sampling import sampled, sampling_of


@public
def embed(
    inputs: Table | Texts,
    *,
    dimensions: Count = None,
    method: Annotated[str | None, OneOf(METHODS)] = None,
    power: Share = None,
    distance: Annotated[str | None, OneOf(DISTANCES)] = None,
    unseen: Positive = None,
    seed: Seed = 0,
    max_words: Count = None,
    vocab: Words | None = None,
    labels: Labels | None = None,
    space: TableInput = None,
    pool: Annotated[str | None, OneOf(POOLS)] = None,
    sample: Count = None,
    step: Count = None,
    **keywords: Unpack[TextKeywords],
) -> Streamed[Table]:
    """Word vectors from counts or similarities; with `space`, a vector for each document."""
    items, text_options = listed(inputs), TextOptions(keywords)
    method_options = {"power": power, "distance": distance, "unseen": unseen}
    making = {"dimensions": dimensions, "method": method, **method_options, "seed": seed or None}
    refuse_unless(not space, "without --space", **making, vocab=vocab, labels=labels)
    refuse_unless(space, "with --space", pool=pool, sample=sample, step=step)
    if space:
        sampling, words = sampling_of(sample, step), open_space(space, max_words)
        text, keys = text_options.open_for(words, items)
        return TableBlocks(document_vectors(sampled(text, sampling), keys, words, pool))
    table = _open(items, Selection(max_words, vocab, labels), text_options)
    options = EmbedOptions(dimensions or EmbedOptions.dimensions, seed, power, distance, unseen)
    method = method or default_method(table, options)
    refuse_unheeded("--method", METHODS, [method], **method_options)
    # Each step of the solver frees blocks of the sizes that the next one needs.
    reuse_large_blocks()
    return make_space(table, method, options)


def _open(inputs: list[Any], selection: Selection, text_options: TextOptions) -> Table:
    if len(inputs) != 1:
        raise UsageError("give one table; sem-cooc adds counts up, and documents need --space")
    # A list that came through TSV as a digest may be needed again to find the listed words.
    refuse_unless(selection.has_lists, "with --space", **text_options.given)
    table = open_table(inputs[0], selection.max_words)
    if text_options.given:
        matched = text_options.matching(table.settings, "the table")
        table = replace(table, settings={**table.settings, **matched})
    return selection.select(table)
