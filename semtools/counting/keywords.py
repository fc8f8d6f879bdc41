"""Keywords: the words that one label's documents use more than the others do."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from semtools.arrays import Array, running_sum
from semtools.corpus import DROPPED, END
from semtools.counting.association import g_squared
from semtools.errors import SemError
from semtools.kernels import kernel
from semtools.runtime.progress import counted, note
from semtools.runtime.spilling import MemoryBudget
from semtools.runtime.threads import even_parts
from semtools.sparse.csr import Csr, stack_rows
from semtools.text.labels import unified
from semtools.text.vocabulary import EncodedCorpus

SCORES = ("llr", "zeta")
UNLABELLED = -1
# Craig's samples have 2,000 words. A small label gets shorter ones, so as to have ten.
_SAMPLE_WORDS, _FEWEST_SAMPLES = 2000, 10
_MOST_CELLS = 1 << 23
_BYTES_A_CELL = 48


@dataclass(frozen=True)
class Labelling:
    """The labels in order, and for each document its label's number and its length in words."""

    names: list[str]
    labels: Array
    lengths: Array

    @classmethod
    def of(cls, encoded: EncodedCorpus, lang: str) -> "Labelling":
        labels: list[str] = []
        ends, words = [], 0
        for batch in encoded.batches():
            labels += map(sys.intern, batch.finished.labels)
            marks = np.flatnonzero(batch.tokens < DROPPED)
            is_end = batch.tokens[marks] == END
            ends.append(words + marks[is_end] - np.flatnonzero(is_end))
            words += len(batch.tokens) - len(marks)
        labels = unified(labels, lang)
        names = sorted(set(labels) - {""}, key=_numbers_first)
        number_of = {"": UNLABELLED} | {name: number for number, name in enumerate(names)}
        numbers = np.fromiter(map(number_of.__getitem__, labels), np.int32, len(labels))
        return cls(names, numbers, np.diff(np.concatenate(ends), prepend=0))

    def by_label(self, amounts: Array) -> Array:
        """The sum of the documents' amounts for each label."""
        sums = np.bincount(self.labels - UNLABELLED, amounts, len(self.names) + 1)
        return sums[1:].astype(np.int64)


def _numbers_first(label: str) -> tuple[float, str]:
    """A sort key under which cluster 2 comes before cluster 10."""
    return len(label) if label.isdecimal() else np.inf, label


class _Samples(NamedTuple):
    """Equal samples of each label's words. Its documents stand one after another."""

    size: int
    # For each document: its first word's place among its label's, and the place where samples end.
    starts: Array
    limits: Array


