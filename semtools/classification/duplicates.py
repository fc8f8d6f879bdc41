"""Finding copies of documents by their words: exact ones by a digest, and near ones by MinHash."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from semtools.arrays import Array, running_sum
from semtools.corpus import END, FIRST_WORD
from semtools.kernels import inline, kernel
from semtools.text.lexicon import Spans
from semtools.text.tokenizer import TokenBatch

# The digest of a row of which nothing is known, such as a document without words.
NO_DIGEST = 0
HASHES = 64
_SAMPLED_PAIRS = 256
_UNSEEN = 2**32 - 1
# Shorter texts that differ in a word have too little in common to be called copies, so one must
# contain the other: it has the lesser or equal value for this share of the hashes.
_FEWEST_WORDS, _CONTAINED = 6, 0.85
# The agreement that keeps a test text from being scored. Short ones, such as "What is the capital
# of Peru?", are other texts if one word differs.
_COPY, _SHORT_COPY, _SENTENCE_WORDS = 0.65, 0.85, 10
# Saved models hold fingerprints, so these can never change: FNV-1a's, and an odd multiplier.
_FNV_START, _FNV_PRIME, _MIX = 0x4BF29CE484222325, 0x100000001B3, 0x2545F4914F6CDD1D
_MULTIPLIERS = (np.arange(1, HASHES + 1, dtype=np.uint64) ** 5 * _MIX >> 32 | 1).astype(np.uint32)


class Fingerprinter:
    """Fingerprints ignore case, spacing and punctuation. A document may span batches."""

    def __init__(self) -> None:
        # Of the unfinished document: its digest and its last word's hash; and its signature.
        self._state = np.zeros(2, np.uint64)
        self._signature = np.full(HASHES, _UNSEEN, np.uint32)

    def __call__(self, batch: TokenBatch) -> tuple[Array, Array]:
        """The digest and the signature of each document that ends in this batch."""
        count = len(batch.finished)
        found = np.empty(count, np.uint64), np.empty((count, HASHES), np.uint32)
        words = batch.lexicon.spans()
        _fingerprint(batch.tokens, words, _MULTIPLIERS, self._state, self._signature, *found)
        return found


@inline
def _mixed(first: Any, second: Any) -> Any:
    product = (first * np.uint64(_FNV_PRIME) + second) * np.uint64(_MIX)
    return product ^ product >> np.uint64(32)


@kernel
def _fingerprint(
    tokens: Array,
    words: Spans,
    multipliers: Array,
    state: Array,
    signature: Array,
    digests: Array,
    signatures: Array,
) -> None:
    """A signature is the least value of each hash over the words and the pairs of words."""
    digest, previous, row = state[0], state[1], 0
    for token in tokens:
        if token >= FIRST_WORD:
            word = np.uint64(_FNV_START)
            for at in range(np.uint64(words.starts[token]), np.uint64(words.stops[token])):
                word = (word ^ np.uint64(words.text[at])) * np.uint64(_FNV_PRIME)
            alone, paired = np.uint32(_mixed(np.uint64(1), word)), np.uint32(_mixed(previous, word))
            for place in range(HASHES):
                factor = multipliers[place]
                least = min(np.uint32(alone * factor), np.uint32(paired * factor))
                signature[place] = min(signature[place], least)
            digest, previous = _mixed(digest, word), word
        elif token == END:
            digests[row] = digest
            for place in range(HASHES):
                signatures[row, place], signature[place] = signature[place], _UNSEEN
            digest, previous, row = np.uint64(0), np.uint64(0), row + 1
    state[0], state[1] = digest, previous


@dataclass(frozen=True)
class Originals:
    """The signatures and lengths of the training texts, class by class."""

    signatures: Array
    lengths: Array

    def are_copied(self, class_sizes: Array, signatures: Array, lengths: Array) -> Array:
        """Whether each of these texts is a near copy of one of the originals.

        A text that is taken for a copy is not scored, so it must be closer than one that merely
        shares a fold, and far closer than the texts of a class are to each other.
        """
        count, rng = len(self.lengths), np.random.default_rng(0)
        rows, edges = rng.integers(count, size=_SAMPLED_PAIRS), running_sum(class_sizes)
        classes = edges.searchsorted(rows, "right") - 1
        kin = rng.integers(edges[classes], edges[classes + 1])
        shares = _agreement(self.signatures, rows, kin) * (rows != kin)
        signatures = np.vstack([self.signatures, signatures])
        usual = float(np.quantile(shares, 0.75))
        pairs = near_copies(signatures, np.concatenate([self.lengths, lengths]), usual)
        across = [pair for pair in pairs if pair[0] < count <= pair[1]]
        originals, copies = np.array(across, np.int64).reshape(-1, 2).T
        least = np.where(lengths[copies - count] < _SENTENCE_WORDS, _SHORT_COPY, _COPY)
        is_close = _agreement(signatures, originals, copies) >= least
        return np.isin(np.arange(len(lengths)), copies[is_close] - count)


def _agreement(signatures: Array, rows: Array, others: Array) -> Array:
    """For each pair of rows, about the share of their words and word pairs that both hold."""
    return np.count_nonzero(signatures[rows] == signatures[others], axis=1) / HASHES


def near_copies(
    signatures: Array, lengths: Array, least_usual: float = 0
) -> Iterator[tuple[int, int]]:
    """Pairs of rows that share half their words and word pairs, beyond what any two rows share.

    A row is compared only with the first row that agrees with it on a band of two hashes.
    """
    rows = np.flatnonzero(lengths > 1)
    if len(rows) < 2:
        return
    signatures, is_short = signatures[rows], lengths[rows] < _FEWEST_WORDS
    strangers = np.random.default_rng(0).integers(len(rows), size=(2, _SAMPLED_PAIRS))
    usual = max(float(np.quantile(_agreement(signatures, *strangers), 0.25)), least_usual)
    # With a tiny vocabulary, as of tags or of DNA, all texts are alike.
    if usual > 0.5:
        return
    pairs: set[tuple[int, int]] = set()
    for band in np.ascontiguousarray(signatures.view(np.uint64).T):
        order = band.argsort()
        is_start = np.diff(band[order], prepend=band[order[:1]] + 1) != 0
        firsts = np.minimum.reduceat(order, np.flatnonzero(is_start))[is_start.cumsum() - 1]
        firsts, others = firsts[firsts != order], order[firsts != order]
        agreed = _agreement(signatures, firsts, others)
        is_near = agreed >= (0.9 + usual) / 2
        firsts, others, agreed = firsts[is_near], others[is_near], agreed[is_near]
        lesser = (signatures[firsts] < signatures[others]).mean(axis=1)
        contains = np.maximum(agreed + lesser, 1 - lesser) >= _CONTAINED
        is_copy = contains | ~(is_short[firsts] | is_short[others])
        pairs.update(
            zip(rows[firsts[is_copy]].tolist(), rows[others[is_copy]].tolist(), strict=True)
        )
    yield from sorted(pairs)
