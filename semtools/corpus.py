"""Documents on their way through a command, a batch at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from semtools.settings import Settings

# Token ids below FIRST_WORD are reserved. A dropped word keeps its place; the others have none.
END, SENTENCE, PUNCTUATION, DROPPED, FIRST_WORD = range(5)
RESERVED = ("\n", "<.>", "<,>", "<_>")


@dataclass(frozen=True)
class Documents:
    """Who a run of documents are. An empty label or group means none."""

    ids: list[str]
    labels: list[str]
    groups: list[str]

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, span: slice) -> "Documents":
        return Documents(self.ids[span], self.labels[span], self.groups[span])

    def extend(self, more: "Documents") -> None:
        self.ids.extend(more.ids)
        self.labels.extend(more.labels)
        self.groups.extend(more.groups)


@dataclass(frozen=True)
class TextBatch:
    """UTF-8 text in which a line feed ends a document and a carriage return is a line break.

    A long document may be cut after any word. It is then last in `documents`, and first in
    the next batch's.
    """

    text: bytes
    documents: Documents

    @property
    def is_cut(self) -> bool:
        return not self.text.endswith(b"\n")


@dataclass(frozen=True)
class Corpus:
    """Documents that can be read once."""

    batches: Iterator[TextBatch]
    # How the text was tokenised, if it comes from sem-tokenize.
    tokenized: Settings | None = None
    whole_files: bool = False
    # Gives short pieces from all over the text, if they can be had without reading it through.
    excerpts: Callable[[], list[str]] = list


def corpus_of(texts: list[str]) -> Corpus:
    """A few short texts, such as queries, as documents named by themselves."""
    text = "".join(text.replace("\n", "\r") + "\n" for text in texts).encode(errors="replace")
    blanks = [""] * len(texts)
    return Corpus(iter([TextBatch(text, Documents(texts, blanks, blanks))]))
