"""`tokenize`"""

from collections.abc import Iterator
from typing import Unpack

from semtools.api.calling import Streamed, public
from semtools.api.results import Tokenized
from semtools.api.text_input import TextKeywords, TextOptions, Texts
from semtools.runtime.threads import background
from semtools.text.tokenizer import Text, TokenBatch, spell_documents


@public
def tokenize(
    inputs: Texts, *, plain: bool = False, **keywords: Unpack[TextKeywords]
) -> Streamed[Tokenized]:
    """The documents as normalised, stemmed words."""
    text = TextOptions(keywords).open(inputs)
    return tokenized(text, text.tokens(forgetful=True), plain)


def tokenized(text: Text, batches: Iterator[TokenBatch], plain: bool) -> Tokenized:
    spelled = background(spell_documents(batches, words_only=plain))
    return Tokenized(spelled, text.settings, text.corpus.whole_files, plain)
