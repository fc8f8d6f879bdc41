"""Writing tokenised documents, for sem-tokenize and `sem-phrases --join`."""

from collections.abc import Iterator
from typing import Annotated

import typer

from semtools.cli.output import Output
from semtools.formats.documents.tokenized import write_tokenized
from semtools.runtime.threads import background
from semtools.text.tokenizer import Text, TokenBatch, spell_documents

Plain = Annotated[
    bool, typer.Option("--plain", help="Write bare words, a line a document, for other tools.")
]


def write_documents(output: Output, text: Text, batches: Iterator[TokenBatch], plain: bool) -> None:
    spelled = background(spell_documents(batches, words_only=plain))
    with output.sink() as sink:
        if plain:
            for batch in spelled:
                sink.write(batch.text)
        else:
            unit = {"unit": "file"} if text.corpus.whole_files else {}
            write_tokenized(sink, spelled, {**text.settings, **unit})
