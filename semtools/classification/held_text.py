"""The training documents, held in memory so that any of them can be read again."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from semtools.arrays import Array
from semtools.corpus import Documents, TextBatch
from semtools.runtime.memory import require_memory
from semtools.runtime.progress import counted
from semtools.text.tokenizer import Text

_BYTES_A_WORD = 6
_BATCH_BYTES = 1 << 19


@dataclass(frozen=True)
class HeldText:
    # Its batches are spent; it is here for its settings.
    source: Text
    batches: list[TextBatch]
    documents: Documents
    # Roughly how many words each document has, from its bytes.
    sizes: Array

    @classmethod
    def of(cls, text: Text) -> "HeldText":
        batches, documents, ends, total = [], Documents([], [], []), [np.zeros(1, np.int64)], 0
        for batch in text.corpus.batches:
            batches.append(batch)
            documents.extend(batch.documents[: -1 if batch.is_cut else None])
            ends.append(total + np.flatnonzero(np.frombuffer(batch.text, np.uint8) == ord("\n")))
            total += len(batch.text)
            purpose = f"training on {counted(len(documents), 'document')} or more"
            require_memory(4 * total, purpose, "use fewer documents")
        return cls(text, batches, documents, np.diff(np.concatenate(ends)) / _BYTES_A_WORD)

    def text(self, rows: Array) -> Text:
        """These documents, in their order here and under the labels in `documents`."""
        is_kept = np.zeros(len(self.documents), bool)
        is_kept[rows] = True
        batches = _merged(self._batches(is_kept.tolist()))
        return replace(self.source, corpus=replace(self.source.corpus, batches=batches))

    def _batches(self, is_kept: list[bool]) -> Iterator[TextBatch]:
        first = 0
        for batch in self.batches:
            span = slice(first, first + len(batch.documents))
            first, kept = span.stop - batch.is_cut, is_kept[span]
            if any(kept):
                text = batch.text
                if not all(kept):
                    text = b"\n".join(compress(text.split(b"\n"), kept))
                    text += b"" if batch.is_cut and kept[-1] else b"\n"
                columns = vars(self.documents[span]).values()
                yield TextBatch(text, Documents(*(list(compress(c, kept)) for c in columns)))


def _merged(batches: Iterator[TextBatch]) -> Iterator[TextBatch]:
    """Few documents of many batches would make many tiny ones, each with the same overhead."""
    texts: list[bytes] = []
    documents, size = Documents([], [], []), 0
    for batch in batches:
        texts.append(batch.text)
        documents.extend(batch.documents)
        size += len(batch.text)
        if size >= _BATCH_BYTES or batch.is_cut:
            yield TextBatch(b"".join(texts), documents)
            texts, documents, size = [], Documents([], [], []), 0
    if texts:
        yield TextBatch(b"".join(texts), documents)
