"""`freq`"""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Annotated, Any, Unpack

import numpy as np

from semtools.api.calling import Streamed, public
from semtools.api.keywords import Between, Count, Labels, OneOf, Words, given, refuse_unless
from semtools.api.lists import labels_in, words_in
from semtools.api.memory_cap import memory_budget
from semtools.api.results import TableBlocks
from semtools.api.text_frequencies import TABLE_WORDS
from semtools.api.text_input import TextKeywords, TextOptions, Texts, file_names, listed
from semtools.arrays import Array
from semtools.corpus import Documents, TextBatch
from semtools.counting import frequencies
from semtools.counting.forms import RecordedForms
from semtools.counting.keywords import SCORES, UNLABELLED, Labelling
from semtools.counting.keywords import keywords as rank_keywords
from semtools.errors import SemError, UsageError
from semtools.formats.documents.folders import document_files, labelled_by_input
from semtools.formats.documents.options import LabelUse
from semtools.formats.streams.sources import printable
from semtools.report import Block, Report
from semtools.runtime.progress import counted, note
from semtools.runtime.spilling import MemoryBudget
from semtools.runtime.threads import even_parts
from semtools.table import Table
from semtools.text.lookup import NOT_FOUND, report_missing
from semtools.text.sampling import sampled, sampling_of
from semtools.text.tokenizer import Text
from semtools.text.vocabulary import EncodedCorpus, Pruning, Vocabulary, encode

KEYWORDS_A_LABEL = 100
_ROWS_AT_A_TIME = 1 << 15
_CELLS_AT_A_TIME = 1 << 21
# The label of the texts given by --against. No file or column can have it.
_REFERENCE = "\0"


@public
def freq(
    inputs: Texts,
    *,
    forms: bool = False,
    keywords: bool = False,
    table: bool = False,
    against: Texts = None,
    score: Annotated[str | None, OneOf(SCORES)] = None,
    top: Count = None,
    cull: Annotated[float | None, Between(0.0, 100)] = None,
    sample: Count = None,
    step: Count = None,
    min_count: Count = None,
    max_words: Count = None,
    vocab: Words | None = None,
    labels: Labels | None = None,
    memory: str | None = None,
    **text_keywords: Unpack[TextKeywords],
) -> Streamed[Report | Table]:
    """A frequency list, or else each stem's `forms`, `keywords`, or a document by word `table`."""
    if len(given({"forms": forms, "keywords": keywords, "table": table})) > 1:
        raise UsageError("--forms, --keywords and --table exclude each other; give one")
    refuse_unless(keywords, "with --keywords", against=against, score=score)
    refuse_unless(table or score == "zeta", "with --table or --score zeta", sample=sample)
    refuse_unless(table, "with --table", step=step)
    refuse_unless(not table, "without --table", top=top)
    refuse_unless(table or keywords, "with --keywords or --table", labels=labels)
    refuse_unless(against is None, "without --against", labels=labels)
    options, items, budget = TextOptions(text_keywords), listed(inputs), memory_budget(memory)
    terms = None if vocab is None else words_in(vocab, unique=True)
    # Several texts named one by one are compared as a folder's are.
    are_several = len(items) > 1 or (against is not None and len(listed(against)) > 1)
    unit = "file" if are_several and (table or cull or labels is None) else None
    label_use: LabelUse = "needed" if keywords else "shown"
    if labels is not None or against is not None or not (keywords or table):
        label_use = "ignored"
    is_by_input = keywords and are_several and against is None and labels is None
    find_files = labelled_by_input if is_by_input else document_files
    text = options.open(items, unit=unit, labels=label_use, find_files=find_files).with_terms(terms)
    if labels is not None:
        text = _with_listed_labels(text, labels_in(labels))
    most = max_words or (TABLE_WORDS if table and not terms else None)
    choose = _chooser(text, Pruning(min_count or 1, most, terms), cull)
    if table:
        return _table(sampled(text, sampling_of(sample, step)), choose, budget)
    if forms:
        return _forms(text, choose, top, budget)
    if not keywords:
        return _frequency_list(text, choose, top, budget)
    if against is not None:
        reference = options.open(against, text.settings, "the input", unit, labels="ignored")
        text = _contrasted(text, _name_of(items), reference)
    return _keywords(text, choose, score or "llr", sample, top, against is not None, budget)


def _chooser(
    text: Text, pruning: Pruning, cull: float | None
) -> Callable[[EncodedCorpus], Vocabulary]:
    """Culling comes first, so that --max-words still gives as many words as it says."""

    def choose(encoded: EncodedCorpus) -> Vocabulary:
        counts = encoded.frequencies
        if cull:
            holding, total = frequencies.document_frequencies(encoded)
            counts = np.where(100 * holding >= cull * total, counts, 0)
            if not counts.any():
                raise SemError(f"no word is in {cull:g}% of the documents; lower --cull")
        return pruning.choose(encoded.lexicon, counts, text.settings)

    return choose


def _frequency_list(
    text: Text, choose: Callable[[EncodedCorpus], Vocabulary], top: int | None, budget: MemoryBudget
) -> Report:
    encoded = encode(text.tokens(), budget)
    vocabulary, total = choose(encoded), frequencies.total_words(encoded)
    ids, (holding, dispersion) = vocabulary.ids[:top], frequencies.dispersions(encoded, total)
    counts = encoded.frequencies[ids]
    per_million = (1e6 * counts / total).round(4)
    columns = [vocabulary.words, counts, per_million, holding[ids], dispersion[ids].round(6)]
    return Report(["word", "count", "per_million", "documents", "dispersion"], _in_blocks(columns))


