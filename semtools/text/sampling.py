"""Cutting documents into samples: runs of a fixed number of words, which may overlap."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from semtools.arrays import Array
from semtools.corpus import DROPPED, RESERVED, Documents, TextBatch
from semtools.errors import SemError, UsageError
from semtools.runtime.progress import counted, note, some
from semtools.text.lexicon import ABSENT, Lexicon
from semtools.text.tokenizer import Text

_BATCH_BYTES = 1 << 19
_MOST_NAMED = 10


@dataclass(frozen=True)
class Sampling:
    """A sample has `size` words, and starts `step` words after the one before."""

    size: int
    step: int

    def counts(self, lengths: Array) -> Array:
        """The number of whole samples in texts of these lengths."""
        return np.maximum((lengths - self.size) // self.step + 1, 0)

    def locate(self, ids: Sequence[str]) -> tuple[list[str], Array, Array]:
        """For each sample's id: its document's id, and its first and last word there, from 1."""
        parts = [sample.rpartition("#") for sample in ids]
        skipped = np.array([int(number) - 1 for _, _, number in parts], np.int64) * self.step
        return [document for document, _, _ in parts], skipped + 1, skipped + self.size


def sampling_of(sample: int | None, step: int | None) -> Sampling | None:
    """What the options --sample and --step ask for; None for whole documents."""
    if sample is None:
        if step is not None:
            raise UsageError("--step applies only to samples; give --sample too")
        return None
    if sample < 1 or (step is not None and step < 1):
        raise UsageError("--sample and --step count words; give 1 or more")
    return Sampling(sample, step or sample)


def as_samples(documents: Documents, sources: Sequence[int], numbers: Sequence[int]) -> Documents:
    """Samples named `ID#1`, `ID#2`... Their group is their document's, or else the document."""
    ids = documents.ids
    return Documents(
        [f"{ids[source]}#{number + 1}" for source, number in zip(sources, numbers, strict=True)],
        [documents.labels[source] for source in sources],
        [documents.groups[source] or ids[source] for source in sources],
    )


def report_samples(
    count: int, text: Text, sampling: Sampling, unit: str = "word", keep_short: bool = False
) -> None:
    if not count:
        whole = "" if text.corpus.whole_files else ", or --unit file if a file is one text"
        raise SemError(
            f"no text has {counted(sampling.size, unit)}; give a smaller --sample{whole}"
        )
    left_out = "leftover words" if keep_short else "shorter texts and leftover words"
    note(f"cut {counted(count, 'sample')}; {left_out} get no row")


def sampled(text: Text, sampling: Sampling | None, keep_short: bool = False) -> Text:
    """The text with each sample as a document, in its own spelling and punctuation.

    Words are counted as they are written, before any is dropped or joined into a phrase.
    A document too short for a sample gets none; with `keep_short` it is its own only sample.
    """
    if sampling is None:
        return text
    batches = _batches(_samples(text, sampling, keep_short))
    return replace(text, corpus=replace(text.corpus, batches=batches))


class _Cutter:
    """Cuts one document, which arrives in pieces, keeping only what later samples need."""

    def __init__(self, sampling: Sampling) -> None:
        self.count = 0
        self.text = bytearray()
        self._sampling = sampling
        self._word_starts = array("q")
        self._bytes_gone = self._words_gone = 0

    def samples(self, piece: bytes, word_starts: Array, is_last: bool) -> Iterator[bytearray]:
        """The samples that this piece completes. Each runs up to the word after its last."""
        size, step, starts = self._sampling.size, self._sampling.step, self._word_starts
        starts.frombytes((word_starts + self._bytes_gone + len(self.text)).tobytes())
        self.text += piece
        if is_last:
            starts.append(self._bytes_gone + len(self.text))
        while (first := self.count * step - self._words_gone) + size < len(starts):
            # The document's first sample keeps the quotation mark or dash that it opens with.
            start = starts[first] - self._bytes_gone if self.count else 0
            self.count += 1
            yield self.text[start : starts[first + size] - self._bytes_gone]
        if self.count:
            spent = starts[first] - self._bytes_gone if first < len(starts) else len(self.text)
            self._words_gone += min(first, len(starts))
            self._bytes_gone += spent
            del starts[:first], self.text[:spent]


def _pieces(text: Text) -> Iterator[tuple[Documents, bytes, Array, bool]]:
    """Each document's part of each batch, where its words start, and whether it ends there."""
    markers = Lexicon(RESERVED[:DROPPED])
    for batch, spans in text.scanned():
        starts = spans.starts[markers.find(spans) == ABSENT].astype(np.int64)
        start = 0
        for number, piece in enumerate(batch.text.split(b"\n")[: len(batch.documents)]):
            stop = start + len(piece)
            words = starts[starts.searchsorted(start) : starts.searchsorted(stop)] - start
            yield batch.documents[number : number + 1], piece, words, stop < len(batch.text)
            start = stop + 1


def _samples(
    text: Text, sampling: Sampling, keep_short: bool
) -> Iterator[tuple[Documents, bytearray]]:
    cutter, total, short_count = _Cutter(sampling), 0, 0
    short: list[str] = []
    for document, piece, word_starts, is_last in _pieces(text):
        for sample in cutter.samples(piece, word_starts, is_last):
            yield as_samples(document, [0], [cutter.count - 1]), sample
        if is_last:
            if not cutter.count and keep_short:
                total += 1
                yield as_samples(document, [0], [0]), cutter.text
            elif not cutter.count:
                short_count += 1
                short += document.ids[: _MOST_NAMED - len(short)]
            total, cutter = total + cutter.count, _Cutter(sampling)
    report_samples(total, text, sampling, keep_short=keep_short)
    if short:
        names, few = some(short, _MOST_NAMED, short_count), counted(sampling.size, "word")
        note(f"{counted(short_count, 'document')} with fewer than {few}: {names}")


def _batches(samples: Iterator[tuple[Documents, bytearray]]) -> Iterator[TextBatch]:
    documents, lines = Documents([], [], []), bytearray()
    for document, sample in samples:
        documents.extend(document)
        lines += sample.rstrip() + b"\n"
        if len(lines) >= _BATCH_BYTES:
            yield TextBatch(bytes(lines), documents)
            documents, lines = Documents([], [], []), bytearray()
    if lines:
        yield TextBatch(bytes(lines), documents)
