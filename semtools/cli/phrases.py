"""sem-phrases"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

import typer

from semtools.arrays import Array
from semtools.cli import options
from semtools.cli.document_output import Plain, write_documents
from semtools.cli.output import Output
from semtools.cli.text_input import TextOptions
from semtools.counting.ngrams import LONGEST
from semtools.counting.phrase_scores import SCORES
from semtools.counting.phrases import Phrases
from semtools.errors import UsageError
from semtools.formats.tables.tsv_writer import Column, number_rows
from semtools.runtime.progress import counted, note
from semtools.runtime.threads import background, even_parts
from semtools.settings import as_list
from semtools.text.joiner import Joiner
from semtools.text.rules import WordRules
from semtools.text.tokenizer import phrases_as_words
from semtools.text.vocabulary import record, reported_min_count

_HEADER = ["phrase", "count", "score", "word_counts", "nested"]


def _length(help_text: str) -> object:
    return typer.Option(min=2, max=LONGEST, metavar="N", help=help_text)


def main(
    *,
    inputs: options.DocumentInputs = None,
    score: Annotated[str, options.choice("--score", SCORES, "How to rank phrases.")] = "salience",
    min_count: options.MinCount = None,
    min_length: Annotated[int, _length("The fewest words in a phrase.")] = 2,
    max_length: Annotated[int, _length("The most words in a phrase.")] = LONGEST,
    k: Annotated[
        int | None, typer.Option("-k", "--top", min=1, metavar="N", help="Keep only the N best.")
    ] = None,
    threshold: Annotated[
        float | None, typer.Option(metavar="SCORE", help="Keep only those that score this or more.")
    ] = None,
    join: Annotated[
        bool, typer.Option("--join", help="Write the documents, with each phrase as one word.")
    ] = False,
    save: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="With --join: list the joined phrases here, for --phrases."
        ),
    ] = None,
    plain: Plain = False,
    memory: options.Memory = None,
    text_options: TextOptions,
    output: Output,
) -> None:
    """Find phrases of two to four words, or join them in the text.

    A phrase never crosses punctuation or a stop word. The default score favours what is both
    frequent and tightly bound, and gives 0 to a run that holds a number or has a function word at
    either end. Without -k or --threshold, --join takes the phrases that score above 0 by that rule,
    are not nested, and are tightly bound wherever they are cut.

    Columns:
      phrase       the words, normalised
      count        how often they occur in a row
      score        higher is more like a phrase
      word_counts  how often each word occurs
      nested       a longer phrase that accounts for more than half of this one's count

    Examples:
      sem-phrases corpus.txt | head
      sem-phrases --score npmi --min-count 3 -k 20 news/
      sem-phrases --join --save phrases.tsv corpus.txt | sem-cooc | sem-embed -d 10 > joined.npz
    """
    options.refuse_unless(join, "with --join", save=save, plain=plain)
    if min_length > max_length:
        raise UsageError("--min-length is more than --max-length; swap them")
    budget, listing = options.memory_budget(memory), Output(save, tsv=False)
    text = text_options.open(inputs)
    if join and "phrases" in text.settings:
        raise UsageError(
            "this text has its phrases joined already; give --join the text without them"
        )
    encoded = record(text.tokens(), budget, keep_documents=join)
    # A run that occurs once is no evidence of a phrase.
    min_count = min_count or reported_min_count(encoded.frequencies, least=2)
    rules, lengths = WordRules(text.settings), range(min_length, max_length + 1)
    phrases = Phrases(encoded, rules.function_words(), min_count, max_length, budget)
    only_sure = join and not k and threshold is None
    numbers, scores = (
        each[:k] for each in phrases.ranked(SCORES[score], lengths, threshold, only_sure)
    )
    if not len(numbers):
        note("found no phrases; try a lower --min-count or more text")
    rows = background(_rows(phrases, numbers, scores, encoded.frequencies))
    if not join:
        output.report(_HEADER, rows)
        return
    runs = phrases_as_words(phrases.spelled(phrases.describe(numbers)[0]), text.settings)
    batches = encoded.replay()
    if runs:
        note(f"joining {counted(len(runs), 'phrase')}")
        text = replace(text, settings={**text.settings, "phrases": as_list(runs)})
        joiner = Joiner(rules.with_stems(runs), encoded.lexicon)
        batches = (replace(batch, tokens=joiner(batch.tokens)) for batch in batches)
    if save:
        listing.report(_HEADER, rows)
    write_documents(output, text, batches, plain)


def _rows(
    phrases: Phrases, numbers: Array, scores: Array, frequencies: Array
) -> Iterator[list[Column]]:
    for start, stop in even_parts(len(numbers), 1 << 14):
        words, counts, hosts = phrases.describe(numbers[start:stop])
        # Padding has the frequency 0, and no number starts with a 0.
        word_counts = "\n".join(number_rows(frequencies[words], " ")).replace(" 0", "")
        nested = phrases.spelled(phrases.describe(hosts)[0])
        yield [
            phrases.spelled(words),
            counts,
            scores[start:stop],
            word_counts.split("\n"),
            nested,
        ]