def _in_blocks(columns: list[Any]) -> Iterator[list[Any]]:
    for start, stop in even_parts(len(columns[-1]), _ROWS_AT_A_TIME):
        yield [column[start:stop] for column in columns]


def _forms(
    text: Text, choose: Callable[[EncodedCorpus], Vocabulary], top: int | None, budget: MemoryBudget
) -> Report:
    if text.corpus.tokenized and text.corpus.tokenized.get("stem", "none") != "none":
        raise SemError("stemmed tokens have lost their forms; give --forms the raw text and --stem")
    recorded = RecordedForms(text, budget)
    encoded = encode(recorded.tokens(), budget)
    vocabulary = choose(encoded)
    tokens, forms, counts = recorded.of_words(encoded.tokens)
    rank_of = _places(vocabulary.ids[:top], len(encoded.lexicon))
    order = np.lexsort((-counts, rank_of[tokens]))
    order = order[rank_of[tokens[order]] >= 0]
    blocks = (
        [encoded.lexicon.words(words), recorded.lexicon.words(spellings), numbers]
        for words, spellings, numbers in _in_blocks([tokens[order], forms[order], counts[order]])
    )
    return Report(["word", "form", "count"], blocks)


def _places(ids: Array, size: int) -> Array:
    """For each token id, its place among these, or -1."""
    places = np.full(size, -1, np.int32)
    places[ids] = np.arange(len(ids))
    return places


def _keywords(
    text: Text,
    choose: Callable[[EncodedCorpus], Vocabulary],
    score: str,
    sample: int | None,
    top: int | None,
    is_contrast: bool,
    budget: MemoryBudget,
) -> Report:
    encoded = encode(text.tokens(), budget, keep_documents=True)
    labelling, vocabulary = Labelling.of(encoded, text.settings["lang"]), choose(encoded)
    if len(labelling.names) < 2:
        raise SemError(
            "keywords need texts with two labels or more; give a subfolder for each, a label "
            "column or --labels, or name other texts with --against"
        )
    if unlabelled := np.count_nonzero(labelling.labels == UNLABELLED):
        note(f"leaving out {counted(int(unlabelled), 'document')} without a label")
    if not top and not is_contrast and len(vocabulary.ids) > KEYWORDS_A_LABEL:
        top = KEYWORDS_A_LABEL
        note(f"listing {top} words for each label; -k says how many")
    found = rank_keywords(encoded, labelling, vocabulary.ids, score, sample, top, budget)
    if top and len(vocabulary.ids) > max(top, KEYWORDS_A_LABEL):
        # A short text's list would be filled up with the rarest words of the others.
        found = (each.favoured() for each in found)
    blocks: Iterator[Block] = (
        [[each.label] * len(each.words), encoded.lexicon.words(each.words), *each[2:]]
        for each in found
        if each.label != _REFERENCE
    )
    return Report(["label", "word", "count", "other_count", "score", "log_ratio"], blocks)


def _table(
    text: Text, choose: Callable[[EncodedCorpus], Vocabulary], budget: MemoryBudget
) -> TableBlocks:
    encoded = encode(text.tokens(), budget, keep_documents=True)
    vocabulary, size = choose(encoded), len(encoded.lexicon)
    column_of, width = _places(vocabulary.ids, size), len(vocabulary.ids)
    by_piece = frequencies.document_terms(encoded.tokens.pieces(), size)

    def blocks() -> Iterator[Table]:
        for batch, (counts, lengths) in zip(encoded.batches(), by_piece, strict=True):
            for start, stop in even_parts(len(lengths), _CELLS_AT_A_TIME // width or 1):
                documents, words = batch.finished[start:stop], lengths[start:stop]
                yield Table(
                    "features",
                    frequencies.relative_frequencies(
                        counts.between(start, stop), words, column_of, width
                    ),
                    documents.ids,
                    vocabulary.words,
                    text.settings,
                    documents.labels if any(documents.labels) else None,
                    documents.groups if any(documents.groups) else None,
                    {"length": words},
                    feature_kind="frequencies",
                )

    return TableBlocks(blocks())


def _name_of(inputs: list[Any]) -> str:
    names = file_names(inputs)
    is_named = len(names) == 1 and names[0] != "-"
    return os.path.basename(os.path.abspath(printable(names[0]))) if is_named else "input"


def _relabelled(text: Text, labels: Callable[[Documents], list[str]]) -> Iterator[TextBatch]:
    for batch in text.corpus.batches:
        yield replace(batch, documents=replace(batch.documents, labels=labels(batch.documents)))


def _contrasted(text: Text, name: str, reference: Text) -> Text:
    if bool(text.corpus.tokenized) != bool(reference.corpus.tokenized):
        raise SemError("only one of the input and --against is tokenised; give both alike")
    batches = chain(
        _relabelled(text, lambda documents: [name] * len(documents)),
        _relabelled(reference, lambda documents: [_REFERENCE] * len(documents)),
    )
    return replace(text, corpus=replace(text.corpus, batches=batches))


def _with_listed_labels(text: Text, label_of: dict[str, str]) -> Text:
    unseen = set(label_of)

    def labels(documents: Documents) -> list[str]:
        unseen.difference_update(documents.ids)
        return [label_of.get(name, "") for name in documents.ids]

    def batches() -> Iterator[TextBatch]:
        yield from _relabelled(text, labels)
        rows = np.array([NOT_FOUND if name in unseen else 0 for name in label_of])
        report_missing(list(label_of), rows, "--labels")

    return replace(text, corpus=replace(text.corpus, batches=batches()))