def _equal_samples(labelling: Labelling, size: int | None) -> tuple[_Samples, Array]:
    """The samples, and their number for each label. Only those of a given size keep to one
    document, since otherwise short documents would have none."""
    lengths = labelling.lengths if size is None else labelling.lengths // size * size
    words = labelling.by_label(lengths)
    if size is None:
        size = int(np.clip(words.min() // _FEWEST_SAMPLES, 1, _SAMPLE_WORDS))
        note(f"comparing samples of {counted(size, 'word')}; --sample sets their size")
    if not words.all():
        name = labelling.names[words.argmin()]
        raise SemError(f"no text of '{name}' has {counted(size, 'word')}; give a smaller --sample")
    order = np.argsort(labelling.labels, kind="stable")
    before = running_sum(lengths[order])
    starts = np.empty_like(lengths)
    starts[order] = (
        before[:-1] - before[labelling.labels[order].searchsorted(labelling.labels[order])]
    )
    limits = np.minimum(starts + lengths, (words // size * size)[labelling.labels])
    return _Samples(size, starts, limits), words // size


class Keywords(NamedTuple):
    label: str
    # Token ids, the highest score first.
    words: Array
    counts: Array
    other_counts: Array
    scores: Array
    log_ratios: Array

    def favoured(self) -> "Keywords":
        """Only the words with a positive score."""
        return Keywords(self.label, *(column[self.scores > 0] for column in self[1:]))


def keywords(
    encoded: EncodedCorpus,
    labelling: Labelling,
    vocabulary: Array,
    score: str,
    sample: int | None,
    top: int | None,
    budget: MemoryBudget,
) -> Iterator[Keywords]:
    """For each label, the words of this vocabulary of token ids. Ties keep its order."""
    sizes = labelling.by_label(labelling.lengths)
    if not sizes.all():
        raise SemError(f"the texts of '{labelling.names[sizes.argmin()]}' hold no words; drop them")
    nowhere = np.zeros_like(labelling.lengths)
    is_zeta = score == "zeta"
    samples, parts = (
        _equal_samples(labelling, sample) if is_zeta else (_Samples(1, nowhere, nowhere), sizes)
    )
    counts, in_samples = _count_by_label(encoded, labelling, vocabulary, samples, budget)
    totals, in_all = (np.bincount(m.indices, m.data, m.shape[1]) for m in (counts, in_samples))
    for number, name in enumerate(labelling.names):
        own, size = counts.between(number, number + 1).dense()[0], sizes[number]
        rest = sizes.sum() - size
        if is_zeta:
            found = in_samples.between(number, number + 1).dense()[0]
            words = np.arange(len(own))
            scores = found / parts[number] - (in_all - found) / (parts.sum() - parts[number])
        else:
            words = np.flatnonzero(own * rest > (totals - own) * size)
            words = words if top and top <= len(words) else np.arange(len(own))
            scores = g_squared(own[words], totals[words], np.full(len(words), size), sizes.sum())
        # Rounding first lets equal scores tie.
        scores = scores.round(6) + 0.0
        best = _highest(scores, top)
        mine, others = own[words[best]], (totals - own)[words[best]].astype(np.int64)
        # Hardie's log ratio takes half an occurrence for none.
        log_ratios = np.log2(mine.clip(0.5) / size / (others.clip(0.5) / rest)).round(6) + 0.0
        yield Keywords(name, vocabulary[words[best]], mine, others, scores[best], log_ratios)


def _highest(scores: Array, count: int | None) -> Array:
    least = np.partition(scores, -count)[-count] if count and count < len(scores) else -np.inf
    places = np.flatnonzero(scores >= least)
    return places[np.argsort(-scores[places], kind="stable")][:count]


def _count_by_label(
    encoded: EncodedCorpus,
    labelling: Labelling,
    vocabulary: Array,
    samples: _Samples,
    budget: MemoryBudget,
) -> tuple[Csr, Csr]:
    """Labels by words: the occurrences, and the samples that hold one."""
    column_of = np.full(len(encoded.lexicon), -1, np.int32)
    column_of[vocabulary] = np.arange(len(vocabulary))
    cells = min(budget.work_room() // _BYTES_A_CELL, _MOST_CELLS)
    counts, in_samples = [], []
    for first, stop in even_parts(len(labelling.names), cells // len(vocabulary) or 1):
        tallies, place = (
            np.zeros((3, stop - first, len(vocabulary)), np.int64),
            np.zeros(2, np.int64),
        )
        for tokens in encoded.tokens.pieces():
            _tally(tokens, column_of, labelling.labels, first, samples, place, tallies)
        counts.append(Csr.of(tallies[0]))
        in_samples.append(Csr.of(tallies[1]))
    return stack_rows(counts, len(vocabulary)), stack_rows(in_samples, len(vocabulary))


@kernel
def _tally(
    tokens: Array,
    column_of: Array,
    labels: Array,
    first_label: int,
    samples: _Samples,
    place: Array,
    tallies: Array,
) -> None:
    """`place` carries the document and its words so far. `tallies[2]` is each last sample."""
    document, words = place[0], place[1]
    for token in tokens:
        if token == END:
            document, words = document + 1, 0
        elif token >= DROPPED:
            row, column = labels[document] - first_label, column_of[token]
            position = samples.starts[document] + words
            words += 1
            if column >= 0 and 0 <= row < tallies.shape[1]:
                tallies[0, row, column] += 1
                if position < samples.limits[document]:
                    sample = position // samples.size + 1
                    tallies[1, row, column] += tallies[2, row, column] != sample
                    tallies[2, row, column] = sample
    place[0], place[1] = document, words
