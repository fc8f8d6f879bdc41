"""`phrases`"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Unpack

from semtools.api.calling import Streamed, public
from semtools.api.keywords import Between, Count, File, Number, OneOf, refuse_unless
from semtools.api.memory_cap import memory_budget
from semtools.api.saving import Destination
from semtools.api.text_input import TextKeywords, TextOptions, Texts
from semtools.api.tokenize import tokenized
from semtools.arrays import Array
from semtools.counting.forms import RecordedForms
from semtools.counting.ngrams import LONGEST
from semtools.counting.phrase_scores import SCORES
from semtools.counting.phrases import Phrases
from semtools.errors import UsageError
from semtools.report import Column, Report
from semtools.runtime.progress import counted, note
from semtools.runtime.threads import even_parts, parallel_map
from semtools.settings import as_list
from semtools.text.forms import cuts_words
from semtools.text.joiner import Joiner
from semtools.text.lexicon import Lexicon
from semtools.text.lines import Lines
from semtools.text.rules import WordRules
from semtools.text.tokenizer import phrases_as_words
from semtools.text.vocabulary import encode, reported_min_count

_HEADER = ["phrase", "count", "score", "word_counts", "nested"]


@public
def phrases(
    inputs: Texts,
    *,
    score: Annotated[str, OneOf(SCORES)] = "salience",
    min_count: Count = None,
    min_length: Annotated[int, Between(2, LONGEST)] = 2,
    max_length: Annotated[int, Between(2, LONGEST)] = LONGEST,
    top: Count = None,
    threshold: Number = None,
    join: bool = False,
    save: File | None = None,
    plain: bool = False,
    memory: str | None = None,
    **keywords: Unpack[TextKeywords],
) -> Streamed[Report]:
    """Phrases of two to four words, the best first; with `join`, the documents with them joined."""
    refuse_unless(join, "with --join", save=save, plain=plain)
    if min_length > max_length:
        raise UsageError("--min-length is more than --max-length; swap them")
    budget, listing = memory_budget(memory), Destination.of(save, types=[Report]) if save else None
    text = TextOptions(keywords).open(inputs, labels="ignored")
    if join and "phrases" in text.settings:
        raise UsageError(
            "this text has its phrases joined already; give --join the text without them"
        )
    # Stems such as `dil getir` are hard to read without the words as they were written.
    is_stemming = cuts_words(WordRules(text.remaining_settings()))
    forms = RecordedForms(text, budget) if is_stemming and (save or not join) else None
    encoded = encode((forms or text).tokens(), budget, keep_documents=join)
    # An n-gram that occurs once is no evidence of a phrase.
    min_count = min_count or reported_min_count(encoded.frequencies, least=2)
    rules, lengths = WordRules(text.settings), range(min_length, max_length + 1)
    found = Phrases(encoded, rules.function_words(), min_count, max_length, budget)
    only_sure = join and not top and threshold is None
    numbers, scores = (
        each[:top] for each in found.ranked(SCORES[score], lengths, threshold, only_sure)
    )
    if not len(numbers):
        note("found no phrases; try a lower --min-count or more text")
    # Only forms and joining need every phrase at once; the rows take a block at a time.
    words, counts, _ = found.describe(numbers if forms or join else numbers[:0])
    if forms:
        commonest = forms.of_phrases(encoded.tokens, words, counts)
        rows = Report([*_HEADER, "form"], _rows(found, numbers, scores, (forms.lexicon, commonest)))
    else:
        rows = Report(_HEADER, _rows(found, numbers, scores))
    if not join:
        return rows
    joined = phrases_as_words(list(found.spelled(words)), text.settings)
    batches = encoded.batches()
    if joined:
        note(f"joining {counted(len(joined), 'phrase')}")
        text = replace(text, settings={**text.settings, "phrases": as_list(joined)})
        joiner = Joiner(rules.with_stems(joined), encoded.lexicon)
        batches = (replace(batch, tokens=joiner(batch.tokens)) for batch in batches)
    if listing:
        listing.write(rows)
    return tokenized(text, batches, plain)


def _rows(
    phrases: Phrases, numbers: Array, scores: Array, forms: tuple[Lexicon, Array] | None = None
) -> Iterator[list[Column]]:
    def block(span: tuple[int, int]) -> list[Column]:
        words, counts, hosts = phrases.describe(numbers[slice(*span)])
        nested = phrases.spelled(phrases.describe(hosts)[0])
        spelled, word_counts = phrases.spelled(words), phrases.spelled_counts(words)
        columns: list[Column] = [spelled, counts, scores[slice(*span)], word_counts, nested]
        if forms:
            lexicon, ids = forms[0], forms[1][slice(*span)]
            columns.append(Lines.of_words(lexicon, ids, ids > 0))
        return columns

    return parallel_map(block, even_parts(len(numbers), 1 << 14))
