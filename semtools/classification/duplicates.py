"""Finding copies of documents by their words: exact ones by a digest, and near ones by MinHash."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from semtools.arrays import Array
from semtools.corpus import END, FIRST_WORD
from semtools.kernels import inline, kernel
from semtools.text.lexicon import Spans
from semtools.text.tokenizer import TokenBatch

# The digest of a row of which nothing is known, such as a document without words.
NO_DIGEST = 0
_HASHES = 64
_UNSEEN = 2**32 - 1
# Shorter texts that differ in a word have too little in common to be called copies, so one must
# contain the other: it has the lesser or equal value for this share of the hashes.
_FEWEST_WORDS, _CONTAINED = 6, 0.85
# Saved models hold digests, so these can never change: FNV-1a's constants, and an odd multiplier.
_FNV_START, _FNV_PRIME, _MIX = 0x4BF29CE484222325, 0x100000001B3, 0x2545F4914F6CDD1D
_MULTIPLIERS = (np.arange(1, _HASHES + 1, dtype=np.uint64) ** 5 * _MIX >> 32 | 1).astype(np.uint32)


class Fingerprinter:
    """Fingerprints ignore case, spacing and punctuation. A document may span batches."""

    def __init__(self) -> None:
        # Of the unfinished document: its digest and its last word's hash; and its signature.
        self._state = np.zeros(2, np.uint64)
        self._signature = np.full(_HASHES, _UNSEEN, np.uint32)

    def __call__(self, batch: TokenBatch) -> tuple[Array, Array]:
        """The digest and the signature of each document that ends in this batch."""
        count = len(batch.finished)
        found = np.empty(count, np.uint64), np.empty((count, _HASHES), np.uint32)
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
            for place in range(_HASHES):
                factor = multipliers[place]
                least = min(np.uint32(alone * factor), np.uint32(paired * factor))
                signature[place] = min(signature[place], least)
            digest, previous = _mixed(digest, word), word
        elif token == END:
            digests[row] = digest
            for place in range(_HASHES):
                signatures[row, place], signature[place] = signature[place], _UNSEEN
            digest, previous, row = np.uint64(0), np.uint64(0), row + 1
    state[0], state[1] = digest, previous


def near_copies(signatures: Array, lengths: Array) -> Iterator[tuple[int, int]]:
    """Pairs of rows that share half their words and word pairs, beyond what any two rows share.

    A row is compared only with the first row that agrees with it on a band of two hashes.
    """
    rows = np.flatnonzero(lengths > 1)
    if len(rows) < 2:
        return
    signatures, is_short = signatures[rows], lengths[rows] < _FEWEST_WORDS
    strangers = np.random.default_rng(0).integers(len(rows), size=(2, 256))
    usual = np.quantile((signatures[strangers[0]] == signatures[strangers[1]]).mean(axis=1), 0.25)
    # With a tiny vocabulary, as of tags or of DNA, all texts are alike.
    if usual > 0.5:
        return
    pairs: set[tuple[int, int]] = set()
    for band in np.ascontiguousarray(signatures.view(np.uint64).T):
        order = band.argsort()
        is_start = np.diff(band[order], prepend=band[order[:1]] + 1) != 0
        firsts = np.minimum.reduceat(order, np.flatnonzero(is_start))[is_start.cumsum() - 1]
        firsts, others = firsts[firsts != order], order[firsts != order]
        agreed = np.count_nonzero(signatures[firsts] == signatures[others], axis=1)
        is_near = agreed >= _HASHES * (0.9 + usual) / 2
        firsts, others, agreed = firsts[is_near], others[is_near], agreed[is_near]
        lesser = np.count_nonzero(signatures[firsts] < signatures[others], axis=1)
        contains = np.maximum(agreed + lesser, _HASHES - lesser) >= _CONTAINED * _HASHES
        is_copy = contains | ~(is_short[firsts] | is_short[others])
        pairs.update(
            zip(rows[firsts[is_copy]].tolist(), rows[others[is_copy]].tolist(), strict=True)
        )
    yield from sorted(pairs)
